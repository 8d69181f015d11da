"""What the tables are built from."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Integer,
    MetaData,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def serial_key() -> Column[int]:
    return Column("key", Integer, primary_key=True)


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def person_key(name: str = "person", nullable: bool = False, **options: Any) -> Column[int]:
    return Column(name, Integer, ForeignKey("people.key"), nullable=nullable, **options)


def owned_by(name: str, table: str, nullable: bool = False, **options: Any) -> Column[int]:
    """A row that is deleted along with the one that it refers to."""
    owner = ForeignKey(f"{table}.key", ondelete="CASCADE")
    return Column(name, Integer, owner, nullable=nullable, **options)
