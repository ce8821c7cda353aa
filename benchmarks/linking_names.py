"""Generated records and names for the benchmarks and tests. None is real, and their numbers are made up.

Surnames and forenames follow Zipf's law. Of a million records, some 6,000 are called Müller.
"""

import string
from bisect import bisect
from itertools import accumulate, count, islice
from random import Random

from benchmarks.linking_lobid import member
from workshop.records.identifiers import check_digit_ok
from workshop.records.record import GND_URI, Record

SURNAMES = (
    "Müller Schmidt Meyer Schneider Fischer Weber Wagner Becker Meier Schulz Hoffmann Koch Richter Bauer "
    "Klein Wolf Schmid Keller Huber Smith Martin Wang Zimmermann Braun Maier Hartmann Mayer Lange Werner"
)
FORENAMES = (
    "Johann Hans Peter Karl Friedrich Michael Heinrich Maria Wilhelm Thomas Anna Georg Paul Josef Christian "
    "Franz Andreas Martin Johannes Jean Walter Ernst Elisabeth Hermann Otto Robert John Rudolf Barbara"
)
ONSETS = "b br ch d f fr g gr h j k kl l m n p r s sch st t tr v w z"
RHYMES = "a e i o u ä ü ei au al an ar el en er in ol on or und ach ing"
ENDINGS = ["", "", "", "er", "mann", "berg", "li", "ini", "ski", "son", "ez", "ard", "ov"]
OCCUPATIONS = "Schriftsteller Politiker Maler Arzt Jurist Historiker Theologe Komponist Physiker Architekt"
BODIES = [
    "Verein für",
    "Institut für",
    "Gesellschaft für",
    "Museum",
    "Galerie",
    "Verlag",
    "Stiftung",
    "Schule",
]
COLLECTION = {"abbr": "ABC", "name": "A collection's name, as lobid repeats it in every link " * 3}


def invented_numbers():
    for body in count(199_000_000):
        yield next(
            f"{body}{digit}" for digit in f"{string.digits}X" if check_digit_ok("gnd", f"{body}{digit}")
        )


def invented_namesakes(total):
    return [
        Record(
            number, "Person", "Muster, Hans", birth=str(1700 + n % 250), death=str(1760 + n % 250 + n // 250)
        )
        for n, number in enumerate(islice(invented_numbers(), total))
    ]


class Zipf:
    """Draws from the common words, followed by invented ones."""

    def __init__(self, common, size, offset, random):
        self.random, words = random, dict.fromkeys(common.split())
        onsets, rhymes = ONSETS.split(), RHYMES.split()
        while len(words) < size:
            syllables = [
                random.choice(onsets) + random.choice(rhymes) for _ in range(random.choice([1, 2, 2, 3]))
            ]
            words["".join([*syllables, random.choice(ENDINGS)]).capitalize()] = None
        self.words, self.sums = list(words), list(accumulate(1 / (rank + offset) for rank in range(size)))

    def __call__(self):
        return self.words[bisect(self.sums, self.random.random() * self.sums[-1])]


class Population:
    """Three quarters are persons, and the rest bodies and conferences."""

    def __init__(self, size, seed=0):
        self.size, self.random = size, Random(seed)
        self.surname = Zipf(SURNAMES, max(100, size), 11, self.random)
        self.forename = Zipf(FORENAMES, 20_000, 5, self.random)
        self.word = Zipf("Geschichte Kunst Musik Technik", max(100, size // 10), 20, self.random)
        self.town = Zipf("Berlin Wien Zürich Bern", 5000, 3, self.random)

    def records(self):
        for number in islice(invented_numbers(), self.size):
            yield self.person(number) if self.random.random() < 0.75 else self.body(number)

    def person(self, number):
        chance, surname = self.random.random, self.surname()
        forenames = [self.forename() for _ in range(1 + (chance() < 0.35))]
        variants = [f"{surname}, {forenames[0][0]}.", f"{surname}-{self.surname()}, {forenames[0]}"]
        variants += [f"{surname}ius, {self.forename()}" for _ in range(int(chance() ** 20 * 20))]
        birth = 2000 - int(chance() ** 2 * 500) if chance() < 0.6 else 0
        return Record(
            *(
                number,
                "Person",
                f"{surname}, {' '.join(forenames)}",
                tuple(v for v in variants if chance() < 0.5),
            ),
            birth=str(birth or ""),
            death=str(birth + self.random.randint(30, 90)) if 0 < birth < 1930 else "",
            occupations=tuple(self.random.sample(OCCUPATIONS.split(), self.random.randint(0, 2))),
            wikidata=f"Q{number[1:-1]}" if chance() < 0.3 else "",
            birthplace=self.town() if chance() < 0.3 else "",
        )

    def body(self, number):
        topic, town = f"{self.word()} und {self.word()}", self.town()
        if self.random.random() < 0.35:
            held = f"{self.random.randint(1, 30)}. : {self.random.randint(1950, 2020)} : {town}"
            return Record(number, "ConferenceOrEvent", f"Tagung {topic} ({held})")
        return Record(
            number, "CorporateBody", f"{self.random.choice(BODIES)} {topic} ({town})", places=(town,)
        )


def bulky(record):
    """As lobid's object, with the links and repeated fields that make a real one a few kilobytes long."""
    fields = member(record)
    addresses = [f"http://viaf.org/viaf/{record.gnd[1:-1]}", f"{GND_URI}{record.gnd}/about"]
    addresses += [f"https://example.org/{n}/{record.gnd}" for n in range(4)]
    links = [*fields.get("sameAs", []), *({"id": address} for address in addresses)]
    return fields | {
        "sameAs": [link | {"collection": COLLECTION} for link in links],
        "variantNameEntityForThePerson": [
            {"surname": [name], "forename": [name]} for name in record.variants
        ],
        "geographicAreaCode": [
            {"id": "https://d-nb.info/standards/vocab/gnd/area#XA-CH", "label": "Schweiz"}
        ],
        "describedBy": {"id": f"{GND_URI}{record.gnd}/about", "dateModified": "2020-01-01T00:00:00.000"},
    }


def typo(word, random):
    at, letter = random.randrange(1, max(2, len(word) - 1)), random.choice(string.ascii_lowercase)
    dropped, added = word[:at] + word[at + 1 :], word[:at] + letter + word[at:]
    swapped = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    return random.choice([dropped, added, swapped, word[:at] + letter + word[at + 1 :]])


def table_rows(population, records, wanted):
    """Distinct names: 15% of persons who are not among the records, and 10% with a typo."""
    random, rows = population.random, {}
    while len(rows) < wanted:
        record = population.person("0") if random.random() < 0.15 else random.choice(records)
        name, dates = record.name, ""
        if record.type == "Person":
            surname, forenames = name.split(", ")
            surname = typo(surname, random) if random.random() < 0.1 else surname
            name = random.choice([f"{surname}, {forenames}", f"{forenames} {surname}"])
            dates = f" ({record.life})" if record.birth and random.random() < 0.7 else ""
        rows[name] = {"name": name + dates, "type": record.type, "known": record.gnd}
    return list(rows.values())
