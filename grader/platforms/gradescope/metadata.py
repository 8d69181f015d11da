"""Reads the submission_metadata.yml of a Gradescope export."""

from base64 import b64decode
from typing import Any

import yaml
from msgspec import Struct

from grader.submission.stores import refusal


class _Collection(Struct):
    """One that is being read. A list's items are keyed by their positions."""

    items: dict[Any, Any]
    is_list: bool
    # The key that awaits its value.
    key: str | None = None

    def add(self, value: Any) -> None:
        if self.is_list:
            self.items[len(self.items)] = value
        elif self.key is None:
            self.key = value if isinstance(value, str) else ""
        else:
            if self.key not in (":results", ":history"):
                self.items[self.key] = value
            self.key = None


def read_metadata(data: bytes, file: str) -> dict[str, Any]:
    """Read as events, as it holds every earlier result too. Ids stay text, zeros and all."""
    documents: dict[Any, Any] = {}
    stack = [_Collection(documents, is_list=True)]
    anchors: dict[str, Any] = {}
    event: Any
    try:
        for event in iter(yaml.CSafeLoader(data).get_event, None):
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
            elif isinstance(event, yaml.NodeEvent):
                value = _value(event, anchors)
                stack[-1].add(value)
                if isinstance(event, yaml.CollectionStartEvent):
                    stack.append(_Collection(value, isinstance(event, yaml.SequenceStartEvent)))
                if len(stack) > 100:
                    raise ValueError("it is nested over 100 levels deep")
        return {name: _checked(record) for name, record in documents[0].items()}
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise refusal(file, f"This is not Gradescope's metadata ({cause}).") from error


def _value(event: Any, anchors: dict[str, Any]) -> Any:
    if isinstance(event, yaml.AliasEvent):
        return anchors[str(event.anchor)]
    value: Any = {}
    if isinstance(event, yaml.ScalarEvent):
        value = "" if not event.style and event.value in ("~", "null") else event.value.strip()
        if str(event.tag).endswith("binary"):
            value = b64decode(value).decode(errors="replace")
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _checked(record: dict[str, Any]) -> dict[str, Any]:
    record[":submitters"] = record.get(":submitters") or {}
    people = record[":submitters"].values()
    texts = [person.get(key, "") for person in people for key in (":sid", ":email", ":name")]
    if not all(isinstance(text, str) for text in [*texts, record.get(":created_at", "")]):
        raise ValueError("a name, id or time is not text")
    return record
