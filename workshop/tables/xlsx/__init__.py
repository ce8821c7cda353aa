"""XLSX files: reading one, adding columns to a copy of one, and writing a new one."""
