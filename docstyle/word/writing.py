"""Write heading styles into a package, keeping its look, and verify the result."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from docstyle.word import properties
from docstyle.word.appearance import appearances, neighbours
from docstyle.word.cascade import Cascade
from docstyle.word.formatting import Formatter, paragraph_look, properties_of, run_look
from docstyle.word.heading_styles import TITLE, HeadingStyles
from docstyle.word.paragraphs import Body, Paragraph
from docstyle.word.properties import value
from docstyle.word.reading import line_text
from docstyle.word.splitting import Part, Splitter
from docstyle.word.styles import Layer
from docstyle.word.verification import Shown, snapshot, verify
from docstyle.word.xml import COMPATIBILITY, Element


class Mark(NamedTuple):
    """A paragraph, or a line of one, and the level that it is to have."""

    paragraph: int
    line: int | None
    level: int  # TITLE for the title


class Outcome(NamedTuple):
    element: Element | None  # the paragraph that now has the level, if any
    note: str | None = None  # why it did not get the built-in style


def _twins(body: Body, element: Element) -> list[Element]:
    """A text box is stored twice, for new programs and for old ones, and both copies must change."""
    found = []
    for branch in element.iterancestors(COMPATIBILITY + "Choice"):
        own = list(branch.iter(body.w.p))
        for other in branch.itersiblings("*"):
            theirs = list(other.iter(body.w.p))
            if len(theirs) == len(own):
                found.append(theirs[own.index(element)])
    return found


def _commonest_look(paragraphs: list[Paragraph]) -> Layer:
    """The commonest character formatting, with the commonest layout among the paragraphs that have it."""
    looks = []
    for paragraph in paragraphs:
        weights: Counter[frozenset[tuple[str, properties.Value]]] = Counter({frozenset(): 0})
        for piece in paragraph.pieces:
            weights[frozenset(run_look(piece[1].properties).items())] += piece[2] * len(line_text([piece]))
        looks.append((weights.most_common(1)[0][0], frozenset(paragraph_look(paragraph.format.properties).items())))
    run = Counter(run for run, _ in looks).most_common(1)[0][0]
    layout = Counter(layout for other, layout in looks if other == run).most_common(1)[0][0]
    return Layer(dict(layout), dict(run))


class Writer:
    """Edits the package's trees in memory. `body` is always the reading of their current state."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self._package, self._w = body.package, body.w
        self._shown: list[Shown] = []

    def apply(self, marks: Sequence[Mark]) -> list[Outcome]:
        self._shown = self._shown or snapshot(self.body)
        outcomes, levels = self._split(marks)
        notes = self._restyle(levels) if levels else {}
        return [notes.get(outcome.element, outcome) for outcome in outcomes]

    def _formatter(self, cascade: Cascade) -> Formatter:
        return Formatter(cascade, styles_reload=self._package.has_setting("linkStyles"))

    def _reread(self, splits: dict[Element, list[Part]]) -> None:
        self._package.mark_body_changed()
        self.body = Body(self._package)
        before, self._shown = self._shown, snapshot(self.body)
        verify(before, self._shown, splits)

    def _split(self, marks: Sequence[Mark]) -> tuple[list[Outcome], dict[Element, int]]:
        """Make each marked line a paragraph. Returns what became of each mark, and the level of each paragraph."""
        shown = {item.paragraph.element: item for item in self._shown}
        splitters: dict[Element, Splitter] = {}
        copies: dict[int, list[Element]] = {}
        problems = []
        for index, line, _ in marks:
            paragraph = self.body.paragraphs[index]
            if index not in copies:
                twins = [shown[twin].paragraph for twin in _twins(self.body, paragraph.element)]
                alike = [paragraph, *(twin for twin in twins if _content(twin) == _content(paragraph))]
                copies[index] = [one.element for one in alike]
                splitters |= {one.element: Splitter(self._w, one) for one in alike if line is not None}
            answers = (splitters[element].set_apart(line) for element in copies[index] if line is not None)
            problems.append(next(filter(None, answers), None))
        splits, cuts, formatter = {}, {}, self._formatter(self.body.cascade)
        for element, splitter in splitters.items():
            splits[element], cuts[element] = splitter.split(shown[element].appearance)
            for part in splits[element] if cuts[element] else ():
                formatter.set_paragraph(part.element, shown[element].paragraph, part.properties)
        if any(cuts.values()):
            for (paragraph, appearance, _), (above, _) in zip(
                self._shown, neighbours(self.body.paragraphs), strict=False
            ):
                loses_item = above is not None and cuts.get(self.body.paragraphs[above].element) and paragraph.item
                if loses_item and not cuts.get(paragraph.element) and appearance != paragraph.format.properties:
                    formatter.set_paragraph(paragraph.element, paragraph, appearance)  # no list item above it any more
            self._reread(splits)
        outcomes, levels = [], dict[Element, int]()
        for (index, line, level), problem in zip(marks, problems, strict=True):
            elements = [e if line is None else splits[e][bisect_left(cuts[e], line)].element for e in copies[index]]
            outcomes.append(Outcome(None, problem) if problem else Outcome(elements[0]))
            levels |= dict.fromkeys(() if problem else elements, level)
        return outcomes, levels

    def _restyle(self, levels: dict[Element, int]) -> dict[Element | None, Outcome]:
        """Returns the outcomes of the paragraphs that had to keep their style."""
        old_styles, heading_styles = self.body.cascade.styles, HeadingStyles(self._package)
        targets = [item for item in self._shown if item.paragraph.element in levels]
        notes = {
            item.paragraph.element: "a field refers to its present style"
            for item in targets
            if old_styles.name(item.paragraph.format.style_id) in heading_styles.named_by_fields
        }
        free = [item.paragraph for item in targets if item.paragraph.element not in notes]
        style_ids = {
            level: heading_styles.provide(level, _commonest_look([p for p in free if levels[p.element] == level]))
            for level in sorted({levels[paragraph.element] for paragraph in free})
        }
        formatter = self._formatter(Cascade(self._package))
        restyled: dict[Element, str] = {}
        for paragraph, _, mark in targets:
            style_id = style_ids.get(levels[paragraph.element])
            if style_id and formatter.can_keep_look(
                paragraph, style_id, [mark, *(p[1].properties for p in paragraph.pieces)]
            ):
                if paragraph.element not in notes:
                    restyled[paragraph.element] = style_id
            else:
                notes.setdefault(paragraph.element, "the document's own style of that name would change its look")
        self._format(formatter, restyled, heading_styles)
        for element in notes:
            if levels[element] != TITLE:
                properties.write(
                    self._w, properties_of(self._w, element), {"outlineLvl": value(val=str(levels[element] - 1))}
                )
        if restyled or any(levels[element] != TITLE for element in notes):
            self._reread({})
        return {
            element: Outcome(None if levels[element] == TITLE else element, note) for element, note in notes.items()
        }

    def _format(self, formatter: Formatter, restyled: dict[Element, str], heading_styles: HeadingStyles) -> None:
        paragraphs = self.body.paragraphs
        formats = [
            replace(p.format, style_id=restyled[p.element]) if p.element in restyled else p.format for p in paragraphs
        ]
        for (paragraph, appearance, mark), expected in zip(self._shown, appearances(paragraphs, formats), strict=False):
            wanted = paragraph.format.properties if expected == appearance else appearance
            if paragraph.element in restyled:
                context = formatter.set_paragraph(paragraph.element, paragraph, wanted, restyled[paragraph.element])
                absorbed = (
                    self._character_style(paragraph, heading_styles)
                    if restyled[paragraph.element] in heading_styles.defined
                    else None
                )
                formatter.set_runs(paragraph, mark, context, absorbed)
            elif wanted is not paragraph.format.properties:
                formatter.set_paragraph(paragraph.element, paragraph, wanted)

    def _character_style(self, paragraph: Paragraph, heading_styles: HeadingStyles) -> str | None:
        """The character style that stood in for a heading style, by covering the whole heading."""
        w = self._w
        used = {
            w.value(w.child(piece[3].getparent(), "rPr"), "rStyle") for piece in paragraph.pieces if line_text([piece])
        }
        if len(used) != 1 or paragraph.linked:
            return None
        (style_id,) = used
        return None if self.body.cascade.styles.name(style_id) in heading_styles.named_by_fields else style_id


def _content(paragraph: Paragraph) -> list[str]:
    return [text for text, _, shown, _ in paragraph.pieces if shown]
