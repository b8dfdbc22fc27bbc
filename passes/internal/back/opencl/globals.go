package opencl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// variable declares g on first use, after all that its initializer names.
func (w *writer) variable(g *ir.Global) pointer {
	if known := w.globals[g.ID]; known.id != 0 {
		return known
	} else if known.pointee != nil {
		ir.Failf(&g.Value, "the initializer of @%s leads back to it, and SPIR-V cannot refer ahead", g.Name)
	}
	space := g.Type.AddrSpace
	switch {
	case g.Alias:
		ir.Failf(&g.Value, "SPIR-V has no aliases, such as @%s", g.Name)
	case space == privateSpace || space == genericSpace:
		ir.Failf(&g.Value, "@%s must be in the global, constant or local address space", g.Name)
	case space == localSpace && g.Initializer() != nil && !g.Initializer().IsUndefined():
		ir.Failf(&g.Value, "@%s is in local memory, which cannot have an initializer", g.Name)
	}
	holds, initializer := w.contents(g)
	w.globals[g.ID].pointee = holds
	w.depth++
	w.Module.Meter.CheckNesting(w.depth, g.Pos)
	operands := []uint32{w.storageClass(space)}
	if initializer != nil {
		operands = append(operands, w.Value(initializer))
	}
	w.depth--
	id := w.Global(spirv.OpVariable, w.pointerType(space, holds), operands...)
	w.Name(id, g.Name)
	w.decorateByDefault(id, &g.Value, spirv.DecorationAlignment, w.alignment(&g.Value, g.ElemType))
	if g.ReadOnly {
		w.decorateByDefault(id, &g.Value, spirv.DecorationConstant)
	}
	w.link(id, &g.Value, &g.Symbol, g.Initializer() != nil)
	w.DecorateFromMetadata(id, &g.Value)
	w.globals[g.ID].id = id
	return w.globals[g.ID]
}

// decorateByDefault gives way to !spirv.Decorations, since no decoration may stand twice.
func (w *writer) decorateByDefault(id spirv.ID, v *ir.Value, decoration uint32, operands ...uint32) {
	list := v.Metadata("spirv.Decorations")
	for i := range list.Len() {
		if given, _ := list.At(i).At(0).Int(); given == int64(decoration) {
			return
		}
	}
	w.Decorate(id, decoration, operands...)
}

// contents returns the type that g is declared with, and its initializer, if it needs one.
func (w *writer) contents(g *ir.Global) (*ir.Type, *ir.Value) {
	m, holds, value := w.Module, w.storageType(g.ElemType), g.Initializer()
	switch {
	case value == nil || g.Type.AddrSpace == localSpace:
		return holds, nil
	case value.IsZero() || value.IsUndefined():
		return holds, m.Zero(holds)
	case value.Op == ir.OpInt && holds == ir.I8:
		return holds, m.Int(holds, int64(value.Bits))
	case holds != g.ElemType:
		ir.Failf(&g.Value, "SPIR-V cannot lay out the initializer of @%s, of type %.80s", g.Name, g.ElemType)
	case holds.Kind == ir.ArrayKind && holds.Len > longestComposite:
		value = splitArray(m, value)
	}
	return value.Type, value
}

// longestComposite is the most members that one OpConstantComposite has room for.
const longestComposite = spirv.MaxWords - 3

// splitArray returns a struct of shorter arrays with the same bytes, so that a long table needs no extension.
func splitArray(m *ir.Module, array *ir.Value) *ir.Value {
	m.Meter.Expand(array.Type.Len / 4)
	elements := make([]*ir.Value, array.Type.Len)
	for i := range elements {
		elements[i] = m.Member(array, i)
	}
	var types []*ir.Type
	var parts []*ir.Value
	for part := range slices.Chunk(elements, longestComposite) {
		t := m.ArrayOf(array.Type.Elem, len(part))
		types, parts = append(types, t), append(parts, m.Aggregate(t, part))
	}
	return m.Aggregate(m.StructOf(types...), parts)
}

// constantOps are the operations that a constant expression may keep.
var constantOps = [ir.NumOps]spirv.Op{
	ir.OpAdd: spirv.OpIAdd, ir.OpSub: spirv.OpISub, ir.OpMul: spirv.OpIMul, ir.OpXor: spirv.OpBitwiseXor, ir.OpTrunc: spirv.OpUConvert,
	ir.OpPtrToInt: spirv.OpConvertPtrToU, ir.OpPtrToAddr: spirv.OpConvertPtrToU, ir.OpIntToPtr: spirv.OpConvertUToPtr,
	ir.OpBitCast: spirv.OpBitcast,
}

// LowerConstant writes addresses, what is computed from them, and composites.
func (w *writer) LowerConstant(v *ir.Value) spirv.ID {
	compute := func(op spirv.Op, operands ...spirv.ID) spirv.ID {
		return w.Global(spirv.OpSpecConstantOp, w.Type(v.Type), append([]uint32{uint32(op)}, operands...)...)
	}
	switch {
	case v.Op == ir.OpGlobal:
		p := w.variable(v.AsGlobal())
		if p.pointee == ir.I8 {
			return p.id
		}
		return compute(spirv.OpBitcast, p.id)
	case v.Op == ir.OpAggregate || v.Op == ir.OpString:
		return w.composite(v)
	case !v.IsConstantExpr():
		return 0
	}
	operands := make([]spirv.ID, 0, 2)
	for _, operand := range v.Operands() {
		operands = append(operands, w.Value(operand))
		if v.Op == ir.OpGEP {
			break
		}
	}
	switch {
	case v.Op == ir.OpGEP && v.Type.IsPointer():
		if offset, terms := w.layout.GEPOffset(v, nil); terms == nil {
			return compute(spirv.OpPtrAccessChain, operands[0], w.Int(w.size, offset))
		}
	case v.Op.IsCast() && w.Type(v.Type) == w.Type(v.Operand(0).Type):
		return operands[0]
	case v.Op == ir.OpAddrSpaceCast:
		return compute(w.spaceCast(v), operands[0])
	case constantOps[v.Op] != 0:
		return compute(constantOps[v.Op], operands...)
	}
	return 0
}

func (w *writer) composite(v *ir.Value) spirv.ID {
	operands := make([]uint32, 2, 2+v.Type.NumMembers())
	for i := range v.Type.NumMembers() {
		operands = append(operands, w.Value(w.Module.Member(v, i)))
	}
	operands[0], operands[1] = w.Type(v.Type), w.NewID()
	if v.IsLiteral() {
		w.addLong(spirv.OpConstantComposite, spirv.OpConstantCompositeContinuedINTEL, operands)
	} else {
		w.addLong(spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeContinuedINTEL, operands)
	}
	return operands[1]
}
