package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// inMemory is a part of an array, or of groupshared memory. Each scalar or vector field has an array of its own there,
// with one element for each combination of the indices that lead to it. A matrix counts as an array of its rows.
type inMemory struct {
	elsewhere
	t     *types.Type
	cells *cells
	// index is nil outside any array, and lane outside any vector.
	index, lane *ir.Value
}

// cells is the variable of a scalar or vector, or has those of a struct's fields.
type cells struct {
	variable *ir.Value
	fields   []cells
}

// inCell returns the scalar in which memory holds s.
func inCell(s types.Scalar) types.Scalar {
	if s == types.Bool {
		return types.Uint
	}
	return s
}

// newMemory has declare make each variable. The path leads to its field, and is for constants.
func (e *emitter) newMemory(t *types.Type, name string, declare func(holds *ir.Type, name string, path []int) *ir.Value) place {
	var build func(t *types.Type, length int, name string, path []int) cells
	build = func(t *types.Type, length int, name string, path []int) cells {
		switch t.Kind {
		case types.ArrayKind, types.MatrixKind:
			return build(t.Indexed(), max(length, 1)*t.NumParts(), name, path)
		case types.StructKind:
			e.m.Meter.Expand(t.NumParts())
			fields := make([]cells, t.NumParts())
			for i, f := range t.Record.Fields {
				fields[i] = build(f.Type, length, fieldName(name, f), append(slices.Clip(path), i))
			}
			return cells{fields: fields}
		}
		holds := e.lanesOf(inCell(t.Scalar).IR(), t.Columns)
		if length > 0 {
			holds = e.m.ArrayOf(holds, length)
		}
		variable := declare(holds, name, path)
		variable.Pos = e.b.Pos
		return cells{variable: variable}
	}
	return &inMemory{t: t, cells: new(build(t, 0, name, nil))}
}

func (e *emitter) onStack(t *types.Type, name string) place {
	return e.newMemory(t, name, func(holds *ir.Type, name string, _ []int) *ir.Value {
		return ir.Named(name, ir.AtStart(e.f.Entry()).Alloca(holds))
	})
}

func (e *emitter) newGlobal(name string, holds *ir.Type, space int, initial *ir.Value) *ir.Global {
	g := e.m.NewGlobal(cmp.Or(strings.ReplaceAll(name, "::", "_"), "table"), holds, space)
	g.Linkage, g.Align = "internal", e.m.Layout().Align(holds)
	g.SetInitializer(initial)
	return g
}

func (e *emitter) groupshared(t *types.Type, name string) place {
	return e.newMemory(t, name, func(holds *ir.Type, name string, _ []int) *ir.Value {
		return &e.newGlobal(name, holds, ir.GroupSharedSpace, e.m.Undef(holds)).Value
	})
}

// inGlobals returns memory of each thread's own, which starts with a constant, or as zeros if that is nil.
func (e *emitter) inGlobals(t *types.Type, name string, initial *value, isReadOnly bool) place {
	return e.newMemory(t, name, func(holds *ir.Type, name string, path []int) *ir.Value {
		contents := e.m.Zero(holds)
		if initial != nil {
			contents = e.m.Aggregate(holds, e.appendCells(nil, *initial, t, path))
		}
		g := e.newGlobal(name, holds, 0, contents)
		g.ReadOnly = isReadOnly
		return &g.Value
	})
}

// appendCells lists what a constant has at the end of a path of fields, in all of its elements.
func (e *emitter) appendCells(list []*ir.Value, v value, t *types.Type, path []int) []*ir.Value {
	switch t.Kind {
	case types.StructKind:
		return e.appendCells(list, v.parts[path[0]], t.Part(path[0]), path[1:])
	case types.ArrayKind, types.MatrixKind:
		for i := range t.NumParts() {
			list = e.appendCells(list, e.partOf(v, i), t.Indexed(), path)
		}
		return list
	}
	return append(list, e.convertLanes(v.ir, t.Scalar, inCell(t.Scalar)))
}

// table puts an array in memory, so that the shader can index it.
func (e *emitter) table(v value, t *types.Type) place {
	first := &v.parts[0]
	if e.tables[first] != nil {
		return e.tables[first]
	}
	if !v.isConstant() {
		copied := e.onStack(t, "")
		copied.store(e, v)
		return copied
	}
	e.tables[first] = e.inGlobals(t, e.tableNames[first], &v, true)
	return e.tables[first]
}

func (p *inMemory) part(e *emitter, index *ir.Value) place {
	inner := *p
	inner.t = p.t.Part(int(index.Bits))
	switch {
	case p.t.Kind == types.StructKind:
		inner.cells = &p.cells.fields[index.Bits]
	case p.t.Kind == types.VectorKind && p.t.Columns > 1:
		inner.lane = index
	case p.t.Kind == types.VectorKind:
	case p.index == nil:
		inner.index = index
	default:
		inner.index = e.binary(ir.OpAdd, e.binary(ir.OpMul, p.index, e.m.I32(p.t.NumParts())), index)
	}
	return &inner
}

// address wraps an index that is a constant past the end, as code that never runs may have, since no target allows one.
func (p *inMemory) address(e *emitter) *ir.Value {
	variable, indices := p.cells.variable, []*ir.Value{e.m.I32(0)}
	t := variable.ElemType
	for _, index := range [...]*ir.Value{p.index, p.lane} {
		if index == nil {
			continue
		}
		if index.Op == ir.OpInt {
			index = e.m.I32(int(index.Bits % uint64(t.Len)))
		}
		indices, t = append(indices, index), t.Elem
	}
	if len(indices) == 1 {
		return variable
	}
	return e.b.GEP(variable.ElemType, variable, indices...)
}

func hasParts(t *types.Type) bool { return t.IsAggregate() || t.Kind == types.MatrixKind }

func (p *inMemory) load(e *emitter) value {
	if hasParts(p.t) {
		return e.fromParts(p.t, func(i int) value { return p.part(e, e.m.I32(i)).load(e) })
	}
	s := inCell(p.t.Scalar)
	return of(e.convertLanes(e.b.Load(e.lanesOf(s.IR(), p.t.Columns), p.address(e), 0), s, p.t.Scalar))
}

func (p *inMemory) store(e *emitter, v value) {
	if !hasParts(p.t) {
		e.b.Store(e.convertLanes(v.ir, p.t.Scalar, inCell(p.t.Scalar)), p.address(e), 0)
		return
	}
	for i := range p.t.NumParts() {
		p.part(e, e.m.I32(i)).store(e, e.partOf(v, i))
	}
}
