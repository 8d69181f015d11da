"""Students who repeat each request until it is answered, and note what the server acknowledged."""

import json
import threading
import time
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from random import Random
from typing import Any, NamedTuple

from grader.web.hosted.accounts.people import Person

TIME_LIMIT = 20
_OPENS = "opens: 2020-01-01 09:00 UTC\n"
COURSE = {
    "exercises/seven.yaml": "parts: {n: {type: number, answer: 7}}",
    "exercises/eight.yaml": "parts: {n: {type: number, answer: 8}}",
    "exercises/double.yaml": """
parts: {double: {type: code, file: double.py, function: double, cases: [[1], [2]]}}""",
    "exercises/triple.yaml": """
parts: {triple: {type: code, file: triple.py, function: triple, tests: [test_triple.py]}}""",
    "exercises/test_triple.py": "def test_two(student):\n    assert student.triple(2) == 6\n",
    "reference/functions.py": "def double(x):\n    return 2 * x\ndef triple(x):\n    return 3 * x",
    "exercises/homework.quiz.yaml": f"""{_OPENS}exercises: [seven, eight, double, triple]
tries: 50
retakes: 99""",
    "exercises/timed.quiz.yaml": f"""{_OPENS}exercises: [seven, double]
time_limit: {TIME_LIMIT} seconds""",
}
_NUMBERS, _FACTORS = {"seven": 7, "eight": 8}, {"double": 2, "triple": 3}
# The pause keeps the code running for long enough to be killed.
_CODE = "import time\ndef {name}(x):\n    time.sleep(0.2)\n    return {factor} * x + 0 * {serial}\n"
_PATIENCE_SECONDS = 180


class Answer(NamedTuple):
    text: str
    right: bool


class Attempt(NamedTuple):
    """What the server must hold, by exercise."""

    saved: dict[str, Answer]
    tries: dict[str, list[Answer]]

    def try_saved(self, exercise: str) -> None:
        tries = self.tries.setdefault(exercise, [])
        if tries[-1:] != [self.saved[exercise]]:
            tries.append(self.saved[exercise])

    def end(self) -> None:
        for exercise in self.saved:
            self.try_saved(exercise)


class Traffic:
    """All the requests to one server."""

    def __init__(self, port: int) -> None:
        self.port, self.longest, self.amiss = port, 0.0, list[str]()
        self.counts, self._lock = Counter[str](), threading.Lock()

    def count(self, what: str) -> None:
        with self._lock:
            self.counts[what] += 1

    def send(self, token: str, method: str, path: str, body: Any) -> tuple[int, Any]:
        begun, headers = time.monotonic(), {"Authorization": f"Bearer {token}"}
        while (waited := time.monotonic() - begun) < _PATIENCE_SECONDS:
            try:
                with closing(HTTPConnection("127.0.0.1", self.port, timeout=70)) as link:
                    link.request(method, f"/api/v1/quizzes/{path}", json.dumps(body), headers)
                    reply = link.getresponse()
                    status, content = reply.status, reply.read()
            except TimeoutError:
                self.amiss.append(f"{path} had no reply for 70 seconds.")
            except (OSError, HTTPException):
                self.count("connections refused or cut")
            else:
                if status < 500:
                    self.longest = max(self.longest, time.monotonic() - begun)
                    return status, json.loads(content)
                self.count(f"replies with status {status}")
                if status != 503 or b"Send the same again" not in content:
                    self.amiss.append(f"{path} got an unclear reply: {status} {content[:200]!r}")
            time.sleep(0.5)
        raise TimeoutError(f"{path} was not carried out in {waited:.0f} seconds.")


class Student:
    def __init__(self, traffic: Traffic, person: Person, token: str) -> None:
        self.person, self.attempts = person, list[Attempt]()
        self._traffic, self._token, self._dice = traffic, token, Random(person.id)
        self._serial = 100

    def work(self, until: float) -> None:
        while time.monotonic() < until:
            attempt = self._start("homework")
            for _ in range(self._dice.randrange(10, 30)):
                time.sleep(self._dice.uniform(0, 2))
                [exercise] = self._dice.choices([*_NUMBERS, *_FACTORS], [8, 8, 3, 1])
                self._answer("homework", attempt, exercise, check=self._dice.random() < 0.5)
            self._send("hand-ins", "POST", "homework/hand-in", {})
            attempt.end()

    def walk_away(self, at: float) -> None:
        """Leaves a timed attempt for the server to close."""
        time.sleep(max(0, at - time.monotonic()))
        attempt = self._start("timed")
        for exercise in ("seven", "double"):
            if not self._answer("timed", attempt, exercise, check=False):
                break
        attempt.end()

    def _start(self, quiz: str) -> Attempt:
        self._send("starts", "POST", f"{quiz}/start", {"retake": bool(self.attempts)})
        self.attempts.append(Attempt({}, {}))
        return self.attempts[-1]

    def _answer(self, quiz: str, attempt: Attempt, exercise: str, check: bool) -> bool:
        """Whether there was time left for it."""
        self._serial += 1
        right = self._dice.random() < 0.3
        if exercise in _NUMBERS:
            text = str(_NUMBERS[exercise] if right else self._serial)
            body: dict[str, Any] = {"answers": {exercise: {"n": text}}}
        else:
            factor = _FACTORS[exercise] if right else 9
            text = _CODE.format(name=exercise, factor=factor, serial=self._serial)
            body = {"files": {f"{exercise}.py": text}}
        if check:
            what = "checks" if exercise in _NUMBERS else "checks of code"
            reply = self._send(what, "POST", f"{quiz}/check", body | {"wait": right})
        else:
            reply = self._send("saves", "PUT", f"{quiz}/answers", body)
        if "error" in reply:
            # A request whose reply was lost may have been carried out before time was up.
            saved = self._traffic.send(self._token, "GET", quiz, {})[1]
            if text in (*saved["files"].values(), saved["answers"].get(exercise, {}).get("n")):
                attempt.saved[exercise] = Answer(text, right)
            return False
        attempt.saved[exercise] = Answer(text, right)
        if check:
            attempt.try_saved(exercise)
        else:
            sent = {id: {"n": each.text} for id, each in attempt.saved.items() if id in _NUMBERS}
            if reply["answers"] != sent:
                self._traffic.amiss.append(f"{self.person.id} saved {sent}, not {reply}.")
        return True

    def _send(self, what: str, method: str, path: str, body: Any) -> Any:
        # Now and then twice, as by a double click.
        for _ in range(2 if self._dice.random() < 0.1 else 1):
            status, reply = self._traffic.send(self._token, method, path, body)
        if status < 400:
            self._traffic.count(f"{what} acknowledged")
        elif (path, reply["error"]) != ("timed/answers", "Your time is up."):
            self._traffic.amiss.append(f"{self.person.id}: {path} was refused: {reply}")
        return reply
