"""The columns of a table: those with the names, and those that linking adds. Read `layout.py` first."""
