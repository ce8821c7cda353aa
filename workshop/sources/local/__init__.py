"""Records on this computer, and their search: the offline data, and a local copy of the GND."""
