// The members of cbuffers that the canvas fills: by itself if they have the usual names, or else from the user's fields.

/** @import { Member, Resource } from "gpulower" */

import { formatOf, gridOf, leavesOf, membersOf } from "../members.js";

/**
 * @typedef {object} Moment what the canvas knows of a frame
 * @property {number} time in seconds
 * @property {number} elapsed since the frame before
 * @property {number} frame
 * @property {number} width
 * @property {number} height
 * @property {number[]} pointer in the pixels of SV_Position, and 1 while it is pressed
 *
 * @typedef {{ words: string, names: RegExp, moves?: boolean, of: (moment: Moment) => number[] }} Feed
 * @typedef {{ member: Member, defaults: number[], feed?: Feed }} Setting the member has its whole name and offset
 */

/** @type {Feed[]} */
const feeds = [
  { words: "the time in seconds", names: /^(total|elapsed|global)?time$|^seconds$/, moves: true, of: ({ time }) => [time] },
  { words: "the seconds since the last frame", names: /^(deltatime|timedelta|dt)$/, moves: true, of: ({ elapsed }) => [elapsed] },
  { words: "the frame's number", names: /^frame(index|count|number)?$/, moves: true, of: ({ frame }) => [frame] },
  {
    words: "the size in pixels",
    names: /^(screen)?resolution$|^(screen|viewport|canvas|rendertarget)size$/,
    of: ({ width, height }) => [width, height, 1, 1],
  },
  {
    words: "one over the size",
    names: /^(inv|rcp)(resolution|(screen|viewport|canvas|rendertarget)size)$/,
    of: ({ width, height }) => [1 / width, 1 / height, 1, 1],
  },
  { words: "the pointer", names: /^(mouse|pointer|cursor)(pos|position)?$/, of: ({ pointer }) => pointer },
];

const settableArrayElements = 8;

/**
 * Takes iTime, g_Time, uTime and _Time for time.
 * @param {Member} leaf
 */
function feedOf({ name, matrix }) {
  const plain = name.replace(/.*\./, "").replace(/^([gium]_|[gium](?=[A-Z]))/, "").replaceAll("_", "").toLowerCase();
  return matrix ? undefined : feeds.find(({ names }) => names.test(plain));
}

/**
 * A matrix starts as the identity, and all else as ones.
 * @param {Member} leaf
 */
function defaultsOf(leaf) {
  const defaults = /** @type {number[]} */ ([]);
  for (const [row, cells] of gridOf(leaf).entries()) {
    for (const [column, { index }] of cells.entries()) defaults[index] = Number(!leaf.matrix || row === column);
  }
  return defaults;
}

/** @param {Resource} resource */
export const isBlock = ({ kind }) => kind === "ConstantBuffer" || kind === "PushConstant";

/**
 * @param {Resource} block
 * @returns {Setting[]}
 */
export function settingsOf({ name, members }) {
  const leaves = leavesOf(membersOf({ name, members }), settableArrayElements);
  return leaves.map((member) => ({ member, defaults: defaultsOf(member), feed: feedOf(member) }));
}

/**
 * Gives a member's numbers in the order of memory. What the user has typed goes before a feed.
 * @param {Setting} setting
 * @param {Map<string, number[]>} typed
 * @param {Moment} moment
 */
export function numbersOf({ member, defaults, feed }, typed, moment) {
  const given = typed.get(member.name) ?? feed?.of(moment);
  const numbers = defaults.map((fallback, i) => given?.[i] ?? (feed ? 0 : fallback));
  return formatOf(member).startsWith("Float") ? numbers : numbers.map(Math.trunc);
}
