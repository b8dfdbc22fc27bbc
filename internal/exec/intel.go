package exec

import (
	"fmt"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/ir"
)

// intelIntrinsics lists those of IGC, without "llvm.genx.GenISA.".
func intelIntrinsics() table {
	shader := intrinsics.shader
	t := table{
		"ldraw":    func(c *call) []reg { return c.loadValue(c.returns, c.rawAddress(1)) },
		"storeraw": func(c *call) []reg { return c.storeArg(2, c.rawAddress(1)) },

		"simdBlockRead":          func(c *call) []reg { return c.blockRead(c.pointer(0)) },
		"simdBlockWrite":         func(c *call) []reg { return c.blockWrite(c.pointer(0)) },
		"simdBlockReadBindless":  func(c *call) []reg { return c.blockRead(c.rawAddress(1)) },
		"simdBlockWriteBindless": func(c *call) []reg { return c.blockWrite(c.rawAddress(2)) },

		"intatomicraw":         func(c *call) []reg { return c.intelAtomic(c.rawAddress(1)) },
		"intatomicrawA64":      func(c *call) []reg { return c.intelAtomic(c.pointer(1)) },
		"icmpxchgatomicraw":    func(c *call) []reg { return c.exchangeIfEqual(c.rawAddress(1), 2) },
		"icmpxchgatomicrawA64": func(c *call) []reg { return c.exchangeIfEqual(c.pointer(1), 2) },

		"RuntimeValue": runtimeValue, "getPrintfBuffer": runtimeBuffer("printfBuffer"), "GlobalBufferPointer": runtimeBuffer("globalBuffer"),
		"threadgroupbarrier": barrier, "wavebarrier": waveBarrier, "memoryfence": nothing,
		"simdLaneId": fixedReg(laneID), "simdSize": laneCount, "WaveShuffleIndex": readLane, "WaveBroadcast": readLane,
		"WaveBallot": func(c *call) []reg { return ballot(c)[:1] },
		"WaveAll":    intelScan(func(*call) span { return total }),
		"WavePrefix": intelScan(func(c *call) span { return [...]span{exclusive, inclusive}[c.choice(2, 2)] }),
		"imulH":      integer(2, arith.MulHigh(true)), "umulH": integer(2, arith.MulHigh(false)),
		"bfrev": integer(1, arith.Reverse), "firstbitLo": shader["firstbitlow"], "fsat": shader["saturate"], "rsq": shader["rsqrt"],
		"ibfe": integer(3, bitField(true)), "ubfe": integer(3, bitField(false)), "bfi": insertBits,
	}
	t.alias("ldraw", "ldrawvector")
	t.alias("storeraw", "storerawvector")
	t.alias("intatomicraw", "floatatomicraw")
	t.alias("intatomicrawA64", "floatatomicrawA64")
	t.alias("icmpxchgatomicraw", "fcmpxchgatomicraw")
	t.alias("icmpxchgatomicrawA64", "fcmpxchgatomicrawA64")
	t.alias("memoryfence", "typedmemoryfence", "LSCFence", "flushsampler")
	return t
}

// firstSurfaceSpace is the lowest address space that encodes a kind of surface.
const firstSurfaceSpace = 1 << 16

// isBindless reports whether the runtime passes a surface's handle for a pointer
// argument. IGC writes its metadata back late, so a cast to a surface counts too.
func isBindless(param *ir.Value) bool {
	const bindlessUAV = 4
	list := child(child(functionMetadata(param.Parent()), "resAllocMD"), "argAllocMDList")
	if integerAt(child(list.At(int(param.ID)+1), "type"), 1) == bindlessUAV {
		return true
	}
	for use := range param.Uses() {
		if use.User.Op == ir.OpAddrSpaceCast && use.User.Type.AddrSpace >= firstSurfaceSpace {
			return true
		}
	}
	return false
}

// surface returns the handle of a resource, which is no address.
func (m *machine) surface(resource int) uint64 {
	const firstHandle, surfaceStateSize = 1 << 24, 64
	if given := m.job.Resources[resource].Surface; given != nil {
		return uint64(*given)
	}
	handle := uint64(firstHandle + surfaceStateSize*resource)
	m.surfaces[handle] = job.Address(resource)
	return handle
}

