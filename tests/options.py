"""What must hold after each of restyle's options, on any document."""

from collections import Counter

import docstyle
from docstyle.api import read
from docstyle.headings.numbers import split_number
from tests import witnesses
from tests.building import docx, p, style

HOUSE = docx(
    p(),
    styles="".join(
        style(
            f"heading {level}",
            f'<rFonts ascii="Georgia" hAnsi="Georgia"/><color 8B1A1A/><sz {40 - 6 * level}/>',
            '<keepNext/><spacing before="300"/>',
        )
        for level in (1, 2, 3)
    ),
)
OPTIONS = {
    "repair": {"repair": True},
    "uniform": {"uniform": True},
    "template": {"template": HOUSE},
    "numbering": {"numbering": True},
    "toc": {"toc": True},
    "track-changes": {"track_changes": True},
    "all, tracked": {
        "repair": True,
        "template": HOUSE,
        "uniform": True,
        "numbering": True,
        "toc": True,
        "track_changes": True,
    },
}


def seen(source):
    return [(block.shown, block.look, block.layout, block.markup, block.line) for block in read(source).blocks]


def faults(path, name):
    """The restyled file, and what is wrong with it."""
    options = OPTIONS[name] | {"allow_protected": True}
    result, found = docstyle.restyle(path, **options), []
    old, new = (read(source).blocks for source in (path, result.data))
    if result.contents:  # only lines of a contents list may go
        lost = Counter("".join(b.shown.split()) for b in old if not b.in_contents) - Counter(
            "".join(b.shown.split()) for b in new
        )
        titles = [split_number(b.shown)[1][:8].casefold() for b in new if b.markup.level]
        found += ["text"] * any(
            not (line[-1].isdigit() or line[-1] in "ivx" or any("".join(t.split()) in line.casefold() for t in titles))
            for line in lost
            if line
        )
    elif ["".join(block.shown.split()) for block in old] != ["".join(block.shown.split()) for block in new]:
        found.append("text")
    elif [a.look for a, b in zip(old, new, strict=True) if not b.markup.level and b.markup.style != "title"] != [
        b.look for b in new if not b.markup.level and b.markup.style != "title"
    ]:
        found.append("the look of body text")
    if options.get("track_changes") and result.changed and seen(witnesses.rejected(result.data)) != seen(path):
        found.append("rejecting")
    if docstyle.restyle(result.data, **options).changed:
        found.append("a second run")
    return result, found
