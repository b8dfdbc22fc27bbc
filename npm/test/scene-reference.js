// What examples/browser should show, by casting rays. It shares only the scene's description with the page:
// there are no matrices, triangles, shadow maps or textures here.

import { background, camera, materials, objects } from "../../examples/browser/scene.js";

const [width, height] = [768, 480];
const [sunColor, skyColor] = [[1, 0.88, 0.7], [0.2, 0.26, 0.4]];
/** Direct3D's and WebGPU's four sample positions. */
const samplePositions = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

const add = (a, b) => a.map((value, i) => value + b[i]);
const scale = (a, factor) => a.map((value) => value * factor);
const subtract = (a, b) => add(a, scale(b, -1));
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const turn = ([x, y, z], angle) => [x * Math.cos(angle) + z * Math.sin(angle), y, z * Math.cos(angle) - x * Math.sin(angle)];

// The camera has no yaw, so its right is the x axis.
const toTarget = subtract(camera.target, camera.eye);
const forward = scale(toTarget, 1 / Math.hypot(...toTarget));
const up = [0, forward[2], -forward[1]];
const pixelsPerUnit = height / 2 / Math.tan(camera.fieldOfView / 2);

/** Gives the pixel that shows a point. */
export function pixelOf(point) {
  const fromEye = subtract(point, camera.eye);
  const factor = pixelsPerUnit / dot(fromEye, forward);
  return [Math.floor(width / 2 + fromEye[0] * factor), Math.floor(height / 2 - dot(fromEye, up) * factor)];
}

/** Intersects a ray with the three slabs of a box. */
function hitBox(object, origin, direction) {
  const inBox = (vector) => turn(vector, -object.angle).map((value, i) => value / object.size[i]);
  const [start, step] = [inBox(subtract(origin, object.center)), inBox(direction)];
  const entries = step.map((value, i) => (-0.5 * Math.sign(value) - start[i]) / value);
  const exits = step.map((value, i) => (0.5 * Math.sign(value) - start[i]) / value);
  const distance = Math.max(...entries);
  if (distance < 0 || distance > Math.min(...exits)) return [];
  const axis = entries.indexOf(distance);
  const normal = turn(step.map((value, i) => (i === axis ? -Math.sign(value) : 0)), object.angle);
  const onFace = add(start, scale(step, distance)).filter((_, i) => i !== axis);
  // Opposite faces are mirror images. Every material is the same when turned by a half or flipped over a diagonal.
  onFace[0] *= -Math.sign(step[axis]);
  return [{ object, distance, normal, onFace }];
}

const nearestHit = (origin, direction) =>
  objects.flatMap((object) => hitBox(object, origin, direction)).sort((a, b) => a.distance - b.distance)[0];

/** Tells what is seen at a place on the canvas. */
export function trace([x, y], sunDegrees) {
  const direction = add(add(scale(forward, pixelsPerUnit), [x - width / 2, 0, 0]), scale(up, height / 2 - y));
  const hit = nearestHit(camera.eye, direction);
  if (!hit) return { color: scale(background.slice(0, 3), 255) };
  const { object, distance, normal, onFace } = hit;
  const towardSun = turn([0, 0.6, 0.8], (sunDegrees * Math.PI) / 180);
  const isShadowed = nearestHit(add(add(camera.eye, scale(direction, distance)), scale(normal, 1e-6)), towardSun) !== undefined;
  const sunlight = isShadowed ? 0 : Math.max(dot(normal, towardSun), 0);
  const [u, v] = onFace.map((value) => (((value + 0.5) * object.repeats) % 1) * 2 - 1);
  const color = materials[object.layer](u, v).map((albedo, i) => albedo * (skyColor[i] + sunColor[i] * sunlight) ** (1 / 2.2));
  return { color, layer: object.layer, isShadowed };
}

/** Gives a pixel's colour before the blur. */
export const sharpColor = (pixel, sunDegrees) =>
  scale(samplePositions.map((offset) => trace(add(pixel, offset), sunDegrees).color).reduce(add), 1 / samplePositions.length);

/** Gives a pixel's colour under a Gaussian of two dimensions. */
export function blurredColor([x, y], sunDegrees) {
  const sigma = (Math.abs(y - 250) - 90) * 0.04;
  if (sigma <= 0) return sharpColor([x, y], sunDegrees);
  const radius = Math.ceil(3 * sigma);
  let [sum, total] = [[0, 0, 0], 0];
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) {
      const weight = Math.exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
      sum = add(sum, scale(sharpColor([x + dx, y + dy], sunDegrees), weight));
      total += weight;
    }
  }
  return scale(sum, 1 / total);
}
