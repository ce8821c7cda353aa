import json
import os
from zipfile import ZipFile

import pytest

from workshop import settings
from workshop.errors import ModelError, WorkshopError
from workshop.rag import Document, Index, finding_aid

ABROAD = "Did anyone go abroad?"


def build(**options):
    return Index.build(finding_aid(), size=300, overlap=60, **options)


@pytest.mark.parametrize(
    "question, title",
    [
        ("Wohin reiste sie?", "a"),
        ("Briefe", "b"),
        ("ZUERICH", "c"),
        ("Zu\u0308rich", "c"),
        ("Who won the war?", "d"),
        ("Tobel", "Tobel"),
        ("1'200", "b"),
    ],
)
def test_keywords_find_inflections_compounds_spellings_and_titles(question, title):
    texts = {
        "a": "Ihre Reisen.",
        "b": "1200 Geschäftsbriefe.",
        "c": "In Zürich.",
        "d": "After the war.",
        "Tobel": "T. liegt tief.",
    }
    assert Index.build([Document(*item) for item in texts.items()]).search(question)[0].title == title


@pytest.mark.parametrize(
    "question, text",
    [
        ("Akten", "Gerichtsakten"),
        ("Fotos", "Pressefotos"),
        ("Pläne", "Stadtpläne"),
        ("Plan", "Stadtpläne"),
        ("akte", "Gerichtsaktenverzeichnis"),
        ("Gericht", "Obergerichtsakten"),
        ("Häuser", "Rathaus"),
        ("Ämter", "Bauamt"),
        ("Rat", "Stadtratsprotokoll"),
        ("Erlaubnis", "Bauerlaubnis"),
        ("Gemälde", "Ölgemälde"),
        ("Gerichtsakten", "Akten"),
        ("Personalakten", "Gerichtsakten"),
        ("Kirchenbücher", "Buch"),
        ("1974", "bis 1974¹"),
    ],
)
def test_a_compound_is_found_by_any_part_and_a_part_by_its_compound(question, text):
    index = Index.build([Document("a", "Der Winter kam früh."), Document("b", text)])
    assert [passage.title for passage in index.search(question)] == ["b"]


def test_the_word_itself_ranks_above_a_compound_and_that_above_a_chance_similarity():
    texts = ["Kontakt", "Gerichtsakten", "Akten"]
    found = Index.build([Document("a", text) for text in texts]).search("Akten")
    assert [passage.text for passage in found] == texts[::-1]


def test_a_passage_gains_from_its_neighbour_but_is_not_found_by_it_alone():
    story = Document("a", "Die Seilbahn entstand.\n\nSie brannte ab.\n\nDann kam Schnee.")
    index = Index.build([Document("b", "Sie brannte ab."), story], size=25, overlap=0)
    found = index.search("Wann brannte die Seilbahn?", top=9)
    assert [passage.title for passage in found] == ["a", "a", "b"]


def test_a_text_without_words_can_be_indexed_and_is_not_found():
    assert Index.build(Document("-", "...")).search("Akten") == []


@pytest.mark.parametrize("question", [ABROAD, "", "?!", "What is the zeppelin?"])
def test_a_question_that_shares_no_telling_word_finds_nothing(index, question):
    assert index.search(question) == []


@pytest.mark.parametrize("documents", [[], [Document("Empty", " ")], "a text", ["a text"]])
def test_building_from_no_documents_is_a_clear_error(documents):
    with pytest.raises(WorkshopError, match="documents"):
        Index.build(documents)


def test_embeddings_find_what_keywords_miss_and_keep_what_they_find(ollama):
    index = build()
    assert "Norway" in index.search(ABROAD)[0].text
    assert "2054" in index.search("personnel files")[0].text


def test_passages_are_embedded_in_batches_with_their_title(ollama):
    Index.build([Document("Title", f"Text {number}") for number in range(40)])
    assert [len(batch) for batch in ollama.batches] == [16, 16, 8]
    assert ollama.batches[0][0] == "Title: Text 0"


@pytest.mark.parametrize("model", ["qwen3-embedding:0.6b", "hf.co/Qwen/Qwen3-Embedding-4B-GGUF", "other"])
def test_only_a_model_that_expects_it_gets_an_instruction_before_the_question(ollama, model):
    ollama.models = [model]
    build(embedding_model=model).search(ABROAD)
    instruction = "Instruct: Given a question, find the passages that answer it\nQuery:"
    assert ollama.batches[-1] == [ABROAD if model == "other" else instruction + ABROAD]
    assert "Instruct" not in str(ollama.batches[:-1])


