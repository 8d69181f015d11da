"""Typesets once the texts that differ only in their decimals, as a class's texts do."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

_DECIMAL = re.compile(r"([0-9](?<![0-9][0-9])[0-9]*\.[0-9]+)")
# As many as have distinct serial numbers of two digits.
_MOST_DECIMALS = 70
_TAG = re.compile("<[^>]*>")
_ZEROS = str.maketrans("123456789", "000000000")


class _TypesetOutline(NamedTuple):
    # The HTML, with room for a decimal at every odd place.
    pieces: list[str]
    # For each of those, which of the text's decimals it is.
    order: list[int]


def typeset_by_outline(markdown: str, convert: Callable[[str], str]) -> str:
    """`convert(markdown)`, for a `convert` that gives HTML."""
    pieces = _DECIMAL.split(markdown)
    if 0 < len(decimals := pieces[1::2]) <= _MOST_DECIMALS:
        pieces[1::2] = " ".join(decimals).translate(_ZEROS).split()
        if outline := _outline(tuple(pieces), convert):
            page = outline.pieces.copy()
            page[1::2] = [decimals[at] for at in outline.order]
            return "".join(page)
    return convert(markdown)


@lru_cache(maxsize=1024)
def _outline(pieces: tuple[str, ...], convert: Callable[[str], str]) -> _TypesetOutline | None:
    """Converts the text with a serial number of the same length in place of each decimal.

    None unless each is shown once and as it was written, unlike those in \\hspace{1.5em} and x^1.5.
    """
    source = list(pieces)
    source[1::2] = serials = [_serial(zeros, at) for at, zeros in enumerate(pieces[1::2])]
    page = convert("".join(source))
    places = {serial: at for at, serial in enumerate(serials)}
    for searched in (page, _TAG.sub(" ", page)):
        if sorted(filter(places.__contains__, _DECIMAL.findall(searched))) != sorted(serials):
            return None
    texts, order = [""], []
    for at, piece in enumerate(_DECIMAL.split(page)):
        if at % 2 and piece in places:
            texts += "", ""
            order.append(places[piece])
        else:
            texts[-1] += piece
    return _TypesetOutline(texts, order)


def _serial(zeros: str, number: int) -> str:
    point = zeros.index(".")
    # From 30, to differ from the sizes that MathML has of its own, such as 1.2em.
    digits = str(30 + number).rjust(len(zeros) - 1, "1")
    return f"{digits[:point]}.{digits[point:]}"
