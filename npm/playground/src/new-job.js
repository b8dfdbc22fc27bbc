// Writes a job from a shader's reflection, for the user to fill in.

/** @import { KernelArgument, Member, Resource, Result } from "gpulower" */
/** @import { JobResource } from "./job.js" */

import { parseJob } from "./job.js";
import { bytesOf, formatOf, gridOf, lanesOf, leastOf, lengthOf } from "./members.js";

const elements = 16;
/** Of a longer list, the job gives only this many entries. */
const givenElements = 4;
/** Of an array of resources, the job gives no more than this many. */
const mostBuffers = 1024;

/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, i) => i + 1);

/** @param {number} length */
const counting = (length) => upTo(Math.min(length, 8));

/**
 * Gives each member a value. One that the user has given stays.
 * @param {Member[]} members
 * @param {() => number} next
 * @param {any} [given]
 * @returns {Record<string, unknown>}
 */
function valuesOf(members, next, given) {
  const entries = members.map((member, at) => {
    const key = member.name || String(at);
    const scalar = () => (member.hlslType?.startsWith("bool") ? true : next());
    const vector = () => gridOf(member).flat().map(scalar);
    const one = () => (member.members ? valuesOf(member.members, next) : member.matrix || lanesOf(member) > 1 ? vector() : scalar());
    if (Object.hasOwn(Object(given), key)) return [key, given[key]];
    return [key, member.dimensions ? Array.from({ length: Math.min(lengthOf(member), givenElements) }, one) : one()];
  });
  return Object.fromEntries(entries);
}

/**
 * @param {Resource} resource
 * @param {any} given the members in the job so far
 * @param {number} [consumed] how many elements must have values
 */
function byMembers({ kind, members = [] }, given, consumed) {
  let last = 0;
  const fill = (/** @type {unknown} */ old) => valuesOf(members, () => ++last, old);
  if (kind === "ConstantBuffer" || kind === "PushConstant") return { members: fill(given) };
  return { count: consumed ?? elements, members: (Array.isArray(given) ? given : Array.from({ length: consumed ?? givenElements })).map(fill) };
}

/**
 * @param {Resource} resource
 * @param {number} [consumed] how many elements must have values
 * @returns {Record<string, unknown>}
 */
function contentsOf(resource, consumed) {
  const { kind, count, size = 4 } = resource;
  /** @type {<T>(buffer: T) => T | T[]} */
  const repeat = (buffer) => (count > 1 ? Array.from({ length: count }, () => buffer) : buffer);
  if (kind.startsWith("Sampler")) {
    return { sampler: { minFilter: "linear", magFilter: "linear", ...(kind.includes("Comparison") && { compare: "less" }) } };
  }
  if (resource.members) {
    const one = byMembers(resource, undefined, consumed);
    return count > 1 ? { ...one, members: repeat([one.members].flat()) } : one;
  }
  const format = formatOf(resource);
  const lanes = Math.max(1, Math.ceil(size / bytesOf(format)));
  const inRange = (/** @type {number[]} */ values) => (leastOf(resource) === undefined ? values : values.map((value) => (value % 16) / 16));
  if (/Texture(\dD|Cube)/.test(kind)) {
    const extent = Array((kind.includes("1D") ? 1 : kind.includes("3D") ? 3 : 2) + Number(kind.endsWith("Array"))).fill(2);
    const channels = Math.min(Math.max(lanesOf(resource), lanes), 4);
    const length = channels * 2 ** extent.length * (kind.includes("Cube") ? 6 : 1);
    return { format, channels, size: extent, data: repeat(inRange(upTo(length))) };
  }
  const total = kind === "ConstantBuffer" ? lanes : lanes * (consumed ?? elements);
  const hasChannels = /^(RW|RasterizerOrdered)?Buffer$/.test(kind) || (lanes <= 4 && kind !== "ConstantBuffer");
  return { format, ...(hasChannels && { channels: lanes }), count: total, data: repeat(consumed ? upTo(total) : inRange(counting(total))) };
}

/**
 * Lists what a job binds, with the number of buffers as each `count`. WGSL has a resource for each element of an array.
 * @param {Resource[]} resources
 * @returns {Resource[]}
 */
function boundIn(resources) {
  /** @type {Map<unknown, Resource>} */
  const arrays = new Map();
  for (const resource of resources.filter(({ kind }) => kind !== "PushConstant" && kind !== "Counter")) {
    const { name, kind, from, element, count } = resource;
    const key = element === undefined ? resource : JSON.stringify([name, kind, from]);
    const first = arrays.get(key) ?? { ...resource, count: 0 };
    arrays.set(key, { ...first, count: Math.min(first.count + (count < 0 ? givenElements : count), mostBuffers) });
  }
  return [...arrays.values()];
}

/**
 * Repeats the last buffer of a job's data or members until an array has all of its own.
 * @param {any} contents
 * @param {number} count
 */
function lengthened(contents, count) {
  const isBuffer = (/** @type {unknown} */ item) => Array.isArray(item) || (typeof item === "string" && /^([\da-f]{2})*$/i.test(item));
  const buffers = Array.isArray(contents) && contents.some(isBuffer) ? contents : [isBuffer(contents) ? contents : [contents]];
  return Array.from({ length: Math.max(buffers.length, count) }, (_, i) => buffers[i] ?? buffers.at(-1));
}

