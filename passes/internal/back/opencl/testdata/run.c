// Runs kernels of an OpenCL C or SPIR bitcode file on PoCL, and prints their results.
// Each takes (global int *ints, global float *floats, global const int *a, global const float *x),
// and may take a read-only 16 by 16 image of x after them.
// usage: run FILE.cl|FILE.bc KERNEL...
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 16, GROUP = 8, LENGTH = 1024 };

static cl_int status;

static void check(const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with %d\n", step, status);
    exit(1);
  }
}

static cl_device_id find_pocl(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint i = 0; i < count && i < 16; i++) {
    char name[256] = "";
    cl_device_id device;
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strstr(name, "Portable") && clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
      return device;
  }
  fputs("PoCL is not installed\n", stderr);
  exit(1);
}

static cl_program build(cl_context context, cl_device_id device, const char *path) {
  static char text[1 << 22];
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(1);
  }
  size_t size = fread(text, 1, sizeof text, file);
  const char *source = text;
  int binary = strstr(path, ".bc") != NULL;
  cl_program program = binary ? clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&source, NULL, &status)
                              : clCreateProgramWithSource(context, 1, &source, &size, &status);
  check("reading");
  status = clBuildProgram(program, 1, &device, binary ? "-x spir" : "-cl-std=CL3.0 -w", NULL, NULL);
  if (status != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    fputs(text, stderr);
  }
  check("building");
  return program;
}

static void run(cl_context context, cl_command_queue queue, cl_program program, const char *name) {
  printf("== %s\n", name);
  fflush(stdout);
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(name);
  int ints[LENGTH] = {0}, a[LENGTH];
  float floats[LENGTH] = {0}, x[LENGTH];
  unsigned seed = 1;
  for (int i = 0; i < LENGTH; i++) {
    seed = seed * 1664525 + 1013904223;
    a[i] = (int)(seed ^ seed >> 15) >> i % 5 * 6;
    x[i] = ((int)(seed >> 16) - 32768) / 8192.0f;
  }

  void *data[] = {ints, floats, a, x};
  cl_image_format format = {CL_RGBA, CL_FLOAT};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
  cl_mem arguments[5];
  cl_uint count;
  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  for (cl_uint i = 0; i < count && i < 5; i++) {
    arguments[i] = i < 4 ? clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ints, data[i], &status)
                         : clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, x, &status);
    status = clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i]);
    check("setting arguments");
  }
  size_t items = ITEMS, group = GROUP;
  status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
  check("running");
  for (int i = 0; i < 2; i++) status = clEnqueueReadBuffer(queue, arguments[i], CL_TRUE, 0, sizeof ints, data[i], 0, NULL, NULL);
  check("reading results");
  for (int i = 0; i < LENGTH; i++) {
    if (ints[i]) printf("ints[%d] %d\n", i, ints[i]);
    if (floats[i]) printf("floats[%d] %.9g\n", i, floats[i]);
  }
}

int main(int argc, char **argv) {
  if (argc < 3) return 2;
  cl_device_id device = find_pocl();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  cl_program program = build(context, device, argv[1]);
  for (int i = 2; i < argc; i++) run(context, queue, program, argv[i]);
  return 0;
}
