"""`airdata ui`: Dagster's web server and daemon on this home."""

import os
import signal
import socket
import sys
from pathlib import Path

from airdata_platform import progress
from airdata_platform.defs.instance import dagster_home, open_instance
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.manifest import parsed_project
from airdata_platform.pipeline.mine.project import has_models, user_project
from airdata_platform.sources import registry

HOST = "127.0.0.1"


def serve(home: Home, port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise AirdataError(f"Port {port} is not free. Choose another with --port.") from None
    home.create()
    for name in registry.NAMES:
        (home.path / "inbox" / name).mkdir(parents=True, exist_ok=True)
    parsed_project(home.warehouse)
    if has_models(home):
        user_project(home, registry.NAMES)
    open_instance(home).dispose()
    folder = dagster_home(home)
    workspace = home.path / "dagster" / "workspace" / "workspace.yaml"
    workspace.parent.mkdir(parents=True, exist_ok=True)
    workspace.write_text(
        "load_from:\n  - python_module: {module_name: airdata_platform.definitions, location_name: airdata}\n"
    )
    os.environ["AIRDATA_HOME"], os.environ["DAGSTER_HOME"] = str(home.path), str(folder)
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    progress.say(f"Starting the UI at http://{HOST}:{port}. Ctrl-C stops it.")
    # Dagster imports from its working folder and reads a `.env` there.
    os.chdir(workspace.parent)
    arguments = ["dev", "--workspace", workspace.name, "--host", HOST, "--port", str(port), "--log-level", "warning"]
    # A shell starts background jobs deaf to SIGINT, and Dagster handles SIGTERM as it does SIGINT.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(sys.executable, [sys.executable, "-W", "ignore:Function `dev_command`", "-m", "dagster", *arguments])
