"""The author's Markdown as Typst markup. All text goes in as strings, so none of it is run."""

import re
from functools import lru_cache
from html import unescape

from markdown_it.tree import SyntaxTreeNode

from grader.render import markup
from grader.render.pdf_maths import string, typst_maths

_WRAPPERS = {
    "strong": "#strong[{}]",
    "em": "#emph[{}]",
    "heading": "#block(sticky: true, strong[{}])",
    "blockquote": "#quote(block: true)[{}]",
    "hardbreak": "#linebreak()",
    "softbreak": " ",
    "hr": "#line(length: 100%)",
}


@lru_cache(maxsize=4096)
def typst(markdown: str) -> str:
    return _blocks(SyntaxTreeNode(markup.parser().parse(markdown)))


def _blocks(node: SyntaxTreeNode) -> str:
    return "\n\n".join(map(_convert, node.children))


def _convert(node: SyntaxTreeNode) -> str:
    kind = node.type
    if kind == "text":
        return f"#{string(node.content)}"
    if kind.startswith("math_"):
        return _maths(node.content, kind != "math_inline")
    if kind == "code_inline":
        return f"#raw({string(node.content)})"
    if kind in ("fence", "code_block"):
        return f"#raw(block: true, {string(node.content.rstrip())})"
    if kind.startswith("html_"):
        # Paper has no use for tags, but it keeps their text.
        text = re.sub(r"<br ?/?>", "\n", " ".join(node.content.split()))
        return f"#{string(unescape(re.sub(r'<!--.*?-->|<[^>]*>', '', text)))}"
    if kind in ("bullet_list", "ordered_list"):
        items = ", ".join(f"[{_blocks(item)}]" for item in node.children)
        start = node.attrs.get("start", 1)
        return f"#list({items})" if kind == "bullet_list" else f"#enum(start: {start}, {items})"
    if kind == "table":
        rows = [row for section in node.children for row in section.children]
        cells = ", ".join(f"[{_convert(cell)}]" for row in rows for cell in row.children)
        return f"#table(columns: {len(rows[0].children)}, {cells})"
    body = _blocks(node) if kind == "blockquote" else "".join(map(_convert, node.children))
    if kind == "link" and node.attrs["href"]:
        return f"#link({string(str(node.attrs['href']))})[{body}]"
    return _WRAPPERS.get(kind, "{}").format(body)


def _maths(latex: str, display: bool) -> str:
    try:
        body = typst_maths(markup.mathml(latex, display))
    except ValueError:
        return f"#raw({string(latex)})"
    return f"$ {body} $" if display else f"${body.strip()}$"
