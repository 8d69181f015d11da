"""A throwaway PostgreSQL server, for tests and benchmarks."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path


def programs():
    """The folder of PostgreSQL's programs, or None if it is not installed."""
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = shutil.which("initdb") or max(installed, default=None)
    return found and Path(found).resolve().parent


class Postgres:
    """Reached by a socket in its folder. With a `port`, it is on loopback and commits durably."""

    def __init__(self, port=None):
        self.folder, self._port = Path(tempfile.mkdtemp(prefix="grader-pg-")), port
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._names, self._databases = count(), []
        self._run("initdb", "-D", "data", "-U", "grader", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, capture_output=True)

    def start(self):
        # Killed processes lose nothing without fsync. With it, recovery flushes every file of
        # every test's database, which can take minutes.
        options = "-c listen_addresses='' -c fsync=off"
        if self._port:
            options = f"-h 127.0.0.1 -p {self._port}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-k {self.folder} {options}")

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        self._databases.append(name := f"class{next(self._names)}")
        self._execute(f"CREATE DATABASE {name}")
        return self._address(name)

    def drop_databases(self):
        while self._databases:
            self._execute(f"DROP DATABASE {self._databases.pop()} WITH (FORCE)")

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self._address("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _address(self, name):
        if self._port:
            return f"postgresql://grader@127.0.0.1:{self._port}/{name}"
        return f"postgresql://grader@/{name}?host={self.folder}"
