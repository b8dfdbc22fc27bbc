// What the canvas gives a shader in place of an engine's mesh and textures.

/** @import { Result } from "gpulower" */

const corners = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];

export const squareVertices = corners.length;

/** @param {Result} vertex */
export const attributesOf = (vertex) => vertex.entries[0].inputs.filter(({ location }) => location !== undefined);

/**
 * A square that faces the viewer, with four numbers for each attribute that a vertex shader reads.
 * @param {Result} vertex
 */
export function squareFor(vertex) {
  const inputs = attributesOf(vertex);
  const kinds = inputs.map(({ hlslType = "" }) => (/^u?int|^bool/.test(hlslType) ? (hlslType.startsWith("int") ? "sint" : "uint") : "float"));
  const numbers = corners.flatMap(([x, y]) => {
    /** @type {Record<string, number[] | undefined>} */
    const bySemantic = { POSITION: [x, y, 0.5, 1], NORMAL: [0, 0, -1, 0], TANGENT: [1, 0, 0, 1], TEXCOORD: [(x + 1) / 2, (1 - y) / 2, 0, 0] };
    return inputs.flatMap(({ semantic }, at) => {
      return kinds[at] === "float" ? (bySemantic[semantic.toUpperCase().replace(/^SV_|\d+$/g, "")] ?? [1, 1, 1, 1]) : [0, 0, 0, 0];
    });
  });
  const attributes = inputs.map(({ semantic }, at) => ({ semantic, format: /** @type {GPUVertexFormat} */ (`${kinds[at]}32x4`) }));
  return { data: new Float32Array(numbers), buffers: attributes.length > 0 ? [{ attributes }] : [] };
}

/** The texture that stands in until the user picks an image. */
export function checkers() {
  const edge = 256;
  const texels = Uint8ClampedArray.from({ length: 4 * edge * edge }, (_, i) => {
    const [x, y] = [(i >> 2) % edge, Math.floor(i / 4 / edge)];
    const shade = ((x >> 5) + (y >> 5)) % 2 ? 0.35 : 1;
    return 255 * [(shade * (edge + x)) / (2 * edge), (shade * (edge + y)) / (2 * edge), shade, 1][i % 4];
  });
  return new ImageData(texels, edge);
}
