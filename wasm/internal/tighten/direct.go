package main

// Go's code pays on every call for the chance that its goroutine is suspended: the stack pointer lives in
// a global, and each function can be entered again after each of its calls. But only one goroutine at a time
// runs the compiler. So its functions become direct: they run from start to end, like those of C.
//
//	           takes                     returns
//	resumable  the pc at which to go on  0, or 1 to unwind
//	direct     the stack pointer         the same, moved if the stack has moved; or 0 to unwind
//
// Go's stack keeps its layout, so that the collector and panics work as ever. No stack pointer is as small as
// a pc, so a function can tell that it is called the other way, and then goes through a bridge; see bridge.go.

import (
	"log"
	"slices"
	"strings"
)

const (
	// In a direct function spLocal holds Go's stack pointer less a word: the address at which a call stores its return address.
	spLocal  = 1
	wordSize = 8

	spGlobal, goroutineGlobal, pauseGlobal = 0, 2, 7
	// stackTop and stackGuard are offsets in runtime.g.
	stackTop, stackGuard = 8, 16
)

// directPackages are spelled as the linker does. None of them blocks, and no goroutine of the runtime's own runs them.
var directPackages = strings.Fields(`github.com_ bytes. cmp. encoding_ errors. fmt. internal_runtime_maps. internal_strconv.
	maps. math. path. reflect. slices. sort. strconv. strings. time. type_.eq.github.com_ unicode`)

// copied lists the busiest functions of the runtime. Its goroutines need them resumable, so direct code calls a direct copy.
var copied = strings.Fields(`runtime.newobject runtime.newarray runtime.makeslice runtime.growslice runtime.mallocgc runtime.mallocgcTiny
	runtime.mallocgcSmallNoscan runtime.mallocgcSmallScanNoHeader runtime.__mspan_.writeHeapBitsSmall runtime.nextFreeFast
	runtime.memmove runtime.memclrNoHeapPointers runtime.typedmemmove runtime.typedslicecopy runtime.memequal runtime.concatstrings
	runtime.concatstring2 runtime.rawstringtmp runtime.slicebytetostring runtime.memhashFallback runtime.memhash64Fallback
	runtime.mapaccess1_faststr runtime.mapaccess2_faststr runtime.mapassign_faststr runtime.mapaccess1_fast64 runtime.mapaccess2_fast64
	runtime.mapassign_fast64ptr runtime.mapassign_fast64 runtime.mapaccess1 runtime.mapaccess2 runtime.mapassign
	runtime.cmpstring runtime.memclrHasPointers runtime.makeslicecopy internal_bytealg.IndexByteString`)

// canBeDirect rules out a function in which a panic may end, since the runtime enters it again,
// and one that hands its return address on, since its end could not be told from such an entry.
func (f *function) canBeDirect() bool {
	if !slices.ContainsFunc(directPackages, func(prefix string) bool { return strings.HasPrefix(f.name, prefix) }) {
		return false
	}
	for at, i := range f.code {
		isCall := i.op == opCall || i.op == opCallIndirect
		if i.op == opCall && f.callees[i.n] == "runtime.deferreturn" || isCall && matches(f.code[at+1:], tailCallEnd) {
			return false
		}
	}
	return true
}

var tailCallEnd = []byte{opGlobalGet, opLocalSet, opReturn}

// takeStackCheck removes the call of morestack. It returns the check and the bridge with which the direct function starts.
func (f *function) takeStackCheck(b *bridges) (limit []instruction, bridge int) {
	at := slices.IndexFunc(f.code, func(i instruction) bool {
		return i.op == opCall && strings.HasPrefix(f.callees[i.n], "runtime.morestack")
	})
	if at < 0 {
		return []instruction{constant(pcMask)}, b.toDirect
	}
	bridge = b.toDirect
	if f.callees[f.code[at].n] == "runtime.morestack" {
		bridge = b.toClosure
	}
	start := slices.IndexFunc(f.code, func(i instruction) bool { return i.is(opGlobalGet, goroutineGlobal) })
	compare := at - len(callStart) - 3
	if !f.code[start-1].is(opLocalGet, spLocal) || f.code[compare].op != opI32NotAbove || f.code[at-3].n != f.place<<16 {
		log.Fatalf("%s checks its stack in an unknown way", f.name)
	}
	limit = slices.Clone(f.code[start:compare])
	f.code = slices.Delete(f.code, start-1, at+len(callEnd)+2)
	return limit, bridge
}

