package exec

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
)

func dxilView(kind handle.Kind, stride uint32) view {
	switch {
	case kind.IsTyped():
		return view{kind: texels, stride: texelSpan}
	case kind == handle.RawBuffer || kind == handle.CBuffer || kind == handle.SamplerState:
		return view{kind: plain, stride: 1}
	case kind == handle.TBuffer:
		return view{kind: plain, stride: cbufferRowSize}
	case kind == handle.StructuredBuffer:
		return view{kind: plain, stride: int(stride)}
	}
	return view{}
}

// declared returns the binding of the first record of a class in !dx.resources that matches.
func (c *call) declared(class job.Class, matches func(id uint32, b binding) bool) (b binding, ok bool) {
	const strideTag = 1
	const id, name, space, register, kind = 0, 2, 3, 4, 6
	for _, lists := range c.module.Named("dx.resources") {
		list := lists.At(int(class))
		c.meter.Step(list.Len())
		for i := range list.Len() {
			record := list.At(i)
			b.Space, b.Slot, b.class, b.name = integerAt(record, space), integerAt(record, register), class, record.At(name).Str()
			if !matches(integerAt(record, id), b) {
				continue
			}
			stride, _ := tagged(record.At(record.Len()-1), strideTag).Int()
			b.view = dxilView(handle.Kind(integerAt(record, kind)), uint32(stride))
			if class == job.CBV || class == job.SamplerClass {
				b.view = dxilView(handle.CBuffer, 0)
			}
			return b, true
		}
	}
	return binding{}, false
}

// handleAt returns the handle for a register of a binding.
func (c *call) handleAt(b binding, register reg) []reg {
	return c.handle(b, c.apply(func(register, _, _ uint64) uint64 { return register - uint64(b.Slot) }, register))
}

func createHandle(c dxilCall) []reg {
	class := job.Class(c.choice(c.index(operand.Class), 4))
	b, ok := c.declared(class, func(id uint32, _ binding) bool { return uint64(id) == c.number(operand.RangeID) })
	if !ok {
		c.failf("!dx.resources does not list this resource")
	}
	return c.handleAt(b, c.one(operand.Register))
}

// createHandleFromBinding gives a view of bytes, to which annotateHandle adds the kind.
func createHandleFromBinding(c dxilCall) []reg {
	bounds := c.arg(c.index(operand.Binding))
	if len(bounds) != 4 {
		c.malformed()
	}
	b := binding{view: dxilView(handle.RawBuffer, 0)}
	b.Slot = uint32(c.constantBits(bounds[dxil.BindingFirst]))
	b.Space = uint32(c.constantBits(bounds[dxil.BindingSpace]))
	b.class = job.Class(c.constantBits(bounds[dxil.BindingClass]) % 4)
	listed, _ := c.declared(b.class, func(_ uint32, other binding) bool { return other.Binding == b.Binding })
	b.name = listed.name
	return c.handleAt(b, c.one(operand.Register))
}

// handleFromHeap is the raised form, whose type says how to view the resource.
func handleFromHeap(c *call) []reg {
	var b binding
	c.describeHandle(&b, c.returns)
	return c.viewAs(b.view, c.heapElement(b.class == job.SamplerClass, c.scalar(0)))
}

func createHandleFromHeap(c dxilCall) []reg {
	return []reg{c.heapElement(c.number(operand.InSamplerHeap) != 0, c.one(operand.Index))}
}

func (c *call) heapElement(ofSamplers bool, at reg) reg {
	m, opened := c.machine, map[uint64]uint64{}
	return c.apply(func(index, _, _ uint64) uint64 {
		if opened[index] == 0 {
			opened[index] = m.heapHandle(index, ofSamplers)
		}
		return opened[index]
	}, at)
}

func (m *machine) heapHandle(index uint64, ofSamplers bool) uint64 {
	for _, list := range m.buffers {
		first, isSampler := list[0].Heap, list[0].Sampler != nil
		if first == nil || isSampler != ofSamplers {
			continue
		}
		element := index - uint64(*first)
		if element < uint64(len(list)) {
			return m.open(view{kind: plain, stride: 1, buffer: &list[element]})
		}
	}
	return m.absent(`no resource of the job has the "heap" index ` + strconv.FormatUint(index, 10))
}

func annotateHandle(c dxilCall) []reg {
	properties := c.arg(c.index(operand.Properties))
	if len(properties) != 2 {
		c.malformed()
	}
	kind := handle.Kind(c.constantBits(properties[dxil.BasicProperties]))
	stride := uint32(c.constantBits(properties[dxil.DetailProperties]))
	return c.viewAs(dxilView(kind, stride), c.one(operand.Handle))
}

// viewAs returns another view of the buffer behind a handle.
func (c *call) viewAs(v view, other reg) []reg {
	m := c.machine
	if v.kind == absent {
		return c.handle(binding{}, zero)
	}
	return []reg{c.apply(func(other, _, _ uint64) uint64 {
		v.buffer = m.region(other).buffer
		if v.buffer == nil {
			return other
		}
		return m.open(v)
	}, other)}
}
