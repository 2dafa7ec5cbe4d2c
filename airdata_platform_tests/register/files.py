"""Tiny generated registers."""

from datetime import date

import openpyxl

from airdata_platform.reading.streams import on_disk
from airdata_platform.sources.register.numbers import read_numbers
from airdata_platform.tables.account import Account

STREET = "Generated Street"


def register(path, numbers):
    """A CSV file with an address in each row."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = [f"{number},{100 + place} {STREET}\n" for place, number in enumerate(numbers)]
    path.write_text("licence,site\n" + "".join(rows))
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def read(path, column="licence", sheets=()):
    """The file's numbers on 2024-06-01, and its account."""
    account = Account("2024-06-01", path.name, "")
    return list(read_numbers(path.name, on_disk(path), account, date(2024, 6, 1), column, sheets)), account
