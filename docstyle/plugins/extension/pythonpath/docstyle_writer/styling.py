"""Apply heading styles as one step to undo. Writer drops direct formatting with the old style, so it is put back."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import groupby
from typing import Any

from com.sun.star.lang import IllegalArgumentException

from docstyle_writer.paragraphs import items

_PARAGRAPH_BREAK = 0  # com.sun.star.text.ControlCharacter
_LOOK = re.compile(r"Char|Para|Fill(Style|Color)$|(Left|Right|Top|Bottom)Border|BreakType|PageDescName|WritingMode")
_NOT_LOOK = re.compile(
    r"StyleName|GrabBag|Relative$|CharProp|CharDiff|Chapter|Graphic|UserDefined|Attributes|IsNumbering"
)
_NUMBER = (
    "NumberingStyleName",
    "ListId",
    "NumberingLevel",
    "NumberingIsNumber",
    "ParaIsNumberingRestart",
    "NumberingStartValue",
)


def _look_names(part: Any) -> list[str]:
    names = (it.Name for it in part.PropertySetInfo.Properties if not it.Attributes & 16)  # 16 is read-only
    return sorted(name for name in names if _LOOK.match(name) and not _NOT_LOOK.search(name))


def _values(part: Any, names: Any) -> dict[str, Any]:
    return dict(zip(names, part.getPropertyValues(tuple(names))))


def _restore(part: Any, before: dict[str, Any]) -> None:
    now = _values(part, before)
    for name, value in before.items():
        if value is not None and now[name] != value and part.getPropertyValue(name) != value:
            with suppress(IllegalArgumentException):  # Writer reports a few "none" values that it does not accept
                part.setPropertyValue(name, value)


def _keep_spacing(paragraph: Any) -> None:
    """Space that is dropped between paragraphs of one style would open once this one has another."""
    for end, step, own, theirs in (
        ("Start", "gotoPreviousParagraph", "Top", "Bottom"),
        ("End", "gotoNextParagraph", "Bottom", "Top"),
    ):
        cursor = paragraph.Text.createTextCursorByRange(getattr(paragraph, end))
        if getattr(cursor, step)(False) and cursor.ParaStyleName == paragraph.ParaStyleName:
            for part, side in ((paragraph, own), (cursor, theirs)):
                if part.ParaContextMargin:
                    part.setPropertyValue(f"Para{side}Margin", 0)


def _restyle(paragraph: Any, style: str, names: list[str]) -> None:
    _keep_spacing(paragraph)
    portions = [portion for portion in items(paragraph) if portion.String]
    characters = [_values(portion, [name for name in names if name.startswith("Char")]) for portion in portions]
    look, label = _values(paragraph, names), paragraph.ListLabelString
    number = {name: paragraph.getPropertyValue(name) for name in _NUMBER}
    paragraph.ParaStyleName = style
    if paragraph.ListId != number["ListId"] or paragraph.ListLabelString != label:  # chapter numbering has taken it
        paragraph.NumberingStyleName = number["NumberingStyleName"]
        for name in _NUMBER if number["NumberingStyleName"] else ():
            if paragraph.getPropertyValue(name) != number[name]:
                paragraph.setPropertyValue(name, number[name])
    _restore(paragraph, look)
    for portion, before in zip(portions, characters):
        _restore(portion, before)


def _breaks(paragraph: Any) -> list[Any]:
    """A cursor over each line break."""
    found = []
    for portion in items(paragraph):
        for match in re.finditer("\n", portion.String if portion.TextPortionType in ("Text", "LineBreak") else ""):
            cursor = paragraph.Text.createTextCursorByRange(portion.Start)
            cursor.goRight(len(portion.String[: match.start()].encode("utf-16-le")) // 2, False)
            cursor.goRight(1, True)
            found.append(cursor)
    return found


def _around(position: Any) -> Any:
    """The whole paragraph at a position."""
    cursor = position.Text.createTextCursorByRange(position)
    cursor.gotoStartOfParagraph(False)
    cursor.gotoEndOfParagraph(True)
    return next(items(cursor))


def _cut(cursor: Any) -> None:
    """Turn a line break into the end of a paragraph, leaving both lines where they are."""
    margin = _around(cursor.Start).ParaLeftMargin
    cursor.String = ""
    cursor.Text.insertControlCharacter(cursor, _PARAGRAPH_BREAK, False)
    after = _around(cursor.End)
    back = cursor.Text.createTextCursorByRange(after.Start)
    back.goLeft(1, False)
    _around(back).ParaBottomMargin = 0
    if after.NumberingStyleName:
        after.NumberingIsNumber = False
    after.ParaTopMargin, after.ParaFirstLineIndent, after.ParaLeftMargin = 0, 0, margin


def _set_apart(paragraph: Any, lines: list[dict[str, Any]]) -> list[Any]:
    """A paragraph for each line, or None where the line is not as docstyle read it."""
    breaks, texts = _breaks(paragraph), paragraph.String.split("\n")
    worded = [number for number, text in enumerate(texts) if text.strip()]
    found, cuts = [], set()
    for line in lines:
        number = line["line"]
        if len(breaks) + 1 != len(texts) or number >= len(texts) or texts[number].split() != line["text"].split():
            found.append(None)
            continue
        cuts |= {number - 1} if number > worded[0] else set()
        cuts |= {number} if number < worded[-1] else set()
        inside = paragraph.Text.createTextCursorByRange(breaks[number - 1].End if number else paragraph.Start)
        inside.goRight(1, False)
        found.append(inside)
    for number in sorted(cuts, reverse=True):
        _cut(breaks[number])
    for inside in filter(None, found):
        inside.goLeft(1, False)
    return [inside and _around(inside) for inside in found]


def apply(document: Any, paragraphs: list[Any], lines: list[dict[str, Any]]) -> list[str]:
    """Returns the text of the lines that had to be left."""
    wanted = [line for line in lines if line["level"] == 0 or line["level"] != line["styledLevel"]]
    left = [line["text"] for line in wanted if line["target"] is None]
    undo, names = document.UndoManager, _look_names(paragraphs[0])
    undo.enterUndoContext("Apply heading styles")
    document.lockControllers()
    try:
        for target, group in groupby(
            (line for line in wanted if line["target"] is not None), lambda line: line["target"]
        ):
            own = list(group)
            parts = [paragraphs[target]] if own[0]["line"] is None else _set_apart(paragraphs[target], own)
            for line, paragraph in zip(own, parts):
                style = f"Heading {line['level']}" if line["level"] else "Title"
                if paragraph is None:
                    left.append(line["text"])
                elif paragraph.ParaStyleName != style:
                    _restyle(paragraph, style, names)
                    if paragraph.OutlineLevel != line["level"]:
                        paragraph.OutlineLevel = line["level"]
    finally:
        document.unlockControllers()
        undo.leaveUndoContext()
    return left