def test_indexes_of_the_first_release_open_whole_and_get_todays_search(ollama, files, index):
    keywords, hybrid = (Index.load(files / f"version1_{kind}.index") for kind in ("keywords", "vectors"))
    assert (
        list(map(vars, keywords.passages))
        == list(map(vars, hybrid.passages))
        == list(map(vars, index.passages))
    )
    assert "Wasserschaden" in keywords.search("Schaden")[0].text
    assert "Norway" in hybrid.search(ABROAD)[0].text
    ((sent,),) = ollama.batches
    assert sent.startswith("Instruct: ")


def test_the_end_of_a_passage_too_long_for_the_model_still_counts(ollama):
    ollama.longest = 200
    documents = [Document("a", "Ein Satz steht da. " * 40 + ending) for ending in ("Ende.", "Zeppelin.")]
    index = Index.build(documents)
    assert index.vectors[0][-1] == 0 < index.vectors[1][-1]
    assert "".join(ollama.batches[0]).count("Satz") == 80


def test_a_model_that_refuses_every_length_ends_in_an_error(ollama):
    ollama.longest = 0
    with pytest.raises(ModelError, match="too long"):
        build()


@pytest.mark.parametrize(
    "spoil", [lambda v: v[1:], lambda v: [], lambda v: [[1], *v[1:]], lambda v: [[None]] * len(v)]
)
def test_unusable_vectors_are_an_error(ollama, spoil):
    ollama.spoil = spoil
    with pytest.raises(ModelError, match="one vector for each"):
        build()


def test_the_usual_model_may_be_absent_but_a_named_one_may_not(ollama):
    ollama.models = []
    assert "keywords only" in repr(build())
    with pytest.raises(ModelError, match="ollama pull other"):
        build(embedding_model="other")


def test_a_search_says_so_when_the_embedding_model_has_gone(ollama, capsys):
    index = build()
    ollama.models = []
    assert "Box 23" in index.search("negatives")[0].text
    assert "keywords only" in capsys.readouterr().out


@pytest.mark.parametrize(
    "variable, value", [("WORKSHOP_REPLAY", "always"), ("WORKSHOP_RECORDING", "fixtures")]
)
def test_replay_and_recording_use_keywords_and_leave_ollama_alone(ollama, variable, value):
    hybrid = build()
    with settings.pin_to_fixtures():
        assert hybrid.search(ABROAD) == []
    os.environ[variable] = value
    ollama.seen.clear()
    assert hybrid.search(ABROAD) == build().search(ABROAD) == ollama.seen == []


def test_a_reopened_index_finds_the_same_without_embedding_again(ollama, tmp_path):
    index, path = build(), tmp_path / "new" / "Bestände.index"
    index.save(path)
    index.save(path)
    ollama.batches.clear()
    reopened = Index.load(path)
    assert ollama.batches == []
    assert list(map(vars, reopened.search(ABROAD))) == list(map(vars, index.search(ABROAD)))


def test_another_models_vectors_are_refused_by_name(ollama, tmp_path):
    build(embedding_model="other").save(path := tmp_path / "index")
    with pytest.raises(WorkshopError, match=r"vectors of other, not of qwen3-embedding:0\.6b"):
        Index.load(path)
    assert Index.load(path, embedding_model="other:latest").search(ABROAD)
    assert Index.load(path, keywords_only=True).search(ABROAD) == []


def test_a_newer_a_damaged_and_a_missing_index_each_get_their_message(index, tmp_path):
    with ZipFile(tmp_path / "newer", "w") as archive:
        archive.writestr("index.json", json.dumps({"version": 2}))
    index.save(damaged := tmp_path / "damaged")
    damaged.write_bytes(damaged.read_bytes()[:500])
    for name, message in {
        "newer": "format 2",
        "damaged": "is damaged",
        "missing": "cannot be opened",
    }.items():
        with pytest.raises(WorkshopError, match=message):
            Index.load(tmp_path / name)
    index.save(damaged)
    assert len(Index.load(damaged)) == len(index)


def test_saving_never_replaces_a_file_that_is_no_index(index, tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(WorkshopError, match="not a saved index"):
        index.save(path)
    assert path.read_text() == "mine"
