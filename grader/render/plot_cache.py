"""Draws a plot once for all the students who have the params that it uses."""

import re
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from grader.answers.fields import strings_in
from grader.course.slots import Plan
from grader.course.templating import show
from grader.course.variant import Variant

T = TypeVar("T")
_MOST_KEPT = 256
_made: OrderedDict[Hashable, Any] = OrderedDict()


def shared_plot(make: Callable[[Variant, int], T], variant: Variant, index: int) -> T:
    """`make(variant, index)`, where `index` is the plot's place among the exercise's figures."""
    shown = [show(variant.params[name]) for name in _params_used(variant.plan, index)]
    key = make, variant.plan, index, *shown
    made: T | None = _made.get(key)
    if made is None:
        made = _made[key] = make(variant, index)
        if len(_made) > _MOST_KEPT:
            _made.popitem(last=False)
    return made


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
