"""`grader enrol`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options
from grader.cli.host import database_option, require_extra
from grader.cli.private_files import kept_private
from grader.core.inert import inert
from grader.core.sites import is_site
from grader.core.wording import first_few

if TYPE_CHECKING:
    from grader.web.hosted.accounts.people import Role


@click.command()
@click.argument("roster", type=options.PATH)
@click.option(
    "--out", type=options.PATH, required=True, metavar="FILE", help="A CSV file of personal links."
)
@click.option(
    "--role",
    type=click.Choice(["student", "marker", "instructor"], case_sensitive=False),
    help="Default: new people are students, and the others keep their role.",
)
@click.option("--tokens", is_flag=True, help="Also give each person an API token.")
@options.course
@options.id_column
@click.option("--url", metavar="PUBLIC_URL", help="Default: where the class was last served.")
@database_option
def enrol(
    roster: Path,
    out: Path,
    role: "Role | None",
    tokens: bool,
    root: Path | None,
    id_column: str | None,
    url: str | None,
    database: str | None,
) -> None:
    """Add a roster to a hosted class, and write each person's link."""
    if url and not is_site(url):
        raise click.BadParameter("Give it as for 'grader host'.", param_hint="--url")
    require_extra()
    from contextlib import closing

    from grader.course.loader import load_course
    from grader.platforms.known import read_roster
    from grader.web.hosted.accounts import enrolment
    from grader.web.hosted.classroom import Classroom
    from grader.web.hosted.storage import settings

    people = read_roster(roster, id_column)
    with closing(Classroom(load_course(root).root, database).prepare()) as classroom:
        known_url = (url or settings.recorded_url(classroom)).rstrip("/")
        classroom.url = known_url or f"http://127.0.0.1:{settings.USUAL_PORT}"
        with kept_private(out, classroom.root):
            done = enrolment.enrol(classroom, people, out, role, tokens)
    click.echo(f"Added: {len(done.added)}. Enrolled already: {len(done.known)}.")
    _name("Brought back after being removed", done.restored)
    _name(f"Now with the role {role or 'student'}", done.new_role)
    _name("Email address not understood, and left out", done.bad_email)
    _name("Not on this roster, and enrolled until you remove them under People", done.unlisted)
    click.echo(inert(f"Links to {classroom.url} are in {out}."))
    click.echo("Whoever has a link can sign in. Send each person their own.")
    if not known_url:
        click.echo("If the class will be served elsewhere, run this again with --url.")


def _name(what: str, ids: list[str]) -> None:
    if ids:
        click.echo(inert(f"{what}: {first_few(ids)}."))
