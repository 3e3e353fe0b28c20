// The host for `docstyle review`.

import {ask, start} from "./review.js";

start({
  saveLabel: "Save",
  extraLabel: "Download outline",
  load: () => ask("load"),
  save: async state => (await ask("save", JSON.stringify(state.outline()))).message,
  extra(state) {
    const text = JSON.stringify({file: document.title, ...state.outline()}, null, 1);
    const href = URL.createObjectURL(new Blob([text], {type: "application/json"}));
    Object.assign(document.createElement("a"), {href, download: "outline.json"}).click();
  },
});
