"""Confined runs of student code. docs/security.md has the threat model.

`program` is the way in. `boot`, `server`, `confine`, `syscalls`, `runner`, `imports`, `printed` and
`refusals` run in the sandbox's own interpreter, which never holds a key. `plain`, `arrays`,
`steps`, `streams`, `preload` and `library` serve both that and the grader.
"""
