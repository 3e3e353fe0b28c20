"""More training documents from those at hand: the same text and outline, as another author might have set it."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from docstyle.document import Block, Cell, Document, Layout, Look, Markup
from docstyle.headings.levels import depths
from docstyle.training.examples import Example

_TYPED_NUMBER = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.|[A-Za-z][.)])\s+(?=\S)")
_NUMBER_SERIES = ("1.", "1.", "1)", "A.", "a)", "I.")


def _with_blocks(example: Example, blocks: Iterable[Block]) -> Example:
    return replace(example, document=Document(tuple(blocks)))


def _heading_depths(example: Example) -> dict[tuple[int, int | None], int]:
    places = [(entry.paragraph, entry.line) for entry in example.headings]
    return dict(zip(places, depths([entry.level for entry in example.headings]), strict=True))


def _each_heading(example: Example, edit: Callable[[Block, int], Block]) -> Example:
    depth = _heading_depths(example)
    blocks = example.document.blocks
    return _with_blocks(
        example,
        (edit(b, depth[b.paragraph, b.line]) if b.text and (b.paragraph, b.line) in depth else b for b in blocks),
    )


def unstyled(example: Example, chance: random.Random, share: float = 1.0) -> Example:
    """As if the author had formatted by hand: all headings, or a share of them."""
    keep_next, keep_contents = chance.random() < 0.25, share < 1 or chance.random() < 0.3

    def edit(block: Block) -> Block:
        if (block.markup.level or block.markup.style in ("title", "subtitle")) and chance.random() < share:
            layout = block.layout._replace(keep_next=block.layout.keep_next and keep_next)
            return replace(block, markup=Markup(), layout=layout, in_contents_target=False)
        return block

    return _with_blocks(
        example, (edit(block) for block in example.document.blocks if keep_contents or not block.in_contents)
    )


def styled(example: Example, chance: random.Random) -> Example:
    """With heading styles down to some level, as after restyling."""
    deepest = chance.choice((1, 2, 9, 9))
    return _each_heading(
        example,
        lambda b, depth: (
            replace(b, markup=Markup(f"heading {depth}", depth)) if depth <= deepest and b.line is None else b
        ),
    )


def excerpt(example: Example, chance: random.Random) -> Example:
    """A few sections, with or without what comes before the first heading."""
    blocks, depth = example.document.blocks, _heading_depths(example)
    starts = [index for index, block in enumerate(blocks) if (block.paragraph, block.line) in depth]
    if len(starts) < 4:
        return example
    first = chance.randrange(len(starts) - 2)
    top = depth[blocks[starts[first]].paragraph, blocks[starts[first]].line]
    wanted = starts[first + 1 : first + 1 + chance.randint(3, 25)]
    end = next((i for i in wanted if depth[blocks[i].paragraph, blocks[i].line] < top), wanted[-1])
    front = blocks[: starts[0]] if starts[0] < 12 and chance.random() < 0.7 else ()
    return _with_blocks(example, (*front, *blocks[starts[first] : end]))


def headless(example: Example, chance: random.Random) -> Example:
    """The text of a few sections without their headings."""
    part = excerpt(example, chance)
    gone = {entry.paragraph for entry in (*part.headings, *part.maybe)}
    return _with_blocks(part, (block for block in part.document.blocks if block.paragraph not in gone))


def _body(blocks: Sequence[Block]) -> Block:
    """A typical paragraph of body text."""
    longest = sorted(blocks, key=lambda block: (block.cell is None, len(block.text)))[-9:]
    return max(longest, key=lambda block: sum(other.look == block.look for other in longest))


def _dress(blocks: Sequence[Block], model: Block, own_body: Block) -> Callable[[Block], Block]:
    """Sets a heading as `model` stands out from the body of `blocks`."""
    body, own = _body(blocks), own_body.look
    look = model.look._replace(
        size=round(2 * own.size * model.look.size / body.look.size) / 2,
        font=own.font if model.look.font == body.look.font else model.look.font,
        color=own.color if model.look.color == body.look.color else model.look.color,
    )
    layout = Layout(
        *(
            mine if theirs == usual else theirs
            for mine, theirs, usual in zip(own_body.layout, model.layout, body.layout, strict=True)
        )
    )
    upper, colon = model.text.isupper(), ":" if model.text.endswith(":") else ""

    def edit(block: Block) -> Block:
        text = block.text.upper() if upper else block.text.capitalize() if block.text.isupper() else block.text
        return replace(
            block, text=text if text[-1] in ".?!" else text.rstrip(":") + colon, look=look, first_look=look, look_share=1.0,
            bold_share=float(look.bold), layout=layout, markup=Markup(), blanks_before=model.blanks_before,
            new_page=block.new_page and model.new_page,
        )  # fmt: skip

    return edit


def redressed(example: Example, donor: Example, chance: random.Random) -> Example:
    """With each level's headings set the way that the donor's author set theirs."""
    depth, models = _heading_depths(donor), dict[int, list[Block]]()
    for block in donor.document.blocks:
        if block.text and (block.paragraph, block.line) in depth:
            models.setdefault(depth[block.paragraph, block.line], []).append(block)
    own_body = _body(example.document.blocks)
    dresses = [_dress(donor.document.blocks, chance.choice(models[level]), own_body) for level in sorted(models)]
    dresses += _plain_dresses(own_body, chance)
    return _each_heading(example, lambda block, level: dresses[min(level, len(dresses)) - 1](block))


def _plain_dresses(body: Block, chance: random.Random) -> list[Callable[[Block], Block]]:
    """For levels deeper than the donor has: the size of body text, and one kind of emphasis."""
    looks: list[Look] = [body.look._replace(underline=True), body.look._replace(italic=True)]
    looks.insert(chance.randrange(2), body.look._replace(bold=True, italic=True))
    return [
        _dress([body], replace(body, look=look, text="", blanks_before=chance.randrange(2)), body) for look in looks
    ]


def unnumbered(example: Example, chance: random.Random) -> Example:
    shallowest = chance.choice((1, 1, 2, 3))
    return _each_heading(
        example,
        lambda b, depth: replace(b, text=_TYPED_NUMBER.sub("", b.text), item=None) if depth >= shallowest else b,
    )


def numbered(example: Example, chance: random.Random) -> Example:
    """With typed numbers on some levels: 2.1, or a series of its own for each level."""
    from docstyle import numerals

    counts, series = [0] * 10, chance.sample(sorted(set(_NUMBER_SERIES)), 3)
    dotted, first = chance.random() < 0.6, chance.choice((1, 1, 1, 2))
    last = first + chance.randrange(3)

    def edit(block: Block, depth: int) -> Block:
        counts[depth:] = [counts[depth] + 1] + [0] * (9 - depth)
        text = _TYPED_NUMBER.sub("", block.text)
        if first <= depth <= last:
            (kind, closing), count = series[depth - first], counts[depth]
            letter = numerals.lettered(numerals.LATIN, count)
            symbol = {"1": str(count), "a": letter, "A": letter.upper(), "I": numerals.roman(count).upper()}[kind]
            text = f"{'.'.join(map(str, counts[first : depth + 1])) if dotted else symbol + closing} {text}"
        return replace(block, text=text, item=None)

    return _each_heading(example, edit)


def bannered(example: Example) -> Example:
    """With each top-level heading in a table of one shaded cell."""
    return _each_heading(
        example,
        lambda b, depth: (
            replace(b, cell=Cell(10**6 + b.paragraph, 0, 0, 1, 1, b.paragraph > 0))
            if depth == 1 and not b.cell and b.line is None
            else b
        ),
    )


def joined(example: Example) -> Example:
    """With each heading and the text after it in one paragraph, parted by a line break."""
    blocks, depth = list(example.document.blocks), _heading_depths(example)
    headings, moved = {entry.paragraph for entry in example.headings}, set()
    for index, (block, after) in enumerate(zip(blocks, blocks[1:], strict=False)):
        plain = not (block.cell or after.cell or after.item) and block.line is None and after.line is None
        if plain and (block.paragraph, None) in depth and after.paragraph not in headings and after.text:
            blocks[index] = replace(block, line=0, layout=after.layout, markup=after.markup)
            blocks[index + 1] = replace(after, paragraph=block.paragraph, line=1, blanks_before=0)
            moved.add(block.paragraph)
    entries = tuple(entry._replace(line=0) if entry.paragraph in moved else entry for entry in example.headings)
    return replace(_with_blocks(example, blocks), headings=entries)


def variant(example: Example, donors: Sequence[Example], chance: random.Random) -> Example:
    """One random variant. `donors` are documents whose headings were set by hand."""
    if not example.headings:
        return example
    roll = chance.random
    if roll() < 0.1:
        return headless(unstyled(example, chance), chance)
    if len(example.headings) > 40 or roll() < 0.5:
        example = excerpt(example, chance)
    if roll() < 0.15:
        return unstyled(styled(example, chance), chance, share=chance.choice((0, 0.1, 0.3, 0.6)))
    example = unstyled(example, chance)
    if donors and roll() < 0.7:
        example = redressed(example, chance.choice(donors), chance)
    if roll() < 0.2:
        example = numbered(example, chance)
    elif roll() < 0.1:
        example = unnumbered(example, chance)
    if roll() < 0.04:
        return bannered(example)
    return joined(example) if roll() < 0.04 else example
