"""Which returned values count as the right one."""

import pytest

from tests.answers.code.observing import SOFTMAX, verdict

PREAMBLE = """
import collections, decimal, fractions
import numpy as np
class Anything:
    __eq__ = __le__ = __lt__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda self, *_: self
class AnyFloat(Anything, float): pass
class AnyList(Anything, list): pass
"""


@pytest.mark.parametrize(
    ("returned", "code"),
    [
        ("[0.5, 0.5]", ""),
        ("(0.5, 0.5000000001)", ""),
        ("np.array([0.5, 0.5], dtype=np.float32)", ""),
        ("[np.float16(0.5), np.array(0.5)]", ""),
        ("[fractions.Fraction(1, 2), decimal.Decimal('0.5')]", ""),
        ("np.array([0.5, 0.5], dtype=np.longdouble)", ""),
        ("(0.5 for _ in 'ab')", ""),
        ("map(float, ['0.5', '0.5'])", ""),
        ("{'a': 0.5, 'b': 0.5}.values()", ""),
        ("[type('Exact', (), {'__float__': lambda _: 0.5})()] * 2", ""),
        ("[type('Symbol', (), {'__float__': lambda _: float(None)})()] * 2", "type"),
        ("(1 / z for z in (2, 0))", "raised"),
        ("[0.5, 0.5001]", "value"),
        ("[0.5, np.inf]", "value"),
        ("[0.5, 10**400]", "value"),
        ("[0.5, 0.5 + 1j]", "value"),
        ("[0.5, np.nan]", "nan"),
        ("0.5", "shape"),
        ("[0.5]", "shape"),
        ("np.array([[0.5, 0.5]])", "shape"),
        ("np.array([[0.5], [0.5]])", "shape"),
        ("['0.5', '0.5']", "type"),
        ("iter(lambda: 0.5, None)", "type"),
        ("np.ma.masked_all(2)", "type"),
        ("np.zeros(10**7)", "type"),
        ("(lambda a: a.append(a) or a)([])", "type"),
        ("None", "none"),
        ("Anything()", "type"),
        ("[Anything(), Anything()]", "type"),
        ("[AnyFloat(7), AnyFloat(7)]", "value"),
        ("AnyList()", "shape"),
        ("2.0 ** 5000", "overflow"),
    ],
)
def test_what_counts_as_the_right_value(returned, code):
    found = verdict(SOFTMAX, f"{PREAMBLE}def softmax(x): return {returned}")
    assert (found.status, found.code) == (
        ("incorrect", f"code-{code}") if code else ("correct", "")
    )


@pytest.mark.parametrize(
    ("answer", "tolerance", "returned", "right"),
    [
        ("0.1", "0.2", "0.1 + 0.2", True),
        ("0.1", "0.2", "0.3001", False),
        ("200.0", "2%", "196", True),
        ("200.0", "2%", "195.9", False),
        ("0.3", "0", "0.1 + 0.2", False),
        ("0.0", "", "1e-12", True),
        ("10**9", "", "10**9 + 1", False),
        ("10**9", "", "1e9", True),
        ("1.0", "", "np.bool_(True)", True),
        ("inf", "", "1e308", False),
        ("inf", "", "np.inf", True),
        ("{'a': 1.0, (1, 2): [2]}", "", "{(1, 2): (2,), 'a': 1}", True),
        ("{'a': 1.0}", "", "{'a': 1, 'b': 2}", False),
        ("'yes'", "", "np.str_('yes')", True),
        ("{1, 2}", "", "frozenset([2, 1])", True),
    ],
)
def test_tolerances_and_other_kinds_of_value(answer, tolerance, returned, right):
    options = {"function": "f", "answer": f"lambda: {answer}", "cases": ["[]"]}
    text = f"import numpy as np\ndef f(): return {returned}"
    assert (verdict(options | {"tolerance": tolerance}, text).status == "correct") == right
