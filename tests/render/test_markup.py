import re
from html import unescape

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.render import markup
from grader.render.pdf_markup import typst


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        (r"$\sigma(z) = \frac{1}{1 + e^{-z}}$", "σ(z) = 1/(1 + e^(-z))"),
        (r"Find **both**: $f'(x_1)$ and $\sqrt{x + 1}$.", "Find both: f'(x_1) and √(x + 1)."),
        (r"$-2 \times (-3) \le \tanh z$", "-2 × (-3) ≤ tanh z"),
        ("It costs $5 now and $10 later.", "It costs $5 now and $10 later."),
        (r"$ds/dw$", "ds/dw"),
        (r"$\tanh(z) < 1$", "tanh(z) < 1"),
        (r"$\binom{n + 1}{k} p^k$", "((n + 1) choose k)p^k"),
        (r"$\bar x - \hat\beta_1 \pm \overline{y}$", "x\u0304 - β\u0302_1 ± y\u0304"),
        (r"$\frac{\bar x}{\overline{x + y}}$", "x\u0304/(bar(x + y))"),
        (r"$\begin{bmatrix} 1 & -2 \\ a + b & 4 \end{bmatrix}^\top$", "[1, -2; a + b, 4]^T"),
        (r"$\begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}$", "{1 x > 0\n0 x ≤ 0"),
        (r"$2 \underbrace{a + b}_{c}$", "2(a + b)_c"),
        (r"$distance \sim \lim_{h \to 0} \ln x$", "distance ∼ lim_(h → 0) ln x"),
        (r"$\sin 45^\circ$", "sin 45°"),
        ("One\nparagraph.\n\n- a\n- b", "One paragraph.\n- a\n- b"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a | b\n1 | 2"),
        (r"$\notacommand$", r"\notacommand"),
        (r"$y = \textbf{W}\text{ if $x>0$ or \textit{not} so}$", "y = W if x > 0 or not so"),
        (r"$\left[\begin{array}{c|c}1&2\\\hline 3&4\end{array}\right]$", "[1 | 2; 3 | 4]"),
        ("| e | p |\n|-|-|\n| $P(U|V)$ | 0.3 |\n| $4 | $7 |", "e | p\nP(U|V) | 0.3\n$4 | $7"),
        ("So $$\na\n- b\n=\nc$$ holds.", "So\n    a - b = c\nholds."),
        (r"$50% + x$", "50% + x"),
        ("**Re**ctified *or 2*x*y*", "Rectified or 2*x*y"),
        ("x<sup>2</sup> &amp; <b>b</b><!-- hidden -->", "x^(2) & b"),
        ("<table><tr><td>$a$</td><td>1<2</td></tr></table>", "a | 1<2"),
        ("```\n$a$ 2*x <b\n```", "    $a$ 2*x <b"),
        (
            "[notes](https://example.org) ![a bar](b.png)",
            "notes (https://example.org) [Image: a bar]",
        ),
    ],
)
def test_plain_text(markdown, plain):
    assert markup.plain(markdown) == plain


AS_WRITTEN = [
    "> 1", "- 1", "+ 1", "1.", "2) a", "# of rows", "---", "*", "2*x*y", "x**2 + y**2",
    "(a+b)*(c+d)*e", "f(x^*) = g(y^*)", "a<b and c>d", "a<b>c", "<s> I am </s> <EOS>", "__init__",
    "E[X](1-p)", "$4 or $7", "$4-$7", "5$ or 7$", "$ 4 or $ 7",
]  # fmt: skip


@pytest.mark.parametrize("text", AS_WRITTEN)
def test_it_is_shown_as_written(text):
    elsewhere = MarkdownIt().use(dollarmath_plugin).render(markup.standard(text))
    for page in (markup.html(text), elsewhere):
        assert unescape(re.fullmatch(r"<p>([^<]*)</p>\n", page)[1]) == text
    assert markup.plain(text) == text
    assert "".join(re.findall(r'#"([^"]*)"', typst(text))) == text


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("$4 or $7, so $x$", ["x"]),
        (r"$4, so \(y\) and ($x$)", ["y", "x"]),
        ("The cost (in $) is $c$", ["c"]),
        ("$ x $, $2x $ and $3$", [" x ", "2x ", "3"]),
        (r"\[a\] `\(b\)` \\(c\\) \$d\$", ["a"]),
        (r"\begin{align*}a\end{align*}", [r"\begin{align*}a\end{align*}"]),
        (r"\begin{enumerate}\item $a$\end{enumerate}", ["a"]),
        ("> $$a\n> + b$$", ["a\n + b"]),
    ],
)
def test_formulas_are_found(markdown, formulas):
    assert [formula.latex for formula in markup.formulas_in(markdown)] == formulas


def test_equations_are_numbered_through_a_text():
    text = r"\begin{equation}a\end{equation} \begin{eqnarray}b&=&c\label{b}\end{eqnarray}"
    assert markup.plain(text + r" See $\eqref{b}$.").split()[-2:] == ["See", "(2)."]


def test_standard_markdown_has_dollar_signs_and_no_bars():
    assert markup.standard("\\(P(U|V)\\) \\[a\n- b\\]") == r"$P(U\vert V)$ $$a - b$$"


def test_maths_becomes_mathml():
    assert "<mfrac>" in markup.html(r"$$\begin{aligned} a &= \frac{1}{2} \end{aligned}$$")
    assert markup.inline_html("*a* $<b$").startswith("<em>a</em> <math")
