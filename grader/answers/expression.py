"""A formula that must equal the author's."""

from grader.answers.fields import Source
from grader.answers.formula import FormulaPart


class Expression(FormulaPart, frozen=True, tag="expression"):
    answer: Source = ""
