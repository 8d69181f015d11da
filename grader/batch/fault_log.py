"""faults.log: the tracebacks behind reviews that are the course's or the grader's doing."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from grader.core.inert import inert
from grader.core.wording import first_few
from grader.grading.records import Record

FILE = "faults.log"
_MAX_FAULTS, _MAX_CHARACTERS, _MAX_NAMED = 20, 8_000, 20


class FaultCollector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.faults: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if len(self.faults) < _MAX_FAULTS:
            text = self.format(record).encode(errors="backslashreplace").decode()
            if (end := text[-_MAX_CHARACTERS:]) not in self.faults:
                self.faults.append(end)

    def take(self) -> list[str]:
        """The faults since the last call."""
        faults, self.faults = self.faults, []
        return faults


@contextmanager
def collecting_faults() -> Iterator[FaultCollector]:
    """Gathers what any module of the grader logs meanwhile."""
    logger, collector = logging.getLogger("grader"), FaultCollector()
    logger.addHandler(collector)
    try:
        yield collector
    finally:
        logger.removeHandler(collector)


def fault_log(records: Sequence[Record]) -> bytes | None:
    """Each fault once, under the students who met it. None if there was none."""
    students: dict[str, list[str]] = {}
    for record in records:
        for fault in record.faults:
            students.setdefault(fault, []).append(record.student)
    entries = (f"== {first_few(ids, _MAX_NAMED)}\n{fault}\n" for fault, ids in students.items())
    return inert("\n".join(entries)).encode() or None
