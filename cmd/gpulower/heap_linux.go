package main

import (
	"runtime"
	"syscall"
)

// adviseHugePages puts huge pages under the next size bytes of heap, where the kernel allows it.
func adviseHugePages(size int) {
	// The advice outlasts the slice, whose untouched pages the next allocations take.
	if syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
