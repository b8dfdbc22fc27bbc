package prepare

import "github.com/gpulower/gpulower/internal/ir"

// retypeOperands converts the constants of an operation, and makes its pointers fit.
func (t *retyper) retypeOperands(v *ir.Value) {
	pointers := false
	for i := range v.NumOperands() {
		operand := v.Operand(i)
		if operand.IsConstant() && operand.Op > ir.OpFloat {
			operand = t.constant(operand)
			v.SetOperand(i, operand)
		}
		isDirectCallee := i == v.NumOperands()-1 && v.CalledFunction() != nil
		pointers = pointers || operand.Type.Scalar().IsPointer() && !isDirectCallee
	}
	if !pointers || t.inference == nil {
		return
	}
	switch {
	case v.Op == ir.OpGEP:
		t.rebase(v)
	case v.Op == ir.OpBitCast && v.Type == v.Operand(0).Type && v.IsInstruction() && v.Operand(0) != v:
		v.ReplaceWith(v.Operand(0))
		return
	case v.Op == ir.OpPhi:
		t.coerceIncoming(v)
		return
	}
	for i, operand := range v.Operands() {
		if !operand.Type.Scalar().IsPointer() {
			continue
		}
		if want := t.wanted(v, i); want != operand.Type {
			t.fit(v, i, want)
		}
	}
}

func (t *retyper) fit(v *ir.Value, i int, want *ir.Type) {
	before := v
	if v.IsConstant() {
		before = nil
	}
	v.SetOperand(i, t.coerce(v.Operand(i), want, before))
}

// coerceIncoming casts in the predecessors, once for each, as entries for one block must stay equal.
func (t *retyper) coerceIncoming(phi *ir.Value) {
	casts := map[*ir.Block]*ir.Value{}
	for i, value := range phi.Operands() {
		from := phi.IncomingBlock(i)
		if casts[from] == nil {
			casts[from] = t.coerce(value, phi.Type, from.Terminator())
		}
		phi.SetOperand(i, casts[from])
	}
}

// wanted returns the type that operand i, a pointer or a vector of pointers, must have.
func (t *retyper) wanted(v *ir.Value, i int) *ir.Type {
	has := v.Operand(i).Type
	pointingTo := func(pointee *ir.Type) *ir.Type {
		if has.Scalar().Elem == pointee {
			return has
		}
		return t.m.WithScalar(has, t.m.TypedPointer(pointee, has.Scalar().AddrSpace))
	}
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		addressOperand := 0
		if v.Op == ir.OpStore {
			addressOperand = 1
		}
		if i != addressOperand {
			return pointingTo(ir.I8)
		}
		held := v.AccessType()
		if lane := held.Scalar(); lane.IsPointer() {
			held = t.m.WithScalar(held, t.m.TypedPointer(ir.I8, lane.AddrSpace))
		}
		return pointingTo(held)
	case ir.OpGEP:
		return pointingTo(v.ElemType)
	case ir.OpSelect:
		return v.Type
	case ir.OpICmp:
		return v.Operand(0).Type
	case ir.OpRet:
		return v.Parent().Result()
	case ir.OpCall:
		if i == v.NumOperands()-1 {
			return pointingTo(v.ElemType)
		}
		if i < len(v.ElemType.Fields) {
			return v.ElemType.Fields[i]
		}
	case ir.OpInsertValue, ir.OpInsertElement, ir.OpExtractElement, ir.OpShuffleVector:
		return pointingTo(ir.I8)
	}
	return has
}

// descend counts the steps into first members that lead from one type to
// another, and returns the type before the last step. steps is -1 if none do.
func descend(from *ir.Type, reached func(*ir.Type) bool) (steps int, parent *ir.Type) {
	for ; !reached(from); steps++ {
		if from.NumMembers() == 0 {
			return -1, nil
		}
		from, parent = from.Member(0), from
	}
	return steps, parent
}

// rebase makes a GEP over the elements of an array index the array itself.
func (t *retyper) rebase(gep *ir.Value) {
	base := gep.Pointer().Type
	if !base.IsPointer() || gep.NumOperands() < 2 {
		return
	}
	steps, parent := descend(base.Elem, func(member *ir.Type) bool { return member == gep.ElemType })
	if steps <= 0 || parent.Kind != ir.ArrayKind {
		return
	}
	indices := gep.AppendOperands(nil)[1:]
	gep.TruncateOperands(1)
	for range steps {
		gep.AddOperand(t.m.I32(0))
	}
	for _, index := range indices {
		gep.AddOperand(index)
	}
	gep.ElemType = base.Elem
}

// coerce returns v as the wanted type, built before an instruction unless v is constant.
// The validator refuses casts between pointees of different sizes, so a pointer
// first steps into the leading member that has the wanted type, or else its size.
func (t *retyper) coerce(v *ir.Value, want *ir.Type, before *ir.Value) *ir.Value {
	switch {
	case v.Type == want:
		return v
	case v.IsUndefined():
		return t.m.Undef(want)
	case v.IsZero():
		return t.m.Zero(want)
	}
	emit := func(op ir.Op, result *ir.Type, operands ...*ir.Value) *ir.Value {
		if v.IsConstant() {
			return t.m.ConstantExpr(op, result, operands...)
		}
		return ir.Before(before).Emit(op, result, operands...)
	}
	if steps := stepsInto(v.Type, want); steps > 0 {
		whole, operands := v.Type.Elem, []*ir.Value{v}
		for range steps + 1 {
			operands = append(operands, t.m.I32(0))
		}
		v = emit(ir.OpGEP, t.m.GEPType(whole, operands), operands...)
		v.ElemType, v.Flags = whole, ir.InBounds
		if v.Type == want {
			return v
		}
	}
	return emit(ir.OpBitCast, want, v)
}

func stepsInto(pointer, want *ir.Type) int {
	if !pointer.IsPointer() {
		return 0
	}
	steps, _ := descend(pointer.Elem, func(member *ir.Type) bool {
		return member == want.Elem || member.Bits != 0 && member.Bits == want.Elem.Bits
	})
	return steps
}
