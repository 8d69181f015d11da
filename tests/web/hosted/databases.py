"""A hosted test runs on SQLite and on PostgreSQL, unless it is marked otherwise."""

import pytest

sqlite_only = pytest.mark.parametrize("database", [None])
