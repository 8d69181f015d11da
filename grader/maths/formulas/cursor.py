"""The parser's place among the tokens, and what to say when the next one does not fit."""

from collections.abc import Set

from grader.core.errors import Unreadable
from grader.maths.formulas.tokens import CLOSERS, PRIME, Token, unreadable
from grader.maths.formulas.tree import COMPARISONS

MAX_NESTING = 60


class Cursor:
    """A `with` block on it counts one level of nesting."""

    def __init__(self, tokens: list[Token]) -> None:
        self._ahead = tokens[::-1]
        self._depth = 0
        self.previous = Token("start", "", 1)
        self.token = self._ahead.pop()
        self.kind = self.token.kind

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise unreadable("This formula is too deeply nested", self.token.column)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1

    def take(self) -> Token:
        self.previous, self.token = self.token, self._ahead.pop()
        self.kind = self.token.kind
        return self.previous

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.kind in kinds else None

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise unreadable(f"'{kind}' is missing", self.token.column)

    def close(self, opener: Token) -> None:
        closer = CLOSERS.get(opener.kind, "|")
        if self.accept(closer):
            return
        if self.kind == "end":
            raise unreadable(f"This '{opener.text}' is never closed", opener.column)
        if self.kind in CLOSERS.values():
            message = f"'{self.token.text}' does not match the '{opener.text}' before it"
            raise unreadable(f"{message}. Close that with '{closer}'", self.token.column)
        raise self.unexpected()

    def split_digit(self) -> None:
        r"""LaTeX takes one digit as an argument, so `\frac12` is a half."""
        _, text, column, _ = self.token
        if self.kind == "number" and len(text) > 1 and text.isdigit():
            self._ahead.append(Token("number", text[1:], column + 1))
            self.token = Token("number", text[0], column)

    def skip_variables(self, variables: Set[str]) -> None:
        """Passes over the `(z)` of `s(z)`, or the `(x, y)` of `s(x, y)`."""
        if self.kind != "(" or self.token.spaced:
            return
        for count, token in enumerate(reversed(self._ahead)):
            if count % 2 and token.kind == ")":
                for _ in range(count + 2):
                    self.take()
                return
            if not (token.kind == "," if count % 2 else token.text in variables):
                return

    def finds_call(self) -> bool:
        """Whether the current `if` starts `if(z > 0, 1, 0)`."""
        depth = 0
        for token in reversed(self._ahead):
            depth += (token.kind == "(") - (token.kind == ")")
            if depth < 1 or (depth == 1 and token.kind == ","):
                break
        return depth == 1

    def finds_list(self) -> bool:
        """Whether the current `[` holds entries, as in `[1, 2]`, and not a piecewise formula."""
        depth, parted = 0, False
        for token in reversed(self._ahead):
            depth += token.nesting + {"⟨": 1, "⟩": -1}.get(token.kind, 0)
            if depth < 0 or (not depth and token.kind in ("if", "else")):
                return depth < 0 and parted
            parted |= not depth and token.kind in (",", ";")
        return False

    def finds_or(self) -> bool:
        """Whether this is NumPy's bar in `(z < 0) | (z > 6)`."""
        return self.kind == "|" and self._ahead[-1].kind == "(" and self.finds_comparison()

    def finds_comparison(self) -> bool:
        """Whether a comparison comes before the end of this piece of a piecewise formula."""
        depth = 0
        for token in reversed(self._ahead):
            depth += token.nesting
            if token.kind in COMPARISONS:
                return True
            if depth < 0 or (not depth and token.kind in ("if", "else", ",", ";")):
                break
        return False

    def unexpected(self) -> Unreadable:
        text = self.token.text
        if self.kind == "'":
            message = PRIME
        elif self.kind in CLOSERS.values():
            message = f"This '{text}' closes nothing"
        elif self.kind == "°":
            message = "'°' is out of place. Give the angle as a number, in the unit asked for"
        elif self.kind == "end":
            message = "The formula stops too soon"
        else:
            message = f"'{text if text.isprintable() else ascii(text)[1:-1]}' is out of place"
        return unreadable(message, self.token.column)

    def missing_value(self) -> Unreadable:
        if self.previous.kind == "start" and self.kind == "end":
            return Unreadable("There is no formula here.")
        if self.kind in ("end", "*", "/", "^", ",", *CLOSERS.values()) and self.previous.text:
            return unreadable(f"A value is missing after '{self.previous.text}'", self.token.column)
        return self.unexpected()
