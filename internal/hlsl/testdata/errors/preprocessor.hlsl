// -T ps_6_0
#defin A // error: unknown directive #defin; did you mean
#define B(x, x) // error: must be different names
#define C(x) #y // error: # must stand before a parameter
#define D 1
#define D 2 // warning: 'D' is defined again
#pragma push_macro("D") // warning: has no effect
#error stop // error: #error stop
#endif // error: #endif without #if
#include "missing.h" // error: cannot find the file "missing.h"


// -T ps_6_0
#if 1 / 0 // error: divides by zero
#endif


// -T ps_6_0
#ifdef A // error: has no #endif


// -T ps_6_0
#define PAIR(a, b) a
PAIR(1) // error: takes 2 arguments, not 1
