"""The chunker beside its peers, and the search, on XQuAD.

python -m benchmarks.rag XQUAD_FOLDER                          needs the packages in PEERS
python -m benchmarks.rag XQUAD_FOLDER --embedding-model NAME   needs Ollama; adds to the same results
"""

import argparse
import csv
import json
import statistics
import time
from bisect import bisect_left
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from benchmarks.common import best_seconds, load, markdown, save, seconds, versions, versions_line
from workshop import settings
from workshop.models.embeddings import Embedder
from workshop.rag import Document, Index, Passage, chunk_text
from workshop.rag.citations import missing_question_words

QUESTIONS = Path(__file__).parent / "rag_questions.csv"
PEERS = ["semchunk", "chonkie", "langchain-text-splitters", "SoMaJo", "bm25s", "PyStemmer"]
LANGUAGES = {"de": "de_CMC", "en": "en_PTB"}
SETTINGS = [(800, 100), (800, 0), (400, 0)]
# By article. The search is tuned on the first half only, and the docs report the second.
HALVES = {"tuning": slice(0, None, 2), "sealed": slice(1, None, 2)}


class Question(NamedTuple):
    text: str
    title: str
    start: int
    end: int

    def answered_by(self, passage):
        return passage.title == self.title and passage.start <= self.start and self.end <= passage.end


def read_xquad(folder, language):
    """Each article as a document, with its questions. The "title" is a number, so it helps no search."""
    articles = []
    for number, article in enumerate(json.loads((folder / f"xquad.{language}.json").read_bytes())["data"]):
        text, title, questions = "", f"a{number}", []
        for paragraph in article["paragraphs"]:
            for asked in paragraph["qas"]:
                start = len(text) + asked["answers"][0]["answer_start"]
                questions.append(
                    Question(asked["question"], title, start, start + len(asked["answers"][0]["text"]))
                )
            text += paragraph["context"] + "\n\n"
        articles.append((Document(title, text.rstrip()), questions))
    return articles


def chunkers(size, overlap):
    """Each gives a list of strings. All count characters, and keep their other defaults."""
    import semchunk
    from chonkie import RecursiveChunker, SentenceChunker
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    recursive = RecursiveChunker(tokenizer="character", chunk_size=size)  # it has no overlap
    sentence = SentenceChunker(tokenizer="character", chunk_size=size, chunk_overlap=overlap)
    return {
        "workshop": lambda text: chunk_text(text, size, overlap),
        "semchunk": lambda text: semchunk.chunk(text, size, len, memoize=False, overlap=overlap or None),
        "chonkie recursive": lambda text: [chunk.text for chunk in recursive.chunk(text)],
        "chonkie sentence": lambda text: [chunk.text for chunk in sentence.chunk(text)],
        "LangChain": RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=overlap).split_text,
    }


def located(document, chunks):
    start, end = -1, 0
    for chunk in filter(None, map(str.strip, chunks)):
        start = document.text.index(chunk, max(start + 1, end - len(chunk)))
        end = start + len(chunk)
        yield Passage(document.title, chunk, "", "", start, end)


def sentence_ends(document, judge):
    ends, offset = [], 0
    for paragraph in document.text.split("\n\n"):
        ends += [
            offset + sentence[-1].character_offset[1]
            for sentence in judge.tokenize_text([paragraph])
            if sentence
        ]
        offset += len(paragraph) + 2
    return ends


def inside_sentence(text, cut, ends):
    """Whether a letter or digit lies between the cut and the nearest sentence end, on both sides."""
    place = bisect_left(ends, cut)
    return all(
        any(map(str.isalnum, text[min(cut, end) : max(cut, end)]))
        for end in ends[max(0, place - 1) : place + 1]
    )


class UsualSearch:
    """What a peer's user would search with: bm25s with the language's stop words and Snowball stemmer."""

    def __init__(self, passages, language):
        import bm25s
        from Stemmer import Stemmer

        self.tokens = partial(
            bm25s.tokenize,
            stopwords=language,
            stemmer=Stemmer(language),
            return_ids=False,
            show_progress=False,
        )
        self.passages, self.ranking = passages, bm25s.BM25()
        self.ranking.index(self.tokens([passage.titled for passage in passages]), show_progress=False)

    def search(self, question):
        scores = self.ranking.get_scores(self.tokens(question)[0] or [""])
        return [self.passages[place] for place in (-scores).argsort(kind="stable")[:3]]


