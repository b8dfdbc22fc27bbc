package exec

import (
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// reg numbers a register, which holds one scalar. No shader may recurse, so
// every value of every function has registers of its own and calls need no frames.
type reg = int32

// op is one step. Most compute dst from a, b and c; for integers, imm is the mask of their width.
type op struct {
	code opcode
	// spare is 64 less the width of an integer operand.
	spare        uint8
	dst, a, b, c reg
	imm          uint64
}

type opcode uint8

const (
	opMove opcode = iota
	opAdd
	opSub
	opMul
	opAnd
	opOr
	opXor
	opShl
	opLShr
	opAShr
	opSignExtend
	opEqual
	opNotEqual
	opLess
	opLessOrEqual
	opSignedLess
	opSignedLessOrEqual
	opSelect
	// opScale is a + b*imm, with b sign-extended.
	opScale
	// The ops on floats have machine.subnormalBits in imm.
	opAddSingle
	opSubSingle
	opMulSingle
	opDivSingle
	// opCompareSingle has the predicate in spare.
	opCompareSingle
	// opApply calls funcs[imm] on a, b and c, and opNative calls natives[imm] on the thread.
	opApply
	opNative
	opElement
	// opLoad and opStore move c bytes at a+imm; opStore takes them from b.
	opLoad
	opStore
	// The ops from here on change the flow, and count imm steps.
	// opJump goes to b, and opBranch to b or c as a says.
	opJump
	opBranch
	// opCall goes to b, from the call site places[c].
	opCall
	opReturn
	// opWait stops the thread at meetings[b].
	opWait
)

// stepBatch is how many steps pass between two reports to the meter.
const stepBatch = 1 << 14

// run advances a thread by a batch of steps, and reports whether it has ended or
// waits for others. Returning lets a wasm engine swap in its optimised code.
func (m *machine) run(t *thread) (stopped bool) {
	code, r, pc, steps := m.code, t.regs, t.pc, 0
	for {
		o := &code[pc]
		pc++
		switch a := r[o.a]; o.code {
		case opMove:
			r[o.dst] = a
		case opAdd:
			r[o.dst] = (a + r[o.b]) & o.imm
		case opSub:
			r[o.dst] = (a - r[o.b]) & o.imm
		case opMul:
			r[o.dst] = a * r[o.b] & o.imm
		case opAnd:
			r[o.dst] = a & r[o.b]
		case opOr:
			r[o.dst] = a | r[o.b]
		case opXor:
			r[o.dst] = a ^ r[o.b]
		case opShl:
			r[o.dst] = a << (r[o.b] & uint64(o.c) & 63) & o.imm
		case opLShr:
			r[o.dst] = a >> (r[o.b] & uint64(o.c) & 63)
		case opAShr:
			r[o.dst] = uint64(o.signed(a)>>(r[o.b]&uint64(o.c)&63)) & o.imm
		case opSignExtend:
			r[o.dst] = uint64(o.signed(a)) & o.imm
		case opEqual:
			r[o.dst] = arith.Bool(a == r[o.b])
		case opNotEqual:
			r[o.dst] = arith.Bool(a != r[o.b])
		case opLess:
			r[o.dst] = arith.Bool(a < r[o.b])
		case opLessOrEqual:
			r[o.dst] = arith.Bool(a <= r[o.b])
		case opSignedLess:
			r[o.dst] = arith.Bool(o.signed(a) < o.signed(r[o.b]))
		case opSignedLessOrEqual:
			r[o.dst] = arith.Bool(o.signed(a) <= o.signed(r[o.b]))
		case opSelect:
			if a != 0 {
				r[o.dst] = r[o.b]
			} else {
				r[o.dst] = r[o.c]
			}
		case opScale:
			r[o.dst] = a + uint64(o.signed(r[o.b]))*o.imm
		case opAddSingle:
			r[o.dst] = o.singleBits(o.single(a) + o.single(r[o.b]))
		case opSubSingle:
			r[o.dst] = o.singleBits(o.single(a) - o.single(r[o.b]))
		case opMulSingle:
			r[o.dst] = o.singleBits(o.single(a) * o.single(r[o.b]))
		case opDivSingle:
			r[o.dst] = o.singleBits(o.single(a) / o.single(r[o.b]))
		case opCompareSingle:
			r[o.dst] = arith.Bool(ir.Predicate(o.spare)&arith.Relation(float64(o.single(a)), float64(o.single(r[o.b]))) != 0)
		case opApply:
			r[o.dst] = m.funcs[o.imm](a, r[o.b], r[o.c])
		case opNative:
			t.pc = pc
			m.natives[o.imm](t)
		case opElement:
			r[o.dst] = m.element(a, r[o.b], r[o.c])
		case opLoad:
			t.pc = pc
			r[o.dst] = m.load(t, a+o.imm, int(o.c))
		case opStore:
			t.pc = pc
			m.store(t, a+o.imm, int(o.c), r[o.b])
		case opJump, opBranch:
			if pc = o.b; o.code == opBranch && a == 0 {
				pc = o.c
			}
			if steps += int(o.imm); steps > stepBatch {
				m.meter.Step(steps)
				t.pc = pc
				return false
			}
		case opCall:
			m.meter.Step(int(o.imm))
			t.calls, pc = append(t.calls, pc), o.b
		case opReturn:
			last := len(t.calls) - 1
			if steps += int(o.imm); last < 0 {
				m.meter.Step(steps)
				t.waiting = nil
				return true
			}
			t.calls, pc = t.calls[:last], t.calls[last]
		case opWait:
			m.meter.Step(steps + int(o.imm))
			t.pc, t.waiting = pc, m.meetings[o.b]
			return true
		}
	}
}

func (o *op) single(bits uint64) float32  { return arith.Single(arith.Flush(bits, o.imm)) }
func (o *op) singleBits(x float32) uint64 { return arith.Flush(arith.SingleBits(x), o.imm) }

func (o *op) signed(bits uint64) int64 { return int64(bits<<(o.spare&63)) >> (o.spare & 63) }

// failf stops the run at the instruction that a thread has reached.
func (m *machine) failf(t *thread, format string, args ...any) {
	ir.Failf(m.sources[t.pc-1], format, args...)
}
