// Left-handed projections with depth from 0 to 1. A matrix is a list of its columns, as HLSL stores it.

/**
 * Moves the eye to the origin, and turns the target onto the z axis.
 * @param {number[]} eye
 * @param {number[]} target
 */
function lookAt(eye, target) {
  const [x, y, z] = target.map((value, i) => value - eye[i]);
  const degrees = 180 / Math.PI;
  const pitch = Math.atan2(y, Math.hypot(x, z)) * degrees;
  const yaw = Math.atan2(x, z) * degrees;
  return new DOMMatrix().rotate(pitch, 0, 0).rotate(0, -yaw, 0).translate(-eye[0], -eye[1], -eye[2]);
}

/**
 * @param {{ eye: number[], target: number[], fieldOfView: number }} camera whose field is vertical, in radians
 * @param {number} aspect
 */
export function perspective({ eye, target, fieldOfView }, aspect) {
  const [near, far] = [1, 50];
  const zoom = 1 / Math.tan(fieldOfView / 2);
  const depth = far / (far - near);
  const projection = new DOMMatrix([zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, depth, 1, 0, 0, -near * depth, 0]);
  return projection.multiply(lookAt(eye, target)).toFloat32Array();
}

/**
 * Sees all that lies within a radius of the origin.
 * @param {number[]} towardEye of length 1
 * @param {number} radius
 */
export function orthographic(towardEye, radius) {
  const view = lookAt(towardEye.map((value) => value * radius), [0, 0, 0]);
  return new DOMMatrix().scale(1 / radius, 1 / radius, 0.5 / radius).multiply(view).toFloat32Array();
}
