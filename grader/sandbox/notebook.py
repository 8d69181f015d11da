"""A Jupyter notebook's code cells as one Python text, with a comment line before each."""

import re

import msgspec

from grader.core.errors import Unreadable
from grader.sandbox.syntax import MOST_PARSED, check_size, lines_of, parse

CELL_MARK = "# %% cell "
# Heads a handout's code cell, and names the file that it stands for.
FILE_MARK = re.compile(r"^# Your code \((\S+)\)", re.M)
_LOOKS_LIKE = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat)')
_MAGIC = re.compile(r"([ \t]*)(?:[%!?].*|[\w.]+\?{1,2}|\w+ *= *[%!].*|pip install .*)")
_TIMED = re.compile(r"([ \t]*)%time +(\S.*)")
_PYTHON_MAGICS = ("%%time", "%%capture", "%%writefile", "%%prun")


class _NotebookMetadata(msgspec.Struct):
    grader: object = None


class _Described(msgspec.Struct, kw_only=True):
    metadata: _NotebookMetadata | list[object] | None = None

    @property
    def note(self) -> object:
        """What the grader wrote in the metadata, if an editor has kept it."""
        return self.metadata.grader if isinstance(self.metadata, _NotebookMetadata) else None


class NotebookCell(_Described):
    cell_type: str
    source: str | list[str] = ""

    @property
    def text(self) -> str:
        return "".join(self.source)


class Notebook(_Described):
    cells: list[NotebookCell]


def file_mark(file: str) -> str:
    return f"# Your code ({file})"


def is_notebook(text: str) -> bool:
    return bool(_LOOKS_LIKE.match(text))


def read_notebook(name: str, text: str) -> Notebook:
    """Raises `Unreadable`."""
    try:
        return msgspec.json.decode(text, type=Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{name} is not a Jupyter notebook ({error}). Save it again.") from None


def code_cells(name: str, text: str) -> str:
    """Raises `Unreadable`."""
    sources = [cell.text for cell in read_notebook(name, text).cells if cell.cell_type == "code"]
    check_size(sum(map(len, sources)))
    cells, room = [], MOST_PARSED
    for number, source in enumerate(sources, 1):
        if source.strip():
            # A cell is parsed again for each magic, so the notebook's cells share one allowance.
            code, removed = _without_magics(source, most=max(1, room // len(source)))
            room -= removed * len(source)
            cells.append(f"{CELL_MARK}{number}\n{code}\n")
    return "".join(cells)


def _without_magics(cell: str, most: int) -> tuple[str, int]:
    """The cell as plain Python that keeps every line's number, and how many magics it had."""
    if cell.lstrip().startswith("%%") and not cell.lstrip().startswith(_PYTHON_MAGICS):
        return "", 0
    lines = lines_of(cell)
    # IPython takes the first line's indentation off every line.
    indent = re.split(r"\S", next(filter(str.strip, lines), ""), maxsplit=1)[0]
    lines = [line.removeprefix(indent) for line in lines]
    # Only lines that Python rejects are touched: `% 2` may continue an expression.
    removed = 0
    while removed < most:
        try:
            parse("\n".join(lines))
            break
        except SyntaxError as error:
            if not _remove_magic(lines, min(error.lineno or 1, len(lines)) - 1):
                break
        except (ValueError, RecursionError, MemoryError):
            break
        removed += 1
    return "\n".join(lines), removed


def _remove_magic(lines: list[str], at: int) -> bool:
    """Replaces the command that line `at` is part of, and says whether there was one."""
    while at and lines[at - 1].endswith("\\"):
        at -= 1
    if timed := _TIMED.fullmatch(lines[at]):
        lines[at] = timed[1] + timed[2]
    elif magic := _MAGIC.fullmatch(lines[at]):
        last = at
        while lines[last].endswith("\\") and last + 1 < len(lines):
            last += 1
        lines[at : last + 1] = [f"{magic[1]}pass", *[""] * (last - at)]
    else:
        return False
    return True
