from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from workshop.errors import WorkshopError
from workshop.rag import chunk_text, chunk_with_offsets, split_sentences

PIECES = ["Wort", "Dr.", "z. B.", "23.", "Ende.", "Die", "!", "»", "x" * 30, "e\u0301", "。", "[3]", ";"]
PIECES += [" ", " ", " ", "\n", "\n\n", "\r\n\r\n", "\xa0", "\t", "\ufeff", "\x1c", " " * 12]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=80).map("".join) | st.text()
GERMAN = [
    "Sie wurde am 23. Mai 1908 in Zürich geboren.",
    "Dr. Keller nennt z. B. Briefe aus St. Gallen (vgl. Bd. 2, S. 14).",
    "Danach reiste sie.",
]


@settings(max_examples=300)
@given(TEXTS, st.integers(1, 90), st.integers(0, 89))
@example("Bd. 1\n" * 80, 40, 35)
@example("Ja. " + "x" * 900, 100, 20)
@example("Titel\n\n" + "wort " * 500, 200, 100)
@example("https://example.org/" + "a/" * 290, 200, 100)
def test_chunks_are_advancing_slices_that_fit_and_lose_nothing(text, size, overlap):
    overlap %= size
    chunks = chunk_with_offsets(text, size, overlap)
    for piece, start, end in chunks:
        assert piece == text[start:end] == piece.strip()
        assert 0 < len(piece) <= size
    for one, following in pairwise(chunks):
        assert one.start < following.start and one.end < following.end
        assert one.end - following.start <= overlap
    covered = {place for _, start, end in chunks for place in range(start, end)}
    assert all(place in covered or letter.isspace() for place, letter in enumerate(text))
    assert chunk_text(text, size, overlap) == [chunk.text for chunk in chunks]


@pytest.mark.parametrize(
    "size, overlap", [(0, 0), (-5, 0), (10, 10), (10, 11), (10, -1), (8.5, 0), ("80", 0)]
)
def test_impossible_settings_raise_even_for_an_empty_text(size, overlap):
    with pytest.raises(ValueError, match="overlap") as raised:
        chunk_text("", size, overlap)
    assert isinstance(raised.value, WorkshopError)


@pytest.mark.parametrize(
    "sentences",
    [
        GERMAN,
        [
            "S. studierte ab 1927 u.a. Geschichte.",
            "1933 folgten Reisen.",
            "Sie starb im 20. Jh.",
            "Ihr Werk blieb.",
        ],
        [
            "Seidenfabr. Roth wohnte an der Bahnhofstr. 3 im Kt. Bern, vgl. Die Zeit.",
            "Ludwig XIV. Bourbon kam nie.",
        ],
        ["Sie rief: «Komm!»", "Keller kam.", "«Wohin?», fragte er.", "Es war 1740-42.", "Anna ging."],
        [
            "M. Dupont, né env. 50 av. J.-C., cite p. ex. Mme. Roy (cf. Le Temps, p. 3).",
            "« C'est fini ! »",
            "Il part.",
        ],
        ["Il prof. Rossi e la dott.ssa Neri citano ad es. Dante (cfr. pag. 12, ecc.).", "Poi partono."],
        [
            "Mr. Smith and J. R. Jones left the U.S. Navy (see No. 5, e.g. The Times).[3]",
            "They like art.",
            "It shows.",
        ],
        ['He said "I am here . . . to stay."', "Nobody listened."],
    ],
)
def test_abbreviations_and_ordinals_end_no_sentence(sentences):
    text = " ".join(sentences)
    assert split_sentences(text) == sentences
    for size in range(max(map(len, sentences)), len(text)):
        for chunk in chunk_text(text, size, size // 2):
            assert set(split_sentences(chunk)) <= set(sentences)


@pytest.mark.parametrize("size", range(25, 66))
def test_a_sentence_that_must_be_cut_is_not_cut_after_an_abbreviation(size):
    for chunk in chunk_text(" ".join(GERMAN), size, 0):
        assert not chunk.endswith(("23.", "Dr.", "z.", "B.", "St.", "vgl.", "Bd.", "S."))


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \n", "\n\n\n"])
def test_a_paragraph_end_is_preferred_to_a_later_sentence_end(gap):
    paragraphs = ["Eins ist hier.", "Zwei ist da. Drei ist dort."]
    assert chunk_text(gap.join(paragraphs), 35, 10) == paragraphs


def test_a_heading_stays_with_its_paragraph():
    text = "Das war die Einleitung.\n\nGeschichte\n\nSie beginnt im Tal. Sie endet am Berg."
    assert chunk_text(text, 45, 0)[1] == "Geschichte\n\nSie beginnt im Tal."


def test_a_list_is_cut_between_its_lines_and_wrapped_prose_between_its_sentences():
    assert chunk_text("Box 1 Letters\nBox 2 Maps and plans\nBox 3 Diaries", 40, 0)[1] == "Box 3 Diaries"
    assert chunk_text("Sie kam an. Dann las sie die\nBriefe der Bahn.", 35, 0)[0] == "Sie kam an."


def test_overlap_repeats_whole_sentences_or_else_whole_words():
    assert chunk_text("Eins kam. Zwei kam. Drei kam.", 20, 12) == [
        "Eins kam. Zwei kam.",
        "Zwei kam. Drei kam.",
    ]
    assert chunk_text("aa bb cc dd ee", 8, 3) == ["aa bb cc", "cc dd ee"]


def test_overlap_is_given_up_rather_than_cut_a_sentence_that_fits():
    assert chunk_text("Eins kam. Zwei kam. Drei kam sehr spät.", 20, 12)[1] == "Drei kam sehr spät."
