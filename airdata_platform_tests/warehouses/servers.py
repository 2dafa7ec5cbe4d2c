"""The real PostgreSQL and Redis, on loopback, for as long as the tests run."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2

from airdata_platform_tests.loopback import free_port
from airdata_platform_tests.waits import wait_for

# What a URL, a shell, YAML, Jinja or a format string would each trip on.
PASSWORD = "hush'x {{ 7 }} %s @/:#\\e-9f3a1c"
SECRET_PART = "9f3a1c"


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, f"{name} is not installed. On Debian: apt-get install postgresql redis-server"
    return str(found)


class Postgres:
    def __init__(self, folder, port):
        self.folder, self.port = folder, port

    def admin(self, sql, params=None, database="postgres"):
        with closing(psycopg2.connect(host=str(self.folder), port=self.port, user="admin", dbname=database)) as link:
            link.autocommit = True
            cursor = link.cursor()
            cursor.execute(sql, params)
            return cursor.fetchall() if cursor.description else None


@contextmanager
def postgres():
    """With two roles that are no superusers: `loader` and `analyst`."""
    with tempfile.TemporaryDirectory(prefix="airdata-postgres-") as name:
        server, data = Postgres(Path(name), free_port()), f"{name}/data"
        options = {"check": True, "cwd": name, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            shutil.chown(name, "nobody")
            options["user"] = "nobody"
        rules = ["--auth-local=trust", "--auth-host=md5", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run([program("initdb"), "-D", data, "-U", "admin", *rules], **options)
        # A zone far from UTC, so that a dependence on the server's shows.
        settings = f"-p {server.port} -k {name} -h 127.0.0.1 -c fsync=off -c timezone=Pacific/Auckland"
        # Or it would take far longer to compile the larger queries than to run them on so few rows.
        settings += " -c jit=off"
        subprocess.run([program("pg_ctl"), "-D", data, "-l", f"{name}/log", "-o", settings, "-w", "start"], **options)
        try:
            for role in ("loader", "analyst"):
                server.admin(f"create role {role} login password %s", [PASSWORD])
            yield server
        finally:
            subprocess.run([program("pg_ctl"), "-D", data, "-m", "immediate", "stop"], **options)


@contextmanager
def redis():
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: listening(port), "Redis", pause=0.1)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.kill()
