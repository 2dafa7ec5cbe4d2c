"""A program that is `dbt parse` with a quicker start: parser.py OPTIONS..."""

import gc
import sys

from mashumaro.config import BaseConfig

if __name__ == "__main__":
    # As in the runner. Nearly all that a parse makes is kept to its end, so there is little garbage to look for.
    BaseConfig.lazy_compilation = True
    gc.disable()

    from dbt.cli.main import cli

    try:
        cli(["parse", *sys.argv[1:]])
    finally:
        gc.freeze()
