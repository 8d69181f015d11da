"""The `mutation` option in tests, whose arguments reach student code only as copies."""

from typing import Any

from grader.answers.code.compare import Tolerance, difference, is_comparable
from grader.sandbox.arrays import PackedArray, as_lists
from grader.sandbox.plain import Opaque


def has_changed(before: Any, after: Any) -> bool:
    """Both are as data. Functions and objects among them are not looked at."""
    if is_comparable(before):
        return difference(after, before, Tolerance(0, 0)) is not None
    if type(before) is PackedArray:
        return type(after) is not PackedArray or before.fields() != after.fields()
    if type(before) is dict:
        same_keys = type(after) is dict and before.keys() == after.keys()
        return not same_keys or any(has_changed(before[key], after[key]) for key in before)
    if type(before) is list:
        same_length = type(after) is list and len(before) == len(after)
        return not same_length or any(map(has_changed, before, after))
    return False


def write_back(own: Any, after: Any) -> Any:
    """Makes the test's own list, dict or array what the call left, and returns what to keep."""
    if isinstance(after, Opaque) or callable(own):
        return own
    if isinstance(own, dict) and type(after) is dict:
        left = {key: write_back(own.get(key), item) for key, item in after.items()}
        own.clear()
        own.update(left)
    elif isinstance(own, list | tuple) and isinstance(items := as_lists(after), list):
        olds = [*own, *[None] * len(items)]
        news = after if type(after) is list else items
        left_items = [write_back(old, new) for old, new in zip(olds, news, strict=False)]
        if isinstance(own, list):
            own[:] = left_items
    elif type(after) is PackedArray and after.shape and getattr(own, "shape", None) == after.shape:
        # A tensor that needs gradients can be written only after `detach`.
        target = own.detach().numpy() if hasattr(own, "detach") else own
        target[:] = after.tolist()
    else:
        return as_lists(after)
    return own
