// What each kernel starts with. An item has 64 ints and 64 floats of its own, and I and F append to them.
#define ARGUMENTS global int *ints, global float *floats, global const int *a, global const float *x
#define BEGIN int i = get_global_id(0); global int *out = ints + 64 * i; global float *fout = floats + 64 * i
#define I(value) do { int result = (value); *out++ = result; } while (0)
#define F(value) do { float result = (value); *fout++ = result; } while (0)