/** @param {Resource} resource */
function placeOf(resource) {
  const { class: registerClass, space } = resource.from ?? resource;
  const { register = resource.binding, set = resource.space, binding = resource.binding } = resource.from ?? {};
  if (binding < 0) return {};
  return registerClass ? { dx: { register, space } } : { vk: { set, binding } };
}

/**
 * @param {KernelArgument} argument
 * @param {number} at
 */
function kernelArgument({ name, type, sourceType = "", space }, at) {
  const scalar = /u?(char|short|int|long)|half|float|double/.exec(sourceType)?.[0];
  const format = formatOf({ type: space ? undefined : type, hlslType: scalar });
  if (space === "local") return { argument: { local: 1024 } };
  if (!space) return { argument: { format, data: Array(lanesOf({ type })).fill(1) } };
  const resource = { name: name || `buffer${at}`, format, count: 4 * elements, data: counting(elements) };
  return { argument: { buffer: resource.name }, resource };
}

/**
 * Keeps what the job has for a resource, and gives it the members that the shader now has.
 * @param {JobResource} fresh
 * @param {JobResource[]} old
 * @param {Resource} [resource]
 */
function keepGiven(fresh, old, resource) {
  const given = old.find(({ name, kind = fresh.kind }) => name === fresh.name && kind === fresh.kind);
  if (!given || (given.members && !resource?.members)) return fresh;
  if (resource && resource.count > 1) {
    if (given.members) return { ...given, members: lengthened(given.members, resource.count) };
    return given.data || given.count ? { ...given, data: lengthened(given.data ?? [], resource.count) } : given;
  }
  return resource && given.members ? { ...given, members: byMembers(resource, given.members).members } : given;
}

/**
 * Names the buffers whose counters count down. Reflection does not tell, but the IR of HLSL names a handle after its buffer.
 * @param {string} ir
 */
const consumedIn = (ir) => Array.from(ir.matchAll(/\.updatecounter\b.* %(\w+)(?:\$\d+)?, i8 -1\)/g), ([, name]) => name);

/**
 * Counts the elements of a job's buffer, or of the first in an array.
 * @param {JobResource} given
 * @param {Resource} resource
 */
function elementsIn({ members, data = [], count = 0, format = "UInt32" }, { size = 4 }) {
  const [first] = lengthened(members ?? data, 1);
  if (members) return Math.max(first.length, count);
  const bytes = typeof first === "string" ? first.length / 2 : first.length * bytesOf(format);
  return Math.floor(Math.max(bytes, count * bytesOf(format)) / size);
}

/**
 * @param {Pick<Result, "resources" | "entries" | "trace">} reflection
 * @param {string} oldText the job so far, whose values are kept
 * @param {boolean} byName registers that the compiler allots would move under the job
 */
export function writeJob({ resources, entries, trace }, oldText, byName) {
  const { resources: oldResources, expect, pushConstants, ...old } = parseJob(oldText);
  const kernel = entries.find(({ stage }) => stage === "kernel");
  const taken = kernel?.arguments?.map(kernelArgument) ?? [];
  const consumed = consumedIn(trace?.[0]?.ir ?? "");
  const threads = (entries[0]?.groupSize ?? []).reduce((product, length) => product * length, 1);
  const list = [
    ...boundIn(resources).map((resource, at) => {
      const isConsumed = consumed.includes(resource.name);
      const contents = contentsOf(resource, isConsumed ? Math.max(elements, threads) : undefined);
      const fresh = { name: resource.name || `buffer${at}`, kind: resource.kind, ...(!byName && placeOf(resource)), ...contents };
      const kept = keepGiven(fresh, oldResources, resource);
      return isConsumed ? { name: kept.name, counter: elementsIn(kept, resource), .../** @type {object} */ (kept) } : kept;
    }),
    ...taken.flatMap(({ resource }) => (resource ? [keepGiven(resource, oldResources)] : [])),
  ];
  const push = resources.find(({ kind }) => kind === "PushConstant");
  const hasPushedData = pushConstants !== undefined && !pushConstants?.members;
  const top = {
    version: 1,
    ...(kernel ? { kernel: kernel.name, globalSize: [4], localSize: [4] } : { groups: [1, 1, 1] }),
    ...old,
    ...(kernel && old.arguments?.length !== taken.length && { arguments: taken.map(({ argument }) => argument) }),
    ...(push && { pushConstants: hasPushedData ? pushConstants : byMembers(push, pushConstants?.members) }),
    ...(Array.isArray(expect) && { expect: expect.filter((entry) => list.some(({ name }) => name === entry?.name)) }),
  };
  const lines = Object.entries(top).map(([key, value]) => `${JSON.stringify(key)}: ${oneLine(value)}`);
  const listed = list.map((resource) => `    ${oneLine(resource).replace(/, "members"/, ',\n     "members"')}`);
  return `{\n  ${[...lines, `"resources": [\n${listed.join(",\n")}\n  ]`].join(",\n  ")}\n}\n`;
}

/** @param {unknown} value */
const oneLine = (value) => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