def hits(index, articles):
    questions = [question for _, asked in articles for question in asked]
    found = sum(any(map(question.answered_by, index.search(question.text))) for question in questions)
    return {"questions": len(questions), "in_top_3": found}


def quality(articles, language):
    from somajo import SoMaJo

    judge = SoMaJo(LANGUAGES[language], character_offsets=True)
    ends = {document: sentence_ends(document, judge) for document, _ in articles}
    for size, overlap in SETTINGS:
        for name, chunker in chunkers(size, overlap).items():
            passages = {document: list(located(document, chunker(document.text))) for document in ends}
            index = Index([passage for cut_up in passages.values() for passage in cut_up])
            own = index if name == "workshop" else UsualSearch(index.passages, language)
            for half, part in HALVES.items():
                cuts = [
                    inside_sentence(document.text, passage.end, ends[document])
                    for document, _ in articles[part]
                    for passage in passages[document][:-1]
                ]
                row = {"language": language, "size": size, "overlap": overlap, "chunker": name, "half": half}
                row["in_own_top_3"] = hits(own, articles[part])["in_top_3"]
                yield row | {"cuts": len(cuts), "inside": sum(cuts)} | hits(index, articles[part])


def written_questions(articles, language):
    """Model-written, each about the first 400 characters of a paragraph, and never tuned on."""
    with QUESTIONS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            document, _ = articles[int(row["article"])]
            before = document.text.split("\n\n")[: int(row["paragraph"])]
            inside = sum(len(paragraph) + 2 for paragraph in before) + 50
            yield Question(row[language], document.title, inside, inside + 1)


def warnings(articles, language):
    """How often "may not hold the answer" is raised on the right passage, and on the best wrong ones."""
    index = Index.build([document for document, _ in articles], keywords_only=True)
    sets = {
        f"XQuAD half {number}, tuned on": [question for _, asked in articles[part] for question in asked]
        for number, part in enumerate(HALVES.values(), 1)
    }
    for name, questions in (sets | {"model-written, sealed": written_questions(articles, language)}).items():
        raised = {"right passage": [], "other passage": [], "other article": []}
        for question in questions:
            ranked = index.search(question.text, len(index))
            choices = {
                "right passage": filter(question.answered_by, ranked[:3]),
                "other passage": (passage for passage in ranked if not question.answered_by(passage)),
                "other article": (passage for passage in ranked if passage.title != question.title),
            }
            for cited, passages in choices.items():
                if passage := next(passages, None):
                    raised[cited].append(bool(missing_question_words(question.text, [passage])))
        for cited, cases in raised.items():
            yield {
                "language": language,
                "questions": name,
                "cited": cited,
                "cases": len(cases),
                "raised": sum(cases),
            }


