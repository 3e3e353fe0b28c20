// The host for Word's task pane. It changes paragraphs through Office.js, and never writes OOXML back.

import {ask, start} from "./review.js";
import {BODY, TITLE} from "./state.js";

/** @typedef {import("./state.js").Line & {target?: number | null}} Line */

const LAYOUT = /** @type {const} */ (
  ["alignment", "leftIndent", "rightIndent", "firstLineIndent", "spaceBefore", "spaceAfter", "lineSpacing"]);
const FONT = /** @type {const} */ (["name", "size", "bold", "italic", "underline", "color"]);
const MIXED = [null, "", "Mixed", "Unknown"];  // what Word reports where a value varies

/** @type {string[]} */
let textsWhenRead = [];

/** @param {number} level @returns {Word.Paragraph["styleBuiltIn"]} */
function styleFor(level) {
  return level === BODY ? "Normal" : level === TITLE ? "Title" : /** @type {"Heading1"} */ (`Heading${level}`);
}

/**
 * Note loaded values, and return the step that puts back those which have changed once they are loaded again.
 * @template {{load(names: string[]): unknown}} T @param {T} object @param {readonly (keyof T & string)[]} names
 */
function keep(object, names) {
  const before = names.map(name => object[name]);
  object.load([...names]);
  return () => names.forEach((name, index) => {
    if (object[name] !== before[index] && !MIXED.includes(/** @type {any} */ (before[index]))) object[name] = before[index];
  });
}

/** Word drops direct formatting when it applies a style, so the look is read first and put back.
 * @param {Word.RequestContext} context @param {{paragraph: Word.Paragraph, line: Line}[]} jobs */
async function restyle(context, jobs) {
  const parts = jobs.map(({paragraph}) => ({
    words: paragraph.load([...LAYOUT]).getTextRanges([" "], false).load("items"),
    list: paragraph.listOrNullObject.load("id"),
    item: paragraph.listItemOrNullObject.load("level"),
  }));
  await context.sync();
  const fonts = parts.map(part => part.words.items.map(word => word.font.load([...FONT])));
  await context.sync();
  const lists = parts.map(({list, item}) => list.isNullObject ? null : {id: list.id, level: item.level});
  for (const {paragraph, line} of jobs) {
    paragraph.styleBuiltIn = styleFor(line.level);
    paragraph.load("isListItem");
    paragraph.listOrNullObject.load("id");
  }
  await context.sync();
  jobs.forEach(({paragraph}, index) => {
    const list = lists[index];
    if (paragraph.isListItem && list?.id === paragraph.listOrNullObject.id) return;
    if (paragraph.isListItem) paragraph.detachFromList();
    if (list) paragraph.attachToList(list.id, list.level);
  });
  const steps = jobs.flatMap(({paragraph}, index) => [keep(paragraph, LAYOUT), ...fonts[index].map(font => keep(font, FONT))]);
  await context.sync();
  steps.forEach(step => step());
  jobs.forEach(({paragraph}) => paragraph.load("styleBuiltIn"));
  await context.sync();
}

/** Why a line cannot be given its level here, if so. @param {Line} line @param {Word.Paragraph[]} paragraphs */
function obstacle(line, paragraphs) {
  if (line.target == null) return "Word does not list its paragraph";
  if (paragraphs.length !== textsWhenRead.length || paragraphs[line.target].text !== textsWhenRead[line.target]) {
    return "the document has changed, so read it again";
  }
  return line.line === null ? "" : "it shares a paragraph, so press Enter after it and read the document again";
}

/** @param {Word.RequestContext} context @param {Line[]} lines */
async function apply(context, lines) {
  const paragraphs = context.document.body.paragraphs.load("items/text,items/styleBuiltIn");
  await context.sync();
  const jobs = [], left = [];
  for (const line of lines.filter(line => line.level === TITLE || Math.max(line.level, 0) !== line.styledLevel)) {
    const reason = obstacle(line, paragraphs.items), paragraph = paragraphs.items[line.target ?? -1];
    if (reason) left.push(`“${line.text.slice(0, 40)}”: ${reason}`);
    else if (paragraph.styleBuiltIn !== styleFor(line.level)) jobs.push({paragraph, line});
  }
  await restyle(context, jobs);
  const done = jobs.filter(({paragraph, line}) => paragraph.styleBuiltIn === styleFor(line.level));
  for (const {line} of done) line.styledLevel = Math.max(line.level, 0);
  left.push(...jobs.filter(job => !done.includes(job)).map(({line}) => `“${line.text.slice(0, 40)}”: Word refused the style`));
  return `Styled ${done.length} paragraphs.` + (left.length ? ` Left ${left.length} alone. ${left.slice(0, 3).join(". ")}.` : "");
}

Office.onReady(() => start({
  saveLabel: "Apply styles",
  extraLabel: "Read again",
  load: () => Word.run(async context => {
    const ooxml = context.document.body.getOoxml(), paragraphs = context.document.body.paragraphs.load("items/text");
    await context.sync();
    textsWhenRead = paragraphs.items.map(paragraph => paragraph.text);
    return ask("load", JSON.stringify({ooxml: ooxml.value, paragraphs: textsWhenRead}));
  }),
  save: state => Word.run(context => apply(context, state.lines)),
  extra: (_, reload) => reload(),
}));
