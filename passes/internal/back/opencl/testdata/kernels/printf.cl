// printf of scalars, strings and vectors.
kernel void test_printf(ARGUMENTS) {
  BEGIN;
  if (i == 3) {
    printf("plain\n");
    printf("%d %#x %c %s %lu\n", a[i], a[1], 'q', "text", (ulong)a[2]);
    printf("%.3f %v4hld\n", x[i], vload4(0, a));
  }
  I(i);
}
