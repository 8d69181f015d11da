"""Keeps the files that were compiled last, since each part reads its file again."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

_T = TypeVar("_T")


class CompiledCache(Generic[_T]):
    """A syntax tree takes hundreds of bytes for a character, so total length is limited too."""

    def __init__(self, compile: Callable[[str, str], _T], files: int, characters: int) -> None:
        self._compile, self._most_files, self._room = compile, files, characters
        # The least recently used comes first.
        self._kept: dict[tuple[str, str], _T] = {}
        self._lock = threading.Lock()

    def get(self, file: str, text: str) -> _T:
        with self._lock:
            if (compiled := self._kept.pop((file, text), None)) is None:
                compiled = self._compile(file, text)
                self._room -= len(text)
            self._kept[file, text] = compiled
            while len(self._kept) > self._most_files or self._room < 0:
                oldest = _, its_text = next(iter(self._kept))
                del self._kept[oldest]
                self._room += len(its_text)
        return compiled
