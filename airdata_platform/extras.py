"""Drivers are optional installs."""

import shlex
import sys
from importlib.util import find_spec

from airdata_platform.errors import AirdataError


def require(setting: str, extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise AirdataError(
            f"{setting} needs the {extra} extra. In airdata's source folder, run: "
            f"{shlex.quote(sys.executable)} -m pip install --constraint constraints.txt --editable '.[{extra}]'"
        )
