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


def schema_text(kind: str) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | json.schema(MODELS[kind])
    return json.format(json.encode(schema)).decode() + "\n"
