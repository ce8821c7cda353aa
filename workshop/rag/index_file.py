"""A saved index is one zip file: `index.json` holds the passages, and `vectors.npy` their vectors, if any."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy

from workshop.errors import WorkshopError
from workshop.files import replacing
from workshop.models.embeddings import Vectors
from workshop.rag.passages import Passage

VERSION = 1
CONTENTS, VECTORS = "index.json", "vectors.npy"


def write(path: Path, passages: Sequence[Passage], model: str, vectors: Vectors | None) -> None:
    contents = {"version": VERSION, "embedding_model": model, "passages": list(map(vars, passages))}
    try:
        if path.exists() and not _is_index(path):
            raise WorkshopError(f"{path} exists and is not a saved index. Choose another name.")
        with replacing(path) as draft, ZipFile(draft, "w") as archive:
            archive.writestr(CONTENTS, json.dumps(contents))
            if vectors is not None:
                with archive.open(VECTORS, "w", force_zip64=True) as file:
                    numpy.save(file, vectors)
    except OSError as error:
        raise WorkshopError(f"The index cannot be saved as {path}: {error.strerror}.") from None


def _is_index(path: Path) -> bool:
    """Also a damaged or empty one. A zip file names its first entry within its first bytes."""
    with path.open("rb") as file:
        beginning = file.read(64)
    return not beginning or (beginning.startswith(b"PK") and CONTENTS.encode() in beginning)


def read(path: Path) -> tuple[list[Passage], str, Vectors | None]:
    """The passages, the embedding model's name ("" for none) and its vectors."""
    try:
        with ZipFile(path) as archive:
            contents = json.loads(archive.read(CONTENTS))
            if contents["version"] > VERSION:
                raise WorkshopError(
                    f"{path} has index format {contents['version']}, and this workshop reads {VERSION}. "
                    "Update the package, or build the index again."
                )
            passages = [Passage(**fields) for fields in contents["passages"]]
            model = str(contents["embedding_model"])
            return passages, model, _vectors(archive, len(passages)) if model else None
    except OSError as error:
        raise WorkshopError(f"The index {path} cannot be opened: {error.strerror}.") from None
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
        raise WorkshopError(f"{path} is damaged, or is not a saved index. Build the index again.") from None


def _vectors(archive: ZipFile, count: int) -> Vectors:
    with archive.open(VECTORS) as file:
        vectors: Vectors = numpy.lib.format.read_array(file, allow_pickle=False)
    if vectors.ndim != 2 or len(vectors) != count:
        raise ValueError("the vectors do not fit the passages")
    return vectors
