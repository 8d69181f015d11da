"""The sizes and values at which shaped formulas are compared. They are the same on every run."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice, permutations, product
from math import prod
from random import Random
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from grader.maths.formulas.domains import SCALAR, Domain, Shapes, Space, shapes_in
from grader.maths.formulas.points import spread
from grader.maths.shapes.measures import sizes_in

Matrix = list[list[Fraction]]
_MAX_CHOICES = 40
# Denominators so long that no entry, nor any short sum of them, lands on a kink.
_FINE = 1_000_003


class Style(NamedTuple):
    """What a sample's entries are like."""

    scale: Fraction = Fraction(1)
    # 1 or -1 gives every entry that sign, where its domain has it.
    sign: int = 0
    whole: bool = False
    # Each variable has a scale and a sign of its own.
    uneven: bool = False


@dataclass(frozen=True, eq=False)
class Instance:
    shapes: Shapes
    sizes: Mapping[str, int]
    values: Mapping[str, Matrix]
    # The values to try for the declared indices.
    choices: tuple[tuple[tuple[str, int], ...], ...] = ((),)
    # The values as an evaluator holds them.
    memo: dict[Any, Any] = field(default_factory=dict)

    def size(self, size: str) -> int:
        return self.sizes.get(size) or int(size)

    def with_values(self, values: Mapping[str, Matrix]) -> "Instance":
        return replace(self, values={**self.values, **values}, memo={})


@lru_cache(maxsize=256)
def size_sets(space: Space) -> tuple[tuple[int, ...], ...]:
    """Values for the named sizes, all unequal. The first two put each pair in both orders."""
    sizes = sizes_in(shapes_in(space))
    named = len([size for size in sizes if not size.isdecimal()])
    pool = list(islice((size for size in count(2) if str(size) not in sizes), named + 2))
    if named == 1:
        return ((pool[0],), (pool[1],), (pool[2] + 1,))
    small = pool[:named]
    first = [tuple(small[::-1]), tuple(small), (*pool[-1:], *pool[2:-1])[:named]]
    return tuple(dict.fromkeys([*first, *islice(permutations(small), 24)]))


@lru_cache(maxsize=2048)
def draw(space: Space, sizes: tuple[int, ...], style: Style, turn: int) -> Instance:
    shapes = shapes_in(space)
    names = [size for size in sizes_in(shapes) if not size.isdecimal()]
    sample = Instance(shapes, dict(zip(names, sizes, strict=True)), {})
    values, ranges, place = {}, {}, turn
    for name, domain in space:
        rows, columns, index = domain.shape
        if index:
            ranges[name] = [(name, at + 1) for at in range(sample.size(index))]
            continue
        if domain.discrete and domain.shape.is_scalar:
            # Successive turns go through every combination of such variables.
            trials = _trial_values(domain)
            place, at = divmod(place, len(trials))
            values[name] = [[trials[at]]]
            continue
        # Python promises the same sequence from `random()` for the same seed in every version.
        chance = Random(f"{name} {sizes} {tuple(map(str, style[:3]))} {turn}").random
        drawer = _Drawer(domain, style, chance)
        values[name] = drawer.matrix(sample.size(rows), sample.size(columns))
    choices = list(islice(product(*ranges.values()), 5000))
    if len(choices) > _MAX_CHOICES:
        # A prime stride does not fall in step with any one index.
        choices = [choices[(turn + at) * 7919 % len(choices)] for at in range(_MAX_CHOICES)]
    return replace(sample, values=values, choices=tuple(choices))


def _trial_values(domain: Domain) -> list[Fraction]:
    return [point[""] for point in spread((("", Domain(domain.spans, domain.integer)),))][:12]


def combinations_in(space: Space) -> int:
    """How many turns it takes to combine the values of the numbers that are discrete."""
    chosen = (one for _, one in space if one.discrete and one.shape == SCALAR)
    return min(prod(len(_trial_values(domain)) for domain in chosen), _MAX_CHOICES)


def small_samples(space: Space) -> Iterator[Instance]:
    """Whole numbers at the smallest sizes, to show in a refutation."""
    for turn in range(6):
        for sizes in size_sets(space)[:2]:
            yield draw(space, sizes, Style(whole=True, sign=int(turn == 5)), turn)


class _Drawer:
    def __init__(self, domain: Domain, style: Style, chance: Callable[[], float]) -> None:
        self.domain, self.style, self.chance = domain, style, chance
        if style.uneven:
            self.style = Style(Fraction(12) ** (self._below(3) - 1), self._below(3) - 1)

    def _below(self, limit: int) -> int:
        return int(self.chance() * limit)

    def entry(self) -> Fraction:
        if self.style.whole or self.domain.discrete:
            size = Fraction(1 + self._below(3))
        else:
            size = Fraction(_FINE // 5 + self._below(2 * _FINE), _FINE)
        size *= self.style.scale
        sign = self.style.sign or (-1, 1)[self._below(2)]
        fitting = [value for value in (sign * size, -sign * size) if self.domain.holds(value)]
        if fitting and (not self.domain.discrete or self._below(2)):
            return fitting[0]
        trials = _trial_values(self.domain)
        value = trials[self._below(len(trials))]
        moved = value * (1 + Fraction(self._below(_FINE), 50 * _FINE))
        return moved if self.domain.holds(moved) and not self.style.whole else value

    def matrix(self, rows: int, columns: int) -> Matrix:
        traits = self.domain.traits
        if traits & {"orthogonal", "unit"}:
            return [row[:columns] for row in self._orthogonal(max(rows, columns))[:rows]]
        if traits & {"one-hot", "probability"}:
            if columns == 1:
                return [[share] for share in self._shares(rows)]
            return [self._shares(columns) for _ in range(rows)]
        grid = [[self.entry() for _ in range(columns)] for _ in range(rows)]
        size = range(rows)
        if "diagonal" in traits:
            grid = [
                [value if i == j else Fraction(0) for j, value in enumerate(grid[i])] for i in size
            ]
        if "definite" in traits:
            # L Lᵀ, for a triangular L with no 0 on its diagonal.
            steps = [[range(min(i, j) + 1) for j in size] for i in size]
            return [
                [sum((grid[i][k] * grid[j][k] for k in steps[i][j]), Fraction()) for j in size]
                for i in size
            ]
        if "symmetric" in traits:
            return [[grid[max(i, j)][min(i, j)] for j in size] for i in size]
        return grid

    def _shares(self, length: int) -> list[Fraction]:
        if "one-hot" in self.domain.traits:
            hot = self._below(length)
            return [Fraction(at == hot) for at in range(length)]
        weights = [abs(self.entry()) for _ in range(length)]
        return [weight / sum(weights) for weight in weights]

    def _orthogonal(self, size: int) -> Matrix:
        """Cayley's transform of a skew matrix is a rotation. Half of them are then reflected."""
        skew, one = fmpq_mat(size, size), fmpq_mat(size, size)
        for i in range(size):
            one[i, i] = 1
            for j in range(i):
                value = self.entry() / self.style.scale
                skew[i, j] = fmpq(value.numerator, value.denominator)
                skew[j, i] = -skew[i, j]
        rotation = (one - skew) * (one + skew).inv()
        grid = [
            [Fraction(int(value.p), int(value.q)) for value in row] for row in rotation.tolist()
        ]
        if self.style.sign < 0 or (not self.style.sign and self._below(2)):
            grid[0] = [-value for value in grid[0]]
        return grid
