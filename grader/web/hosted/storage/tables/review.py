"""Marking by hand."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
)

from grader.web.hosted.storage.tables.columns import (
    metadata,
    owned_by,
    person_key,
    required,
    serial_key,
)

# Each part of a try that waits for a marker or that one has settled, and each regrade request.
review_items = Table(
    "review_items",
    metadata,
    serial_key(),
    person_key(),
    required("quiz", Text),
    owned_by("made", "tries"),
    # EXERCISE::PART.
    required("part", Text),
    required("max_score", Double),
    # Equal for equal answers to equal questions.
    required("same", Text, default="", index=True),
    # What the student wrote in asking for a regrade. Empty for any other item.
    required("request", Text, default=""),
    # JSON: a `grading.review.Decision` as markers see it, and the one that counts.
    Column("decision", Text),
    Column("released", Text),
    # The try's hand mark is not yet what was released.
    required("unapplied", Boolean, default=False, index=True),
    # A regrade has changed this mark.
    required("replaced", Boolean, default=False),
    # Counts the decisions.
    required("version", Integer, default=0),
    # Who last changed it and how, for the grade log.
    person_key("author", nullable=True),
    required("action", Text, default=""),
    Index(None, "quiz", "part"),
    Index(None, "person", "quiz"),
)

# Writing a quiz's row is also the lock on its review items and claims.
review_states = Table(
    "review_states",
    metadata,
    Column("quiz", Text, primary_key=True),
    # Hand marks count, and are shown, as soon as they are saved.
    required("released", Boolean, default=False),
    required("regrades_closed", Boolean, default=False),
)

review_claims = Table(
    "review_claims",
    metadata,
    # One open marking page.
    Column("holder", Text, primary_key=True),
    required("quiz", Text),
    required("topic", Text),
    required("claimed", Text),
    required("until", Double),
)

# Points that markers changed. Each holds while the course still gives the item `published`.
rubric_points = Table(
    "rubric_points",
    metadata,
    Column("quiz", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("criterion", Text, primary_key=True),
    required("published", Double),
    required("points", Double),
)
