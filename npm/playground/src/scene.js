// Builds the job with which the canvas draws a pixel shader. It is free of the DOM.

/** @import { Member, Resource, Result } from "gpulower" */

import { packMembers } from "gpulower/webgpu";

/** The edge of the canvas and of each texture, in pixels. */
export const edge = 256;

/** @typedef {{ key: string, resource: Resource, member: Member, defaults: number[] }} Control the scalars of one member */

/**
 * Lists the members that a user can set: scalars, vectors and matrices, also in structs.
 * @param {Resource[]} resources
 * @returns {Control[]}
 */
export function controlsOf(resources) {
  /** @type {(resource: Resource, members: Member[], path: string, base: number) => Control[]} */
  const walk = (resource, members, path, base) =>
    members.flatMap((member) => {
      const [key, offset] = [`${path}.${member.name || `+${member.offset}`}`, base + member.offset];
      if (member.dimensions) return [];
      if (member.members) return walk(resource, member.members, key, offset);
      return [{ key, resource, member: { ...member, name: key, offset }, defaults: defaultsOf(member) }];
    });
  return resources.filter(isBlock).flatMap((resource) => walk(resource, resource.members ?? [], resource.name, 0));
}

/** @param {Resource} resource */
const isBlock = ({ kind }) => kind === "ConstantBuffer" || kind === "PushConstant";

/** @param {Member} member */
function defaultsOf({ type, matrix }) {
  if (!matrix) return Array(Number(/<(\d+) x/.exec(type)?.[1] ?? 1)).fill(1);
  const lanes = matrix.rowMajor ? matrix.columns : matrix.rows;
  return Array.from({ length: matrix.rows * matrix.columns }, (_, i) => Number(i % lanes === Math.floor(i / lanes)));
}

/** The texture that stands in until the user picks an image. */
function checkers() {
  return Float32Array.from({ length: 4 * edge * edge }, (_, i) => {
    const [x, y] = [(i >> 2) % edge, Math.floor(i / 4 / edge)];
    const shade = ((x >> 5) + (y >> 5)) % 2 ? 0.35 : 1;
    return [(shade * (edge + x)) / (2 * edge), (shade * (edge + y)) / (2 * edge), shade, 1][i % 4];
  });
}

/**
 * A square that faces the viewer, with the attributes that a vertex shader asks for.
 * @param {Result | undefined} vertex
 */
function square(vertex) {
  if (!vertex) return { vertices: 3 };
  const inputs = vertex.entries[0].inputs.filter(({ location }) => location !== undefined);
  const length = Math.max(0, ...inputs.map(({ location = 0 }) => location + 1));
  const slots = Array.from({ length }, (_, at) => inputs.find(({ location }) => location === at));
  const data = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]].flatMap(([x, y]) => {
    /** @type {Record<string, number[]>} */
    const bySemantic = { POSITION: [x, y, 0.5, 1], NORMAL: [0, 0, -1, 0], TANGENT: [1, 0, 0, 1], TEXCOORD: [(x + 1) / 2, (1 - y) / 2, 0, 0] };
    return slots.flatMap((input) => (isInteger(input?.type) ? [0, 0, 0, 0] : (bySemantic[input?.semantic.toUpperCase().replace(/^SV_|\d+$/g, "") ?? ""] ?? [1, 1, 1, 1])));
  });
  const attributes = slots.map((input, at) => ({ format: isInteger(input?.type) ? "UInt32" : "Float32", channels: 4, offset: 16 * at }));
  return { vertices: 6, stride: 16 * length, data, attributes };
}

const isInteger = (type = "") => /\bi\d/.test(type);

/**
 * @param {{ shader: Result, vertex?: Result }} shaders
 * @param {Record<string, number[]>} values by the key of a control
 * @param {Map<string, Float32Array>} images by the name of a texture
 */
export function sceneFor({ shader, vertex }, values, images) {
  const wanted = [...shader.resources, ...(vertex?.resources ?? [])].filter(({ layout }) => layout);
  const controls = controlsOf(wanted);
  /** @param {Resource} resource */
  const blockOf = (resource) => {
    const own = controls.filter((control) => control.resource === resource);
    const given = own.map(({ key, defaults }) => [key, defaults.map((fallback, i) => values[key]?.[i] ?? fallback)]);
    return packMembers({ ...resource, members: own.map(({ member }) => member) }, Object.fromEntries(given));
  };
  const resources = wanted.map((resource) => {
    const { name, kind, layout, size = 16 } = resource;
    if (layout?.sampler) return { name, kind, sampler: resource.sampler ?? { minFilter: "linear", magFilter: "linear", address: "repeat", compare: "less" } };
    if (layout?.buffer) return { name, kind, data: [isBlock(resource) ? blockOf(resource) : new Uint8Array(64 * size)] };
    if (kind !== "Texture2D") throw new Error(`the canvas can supply only a Texture2D, and ${name} is a ${kind}`);
    return { name, kind, format: "Float32", channels: 4, size: [edge, edge], data: [new Uint8Array((images.get(name) ?? checkers()).buffer)] };
  });
  return { resources, draw: { ...square(vertex), target: { name: "<canvas>", format: "Float32", channels: 4, size: [edge, edge] } } };
}
