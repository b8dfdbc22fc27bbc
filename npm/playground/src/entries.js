// Which of a source's entry points the page shows and draws.

/** @import { State } from "./state.js" */

/**
 * @typedef {{ name: string, stage: string }} Entry
 * @typedef {{ all: Entry[], shown?: Entry, partner?: Entry }} Choice the canvas draws `shown` with its `partner`
 */

/** @type {Record<string, string | undefined>} */
const otherStage = { vertex: "pixel", pixel: "vertex" };

/** @type {Record<string, string | undefined>} */
const profiles = { compute: "cs", vertex: "vs", pixel: "ps" };

/**
 * @param {string} stage
 * @param {string} model
 */
export const profileOf = (stage, model) => `${profiles[stage] ?? "lib"}_${model.replace(".", "_")}`;

/**
 * @param {Entry[]} all
 * @param {Pick<State, "entry" | "stage" | "partner">} state
 * @returns {Choice}
 */
export function chooseEntries(all, { entry, stage, partner }) {
  const shown =
    all.find((each) => each.name === entry && each.stage === stage) ??
    all.find(({ name }) => name === entry) ??
    all.find(({ name }) => name === "main") ??
    all.find((each) => each.stage === "pixel") ??
    all.at(0);
  const partners = all.filter((each) => each.stage === otherStage[shown?.stage ?? ""]);
  return { all, shown, partner: partners.find(({ name }) => name === partner) ?? partners.at(0) };
}

/**
 * Gives the change that shows an entry. The other stage of a draw stays.
 * @param {Choice} choice
 * @param {Entry} picked
 */
export function pickEntry({ shown, partner }, picked) {
  const kept = [shown, partner].find((each) => each?.stage === otherStage[picked.stage]);
  return { entry: picked.name, stage: profiles[picked.stage] ? picked.stage : "", partner: kept?.name ?? "" };
}
