// The list of the user's shaders, and the bars for what is deleted or not stored.

/** @import { Shelf } from "./shelf.js" */

import { byId, download, fill, h } from "./dom.js";

/**
 * @param {Shelf} shelf
 * @param {string | undefined} openId
 */
export function showShelf(shelf, openId) {
  const list = shelf.list();
  const options = list.map(({ id, state: { filename }, isStored }, at) => {
    const earlier = list.slice(0, at).filter(({ state }) => state.filename === filename).length;
    return h("option", { value: id }, filename, earlier > 0 && ` (${earlier + 1})`, !isStored && " (not saved)");
  });
  const isListed = list.some(({ id }) => id === openId);
  fill(byId("shaders"), h("option", { value: "", disabled: true }, "My shaders"), options);
  byId("shaders").value = isListed ? (openId ?? "") : "";
  byId("delete").disabled = !isListed;

  const { length } = shelf.deleted;
  byId("deleted").hidden = length === 0;
  byId("deleted-text").textContent = `Deleted ${shelf.deleted.at(-1)?.filename}${length > 1 ? `, and ${length - 1} before it` : ""}.`;

  const unsaved = list.filter(({ isStored }) => !isStored).map(({ state }) => state);
  const links = unsaved.map(({ filename, source }) => h("button", { onclick: () => download(filename, source) }, `Download ${filename}`));
  const warning = "Not saved: the browser's storage is full or blocked, so closing this page loses your changes.";
  fill(byId("unsaved"), links.length > 0 && h("span", {}, warning), links);
  window.onbeforeunload = links.length > 0 ? (event) => event.preventDefault() : null;
}

/**
 * Gives the new name, or undefined if the user cancels.
 * @param {string} name
 * @returns {Promise<string | undefined>}
 */
export function askForName(name) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("#naming"));
  byId("name").value = name;
  byId("keep-name").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  byId("name").select();
  return new Promise((answer) => (dialog.onclose = () => answer((dialog.returnValue && byId("name").value.trim()) || undefined)));
}
