package main

import (
	"slices"
	"strings"
)

// replaceIf returns its instructions if the condition holds, and otherwise nil, which keeps a run as it is.
func replaceIf(condition bool, code ...instruction) []instruction {
	if !condition {
		return nil
	}
	return append([]instruction{}, code...)
}

func (f *function) simplify() {
	// A branch to a loop's label goes to its start, not its end.
	isLoop := map[int]bool{}
	for _, i := range f.code {
		if i.op == opLoop {
			isLoop[i.n] = true
		}
	}
	f.rewrite([]byte{opIf, opBr, opEnd}, func(run []instruction) []instruction {
		return replaceIf(run[0].n != run[1].n, instruction{op: opBrIf, n: run[1].n})
	})
	f.rewrite([]byte{opBrIf, opBr, opEnd}, func(run []instruction) []instruction {
		return replaceIf(run[0].n == run[2].n && !isLoop[run[2].n], instruction{op: opI32Eqz}, instruction{op: opBrIf, n: run[1].n}, run[2])
	})
	f.rewrite([]byte{opBr, opEnd}, func(run []instruction) []instruction {
		return replaceIf(run[0].n == run[1].n && !isLoop[run[1].n], run[1])
	})
	f.narrow()
	f.invertComparisons()
	f.rewrite([]byte{opLocalGet, opLocalSet}, func(run []instruction) []instruction { return replaceIf(run[0].n == run[1].n) })
	f.rewrite([]byte{opLocalSet, opLocalGet}, func(run []instruction) []instruction {
		return replaceIf(run[0].n == run[1].n, instruction{op: opLocalTee, n: run[0].n})
	})
	f.joinSteps()
	// A return pops the frame and then the return address.
	pop := []byte{opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet}
	f.rewrite(slices.Concat(pop, pop, []byte{opI32Const, opReturn}), func(run []instruction) []instruction {
		frame, address, result := run[:5], run[5:10], run[10:]
		return replaceIf(frame[3].n == address[0].n && frame[4].n == address[4].n,
			frame[0], instruction{op: opI32Const, n: frame[1].n + address[1].n}, frame[2], frame[4], result[0], result[1])
	})
}

// foldOffsets moves the N of an address sp+N into the load or store that takes it.
func (f *function) foldOffsets() {
	if !strings.Contains(f.name, ".") {
		// Assembly without a package may have other variables.
		return
	}
	for at := range f.code {
		run := f.code[at:]
		if !matches(run, []byte{opLocalGet, opI32Const, opI32Add}) || run[0].n != spLocal || run[1].n < 0 {
			continue
		}
		if access := addressTaker(run[3:]); access != nil {
			access.n += run[1].n
			run[1].op, run[2].op = opNop, opNop
		}
	}
	f.dropNops()
}

// addressTaker returns the load or store whose address is on top of the stack when code starts, or nil.
func addressTaker(code []instruction) *instruction {
	above := 0
	for at, i := range code {
		taken, isExpression := operands(i.op)
		isStore := i.op >= opFirstStore && i.op <= opLastStore
		switch {
		case isStore && above == 1, accessesMemory(i.op) && !isStore && above == 0:
			return &code[at]
		case !isExpression || taken > above:
			return nil
		}
		above += 1 - taken
	}
	return nil
}

// operands counts what an operation takes from the stack, if it leaves exactly one value there.
func operands(op byte) (count int, isExpression bool) {
	within := func(first, last byte) bool { return op >= first && op <= last }
	const i32Clz, i32Popcnt, i64Clz, i64Popcnt, f32Abs, f32Sqrt, f64Abs, f64Sqrt = 0x67, 0x69, 0x79, 0x7B, 0x8B, 0x91, 0x99, 0x9F
	switch {
	case op == opLocalGet, op == opGlobalGet, within(opI32Const, opF64Const):
		return 0, true
	case op == opLocalTee, within(opFirstLoad, opFirstStore-1), op == opI32Eqz, op == opI64Eqz, within(i32Clz, i32Popcnt),
		within(i64Clz, i64Popcnt), within(f32Abs, f32Sqrt), within(f64Abs, f64Sqrt), within(opI32WrapI64, opLastNumeric):
		return 1, true
	case within(opI32Eqz, opLastNumeric):
		return 2, true
	case op == opSelect:
		return 3, true
	}
	return 0, false
}

