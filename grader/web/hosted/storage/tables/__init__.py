"""The tables. Times are seconds since 1970 by the server's clock, and quizzes are folded names."""

from grader.web.hosted.storage.tables import core, lms, review
from grader.web.hosted.storage.tables.columns import metadata

# Importing them all is what makes `metadata` whole.
__all__ = ["core", "lms", "metadata", "review"]
