"""Audits a new class's course while it is served, since a large one takes a minute."""

import logging
import os
import subprocess
import sys

from grader.web.hosted.classroom import Classroom


def audit_first(classroom: Classroom) -> None:
    """In a process of its own, which gives way to students' requests."""
    root = classroom.courses.current().course.root
    command = [sys.executable, "-m", "grader", "check", "--course", str(root)]
    # Started in .class/, so that no file of the course is taken for a module.
    with subprocess.Popen(
        command, cwd=classroom.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as audit:
        os.setpriority(os.PRIO_PROCESS, audit.pid, 19)
        report = audit.communicate()[0].decode(errors="replace").strip()
    advice = "\nMend the faults, and run 'grader publish'." if audit.returncode else ""
    logging.getLogger("grader.host").warning("The audit has finished.\n%s%s", report, advice)
