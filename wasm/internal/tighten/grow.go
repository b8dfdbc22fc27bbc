package main

import "slices"

// growInSteps makes the runtime's one memory.grow take an extra eighth, and serve later
// requests from that. Go grows by 512 KiB, and V8 answers each growth of a large memory
// with a full collection of the JavaScript heap.
//
//	spare -= pages
//	if spare < 0 {
//		if step := size/8 - spare; grow(step) >= 0 { spare += step }
//	}
//	result = spare // The runtime looks only at its sign.
func (f *function) growInSteps() {
	const (
		// Go leaves the first 4 KiB of memory unused.
		spareAddress = 2048
		aligned      = "\x02"
		memoryIndex  = "\x00"
	)
	address := constant(spareAddress)
	spare, store := instruction{op: opFirstLoad, raw: aligned}, instruction{op: opFirstStore, raw: aligned}
	// The function has no use for its pc.
	scratch := instruction{op: opLocalGet, n: pcLocal}
	whenSign := func(comparison byte, then ...instruction) []instruction {
		return slices.Concat([]instruction{constant(0), plain(comparison)}, when(f.newLabel(), then...))
	}
	f.rewrite([]byte{opMemoryGrow}, func(grow []instruction) []instruction {
		return slices.Concat(
			[]instruction{{op: opLocalSet, n: pcLocal}, address, address, spare, scratch, {op: opI32Sub}, store, address, spare},
			whenSign(opI32Less, slices.Concat(
				[]instruction{{op: opMemorySize, raw: memoryIndex}, constant(3), {op: opI32ShiftRight}, address, spare, {op: opI32Sub}, {op: opLocalTee, n: pcLocal}, grow[0]},
				whenSign(opI32NotLess, address, address, spare, scratch, instruction{op: opI32Add}, store),
			)...),
			[]instruction{address, spare},
		)
	})
}
