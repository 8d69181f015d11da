"""An exercise's figures as image data."""

import base64
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from grader.core.jobs import map_on_cores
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


def pictures_of(variant: Variant) -> Iterator[Picture]:
    """Raises `CourseError` for a figure that cannot be drawn.

    Plots are SVG. An image file keeps its own format.
    """
    for index, figure in enumerate(variant.exercise.figures):
        if figure.image:
            yield _picture(variant, index, *image_of(figure.image, variant))
        else:
            yield shared_plot(_plot, variant, index)


def _plot(variant: Variant, index: int) -> Picture:
    # Imported here, since the fonts for labels are slow to load.
    from grader.render.plot_drawing import draw

    return _picture(variant, index, ".svg", draw(plot_of(variant.exercise.figures[index], variant)))


def pictures_with_png_plots(variants: Sequence[Variant]) -> list[list[Picture]]:
    """Each variant's pictures, for an LMS."""
    pictures = [list(pictures_of(variant)) for variant in variants]
    plots = {
        picture.data
        for variant, own in zip(variants, pictures, strict=True)
        for figure, picture in zip(variant.exercise.figures, own, strict=True)
        # A label that is text, and not outlines, needs one of the reader's own fonts.
        if not figure.image and b"<text" not in picture.data
    }
    pngs = dict(zip(plots, map_on_cores(as_png, list(plots), worth_a_start=10), strict=True))

    def converted(picture: Picture) -> Picture:
        if png := pngs.get(picture.data):
            return replace(picture, name=f"{picture.name.removesuffix('.svg')}.png", data=png)
        return picture

    return [list(map(converted, own)) for own in pictures]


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
