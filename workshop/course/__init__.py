"""What surrounds the lessons: their first cell, exercises, runs and recordings. Read `opening.py` first."""

from workshop.course.exercises import check, demonstrated, last_exchange
from workshop.course.materials import lesson_data, lesson_file, my_work, offer_download, own_file, show_sheet
from workshop.course.opening import start, unattended

__all__ = [
    "check",
    "demonstrated",
    "last_exchange",
    "lesson_data",
    "lesson_file",
    "my_work",
    "offer_download",
    "own_file",
    "show_sheet",
    "start",
    "unattended",
]
