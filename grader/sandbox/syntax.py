"""Parses Python, and confines a syntax error to the top-level block that holds it."""

import ast
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from grader.core.errors import Unreadable

MAX_CHARACTERS = 200_000
# For the files that one file imports, and for those that are searched for one function.
MAX_TOTAL_CHARACTERS = 2 * MAX_CHARACTERS
# Past these, looking for the sound blocks would take too long.
MOST_BROKEN = 200
_MOST_BLOCKS = 5000
MOST_PARSED = 3 * MAX_CHARACTERS
_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"@|(?:async )?def\b|class\b", re.I)
_MISSPELT_DEF = re.compile(r"(?!return|if|while|for)(?:\w+ )?\w+\(.*\):")
_RETURN = re.compile(r"^[ \t]*return\b", re.M)
_UNFINISHED = ("never closed", "unterminated triple", "EOF")
# The parser's depth counter and the warning filters are shared between threads.
_COMPILING = threading.RLock()


class Block(NamedTuple):
    """Lines `start` up to `end`, counted from 0, with their statements or their error."""

    start: int
    end: int
    nodes: list[ast.stmt]
    error: SyntaxError | None = None


@contextmanager
def compiling() -> Iterator[None]:
    with _COMPILING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def parse(text: str) -> ast.Module:
    with compiling():
        return ast.parse(text)


def lines_of(text: str) -> list[str]:
    """Lines as Python counts them, which `str.splitlines` does not."""
    return re.split(r"\r\n|\r|\n", text)


def check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(f"The code is longer than the limit of {MAX_CHARACTERS:,} characters.")


def block_of(lines: list[str], start: int, end: int) -> Block:
    try:
        tree = parse("\n".join(lines[start:end]))
        with compiling():
            # Some errors, such as `return` outside a function, are found only by the compiler.
            for node in tree.body:
                compile(ast.Module([node], []), "", "exec", dont_inherit=True)
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + start
        error.msg = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + start), error.msg)
        return Block(start, end, [], error)
    return Block(start, end, ast.increment_lineno(tree, start).body)


def split(lines: list[str], whole: Block) -> list[Block]:
    """A block with an error as smaller ones, or itself if they cannot be told apart."""
    starts = [at for at in range(whole.start, whole.end) if _STARTS_BLOCK.match(lines[at])]
    later = [at for before, at in pairwise(starts) if not lines[before].startswith("@")]
    edges = [whole.start, *later, whole.end]
    if len(later) > _MOST_BLOCKS:
        return [whole]
    blocks: list[Block] = []
    at = parsed = broken = 0
    while at < len(edges) - 1:
        start, at = edges[at], at + 1
        block = longer = block_of(lines, start, edges[at])
        # A string or a bracket may go on over lines that are not indented.
        for further in range(at + 1, len(edges)):
            if not (longer.error and any(sign in longer.error.msg for sign in _UNFINISHED)):
                break
            longer = block_of(lines, start, edges[further])
            if (parsed := parsed + _size(lines, longer)) > MOST_PARSED:
                return [whole]
            if not longer.error:
                block, at = longer, further
        if block.error:
            block = _with_its_function(lines, block, blocks)
            broken, parsed = broken + 1, parsed + _size(lines, block)
            if broken > MOST_BROKEN or parsed > MOST_PARSED:
                return [whole]
        blocks.append(block)
    return blocks


def _size(lines: list[str], block: Block) -> int:
    return sum(len(line) + 1 for line in lines[block.start : block.end])


def _with_its_function(lines: list[str], block: Block, earlier: list[Block]) -> Block:
    """Joins a line that has lost its indentation to the definition above, out of `earlier`."""
    assert block.error
    text = "\n".join(lines[block.start : block.end]).lstrip("\n")
    outdented = block.error.msg == "unexpected indent" or _RETURN.search(text)
    if outdented and not _DEFINITION.match(text) and not _MISSPELT_DEF.match(text):
        for at in reversed(range(len(earlier))):
            above = earlier[at]
            if any(map(_DEFINITION.match, lines[above.start : above.end])):
                del earlier[at:]
                return block_of(lines, above.start, block.end)
    return block
