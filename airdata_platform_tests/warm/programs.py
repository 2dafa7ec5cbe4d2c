"""What the tests use: a server for each program, and commands that go through it."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

_SOCKETS = "AIRDATA_TEST_SOCKETS"


def warm(program, module, *arguments):
    """A command that does what `python -m MODULE ARGUMENTS` does. `program` is `dbt` or `airdata`."""
    client, address = Path(__file__).with_name("client.py"), Path(os.environ[_SOCKETS], program)
    return [sys.executable, "-I", "-S", *map(str, (client, address, module, *arguments))]


class _WarmDbt(subprocess.Popen):
    def __init__(self, command, **options):
        super().__init__(warm("dbt", *command[command.index("-m") + 1 :]), **options)

    def kill(self):
        """The client then kills the fork, and ends only once that has."""
        self.terminate()


def _run_warm_dbt(command, **options):
    return subprocess.run(warm("dbt", *command[command.index("-m") + 1 :]), **options)


@contextmanager
def warm_dbt():
    """Meanwhile, the loads of this process fork their dbt."""
    forking = SimpleNamespace(**vars(subprocess) | {"Popen": _WarmDbt, "run": _run_warm_dbt})
    with (
        patch("airdata_platform.pipeline.dbt.process.subprocess", forking),
        patch("airdata_platform.pipeline.dbt.manifest.subprocess", forking),
    ):
        yield


@contextmanager
def _server(address):
    """It ends when its standard input closes."""
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(address))
        listener.listen()
        command = [sys.executable, "-u", "-m", f"{__package__}.server", address.name, str(listener.fileno())]
        server = subprocess.Popen(
            command, cwd=Path(__file__).parents[2], stdin=subprocess.PIPE, pass_fds=[listener.fileno()]
        )
    with server:
        yield


@contextmanager
def servers():
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, {_SOCKETS: folder}),
        _server(Path(folder, "dbt")),
        _server(Path(folder, "airdata")),
    ):
        yield
