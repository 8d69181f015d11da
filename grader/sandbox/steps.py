"""A call as it is sent to the sandbox, and the running of one line of a scenario."""

from collections.abc import Sequence
from typing import Any, NamedTuple

# A step calls its arguments `_arg0`, `_arg1` and so on.
ARGUMENT = "_arg"


class CallRequest(NamedTuple):
    """`calls.Call`, whose comments explain the fields, with its keywords and arguments packed."""

    packed: Any
    step: str = ""
    needs: tuple[str, ...] = ()
    seed: int | None = 0
    watch: bool = False
    handles: bool = False


def run_step(step: str, arguments: Sequence[Any], scope: dict[str, Any]) -> Any:
    """The value of an expression, or None for an assignment, which changes `scope`."""
    scope.update({f"{ARGUMENT}{at}": argument for at, argument in enumerate(arguments)})
    try:
        code = compile(step, "<step>", "eval", dont_inherit=True)
    except SyntaxError:
        code = compile(step, "<step>", "exec", dont_inherit=True)
    return eval(code, scope)
