import io
import sys
from html.parser import HTMLParser

import pytest

from workshop.display import markdown_html, printable, show_markdown


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src="https://example.org/a.png" onerror="alert(1)">',
        "![a](https://example.org/a.png)",
        "![a][b]\n\n[b]: https://example.org/a.png",
        "[lobid.org](https://example.org) [a](javascript:alert(1)) <https://example.org>",
        '```mermaid"\n<b>\n```',
        "<!-- hides what follows",
    ],
)
def test_a_models_markup_stays_text(text):
    page = markdown_html(text)
    assert all(tag in ("p", "pre", "code") and not attributes for tag, attributes in elements(page))
    assert "<!--" not in page and page.count("example.org") == text.count("example.org")


def test_lists_tables_and_emphasis_are_kept():
    tags = {tag for tag, _ in elements(markdown_html("- **a**\n\n| b |\n|---|\n| c |"))}
    assert {"li", "strong", "table"} <= tags


def test_dollar_signs_are_kept_apart_from_what_they_enclose():
    assert markdown_html("$x$") == "<p><span>$</span>x<span>$</span></p>\n"


@pytest.mark.parametrize(
    "character", "\x00\x08\x1b\r\x7f\x85\x9b\xad\u200b\u202e\u2066\u2028\u3164\ufeff\ud800\U000e0041"
)
def test_a_hidden_character_is_spelt_out(character):
    assert printable(f"a{character}b") == ascii(f"a{character}b")[1:-1]


def test_ordinary_text_is_left_alone():
    text = "Dvořák, Łódź, 北京\n\tDu\u0308rrenmatt"
    assert printable(text) == text


def test_a_windows_console_does_not_crash(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\n")
    monkeypatch.setattr(sys, "stdout", console)
    show_markdown("Zürich, Dvořák\x1b[2J")
    assert console.buffer.getvalue().decode("cp1252") == "Zürich, Dvo\\u0159ák\\x1b[2J\n"
