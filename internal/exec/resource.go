package exec

import (
	"encoding/binary"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/exec/layout"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

const cbufferRowSize = 16

// resourceIntrinsics turn each access into an address, so that all stages of lowering share one kind of load and store.
func resourceIntrinsics() table {
	t := table{
		"resource.handlefrombinding": handleFromBinding,
		// A buffer's handle reaches its counter too.
		"resource.counterhandlefrombinding": identity,
		"resource.getpointer":               getPointer,
		"resource.load.rawbuffer":           func(c *call) []reg { return c.loadChecked(c.element(c.scalar(1), c.scalar(2))) },
		"resource.load.typedbuffer":         func(c *call) []reg { return c.loadChecked(c.indexed(zero)) },
		"resource.store.rawbuffer":          storeRaw,
		"resource.store.typedbuffer":        storeTexel,
		"resource.load.cbufferrow.4":        loadRow,
		"resource.updatecounter":            updateCounter,

		"resource.atomic.binop": func(c *call) []reg {
			return c.resourceAtomic(c.constant(3), c.indexed(c.scalar(2)), 4)
		},
		"resource.atomic.compare.exchange": func(c *call) []reg { return c.exchangeIfEqual(c.indexed(c.scalar(2)), 3) },
	}
	t.alias("resource.handlefrombinding", "resource.handlefromimplicitbinding")
	t.alias("resource.load.cbufferrow.4", "resource.load.cbufferrow.2", "resource.load.cbufferrow.8")
	t.alias("resource.counterhandlefrombinding", "resource.counterhandlefromimplicitbinding",
		"resource.casthandle", "resource.nonuniformindex", "pushconstant.getpointer")
	return t
}

// element returns the address of a byte in an element of the buffer whose handle is the first argument.
func (c *call) element(index, offset reg) reg {
	c.counted -= slowSteps
	return c.emit(op{code: opElement, a: c.scalar(0), b: index, c: offset})
}

// indexed is element for the second argument, which for a texture has the coordinates of a texel.
func (c *call) indexed(offset reg) reg {
	if t, _ := handle.Describe(c.operand(0).Type); t.Kind.IsTexture() {
		return c.texelAddress(textureCall{coordinates: c.vector(1)})
	}
	return c.element(c.scalar(1), offset)
}

// basePointer is the start of a ConstantBuffer<T>, whose type spells out its padding.
func basePointer(c *call) []reg { return []reg{c.element(zero, zero)} }

// getPointer starts the offsets that the IR computes by its data layout. Those
// of the other intrinsics are already the buffer's own.
func getPointer(c *call) []reg {
	m, t, index := c.machine, c.operand(0).Type, zero
	if t.Kind != ir.TargetKind || len(t.Fields) != 1 {
		c.malformed()
	}
	if described, _ := handle.Describe(t); described.Kind.IsTexture() {
		return []reg{c.indexed(zero)}
	}
	if len(c.args) > 1 {
		index = c.scalar(1)
	}
	if field := c.blockField(t, index); field >= 0 {
		return []reg{c.apply(func(base, _, _ uint64) uint64 { return m.cbufferField(base, t, field) }, c.scalar(0))}
	}
	if t.Name != "dx.RawBuffer" && t.Name != "spirv.VulkanBuffer" || c.elementShape(t).Same {
		return []reg{c.element(index, zero)}
	}
	shape := c.elementShape(t)
	return []reg{c.apply(func(base, index, _ uint64) uint64 {
		if r := m.region(base); r.buffer != nil {
			base = m.open(view{kind: shaped, buffer: r.buffer, stride: shape.Span, shape: shape})
		}
		return m.element(base, index, 0)
	}, c.scalar(0), index)}
}

// blockField returns the field of a cbuffer that needs a view of its own, or -1.
// Vulkan picks it by its number, and DirectX by its offset.
func (c *call) blockField(handleType *ir.Type, index reg) int {
	block := handleType.Fields[0]
	if handleType.Name == "spirv.VulkanBuffer" && layout.Plain(block).Kind == ir.StructKind {
		return int(c.choice(1, uint64(len(layout.Plain(block).Fields))))
	}
	if offset, ok := c.known(index); ok && layout.Plain(block) != block {
		return slices.Index(c.layout.Shape(block, layout.Rows).Offsets, int(offset))
	}
	return -1
}

// loadChecked returns a value, with the status that says it was mapped if the call has one.
func (c *call) loadChecked(pointer reg) []reg {
	if c.returns.Kind != ir.StructKind {
		return c.loadValue(c.returns, pointer)
	}
	return append(c.loadPlaced(c.field(0), pointer, c.packed(c.field(0))), c.literal(1))
}

// packed places a struct or array that moves whole as a structured buffer holds it.
func (c *call) packed(t *ir.Type) placement {
	if !t.IsAggregate() {
		return inPlace
	}
	return c.layout.Shape(t, layout.Structured).Place
}

// storeTexel repeats the first lane in the channels that a source's type lacks, as DXC does.
func storeTexel(c *call) []reg {
	address, t := c.indexed(zero), c.laneType(2)
	c.storeArg(2, address)
	if shader.Of(c.module).Rules.InterfaceIsDeclared && t.Bits <= 32 {
		for channel := len(c.vector(2)); channel < 4; channel++ {
			c.storeValue(t, c.offset(address, int64(channel*t.Bits/8)), c.vector(2)[:1])
		}
	}
	return nil
}

func storeRaw(c *call) []reg {
	t := c.operand(3).Type
	c.storePlaced(t, c.element(c.scalar(1), c.scalar(2)), c.arg(3), c.packed(t))
	return nil
}

func (c *call) storeArg(i int, pointer reg) []reg {
	c.storeValue(c.operand(i).Type, pointer, c.arg(i))
	return nil
}

// loadLanes reads n scalars of type t that have no gaps between them.
func (c *call) loadLanes(t *ir.Type, pointer reg, n int) []reg {
	return each(n, func(i int) reg { return c.loadScalar(t, c.offset(pointer, int64(i*t.Bits/8))) })
}

func (c *call) loadScalar(t *ir.Type, pointer reg) reg {
	return c.loadValue(c.plainScalar(t), pointer)[0]
}

func loadRow(c *call) []reg {
	start := c.binary(ir.OpMul, ir.I64, c.scalar(1), c.literal(cbufferRowSize))
	t, n := c.field(0), len(c.returns.Fields)
	if t.Bits*n == 8*cbufferRowSize {
		return c.loadLanes(t, c.element(start, zero), n)
	}
	return c.loadMinimum(t, c.element(start, zero), n)
}

// withBuffer computes from the view behind the handle in the first argument. A null descriptor gives zero.
func (c *call) withBuffer(work func(t *thread, r *region) uint64) reg {
	m, view := c.machine, c.scalar(0)
	return c.compute(func(t *thread) uint64 {
		r := m.usable(t, t.regs[view])
		if r.buffer == nil {
			return 0
		}
		return work(t, r)
	})
}

// updateCounter returns the count before an increment, or after a decrement.
func updateCounter(c *call) []reg {
	step := c.scalar(1)
	return []reg{c.withBuffer(func(t *thread, r *region) uint64 {
		if r.buffer.counter == nil {
			c.failf("only a buffer has a counter")
		}
		old, delta := r.buffer.count(), int8(t.regs[step])
		r.buffer.counter.counted = true
		binary.LittleEndian.PutUint32(r.buffer.counter.data, old+uint32(delta))
		if delta < 0 {
			return uint64(r.buffer.count())
		}
		return uint64(old)
	})}
}

// usable returns the view behind a handle, and fails if the job lacks its resource.
func (m *machine) usable(t *thread, view uint64) *region {
	r := m.region(view)
	if r.kind == absent {
		m.failAccess(t, r, view)
	}
	return r
}

func (r *region) elementCount() uint64 {
	size := r.stride
	if r.kind == texels {
		size = r.buffer.texelSize()
	}
	if r.inWords {
		return uint64(ir.AlignUp(len(r.data), 4) / max(size, 1))
	}
	return uint64(len(r.data) / max(size, 1))
}

// resourceAtomic runs the atomic operation that DXIL numbers code, with argument i.
func (c *call) resourceAtomic(code uint64, pointer reg, i int) []reg {
	kinds := dxil.AtomicOps
	if code >= uint64(len(kinds)) {
		c.failf("DXIL has no atomic operation %d", code)
	}
	return c.atomic(kinds[code], c.operand(i).Type, pointer, c.vector(i))
}

// exchangeIfEqual compares with argument i, stores the one after it, and returns the old value.
func (c *call) exchangeIfEqual(pointer reg, i int) []reg {
	old, _ := c.compareExchange(c.operand(i).Type, pointer, []reg{c.scalar(i)}, []reg{c.scalar(i + 1)})
	return old
}
