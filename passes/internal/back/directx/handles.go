package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// boundHandle is the DXIL handle that stands for a binding call.
type boundHandle struct {
	value    *ir.Value
	resource *dxil.Resource
}

func (h boundHandle) arg() argument { return arg(operand.Handle, h.value) }

// removeHandleGlobals erases the globals that only receive handles.
func removeHandleGlobals(m *ir.Module) {
	for _, g := range m.Globals() {
		holds := g.ElemType
		if holds.Kind == ir.StructKind && len(holds.Fields) == 1 {
			holds = holds.Fields[0]
		}
		if !handle.Is(holds) {
			continue
		}
		users := g.Users()
		mayRead := func(user *ir.Value) bool { return user.Op != ir.OpStore || user.Operand(0) == &g.Value }
		if !slices.ContainsFunc(users, mayRead) {
			for _, store := range users {
				store.Erase()
			}
			g.Erase()
		}
	}
}

// createHandles puts the operations that make a DXIL handle in front of each binding call of f, and returns those calls.
func (l *lowerer) createHandles(f *ir.Function) (bindings []*ir.Value) {
	for v := range f.Instructions() {
		if handle.IsSource(v) {
			bindings = append(bindings, v)
		}
	}
	l.handles, l.nonUniform = make([]boundHandle, f.NumValues()), handle.NonUniformValues(f)
	for _, call := range bindings {
		l.start(call)
		r := l.ResourceOf(call)
		if r == nil {
			ir.Failf(call, "this resource has no register yet; run dxil-resource-implicit-binding first")
		}
		l.handles[call.ID] = boundHandle{ir.Named(call.Name, l.createHandle(r, handle.Index(call))), r}
	}
	return bindings
}

func (l *lowerer) createHandle(r *dxil.Resource, index *ir.Value) *ir.Value {
	m := l.m
	if index.IsUndefined() || r.Count == 1 && index.Op != ir.OpInt {
		index = m.I32(0)
	}
	if index.Op == ir.OpInt && !r.InHeap && index.Bits > uint64(r.Last()-r.First) {
		ir.Failf(l.call, "%s has no element %d", r, index.Bits)
	}
	isDivergent := l.nonUniform != nil && index.IsInstruction() && l.nonUniform[index.ID]
	nonUniform := arg(operand.NonUniform, m.Bool(isDivergent))
	if r.InHeap {
		inSamplers := arg(operand.InSamplerHeap, m.Bool(r.Class == handle.Sampler))
		return l.annotate(l.emit(dxil.CreateHandleFromHeap, nil, arg(operand.Index, index), inSamplers, nonUniform), r)
	}
	register := arg(operand.Register, l.b.Add(index, m.I32(int(r.First))))
	class := m.Int(ir.I8, int64(r.Class))
	if l.Model < 6 {
		return l.emit(dxil.CreateHandle, nil, arg(operand.Class, class), arg(operand.RangeID, m.I32(r.ID)), register, nonUniform)
	}
	binding := l.constantStruct(dxil.CreateHandleFromBinding, operand.Binding, []*ir.Value{
		dxil.BindingFirst: m.I32(int(r.First)),
		dxil.BindingLast:  m.I32(int(r.Last())),
		dxil.BindingSpace: m.I32(int(r.Space)),
		dxil.BindingClass: class,
	})
	return l.annotate(l.emit(dxil.CreateHandleFromBinding, nil, arg(operand.Binding, binding), register, nonUniform), r)
}

func (l *lowerer) annotate(bare *ir.Value, r *dxil.Resource) *ir.Value {
	m := l.m
	basic, detail := r.Properties()
	properties := l.constantStruct(dxil.AnnotateHandle, operand.Properties, []*ir.Value{m.I32(basic), m.I32(detail)})
	return l.emit(dxil.AnnotateHandle, nil, arg(operand.Handle, bare), arg(operand.Properties, properties))
}

// constantStruct makes a constant of the type that an operand has.
func (l *lowerer) constantStruct(code dxil.Code, name operand.Name, fields []*ir.Value) *ir.Value {
	op := dxil.Lookup(code)
	return l.m.Aggregate(l.declare(op, nil).ElemType.Fields[op.Index(name)], fields)
}

// handle returns what the first argument of the current call stands for, which must be of a kind that fits.
func (l *lowerer) handle(fits func(handle.Kind) bool) boundHandle {
	h := l.bound(l.call.Operand(0))
	if !fits(h.resource.Type.Kind) {
		ir.Failf(l.call, "%s does not apply to %s, which is a %s", l.call.Intrinsic(), h.resource, h.resource.Type.Name())
	}
	return h
}

func is(wanted handle.Kind) func(handle.Kind) bool {
	return func(kind handle.Kind) bool { return kind == wanted }
}

func isView(kind handle.Kind) bool { return kind.IsTyped() || kind.HasElements() }

func (l *lowerer) bound(v *ir.Value) boundHandle {
	if v.IsUndefined() {
		ir.Failf(l.call, handle.Unbound)
	}
	if !handle.IsSource(v) {
		ir.Failf(l.call, "the handle must come straight from a binding; run the passes that forward handles first")
	}
	return l.handles[v.ID]
}

// writableHandle is handle for an operation that writes.
func (l *lowerer) writableHandle(fits func(handle.Kind) bool) boundHandle {
	h := l.handle(fits)
	if h.resource.Class != handle.UAV {
		ir.Failf(l.call, "%s is read-only", h.resource)
	}
	return h
}
