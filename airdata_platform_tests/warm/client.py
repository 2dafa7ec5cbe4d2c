"""A program that asks a server for a fork, and ends as that ends: client.py SOCKET MODULE ARGUMENTS..."""

import json
import os
import signal
import socket
import sys
from contextlib import suppress


def main(address, *command):
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    with socket.socket(socket.AF_UNIX) as line, line.makefile() as answers:
        line.connect(address)
        socket.send_fds(line, [b"\n"], [0, 1, 2])
        order = {"command": command, "environment": dict(os.environ), "folder": os.getcwd()}  # noqa: PTH109
        line.sendall(json.dumps(order).encode() + b"\n")
        fork = int(answers.readline())

        def kill_fork(*_):
            with suppress(ProcessLookupError):
                os.kill(fork, signal.SIGKILL)

        signal.signal(signal.SIGTERM, kill_fork)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        status = int(answers.readline())
    if status == -signal.SIGKILL:
        os.kill(os.getpid(), signal.SIGKILL)
    sys.exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
