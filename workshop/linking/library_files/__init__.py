"""Linking the names in MARC, TEI and EAD files. Read `file.py` first.

The names are linked as a table, and the numbers go into a copy of the file.
"""

from workshop.linking.library_files.file import LibraryFile, open_library_file

__all__ = ["LibraryFile", "open_library_file"]
