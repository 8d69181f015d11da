"""What a running process uses, as Linux reports it in /proc."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MAX_THREADS = 32


class ProcessorUse(NamedTuple):
    seconds: float
    threads: int
    # Whether any thread wants a processor or the disk.
    awake: bool


def processor(pid: int) -> ProcessorUse | None:
    """None where there is no /proc, or no such process."""

    def fields(path: Path) -> list[bytes]:
        return (path / "stat").read_bytes().rpartition(b")")[2].split()

    if sys.platform != "linux":
        return None
    try:
        whole = fields(folder := Path(f"/proc/{pid}"))
    except OSError:
        return None
    states, threads = [whole[0]], int(whole[17])
    if 1 < threads <= MAX_THREADS:
        with suppress(OSError):
            states = [fields(task)[0] for task in (folder / "task").iterdir()]
    cpu = (int(whole[11]) + int(whole[12])) / os.sysconf("SC_CLK_TCK")
    return ProcessorUse(cpu, threads, b"R" in states or b"D" in states)


def deleted_files(pid: int, folder: str, unknown_size: int) -> int:
    """The bytes of deleted files that a process keeps on disk, by holding them open or mapped."""
    sizes: dict[int, int] = {}
    with suppress(OSError, IndexError):
        # The first thread may have ended, and then it lists nothing.
        task = list(Path(f"/proc/{pid}/task").iterdir())[-1]
        for descriptor in (task / "fd").iterdir():
            with suppress(FileNotFoundError):
                if not (status := descriptor.stat()).st_nlink:
                    sizes[status.st_ino] = status.st_size
        maps = (task / "maps").read_bytes()
        for line in maps.split(b"\n") if b"(deleted)" in maps else ():
            if line.endswith(b"(deleted)") and os.fsencode(folder) in line:
                sizes.setdefault(int(line.split()[4]), unknown_size)
    return sum(sizes.values())
