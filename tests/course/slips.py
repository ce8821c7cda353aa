"""Five slips of a beginner for each exercise, each with words that she must then be told."""

COUNTS = "def char_count(text):\n    return len(text)\n"
REGISTERS = 'register(char_count, "Count.", returns="integer", text="string")'
CENTURY = 'def century(year: int) -> int:\n    """Give the century."""\n    '
GATE = "def only_sums(name, arguments):\n    "
WITHDRAW = 'def withdraw(paper: str) -> {}:\n    """Take it out."""\n    return "Done."'
SMALL = (
    "small = Index.build(aid, size={}, overlap=0, keywords_only=True)\nbest = small.search({!r}, top=1)[0]"
)
GOETHE = 'my_query = """SELECT {} WHERE {{ ?work wdt:P50 {} . {} }}"""\nworks = sparql(my_query)'
LABELS = 'SERVICE wikibase:label {{ bd:serviceParam wikibase:language "{}" }}'
GERMAN, ENGLISH = LABELS.format("de"), LABELS.format("en")
NAMES = """my_work("two.tsv").write_text({!r}, encoding="utf-8")
two = link_names(my_work("two.tsv"), "name", use_model=False)"""

SLIPS = {
    ("01", "A"): {
        COUNTS: "Now add its register line",
        COUNTS + REGISTERS.replace('"integer"', '"number"'): 'Write returns="integer" or',
        COUNTS + REGISTERS.replace("text=", "title="): 'arguments: text="..."',
        COUNTS + REGISTERS.replace('"string"', "string"): 'put it in quotation marks: "string"',
        COUNTS + REGISTERS.replace('"integer"', '"string"'): 'It counts: write returns="integer"',
        COUNTS + REGISTERS.replace("(char_count", '("char_count"'): "the function's bare name",
        COUNTS.replace("return len(text)", "print(len(text))") + REGISTERS: "with return, not print",
        COUNTS + "# and she has changed it, but has not registered it again": "Run register again",
    },
    ("01", "B"): {
        'bad_call = {"a": "1", "b": 2, "c": 3}': "Leave out b",
        'bad_call = {"a": "1"}': "neither a nor b",
        'bad_call = {"a": 1, "shelf": 2}': "put its value in quotation marks",
        "bad_call = {“a”: “1”, “shelf”: 2}": "quotation marks are curly",
        'bad_call = {"a": "1", shelf: 2}': 'put it in quotation marks: "shelf"',
        'bad_call = {"a", "1", "shelf", 2}': "Keep the form",
    },
    ("02", "A"): {
        CENTURY + "return year / 100": "Divide with //",
        CENTURY + "return year // 100": "Add to the year, then divide",
        CENTURY + "return year // 100 + 1": "1900 is the last year of the 19th",
        CENTURY + "print((year + 99) // 100)": "with return, not print",
        CENTURY + "return str((year + 99) // 100)": "That is text, and a number is needed",
        CENTURY.rstrip(" ") + "  return 20": "Line it up",
    },
    ("02", "B"): {
        GATE + "return None": "return the arguments",
        GATE + 'return name == "calculator"': "write return arguments",
        GATE + 'if name != "look_up":\n        return arguments': "For send_mail",
        GATE + "if name == calculator:\n        return arguments": 'When name == "calculator"',
        GATE + 'if name = "calculator":\n        return arguments': "Maybe you meant '=='",
    },
    ("03", "A"): {
        "needed = 25": "25 are too few",
        "needed = 100": "but so are fewer",
        'needed = "35"': "without quotation marks",
        "needed = 0.1": "a whole number",
        "needed = thirty five": "cannot read this line: needed = thirty five",
    },
    ("03", "B"): {
        WITHDRAW.format("int"): "It declares no write",
        WITHDRAW.format('Annotated[str, "Writes"]'): "It declares no write",
        WITHDRAW.format("Annotated[str, writes()]"): "its spelling and its capitals",
        WITHDRAW.format("Annotated[str, Writes()"): "a bracket without its partner",
        'def withdraw(paper: str) -> str:\n    """Writes()"""\n    return Writes()': "After ->, put",
    },
    ("04", "B"): {
        SMALL.format(110, "fragile"): "Raise size more",
        SMALL.format(50, "fragile"): "Raise size more",
        SMALL.format(100, "negatives"): "Change only the size",
        SMALL.format('"200"', "fragile"): "size must be a whole number",
        SMALL.format("", "fragile"): "cannot read this line",
    },
    ("04", "C"): {
        'damage = index.search("flood", top=1)': "Use a word of the German paragraph",
        'damage = index.search("damaged negatives", top=1)': "That is another passage",
        "damage = index.search(Wasserschaden, top=1)": 'in quotation marks: "Wasserschaden"',
        "damage = index.search(«Wasserschaden», top=1)": "quotation marks are curly",
        'damage = "Wasserschaden"': "Keep index.search",
    },
    ("05", "A"): {
        'german = "Wie lautet die GND-Nummer von Hannah Arendt?"': "Put ask(...) around it",
        'german = None\nask("Wie lautet die GND-Nummer von Hannah Arendt?")': "in place of None",
        'german = ask("What is the GND identifier of Hannah Arendt?")': "Ask in German",
        'german = ask("When was Gottfried Keller born?")': "Ask about Hannah Arendt",
        'german = ask("Wie lautet die GND-Nummer von Hannah Arendt?)': "A quotation mark is missing",
    },
    ("05", "D"): {
        GOETHE.format("?work ?workLabel", "wd:Q43444", GERMAN): "still Flaubert",
        GOETHE.format("?work ?workLabel", '"Goethe"', GERMAN): "write wd: in front of his item",
        GOETHE.format("?work ?workLabel", "wd:Q5879", ""): "Add the SERVICE line",
        GOETHE.format("?work", "wd:Q5879", GERMAN): "Add ?workLabel after SELECT",
        GOETHE.format("?work ?workLabel", "wd:Q5879", ENGLISH): "Put de first",
    },
    ("06", "B"): {
        NAMES.format("name\nHuber, Max (Diplomat)"): "Keep two lines",
        NAMES.format("name\nHuber, Max\n(Diplomat)\nHans Mueller"): "Keep two lines",
        NAMES.format("name\nHuber, Max (Diplomat)\nHans Mueller"): "See its rivals",
        NAMES.format("name\nHuber, Max (Diplomat)\nHans Mueller (Unternehmer)"): "See its rivals",
        NAMES.format("name\nKeller, Gottfried (1819-1890)\nHans Mueller"): "Keep Max Huber",
    },
}
