package exec

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

const maxWaveSize = 128

func waveIntrinsics() table {
	t := table{
		"wave.getlaneindex": fixedReg(laneID), "wave.get.lane.count": laneCount, "subgroup.id": fixedReg(waveID),
		"wave.is.first.lane": isFirstLane, "wave.readlane": readLane, "wave.ballot": ballot, "wave.all.equal": allEqual,
		"wave.active.countbits": countBits(total), "wave.prefix.bit.count": countBits(exclusive),
		"wave.all": waveScan(total, bitAnd, false), "wave.any": waveScan(total, bitOr, false),
		"ddx.coarse": derivative(1, 0), "ddy.coarse": derivative(2, 0), "ddx.fine": derivative(1, 2), "ddy.fine": derivative(2, 1),
	}
	for name, operator := range map[string]waveOperator{
		"sum": sum, "product": product, "min": minimum, "max": maximum, "and": bitAnd, "or": bitOr, "xor": bitXor,
	} {
		t["wave.reduce."+name], t["wave.reduce.u"+name] = waveScan(total, operator, false), waveScan(total, operator, true)
		t["wave.prefix."+name], t["wave.prefix.u"+name] = waveScan(exclusive, operator, false), waveScan(exclusive, operator, true)
	}
	t.alias("wave.getlaneindex", "subgroup.local.invocation.id")
	t.alias("wave.get.lane.count", "subgroup.size", "subgroup.max.size")
	t.alias("ddx.coarse", "ddx")
	t.alias("ddy.coarse", "ddy")
	return t
}

// waveOperator numbers the arithmetic of DXIL's WaveActiveOp, and then that of WaveActiveBit.
type waveOperator uint8

const (
	sum waveOperator = iota
	product
	minimum
	maximum
	bitAnd
	bitOr
	bitXor
)

// span says which of the threads that met a result covers.
type span uint8

const (
	total span = iota
	inclusive
	exclusive
)

// folder is an operator on some type, with the value that it gives for no operands.
type folder struct {
	combine arith.Func
	empty   uint64
}

func (c *call) folder(operator waveOperator, t *ir.Type, unsigned bool) folder {
	if t.IsFloat() && operator <= maximum {
		infinity := arith.Encode(c.float(t), math.Inf(1))
		return [...]folder{
			sum: {arith.FloatOp(ir.OpFAdd, t), 0}, product: {arith.FloatOp(ir.OpFMul, t), arith.Encode(t, 1)},
			minimum: {arith.Binary(t, arith.MinNum), infinity}, maximum: {arith.Binary(t, arith.MaxNum), infinity | 1<<(t.Bits-1)},
		}[operator]
	}
	width := intWidth(t)
	mask := arith.Mask(width)
	of := func(f arith.IntFunc, empty uint64) folder {
		return folder{func(a, b, _ uint64) uint64 { return f(width, a, b, 0) & mask }, empty}
	}
	folders := [...]folder{
		sum: of(intCombiner(ir.RMWAdd), 0), product: of(func(_ int, a, b, _ uint64) uint64 { return a * b }, 1),
		minimum: of(arith.SMin, mask>>1), maximum: of(arith.SMax, mask^mask>>1),
		bitAnd: of(intCombiner(ir.RMWAnd), mask), bitOr: of(intCombiner(ir.RMWOr), 0), bitXor: of(intCombiner(ir.RMWXor), 0),
	}
	if unsigned {
		folders[minimum], folders[maximum] = of(arith.UMin, mask), of(arith.UMax, 0)
	}
	return folders[operator]
}

// scan folds register in over the threads, in their order, into register out.
func (f folder) scan(threads []*thread, over span, in, out reg) {
	running := f.empty
	for i, t := range threads {
		before := running
		if running = t.regs[in]; i > 0 {
			running = f.combine(before, running, 0)
		}
		if t.regs[out] = running; over == exclusive {
			t.regs[out] = before
		}
	}
	if over == total {
		for _, t := range threads {
			t.regs[out] = running
		}
	}
}

// exchange computes new registers, one for each of in, when the threads meet.
func (c *call) exchange(meet func(func([]*thread)), in []reg, work func(threads []*thread, in, out reg)) []reg {
	out, meter := each(len(in), func(int) reg { return c.newReg() }), c.meter
	meet(func(threads []*thread) {
		meter.Step(slowSteps * len(threads) * len(in))
		for i := range in {
			work(threads, in[i], out[i])
		}
	})
	return out
}

func (c *call) scan(meet func(func([]*thread)), in []reg, f folder, over span) []reg {
	return c.exchange(meet, in, func(threads []*thread, in, out reg) { f.scan(threads, over, in, out) })
}

