"""Confined runs of student code. docs/security.md has the threat model.

`program` is the way in. `boot`, `warden`, `confine`, `syscalls` and `runner` run on the far side,
in an interpreter that never holds a key; `plain` and `library` serve both sides.
"""
