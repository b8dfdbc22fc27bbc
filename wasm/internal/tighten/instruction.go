package main

import (
	"log"
	"slices"
)

const (
	opUnreachable   = 0x00
	opNop           = 0x01
	opBlock         = 0x02
	opLoop          = 0x03
	opIf            = 0x04
	opEnd           = 0x0B
	opBr            = 0x0C
	opBrIf          = 0x0D
	opBrTable       = 0x0E
	opReturn        = 0x0F
	opCall          = 0x10
	opCallIndirect  = 0x11
	opDrop          = 0x1A
	opSelect        = 0x1B
	opLocalGet      = 0x20
	opLocalSet      = 0x21
	opLocalTee      = 0x22
	opGlobalGet     = 0x23
	opGlobalSet     = 0x24
	opFirstLoad     = 0x28
	opI32Load       = 0x28
	opI64Load       = 0x29
	opI32Load8U     = 0x2D
	opI32Load16U    = 0x2F
	opI64Load8U     = 0x31
	opI64Load32U    = 0x35
	opFirstStore    = 0x36
	opI64Store      = 0x37
	opLastStore     = 0x3E
	opMemorySize    = 0x3F
	opMemoryGrow    = 0x40
	opI32Const      = 0x41
	opI64Const      = 0x42
	opF32Const      = 0x43
	opF64Const      = 0x44
	opI32Eqz        = 0x45
	opI32Equal      = 0x46
	opI32Less       = 0x48
	opI32Below      = 0x49
	opI32NotAbove   = 0x4D
	opI32NotLess    = 0x4E
	opI64Eqz        = 0x50
	opI32Add        = 0x6A
	opI32Sub        = 0x6B
	opI32ShiftRight = 0x76
	opI64Add        = 0x7C
	opI64Or         = 0x84
	opI64ShiftLeft  = 0x86
	opI64ShiftRight = 0x88
	opI32WrapI64    = 0xA7
	opI64ExtendU    = 0xAD
	opLastNumeric   = 0xC4
	opPrefixed      = 0xFC

	// memoryCopy and memoryFill follow opPrefixed.
	memoryCopy = 10
	memoryFill = 11

	noResult = "\x40"
)

// instruction is one of a function body. Branches name labels, not depths, so blocks can come and go.
type instruction struct {
	op byte
	// n is an index, a constant or a memory offset. For a block, its end and a branch, it is the label.
	n int
	// table is the labels of a br_table, with the default last.
	table []int
	// raw is the immediates that nothing here looks into.
	raw string
}

func (i instruction) opens() bool { return i.op == opBlock || i.op == opLoop || i.op == opIf }

func (i instruction) leaves() bool { return i.op == opBr || i.op == opReturn || i.op == opUnreachable }

func (i instruction) is(op byte, n int) bool { return i.op == op && i.n == n }

// decode reads a function's instructions. The body itself has the label 0.
func decode(r *reader) (code []instruction) {
	open, labels := []int{0}, 0
	label := func() int { return open[len(open)-1-r.unsigned()] }
	for len(open) > 0 {
		i := instruction{op: r.byte()}
		switch op := i.op; {
		case i.opens():
			labels++
			i.n, i.raw, open = labels, string(r.take(1)), append(open, labels)
		case op == opEnd:
			i.n, open = open[len(open)-1], open[:len(open)-1]
		case op == opBr, op == opBrIf:
			i.n = label()
		case op == opBrTable:
			for range r.unsigned() + 1 {
				i.table = append(i.table, label())
			}
		case accessesMemory(op):
			i.raw, i.n = string(r.take(1)), r.unsigned()
		case hasIndex(op):
			i.n = r.unsigned()
		case op == opI32Const, op == opI64Const:
			i.n = r.signed()
		default:
			before := r.rest
			skipImmediates(op, r)
			i.raw = string(before[:len(before)-len(r.rest)])
		}
		code = append(code, i)
	}
	return code
}

func accessesMemory(op byte) bool { return op >= opFirstLoad && op <= opLastStore }

func hasIndex(op byte) bool { return op == opCall || op >= opLocalGet && op <= opGlobalSet }

func skipImmediates(op byte, r *reader) {
	const opElse, lastSaturating = 0x05, 7
	switch {
	case op == opCallIndirect:
		r.unsigned()
		r.unsigned()
	case op == opMemorySize, op == opMemoryGrow:
		r.take(1)
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opPrefixed:
		switch second := r.unsigned(); {
		case second == memoryCopy:
			r.take(2)
		case second == memoryFill:
			r.take(1)
		case second > lastSaturating:
			log.Fatalf("unknown instruction %#x %d", op, second)
		}
	case op >= opI32Eqz && op <= opLastNumeric, slices.Contains([]byte{opUnreachable, opNop, opElse, opReturn, opDrop, opSelect}, op):
	default:
		log.Fatalf("unknown instruction %#x", op)
	}
}

func encode(out []byte, code []instruction) []byte {
	depth, depthOf := 0, map[int]int{0: 0}
	branch := func(label int) {
		at, open := depthOf[label]
		if !open {
			log.Fatalf("a branch to label %d lies outside its block", label)
		}
		out = appendUnsigned(out, depth-at)
	}
	for _, i := range code {
		out = append(append(out, i.op), i.raw...)
		switch op := i.op; {
		case i.opens():
			depth++
			depthOf[i.n] = depth
		case op == opEnd:
			depth--
			delete(depthOf, i.n)
		case op == opBr, op == opBrIf:
			branch(i.n)
		case op == opBrTable:
			out = appendUnsigned(out, len(i.table)-1)
			for _, label := range i.table {
				branch(label)
			}
		case hasIndex(op), accessesMemory(op):
			out = appendUnsigned(out, i.n)
		case op == opI32Const, op == opI64Const:
			out = appendSigned(out, i.n)
		}
	}
	return out
}
