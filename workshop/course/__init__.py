"""What the lessons need around them: their first cell, their exercises, and running and recording them."""

from workshop.course.exercises import check, demonstrated, lesson_data
from workshop.course.opening import start, unattended

__all__ = ["check", "demonstrated", "lesson_data", "start", "unattended"]
