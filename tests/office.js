// A strict stand-in for the part of Office.js that the task pane uses, over a document that the test supplies.
//
// As in Word, calls wait for sync(), a property must be loaded before it is read, and applying a style drops the
// paragraph's direct formatting. Any member or style that is not listed here is an error.

const doc = window.wordDocument;
const STYLE_NAMES = /^(Normal|Title|Heading[1-9])$/;
let queue = [];

function proxy(members, properties = () => ({}), write = null) {
  const loaded = {};
  const self = new Proxy({}, {
    get(_, name) {
      if (name === "then") return undefined;
      if (name === "load") return names => {
        const wanted = Array.isArray(names) ? names : names.split(",");
        queue.push(() => wanted.forEach(path => {
          const [first, rest] = path.split("/"), all = properties();
          if (!(first in all) && !all.isNullObject) throw new Error(`InvalidArgument: ${first}`);
          Object.assign(loaded, {[first]: all[first], isNullObject: Boolean(all.isNullObject)});
          if (rest) all[first].forEach(item => item.load(rest));
        }));
        return self;
      };
      if (name in members) return members[name];
      if (name in loaded && loaded[name] !== undefined) return loaded[name];
      throw new Error(`PropertyNotLoaded: ${String(name)}`);
    },
    set(_, name, value) {
      if (!write || !(name in properties())) throw new Error(`cannot set ${String(name)}`);
      queue.push(() => write(name, value));
      return true;
    },
  });
  return self;
}

function assign(target) {
  return (name, value) => {
    if (typeof value !== typeof target[name]) throw new Error(`InvalidArgument: ${name}`);
    target[name] = value;
  };
}

function paragraphProxy(data) {
  const words = data.fonts.map(font => proxy({font: proxy({}, () => font, assign(font))}));
  const inList = part => () => data.list ? {[part]: data.list[part]} : {isNullObject: true};
  const members = {
    getTextRanges: () => proxy({}, () => ({items: words})),
    listOrNullObject: proxy({}, inList("id")),
    listItemOrNullObject: proxy({}, inList("level")),
    detachFromList: () => queue.push(() => { data.list = null; }),
    attachToList: (id, level) => queue.push(() => {
      if (data.list) throw new Error("GeneralException: already a list item");
      data.list = {id, level};
    }),
  };
  const properties = () => ({...data.layout, text: data.text, styleBuiltIn: data.style, isListItem: Boolean(data.list)});
  return proxy(members, properties, (name, value) => {
    if (name !== "styleBuiltIn") return assign(data.layout)(name, value);
    if (!STYLE_NAMES.test(value)) throw new Error(`InvalidArgument: ${value}`);
    data.style = value;
    data.list = value === "Heading2" ? {id: 999, level: 1} : null;  // this template numbers its second level
    Object.assign(data.layout, {alignment: "Left", leftIndent: 0, firstLineIndent: 0, spaceBefore: 18, spaceAfter: 4});
    for (const font of data.fonts) Object.assign(font, {name: "Aptos", size: 20, bold: false, italic: false, color: "#0F4761"});
  });
}

window.Office = {onReady: callback => setTimeout(callback)};
window.Word = {
  async run(work) {
    const paragraphs = doc.paragraphs.map(paragraphProxy);
    function getOoxml() {
      const result = {};
      queue.push(() => { result.value = doc.ooxml; });
      return result;
    }
    const body = proxy({getOoxml, paragraphs: proxy({}, () => ({items: paragraphs}))});
    async function sync() {
      for (const step of queue) step();
      queue = [];
    }
    return work({document: proxy({body}), sync});
  },
};