// startDirectly makes the function go through its bridge unless it is given a stack pointer above the limit.
func (f *function) startDirectly(limit []instruction, bridge int) {
	f.code = slices.Concat(
		[]instruction{get(pcLocal)}, limit, []instruction{plain(opI32NotAbove)},
		when(f.newLabel(), get(pcLocal), constant(f.place), call(bridge), plain(opReturn)),
		[]instruction{get(pcLocal), constant(-wordSize), plain(opI32Add), set(spLocal), constant(0), set(pcLocal)},
		f.code,
	)
}

// startResumably makes the function go through the bridge if it is given a stack pointer.
func (f *function) startResumably(b *bridges) {
	f.code = slices.Concat(
		[]instruction{constant(pcMask), get(pcLocal), plain(opI32Below)},
		when(f.newLabel(), get(pcLocal), constant(f.place), call(b.toResumable), plain(opReturn)),
		f.code,
	)
}

var (
	moveSP      = []byte{opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet}
	lowerSP     = []byte{opLocalGet, opI32Const, opI32Sub, opLocalTee, opGlobalSet}
	indexOfCall = []byte{opI64Const, opI64ShiftRight, opI32WrapI64, opLocalSet}
)

// startsCall is not misled by a function that makes its frame, and at once stores an argument.
func (f *function) startsCall(code []instruction) bool {
	return matches(code, callStart) && code[1].n == wordSize && code[returnAddressAt].n>>16 == f.place
}

// passStackPointer rewrites each use of the stack pointer, each call and each return.
func (f *function) passStackPointer(copies map[int]int) {
	var out []instruction
	sp := get(spLocal)
	for rest := f.code; len(rest) > 0; {
		i, taken := rest[0], 1
		switch {
		case f.startsCall(rest):
			out, taken = append(out, rest[5:len(callStart)]...), len(callStart)
			if matches(rest[taken:], indexOfCall) {
				out, taken = append(out, rest[taken:][:len(indexOfCall)]...), taken+len(indexOfCall)
			}
			out, taken = append(out, sp), taken+1
		case matches(rest, callEnd) && rest[2].n == f.unwind:
			out, taken = append(out, tee(spLocal), plain(opI32Eqz), rest[2]), len(callEnd)
		case i.is(opGlobalGet, spGlobal) && rest[1].is(opLocalSet, spLocal):
			taken = 2
		case matches(rest, lowerSP) && rest[4].n == spGlobal:
			out, taken = append(out, sp, constant(-rest[1].n), plain(opI32Add), set(spLocal)), len(lowerSP)
		case matches(rest, moveSP) && rest[4].n == spGlobal:
			out, taken = append(out, sp, rest[1], rest[2], set(spLocal)), len(moveSP)
		case i.is(opI32Const, 0) && rest[1].op == opReturn:
			out = append(out, sp)
		case i.is(opI32Const, 1) && len(out) > 0 && out[len(out)-1].is(opEnd, f.unwind):
			out = append(out, constant(0))
		case i.is(opLocalGet, spLocal):
			out = append(out, sp, constant(wordSize), plain(opI32Add))
		case i.op == opCall && copies[i.n] != 0:
			out = append(out, call(copies[i.n]))
		case i.is(opGlobalGet, spGlobal), i.is(opGlobalSet, spGlobal):
			log.Fatalf("%s uses the stack pointer in an unknown way", f.name)
		default:
			out = append(out, i)
		}
		rest = rest[taken:]
	}
	f.code = out
}
