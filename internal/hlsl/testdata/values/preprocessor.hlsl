// -T cs_6_4
#include "check.hlsli"
#include "check.hlsli"
#define PASTE(a, b) a##b
#define EXPAND_AND_PASTE(a, b) PASTE(a, b)
#define TWO 2
#define SUM(first, ...) (first + second(__VA_ARGS__))
#define SPLIT(x) x + \
  1
#define NOTHING()
static const int value2 = 20, valueTWO = 30, self = 4;
#define self (self + 1)
int second(int a, int b) { return b; }

#if defined(TWO) && !defined UNDEFINED && UNDEFINED == 0 && (1 ? 2 : 1 / 0) == TWO && -1 < 0 && -1 > 0u
#  define CONDITION 1
#elif 1
#  error not taken
#else
this is no HLSL '
#endif

MAIN {
  CHECK(PASTE(value, TWO) == 30);
  CHECK(EXPAND_AND_PASTE(value, TWO) == 20);
  CHECK(SUM(1, 2, 3) == 4);
  CHECK(SPLIT(2) * 3 NOTHING() == 5);
  CHECK(self == 5);
  CHECK(CONDITION);
  CHECK(__HLSL_VERSION == 2021 && __SHADER_TARGET_MINOR == 4 && __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE);
#ifndef __spirv__
  CHECK(true);
#endif
#line 500
  CHECK(__LINE__ == 500);
}
