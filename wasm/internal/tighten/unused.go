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

func isUnused(name string) bool {
	return slices.ContainsFunc(unusedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
