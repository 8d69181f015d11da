from grader.render.markup import plain


def test_named_functions_and_comparisons_become_plain_text():
    assert plain(r"$\tanh(z) < 1$") == "tanh(z) < 1"
