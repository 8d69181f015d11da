"""Where a token goes, and what a student sees when the server will not serve."""

import json

import pytest
from click.testing import CliRunner
from werkzeug import Response

from grader.cli import main
from grader.core.errors import GraderError
from grader.remote import logins
from grader.remote.server import site_address
from tests.servers import listening


def replying(body, status=200, headers=None, seen=None):
    def app(environ, start_response):
        if seen is not None:
            seen.append(environ.get("HTTP_AUTHORIZATION"))
        text = body(environ) if callable(body) else body
        return Response(text, status, headers)(environ, start_response)

    return listening(app)


@pytest.mark.parametrize(
    ("url", "address"),
    [
        (" HTTPS://Class.example.edu:443/ml/ ", "https://class.example.edu/ml"),
        ("http://localhost:8000/", "http://localhost:8000"),
        ("http://[::1]:80", "http://[::1]"),
        ("http://class.example.edu", None),
        ("http://127.0.0.1.example.edu", None),
        ("http://localhost@class.example.edu", None),
        ("https://class.example.edu/signin/link#secret", None),
        ("class.example.edu", None),
        ("https://class.example.edu:port", None),
    ],
)
def test_addresses(url, address):
    if address:
        assert site_address(url) == address
    else:
        with pytest.raises(GraderError) as refused:
            site_address(url)
        assert "secret" not in str(refused.value)


def test_a_login_is_private_and_for_its_own_server(student, cli, monkeypatch):
    me, seen = student(), []
    monkeypatch.delenv("GRADER_TOKEN")
    assert CliRunner().invoke(main, ["login", me.url], input="x" * 50).exit_code == 2
    assert not logins.folder().exists()
    done = CliRunner().invoke(main, ["login", f"{me.url}/"], input=f"{me.token}\n")
    assert done.output == f"Logged in to {me.url} as s1.\n"
    (file,) = logins.folder().iterdir()
    assert [path.stat().st_mode & 0o077 for path in (file, file.parent)] == [0, 0]
    assert cli("submit", me.folder).exit_code == 0
    with replying("", seen=seen) as other:
        assert "no token for" in cli("submit", me.folder, "--server", other).stderr
        monkeypatch.setenv("GRADER_TOKEN", me.token)
        with pytest.raises(logins.NoToken):
            logins.connect(other, typed=False)
        monkeypatch.setenv("GRADER_SERVER", me.url)
        assert "no token for" in cli("submit", me.folder, "--server", other).stderr
    assert seen == []
    assert (cli("logout", me.url).exit_code, file.exists()) == (0, False)


def test_a_redirect_is_not_followed(student, cli):
    me, seen = student(), []
    with replying("", seen=seen) as other, replying("", 307, {"Location": other}) as url:
        assert "redirects elsewhere" in cli("submit", me.folder, "--server", url).stderr
    assert seen == []


def test_work_that_holds_the_token_is_not_sent(student):
    me = student()
    me.fill(n=f"7  # {me.token}")
    done = me.submit("--yes")
    assert (done.exit_code, me.token in done.output, me.saved["answers"]) == (2, False, {})


@pytest.mark.parametrize(
    ("trouble", "said"),
    [("down", "no reply from"), ("token", "does not accept your token"), ("closed", "is closed")],
)
def test_trouble_is_never_a_score(student, monkeypatch, tmp_path, trouble, said):
    me = student(due="2030-03-02 12:00 UTC")
    if trouble == "down":
        with replying("") as me.url:
            pass
    elif trouble == "token":
        monkeypatch.setenv("GRADER_TOKEN", me.token[::-1])
    else:
        me.hosted.clock.set("2030-03-03 12:00")
    for done in (me.submit("--json", "--junit", tmp_path / "marks.xml"), me.fetch()):
        assert (done.exit_code, done.stdout, said in done.stderr) == (2, "", True)
    assert 'failures="0" errors="1"' in (tmp_path / "marks.xml").read_text()


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (200, "<html>Sign in to the wifi</html>", "is not a class's"),
        (404, "<html>", "There is no class at"),
        (502, "<html>", "down or busy"),
        (409, json.dumps({"error": "\x1b[2J\n::error::x"}), "\\x1b[2J\n: :error"),
        (400, lambda environ: json.dumps({"error": environ["HTTP_AUTHORIZATION"]}), "[token]"),
    ],
)
def test_a_strange_reply_stays_text(cli, folder, monkeypatch, status, body, said):
    monkeypatch.setattr("grader.remote.server._PAUSES", (0,))
    monkeypatch.setenv("GRADER_TOKEN", "sample" * 5)
    work = folder({"answers.yaml": "quiz: week\nanswers:\n"})
    with replying(body, status) as url:
        done = cli("submit", work, "--server", url)
    assert (done.exit_code, said in done.stderr) == (2, True)


def test_a_servers_marks_and_file_names_stay_in_their_place(student, cli, tmp_path):
    me, text = student(), "\x1b]0;title\x07"
    layout = {"quiz": "week", "student": "s1", "time_limit": None}
    layout |= {"started": True, "running": True, "can_start": False}
    scores = {"score": 0, "max_score": 1}
    mark = dict.fromkeys(["exercise", "part", "feedback", "typed", "key"], text)
    result = {"quiz": text, "student": text, "provisional": False, "notes": [text], **scores}
    result["parts"] = [mark | scores | {"status": "incorrect"}]
    reply = layout | {"type": "Receipt", "result": result, "tries_left": {text: 1}}
    reply |= {"used": [], "pending": [], "out_of_tries": [], "status": "running"}
    reply |= {"quiz_score": 0, "seconds_left": None, "files": {"../outside.py": ""}}
    with replying(json.dumps(reply)) as me.url:
        for done in (me.submit("--github"), me.submit("--json")):
            assert (done.exit_code, "title" in done.output, "\x07" in done.output) == (
                0,
                True,
                False,
            )
        assert "outside its folder" in me.fetch().stderr
    assert not (tmp_path / "outside.py").exists()
