"""Give a paragraph a style, and exactly the direct formatting that keeps its look."""

from collections.abc import Collection

from docstyle.word import properties
from docstyle.word.cascade import Cascade, RunContext
from docstyle.word.package import Package
from docstyle.word.paragraphs import Paragraph
from docstyle.word.properties import OFF, PARAGRAPH_ORDER, Properties, Value, effective, neutral, overrides, value
from docstyle.word.revisions import Revisions
from docstyle.word.styles import read_layer
from docstyle.word.xml import Element, Names

# The properties that make up a heading's look, and so belong in its style.
_PARAGRAPH_LOOK = ("keepNext", "keepLines", "pageBreakBefore", "widowControl", "pBdr/", "shd", "spacing/", "ind/", "jc")
_RUN_LOOK = {
    "rFonts/ascii", "rFonts/hAnsi", "rFonts/eastAsia", "rFonts/cs", "b", "bCs", "i", "iCs", "caps", "smallCaps",
    "color", "spacing/val", "w", "kern", "sz", "szCs", "u",
}  # fmt: skip
# What a template's or a program's own heading styles usually set.
USUAL_PARAGRAPH = ("keepNext", "keepLines", "pageBreakBefore", "jc", "spacing/before", "spacing/after", "ind/left")
USUAL_RUN = ("rFonts/ascii", "rFonts/hAnsi", "b", "bCs", "i", "iCs", "caps", "color", "sz", "szCs")
# Programs disagree on how far these inherit one by one, so each bundle is written or removed whole.
_BUNDLES = {
    "ind/": ("ind/left", "ind/firstLine"),
    "pBdr/": (),
    "spacing/line": ("spacing/line", "spacing/lineRule"),
    "spacing/before": ("spacing/before",),
    "spacing/after": ("spacing/after",),
}


def paragraph_look(found: Properties) -> Properties:
    return {key: content for key, content in found.items() if key.startswith(_PARAGRAPH_LOOK)}


def run_look(found: Properties) -> Properties:
    return {key: content for key, content in found.items() if key in _RUN_LOOK}


def stated(wanted: Properties, keys: Collection[str]) -> Properties:
    """The wanted value of each key, defaults included."""
    return {key: content for key in keys if (content := wanted.get(key, neutral(key))) is not None}


def paragraph_overrides(base: Properties, wanted: Properties, also: Collection[str] = ()) -> Properties:
    needed = overrides(base, wanted) | stated(wanted, also)
    for prefix, members in _BUNDLES.items():
        if any(key.startswith(prefix) for key in needed):
            needed |= stated(wanted, [*members, *(key for key in wanted if key.startswith(prefix))])
    return needed


def _changes(
    direct: Properties, needed: Properties, wanted: Properties, spare: Collection[str]
) -> dict[str, Value | None]:
    """Besides what is needed, remove what is `spare` or no longer wanted."""
    shown = effective(direct)
    removed = {key: None for key in direct if key not in needed and (key in spare or shown.get(key) != wanted.get(key))}
    return {**removed, **{key: content for key, content in needed.items() if direct.get(key) != content}}


def _has_bare_line_rule(found: Properties) -> bool:
    return "spacing/lineRule" in found and "spacing/line" not in found


def properties_of(w: Names, paragraph: Element) -> Element:
    return w.ensure(paragraph, "pPr", ("pPr", "*"))


