"""Small PDFs, written instruction by instruction."""

FONTS = """/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>
/Bold << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold /Encoding /WinAnsiEncoding >>
/Nameless << /Type /Font /Subtype /Type0 /BaseFont /X /Encoding /Identity-H /DescendantFonts [<< /Type /Font
/Subtype /CIDFontType2 /BaseFont /X /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>
>>] >> >>"""
GROUP = "/XObject << /Group 3 0 R >>"  # for a page that draws object 3
PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q "
NAMELESS = f"BT /Nameless 12 Tf 50 500 Td <{'0027004c004800030039004800550044' * 4}> Tj ET "


def lines(text, mode=0):
    shown = "".join(f"({line}) Tj T* " for line in text.splitlines())
    return f"BT /F 12 Tf {mode} Tr 14 TL 50 700 Td {shown}ET "


def write_pdf(path, *pages, annotation="null", catalog="", turn=0):
    """Each page is its drawing instructions. The annotation is object 3, and stands on every page."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        annotation,
    ]
    for drawing in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << {FONTS} {GROUP} >> "
            f"/Rotate {turn} /Annots [3 0 R] /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    text, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    text += f"{table}trailer << /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF"
    path.write_bytes(text.encode("cp1252"))
    return path
