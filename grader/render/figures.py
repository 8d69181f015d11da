"""An exercise's figures as image data."""

import base64
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from grader.core.media import MEDIA_TYPES
from grader.course.variant import Variant
from grader.render.images import image_of
from grader.render.plot import plot_of
from grader.render.plot_cache import shared_plot


class Picture(Struct, frozen=True, dict=True):
    # A file name that is unique within a paper.
    name: str
    # Plain text, and Markdown.
    alt: str
    caption: str
    data: bytes

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.name[self.name.rindex(".") :]]

    @cached_property
    def uri(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


def pictures_of(variant: Variant, raster: bool = False) -> Iterator[Picture]:
    """Raises `CourseError` for a figure that cannot be drawn.

    Plots are SVG, or PNG with `raster`. An image file keeps its own format.
    """
    for index, figure in enumerate(variant.exercise.figures):
        if figure.image:
            yield _picture(variant, index, *image_of(figure.image, variant))
        else:
            yield shared_plot(_raster_plot if raster else _vector_plot, variant, index)


def _vector_plot(variant: Variant, index: int) -> Picture:
    # Imported here, since the fonts for labels are slow to load.
    from grader.render.plot_drawing import draw

    return _picture(variant, index, ".svg", draw(plot_of(variant.exercise.figures[index], variant)))


def _raster_plot(variant: Variant, index: int) -> Picture:
    vector = _vector_plot(variant, index)
    # A label that is text, and not outlines, needs one of the reader's own fonts.
    if b"<text" in vector.data:
        return vector
    return _picture(variant, index, ".png", as_png(vector.data))


def as_png(svg: bytes) -> bytes:
    """Raises ValueError for SVG that cannot be drawn."""
    import resvg_py

    return resvg_py.svg_to_bytes(svg.decode(), zoom=1.25, skip_system_fonts=b"<text" not in svg)


def _picture(variant: Variant, index: int, suffix: str, data: bytes) -> Picture:
    figure = variant.exercise.figures[index]
    alt, caption = " ".join(variant.render(figure.alt).split()), variant.render(figure.caption)
    return Picture(f"{variant.id}-{index + 1}{suffix}", alt, caption, data)


def check_figures(variant: Variant) -> None:
    """Raises what `pictures_of` would, short of a label's LaTeX, without the cost of drawing."""
    for figure in variant.exercise.figures:
        for text in (figure.alt, figure.caption):
            variant.render(text)
        if figure.image:
            image_of(figure.image, variant)
        else:
            plot_of(figure, variant)
