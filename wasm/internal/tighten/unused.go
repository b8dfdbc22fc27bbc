package main

import (
	"slices"
	"strings"
)

// unusedPrefixes names code that the linker keeps and the module never runs. Its bodies become traps.
var unusedPrefixes = []string{
	// context.Context mentions time.Time, which keeps the methods that print and parse dates.
	"time.parse", "time.Parse", "time.Time.appendFormat", "time.Time.GoString", "time.nextStdChunk",
	// These need GODEBUG, runtime/metrics or runtime/trace.
	"runtime.schedtrace", "runtime.initMetrics", "runtime.traceLocker.G", "runtime.traceLocker.Proc", "runtime.traceLocker.Span",
	"runtime.traceWriter.", "runtime.traceEventWriter.", "runtime.traceStack",
}

// trapBody declares no locals.
var trapBody = []byte{0, opUnreachable, opEnd}

// selfCheck walks the linker's tables at every start. V8 compiles it twice, and the tests run what it checks.
const selfCheck = "runtime.moduledataverify1"

// returnBody pops the return address from Go's stack, whose pointer is global 0, and says that it did not unwind.
var returnBody = []byte{0, opGlobalGet, 0, opI32Const, 8, opI32Add, opGlobalSet, 0, opI32Const, 0, opEnd}

func isUnused(name string) bool {
	return slices.ContainsFunc(unusedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
