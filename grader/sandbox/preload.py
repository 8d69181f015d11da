"""Libraries that are imported once before forking, and the seeding of their random numbers."""

import gc
import random
import re
import sys
from _thread import get_ident
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

RANDOM = "numpy.random"
# Imported for all code, so that no call's time or memory goes on them.
COMMON = ("numpy", "numpy.typing", "__future__", "collections.abc", "math", "typing")
_SKLEARN = """cluster datasets decomposition ensemble linear_model metrics mixture model_selection
    naive_bayes neighbors neural_network pipeline preprocessing svm tree"""
_SCIPY = "linalg optimize sparse spatial special stats"
# The fork server is not confined, so a submission chooses only among these fixed lists.
_MODULES = {
    "jax": ["jax.numpy"],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
    "pandas": ["pandas"],
    "scipy": [f"scipy.{name}" for name in _SCIPY.split()],
    "seaborn": ["seaborn", "matplotlib.backends.backend_agg"],
    "sklearn": [f"sklearn.{name}" for name in _SKLEARN.split()],
    "torch": ["torch"],
}
_loaded: set[str] = set()
# Stands in for the system's entropy when a generator is made with no seed.
_entropy = random.Random(0)


@lru_cache(maxsize=16)
def named_in(text: str) -> frozenset[str]:
    """The libraries that this code seems to use. A wrong guess costs only time."""
    importing = " ".join(line.partition("#")[0] for line in text.split("\n") if "import" in line)
    found = _MODULES.keys() & set(re.findall(r"\w+", importing))
    return frozenset({*found, RANDOM} if found or "random" in text else ())


def load(libraries: Iterable[str]) -> None:
    """Whatever fails here fails again for the code that imports it, which reports it."""
    for library in sorted(set(libraries) - _loaded):
        _loaded.add(library)
        collecting = gc.isenabled()
        gc.disable()
        with suppress(Exception):
            for module in _MODULES.get(library, [library]):
                import_module(module)
            _prepare(library)
        if collecting:
            gc.enable()


def are_loaded(libraries: Iterable[str]) -> bool:
    return _loaded.issuperset(libraries)


def _prepare(library: str) -> None:
    if library == RANDOM:
        _fix_entropy(None)
    elif library == "torch":
        # The first optimiser imports PyTorch's compiler, which takes longer than a call may.
        torch = import_module("torch")
        torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1).step()
    elif library in ("matplotlib", "seaborn"):
        # The system's fonts cannot be read from the sandbox.
        own = import_module("matplotlib").get_data_path()
        fonts = import_module("matplotlib.font_manager").fontManager.ttflist
        fonts[:] = [font for font in fonts if font.fname.startswith(own)]


@contextmanager
def fixed_entropy(thread: int) -> Iterator[None]:
    """Makes this thread's unseeded generators follow `seed`. Other threads are not affected."""
    undo = _fix_entropy(thread)
    try:
        yield
    finally:
        undo()


def _fix_entropy(thread: int | None) -> Callable[[], None]:
    """For one thread, or for all. Returns the function that undoes it."""
    numpy = import_module("numpy.random.bit_generator")
    system_bits, plain_seed = numpy.randbits, random.Random.seed

    def is_fixed() -> bool:
        return thread in (None, get_ident())

    def bits(count: int) -> int:
        return _entropy.getrandbits(count) if is_fixed() else int(system_bits(count))

    def seed_with(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, bits(128) if a is None and is_fixed() else a, version)

    # Neither library offers a way to seed `default_rng()` or `Random()`. They call these names.
    changes = [
        (numpy, "randbits", bits),
        (random.Random, "seed", seed_with),
        (random, "seed", partial(seed_with, vars(random)["_inst"])),
    ]
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in changes]
    _set_all(changes)
    return partial(_set_all, originals)


def _set_all(changes: Iterable[tuple[object, str, object]]) -> None:
    for owner, name, value in changes:
        setattr(owner, name, value)


def seed(number: int) -> None:
    random.seed(number)
    if generator := sys.modules.get(RANDOM):
        generator.seed(number)
        _entropy.seed(number)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(number)
