package directx

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// bindThroughSymbols makes a library reach each resource through a variable,
// which the linker can match with those of other libraries.
//
//	%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
//
//	%0 = load %class.RWByteAddressBuffer, %class.RWByteAddressBuffer* @Out
//	%h = call %dx.types.Handle @dx.op.createHandleForLib.class.RWByteAddressBuffer(i32 160, %class.RWByteAddressBuffer %0)
func (s *description) bindThroughSymbols(m *ir.Module) {
	s.Symbols = map[*ir.Value]*dxil.Resource{}
	for _, r := range s.Resources {
		r.Symbol = m.NewGlobal(cmp.Or(r.Name, "resource"), symbolType(m, r), 0)
		r.Symbol.ReadOnly = true
		r.Name = r.Symbol.Name
		s.Symbols[&r.Symbol.Value] = r
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			op := dxil.Called(v)
			if op != nil && op.Has(operand.Register) {
				loadSymbol(v, op, s.ResourceOf(v))
			}
		}
	}
	for _, name := range [...]string{"dx.op.createHandle", "dx.op.createHandleFromBinding"} {
		create := m.Function(name)
		if create != nil {
			create.Erase()
		}
	}
}

// loadSymbol replaces a call of CreateHandle or CreateHandleFromBinding.
func loadSymbol(call *ir.Value, op *dxil.Op, r *dxil.Resource) {
	b := ir.Before(call)
	m, pointer, array := b.Module, &r.Symbol.Value, r.Symbol.ElemType
	if r.Count != 1 {
		// A constant address is not checked against the length of an unbounded array, which is 0.
		index := b.Add(op.Arg(call, operand.Register), m.I32(-int(r.First)))
		if index.IsConstant() {
			pointer = m.ConstantExpr(ir.OpGEP, m.PointerTo(array.Elem, 0), pointer, m.I32(0), index)
			pointer.ElemType = array
		} else {
			pointer = b.GEP(array, pointer, m.I32(0), index)
		}
		if !op.Arg(call, operand.NonUniform).IsZero() {
			pointer.SetMetadata("dx.nonuniform", m.MDTuple(m.MDInt(1)))
		}
	}
	t := pointer.Type.Elem
	create := dxil.Lookup(dxil.CreateHandleForLib).Declare(m, t)
	create.Attrs = call.CalledFunction().Attrs
	call.ReplaceWith(b.Call(create, m.I32(int(dxil.CreateHandleForLib)), b.Load(t, pointer, 4)))
}

// removeIdleConstructors drops llvm.global_ctors, whose functions have nothing left to do once handles are forwarded.
func removeIdleConstructors(m *ir.Module) {
	list := m.Lookup("llvm.global_ctors")
	if list == nil || list.Op != ir.OpGlobal {
		return
	}
	list.AsGlobal().Erase()
	for _, f := range m.Definitions() {
		if !f.IsInternal() || f.HasUses() {
			continue
		}
		for v := range f.Instructions() {
			if v.HasSideEffects() && !v.Op.IsTerminator() {
				ir.Failf(v, "a static variable in a library needs a constant initial value")
			}
		}
		f.Erase()
	}
	removeLeftovers(m)
}
