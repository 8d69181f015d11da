"""LMSs, their courses, and the grades that are sent to them."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from grader.web.hosted.storage.tables.columns import (
    metadata,
    owned_by,
    person_key,
    required,
    serial_key,
)

# The private keys that sign what is sent to an LMS. The newest has no `retires`.
lms_keys = Table(
    "lms_keys", metadata, serial_key(), required("pem", Text), Column("retires", Double)
)

# The SHA-256 of each token that lets the LMS at `site` register itself.
lms_invitations = Table(
    "lms_invitations",
    metadata,
    Column("digest", Text, primary_key=True),
    required("site", Text),
    required("expires", Double),
)

lms_platforms = Table(
    "lms_platforms",
    metadata,
    serial_key(),
    # JSON: a `platforms.lti.registration.Registration`.
    required("registration", Text),
    required("approved", Boolean),
    # JSON: its public keys, and when they were last asked for.
    required("key_set", Text, default=""),
    required("keys_read", Double, default=0),
)

lms_courses = Table(
    "lms_courses",
    metadata,
    serial_key(),
    owned_by("platform", "lms_platforms"),
    required("deployment", Text),
    required("context", Text),
    required("title", Text),
    # The LMS's product, and the teacher whose launch offered the course.
    required("family", Text),
    required("teacher", Text),
    required("bound", Boolean, default=False),
    # Which of the LMS's ids is a person's id here. Empty if it was never bound.
    required("match", Text, default=""),
    # The sites that its services may be on, separated by spaces.
    required("sites", Text),
    required("roster_url", Text, default=""),
    required("columns_url", Text, default=""),
    # When the roster was last read, when it is next read, and what went wrong.
    Column("synced", Double),
    required("sync_at", Double, default=0),
    required("problem", Text, default=""),
    # No grade is sent before this time, since a worker is sending or the LMS is down.
    required("send_at", Double, default=0),
    UniqueConstraint("platform", "deployment", "context"),
)

lms_members = Table(
    "lms_members",
    metadata,
    owned_by("course", "lms_courses", primary_key=True),
    # The LMS's own id.
    Column("subject", Text, primary_key=True),
    # Empty while it is unclear who they are, for the reason in `problem`.
    person_key(nullable=True, index=True),
    required("problem", Text),
    required("name", Text),
    # Their id here according to the LMS, as it is spelt and as it is compared.
    required("claimed", Text),
    required("folded", Text, index=True),
    # Their role in the roster, in their last launch, and as worked out from the two.
    Column("listed", Text),
    Column("launched", Text),
    Column("role", Text),
    required("active", Boolean),
)

# Each launch's nonce, against replay, and what its page needs in place of a cookie.
lms_launches = Table(
    "lms_launches",
    metadata,
    Column("nonce", Text, primary_key=True),
    required("expires", Double, index=True),
    # The SHA-256 of the page's ticket. This and the rest are empty if the launch was refused.
    Column("ticket", Text, unique=True),
    owned_by("course", "lms_courses", nullable=True),
    person_key(nullable=True),
    # JSON: a `platforms.lti.launch.Launch`.
    Column("launch", Text),
    required("used", Boolean, default=False),
)

# The columns of an LMS's gradebook.
lms_columns = Table(
    "lms_columns",
    metadata,
    serial_key(),
    owned_by("course", "lms_courses"),
    required("url", Text),
    required("quiz", Text),
    # It gets scores even while the quiz reveals nothing.
    required("released", Boolean, default=False),
    UniqueConstraint("course", "url"),
)

lms_scores = Table(
    "lms_scores",
    metadata,
    owned_by("target", "lms_columns", primary_key=True),
    person_key(primary_key=True),
    # When the grade is next looked at, and how often it has become due.
    Column("due", Double, index=True),
    required("changes", Integer, default=0),
    # JSON: the last `platforms.lti.services.Score` that the LMS took.
    Column("sent", Text),
    # The LMS may have something other than `sent`.
    required("again", Boolean, default=False),
    # The timestamp of the last score that was posted.
    required("stamp", Double, default=0),
    required("failures", Integer, default=0),
    required("problem", Text, default=""),
)
