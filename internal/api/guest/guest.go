// Package guest stands in for what a Go program lacks inside the module, where
// no timer fires and no other goroutine runs during a call.
package guest

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"
	"weak"
)

// Context returns a context that does its work when package passes polls Err:
// it asks whether the call was cancelled, and collects garbage if that is due.
// cancelled may be nil.
func Context(cancelled func() bool) context.Context {
	return &polled{Context: context.Background(), cancelled: cancelled}
}

type polled struct {
	context.Context
	cancelled func() bool
}

func (p *polled) Err() error {
	collectIfDue()
	if p.cancelled != nil && p.cancelled() {
		return context.Canceled
	}
	return nil
}

const (
	// The heap may grow by a headroom between two collections.
	leastHeadroom, mostHeadroom = 24 << 20, 40 << 20
	// lookInterval is far shorter than it takes to fill the headroom.
	lookInterval = 25 * time.Millisecond
	firstLook    = 200 * time.Millisecond
	// pollsPerLook spares a small shader, which polls after each pass, most calls to the host's clock.
	pollsPerLook = 4
	// runtimeFloor is the live heap that Go assumes when the real one is smaller.
	runtimeFloor = 4 << 20
)

var (
	dueAt    uint64
	lastLook time.Time
	polls    uint
	// lastPacing is nil once Go has collected by itself. Its percentage then fits a heap that is gone.
	lastPacing weak.Pointer[*byte]
)

// collectIfDue gives the heap a headroom of its own. Go's is a multiple of the live heap:
// too little for a small one, and too much for a large one in a memory that never shrinks.
func collectIfDue() {
	polls++
	if polls%pollsPerLook != 0 {
		return
	}
	isStale := lastPacing.Value() == nil
	if !isStale && time.Since(lastLook) < lookInterval {
		return
	}
	if dueAt == 0 {
		// A process that lowers one small shader ends before the first look, and need not compile it.
		pace(0)
		lastLook = time.Now().Add(firstLook)
		return
	}
	if isStale || heapSize() >= dueAt {
		runtime.GC()
		pace(heapSize())
	}
	lastLook = time.Now()
}

func pace(size uint64) {
	headroom := max(min(4*size, mostHeadroom), leastHeadroom, size/2)
	dueAt, lastPacing = size+headroom, weak.Make(new(*byte))
	// Go's own trigger comes later, for work that allocates without polling.
	debug.SetGCPercent(int(175 * headroom / max(size, runtimeFloor)))
}

func heapSize() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
