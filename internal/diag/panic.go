package diag

import (
	"fmt"
	"path"
	"runtime"
	"strconv"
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
			place := path.Base(frame.Function)
			// The wasm module has no line tables.
			if frame.Line > 0 {
				place += ":" + strconv.Itoa(frame.Line)
			}
			places = append(places, place)
		}
	}
	return fmt.Sprintf("internal error: %v (%s)", cause, strings.Join(places, " < "))
}