func waveScan(over span, operator waveOperator, unsigned bool) decodeFunc {
	return func(c *call) []reg {
		return c.scan(c.meetWave, c.vector(0), c.folder(operator, c.laneType(0), unsigned), over)
	}
}

func countBits(over span) decodeFunc {
	return func(c *call) []reg { return c.scan(c.meetWave, c.vector(0), c.folder(sum, ir.I32, true), over) }
}

func laneCount(c *call) []reg { return []reg{c.literal(uint64(c.waveSize))} }

func (c *call) readFirst(in []reg) []reg {
	return c.scan(c.meetWave, in, folder{combine: func(first, _, _ uint64) uint64 { return first }}, total)
}

func isFirstLane(c *call) []reg {
	return []reg{c.compare(ir.EQ, ir.I32, c.readFirst([]reg{laneID}), []reg{laneID})}
}

// shuffle gives each thread the value of the one whose register key equals its own register wanted; zero if that one is not active.
func (c *call) shuffle(meet func(func([]*thread)), in []reg, key, wanted reg) []reg {
	return c.exchange(meet, in, func(threads []*thread, in, out reg) {
		for _, t := range threads {
			t.regs[out] = 0
			if i, ok := slices.BinarySearchFunc(threads, t.regs[wanted], func(other *thread, id uint64) int {
				return cmp.Compare(other.regs[key], id)
			}); ok {
				t.regs[out] = threads[i].regs[in]
			}
		}
	})
}

func (c *call) fromLane(lane reg) []reg { return c.shuffle(c.meetWave, c.arg(0), laneID, lane) }

func readLane(c *call) []reg { return c.fromLane(c.scalar(1)) }

func allEqual(c *call) []reg {
	own, t, equal := c.vector(0), c.laneType(0), ir.EQ
	if t.IsFloat() {
		equal = ir.OEQ
	}
	first := c.readFirst(own)
	same := each(len(own), func(i int) reg { return c.compare(equal, t, own[i:i+1], first[i:i+1]) })
	return c.scan(c.meetWave, same, c.folder(bitAnd, ir.I1, true), total)
}

// laneMask gives each lane four words, with a bit for each active lane that it picks.
func (c *call) laneMask(picks func(own, other *thread) bool) []reg {
	out, meter := each(maxWaveSize/32, func(int) reg { return c.newReg() }), c.meter
	c.meetWave(func(lanes []*thread) {
		meter.Step(len(lanes) * len(lanes))
		for _, own := range lanes {
			clear(own.regs[out[0]:][:len(out)])
			for _, other := range lanes {
				own.regs[out[other.lane()/32]] |= arith.Bool(picks(own, other)) << (other.lane() % 32)
			}
		}
	})
	return out
}

func ballot(c *call) []reg {
	vote := c.scalar(0)
	return c.laneMask(func(_, other *thread) bool { return other.regs[vote] != 0 })
}

func match(c *call) []reg {
	value := c.scalar(0)
	return c.laneMask(func(own, other *thread) bool { return own.regs[value] == other.regs[value] })
}

// multiPrefix folds the first argument over the earlier lanes that the words of a mask name.
func (c *call) multiPrefix(f folder, mask []reg) []reg {
	meter := c.meter
	return c.exchange(c.meetWave, c.vector(0), func(lanes []*thread, in, out reg) {
		meter.Step(len(lanes) * len(lanes))
		for i, own := range lanes {
			own.regs[out] = f.empty
			for _, other := range lanes[:i] {
				if own.regs[mask[other.lane()/32]]>>(other.lane()%32)&1 != 0 {
					own.regs[out] = f.combine(own.regs[out], other.regs[in], 0)
				}
			}
		}
	})
}

// fromQuad reads the first argument from the lane of the quad that keeps the bits keep of this one's number, and then flips the bits flip.
func (c *call) fromQuad(keep uint64, flip reg) []reg { return c.quadShuffle(c.arg(0), keep, flip) }

func (c *call) quadShuffle(in []reg, keep uint64, flip reg) []reg {
	c.formQuads()
	return c.shuffle(c.meetWave, in, laneID, c.apply(func(lane, flip, _ uint64) uint64 { return lane&(keep|^uint64(3)) ^ flip&3 }, laneID, flip))
}

// derivative takes the difference along the lane bit axis; a fine one keeps to its own row or column.
func derivative(axis, keep uint64) decodeFunc {
	return func(c *call) []reg {
		return formula{c, c.laneType(0)}.minus(c.fromQuad(keep, c.literal(axis))[:len(c.vector(0))], c.fromQuad(keep, zero))
	}
}

// formQuads is for a shader that has operations on quads.
func (m *machine) formQuads() {
	m.squareQuads = !m.quadsInRows && m.groupSize[0]%2 == 0 && m.groupSize[1]%2 == 0
}
