"""Draws a plot once for all the students who have the params that it uses."""

import re
from collections import OrderedDict
from functools import lru_cache

from grader.answers.fields import strings_in
from grader.course.slots import Plan
from grader.course.templating import show
from grader.course.variant import Variant
from grader.render.plot import plot_of

_MOST_KEPT = 512
_drawings: OrderedDict[tuple[Plan, int, tuple[str, ...]], bytes] = OrderedDict()


def plot_svg(variant: Variant, index: int) -> bytes:
    """`index` is the plot's place among the exercise's figures."""
    shown = tuple(show(variant.params[name]) for name in _params_used(variant.plan, index))
    key = variant.plan, index, shown
    if svg := _drawings.get(key):
        return svg
    from grader.render.plot_drawing import draw

    svg = _drawings[key] = draw(plot_of(variant.exercise.figures[index], variant))
    if len(_drawings) > _MOST_KEPT:
        _drawings.popitem(last=False)
    return svg


@lru_cache(maxsize=256)
def _params_used(plan: Plan, index: int) -> list[str]:
    """Those among the words of the figure and of the `let` values that it reaches."""
    names: set[str] = set()
    lets, texts = plan.exercise.let, [" ".join(strings_in(plan.exercise.figures[index]))]
    while texts:
        words = set(re.findall(r"[^\W\d]\w*", texts.pop())) - names
        names |= words
        texts += (lets[word] for word in words if word in lets)
    return [name for name in plan.exercise.params if name in names]