def repeated(articles, characters):
    text = "\n\n".join(document.text for document, _ in articles) + "\n\n"
    return (text * (characters // len(text) + 1))[:characters]


def chunking_speed(articles):
    small, large = repeated(articles, 10**6), repeated(articles, 10**7)
    texts = {"1 MB": small, "10 MB": large, "1 MB, one paragraph": small.replace("\n\n", " ")}
    for overlap in (100, 0):
        for shape, text in texts.items():
            contenders = chunkers(800, overlap)
            del contenders["chonkie sentence"]  # by far the slowest: it would take minutes
            yield {"text": shape, "overlap": overlap, "seconds": best_seconds(contenders, text)}


def search_speed(articles):
    """Random vectors of qwen3-embedding's length stand in for real ones: the arithmetic is the same."""
    import numpy

    passages = Document("XQuAD", repeated(articles, 8 * 10**6)).passages()[:10_000]
    vectors = numpy.random.default_rng(0).standard_normal((len(passages), 1024), dtype=numpy.float32)
    questions = [question.text for _, asked in articles for question in asked]
    timed = {"passages": len(passages), "build_seconds": seconds(Index, passages)}
    with mock.patch.object(Embedder, "vectors", return_value=vectors[:1]):
        for name, index in {
            "keywords": Index(passages),
            "hybrid": Index(passages, "random", vectors),
        }.items():
            times = [seconds(index.search, question) for question in questions]
            timed[name] = {"median": statistics.median(times), "p99": statistics.quantiles(times, n=100)[-1]}
    return timed


def without_model(folder):
    corpora = {language: read_xquad(folder, language) for language in LANGUAGES}
    return {
        "versions": versions(PEERS),
        "quality": [row for language, articles in corpora.items() for row in quality(articles, language)],
        "warnings": [row for language, articles in corpora.items() for row in warnings(articles, language)],
        "chunking": list(chunking_speed(corpora["de"])),
        "search": search_speed(corpora["de"]),
    }


def with_model(folder, model, language):
    articles = read_xquad(folder, language)
    start = time.monotonic()
    index = Index.build([document for document, _ in articles], embedding_model=model)
    built = {"passages": len(index), "build_seconds": time.monotonic() - start}
    sealed = articles[HALVES["sealed"]]
    with mock.patch(
        "workshop.rag.index.show_notice", side_effect=RuntimeError
    ):  # no quiet fall back to keywords
        return built | {"hybrid": hits(index, sealed), "keywords": hits(Index(index.passages), sealed)}


def _share(count, total):
    return f"{count / total:.1%} ({count}/{total})"


def _quality_table(results, heading, count, total):
    rows = {}
    for row in results["quality"]:
        if row["half"] == "sealed":
            setting = f"{row['language']}, {row['size']}, {row['overlap']}"
            rows.setdefault(setting, {})[row["chunker"]] = _share(row[count], row[total])
    header = ["Language, size, overlap", *next(iter(rows.values()))]
    return markdown(header, [[setting, *shares.values()] for setting, shares in rows.items()], heading)


def _chunking_table(results):
    rows = []
    for row in results["chunking"]:
        ours, *peers = times = row["seconds"].values()
        rows.append(
            [
                f"{row['text']}, {row['overlap']}",
                *(f"{t * 1000:.0f}" for t in times),
                f"{min(peers) / ours:.1f}",
            ]
        )
    header = ["Text, overlap", *results["chunking"][0]["seconds"], "Best peer ÷ workshop"]
    return markdown(header, rows, "Chunking German at size 800, in ms")


def _search_table(search):
    rows = [[name, *(f"{t * 1000:.1f}" for t in search[name].values())] for name in ("keywords", "hybrid")]
    heading = f"Searching {search['passages']:,} passages (indexed in {search['build_seconds']:.1f} s), in ms"
    return markdown(["Without the embedding call", "Median", "99th percentile"], rows, heading)


def _warnings_table(results):
    rows = {}
    for row in results["warnings"]:
        shares = rows.setdefault(f"{row['language']}, {row['questions']}", {})
        shares[row["cited"]] = _share(row["raised"], row["cases"])
    header = ["Language, questions", *shares]
    body = [[language, *shares.values()] for language, shares in rows.items()]
    return markdown(header, body, 'How often "may not hold the answer" is raised, by what is cited')


def _hybrid_table(runs):
    rows = [
        [name, *(_share(run[kind]["in_top_3"], run[kind]["questions"]) for kind in ("keywords", "hybrid"))]
        for name, run in runs.items()
    ]
    return markdown(["Model, language", "Keywords", "Hybrid"], rows, "Answer in the top 3, with embeddings")


def table() -> str:
    results = load("rag")
    parts = [
        _quality_table(results, "Cuts inside a sentence", "inside", "cuts"),
        _quality_table(results, "Answer in the top 3, peers with bm25s", "in_own_top_3", "questions"),
        _quality_table(results, "Answer in the top 3, all with our keyword search", "in_top_3", "questions"),
        *([_hybrid_table(results["hybrid"])] if "hybrid" in results else []),
        _chunking_table(results),
        _search_table(results["search"]),
        _warnings_table(results),
        versions_line(results),
    ]
    return "\n\n".join(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds xquad.de.json and xquad.en.json")
    parser.add_argument("--embedding-model", help="measure only the hybrid search, with this model")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="of the hybrid search")
    options = parser.parse_args()
    settings.override(replay="never")
    results = load("rag")
    if model := options.embedding_model:
        run = with_model(options.folder, model, options.language)
        results.setdefault("hybrid", {})[f"{model}, {options.language}"] = run
    else:
        results |= without_model(options.folder)
    save("rag", results)
    print(table())


if __name__ == "__main__":
    main()
