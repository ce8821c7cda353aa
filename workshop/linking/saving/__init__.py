"""The files that a job writes: its progress, and outputs that never replace anyone's work."""
