"""Changes entries of a YAML file that a person also writes in, and keeps their text.

The file is a map of sections, each a map of entries. ruamel.yaml takes seconds over a class's
entries, so it is given only the entry that changes, and the rest stays as it is, byte for byte.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, cast

import yaml
from msgspec import Struct
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, SingleQuotedScalarString

from grader.core import yamltree
from grader.core.ids import fold

# Changes an entry in place. One that is left empty is removed.
Change = Callable[[CommentedMap], None]
_PLAIN = re.compile(r"(?!null$)\w(?:[\w.+@-]|::(?=\w))*", re.I)


class _TextResolver(VersionedResolver):
    """As in the grader's own reading, 007 and 2027-03-05 are text and keep their spelling."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        typed = str(tag).endswith((":int", ":float", ":bool", ":timestamp"))
        return self.DEFAULT_SCALAR_TAG if typed else tag


class _EntryText(Struct):
    text: str
    # The blank lines and comments between it and the next entry.
    gap: str = ""


class _Section(Struct):
    heading: str
    indent: int = 2
    # None where they are not written one below another.
    entries: dict[str, _EntryText] | None = None
    # What follows the last entry, which new entries go before.
    tail: str = ""


class YamlEntries:
    def __init__(self, text: str, max_nodes: int) -> None:
        """`text` is valid, and its lines end in a line feed."""
        self._max_nodes = max_nodes
        self._split(text if text.endswith("\n") else text + "\n")

    def text(self) -> str:
        pieces = [self._head]
        for section in (self._sections or {}).values():
            pieces.append(section.heading)
            pieces += (entry.text + entry.gap for entry in (section.entries or {}).values())
            pieces.append(section.tail)
        return "".join(pieces) + self._end

    def change(self, name: str, key: str, change: Change) -> str:
        """Returns a document that has the changed entry, and may have others."""
        if self._sections is None:
            return self._change_whole(name, key, change)
        section = self._sections.setdefault(name, _Section(f"{name}:\n", entries={}))
        if section.entries is None:
            return self._change_whole(name, key, change)
        entry = section.entries.get(key, _EntryText(""))
        if _has_anchors(entry.text):
            return self._change_whole(name, key, change)
        text = _changed(f"{name}:\n{entry.text}", name, key, change, section.indent)
        lines = text.partition("\n")[2]
        section.entries[key] = _EntryText(lines, entry.gap)
        return text

    def _change_whole(self, name: str, key: str, change: Change) -> str:
        indents = (each.indent for each in (self._sections or {}).values() if each.entries)
        text = _changed(self.text(), name, key, change, next(indents, 2))
        self._split(text)
        return text

    def _split(self, text: str) -> None:
        root = yamltree.parse(text, self._max_nodes)
        self._head, self._end = text, ""
        self._sections: dict[str, _Section] | None = None if root.text else {}
        if root.text or not root.items:
            return
        lines = re.findall(r"[^\n\x85\u2028\u2029]*.", text, re.S)
        starts = [key.line - 1 for key, _ in root.pairs()]
        if lines[starts[0]].startswith(" "):
            self._sections = None
            return
        ends = (at for at in range(starts[-1], len(lines)) if lines[at].startswith(("...", "---")))
        end = next(ends, len(lines))
        self._head, self._end = "".join(lines[: starts[0]]), "".join(lines[end:])
        self._sections = {
            key.text: _section(lines, start, stop, value)
            for (key, value), (start, stop) in zip(
                root.pairs(), pairwise([*starts, end]), strict=True
            )
        }


def _section(lines: list[str], start: int, stop: int, node: yamltree.YamlNode) -> _Section:
    whole = "".join(lines[start:stop])
    if node.null and not node.text:
        return _Section(whole, entries={})
    keys = [key for key, _ in node.pairs()] if node.kind == "map" and not node.text else []
    starts = [key.line - 1 for key in keys]
    if not keys or starts[0] <= start or any(key.text == "<<" for key in keys):
        return _Section(whole)
    indent, entries = _indent(lines[starts[0]]), {}
    for key, (first, after) in zip(keys, pairwise([*starts, stop]), strict=True):
        last = after
        while _is_gap(lines[last - 1], indent):
            last -= 1
        entries[key.text] = _EntryText("".join(lines[first:last]), "".join(lines[last:after]))
    final = entries[keys[-1].text]
    tail, final.gap = final.gap, ""
    return _Section("".join(lines[start : starts[0]]), indent or 2, entries, tail)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_gap(line: str, indent: int) -> bool:
    return not line.strip() or (line.lstrip().startswith("#") and _indent(line) <= indent)


def _changed(text: str, name: str, key: str, change: Change, indent: int) -> str:
    library = YAML()
    library.Resolver, library.preserve_quotes, library.width = _TextResolver, True, 1_000_000
    library.indent(mapping=indent, sequence=indent + 2, offset=indent)
    document = library.load(text) or CommentedMap()
    section = child(document, name)
    change(child(section, key, exact=True))
    if not section[key]:
        del section[key]
    if not section:
        document[name] = None
    for outer in (document, section):
        outer.fa.set_block_style()
    stream = io.StringIO()
    library.dump(document, stream)
    written = stream.getvalue()
    # A comment goes with its key in ruamel.yaml, so one on a key that was removed is put back.
    lost = (comment for comment in _comments(text) if comment not in written)
    return written + "".join(f"{' ' * indent}{comment}\n" for comment in lost)


def child(parent: CommentedMap, key: str, exact: bool = False) -> CommentedMap:
    """The map under `key`, made if need be, and no longer shared with an alias."""
    written = key if exact else key_in(parent, key)
    found = parent.get(written)
    if not isinstance(found, CommentedMap):
        found = CommentedMap()
    elif found.anchor.value or written not in dict(parent.non_merged_items()):
        found = _unshared(found)
    else:
        return found
    parent[written if written in parent else scalar(key)] = found
    return found


def _unshared(shared: CommentedMap) -> CommentedMap:
    return CommentedMap(
        (key, _unshared(value) if isinstance(value, CommentedMap) else value)
        for key, value in shared.items()
    )


def key_in(parent: CommentedMap, key: str) -> str:
    return next((each for each in parent if fold(str(each)) == fold(key)), key)


def put(parent: CommentedMap, key: str, value: object) -> None:
    """An empty value removes the key."""
    if value in (None, "", ()):
        parent.pop(key, None)
    elif isinstance(value, tuple):
        parent[scalar(key)] = items = CommentedSeq(map(scalar, value))
        items.fa.set_flow_style()
    else:
        parent[scalar(key)] = scalar(str(value))


def scalar(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return str(text)
    quoted = SingleQuotedScalarString if text.isprintable() else DoubleQuotedScalarString
    return cast(str, quoted(text))


def _has_anchors(text: str) -> bool:
    kinds = (yaml.AnchorToken, yaml.AliasToken)
    tokens = yaml.scan(text, yaml.CSafeLoader) if "&" in text or "*" in text else ()
    return any(isinstance(token, kinds) for token in tokens)


def _comments(text: str) -> Iterator[str]:
    tokens: Iterable[Any] = yaml.scan(text, yaml.CSafeLoader) if "#" in text else ()
    for token, following in pairwise(tokens):
        yield from re.findall(r"#.*\S|#", text[token.end_mark.index : following.start_mark.index])
