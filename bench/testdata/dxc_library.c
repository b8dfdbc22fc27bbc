// Times DXC's library in this process.
//
//   dxc_library LIBDXCOMPILER SOURCE ARGUMENT...
//
// prints the median nanoseconds of a compilation. The library reads the includes from disk.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

typedef struct { uint32_t first; uint16_t second, third; uint8_t rest[8]; } Guid;
typedef struct { int (**methods)(); } Object;
typedef struct { const void *bytes; size_t size; uint32_t encoding; } Source;

// The places of methods in their interfaces.
enum { RELEASE = 2, COMPILE = 3, GET_STATUS = 3, CREATE_DEFAULT_INCLUDE_HANDLER = 9 };
enum { RUNS = 7, UTF8 = 65001, LARGEST_SOURCE = 1 << 24 };

static const Guid compilerClass = {0x73E22D93, 0xE6CE, 0x47F3, {0xB5, 0xBF, 0xF0, 0x66, 0x4F, 0x39, 0xC1, 0xB0}};
static const Guid compiler3 = {0x228B4687, 0x5A6A, 0x4730, {0x90, 0x0C, 0x97, 0x02, 0xB2, 0x20, 0x3F, 0x54}};
static const Guid utilsClass = {0x6245D6AF, 0x66E0, 0x48FD, {0x80, 0xB4, 0x4D, 0x27, 0x17, 0x96, 0x74, 0x8C}};
static const Guid utilsInterface = {0x4605C4CB, 0x2019, 0x492A, {0xAD, 0xA4, 0x65, 0xF2, 0x0B, 0xB7, 0xD6, 0x7F}};
static const Guid resultInterface = {0x58346CDA, 0xDDE7, 0x4497, {0x94, 0x61, 0x6F, 0x87, 0xAF, 0x5E, 0x06, 0x59}};

static long long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int compare(const void *a, const void *b) { return (*(long long *)a > *(long long *)b) - (*(long long *)a < *(long long *)b); }

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW);
  FILE *file = fopen(argv[2], "rb");
  if (!library || !file) return 2;
  int (*create)(const Guid *, const Guid *, Object **) = dlsym(library, "DxcCreateInstance");
  Object *compiler, *utils, *includes;
  if (create(&compilerClass, &compiler3, &compiler) || create(&utilsClass, &utilsInterface, &utils)) return 2;
  utils->methods[CREATE_DEFAULT_INCLUDE_HANDLER](utils, &includes);

  char *text = malloc(LARGEST_SOURCE);
  Source source = {text, fread(text, 1, LARGEST_SOURCE, file), UTF8};
  uint32_t count = argc - 2;
  wchar_t *arguments[count];
  for (uint32_t i = 0; i < count; i++) {
    size_t length = strlen(argv[2 + i]) + 1;
    mbstowcs(arguments[i] = calloc(length, sizeof(wchar_t)), argv[2 + i], length);
  }

  long long times[RUNS];
  for (int run = 0; run < RUNS; run++) {
    long long started = nanoseconds();
    Object *result;
    int status;
    if (compiler->methods[COMPILE](compiler, &source, arguments, count, includes, &resultInterface, &result)) return 1;
    result->methods[GET_STATUS](result, &status);
    if (status) return 1;
    result->methods[RELEASE](result);
    times[run] = nanoseconds() - started;
  }
  qsort(times, RUNS, sizeof *times, compare);
  printf("%lld\n", times[RUNS / 2]);
}