class Formatter:
    def __init__(self, cascade: Cascade, package: Package, revisions: Revisions) -> None:
        self._cascade, self._w, self._package, self._revisions = cascade, cascade.w, package, revisions
        self._styles_reload = package.has_setting("linkStyles")  # Word then takes the styles from its template

    def _holder(self, paragraph: Element, source: Paragraph) -> Element:
        """Its pPr, about to be changed."""
        self._package.mark_changed(paragraph)
        self._revisions.remember(paragraph, source.format.properties)
        return properties_of(self._w, paragraph)

    def set_level(self, paragraph: Paragraph, level: int) -> None:
        properties.write(self._w, self._holder(paragraph.element, paragraph), {"outlineLvl": value(val=str(level - 1))})

    def can_keep_look(self, paragraph: Paragraph, mark: Properties, style_id: str) -> bool:
        """A few properties, such as a frame or a text effect, cannot be turned off once a style sets them."""
        style, run_formats = (
            self._cascade.styles.layer(style_id),
            [mark, *(it[1].properties for it in paragraph.pieces)],
        )
        pairs = [(style.paragraph, paragraph.format.properties), *((style.run, found) for found in run_formats)]
        return all(key in found or neutral(key) is not None for given, found in pairs for key in given)

    def set_paragraph(
        self, element: Element, source: Paragraph, wanted: Properties, style_id: str | None = None
    ) -> RunContext:
        """Make `element`, which is `source` or a part of it, look as `wanted`, in a new style if one is given."""
        w, cascade, table = self._w, self._cascade, source.place.table
        holder = self._holder(element, source)
        if style_id is not None:
            properties.write(w, holder, {"pStyle": value(val=style_id) if style_id else None, "outlineLvl": None})
        direct = properties.read(w, holder)
        frame: Properties = {
            key: direct.pop(key) for key in ("pStyle", "outlineLvl", "numPr/numId", "numPr/ilvl") if key in direct
        }
        number = {key: wanted.get(key, OFF) for key in ("numPr/numId", "numPr/ilvl")}
        base = cascade.resolve_paragraph(frame, table)
        pinned: list[str] = []
        if any(base.properties.get(key, OFF) != content for key, content in number.items()):
            properties.write(w, holder, number)
            frame |= number
            base = cascade.resolve_paragraph(frame, table)
            pinned += _BUNDLES["ind/"]  # programs disagree on whose indent wins when a number is added or cancelled
        elif frame.get("numPr/numId") == OFF:
            pinned += _BUNDLES["ind/"]
        spare: set[str] = set()
        if style_id is not None:
            if self._ignores_styles(source):
                pinned += [*USUAL_PARAGRAPH, *paragraph_look(wanted)]
            elif w.child(holder, "pPrChange") is None and not self._revisions.tracking:  # or the style may go again
                spare = set(paragraph_look(direct))
            # Google Docs writes a line rule without an amount, which LibreOffice takes as single spacing.
            if _has_bare_line_rule(direct):
                spare.discard("spacing/lineRule")
            elif _has_bare_line_rule(read_layer(w, cascade.styles.elements.get(style_id)).paragraph):
                pinned += _BUNDLES["spacing/line"]
        spare -= {
            key
            for key in spare
            if key in cascade.table_layer(table).paragraph or (base.list_id and key.startswith("ind/"))
        }
        properties.write(
            w, holder, _changes(direct, paragraph_overrides(base.properties, wanted, pinned), wanted, spare)
        )
        return base.runs

    def _ignores_styles(self, paragraph: Paragraph) -> bool:
        """Whether its look may not rest on a style. LibreOffice applies none inside a shape."""
        return self._styles_reload or paragraph.place.boxed

    def set_runs(self, paragraph: Paragraph, mark: Properties, context: RunContext, absorbed: str | None) -> None:
        """Give each run its format in the new `context`. The character style `absorbed` is no longer needed."""
        runs = {next(element.iterancestors()): it.properties for _, it, _, element in paragraph.pieces}
        for run, wanted in runs.items():
            self._set_run(paragraph, run, wanted, context, absorbed)
        self.set_mark(paragraph, mark, context, absorbed)

    def set_mark(
        self, paragraph: Paragraph, wanted: Properties, context: RunContext, absorbed: str | None = None
    ) -> None:
        self._set_run(paragraph, properties_of(self._w, paragraph.element), wanted, context, absorbed)

    def _set_run(
        self, paragraph: Paragraph, run: Element, wanted: Properties, context: RunContext, absorbed: str | None
    ) -> None:
        w, pin = self._w, self._ignores_styles(paragraph)
        revised = w.child(paragraph.holder, "pPrChange"), w.child(w.child(run, "rPr"), "rPrChange")
        may_remove = not (pin or self._revisions.tracking) and revised == (None, None)
        direct = properties.read(w, w.child(run, "rPr"))
        frame = {"rStyle": direct.pop("rStyle")} if "rStyle" in direct else {}
        changes: dict[str, Value | None] = {}
        if may_remove and frame and frame["rStyle"].get() == absorbed:
            frame, changes = {}, {"rStyle": None}
        needed = overrides(self._cascade.resolve_run(frame, context), wanted)
        if pin:
            needed |= stated(wanted, [*USUAL_RUN, *run_look(wanted)])
        contested = context.table.keys() | self._cascade.character_layer(frame).keys()
        changes |= _changes(direct, needed, wanted, run_look(direct).keys() - contested if may_remove else ())
        if changes:
            self._revisions.remember(run)
            run_holder = w.ensure(run, "rPr", PARAGRAPH_ORDER if run.tag == w.pPr else (w.math + "rPr", "rPr", "*"))
            properties.write(w, run_holder, changes)
            if not len(run_holder):
                run.remove(run_holder)
