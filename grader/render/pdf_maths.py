"""MathML as Typst maths, so that a PDF understands exactly the LaTeX that a page does."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from grader.render.plain_maths import mathml_tree

# Function application and the like, and variation selectors.
_INVISIBLE = re.compile("[\u2061-\u2064\ufe00-\ufe0f]")
_FRAME = "inset: (x: 3pt), outset: (y: 3pt)"
_FENCES = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉")
# What Typst calls the slots of `attach` that each element fills.
_SCRIPTS = {
    "msub": ("br",),
    "msup": ("tr",),
    "msubsup": ("br", "tr"),
    "munder": ("b",),
    "mover": ("t",),
    "munderover": ("b", "t"),
}
_SPANNING = {
    ("mover", "\u0332"): "overline",
    ("mover", "‾"): "overline",
    ("munder", "\u0332"): "underline",
    ("munder", "_"): "underline",
    ("mover", "⏞"): "overbrace",
    ("munder", "⏟"): "underbrace",
    ("mover", "⎴"): "overbracket",
    ("munder", "⎵"): "underbracket",
}
_COMBINING = {
    **dict.fromkeys("ˆ^", "\u0302"),
    **dict.fromkeys("˜~", "\u0303"),
    **dict(zip("¯˙¨ˇ˘", "\u0304\u0307\u0308\u030c\u0306", strict=True)),
    **dict(zip("´`˚→←", "\u0301\u0300\u030a\u20d7\u20d6", strict=True)),
}


def string(text: str) -> str:
    """A Typst string literal. Whatever the text holds, it stays text."""
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda found: _symbols(found[0]), text) + '"'


def _symbols(text: str) -> str:
    return "".join(f"\\u{{{ord(character):x}}}" for character in text)


def typst_maths(mathml: str) -> str:
    """What goes between Typst's dollar signs."""
    root = mathml_tree(mathml)
    if len(root) == 1 and _is_aligned(root[0]):
        return " \\ ".join(map(_aligned_row, root[0]))
    return _row(root)


def _row(nodes: Iterable[Element]) -> str:
    return "".join(map(_convert, nodes)) or '""'


def _convert(node: Element) -> str:
    tag = node.tag
    if tag in ("mi", "mn", "mo", "mtext"):
        return _token(node, _INVISIBLE.sub("", node.text or ""))
    if tag == "mspace":
        width = re.search(r"-?[\d.]+(?:em|pt|mm|cm|in)", node.get("width") or node.get("style", ""))
        # Typst puts its own thin space beside operators.
        return f"#h({width[0]}, weak: true);" if width and width[0] != "0.1667em" else ""
    if tag in _SCRIPTS:
        return _scripted(node)
    if tag == "mtable":
        return _table(node)
    if tag == "mfrac":
        return _fraction(node)
    if tag == "mroot":
        return f"root({_row(node[1:])}, {_row(node[:1])})"
    body = _row(node) if len(node) else ""
    if colour := re.search(r"color: ?(#[0-9a-fA-F]{6})", node.get("style", "")):
        body = f'#text(fill: rgb("{colour[1]}"), ${body}$);'
    if tag == "menclose":
        boxed = "box" in node.get("notation", "")
        return f"#box(stroke: 0.5pt, {_FRAME}, ${body}$);" if boxed else f"cancel({body})"
    if tag == "mphantom":
        return f"#hide(${body}$);"
    if tag == "msqrt":
        return f"sqrt({_row(node)})"
    return f"lr({body})" if len(node) and any(map(_stretches, (node[0], node[-1]))) else body


def _stretches(node: Element) -> bool:
    fixed = node.get("stretchy") == "false" or node.get("minsize")
    return node.tag == "mo" and node.text in _FENCES and not fixed


def _token(node: Element, text: str) -> str:
    if not text:
        return ""
    if node.tag == "mtext":
        return string(text)
    if node.tag == "mn":
        return text if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else _symbols(text)
    if len(text) > 1 and text[0].isalpha():
        return f"op({string(text)})"
    if text == "," and node.get("rspace") == "0":
        return f'class("normal", {_symbols(text)})'
    if size := re.fullmatch(r"[\d.]+em", node.get("minsize", "")):
        return f"stretch({_symbols(text)}, size: #{size[0]})"
    return f"upright({_symbols(text)})" if node.get("mathvariant") == "normal" else _symbols(text)


def _scripted(node: Element) -> str:
    base, *scripts = (_row([child]) for child in node)
    mark = node[1].text or ""
    if name := _SPANNING.get((node.tag, mark)):
        return f"{name}({base})"
    if node.get("accent") == "true" and len(mark) == 1:
        return f"accent({base}, {_symbols(_COMBINING.get(mark, mark))})"
    slots = _SCRIPTS[node.tag]
    placed = ", ".join(f"{slot}: {script}" for slot, script in zip(slots, scripts, strict=True))
    return f"attach({'limits' if len(slots[0]) == 1 else 'scripts'}({base}), {placed})"


def _fraction(node: Element) -> str:
    top, bottom = (_row([child]) for child in node)
    if node.get("linethickness") == "0":
        return f"vec(delim: #none, {top}, {bottom})"
    size = {"true": "display", "false": "inline"}.get(node.get("displaystyle", ""))
    return f"{size}(frac({top}, {bottom}))" if size else f"frac({top}, {bottom})"


def _is_aligned(node: Element) -> bool:
    styles = (cell.get("style", "") for cell in node.iter("mtd"))
    return node.tag == "mtable" and any("end;padding-right: 0" in style for style in styles)


def _aligned_row(row: Element) -> str:
    """A numbered equation has a cell at each side, which centre it and hold the number."""
    sides = [cell for cell in row if "width" in cell.get("style", "")]
    cells = ("".join(map(_convert, cell)) for cell in row if cell not in sides)
    return " & ".join(cells) + "".join(f" && wide {_row(side)}" for side in sides if len(side))


def _table(node: Element) -> str:
    if _is_aligned(node):
        return f"mat(delim: #none, {'; '.join(f'{_aligned_row(row)} ' for row in node)})"
    left = all("text-align: left" in cell.get("style", "") for cell in node.iter("mtd"))
    rows = " ; ".join(", ".join(map(_row, row)) for row in node)
    return f"mat(delim: #none, column-gap: #1em, align: #{'left' if left else 'center'}, {rows})"
