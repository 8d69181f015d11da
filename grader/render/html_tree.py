"""HTML as a tree. An author's own tags may be unclosed or out of order."""

from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

from grader.render.source import NEED_NO_END


class _TreeParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TreeBuilder()
        self.open: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attrs})
        self.open.append(tag)
        if tag in NEED_NO_END:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        """Also ends what is still open inside it."""
        while tag in self.open:
            self.builder.end(ended := self.open.pop())
            if ended == tag:
                return

    def handle_data(self, data: str) -> None:
        self.builder.data(data)


def html_tree(html: str) -> Element:
    parser = _TreeParser()
    parser.handle_starttag("body", [])
    parser.feed(html)
    parser.close()
    parser.handle_endtag("body")
    return parser.builder.close()
