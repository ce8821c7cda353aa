"""Small Word and OpenDocument files, written element by element."""

from zipfile import ZipFile

WORD = (
    " ".join(
        f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("r", "mc", "m", "v", "wp", "wps", "a", "dgm", "c")
    )
    + ' xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
)
OPEN_DOCUMENT = " ".join(
    f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("office", "text", "table", "style", "fo", "draw", "svg")
)


def write_word(path, body, **parts):
    """Each further part is linked under its name, as id and as kind."""
    links = "".join(f'<Relationship Id="{name}" Type="x/{name}" Target="{name}.xml"/>' for name in parts)
    with ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {WORD}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, markup in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {WORD}>{markup}</w:{name}>")
    return path


def write_open_document(path, body, styles=""):
    with ZipFile(path, "w") as archive:
        text = f"<office:body><office:text>{body}</office:text></office:body>"
        archive.writestr("content.xml", f"<office:document {OPEN_DOCUMENT}>{text}</office:document>")
        archive.writestr("styles.xml", f"<office:styles {OPEN_DOCUMENT}>{styles}</office:styles>")
    return path


def run(text, formatting=""):
    return f"<w:r><w:rPr>{formatting}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def table(*rows):
    cells = [[text if text.startswith("<") else paragraph(text) for text in row] for row in rows]
    lines = ["".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in cells]
    return f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>"
