package diag

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// describePanic names the innermost frames, which is all a bug report needs.
// It must be called while the panic is still unwinding.
func describePanic(cause any) string {
	const framesShown = 4
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	var places []string
	for more := true; more && len(places) < framesShown; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			places = append(places, fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line))
		}
	}
	return fmt.Sprintf("internal error: %v (%s)", cause, strings.Join(places, " < "))
}
