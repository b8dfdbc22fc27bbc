package exec

import (
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
)

func cbufferLoad(c dxilCall) []reg {
	return c.loadValue(c.returns, c.element(c.one(operand.Offset), zero))
}

func checkAccess(c dxilCall) []reg { return []reg{c.truncate(c.one(operand.Status), 1)} }

func dxilDimensions(c dxilCall) []reg { return c.dimensions(c.vector(c.index(operand.Level))) }

// bufferAddress serves all kinds of buffer: where one has no offset, that operand is undefined, and so zero.
func (c dxilCall) bufferAddress() reg { return c.element(c.one(operand.Index), c.one(operand.Offset)) }

func bufferLoad(c dxilCall) []reg {
	load := c.loadLanes
	if c.minimumPrecisionBuffer(c.field(0)) != nil {
		load = c.loadMinimum
	}
	result := load(c.field(0), c.bufferAddress(), 4)
	for i := range result {
		if c.op.Has(operand.Mask) && c.number(operand.Mask)>>i&1 == 0 {
			result[i] = zero
		}
	}
	return append(result, c.literal(1))
}

func bufferStore(c dxilCall) []reg { return c.storeMasked(c.bufferAddress()) }

// storeMasked stores those of the Values for which the Mask has a bit.
func (c dxilCall) storeMasked(pointer reg) []reg {
	t, first, mask := c.typeOf(operand.Values), c.index(operand.Values), c.number(operand.Mask)
	widened := c.minimumPrecisionBuffer(t)
	for i := range c.op.Count(operand.Values) {
		switch {
		case mask>>i&1 == 0:
		case widened != nil:
			c.storeMinimum(widened, first+i, c.offset(pointer, int64(4*i)))
		default:
			c.storeArg(first+i, c.offset(pointer, int64(i*t.Bits/8)))
		}
	}
	return nil
}

func dxilAtomic(c dxilCall) []reg {
	return c.resourceAtomic(c.number(operand.Mode), c.atomicAddress(), c.index(operand.Value))
}

func dxilCompareExchange(c dxilCall) []reg {
	return c.exchangeIfEqual(c.atomicAddress(), c.index(operand.Expected))
}

// atomicAddress takes the coordinates as those of a texel, or as the index and offset in a buffer.
func (c dxilCall) atomicAddress() reg {
	m, view, call := c.machine, c.one(operand.Handle), textureCall{coordinates: c.all(operand.Coordinates)}
	return c.compute(func(t *thread) uint64 {
		if b := m.region(t.regs[view]).buffer; b != nil && b.Texture != nil {
			return m.texelAddress(t, t.regs[view], b.Texture, &call)
		}
		return m.element(t.regs[view], t.regs[call.coordinates[0]], t.regs[call.coordinates[1]])
	})
}

// dxilSample runs an operation of dxil.SampleOps.
func dxilSample(c dxilCall) []reg {
	var t textureCall
	for _, o := range c.op.Operands {
		*t.operand(o.SampleRole()) = c.all(o.Name)
	}
	if c.op.Has(operand.MinLOD) && c.operand(c.index(operand.MinLOD)).IsUndefined() {
		t.lowest = nil
	}
	return append(c.filter(t, c.op.AsSample().Plain, c.field(0)), c.literal(1))
}

func dxilCalculateLOD(c dxilCall) []reg {
	t := textureCall{texture: c.all(operand.Handle), sampler: c.all(operand.Sampler), coordinates: c.all(operand.Coordinates)}
	return c.calculateLOD(t, c.number(operand.Clamped) != 0)
}

func dxilTextureLoad(c dxilCall) []reg {
	t := textureCall{level: c.all(operand.Level), coordinates: c.all(operand.Coordinates), offset: c.all(operand.Offsets)}
	address := c.texelAddress(t)
	return append(c.loadLanes(c.field(0), address, 4), c.literal(1))
}

func dxilTextureStore(c dxilCall) []reg {
	t := textureCall{coordinates: c.all(operand.Coordinates)}
	if c.op.Has(operand.Sample) {
		t.sample = c.all(operand.Sample)
	}
	return c.storeMasked(c.texelAddress(t))
}
