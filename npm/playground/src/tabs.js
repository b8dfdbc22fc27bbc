import { byId } from "./dom.js";

/** @param {Element} list */
const tabsOf = (list) => /** @type {HTMLElement[]} */ ([...list.children]);

/** @param {HTMLElement} tab */
const panelOf = (tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {string} panel its id */
export function showTab(panel) {
  for (const tab of tabsOf(/** @type {Element} */ (byId(`${panel}-tab`).parentElement))) {
    const selected = panelOf(tab) === panel;
    // A pane that is hidden would drop the focus.
    if (!selected && byId(panelOf(tab)).contains(document.activeElement)) byId(`${panel}-tab`).focus({ preventScroll: true });
    tab.ariaSelected = String(selected);
    tab.tabIndex = selected ? 0 : -1;
    byId(panelOf(tab)).hidden = !selected;
  }
}

/** Makes each tab list one stop for the Tab key, with arrows to move inside it. */
export function startTabs() {
  for (const list of document.querySelectorAll("[role=tablist]")) {
    const tabs = tabsOf(list);
    for (const [at, tab] of tabs.entries()) {
      byId(panelOf(tab)).setAttribute("aria-labelledby", tab.id);
      tab.onclick = () => showTab(panelOf(tab));
      tab.onkeydown = (event) => {
        const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
        if (to === undefined) return;
        event.preventDefault();
        tabs.at(to)?.focus();
        tabs.at(to)?.click();
      };
    }
    showTab(panelOf(tabs[0]));
  }
}
