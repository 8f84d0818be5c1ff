"""A PostgreSQL server of a test's own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "s3cret-word"


def program(name):
    """Debian keeps the server's programs off the path."""
    found = [*sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), shutil.which(name)]
    if not found[0]:
        raise RuntimeError(f"PostgreSQL's {name} is not installed")
    return found[0]


class Postgres:
    def __init__(self, *settings):
        self.settings = settings
        self.numbers = itertools.count()
        # The server refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tallymark-postgres-"))
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "-U", "tester", "-A", "scram-sha-256", "--pwfile=password", "--no-sync")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = self.url_of("postgres")
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def run(self, name, *args):
        done = subprocess.run(
            [program(name), *args],
            cwd=self.folder,
            env={"PGDATA": str(self.folder / "data"), "LC_ALL": "C.UTF-8"},
            user=self.user,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(f"{name} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def start(self):
        settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories="]
        options = " ".join(f"-c {setting}" for setting in [*settings, *self.settings])
        self.run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        """Stops it as a crash would, so that the next start has to recover."""
        self.run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url_of(self, database):
        return f"postgresql://tester:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, url=None):
        return self.run("psql", url or self.url, "-XAtc", statement).strip()

    def new_database(self):
        """The URL of an empty database."""
        name = f"test{next(self.numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url_of(name)
