"""Tokens, each kept for the one server that it was given for."""

import os
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import click
import msgspec

from grader.core.errors import GraderError
from grader.remote.server import Server, site_address


class NoToken(GraderError):
    """Neither a login nor GRADER_TOKEN is for this server."""


class _StoredLogin(msgspec.Struct):
    server: str
    token: str
    format: int = 1


def folder() -> Path:
    return Path(click.get_app_dir("nudge-grader", roaming=False), "logins")


def _file(address: str) -> Path:
    return folder() / f"{sha256(address.encode()).hexdigest()[:24]}.json"


def remember(address: str, token: str) -> None:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is for its owner only from the moment that it exists.
    with tempfile.NamedTemporaryFile(dir=folder(), delete=False) as draft:
        draft.write(msgspec.json.encode(_StoredLogin(address, token)))
    Path(draft.name).replace(_file(address))


def forget(address: str) -> bool:
    known = _file(address).exists()
    _file(address).unlink(missing_ok=True)
    return known


def _stored() -> dict[str, str]:
    logins = []
    for file in sorted(folder().glob("*.json")):
        # A damaged one counts as none, and logging in again replaces it.
        with suppress(msgspec.DecodeError, UnicodeError):
            logins.append(msgspec.json.decode(file.read_bytes(), type=_StoredLogin))
    return {login.server: login.token for login in logins}


def connect(url: str | None, typed: bool = True) -> Server:
    """Without `url`, the server is GRADER_SERVER, or else that of the only login.

    GRADER_TOKEN is for GRADER_SERVER. Where that is not set, it is for a `url` that the student
    `typed`, and never for one that may come from a file.
    """
    stored, named = _stored(), os.environ.get("GRADER_SERVER", "").strip()
    if not (url or named) and len(stored) != 1:
        choice = f"You are logged in to {', '.join(stored)}." if stored else "No server is named."
        raise GraderError(f"{choice} Pass --server URL, or run `grader login URL`.")
    address = site_address(url or named or next(iter(stored)))
    token = os.environ.get("GRADER_TOKEN", "").strip()
    if token and (site_address(named) == address if named else url and typed):
        return Server(address, token)
    if address in stored:
        return Server(address, stored[address])
    setting = "GRADER_SERVER to the address that GRADER_TOKEN is for" if token else "GRADER_TOKEN"
    advice = f"Run `grader login {address}`, or set {setting}."
    raise NoToken(f"You have no token for {address}. {advice}")
