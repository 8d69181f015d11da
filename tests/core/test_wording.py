import pytest

from grader.core.wording import counted, first_few, in_words


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((0, "part"), "0 parts"),
        ((1, "part"), "1 part"),
        ((1, "try", "tries"), "1 try"),
        ((1200, "try", "tries"), "1,200 tries"),
    ],
)
def test_counted(arguments, text):
    assert counted(*arguments) == text


@pytest.mark.parametrize(("names", "text"), [("ab", "a, b"), ("abcde", "a, b and 3 more")])
def test_first_few(names, text):
    assert first_few([*names], most=2) == text


@pytest.mark.parametrize(("names", "text"), [("a", "a"), ("ab", "a or b"), ("abc", "a, b or c")])
def test_in_words(names, text):
    assert in_words([*names], "or") == text
