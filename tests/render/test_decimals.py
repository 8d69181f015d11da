import random
import re

import pytest

from grader.render import markup
from grader.render.decimals import typeset_by_outline

SHARED = [
    r"$z = 1.4 x_1 - 12.25 x_2 + 0.5, \qquad y = \frac{3.5}{1.5} + 7.5 + 1.2$",
    r"$x^{1.5}_{2.5} + \sqrt[3.5]{4.5} + \bigl(1.2\bigr)$",
    "From 1.5 to **2.25**, for $4.50 or $7.25\n\n| a | b |\n|---|---|\n| 0.5 | `0.25` |",
    r"$$\begin{bmatrix} 1.5 & -0.25 \\ 3.0 & 2 \end{bmatrix} \text{ in 1.5 s}$$",
    r"$\nonsense 1.5$",
]
UNSHARED = [
    r"$a \hspace{1.5em} 2.5$",
    r"$x^1.5 + \frac1.5$",
    r"$\mathbb{1.5} + \mathbf{2.5}$",
    "See [1.5] and [this](v2.5.html).\n\n[1.5]: https://example.org",
    r"\begin{equation} 1.5 \label{2.5} \end{equation}",
    "$" + " + ".join(["1.5"] * 71) + "$",
]


def in_full(markdown):
    return markup.html_with(markdown, markup.as_mathml)


def with_other_digits(text):
    dice = random.Random(text)
    for _ in range(8):
        yield re.sub(r"\d(?=\.\d)|(?<=\d\.)\d", lambda _: dice.choice("0123456789"), text)


@pytest.mark.parametrize("text", [*SHARED, *UNSHARED, "1.2.3, $1.2.3$ and $0.1234567$"])
def test_a_text_is_typeset_as_it_would_be_alone(text):
    for each in (text, *with_other_digits(text)):
        assert markup.html(each) == in_full(each)


@pytest.mark.parametrize("text", SHARED)
def test_texts_that_differ_in_their_decimals_are_typeset_once(text):
    converted = []

    def convert(markdown):
        converted.append(markdown)
        return in_full(markdown)

    assert len({typeset_by_outline(each, convert) for each in with_other_digits(text)}) > 1
    assert len(converted) == 1
