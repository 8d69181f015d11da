"""JSON Schemas of the course's files, for completion in editors."""

from typing import Any

from msgspec import json

from grader.course.model import Exercise, Quiz, Settings, Swap

MODELS: dict[str, Any] = {
    "exercise": Exercise,
    "quiz": Quiz,
    "mistakes": dict[str, Swap],
    "course": Settings,
}
_AS_WRITTEN = ["string", "number", "boolean", "array"]


def schema_text(kind: str) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | json.schema(MODELS[kind])
    # An editor's YAML sees a number or a list where the loader takes the text as written.
    text = json.encode(schema).replace(b'"type":"string"', b'"type":' + json.encode(_AS_WRITTEN))
    return json.format(text).decode() + "\n"
