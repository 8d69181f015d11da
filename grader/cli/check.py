"""`grader check`."""

import click


@click.command()
def check() -> None:
    """Audit the course."""
