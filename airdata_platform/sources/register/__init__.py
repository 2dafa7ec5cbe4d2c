"""A city's register of licence numbers, as it stood on a date.

what raw remembers      deliveries.py
from a file to cells    sheets.py, with workbooks.py for xlsx
from cells to numbers   numbers.py
"""
