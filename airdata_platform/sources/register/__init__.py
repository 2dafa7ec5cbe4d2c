"""A city's register of licence numbers, as it stood on a date.

what is new             commands.py, find.py, names.py
from a file to cells    sheets.py, with workbooks.py for xlsx
from cells to numbers   numbers.py, with lapses.py for those that no longer hold
"""
