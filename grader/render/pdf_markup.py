"""The author's Markdown as Typst markup, by way of the HTML that a page shows.

All text goes in as strings, so none of it is run.
"""

import re
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

from grader.render import markup
from grader.render.embedded import linked
from grader.render.html_tree import html_tree
from grader.render.latex import typeset
from grader.render.pdf_maths import string, typst_maths
from grader.render.source import LatexPiece

_WRAPPERS = {
    **dict.fromkeys(["strong", "b"], "#strong[{}]"),
    **dict.fromkeys(["em", "i"], "#emph[{}]"),
    **dict.fromkeys(["u", "ins"], "#underline[{}]"),
    **dict.fromkeys(["p", "div", "details", "dl", "dd", "figure", "figcaption"], "\n\n{}\n\n"),
    **dict.fromkeys(
        ["h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt", "caption"],
        "#block(sticky: true, strong[{}])",
    ),
    "blockquote": "#quote(block: true)[{}]",
    "center": "#align(center)[{}]",
    "del": "#strike[{}]",
    "mark": "#highlight[{}]",
    "small": "#text(size: 0.85em)[{}]",
    "sub": "#sub[{}]",
    "sup": "#super[{}]",
    "br": "#linebreak()",
    "hr": "#line(length: 100%)",
}
_CODE = ("code", "kbd", "tt")


@markup.cached
def typst(markdown: str) -> str:
    """Raises ValueError for a formula that a page can show and a PDF cannot."""
    page = linked(markup.html_with(markdown, _formulas))
    return _children(html_tree(page)).strip()


def _formulas(formulas: Sequence[LatexPiece]) -> list[str]:
    written = []
    for formula, mathml in zip(formulas, typeset(formulas), strict=True):
        try:
            code = typst_maths(mathml) if mathml else f"#raw({string(formula.latex)})"
        except ValueError as error:
            latex = formula.latex.strip()[:60]
            raise ValueError(f"A PDF cannot show the LaTeX '{latex}': {error}.") from error
        # An author's own <formula> never gets here, since it is shown as text.
        written.append(f'<formula code="{escape(code)}">{escape(formula.latex)}</formula>')
    return written


def _children(node: Element) -> str:
    return _text(node.text) + "".join(_convert(child) + _text(child.tail) for child in node)


def _text(text: str | None) -> str:
    text = re.sub(r"[ \t\n]+", " ", text or "")
    return f"#{string(text)}" if text.strip(" ") else text


def _convert(node: Element) -> str:
    name = node.tag
    if name == "formula":
        return node.attrib["code"]
    if name == "pre":
        return f"#raw(block: true, {string(''.join(node.itertext()).rstrip())})"
    if name in _CODE:
        return f"#raw({string(''.join(node.itertext()))})"
    if name in ("ul", "ol"):
        return _list(node)
    if name == "table":
        return _table(node)
    if name == "img":
        return _image(node)
    if name == "a" and node.get("href"):
        return f"#link({string(node.attrib['href'])})[{_children(node)}]"
    body = _children(node)
    if colour := re.search(r"(?<!-)color: *(#[0-9a-f]{6}|\w+)", node.get("style", "")):
        body = f"#coloured({string(colour[1])})[{body}]"
    return _WRAPPERS.get(name, "{}").format(body)


def _list(node: Element) -> str:
    # Text that is in no <li> is an item too.
    entries = [_text(node.text).strip() or None]
    for child in node:
        entries += [_convert(child).strip(), _text(child.tail).strip() or None]
    items = ", ".join(f"[{entry}]" for entry in entries if entry is not None)
    if node.tag == "ul":
        return f"#list({items})"
    style = node.get("type") if node.get("type") in ("a", "A", "i", "I") else "1"
    return f'#enum(start: {_number(node, "start")}, numbering: "{style}.", {items})'


def _number(node: Element, name: str) -> int:
    text = node.get(name, "")
    return int(text) if text.isdecimal() else 1


def _table(node: Element) -> str:
    nested = set(node.iterfind(".//table//tr"))
    rows = [
        [cell for cell in row if cell.tag in ("td", "th")]
        for row in node.iter("tr")
        if row not in nested
    ]
    widths = [sum(_number(cell, "colspan") for cell in row) for row in rows]
    columns = max(widths, default=0) or 1
    spans_rows = any(cell.get("rowspan") for row in rows for cell in row)
    cells: list[str] = []
    for row, width in zip(rows, widths, strict=True):
        cells += map(_cell, row)
        cells += [] if spans_rows else ["[]"] * (columns - width)
    caption = "".join(map(_convert, node.findall("caption")))
    table = f"table(columns: widths, {', '.join(cells)})"
    return f"{caption}#fit-table({columns}, widths => {table})"


def _cell(cell: Element) -> str:
    body = f"[{_children(cell).strip()}]"
    side = re.search(r"text-align: ?(left|center|right)", cell.get("style", ""))
    return (
        f"table.cell(colspan: {_number(cell, 'colspan') or 1}, "
        f"rowspan: {_number(cell, 'rowspan') or 1}, align: {side[1] if side else 'auto'}, "
        f"{f'strong({body})' if cell.tag == 'th' else body})"
    )


def _image(node: Element) -> str:
    name, alt = node.get("src", ""), node.get("alt", "")
    if not re.fullmatch(r"image-\w+\.\w+", name):
        return f"#{string(f'[Image: {alt or name[:200]}]')}"
    pixels = _number(node, "width")
    width = f"{pixels * 0.75}pt" if pixels > 1 else "auto"
    return f"#picture({string(name)}, {string(alt)}, {width})"
