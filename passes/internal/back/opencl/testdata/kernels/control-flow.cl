// Loops with early exits, a switch, a goto and short circuits.
int collatz(uint n) {
  int steps = 0;
  for (; n > 1; steps++) {
    if (steps == 40) return -1;
    n = n & 1 ? 3 * n + 1 : n / 2;
  }
  return steps;
}

kernel void test_control_flow(ARGUMENTS) {
  BEGIN;
  int sum = 0, j = 0;
  if (a[i] & 1) goto inside;
  for (; j < i; j++) {
    switch (a[j] & 7) {
    case 0: sum += 3;
    case 1: case 5: sum *= 2; break;
    case 2: continue;
    default: sum -= j;
    }
  inside:
    sum += a[j] > 0 && x[j] < 1 || j == 2;
  }
  I(sum); I(collatz(i + 20));
}
