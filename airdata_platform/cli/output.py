"""Print a query's result."""

import csv
import itertools
import json
import re
import sys
from decimal import Decimal
from typing import Any

from rich.cells import cell_len

from airdata_platform.answers.spreadsheet import csv_cell, json_value
from airdata_platform.warehouse.base import Result

TABLE_ROWS = 1000
_CELL_CHARACTERS = 200


def _cell(value: Any) -> str:
    if value is None:
        return "null"
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    # Control characters in a listing's name would reach the terminal as commands.
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)
    return text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}…"


def print_table(result: Result) -> None:
    """Print aligned columns. They are never narrowed to the terminal, since a number cut short would be wrong."""
    rows = list(itertools.islice(result.rows, TABLE_ROWS + 1))
    shown = rows[:TABLE_ROWS]
    lines = [list(map(_cell, row)) for row in (result.columns, *shown)]
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    numeric = [any(isinstance(row[i], int | float | Decimal) for row in shown) for i in range(len(widths))]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        cells = (gap + cell if right else cell + gap for cell, gap, right in zip(line, gaps, numeric, strict=True))
        print("  ".join(cells).rstrip())
    if len(rows) > TABLE_ROWS:
        print(f"The first {TABLE_ROWS:,} rows. --format csv gives them all.", file=sys.stderr)


def print_csv(result: Result) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerows(map(csv_cell, row) for row in itertools.chain([result.columns], result.rows))


def print_json(result: Result) -> None:
    # A join may give one name twice, and an object would keep only the last.
    names = [
        f"{name}_{seen}" if (seen := result.columns[:index].count(name)) else name
        for index, name in enumerate(result.columns)
    ]
    print("[", end="")
    for number, row in enumerate(result.rows):
        record = dict(zip(names, map(json_value, result.columns, row), strict=True))
        print("," if number else "", json.dumps(record, ensure_ascii=False, default=str), sep="\n", end="")
    print("\n]")
