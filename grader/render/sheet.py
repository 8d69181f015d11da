"""Writes the answer sheet: each question as a comment, above the line for its answer."""

import re
import textwrap
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from grader.render import markup
from grader.render.templates import fill
from grader.render.view import PaperView
from grader.submission.sheet import Address
from grader.submission.typed_yaml import quote

_WIDTH = 96
_WORD = re.compile(r"(?!(?:null|true|false|yes|no|on|off)$)[^\W\d_](?:[\w .@-]*\w)?", re.I)
_NUMBERS = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?|(?!.*,\s*[,\]])\[-?\d[-\d., e/]*\]")
_FORMULA = re.compile(r"(?!-(?: |$))[\w(-][\w()+*/^.,<>=' -]*(?<! )")


def write_sheet(root: Path, view: PaperView, answers: Mapping[Address, str] | None = None) -> str:
    """With no `answers`, the view's model answers if it has them, else blanks."""
    if answers is None:
        answers = {box.address: box.key for box in view.boxes()}
    return fill(
        root,
        "answers.yaml.j2",
        paper=view,
        answers=answers,
        id=sheet_id,
        value=sheet_value,
        comment=_comment,
        says_more=_says_more,
    )


def _says_more(label: str, id: str) -> bool:
    """Whether a label is worth a comment: $a_1$ adds nothing to a1."""
    return len({re.sub(r"[\s_-]", "", text).casefold() for text in (markup.plain(label), id)}) > 1


def sheet_id(text: str) -> str:
    return text if _WORD.fullmatch(text) else quote(text)


def sheet_value(text: str) -> str:
    """Bare, as a student would type it, unless a YAML reader would then choke or lose some."""
    bare = _NUMBERS.fullmatch(text) or (_FORMULA.fullmatch(text) and _stays_text(text))
    return text and f" {text if bare else quote(text)}"


def _stays_text(text: str) -> bool:
    """Whether YAML leaves it alone, as it does not `no` or `007`."""
    resolver: Any = yaml.resolver.Resolver()
    return bool(resolver.resolve(yaml.ScalarNode, text, (True, False)).endswith(":str"))


def _comment(markdown: str, indent: int) -> str:
    lines = markup.plain(markdown).splitlines()
    return "\n".join(piece for line in lines for piece in _wrapped(line, indent))


@lru_cache(maxsize=4096)
def _wrapped(line: str, indent: int) -> list[str]:
    lead = " " * indent + "# "
    return textwrap.wrap(
        line, _WIDTH, initial_indent=lead, subsequent_indent=lead, break_on_hyphens=False
    )
