"""The author's Markdown and LaTeX, as HTML with MathML or as plain text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any

from grader.render.plain_maths import plain_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_PRIME = re.compile("<mo>(?=[′″‴]</mo></m(?:sub)?sup>)")


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    markdown = MarkdownIt("commonmark").enable("table")
    # As in Pandoc, a dollar sign before a digit ends no formula, so that prices stay text.
    dollarmath_plugin(markdown, allow_labels=False, allow_digits=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(rule, _render_maths)
    return markdown


def _render_maths(_: Any, tokens: Sequence["Token"], index: int, *__: Any) -> str:
    token = tokens[index]
    try:
        maths = mathml(token.content, token.type != "math_inline")
        return _PRIME.sub('<mo class="prime">', maths)
    except ValueError:
        return f"<code>{escape(token.content)}</code>"


@cache
def _converter() -> Any:
    import math_core

    return math_core.LatexToMathML()


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    """Raises ValueError for LaTeX that cannot be typeset."""
    import math_core

    try:
        return str(_converter().convert_with_local_state(latex, displaystyle=display))
    except math_core.LatexError as error:
        raise ValueError(str(error)) from error


@lru_cache(maxsize=4096)
def html(markdown: str) -> str:
    return str(parser().render(markdown))


def inline_html(markdown: str) -> str:
    """Without the <p> around a lone paragraph, for labels and options."""
    page = html(markdown).strip()
    return page[3:-4] if page.startswith("<p>") and page.count("<p>") == 1 else page


def formulas_in(markdown: str) -> Iterator[str]:
    if "$" in markdown:
        for block in parser().parse(markdown):
            for token in block.children or [block]:
                if token.type.startswith("math_"):
                    yield token.content


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """For terminals and the sheet's comments. Paragraphs are single lines."""
    if not any(mark in markdown for mark in "$*_`\\<[\n"):
        return markdown
    lines: list[str] = []
    lead = ""
    for block in parser().parse(markdown):
        if block.type == "list_item_open":
            lead = f"{block.info}. " if block.info else "- "
        elif block.type == "tr_open":
            lines.append("")
        elif block.type in ("th_open", "td_open"):
            lead = "|"
        elif block.type == "inline":
            text = "".join(map(_plain_token, block.children or ()))
            lines.append(
                f"{lines.pop()} | {text}".removeprefix(" | ") if lead == "|" else lead + text
            )
            lead = ""
        elif block.type in ("math_block", "fence", "code_block"):
            lines.extend(f"    {line}" for line in _plain_token(block).rstrip().split("\n"))
    return "\n".join(lines)


def _plain_token(token: "Token") -> str:
    if token.type.startswith("math_"):
        try:
            return plain_maths(mathml(token.content))
        except ValueError:
            return token.content
    return {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)
