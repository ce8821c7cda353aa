"""Deciding on each name: by the rules, by a person at a prompt, or in a sheet. Read `job.py` first."""
