"""The sample paper with its right labels, and the same as a PDF."""

import json

from tests.conftest import SAMPLES

PAPER = SAMPLES / "paper.txt"
LINES = PAPER.read_text("utf-8").splitlines()

_RUNS = """title author affiliation address email sectionHeader bodyText:4 sectionHeader keyword sectionHeader
bodyText:6 listItem:3 bodyText:2 footnote page sectionHeader subsectionHeader bodyText:4 figureCaption
subsectionHeader bodyText:2 equation bodyText:3 sectionHeader bodyText:2 tableCaption table:4 bodyText:2 page
sectionHeader reference:4 page"""
RIGHT = [name for name, _, count in (run.partition(":") for run in _RUNS.split()) for _ in range(int(count or 1))]


def write_labels(path, copies=2):
    path.write_text("".join(json.dumps({"lines": LINES, "labels": RIGHT}) + "\n" for _ in range(copies)))
    return path


def pdf(*pages):
    """Each page is a list of lines: text, size, whether bold, and distance from the top."""
    fonts = "".join(
        f"/F{bold}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for bold, name in enumerate(["Times-Roman", "Times-Bold"])
    )
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        content = "".join(f"BT/F{bold:d} {size} Tf 72 {792 - y} Td({text})Tj ET " for text, size, bold, y in lines)
        page = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(content)}>>stream\n{content}\nendstream"]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")
