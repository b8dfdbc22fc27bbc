// Package guest stands in for what a Go program lacks inside the module, where
// no timer fires and no other goroutine runs during a call.
package guest

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"
)

// Context returns a context that does its work when package passes polls Err:
// it asks whether the call was cancelled, and paces the garbage collector.
// cancelled may be nil.
func Context(cancelled func() bool) context.Context {
	return &polled{Context: context.Background(), cancelled: cancelled}
}

type polled struct {
	context.Context
	cancelled func() bool
}

func (p *polled) Err() error {
	paceCollector()
	if p.cancelled != nil && p.cancelled() {
		return context.Canceled
	}
	return nil
}

const (
	// headroom is how far the heap may grow between two collections, as far as the bounds on GOGC allow.
	headroom                  = 44 << 20
	leastPercent, mostPercent = 50, 600
	// paceInterval is shorter than it takes to fill the headroom.
	paceInterval = 20 * time.Millisecond
)

var (
	gcPercent = 100
	paced     time.Time
)

// paceCollector turns a fixed headroom into GOGC. A fixed GOGC would either collect
// small heaps too often or let large ones balloon, and wasm memory never shrinks.
func paceCollector() {
	if time.Since(paced) < paceInterval {
		return
	}
	paced = time.Now()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	live := int(stats.NextGC) * 100 / (100 + gcPercent)
	if percent := min(max(headroom*100/live, leastPercent), mostPercent); percent != gcPercent {
		gcPercent = percent
		debug.SetGCPercent(percent)
	}
}
