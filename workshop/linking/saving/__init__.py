"""The files that a job writes: its progress and its outputs. Read `progress.py` first."""
