"""Draw the README's picture: `python samples/picture.py`. Pages and outlines are LibreOffice's own, from its PDFs."""

import sys
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageDraw, ImageFont

import docstyle

ROOT = Path(__file__).parent.parent
PANE, PAGE, HEIGHT, BAR, GAP = 250, 560, 700, 44, 24


def panel(pdf: Path, caption: str) -> Image.Image:
    picture = Image.new("RGB", (PANE + PAGE, HEIGHT), "#eef1f5")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(16)
    with pypdfium2.PdfDocument(pdf) as document:
        picture.paste(document[0].render(scale=1.08, crop=(38, 0, 38, 45)).to_pil(), (PANE, BAR))
        entries = [(entry.level, entry.get_title()) for entry in document.get_toc()]
    draw.rectangle((0, 0, PANE + PAGE, BAR), "#1f3a5f")
    draw.text((16, 11), caption, "white", ImageFont.load_default(20))
    draw.text((16, BAR + 16), "NAVIGATION", "#566273", ImageFont.load_default(13))
    for row, (level, text) in enumerate(entries or [(0, "No headings")]):
        draw.text((16 + 20 * level, BAR + 48 + 30 * row), text, "#1b2430" if entries else "#a33", font)
    draw.rectangle((0, 0, PANE + PAGE - 1, HEIGHT - 1), outline="#1f3a5f")
    return picture


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    from tests.witnesses import convert

    with tempfile.TemporaryDirectory() as folder:
        files = ROOT / "samples" / "report.docx", Path(folder, "report.restyled.docx")
        docstyle.restyle(*files)
        whole = Image.new("RGB", (2 * (PANE + PAGE) + GAP, HEIGHT), "white")
        for index, (pdf, when) in enumerate(zip(convert(files, folder), ("Before", "After"), strict=True)):
            whole.paste(panel(pdf, f"{when}: {pdf.stem}.docx"), (index * (PANE + PAGE + GAP), 0))
        whole.quantize(128).save(ROOT / "docs" / "before-after.png", optimize=True)
