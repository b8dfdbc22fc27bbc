// Constant tables, with pointers into each other.
typedef struct { constant char *name; float weight; } Entry;
constant char text[] = "abcdefgh";
constant Entry entries[] = {{text, 1.5f}, {text + 3, -2}, {"xyz", 0.25f}};
constant int grid[2][3] = {{1, 2, 3}, {4, 5}};
constant float2 corner = {3, 4};

kernel void test_globals(ARGUMENTS) {
  BEGIN;
  I(entries[i % 3].name[i & 1]); F(entries[i % 3].weight); I(grid[i & 1][i % 3]); F(corner[i & 1]);
}
