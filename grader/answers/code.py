"""The `code` type: a student's Python function, compared with the reference."""

from grader.answers.base import Form, Part
from grader.answers.fields import Source, Word


class CodeForm(Form, frozen=True, kw_only=True, tag="code"):
    filename: str
    function: str
    starter: str = ""

    def file(self) -> str:
        return self.filename


class Code(Part, frozen=True, kw_only=True, tag="code"):
    file: Word = "solution.py"
    function: Word = ""
    cases: tuple[Source, ...] = ()

    key_field = "function"
