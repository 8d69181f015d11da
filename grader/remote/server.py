"""Requests to one class's server. Its token goes nowhere else, since no redirect is followed."""

import re
import time
from http.client import HTTPException
from ipaddress import ip_address
from typing import NamedTuple, TypeVar
from urllib.error import URLError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

import msgspec

from grader.core.errors import GraderError
from grader.core.sites import is_site
from grader.remote.messages import PaperLayout

T = TypeVar("T")
# Longer than the server waits for code to be marked.
_TIMEOUT_SECONDS = 70
_PAUSES = (0.5, 2.0)
_BUSY = (429, 502, 503, 504)
_MAX_REPLY_BYTES = 200_000_000
_USUAL_PORTS = {"http": 80, "https": 443}
_REPEAT = "Run the same command again later: sending the same answers uses no further try."


class ServerError(GraderError):
    """The server cannot be reached, or it refuses."""


class _Missing(ServerError):
    """The class is there, and what was asked for is not."""


class _StatusAndBody(NamedTuple):
    status: int
    body: bytes


class _ErrorBody(msgspec.Struct):
    error: str


def site_address(url: str) -> str:
    """The one spelling of a site's address. A bad one is not quoted, as it may hold a secret."""
    if not is_site(url := url.strip()) or not url.isprintable():
        raise ServerError("Give the class's address alone, such as https://class.example.edu.")
    parts = urlsplit(url)
    host = (parts.hostname or "").encode("idna").decode()
    if parts.scheme == "http" and not _is_loopback(host):
        raise ServerError(f"Plain http would expose your token on its way to {host}. Use https.")
    port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    path = quote(parts.path.rstrip("/"), safe="/%")
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}{path}"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def quiz_path(quiz: str, action: str) -> str:
    return f"quizzes/{quote(quiz, safe='', errors='replace')}/{action}"


class Server:
    def __init__(self, url: str, token: str) -> None:
        self.url, self._token = site_address(url), token.strip()
        if not re.fullmatch(r"[!-~]{16,500}", self._token):
            raise ServerError(f"That is not a token. Make one at {self.url}/account.")
        parts = urlsplit(self.url)
        self._opener = OpenerDirector()
        self._opener.add_handler(HTTPSHandler() if parts.scheme == "https" else HTTPHandler())
        if not _is_loopback(parts.hostname or ""):
            # A proxy only tunnels https, so it does not see the token.
            self._opener.add_handler(ProxyHandler())

    def has_token_in(self, content: bytes) -> bool:
        return self._token.encode() in content

    def layout(self, quiz: str) -> PaperLayout:
        try:
            return self.call(quiz_path(quiz, "layout"), PaperLayout)
        except _Missing:
            message = f"{self.url} has no quiz '{quiz[:80]}', or it is not open yet."
            raise ServerError(message) from None

    def call(self, path: str, kind: type[T], body: object = None) -> T:
        """A GET, or with `body` a POST. The reply is decoded as `kind`."""
        reply = self._send(path, None if body is None else msgspec.json.encode(body))
        text = reply.body.replace(self._token.encode(), b"[token]")
        if reply.status not in (200, 202):
            missing = reply.status == 404 and text.startswith(b'{"error"')
            raise (_Missing if missing else ServerError)(self._refusal(reply.status, text))
        try:
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            advice = "Check the address, and that you have the class's version of nudge-grader."
            raise ServerError(f"The reply from {self.url} is not a class's. {advice}") from None

    def _send(self, path: str, data: bytes | None) -> _StatusAndBody:
        """Every request is safe to repeat, so a lost reply or a busy server is tried again."""
        for pause in (*_PAUSES, None):
            try:
                reply = self._once(path, data)
                if reply.status not in _BUSY or pause is None:
                    break
            except (OSError, HTTPException) as error:
                cause = error.reason if isinstance(error, URLError) else error
                lost = isinstance(cause, ConnectionResetError | BrokenPipeError | HTTPException)
                if pause is None or not lost:
                    why = str(getattr(cause, "strerror", "") or cause).replace(self._token, "")
                    message = f"There is no reply from {self.url} ({why[:200].strip()})."
                    raise ServerError(f"{message} {_REPEAT}") from None
            time.sleep(pause)
        return reply

    def _once(self, path: str, data: bytes | None) -> _StatusAndBody:
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "User-Agent": "nudge-grader",
        }
        request = Request(f"{self.url}/api/v1/{path}", data, headers)
        with self._opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
            body = response.read(_MAX_REPLY_BYTES)
            if response.length:
                raise ConnectionResetError("the reply was cut short")
            return _StatusAndBody(response.status, body)

    def _refusal(self, status: int, body: bytes) -> str:
        if status == 401:
            advice = f"Make a new one at {self.url}/account, for `grader login` or GRADER_TOKEN."
            return f"{self.url} does not accept your token. It may have been revoked. {advice}"
        if 300 <= status < 400:
            advice = "Use the address that your browser shows for the class."
            return f"{self.url} redirects elsewhere, and your token is not sent on. {advice}"
        if status == 413 and b"characters" not in body:
            return "This is too large to send. Keep only the quiz's own code in its folder."
        try:
            return msgspec.json.decode(body, type=_ErrorBody).error[:2000]
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            if status in _BUSY or status >= 500:
                return f"{self.url} is down or busy (HTTP {status}). {_REPEAT}"
            return f"There is no class at {self.url} (HTTP {status}). Check the address."
