"""Generated records for the benchmarks and tests. Their numbers are made up, with a valid check digit."""

import string
from itertools import count, islice

from workshop.records.authorities import check_digit_ok
from workshop.records.record import Record


def invented_numbers():
    numbers = (f"{body}{digit}" for body in count(199_000_000) for digit in string.digits)
    return (number for number in numbers if check_digit_ok("gnd", number))


def invented_namesakes(total):
    return [
        Record(
            number, "Person", "Muster, Hans", birth=str(1700 + n % 250), death=str(1760 + n % 250 + n // 250)
        )
        for n, number in enumerate(islice(invented_numbers(), total))
    ]
