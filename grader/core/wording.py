"""Numbers and lists in messages."""

from collections.abc import Sequence


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 try" or "1,200 tries". Without `many`, the plural adds an s."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def first_few(names: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    """The first of `names` for a message, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more
