// An image beside a buffer.
kernel void k(global float4 *out, read_only image2d_t image) {
  int x = get_global_id(0);
  out[x] = read_imagef(image, (int2)(x, get_image_height(image) - 1));
}
