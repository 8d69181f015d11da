"""An exercise's figures as image data."""

import base64
from collections.abc import Iterator

from msgspec import Struct

from grader.core.media import MEDIA_TYPES
from grader.course.variant import Variant
from grader.render.images import image_of
from grader.render.plot import plot_of
from grader.render.plot_cache import plot_svg


class Picture(Struct, frozen=True):
    # A file name that is unique within a paper.
    name: str
    # Plain text, and Markdown.
    alt: str
    caption: str
    data: bytes

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.name[self.name.rindex(".") :]]

    @property
    def uri(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


def pictures_of(variant: Variant, raster: bool = False) -> Iterator[Picture]:
    """Raises `CourseError` for a figure that cannot be drawn.

    Plots are SVG, or PNG with `raster`. An image file keeps its own format.
    """
    for number, figure in enumerate(variant.exercise.figures, 1):
        if figure.image:
            suffix, data = image_of(figure.image, variant)
        else:
            suffix, data = ".svg", plot_svg(variant, number - 1)
            if raster:
                from grader.render.plot_drawing import as_png

                if png := as_png(data):
                    suffix, data = ".png", png
        alt, caption = " ".join(variant.render(figure.alt).split()), variant.render(figure.caption)
        yield Picture(f"{variant.id}-{number}{suffix}", alt, caption, data)


def check_figures(variant: Variant) -> None:
    """Raises what `pictures_of` would, short of a label's LaTeX, without the cost of drawing."""
    for figure in variant.exercise.figures:
        for text in (figure.alt, figure.caption):
            variant.render(text)
        if figure.image:
            image_of(figure.image, variant)
        else:
            plot_of(figure, variant)
