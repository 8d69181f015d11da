"""Checks that no student's variant is broken or unfair."""

from grader.authoring.audit.course import audit_course, audit_quizzes
from grader.authoring.audit.exercise import audit_exercise
from grader.authoring.audit.findings import Finding

__all__ = ["Finding", "audit_course", "audit_exercise", "audit_quizzes"]
