"""Small PDFs, set line by line in the standard fonts."""

import io
import textwrap
from random import Random
from typing import NamedTuple

WIDTH, HEIGHT, MARGIN = 595, 842, 60
FONTS = {"roman": "Times-Roman", "bold": "Times-Bold", "italic": "Times-Italic"}
VOCABULARY = """river bank pump crew sandbag water level night morning field bridge gauge channel rain meadow sluice
rose held moved reached filled fell crossed measured the the the a of and under beside after before"""
WORDS = VOCABULARY.split()


class Text(NamedTuple):
    """`y` is the baseline's distance from the top. `runs` may be a string, or pairs of a font and a string."""

    runs: object
    x: float
    y: float
    size: float = 10
    font: str = "roman"
    turned: bool = False


def _string(text):
    return b"<" + text.encode("cp1252").hex().encode() + b">"


def _drawn(text):
    runs = [(text.font, text.runs)] if isinstance(text.runs, str) else text.runs
    shown = b"".join(b"/%s %g Tf %s Tj " % (font.encode(), text.size, _string(words)) for font, words in runs)
    return b"BT %s %g %g Tm %s ET\n" % (b"0 1 -1 0" if text.turned else b"1 0 0 1", text.x, HEIGHT - text.y, shown)


def pdf(*pages, bookmarks=(), trailer=""):
    """A page is a list of `Text` or raw operators. A bookmark is a level, a title and a page from 1."""
    fonts = "".join(f"/{k}<</Type/Font/Subtype/Type1/BaseFont/{v}/Encoding/WinAnsiEncoding>>" for k, v in FONTS.items())
    kids, first_mark = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages))), 4 + 2 * len(pages)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/Resources<</Font<<{fonts}>>>>>>".encode(),
        b"<</First %d 0 R>>" % first_mark if bookmarks else b"<<>>",
    ]
    for page in pages:
        content = b"".join(it if isinstance(it, bytes) else _drawn(it) for it in page)
        box = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]/Contents {len(objects) + 2} 0 R>>"
        objects += [box.encode(), b"<</Length %d>>stream\n%s\nendstream" % (len(content), content)]
    for index, (level, title, page) in enumerate(bookmarks):
        later = [(it[0], first_mark + n) for n, it in enumerate(bookmarks) if n > index]
        sibling = next((it for it in later if it[0] <= level), (0, 0))
        links = b"/First %d 0 R" % later[0][1] if later and later[0][0] > level else b""
        links += b"/Next %d 0 R" % sibling[1] if sibling[0] == level else b""
        objects.append(b"<</Title%s/Dest[%d 0 R/Fit]%s>>" % (_string(title), 2 + 2 * page, links))
    out, offsets = io.BytesIO(), []
    out.write(b"%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        offsets.append(out.tell())
        out.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
    start, size = out.tell(), len(objects) + 1
    out.write(b"xref\n0 %d\n0000000000 65535 f \n" % size + b"".join(b"%010d 00000 n \n" % it for it in offsets))
    out.write(f"trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{start}\n%%EOF\n".encode())
    return out.getvalue()


def prose(seed, sentences=4):
    chance = Random(seed)
    return " ".join(
        " ".join(chance.choices(WORDS, k=chance.randint(9, 18))).capitalize() + "." for _ in range(sentences)
    )


def typeset(parts, columns=1, head=None, bottom=HEIGHT - 70):
    """Pages from paragraphs, and from headings given as a level and words. Level 0 is the title."""
    width = (WIDTH - 2 * MARGIN - 20 * (columns - 1)) / columns
    pages, column, y = [[]], 0, 80
    for part in parts:
        level, words = (None, part) if isinstance(part, str) else part
        size, font = (10, "roman") if level is None else ((18, 13, 11)[level], "bold")
        lines = textwrap.wrap(words, int(width / size / (0.44 if level is None else 0.52)))
        y += 6 if level is None else 14
        for index, line in enumerate(lines):
            if y + (50 if level and not index else 0) > bottom:
                column, y = (column + 1) % columns, 80
                pages += [[]] * (column == 0)
            y += 1.2 * size
            pages[-1].append(Text(line, MARGIN + column * (width + 20), y, size, font))
    for number, page in enumerate(pages if head else (), 1):
        page += [Text(head, MARGIN, 45, 9, "italic"), Text(str(number), WIDTH / 2, HEIGHT - 35)]
    return pages


PAPER = [
    (0, "Floods on the Lower Meadow"),
    (1, "Abstract"),
    prose(0),
    (1, "1 Introduction"),
    *(prose(n, 7) for n in range(1, 6)),
    (1, "2 Methods"),
    prose(6),
    (2, "2.1 Gauges along the northern channel and the sluices that feed it in the wet half of the year"),
    *(prose(n, 7) for n in range(7, 12)),
    (2, "2.2 Pumps"),
    *(prose(n, 7) for n in range(12, 16)),
    (1, "3 Results"),
    *(prose(n, 7) for n in range(16, 22)),
    (1, "4 Conclusions"),
    prose(22),
    (1, "References"),
    *(f"[{n}] A. Reed and B. Marsh. {prose(n, 1)} Wetland Notes, {n}, pp. 1{n}-2{n}, 200{n}." for n in range(1, 8)),
]
HEADINGS = [part for part in PAPER[1:] if not isinstance(part, str)]
