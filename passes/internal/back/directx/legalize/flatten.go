package legalize

import (
	"cmp"
	"math"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// flattenArrays makes each variable a scalar or one array of scalars, and gives
// every access that array's element type, as Microsoft's validator demands.
//
//	%s = alloca [4 x { float, i32 }]          %s.1dim = alloca [8 x i32]
//	%p = getelementptr ..., i32 %i, i32 0  => %p = getelementptr [8 x i32], ptr %s.1dim, i32 0, i32 (2 * %i)
//	%x = load float, ptr %p                   %x = bitcast (load i32, ptr %p) to float
//
// Only byte offsets matter, so structs, i8 GEPs and punning need no cases of their
// own. A variable whose address escapes stays as it is.
func flattenArrays(c *pass.Context) {
	m := c.Module
	for _, f := range m.Definitions() {
		generic.UntanglePointers(f, isVariable)
		generic.Scalarize(f, func(v *ir.Value) bool {
			return (v.Op == ir.OpLoad || v.Op == ir.OpStore) && isVariable(address.Root(v.Pointer()))
		})
	}
	fl := flattener{m: m, globals: make([]*variable, m.NumConstants()), narrowest: 4}
	if hasNative16Bit(m) {
		fl.narrowest = 2
	}
	for _, f := range m.Definitions() {
		fl.locals = make([]*variable, f.NumValues())
		for v := range f.Instructions() {
			fl.note(v)
		}
	}
	for _, x := range fl.variables {
		if x.escapes || isInInitializer(x.old) {
			continue
		}
		if g := x.old.AsGlobal(); g != nil && g.Type.AddrSpace == ir.GroupSharedSpace {
			if initial := g.Initializer(); initial != nil && !initial.IsZero() && !initial.IsUndefined() {
				c.Warnf(x.old, "Direct3D does not initialize group-shared memory")
			}
		}
		x.chooseCells(fl.narrowest)
		x.rebuild()
	}
}

type flattener struct {
	m *ir.Module
	// narrowest is the size of the smallest type that memory may have.
	narrowest int
	// globals and locals find the variables by ID.
	variables, globals, locals []*variable
}

// variable is a stack slot or global, and the array that replaces it.
type variable struct {
	m         *ir.Module
	old, flat *ir.Value
	accesses  []access
	escapes   bool
	// Each element of flat holds unit bytes of old, which read as a cell. An
	// element is wider than its cell if DXIL has no memory as narrow.
	unit, count   int
	cell, element *ir.Type
	// The last index that was computed, for the next lane to start from.
	lastTerms []ir.ScaledIndex
	lastIndex *ir.Value
	lastBlock *ir.Block
}

type access struct {
	*ir.Value
	// granule is the largest power of two that divides both its size and its offset.
	granule int
}

func isAccess(v *ir.Value) bool {
	return v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg
}

func (a access) isAtomic() bool { return a.Op == ir.OpAtomicRMW || a.Op == ir.OpCmpXchg }

func (fl *flattener) note(v *ir.Value) {
	if address.IsStep(v) {
		return
	}
	for _, operand := range v.Operands() {
		if !operand.Type.IsPointer() {
			continue
		}
		root, table := address.Root(operand), fl.locals
		if !isVariable(root) {
			continue
		}
		if root.Op == ir.OpGlobal {
			table = fl.globals
		}
		if table[root.ID] == nil {
			table[root.ID] = &variable{m: fl.m, old: root}
			fl.variables = append(fl.variables, table[root.ID])
		}
		if x := table[root.ID]; isAccess(v) && v.AccessType().Bits > 0 {
			x.accesses = append(x.accesses, x.newAccess(v))
		} else {
			x.escapes = true
		}
	}
}

func isInInitializer(v *ir.Value) bool {
	for use := range v.Uses() {
		if user := use.User; user.IsConstant() && (!address.IsStep(user) || isInInitializer(user)) {
			return true
		}
	}
	return false
}

func (x *variable) newAccess(v *ir.Value) access {
	t, at := v.AccessType(), address.Of(x.m, v.Pointer())
	size := generic.AlignAt(8, x.m.Layout().StoreSize(t))
	if t.Bits != 64 {
		size = min(size, 4)
	}
	known := int64(generic.AlignAt(size, int(at.Offset)))
	for _, term := range at.Terms {
		known = address.Alignment(term, known)
	}
	if len(at.Terms) == 0 {
		return access{v, int(known)}
	}
	return access{v, max(int(known), min(size, v.Align, x.old.Align))}
}

// chooseCells takes the widest cell that no access must split. One that is
// narrower than memory may be has no say: it takes part of a cell.
func (x *variable) chooseCells(narrowest int) {
	layout := x.m.Layout()
	unit, smallest, atomic := math.MaxInt, math.MaxInt, 0
	for _, a := range x.accesses {
		size, granule := layout.StoreSize(a.AccessType()), a.granule
		smallest = min(smallest, granule)
		if size >= narrowest || granule < size {
			unit = min(unit, granule)
		}
		if a.isAtomic() {
			atomic = max(atomic, size)
		}
	}
	if unit > 8 {
		unit = smallest
	}
	x.unit = max(unit, atomic)
	for _, a := range x.accesses {
		t, size := a.AccessType(), layout.StoreSize(a.AccessType())
		isWholeCell := size == x.unit && size >= 4 && t.IsInt()
		if a.granule < min(size, x.unit) || a.isAtomic() && !isWholeCell {
			ir.Failf(a.Value, "DXIL needs atomics to be on aligned 32-bit or 64-bit integers, of one size within a variable")
		}
		if t.Bits == 8*x.unit && (x.cell == nil || t.IsInt()) {
			x.cell = t
		} else if size < x.unit {
			x.cell = x.m.IntType(8 * x.unit)
		}
	}
	x.cell = cmp.Or(x.cell, x.m.IntType(8*x.unit))
	x.element = x.cell
	if x.unit < narrowest && x.cell.IsInt() {
		x.element = ir.I32
	}
}

func (x *variable) rebuild() {
	m, old := x.m, x.old
	size := m.Layout().StoreSize(old.ElemType)
	if old.Op == ir.OpAlloca && old.NumOperands() > 0 {
		m.Meter.Expand(int(old.Operand(0).Bits))
		size = m.Layout().Size(old.ElemType) * int(old.Operand(0).Bits)
	}
	if size > math.MaxInt32 {
		ir.Failf(old, "this variable has %d bytes, and offsets in DXIL have 31 bits", size)
	}
	x.count = max(1, (size+x.unit-1)/x.unit)
	t, name := x.element, old.Name
	if x.count > 1 || old.ElemType.IsAggregate() {
		t = m.ArrayOf(t, x.count)
	}
	if t != old.ElemType && t.IsAggregate() {
		name = suffixed(name, ".1dim")
	}
	if g := old.AsGlobal(); g != nil {
		x.flat = x.newGlobal(g, name, t)
	} else {
		x.flat = ir.Named(name, ir.Before(old).Alloca(t))
	}
	for _, a := range x.accesses {
		x.rewrite(a)
	}
	generic.EraseAddresses(old)
}

func (x *variable) newGlobal(old *ir.Global, name string, t *ir.Type) *ir.Value {
	m, initial := x.m, old.Initializer()
	old.Erase()
	g := m.NewGlobal(name, t, old.Type.AddrSpace)
	g.Symbol, g.ReadOnly, g.Pos, g.Align = old.Symbol, old.ReadOnly, old.Pos, m.Layout().Align(t)
	switch {
	case initial == nil:
	case initial.IsUndefined():
		g.SetInitializer(m.Undef(t))
	case initial.IsZero():
		g.SetInitializer(m.Zero(t))
	default:
		m.Meter.Expand(x.count)
		elements := make([]*ir.Value, x.count)
		for i := range elements {
			cell := generic.ConstantAt(m, initial, i*x.unit, x.cell)
			if cell == nil {
				ir.Failf(&g.Value, "the initial value of @%s holds addresses, which DXIL cannot store", old.Name)
			}
			elements[i] = m.FromBits(x.element, cell.Bits)
		}
		g.SetInitializer(elements[0])
		if t.IsAggregate() {
			g.SetInitializer(m.Aggregate(t, elements))
		}
	}
	return &g.Value
}
