"""Finding the GND record that a name means.

`read_entry` reads the row, `Search` finds records, `compare` grades each, and `assess` decides.
"""
