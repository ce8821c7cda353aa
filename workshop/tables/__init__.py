"""The tables that people bring: reading them as their owner sees them, and adding columns to a copy.

Read `table.py` first, then `reading.py` and `writing.py`. Most other files serve one format each.
"""

from workshop.files import write_file
from workshop.tables.reading import read_table, read_tables
from workshop.tables.table import Column, NoSuchColumn, Row, SeveralSheets, Table, cell_at, plain, stored
from workshop.tables.writing import free_header, left_behind, output_path, with_columns, write_table

__all__ = [
    "Column",
    "NoSuchColumn",
    "Row",
    "SeveralSheets",
    "Table",
    "cell_at",
    "free_header",
    "left_behind",
    "output_path",
    "plain",
    "read_table",
    "read_tables",
    "stored",
    "with_columns",
    "write_file",
    "write_table",
]
