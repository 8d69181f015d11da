"""Student ids as file names."""

from hypothesis import given
from hypothesis import strategies as st

from grader.core.names import file_name, id_named


@given(st.text("aB./\\%2F~:é \0", min_size=1, max_size=12).map(str.strip).filter(bool))
def test_a_file_name_is_safe_and_leads_back_to_its_id(id):
    name = file_name(id)
    assert not {*"/\\:\0"} & {*name} and "." not in (name[0], name[-1])
    assert id_named(name) == id


def test_long_ids_get_short_distinct_names():
    names = {file_name("é" * 300 + end) for end in "ab"}
    assert [len(name.encode()) <= 120 for name in names] == [True, True]
