"""Finding the GND record that a name means. Read `assessment.py` first.

`read_entry` reads the row, `Search` finds records, `compare` grades each, and `assess` decides.
"""
