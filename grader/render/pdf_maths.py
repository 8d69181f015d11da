"""MathML as Typst maths, so that a PDF understands exactly the LaTeX that a page does."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from grader.render.latex import is_short, mathml_tree, runs_of, stretches
from grader.render.pdf_mathml import check_known, ends_with_rule, rules_of, style_of

# Function application and the like, and variation selectors.
_INVISIBLE = re.compile("[\u2061-\u2064\ufe00-\ufe0f]")
_FRAME = "inset: (x: 3pt), outset: (y: 3pt)"
_TEXT_STYLES = {
    "b": "bold({})",
    "i": "italic({})",
    "em": "italic({})",
    "u": "underline({})",
    "s": "cancel({}, angle: #90deg)",
    "a": "{}",
    "code": "mono({})",
    "font-variant-caps: small-caps": "#smallcaps(${}$);",
    "math-core-sans-serif-font": "sans({})",
    "math-core-serif-font": "{}",
}
_ARROWS = frozenset("→←↔⇒⇐⇔↦")
_SIZES = {("true", "0"): "display", ("false", "0"): "inline", ("false", "1"): "script"}
_STRIKES = {
    "updiagonalstrike": "",
    "downdiagonalstrike": ", inverted: #true",
    "updiagonalstrike downdiagonalstrike": ", cross: #true",
}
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
    """Typst markup that uses templates/fitting.typ. Raises ValueError rather than lose anything."""
    try:
        return _typst_maths(mathml)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _typst_maths(mathml: str) -> str:
    root = mathml_tree(mathml)
    check_known(root)
    display = root.get("display") == "block"
    aligned = display and len(root) == 1 and _is_aligned(root[0])
    whole = " \\ ".join(map(_aligned_row, root[0])) if aligned else _row(root)
    runs = [] if is_short(mathml) else runs_of(root)
    # The empty string keeps the space after an operator that ends a run.
    parts = [f'{_row(run)} ""' for run in runs] if len(runs) > 1 else [whole]
    if display:
        spare = "".join(f", $display({part})$" for part in parts if len(parts) > 1)
        return f"#display-maths($ {whole} ${spare})"
    if is_short(mathml):
        return f"${whole.strip()}$"
    return f"#inline-maths(${whole.strip()}$, {', '.join(f'${part.strip()}$' for part in parts)})"


def _row(nodes: Iterable[Element]) -> str:
    return "".join(map(_convert, nodes)) or '""'


def _convert(node: Element) -> str:
    body, style = _element(node), style_of(node)
    if not body:
        return ""
    if colour := style.get("color"):
        body = f'#text(fill: rgb("{colour}"), ${body}$);'
    if size := style.get("font-size"):
        body = f"#text(size: {size} * 1em, ${body}$);"
    if node.tag != "mtable" and (displayed := node.get("displaystyle")):
        body = f"{_SIZES.get((displayed, node.get('scriptlevel', '0')), 'sscript')}({body})"
    return body


def _element(node: Element) -> str:
    tag = node.tag
    if tag == "mtext":
        return _text(node)
    if tag in ("mi", "mn", "mo"):
        return _token(node, _INVISIBLE.sub("", node.text or ""))
    if tag == "mspace":
        return _space(node.get("width") or style_of(node).get("margin-left", ""))
    if tag in _SCRIPTS:
        return _scripted(node)
    if tag == "mmultiscripts":
        base, _, below, above = (_row([child]) for child in node)
        return f"attach({base}, bl: {below}, tl: {above})"
    if tag == "mtable":
        return _table(node)
    if tag == "mfrac":
        top, bottom = (_row([child]) for child in node)
        is_ruled = node.get("linethickness") != "0"
        return f"frac({top}, {bottom})" if is_ruled else f"vec(delim: #none, {top}, {bottom})"
    if tag == "mroot":
        return f"root({_row(node[1:])}, {_row(node[:1])})"
    if tag == "msqrt":
        return f"sqrt({_row(node)})"
    if not len(node):
        return ""
    body = _row(node)
    if tag == "menclose":
        return _enclosed(body, node.get("notation", ""))
    if tag == "mphantom":
        return f"#hide(${body}$);"
    if tag == "mpadded":
        return _padded(node, body)
    return f"lr({body})" if any(map(stretches, (node[0], node[-1]))) else body


def _space(width: str) -> str:
    found = re.fullmatch(r"(-?[\d.]+)(r?em|ex)", width)
    # Typst puts its own thin space beside operators.
    if not found or width == "0.1667em":
        return ""
    return f"#h({float(found[1]) / (2 if found[2] == 'ex' else 1):.4f}em);"


def _enclosed(body: str, notation: str) -> str:
    if notation in _STRIKES:
        return f"cancel({body}{_STRIKES[notation]})"
    if notation != "box":
        raise ValueError(f"it has no '{notation}' enclosure")
    return f"#box(stroke: 0.5pt, {_FRAME}, ${body}$);"


def _padded(node: Element, body: str) -> str:
    if node.get("width") == "0":
        return f"#box(width: 0pt, ${body}$);"
    left, right = (_space(style_of(node).get(f"padding-{side}", "")) for side in ("left", "right"))
    return left + body + right


def _text(node: Element) -> str:
    """An <mtext> holds HTML for \\textbf and its kin."""
    pieces = [string(node.text)] if node.text else []
    for child in node:
        kind = child.get("class") or child.get("style") or child.tag
        if kind not in _TEXT_STYLES:
            raise ValueError(f"it has no text style '{kind}'")
        pieces.append(_TEXT_STYLES[kind].format(_text(child) or '""'))
        pieces += [string(child.tail)] if child.tail else []
    return "".join(pieces)


def _token(node: Element, text: str) -> str:
    if not text:
        return ""
    if node.tag == "mn":
        return text if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else _symbols(text)
    if len(text) > 1 and text[0].isalpha():
        return f"op({string(text)})"
    if text == "," and node.get("rspace") == "0":
        return f'class("normal", {_symbols(text)})'
    if node.get("stretchy") == "true" and text in "|‖" and "minsize" not in node.attrib:
        return f"mid({_symbols(text)})"
    if size := re.fullmatch(r"[\d.]+em", node.get("minsize", "")):
        return f"stretch({_symbols(text)}, size: #{size[0]})"
    return f"upright({_symbols(text)})" if node.get("mathvariant") == "normal" else _symbols(text)


def _scripted(node: Element) -> str:
    base, *scripts = (_row([child]) for child in node)
    mark = node[1].text or ""
    if name := _SPANNING.get((node.tag, mark)):
        return f"{name}({base})"
    if node.tag == "mover" and node.get("accent") == "true" and len(mark) == 1:
        return f"accent({base}, {_symbols(_COMBINING.get(mark, mark))})"
    slots = _SCRIPTS[node.tag]
    if node[0].tag == "mo" and node[0].text in _ARROWS and len(slots[0]) == 1:
        base = f"stretch({base})"
    placed = ", ".join(f"{slot}: {script}" for slot, script in zip(slots, scripts, strict=True))
    # A sum's limits move to its side where it is small, unless the author wrote \limits.
    if node[0].text not in ("∑", "∏") or node[0].get("movablelimits") or len(slots[0]) > 1:
        base = f"{'limits' if len(slots[0]) == 1 else 'scripts'}({base})"
    return f"attach({base}, {placed})"


def _is_aligned(node: Element) -> bool:
    """Whether it is a list of equations, rather than an array."""
    styles = [style_of(cell) for row in node for cell in row] if node.tag == "mtable" else []
    return any(
        "width" in style or (style.get("text-align"), style.get("padding-right")) == ("right", "0")
        for style in styles
    )


def _aligned_row(row: Element) -> str:
    """A numbered equation has a cell at each side, which centre it and hold the number."""
    sides = [cell for cell in row if "width" in style_of(cell)]
    cells = ["".join(map(_convert, cell)) for cell in row if cell not in sides]
    # Each pair of cells is one equation.
    text = " & wide ".join(" & ".join(cells[at : at + 2]) for at in range(0, len(cells), 2))
    gap = " && wide " if len(cells) > 1 else " wide "
    return text + "".join(gap + _row(side) for side in sides if len(side))


def _table(node: Element) -> str:
    if _is_aligned(node):
        rows = (
            " & ".join(
                f"display({_row(cell)})"
                for cell in row
                if len(cell) or "width" not in style_of(cell)
            )
            for row in node
        )
        return f"mat(delim: #none, row-gap: #0.5em, {' ; '.join(rows)})"
    width = max(map(len, node), default=0)
    if not width:
        return ""
    sides = [style_of(cell).get("text-align", "center") for cell in max(node, key=len)]
    size = "display" if node.get("displaystyle") == "true" else ""
    cells = [[f"{size}({_row(cell)})" if size else _row(cell) for cell in row] for row in node]
    rules = list(rules_of(node))
    if not rules and len(set(sides)) == 1:
        body = " ; ".join(", ".join(row) for row in cells)
        return f"mat(delim: #none, column-gap: #1em, align: #{sides[0]}, {body})"
    if ends_with_rule(node):
        cells.pop()
    filled = (f"${cell}$" for row in cells for cell in row + ['""'] * (width - len(row)))
    return f"#ruled({width}, ({', '.join(sides)},), ({''.join(rules)}), {', '.join(filled)});"
