"""Passages that can be searched: by keywords always, and by meaning too when an embedding model is there.

A saved index is one zip file: `index.json` holds the passages, and `vectors.npy` their vectors, if any.
"""

import json
import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Self
from zipfile import BadZipFile, ZipFile

import numpy
from numpy.lib.format import read_array

from workshop import settings
from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import ModelError, WorkshopError
from workshop.files import replacing
from workshop.models.embeddings import Embedder, Vectors
from workshop.models.ollama import has_model
from workshop.rag.chunker import check_settings
from workshop.rag.keywords import KeywordSearch
from workshop.rag.passages import Document, Passage
from workshop.records.words import words

NEIGHBOURS_SHARE = 0.25
VERSION = 1
CONTENTS, VECTORS = "index.json", "vectors.npy"


class Index:
    """Make one with `Index.build(documents)` or `Index.load(path)`."""

    def __init__(
        self, passages: Sequence[Passage], embedding_model: str = "", vectors: Vectors | None = None
    ):
        if not passages:
            raise WorkshopError("There is no text to index: the documents are empty, or there are none.")
        self.passages, self.embedding_model, self.vectors = list(passages), embedding_model, vectors
        self.keywords = KeywordSearch([passage.titled for passage in passages])
        places = [(passage.title, passage.source) for passage in passages]
        self._same_document_follows = numpy.array(
            [one == following for one, following in pairwise(places)], bool
        )

    @classmethod
    def build(
        cls,
        documents: Document | Iterable[Document],
        size: int = 800,
        overlap: int = 100,
        *,
        embedding_model: str | None = None,
        keywords_only: bool = False,
    ) -> Self:
        """Cut the documents into passages and index them.

        The usual embedding model is used if Ollama has it. One that you name has to be there.
        """
        check_settings(size, overlap)
        documents = list(documents) if isinstance(documents, Iterable) else [documents]
        if not all(isinstance(document, Document) for document in documents):
            raise WorkshopError("Give documents: use read_documents(path) or Document(title, text).")
        passages = [passage for document in documents for passage in document.passages(size, overlap)]
        model = embedding_model or settings.embedding_model()
        if keywords_only or not passages or _must_use_keywords() or not (embedding_model or has_model(model)):
            return cls(passages)
        shown = partial(track, description=f"Embedding {len(passages)} passages with {model}, in batches")
        vectors = Embedder(model).all_vectors([passage.titled for passage in passages], track=shown)
        return cls(passages, model, vectors)

    def search(self, question: str, top: int = 3) -> list[Passage]:
        """The best passages, the best first. Keywords alone give none if no passage has any of the words."""
        if not isinstance(top, int) or top < 1:
            raise WorkshopError(f"top is {top!r}. Ask for 1 passage or more.")
        if not words(question):
            return []
        scores = self._with_neighbours(self.keywords.scores(question))
        if (similarity := self._similarity(question)) is not None:
            # Each kind of score is brought to the range 0 to 1, and they count alike.
            scores = 1 + _scaled(scores) + _scaled(similarity - similarity.min())
        best = (-scores).argsort(kind="stable")[:top]
        return [self.passages[place] for place in best if scores[place] > 0]

    def _with_neighbours(self, scores: Vectors) -> Vectors:
        """The scores, each with a share of its better neighbour's, which often names the subject."""
        before = numpy.append(0, numpy.where(self._same_document_follows, scores[:-1], 0))
        after = numpy.append(numpy.where(self._same_document_follows, scores[1:], 0), 0)
        shared = scores + NEIGHBOURS_SHARE * numpy.maximum(before, after)
        return numpy.where(scores > 0, shared, 0)

    def _similarity(self, question: str) -> Vectors | None:
        if self.vectors is None or _must_use_keywords():
            return None
        try:
            vector = Embedder(self.embedding_model).all_vectors([question], as_questions=True)[0]
        except ModelError as error:
            show_notice(f"This search used keywords only. {error}")
            return None
        if len(vector) != self.vectors.shape[1]:
            raise WorkshopError(f"{self.embedding_model} has changed since indexing. Build the index again.")
        return numpy.asarray(self.vectors @ vector)

    def save(self, path: str | Path) -> None:
        """Write the index to one file. An existing file is replaced only if it is an index."""
        path, passages = Path(path).expanduser(), list(map(vars, self.passages))
        contents = {"version": VERSION, "embedding_model": self.embedding_model, "passages": passages}
        try:
            if path.exists() and not _is_index(path):
                raise WorkshopError(f"{path} exists and is not a saved index. Choose another name.")
            with replacing(path) as draft, ZipFile(draft, "w") as archive:
                archive.writestr(CONTENTS, json.dumps(contents))
                if self.vectors is not None:
                    with archive.open(VECTORS, "w", force_zip64=True) as file:
                        numpy.save(file, self.vectors)
        except OSError as error:
            raise WorkshopError(f"The index cannot be saved as {path}: {error.strerror}.") from None

    @classmethod
    def load(
        cls, path: str | Path, *, embedding_model: str | None = None, keywords_only: bool = False
    ) -> Self:
        """Reopen a saved index. Its vectors mean nothing to another model, so that is refused."""
        passages, made_by, vectors = _read(Path(path).expanduser())
        wanted = embedding_model or settings.embedding_model()
        if keywords_only or not (made_by or embedding_model):
            return cls(passages)
        if made_by.lower().removesuffix(":latest") != wanted.lower().removesuffix(":latest"):
            cure = f"embedding_model={made_by!r} or keywords_only=True" if made_by else "keywords_only=True"
            raise WorkshopError(
                f"{path} holds the vectors of {made_by or 'no model'}, not of {wanted}. "
                f"Load it with {cure}, or build it again."
            )
        return cls(passages, made_by, vectors)

    def __len__(self) -> int:
        return len(self.passages)

    def __repr__(self) -> str:
        meaning = f"and by meaning ({self.embedding_model})" if self.embedding_model else "only"
        return f"Index of {len(self)} passages, searched by keywords {meaning}"


def _must_use_keywords() -> bool:
    """Whether replies are replayed or recorded. Only keywords find the same passages on any machine."""
    return settings.pinned() or settings.replay() == "always" or settings.recording_folder() is not None


def _scaled(scores: Vectors) -> Vectors:
    return scores / (float(scores.max()) or 1.0)


def _is_index(path: Path) -> bool:
    """Whether the file is an index, even a damaged or empty one. A zip file begins with an entry's name."""
    with path.open("rb") as file:
        beginning = file.read(64)
    return not beginning or (beginning.startswith(b"PK") and CONTENTS.encode() in beginning)


def _read(path: Path) -> tuple[list[Passage], str, Vectors | None]:
    """The passages, the embedding model's name ("" for none) and its vectors."""
    try:
        with ZipFile(path) as archive:
            contents = json.loads(archive.read(CONTENTS))
            if contents["version"] > VERSION:
                raise WorkshopError(
                    f"{path} has index format {contents['version']}, and this workshop reads {VERSION}. "
                    "Update the package, or build the index again."
                )
            passages, model = [Passage(**one) for one in contents["passages"]], contents["embedding_model"]
            vectors = read_array(BytesIO(archive.read(VECTORS))) if model else None
        if vectors is not None and (vectors.ndim != 2 or len(vectors) != len(passages)):
            raise ValueError("the vectors do not fit the passages")
        return passages, str(model), vectors
    except OSError as error:
        raise WorkshopError(f"The index {path} cannot be opened: {error.strerror}.") from None
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
        raise WorkshopError(f"{path} is damaged, or is not a saved index. Build the index again.") from None
