"""An exercise's figures as image data."""

import base64
import mimetypes
from collections.abc import Iterator

from msgspec import Struct

from grader.course.variant import Variant


class Picture(Struct, frozen=True):
    # A file name that is unique within a paper.
    name: str
    # Plain text, and Markdown.
    alt: str
    caption: str
    data: bytes

    @property
    def media_type(self) -> str:
        return mimetypes.guess_type(self.name)[0] or "application/octet-stream"

    @property
    def uri(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


def pictures_of(variant: Variant) -> Iterator[Picture]:
    """Raises `CourseError` for a figure that cannot be drawn."""
    for number, figure in enumerate(variant.exercise.figures, 1):
        path = variant.plan.folder / figure.image
        alt, caption = variant.render(figure.alt), variant.render(figure.caption)
        yield Picture(f"{variant.id}-{number}{path.suffix}", alt, caption, path.read_bytes())
