package main

// The bridges between direct and resumable functions; see direct.go. Each takes what its caller was given,
// and that function's place in the table.

import "slices"

// bridges holds their indices.
type bridges struct {
	// toClosure is toDirect for a function whose context must outlast a move of the stack.
	toResumable, toDirect, toClosure int
}

const (
	givenLocal, placeLocal = 0, 1
	// goSignature is the type of all Go's functions, and firstPlace the place in the table of the first.
	goSignature, firstPlace = 0, 0x1000
)

func (m *module) declareBridges() *bridges {
	signature := m.add(typeSection, []byte{functionType, 2, i32, i32, 1, i32})
	return &bridges{
		toResumable: m.declare("bridge.toResumable", signature),
		toDirect:    m.declare("bridge.toDirect", signature),
		toClosure:   m.declare("bridge.toClosure", signature),
	}
}

func (m *module) defineBridges(barrierFlag int) {
	m.define(toResumable(barrierFlag))
	m.define(toDirect(barrierFlag, m.indexOf("runtime.morestack_noctxt")))
	m.define(toDirect(barrierFlag, m.indexOf("runtime.morestack")))
}

var (
	goSP      = instruction{op: opGlobalGet, n: spGlobal}
	setGoSP   = instruction{op: opGlobalSet, n: spGlobal}
	goroutine = []instruction{{op: opGlobalGet, n: goroutineGlobal}, plain(opI32WrapI64)}
	// stackDepth does not change when the stack moves.
	stackDepth = slices.Concat(goroutine, []instruction{access(opI32Load, stackTop), goSP, plain(opI32Sub)})
	// returnSlot is what a direct function keeps in spLocal, and where the runtime leaves the pc at which to go on.
	returnSlot = []instruction{goSP, constant(wordSize), plain(opI32Sub)}
)

func trapIf(condition ...instruction) []instruction {
	const label = 100
	return slices.Concat(condition, when(label, plain(opUnreachable)))
}

// toResumable never lets a suspension pass. It runs the other goroutines itself, on top of its caller.
//
//	own, depth = goroutine, stackDepth
//	if callee(0) == 0 { return returnSlot }
//	for {
//		if goroutine == own && stackDepth == depth-8 { return returnSlot }  // the callee has returned
//		if goroutine == own && stackDepth < depth { return 0 }              // a panic has ended further out
//		go on at the pc in returnSlot
//	}
func toResumable(barrierFlag int) body {
	const own, depth, again, outer, inner = 2, 3, 1, 2, 3
	returned := slices.Concat(returnSlot, []instruction{plain(opReturn)})
	return body{locals(2), slices.Concat(
		[]instruction{get(givenLocal), setGoSP},
		goroutine, []instruction{set(own)}, stackDepth, []instruction{set(depth)},
		[]instruction{constant(0), get(placeLocal), callByIndex, plain(opI32Eqz)}, when(outer, returned...),
		[]instruction{{op: opLoop, n: again, raw: noResult}},
		goroutine, []instruction{get(own), plain(opI32Equal)}, when(outer, slices.Concat(
			stackDepth, []instruction{constant(wordSize), plain(opI32Add), get(depth), plain(opI32Equal)},
			when(inner, slices.Concat(trapIfMarking(barrierFlag), returned)...),
			stackDepth, []instruction{get(depth), plain(opI32Below)}, when(inner, constant(0), plain(opReturn)),
		)...),
		// The host could not resume the direct functions below.
		trapIf(instruction{op: opGlobalGet, n: pauseGlobal}),
		returnSlot, []instruction{access(opI32Load16U, 0)}, returnSlot, []instruction{access(opI32Load, 2), callByIndex, plain(opDrop)},
		[]instruction{{op: opBr, n: again}, {op: opEnd, n: again}, plain(opUnreachable), plain(opEnd)},
	)}
}

// toDirect serves both a resumable caller, and a direct one whose stack is too small.
//
//	if given > pcMask { return callee(morestack(given-8) + 8) }
//	if given != 0 { trap }
//	if sp := callee(goSP); sp != 0 { goSP = sp+8; return 0 }
//	return 1
func toDirect(barrierFlag, morestack int) body {
	const label = 1
	callAgain := []instruction{get(placeLocal), callByIndex}
	return body{locals(0), slices.Concat(
		[]instruction{constant(pcMask), get(givenLocal), plain(opI32Below)}, when(label, slices.Concat(
			[]instruction{get(givenLocal), constant(wordSize), plain(opI32Sub), tee(givenLocal)},
			[]instruction{get(placeLocal), plain(opI64ExtendU), {op: opI64Const, n: 16}, plain(opI64ShiftLeft), access(opI64Store, 0)},
			[]instruction{get(givenLocal), call(morestack), constant(wordSize), plain(opI32Add)}, callAgain, []instruction{plain(opReturn)},
		)...),
		trapIf(get(givenLocal)), trapIfMarking(barrierFlag),
		[]instruction{goSP}, callAgain, []instruction{tee(givenLocal), plain(opI32Eqz)}, when(label, constant(1), plain(opReturn)),
		[]instruction{get(givenLocal), constant(wordSize), plain(opI32Add), setGoSP, constant(0), plain(opEnd)},
	)}
}
