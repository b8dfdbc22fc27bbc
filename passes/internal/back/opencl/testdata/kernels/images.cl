// Reading an image with and without a sampler.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void test_images(ARGUMENTS, read_only image2d_t image) {
  BEGIN;
  F(read_imagef(image, nearest, (int2)(2 * i, 3)).y); F(read_imagef(image, (int2)(5, i)).w); F(read_imagef(image, nearest, (float2)(i, 1.5f)).x);
  I(get_image_width(image)); I(get_image_dim(image).y); I(get_image_channel_order(image)); I(get_image_channel_data_type(image));
}
