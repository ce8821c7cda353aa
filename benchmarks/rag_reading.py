"""Reading long Word, OpenDocument, PDF and HTML files, beside the usual libraries.

python -m benchmarks.rag_reading XQUAD_FOLDER    needs the packages in PEERS, and LibreOffice's `soffice`
"""

import argparse
import re
import subprocess
import tempfile
from copy import deepcopy
from itertools import cycle
from pathlib import Path

from benchmarks.common import best_seconds, load, markdown, save, versions, versions_line
from benchmarks.rag import read_xquad
from workshop.rag import Index, read_documents

PEERS = ["firecrawl-anydoc", "python-docx", "docx2txt", "odfdo", "pypdf", "pypdfium2", "beautifulsoup4"]
SIZES = [107_000, 1_070_000]  # characters for about 30 and 300 pages


def write_word(path, paragraphs, characters):
    """The paragraphs over and over. They are copied, since python-docx appends ever more slowly."""
    import docx

    document = docx.Document()
    for number, text in enumerate(paragraphs):
        add_text(document, number, text)
    *blocks, end = document.element.body
    characters -= sum(map(len, paragraphs))
    for block, length in cycle([(block, len("".join(block.xpath(".//w:t/text()")))) for block in blocks]):
        if (characters := characters - length) < 0:
            break
        end.addprevious(deepcopy(block))
    document.save(path)


def add_text(document, number, text):
    """Headings, tables, and paragraphs in short runs, as editing in Word leaves them."""
    from docx.shared import Pt

    if number % 5 == 0:
        document.add_heading(f"Kapitel {number // 5 + 1}", 2)
    paragraph = document.add_paragraph()
    for place, piece in enumerate(re.findall(".{1,50}", text)):
        run = paragraph.add_run(piece)
        run.font.name, run.font.size, run.italic = "Arial", Pt(10), place % 4 == 3
    if number % 20 == 0:
        for cell in (cell for row in document.add_table(10, 4).rows for cell in row.cells):
            cell.text = f"Akten {number}"


def converted(path, suffix):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", path.parent, path]
    subprocess.run(command, check=True, capture_output=True)
    return path.with_suffix(f".{suffix}")


def peers():
    import anydoc
    import bs4
    import docx
    import docx2txt
    import odfdo
    import pypdf
    import pypdfium2

    def python_docx(path):
        document = docx.Document(path)
        cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
        return [part.text for part in [*document.paragraphs, *cells]]

    return {
        ".docx": {"python-docx": python_docx, "docx2txt": docx2txt.process, "anydoc": anydoc.to_markdown},
        ".odt": {
            "odfdo": lambda path: odfdo.Document(path).get_formatted_text(),
            "anydoc": anydoc.to_markdown,
        },
        ".html": {"Beautiful Soup": lambda path: bs4.BeautifulSoup(path.read_bytes(), "lxml").get_text()},
        ".pdf": {
            "pypdf": lambda path: [page.extract_text() for page in pypdf.PdfReader(path).pages],
            "pypdfium2": lambda path: [
                p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(path)
            ],
        },
    }


def read_and_index(path):
    return Index.build(read_documents(path), keywords_only=True)


def measured(path, pages):
    contenders = {"indexed": read_and_index, "workshop": read_documents} | peers()[path.suffix]
    return {"kind": path.suffix, "pages": pages, "seconds": best_seconds(contenders, path)}


def runs(folder):
    articles = read_xquad(folder, "de")
    paragraphs = [paragraph for document, _ in articles for paragraph in document.text.split("\n\n")]
    for characters in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            write_word(word := Path(scratch) / "long.docx", paragraphs, characters)
            files = [word, *(converted(word, suffix) for suffix in ("odt", "html", "pdf"))]
            pages = len(read_documents(files[-1]))
            yield from (measured(path, pages) for path in files)


def table() -> str:
    results, rows = load("rag_reading"), []
    for run in sorted(results["runs"], key=lambda run: run["kind"]):
        others = dict(run["seconds"])
        indexed, ours = others.pop("indexed"), others.pop("workshop")
        ratios = ", ".join(f"{name} {time / ours:.1f}" for name, time in others.items())
        rows.append([run["kind"], f"{run['pages']:,}", f"{indexed:.3f}", f"{ours:.3f}", ratios])
    header = ["File", "Pages", "Read and indexed", "Read", "Peer's reading time ÷ ours"]
    return f"{markdown(header, rows, 'Reading, in seconds')}\n\n{versions_line(results)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds xquad.de.json")
    folder = parser.parse_args().folder
    save("rag_reading", {"versions": versions(["selectolax", *PEERS]), "runs": list(runs(folder))})
    print(table())


if __name__ == "__main__":
    main()
