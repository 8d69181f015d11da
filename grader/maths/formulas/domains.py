"""The values that a variable may take."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from grader.core.errors import Unreadable
from grader.maths.intervals import Span, read_intervals

Point = dict[str, Fraction]
Variables = Sequence[str] | Mapping[str, str]

_WORDS = {
    "real": "(-inf, inf)",
    "positive": "(0, inf)",
    "negative": "(-inf, 0)",
    "nonnegative": "[0, inf)",
    "nonzero": "x != 0",
}


MAX_SIZE = 8
MAX_NAMED_SIZES = 6
_SIZE = r"(?:\d+|[^\W\d_](?:_?[^\W_]+)??)"
# Left uncompiled, since most courses have no shapes.
_SHAPED = (
    rf"(?P<before>.*?) ?\b(?P<rows>{_SIZE})"
    rf"(?:(?: (?:x|by) | ?[×*] ?|x)(?P<columns>{_SIZE}) matrix|[ -](?P<kind>vector|index))"
)
_TRAITS = r"(?i)\b(symmetric|positive[ -]definite|orthogonal|diagonal|one-hot|probability|unit)\b"
_SQUARE_ONLY = frozenset({"symmetric", "definite", "diagonal"})


class Shape(NamedTuple):
    """Each size is a whole number or a name. A vector is a column."""

    rows: str = "1"
    columns: str = "1"
    # For an index, the size that it runs up to.
    runs_to: str = ""

    @property
    def is_scalar(self) -> bool:
        return self.rows == self.columns == "1"

    @property
    def is_matrix(self) -> bool:
        return "1" not in (self.rows, self.columns)

    @property
    def length(self) -> str:
        """Of a row or a column."""
        return self.columns if self.rows == "1" else self.rows

    @property
    def transposed(self) -> "Shape":
        return Shape(self.columns, self.rows)


SCALAR = Shape()
# Each name that is a vector, a matrix or an index, with its shape.
Shapes = tuple[tuple[str, Shape], ...]


class Domain(NamedTuple):
    """The values of a number, or of each entry of an array."""

    spans: tuple[Span, ...] = (Span(-math.inf, math.inf),)
    integer: bool = False
    shape: Shape = SCALAR
    # Such as `symmetric`.
    traits: frozenset[str] = frozenset()

    @property
    def discrete(self) -> bool:
        return self.integer or all(span.low == span.high for span in self.spans)

    @property
    def bounded(self) -> bool:
        return -math.inf < self.spans[0].low and self.spans[-1].high < math.inf

    def holds(self, value: Fraction) -> bool:
        if self.integer and value.denominator != 1:
            return False
        return self is REAL or any(
            low < value < high or (value == low and has_low) or (value == high and has_high)
            for low, high, has_low, has_high in self.spans
        )


REAL = Domain()
# Each variable with its domain.
Space = tuple[tuple[str, Domain], ...]


@lru_cache(maxsize=256)
def read_domain(text: str) -> Domain:
    """Reads `real`, `positive`, `integer`, `positive integer`, an interval or a shape."""
    if re.search(r"\b(?:vector|matrix|index)\b", text):
        return _read_shaped(" ".join(text.split()))
    words = text.lower().replace("non-", "non").split()
    kept = [word for word in words if word not in ("integer", "integers")]
    rest = " ".join(kept) or "real"
    try:
        domain = Domain(read_intervals(_WORDS.get(rest, rest)), integer=kept != words)
    except Unreadable as error:
        advice = "Use real, positive, integer or an interval such as (0, 1]"
        raise Unreadable(f"'{text}' is not a domain. {advice}. {error}") from None
    if not domain.spans:
        raise Unreadable(f"The domain '{text}' is empty.")
    return REAL if domain == REAL else domain


def _read_shaped(text: str) -> Domain:
    found = re.fullmatch(_SHAPED, text)
    if not found:
        advice = "Write it like 'd vector', 'n x d matrix' or 'k index'"
        raise Unreadable(f"'{text}' is not a shape. {advice}.")
    sizes = [str(int(size)) if size.isdecimal() else size for size in found.group(2, 3) if size]
    if not all(
        1 <= int(size) <= MAX_SIZE if size.isdecimal() else size.isidentifier() for size in sizes
    ):
        raise Unreadable(f"A size is a number from 1 to {MAX_SIZE}, or a name for any size.")
    if found["kind"] == "index":
        if found["before"]:
            raise Unreadable(f"'{text}' is not a shape. Write '{sizes[0]} index'.")
        return Domain(integer=True, shape=Shape(runs_to=sizes[0]))
    shape = Shape(*sizes)
    named = (trait.lower() for trait in re.findall(_TRAITS, found["before"]))
    traits = frozenset("definite" if trait.endswith("definite") else trait for trait in named)
    traits -= {"symmetric"} if traits & {"definite", "diagonal"} else set()
    entries = read_domain(re.sub(_TRAITS, "", found["before"]).strip(" ,"))
    if traits & _SQUARE_ONLY and shape.rows != shape.columns:
        raise Unreadable(f"'{text}' must be a square matrix.")
    free = traits <= {"symmetric", "diagonal"}
    clash = (not free and entries != REAL) or (
        len(traits) > 1 and traits != {"definite", "diagonal"}
    )
    if clash or ("unit" in traits and shape.is_matrix):
        raise Unreadable(f"The words in '{text}' cannot be used together.")
    return entries._replace(shape=shape, traits=traits)


@lru_cache(maxsize=1024)
def shapes_in(space: Space) -> Shapes:
    """Empty for a scalar formula."""
    return tuple((name, one.shape) for name, one in space if one.shape != SCALAR)


def check_sizes(space: Space) -> None:
    """Raises `Unreadable` if the named sizes cannot be used."""
    names = {size for _, shape in shapes_in(space) for size in shape if size[:1].isalpha()}
    for name in sorted(names.intersection(dict(space))):
        raise Unreadable(f"'{name}' is a size, so it cannot be listed as a variable too.")
    if len(names) > MAX_NAMED_SIZES:
        raise Unreadable(f"A part can have at most {MAX_NAMED_SIZES} named sizes.")


def read_space(variables: Variables) -> Space:
    if isinstance(variables, str):
        variables = variables.replace(",", " ").split()
    if isinstance(variables, Mapping):
        return tuple((str(name), read_domain(str(text))) for name, text in variables.items())
    return tuple((str(name), REAL) for name in dict.fromkeys(variables))
