/**
 * @param {GPUDevice} device
 * @param {GPUBufferUsageFlags} usage
 * @param {GPUAllowSharedBufferSource} data
 */
export function upload(device, usage, data) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}
