"""A program that forks itself for each client: server.py dbt|airdata LISTENING_DESCRIPTOR"""

import json
import multiprocessing
import os
import runpy
import select
import signal
import socket
import sys
import traceback
from contextlib import suppress
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

from airdata_platform.garbage import collect_seldom, making_what_stays


@cache
def _import_dbt():
    # dbt's own kind of lock needs a further process, which would warn of each one that a fork has left.
    import_module("dbt.mp_context")._MP_CONTEXT = multiprocessing.get_context("fork")
    import dbt.cli.main  # noqa: F401
    import dbt_common.clients.agate_helper  # noqa: F401
    from dbt.contracts.graph import nodes

    from airdata_platform.pipeline.dbt import preloading

    # dbt keeps the schemas by which it checks what it parses, which are slow to work out.
    nodes.ModelNode.json_schema()
    nodes.GenericTestNode.json_schema()
    # Each fork changes only its own copy of a manifest.
    preloading.preload = lru_cache(4)(preloading.preload)
    return preloading


def _prepare_dbt(command, environment):
    preloading = _import_dbt()
    import_module(f"dbt.adapters.{environment.get('AIRDATA_DBT_TARGET', 'duckdb')}").Plugin.credentials.json_schema()
    if command[0].endswith(".runner"):
        preloading.preload(Path(command[1]))


def _prepare_airdata(_command, _environment):
    for module in ("cli.main", "defs.launch", "sources.airbnb.staging.snapshot"):
        import_module(f"airdata_platform.{module}")


def _prepare(program, order):
    """Do once what each fork would. Only this thread lives on in a fork, so DuckDB's are ended."""
    with making_what_stays():
        try:
            {"dbt": _prepare_dbt, "airdata": _prepare_airdata}[program](order["command"], order["environment"])
        except Exception:
            traceback.print_exc()  # The fork will fail in the same way, and other tests still need this process.
    if duckdb := sys.modules.get("duckdb"):
        duckdb.default_connection().close()


def _fork_and_report(line):
    """Returns in the fork alone. This process tells the client its id, and then its exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if fork := os.fork():
        with suppress(OSError):
            line.sendall(b"%d\n" % fork)
            line.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
        os._exit(0)


def _serve(program, listener):
    """Returns only in a fork, with its order and its standard streams."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        with listener.accept()[0] as line, line.makefile() as sent:
            streams = socket.recv_fds(line, 1, 3)[1]
            # There is none if the client was ended as it started.
            if text := sent.readline():
                order = json.loads(text)
                _prepare(program, order)
                if os.fork() == 0:
                    listener.close()
                    _fork_and_report(line)
                    return order, streams
        for stream in streams:
            os.close(stream)
    os._exit(0)


def main(program, descriptor):
    order, streams = _serve(program, socket.socket(fileno=int(descriptor)))
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
        os.close(stream)
    collect_seldom()
    os.chdir(order["folder"])
    os.environ.clear()
    os.environ.update(order["environment"])
    sys.argv = order["command"]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
