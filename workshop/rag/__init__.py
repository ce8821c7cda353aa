"""From documents to an answer that cites them: read, cut into chunks, index, search, answer, check.

index = Index.build(finding_aid())
print(cited_answer("Which box holds the glass negatives?", index))
"""

from workshop.rag.answers import CitedAnswer, check_citations, cited_answer, search_tool
from workshop.rag.chunker import Chunk, chunk_text, chunk_with_offsets, split_sentences
from workshop.rag.index import Index
from workshop.rag.passages import Document, Passage, finding_aid, hls_article, read_documents
from workshop.rag.showing import show_chunks, show_passages

__all__ = [
    "Chunk",
    "CitedAnswer",
    "Document",
    "Index",
    "Passage",
    "check_citations",
    "chunk_text",
    "chunk_with_offsets",
    "cited_answer",
    "finding_aid",
    "hls_article",
    "read_documents",
    "search_tool",
    "show_chunks",
    "show_passages",
    "split_sentences",
]
