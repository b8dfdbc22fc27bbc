package main

import (
	"slices"
	"strings"
)

const (
	pcLocal = 0
	// pcMask takes the place within a function from a return address.
	pcMask = 0xFFFF
)

// callStart stores the return address. callEnd follows the call, and leaves if the goroutine was suspended.
var (
	callStart = []byte{opLocalGet, opI32Const, opI32Sub, opLocalTee, opGlobalSet, opLocalGet, opI64Const, opI64Store}
	callEnd   = []byte{opGlobalGet, opLocalSet, opBrIf}
)

// returnAddressAt is the place of the constant in callStart.
const returnAddressAt = 6

type function struct {
	name string
	// place is its index in the table, which is also the upper part of its pcs.
	place int
	code  []instruction
	// callees names functions by index.
	callees map[int]string
	// unwind and dispatch are labels, or -1 where the function has no need of them.
	unwind, dispatch int
	// table gives the label for each pc. It is nil if the function has a single entry.
	table     []int
	lastLabel int
}

func newFunction(name string, place int, code []instruction, callees map[int]string) *function {
	f := &function{name: name, place: place, code: code, callees: callees, unwind: -1, dispatch: -1, lastLabel: len(code)}
	f.dropNops()
	code = f.code
	if n := len(code); n > 3 && code[n-4].op == opUnreachable && code[n-3].op == opEnd && code[n-2].is(opI32Const, 1) {
		f.unwind = code[n-3].n
	}
	for at, i := range code {
		if i.op == opLoop {
			f.dispatch = i.n
		}
		if i.op == opBrTable && code[at-1].is(opLocalGet, pcLocal) {
			f.table = i.table
			return f
		}
	}
	f.dispatch = -1
	return f
}

func (f *function) tightenResumable(h helpers) {
	f.shareNilChecks()
	f.returnAfterPanics()
	f.branchDirectly(f.resumedAt())
	f.returnToUnwind(1)
	f.polish(h)
}

func (f *function) tightenDirect(h helpers) {
	limit, bridge := f.takeStackCheck(h.bridges)
	f.dropBarriers(h.barrierFlag)
	f.shareNilChecks()
	f.returnAfterPanics()
	f.branchDirectly([]int{0})
	f.passStackPointer(h.copies)
	f.returnToUnwind(0)
	f.startDirectly(limit, bridge)
	f.polish(h)
}

func (f *function) polish(h helpers) {
	f.copyByHand(h.bulk)
	f.dropUnusedBlocks()
	f.simplify()
	f.foldOffsets()
	f.dropUnusedBlocks()
}

func (f *function) newLabel() int {
	f.lastLabel++
	return f.lastLabel
}

// matches says whether code starts with the operations of pattern.
func matches(code []instruction, pattern []byte) bool {
	return len(code) >= len(pattern) && slices.EqualFunc(code[:len(pattern)], pattern, func(i instruction, op byte) bool { return i.op == op })
}

// rewrite offers each run of the operations in pattern to change, which returns what to put in its place, or nil to keep it.
func (f *function) rewrite(pattern []byte, change func(run []instruction) []instruction) {
	out := make([]instruction, 0, len(f.code))
	for rest := f.code; len(rest) > 0; {
		if matches(rest, pattern) {
			if replacement := change(slices.Clip(rest[:len(pattern)])); replacement != nil {
				out, rest = append(out, replacement...), rest[len(pattern):]
				continue
			}
		}
		out, rest = append(out, rest[0]), rest[1:]
	}
	f.code = out
}

// shareNilChecks sends all nil checks to one call of sigpanic. The runtime reads no stack
// map for a frame that sigpanic stopped, so any check's return address serves for all.
func (f *function) shareNilChecks() {
	var stub []instruction
	label := f.newLabel()
	f.rewrite(slices.Concat([]byte{opIf}, callStart, []byte{opI32Const, opCall}, callEnd, []byte{opEnd}), func(run []instruction) []instruction {
		call := len(callStart) + 2
		if f.callees[run[call].n] != "runtime.sigpanic" {
			return nil
		}
		stub = run[1 : call+1]
		return []instruction{{op: opBrIf, n: label}}
	})
	if stub != nil {
		body, end := f.code[:len(f.code)-1], f.code[len(f.code)-1:]
		f.code = slices.Concat([]instruction{{op: opBlock, n: label, raw: noResult}}, body, []instruction{{op: opReturn}, {op: opEnd, n: label}}, stub, end)
	}
}

// returnAfterPanics drops the way back from a call that can only unwind.
func (f *function) returnAfterPanics() {
	f.rewrite(slices.Concat(callStart, []byte{opI32Const, opCall}, callEnd), func(run []instruction) []instruction {
		call := run[:len(run)-len(callEnd)]
		name := f.callees[call[len(call)-1].n]
		if name != "runtime.gopanic" && name != "runtime.throw" && name != "runtime.fatal" && !strings.HasPrefix(name, "runtime.goPanic") {
			return nil
		}
		return slices.Concat(call, []instruction{{op: opReturn}})
	})
}

// returnToUnwind spells every unwinding alike. It is longer, but a branch's depth differs each time and does not compress.
func (f *function) returnToUnwind(result int) {
	f.rewrite([]byte{opBrIf}, func(run []instruction) []instruction {
		if run[0].n != f.unwind {
			return nil
		}
		return when(f.newLabel(), constant(result), plain(opReturn))
	})
}

func (f *function) dropUnusedBlocks() {
	used := map[int]bool{0: true}
	for _, i := range f.code {
		if i.op == opBr || i.op == opBrIf || i.op == opIf || i.opens() && i.raw != noResult {
			used[i.n] = true
		}
		for _, label := range i.table {
			used[label] = true
		}
	}
	f.code = slices.DeleteFunc(f.code, func(i instruction) bool { return (i.opens() || i.op == opEnd) && !used[i.n] })
}
