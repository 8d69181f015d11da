"""An exercise's texts with one student's numbers, and with the images that they name."""

from functools import lru_cache, partial

from msgspec.structs import replace

from grader.course.templating import is_template
from grader.course.variant import Variant
from grader.render.embedded import embed, image_names
from grader.render.figures import Picture
from grader.render.images import image_of


class VariantTexts:
    def __init__(self, variant: Variant) -> None:
        self._variant, self._read = variant, partial(image_of, variant=variant)

    def shown(self, text: str) -> str:
        fixed = fixed_text(text)
        return self.embedded(self._variant.render(text)) if fixed is None else fixed

    def embedded(self, rendered: str) -> str:
        return embed(rendered, self._read)

    def captioned(self, picture: Picture) -> Picture:
        caption = self.embedded(picture.caption)
        # A plot that students share keeps its encoded data.
        return picture if caption == picture.caption else replace(picture, caption=caption)


@lru_cache(maxsize=4096)
def fixed_text(text: str) -> str | None:
    """As every student is shown it. None if it may have params or images."""
    return None if is_template(text) or image_names(text) else str(text).strip()
