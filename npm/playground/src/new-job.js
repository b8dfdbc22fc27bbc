// Writes a job from a shader's reflection, for the user to fill in.

/** @import { KernelArgument, Member, Resource, Result } from "gpulower" */

const elements = 16;

/**
 * Names the job's format for the scalars of a type.
 * @param {{ type?: string, hlslType?: string }} typed
 */
function formatOf({ type = "i32", hlslType = "" }) {
  const [, float, bits] = /\b(half|float|double)\b|\bi(8|16|32|64)\b/.exec(type) ?? [];
  if (float) return `Float${{ half: 16, float: 32, double: 64 }[float]}`;
  return `${/^(int|char|short|long)/.test(hlslType) ? "Int" : "UInt"}${bits ?? 32}`;
}

/** @param {string} format */
const bytesOf = (format) => Number(/\d+/.exec(format)) / 8;

/** @param {number} length */
const counting = (length) => Array.from({ length: Math.min(length, 8) }, (_, i) => i + 1);

/**
 * A struct takes the format of its first scalar.
 * @param {Resource | Member} typed
 * @returns {string}
 */
const leadingFormat = (typed) => (typed.members?.length ? leadingFormat(typed.members[0]) : formatOf(typed));

/**
 * @param {Resource} resource
 * @param {number} at
 */
function entryFor(resource, at) {
  const { name, kind, count, size = 4 } = resource;
  const { class: registerClass, space, register = resource.binding, set = resource.space, binding = resource.binding } = resource.from ?? { class: resource.class, space: resource.space };
  const place = registerClass ? { dx: { register, space } } : { vk: { set, binding } };
  const head = { name: name || `buffer${at}`, kind, ...(binding >= 0 && place) };
  if (kind.startsWith("Sampler")) return { ...head, sampler: { minFilter: "linear", magFilter: "linear", ...(kind.includes("Comparison") && { compare: "less" }) } };
  const format = leadingFormat(resource);
  const lanes = Math.max(1, Math.ceil(size / bytesOf(format)));
  const repeat = (/** @type {number[]} */ data) => (count > 1 ? Array.from({ length: Math.min(count, 64) }, () => data) : data);
  if (/Texture(\dD|Cube)/.test(kind)) {
    const extent = Array((kind.includes("1D") ? 1 : kind.includes("3D") ? 3 : 2) + Number(kind.endsWith("Array"))).fill(2);
    const channels = Number(/<(\d) x/.exec(resource.type ?? "")?.[1] ?? Math.min(lanes, 4));
    const length = channels * 2 ** extent.length * (kind.includes("Cube") ? 6 : 1);
    return { ...head, format, channels, size: extent, data: repeat(Array.from({ length }, (_, i) => i + 1)) };
  }
  const total = kind === "ConstantBuffer" ? lanes : lanes * elements;
  const hasChannels = /^(RW|RasterizerOrdered)?Buffer$/.test(kind) || (lanes <= 4 && kind !== "ConstantBuffer");
  return { ...head, format, ...(hasChannels && { channels: lanes }), count: total, data: repeat(counting(total)) };
}

/**
 * @param {KernelArgument} argument
 * @param {number} at
 */
function kernelArgument({ name, type, sourceType = "", space }, at) {
  const scalar = /u?(char|short|int|long)|half|float|double/.exec(sourceType)?.[0] ?? "";
  const widths = /** @type {Record<string, string>} */ ({ char: "i8", short: "i16", int: "i32", long: "i64" });
  const format = formatOf({ type: space ? (widths[scalar.replace(/^u/, "")] ?? scalar) : type, hlslType: scalar });
  if (space === "local") return { argument: { local: 1024 } };
  if (!space) return { argument: { format, data: Array(Number(/<(\d+) x/.exec(type)?.[1] ?? 1)).fill(1) } };
  const resource = { name: name || `buffer${at}`, format, count: 4 * elements, data: counting(elements) };
  return { argument: { buffer: resource.name }, resource };
}

/** @param {Pick<Result, "resources" | "entries">} reflection */
export function startJob({ resources, entries }) {
  const kernel = entries.find(({ stage }) => stage === "kernel");
  const taken = kernel?.arguments?.map(kernelArgument) ?? [];
  const bound = resources.filter(({ kind, element }) => kind !== "PushConstant" && kind !== "Counter" && !element).map(entryFor);
  const push = resources.find(({ kind }) => kind === "PushConstant");
  const pushFormat = push && leadingFormat(push);
  const job = {
    version: 1,
    ...(kernel ? { kernel: kernel.name, globalSize: [4], localSize: [4], arguments: taken.map(({ argument }) => argument) } : { groups: [1, 1, 1] }),
    ...(pushFormat && { pushConstants: { format: pushFormat, data: Array(Math.min(Math.ceil((push.size ?? 0) / bytesOf(pushFormat)), 1024)).fill(0) } }),
  };
  const json = (/** @type {unknown} */ value) => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
  const list = [...bound, ...taken.flatMap(({ resource }) => resource ?? [])].map((resource) => `    ${json(resource)}`);
  const lines = [...Object.entries(job).map(([key, value]) => `"${key}": ${json(value)}`), `"resources": [\n${list.join(",\n")}\n  ]`];
  return `{\n  ${lines.join(",\n  ")}\n}\n`;
}
