"""Numbers and lists in messages."""

from collections.abc import Iterable, Sequence


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 try" or "1,200 tries". Without `many`, the plural adds an s."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def first_few(names: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    """The first of `names` for a message, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def in_words(names: Iterable[str], conjunction: str) -> str:
    """Such as "a, b or c". There must be at least one name."""
    *first, last = names
    return f"{', '.join(first)} {conjunction} {last}" if first else last
