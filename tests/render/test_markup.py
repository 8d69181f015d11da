import pytest

from grader.render import markup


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
    ],
)
def test_plain_text(markdown, plain):
    assert markup.plain(markdown) == plain


def test_maths_becomes_mathml():
    assert "<mfrac>" in markup.html(r"$$\begin{aligned} a &= \frac{1}{2} \end{aligned}$$")
    assert markup.inline_html("*a* $<b$").startswith("<em>a</em> <math")


def test_a_course_overrides_a_template_by_name(cli, make_course, tmp_path):
    exercise = {"title": "Own", "parts": {"p": {"type": "number", "answer": "1"}}}
    command = ("render", "ex", "--student", "s", "--out", tmp_path / "out", "--format", "md")
    cli(
        *command,
        "--course",
        make_course(exercise, {"templates/quiz.md.j2": "{{ paper.title }}!"}).root,
    )
    assert (tmp_path / "out" / "quiz.md").read_text() == "Own!"
    broken = make_course(exercise, {"templates/quiz.md.j2": "\n{{ paper.nothing }}"})
    assert "quiz.md.j2:2" in cli(*command, "--course", broken.root).output
