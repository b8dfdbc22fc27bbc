// What there is to draw. As in Direct3D, x is right, y is up and z leads away.

export const camera = { eye: [0, 5, -9], target: [0, 0.2, 0], fieldOfView: 0.6 };
export const background = [0.11, 0.133, 0.2, 1];

/** Boxes, in the words of the cbuffer Object. The first is the floor. */
export const objects = [
  { center: [0, -0.15, 0.6], size: [7, 0.3, 7], angle: 0, layer: 0, repeats: 4 },
  { center: [-1.9, 0.6, -0.3], size: [1.2, 1.2, 1.2], angle: 0.5, layer: 1, repeats: 1 },
  { center: [0.2, 0.8, 0.9], size: [1.6, 1.6, 1.6], angle: -0.6, layer: 2, repeats: 1 },
  { center: [2, 0.5, -0.9], size: [1, 1, 1], angle: -0.3, layer: 3, repeats: 1 },
  { center: [-2.4, 0.5, 3], size: [1, 1, 1], angle: -0.4, layer: 3, repeats: 1 },
  { center: [2.5, 0.6, 3], size: [1.2, 1.2, 1.2], angle: -0.2, layer: 1, repeats: 1 },
];

/** A cube of size 1, as clockwise triangles. Each vertex is a position, a normal and a texture coordinate. */
export function cubeVertices() {
  const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
  const vertices = [];
  for (const axis of [0, 1, 2]) {
    for (const side of [1, -1]) {
      const turn = (/** @type {number[]} */ vector) => [0, 1, 2].map((i) => vector[(i + axis) % 3]);
      for (const [u, v] of corners) vertices.push(...turn([side / 2, side * (u - 0.5), v - 0.5]), ...turn([side, 0, 0]), u, v);
    }
  }
  return new Float32Array(vertices);
}

const cream = [250, 240, 220];

/**
 * The layers of the texture array, each a colour for coordinates from -1 to 1.
 * @type {((x: number, y: number) => number[])[]}
 */
export const materials = [
  (x, y) => (x * y > 0 ? [225, 220, 210] : [200, 196, 190]),
  (x, y) => (Math.max(Math.abs(x), Math.abs(y)) > 0.8 ? cream : [235, 95, 75]),
  (x, y) => (Math.abs(Math.hypot(x, y) - 0.6) < 0.12 ? cream : [45, 170, 165]),
  (x, y) => (Math.abs(x) + Math.abs(y) > 1.1 ? [215, 120, 45] : [250, 195, 70]),
];

/** @param {number} size the width and height of a layer */
export function materialTexels(size) {
  const coordinates = Array.from({ length: size }, (_, i) => (2 * i + 1) / size - 1);
  return new Uint8Array(materials.flatMap((colorAt) => coordinates.flatMap((y) => coordinates.flatMap((x) => [...colorAt(x, y), 255]))));
}
