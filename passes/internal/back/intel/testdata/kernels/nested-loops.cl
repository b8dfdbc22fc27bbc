// A pointer that two loops advance.
kernel void k(global int *out, global const int *in, int rows, int columns) {
  int sum = 0;
  for (int r = 0; r < rows; r++) {
    for (int c = 0; c < columns; c++) { sum += *in; in += sum & 3; }
    in += r;
  }
  out[get_global_id(0)] = sum;
}
