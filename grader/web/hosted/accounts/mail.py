"""Sign-in links by email. A worker looks the address up, so a reply cannot tell who is enrolled."""

import os
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from msgspec import Struct
from sqlalchemy import func, select

from grader.core.errors import GraderError
from grader.render.templates import fill
from grader.web.hosted.accounts.limits import MAILBOX
from grader.web.hosted.accounts.links import link_to
from grader.web.hosted.accounts.people import (
    UNEXPIRED,
    is_address,
    issue_tokens,
    people_with_email,
    revoke_token,
)
from grader.web.hosted.accounts.protection import LOOPBACK
from grader.web.hosted.classroom import Classroom
from grader.web.hosted.storage.tables.core import tokens

_PORTS = {"smtp": 587, "smtps": 465}
_WAIT_SECONDS = 15


class MailServer(Struct, frozen=True):
    scheme: str
    host: str
    port: int
    user: str
    password: str
    sender: str

    def send(self, message: EmailMessage) -> None:
        tls = ssl.create_default_context()
        if self.scheme == "smtps":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                self.host, self.port, timeout=_WAIT_SECONDS, context=tls
            )
        else:
            smtp = smtplib.SMTP(self.host, self.port, timeout=_WAIT_SECONDS)
        with smtp:
            if self.scheme == "smtp" and self.host not in LOOPBACK:
                smtp.starttls(context=tls)
            if self.user:
                smtp.login(self.user, self.password)
            smtp.send_message(message)


def mail_server() -> MailServer | None:
    """The one that the environment names, if any."""
    if not (address := os.environ.get("GRADER_SMTP_URL")):
        return None
    advice = "Write GRADER_SMTP_URL as smtp://USER:PASSWORD@HOST:PORT, or with smtps://."
    try:
        url = urlsplit(address)
        port = url.port
    except ValueError:
        raise GraderError(advice) from None
    if url.scheme not in _PORTS or not url.hostname:
        raise GraderError(advice)
    sender = os.environ.get("GRADER_MAIL_FROM", "")
    if not is_address(parseaddr(sender)[1]):
        raise GraderError("Set GRADER_MAIL_FROM to the address that sign-in links come from.")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    return MailServer(url.scheme, url.hostname, port or _PORTS[url.scheme], user, password, sender)


def send_links(classroom: Classroom, address: str) -> None:
    """A job. It makes the tokens itself, since the queue stores its arguments."""
    if not (server := mail_server()):
        raise GraderError("This worker has no GRADER_SMTP_URL, so it cannot send a link.")
    now = classroom.clock()
    with classroom.database.write() as db:
        owners = people_with_email(db, address)
        theirs = tokens.c.person.in_([owner.key for owner in owners])
        unused = select(func.count()).where(theirs, tokens.c.kind == "mail", UNEXPIRED)
        # Unlike the limit on requests, this one holds across processes and machines.
        if not owners or db.execute(unused, {"now": now}).scalar_one() >= MAILBOX.requests:
            return
        made = issue_tokens(db, owners, now, "mail")
    links = {o.id: link_to(classroom.url, token) for o, token in zip(owners, made, strict=True)}
    message = EmailMessage()
    message["From"], message["To"] = server.sender, owners[0].email
    message["Subject"], message["Date"] = "Your link to sign in", formatdate(now)
    message["Message-ID"] = make_msgid(domain=parseaddr(server.sender)[1].partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    text = fill(classroom.folder, "hosted/link-mail.txt", url=classroom.url, links=links)
    # Unencoded where possible, so that no link is broken across lines.
    message.set_content(text, cte="7bit" if text.isascii() else None)
    try:
        server.send(message)
    except OSError:
        with classroom.database.write() as db:
            for token in made:
                revoke_token(db, token)
        raise
