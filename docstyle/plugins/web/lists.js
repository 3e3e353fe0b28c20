// The two lists of the page. Document text only ever enters them as text nodes.

import {BODY, TITLE} from "./state.js";

/** @typedef {import("./state.js").Line} Line @typedef {import("./state.js").Look} Look */

const LINES_IN_A_CHUNK = 100;  // the browser lays out only the chunks in view

/** @param {string} className @param {Element} parent */
function box(className, parent) {
  return parent.appendChild(Object.assign(document.createElement("div"), {className}));
}

/** @param {Line} line */
export function role(line) {
  return line.level === BODY ? "body text" : line.level === TITLE ? "the title" : `heading ${line.level}`;
}

/** @param {HTMLElement} option @param {Line} line */
export function mark(option, line) {
  const tag = /** @type {HTMLElement} */ (option.firstElementChild);
  const name = line.level === BODY ? "" : line.level === TITLE ? "Title" : `H${line.level}`;
  tag.textContent = name + (line.doubtful ? "?" : "");
  tag.setAttribute("aria-label", role(line) + (line.doubtful ? ", doubtful" : ""));
  option.classList.toggle("doubtful", line.doubtful);
}

/** @param {Line} line @param {number} index @param {string} prefix @param {Element} parent */
function option(line, index, prefix, parent) {
  const element = box("", parent);
  element.id = prefix + index;
  element.dataset.index = String(index);
  element.setAttribute("role", "option");
  const tag = Object.assign(document.createElement("span"), {className: "tag"});
  tag.setAttribute("role", "img");
  element.append(tag, Object.assign(document.createElement("bdi"), {textContent: `${line.number} ${line.text}`.trim()}));
  mark(element, line);
  return element;
}

/** @param {HTMLElement} element @param {Look} look */
function dress(element, look) {
  const brightness = [0, 2, 4].reduce((sum, at) => sum + parseInt(look.color.slice(at, at + 2), 16), 0);
  Object.assign(element.style, {
    fontFamily: `${JSON.stringify(look.font)}, sans-serif`,
    fontSize: `${Math.min(Math.max(look.size, 8), 28)}pt`,
    fontWeight: look.bold ? "700" : "400",
    fontStyle: look.italic ? "italic" : "normal",
    textDecoration: look.underline ? "underline" : "none",
    textTransform: look.caps ? "uppercase" : "none",
    color: brightness < 450 ? `#${look.color}` : "",  // pale text had a dark ground, which is not shown
  });
}

/** @param {HTMLElement} list @param {Line[]} lines @param {Look[]} looks */
export function drawText(list, lines, looks) {
  list.replaceChildren();
  let chunk = list, row = list, parent = list, started = -LINES_IN_A_CHUNK;
  lines.forEach((line, index) => {
    const before = lines[index - 1]?.cell;
    const sameRow = line.cell && before && line.cell[0] === before[0] && line.cell[1] === before[1];
    if (!sameRow && index - started >= LINES_IN_A_CHUNK) [chunk, started] = [box("chunk", list), index];
    if (line.cell && !sameRow) row = box("row", chunk);
    if (!sameRow || line.cell?.[2] !== before[2]) parent = line.cell ? box("cell", row) : chunk;
    const element = option(line, index, "line-", parent);
    element.style.textAlign = line.align === "center" || line.align === "right" ? line.align : "start";
    element.style.setProperty("--indent", `${Math.min(Math.max(line.indent, 0), 120)}pt`);
    dress(/** @type {HTMLElement} */ (element.lastElementChild), looks[line.look]);
  });
}

/** Headings, with the near misses among them. @param {HTMLElement} list @param {Line[]} lines */
export function drawOutline(list, lines) {
  const entries = document.createElement("div");
  let depth = 0;
  lines.forEach((line, index) => {
    if (line.level === BODY && !line.doubtful) return;
    if (line.level !== BODY) depth = Math.max(line.level - 1, 0);
    const element = option({...line, text: line.text.length > 120 ? line.text.slice(0, 120) + "…" : line.text}, index, "entry-", entries);
    element.classList.toggle("miss", line.level === BODY);
    element.style.setProperty("--depth", String(depth + Number(line.level === BODY)));
  });
  list.replaceChildren(...entries.children);
}
