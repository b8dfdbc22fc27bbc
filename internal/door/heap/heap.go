// Package heap tunes the garbage collector for programs that do nothing but lower shaders.
package heap

import "runtime/debug"

// runtimeFloor is the heap size below which Go does not collect, at GOGC=100.
const runtimeFloor = 4 << 20

// CollectAbove puts off collection until the heap has the given size.
func CollectAbove(bytes int) {
	debug.SetGCPercent(bytes / runtimeFloor * 100)
}
