package raise

import (
	"cmp"
	"slices"

	front "github.com/gpulower/gpulower/passes/internal/front/dxil"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// resourceTable knows what each DXIL handle stands for.
type resourceTable struct {
	byID     map[resourceID]*resource
	byRange  map[dxil.Range]*resource
	byHeap   map[[2]uint64]*resource
	byRecord map[*shader.Resource]*resource
	// bound is indexed by the ID of a handle.
	bound []boundHandle
	// fixed holds the Vulkan handles whose index is constant, which stand at the start of the function.
	fixed map[fixedKey]*ir.Value
}

type resourceID struct {
	class handle.Class
	id    uint64
}

// resource is a range of registers, or one kind of descriptor in a heap.
type resource struct {
	dxil.Resource
	inHeap bool
	// record is nil in a heap, and counter until the shader uses one.
	record, counter *shader.Resource
	// atomicBits is the width of the atomics on its texels, or 0.
	atomicBits int
	// holdsIntegers says that a cbuffer is read as more than floats.
	holdsIntegers bool
	// moved is the one type that all accesses to a structured buffer move, or void if they differ.
	moved *ir.Type
}

type boundHandle struct {
	*resource
	// register is the index in a heap, or counts from register 0.
	register   *ir.Value
	nonUniform bool
}

type fixedKey struct {
	record   *shader.Resource
	t        *ir.Type
	register *ir.Value
}

func (r *raiser) listResources() {
	r.byID, r.byRange, r.byHeap = map[resourceID]*resource{}, map[dxil.Range]*resource{}, map[[2]uint64]*resource{}
	records := front.ByRegister(shader.Of(r.m).Resources)
	for _, declared := range r.shader.Resources {
		res := &resource{Resource: *declared, record: records[front.RegisterAt(declared.Class, declared.Space, declared.First)]}
		// DXC moves the names to the container's reflection part.
		res.Name = cmp.Or(res.Name, res.record.Name)
		start := dxil.Range{Class: declared.Class, Space: declared.Space, First: declared.First}
		r.byID[resourceID{res.Class, uint64(res.ID)}], r.byRange[start] = res, res
	}
}

// forgetHandles starts on another function.
func (r *raiser) forgetHandles() {
	r.bound, r.fixed = make([]boundHandle, r.entry.Function.NumValues()), map[fixedKey]*ir.Value{}
}

// surveyResources follows each handle to its resource, and notes the uses that decide a resource's type.
func (r *raiser) surveyResources(operations []operation) {
	r.forgetHandles()
	for _, o := range operations {
		r.operation = o
		code := o.op.Code
		switch {
		case o.op.MakesHandle():
			r.bound[o.call.ID] = r.readHandle()
		case code == dxil.AtomicBinOp || code == dxil.AtomicCompareExchange:
			r.handle(operand.Handle).atomicBits = o.overload.Bits
		case code == dxil.CBufferLoadLegacy || code == dxil.CBufferLoad:
			h := r.handle(operand.Handle)
			h.holdsIntegers = h.holdsIntegers || r.widen(o.overload) != ir.Float
		}
	}
}

// field returns a number in an operand that is a constant struct.
func (r *raiser) field(name operand.Name, i int) uint32 {
	member := r.m.Member(r.arg(name), i)
	if member == nil {
		ir.Failf(r.call, "operand %d of %s must be a constant", r.op.Index(name), r.op.Name)
	}
	return uint32(member.Bits)
}

func (r *raiser) readHandle() (h boundHandle) {
	switch r.op.Code {
	case dxil.CreateHandle:
		id := resourceID{handle.Class(r.constant(operand.Class, 4)), r.arg(operand.RangeID).Bits}
		h = r.elementOf(r.byID[id], operand.Register)
	case dxil.CreateHandleFromBinding:
		start := dxil.Range{
			Class: handle.Class(r.field(operand.Binding, dxil.BindingClass)),
			Space: r.field(operand.Binding, dxil.BindingSpace),
			First: r.field(operand.Binding, dxil.BindingFirst),
		}
		h = r.elementOf(r.byRange[start], operand.Register)
	case dxil.CreateHandleFromHeap:
		h = r.elementOf(&resource{inHeap: true}, operand.Index)
	case dxil.AnnotateHandle:
		h = r.handle(operand.Handle)
		if h.inHeap {
			h.resource = r.heapResource()
		}
	}
	if h.resource == nil {
		ir.Failf(r.call, "!dx.resources does not list this resource")
	}
	return h
}

// elementOf returns the handle that the current call makes for the element of a resource that an operand picks.
func (r *raiser) elementOf(res *resource, register operand.Name) boundHandle {
	return boundHandle{res, r.arg(register), !r.arg(operand.NonUniform).IsZero()}
}

// heapResource returns the kind of descriptor that the current AnnotateHandle describes.
func (r *raiser) heapResource() *resource {
	basic, detail := r.field(operand.Properties, dxil.BasicProperties), r.field(operand.Properties, dxil.DetailProperties)
	key := [2]uint64{uint64(basic), uint64(detail)}
	if r.byHeap[key] == nil {
		r.byHeap[key] = &resource{Resource: *dxil.FromProperties(r.m, basic, detail), inHeap: true}
	}
	return r.byHeap[key]
}

// handle returns what an operand stands for.
func (r *raiser) handle(name operand.Name) boundHandle {
	v := r.arg(name)
	if !v.IsInstruction() || int(v.ID) >= len(r.bound) || r.bound[v.ID].resource == nil {
		ir.Failf(r.call, "a handle must go straight from its binding to a resource operation")
	}
	return r.bound[v.ID]
}

// handleOf is handle for the operand Handle, whose kind must fit.
func (r *raiser) handleOf(fits func(handle.Kind) bool) boundHandle {
	h := r.handle(operand.Handle)
	if !fits(h.Type.Kind) {
		ir.Failf(r.call, "the DXIL operation %s cannot be converted for a %s", r.op.Name, h.Type.Name())
	}
	return h
}

// view builds the Vulkan handle through which a resource holds elem.
func (r *raiser) view(h boundHandle, elem *ir.Type) *ir.Value {
	described := h.Type
	described.Elem = elem
	if described.Kind == handle.TBuffer {
		described.Kind = handle.TypedBuffer
	}
	if described.Kind.IsTyped() && h.atomicBits != 0 {
		described.Format = logical.SingleChannelFormat(elem.Scalar(), described.Signed)
	}
	return r.handleTo(h, h.record, described)
}

// counter builds the handle of a buffer's counter, which Vulkan keeps in a buffer of its own.
func (r *raiser) counter(h boundHandle) *ir.Value {
	t := handle.Type{Kind: handle.StructuredBuffer, Class: handle.UAV, Elem: ir.I32, Counter: true}
	if h.counter == nil && !h.inHeap {
		h.counter = shader.Of(r.m).AddResource(shader.NewResource(h.Name, t))
		h.counter.Register, h.counter.Count = h.record.Register, h.record.Count
		h.counter.Buffer, h.counter.Size = h.record.ID, 4
	}
	return r.handleTo(h, h.counter, t)
}

// listCounters puts the counters, which follow all other resources, in the order of their buffers.
func (r *raiser) listCounters() {
	slices.SortStableFunc(shader.Of(r.m).Resources, func(a, b *shader.Resource) int { return cmp.Compare(a.Buffer, b.Buffer) })
}

func (r *raiser) handleTo(h boundHandle, record *shader.Resource, t handle.Type) *ir.Value {
	key := fixedKey{record, t.VulkanType(r.m), h.register}
	if h.Count == 1 {
		key.register = r.m.I32(int(h.First))
	}
	if key.register.Op != ir.OpInt {
		return r.bind(r.Builder, h, key)
	}
	hoisted := r.fixed[key]
	if hoisted == nil {
		hoisted = r.bind(ir.AtStart(r.entry.Function.Entry()), h, key)
		r.fixed[key] = hoisted
	}
	// Calls are raised from last to first, so the handle ends up with the source line of its first access.
	hoisted.Pos = r.call.Pos
	return hoisted
}

func (r *raiser) bind(b *ir.Builder, h boundHandle, key fixedKey) *ir.Value {
	m := r.m
	index := b.Add(key.register, m.I32(-int(h.First)))
	if key.register.Op == ir.OpAdd && key.register.Operand(1) == m.I32(int(h.First)) {
		index.EraseIfDead()
		index = key.register.Operand(0)
	}
	if index.Op == ir.OpInt && !h.inHeap && index.Bits >= uint64(h.Count) {
		ir.Failf(r.call, "%s has no element %d", h.resource, index.Bits)
	}
	if h.nonUniform && index.Op != ir.OpInt {
		index = logical.Call(b, intrinsic.NonUniformIndex, ir.I32, index)
	}
	if h.inHeap {
		return logical.Call(b, intrinsic.HandleFromHeap, key.t, index)
	}
	return logical.Handle(b, key.t, key.record, index)
}