// resolve returns the address that a pointer means. In a space that the job ties to a buffer, it is an offset.
func (d *decoder) resolve(t *ir.Type, pointer reg) reg {
	if start, tied := d.spaces[t.AddrSpace]; tied {
		return d.offset(d.truncate(pointer, 32), int64(start))
	}
	return pointer
}

// rawAddress adds the offset in an argument to the surface in the first. In a plain space, that is the whole address.
func (c *call) rawAddress(offset int) reg {
	if c.operand(0).Type.AddrSpace < firstSurfaceSpace {
		return c.pointer(0)
	}
	m := c.machine
	return c.apply(func(handle, offset, _ uint64) uint64 {
		if m.surfaces[handle] == 0 {
			m.surfaces[handle] = m.absent(fmt.Sprintf("%#x is not the handle of any surface", handle))
		}
		return m.surfaces[handle] + uint64(uint32(offset))
	}, c.scalar(0), c.scalar(offset))
}

// blockAddress returns where this lane finds its part i of a block of values of type t.
func (c *call) blockAddress(pointer reg, t *ir.Type, i int) reg {
	size := c.layout.Of(t).Size
	return c.offset(c.emit(op{code: opScale, a: pointer, b: laneID, imm: uint64(size)}), int64(i*size*c.waveSize))
}

func (c *call) blockRead(pointer reg) []reg {
	t := c.returns.Scalar()
	return each(c.returns.Lanes(), func(i int) reg { return c.loadScalar(t, c.blockAddress(pointer, t, i)) })
}

func (c *call) blockWrite(pointer reg) []reg {
	// No lane may overwrite what another has yet to read.
	c.meetWave(nil)
	for i, part := range c.vector(1) {
		c.storeValue(c.laneType(1), c.blockAddress(pointer, c.laneType(1), i), []reg{part})
	}
	return waveBarrier(c)
}

func waveBarrier(c *call) []reg {
	c.meetWave(nil)
	return nil
}

// intelAtomic reads IGC's AtomicOp, which lists the integer operations again for 64 bits.
func (c *call) intelAtomic(pointer reg) []reg {
	const increment, decrement, exchange, lastInteger, firstWide = 2, 3, 6, 14, 25
	kinds := [...]ir.RMW{
		ir.RMWAdd, ir.RMWSub, increment: ir.RMWAdd, decrement: ir.RMWSub, exchange: ir.RMWXchg, 8: ir.RMWAnd, ir.RMWOr, ir.RMWXor,
		ir.RMWMin, ir.RMWMax, ir.RMWUMax, ir.RMWUMin, 16: ir.RMWFMin, ir.RMWFMax, 19: ir.RMWFAdd, ir.RMWFSub, ir.RMWFAdd, ir.RMWFSub,
	}
	code, operand := c.constant(3), c.scalar(2)
	if code-firstWide <= lastInteger {
		code -= firstWide
	}
	if code >= uint64(len(kinds)) || kinds[code] == ir.RMWXchg && code != exchange {
		c.failf("the executor does not know IGC's atomic operation %d", c.constant(3))
	}
	if code == increment || code == decrement {
		operand = c.literal(1)
	}
	return c.atomic(kinds[code], c.operand(2).Type, pointer, []reg{operand})
}

// intelScan reads IGC's WaveOps, of which the third and fourth are unsigned.
func intelScan(over func(*call) span) decodeFunc {
	operators := [...]waveOperator{sum, product, minimum, maximum, minimum, maximum, bitOr, bitXor, bitAnd, sum, product, minimum, maximum}
	return func(c *call) []reg {
		code := c.choice(1, uint64(len(operators)))
		return waveScan(over(c), operators[code], code == 2 || code == 3)(c)
	}
}

func runtimeValue(c *call) []reg {
	if c.constant(0) >= uint64(len(c.job.RuntimeValues)) {
		c.failf(`the job's "runtimeValues" has no entry %d`, c.constant(0))
	}
	return c.jobValue(c.returns, c.job.RuntimeValues[c.constant(0)])
}

func runtimeBuffer(name string) decodeFunc {
	return func(c *call) []reg { return []reg{c.literal(c.runtimeBuffer(name))} }
}