func (f *function) dropNops() {
	f.code = slices.DeleteFunc(f.code, func(i instruction) bool { return i.op == opNop })
}

func (f *function) replace(pattern []byte, with ...instruction) {
	f.rewrite(pattern, func([]instruction) []instruction { return replaceIf(true, with...) })
}

// narrow does in 32 bits what Go does in 64, only to cut the result.
func (f *function) narrow() {
	f.replace([]byte{opI64ExtendU, opI32WrapI64})
	f.replace([]byte{opI64ExtendU, opI64Eqz}, plain(opI32Eqz))
	f.rewrite([]byte{opI64ExtendU, opI64Const, opI64Add, opI32WrapI64}, func(run []instruction) []instruction {
		return []instruction{constant(int(int32(run[1].n))), plain(opI32Add)}
	})
	f.foldConstants()
	for _, load := range [][2]byte{{opI64Load, opI32Load}, {opI64Load32U, opI32Load}, {opI64Load8U, opI32Load8U}} {
		f.rewrite([]byte{load[0], opI32WrapI64}, func(run []instruction) []instruction {
			return []instruction{{op: load[1], n: run[0].n, raw: unaligned}}
		})
	}
}

// foldConstants works out the conversions and tests of a constant.
func (f *function) foldConstants() {
	var out []instruction
	for _, i := range f.code {
		if len(out) == 0 || out[len(out)-1].op != opI32Const && out[len(out)-1].op != opI64Const {
			out = append(out, i)
			continue
		}
		switch last := &out[len(out)-1]; {
		case i.op == opI32WrapI64:
			*last = constant(int(int32(last.n)))
		case i.op == opI64ExtendU:
			*last = instruction{op: opI64Const, n: int(uint32(last.n))}
		case (i.op == opI32Eqz || i.op == opI64Eqz) && last.n == 0:
			*last = constant(1)
		case i.op == opI32Eqz || i.op == opI64Eqz:
			*last = constant(0)
		default:
			out = append(out, i)
		}
	}
	f.code = out
}

// opposites pairs the comparisons of i64: eq and ne, lt and ge, gt and le, with and without sign.
var opposites = [][2]byte{{0x51, 0x52}, {0x53, 0x59}, {0x54, 0x5A}, {0x55, 0x57}, {0x56, 0x58}}

func (f *function) invertComparisons() {
	f.replace([]byte{opI32Eqz, opI32Eqz, opI32Eqz}, plain(opI32Eqz))
	for _, branch := range []byte{opBrIf, opIf} {
		f.rewrite([]byte{opI32Eqz, opI32Eqz, branch}, func(run []instruction) []instruction { return run[2:] })
	}
	for _, pair := range opposites {
		f.replace([]byte{pair[0], opI32Eqz}, plain(pair[1]))
		f.replace([]byte{pair[1], opI32Eqz}, plain(pair[0]))
	}
}

// joinSteps adds up the constants that one address is moved by.
func (f *function) joinSteps() {
	sum := func(first, second instruction) instruction { return constant(int(int32(first.n + second.n))) }
	f.rewrite([]byte{opI32Const, opI32Add, opLocalTee, opI32Const, opI32Add, opLocalTee, opReturn}, func(run []instruction) []instruction {
		return []instruction{sum(run[0], run[3]), run[1], run[6]}
	})
	f.rewrite([]byte{opI32Const, opI32Add, opI32Const, opI32Add}, func(run []instruction) []instruction {
		return []instruction{sum(run[0], run[2]), run[1]}
	})
	// The address of a variable on the stack does not wrap around.
	f.rewrite([]byte{opLocalGet, opI32Const, opI32Add, opI64ExtendU, opI64Const, opI64Add}, func(run []instruction) []instruction {
		return replaceIf(run[0].n == spLocal && run[1].n == wordSize, run[0], run[3], instruction{op: opI64Const, n: run[1].n + run[4].n}, run[5])
	})
}
