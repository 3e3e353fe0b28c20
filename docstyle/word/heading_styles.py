"""Find Word's built-in Heading and Title styles, and define those that a document does not use yet."""

import re

from docstyle.word import properties
from docstyle.word.formatting import USUAL_PARAGRAPH, USUAL_RUN, paragraph_look, paragraph_overrides, run_look, stated
from docstyle.word.package import Package
from docstyle.word.properties import Properties, effective, overrides, value
from docstyle.word.styles import Layer, Styles, read_layer
from docstyle.word.xml import Element

TITLE = 0  # in place of a level

_STYLE_ORDER = (
    "name", "aliases", "basedOn", "next", "link", "autoRedefine", "hidden", "uiPriority", "semiHidden",
    "unhideWhenUsed", "qFormat", "*", "pPr", "rPr", "tblPr", "trPr", "tcPr", "tblStylePr",
)  # fmt: skip
_STYLEREF = re.compile(r'\bSTYLEREF\s+(?:"([^"]+)"|([^\s\\]+))', re.IGNORECASE)
_CONTENTS_STYLES = re.compile(r'\bTOC\b[^\n]{0,200}?\\t\s*"([^"]+)"', re.IGNORECASE)


def style_name(level: int) -> str:
    return "Title" if level == TITLE else f"heading {level}"


class HeadingStyles:
    def __init__(self, package: Package) -> None:
        self._package, self._w = package, package.names
        w, stories = package.names, package.stories()
        self._used = {reference.get(w.val, "") for story in stories for reference in story.iter(w.pStyle, w.rStyle)}
        codes = "".join(
            "\n"
            if part.tag == w.fldChar
            else f"\n{part.get(w.instr)}\n"
            if part.tag == w.fldSimple
            else part.text or ""
            for story in stories
            for part in story.iter(w.instrText, w.fldSimple, w.fldChar)
        )
        names = [quoted or bare for quoted, bare in _STYLEREF.findall(codes)]
        names += [name for listing in _CONTENTS_STYLES.findall(codes) for name in re.split("[,;]", listing)]
        self.named_by_fields = {name.strip().lower() for name in names}
        self.defined: set[str] = set()

    def _styles(self) -> Styles:
        return Styles(self._w, self._package.part("styles"))

    def provide(self, level: int, look: Layer) -> str | None:
        """The id of the level's style, which takes `look` unless it is in use. None if its name is taken."""
        styles, name = self._styles(), style_name(level).lower()
        style_id = styles.named(name)
        if style_id is None and any(styles.name(other) == name for other in styles.elements):
            return None
        outline = {} if level == TITLE else {"outlineLvl": value(val=str(level - 1))}
        if style_id is not None and (
            style_id in self._used or style_id in styles.chain(styles.default_paragraph, "paragraph")
        ):
            if outline and styles.layer(style_id).paragraph.get("outlineLvl") != outline["outlineLvl"]:
                self._package.edit("styles")
                self._write(styles.elements[style_id], Layer(outline, {}))
            return style_id
        self._package.edit("styles")
        if style_id is None:
            style_id = self._create(style_name(level))
        else:
            self._detach(style_id)
        self._define(style_id, look, outline)
        self.defined.add(style_id)
        return style_id

    def _create(self, name: str) -> str:
        w, style_id = self._w, name.title().replace(" ", "")
        taken = {other.lower() for other in self._styles().elements.keys() | self._used}
        while style_id.lower() in taken:
            style_id += "0"
        style = w.add(self._package.edit("styles"), "style", type="paragraph", styleId=style_id)
        w.add(style, "name", val=name)
        w.add(style, "uiPriority", val="10" if name == "Title" else "9")
        return style_id

    def _set(self, style: Element, name: str, content: str) -> None:
        self._w.ensure(style, name, _STYLE_ORDER).set(self._w.val, content)

    def _write(self, style: Element, layer: Layer) -> None:
        for name, entries in (("pPr", layer.paragraph), ("rPr", layer.run)):
            if entries:
                properties.write(self._w, self._w.ensure(style, name, _STYLE_ORDER), entries)

    def _detach(self, style_id: str) -> None:
        """Free a style of what depends on it: styles based on it keep their look, and lists let go of it."""
        w, styles = self._w, self._styles()
        style = styles.elements[style_id]
        root = self._package.edit("styles")
        root[:] = [other for other in root if other is style or other.get(w.styleId) != style_id]  # earlier definitions
        own, parent = read_layer(w, style), w.value(style, "basedOn")
        for child_id, child in styles.elements.items():
            if child is not style and w.value(child, "basedOn") == style_id and styles.kind(child_id) == "paragraph":
                self._write(child, own.under(read_layer(w, child)))
                w.remove(child, "basedOn")
                if parent:
                    self._set(child, "basedOn", parent)
        numbering = self._package.part("numbering")
        for reference in [] if numbering is None else list(numbering.iter(w.pStyle)):
            if reference.get(w.val) == style_id:
                self._package.edit("numbering")
                w.remove(reference.getparent(), "pStyle")

    def _define(self, style_id: str, look: Layer, outline: Properties) -> None:
        w, styles = self._w, self._styles()
        style, normal = styles.elements[style_id], styles.default_paragraph
        base = styles.defaults.under(styles.layer(normal))
        # Without a parent, LibreOffice fills in whatever is not stated from its own heading styles.
        run = overrides(run_look(effective(base.run)), look.run) | stated(look.run, () if normal else USUAL_RUN)
        paragraph = paragraph_overrides(
            paragraph_look(effective(base.paragraph)), look.paragraph, () if normal else USUAL_PARAGRAPH
        )
        style.attrib.pop(w.customStyle, None)
        w.remove(style, "basedOn", "next", "pPr", "rPr", "autoRedefine", "hidden", "semiHidden")
        if normal:
            self._set(style, "basedOn", normal)
            self._set(style, "next", normal)
        w.ensure(style, "qFormat", _STYLE_ORDER)
        self._write(style, Layer(paragraph | outline, run))
        partner_id = w.value(style, "link")
        if styles.kind(partner_id) == "character":
            partner = styles.elements[partner_id]
            if any(partner_id in styles.chain(used, "character") for used in self._used):
                w.remove(style, "link")  # or Word would give the partner's text the new look
                w.remove(partner, "link")
            else:
                w.remove(partner, "rPr")
                self._write(partner, Layer({}, run))
