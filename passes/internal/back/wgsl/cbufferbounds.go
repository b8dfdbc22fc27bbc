package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// zeroRowsPastTheEnd is wgsl-cbuffer-bounds. WebGPU may give any element for an index past the end of an array in a cbuffer.
//
//	%v = load float, ptr getelementptr(%rows, 0, 0, %i, 2)   =>   select (%i < rows), %v, 0.0
//	a matrix of the columns at (%block, 0, 1, %i)            =>   call @load_Skin_bones(%i)
func zeroRowsPastTheEnd(c *pass.Context) {
	f := soleEntry(c.Module).Function
	g := rowGuard{shapes: shapes{}, m: c.Module, f: f, loaders: map[accessorKey]*ir.Function{}}
	g.isFromSource = shader.Of(c.Module).Rules.NamesAreTheSources
	var loads, matrices []*ir.Value
	for v := range f.Instructions() {
		switch {
		case isIndexedInCBuffer(v):
			loads = append(loads, v)
			g.dropClamps(v)
		case g.isFromSource && v.Op == ir.OpInsertValue && text.IsMatrix(v.Type) && v.Indices()[0] == v.Type.Len-1:
			matrices = append(matrices, v)
		}
	}
	if c.WGSL.UncheckedBounds {
		return
	}
	for _, matrix := range matrices {
		g.loadWhole(matrix)
	}
	for _, load := range loads {
		if load.IsErased() {
			continue
		}
		if isInside := g.test(ir.Before(load), pathOf(load).Steps); isInside != nil {
			zeroUnless(isInside, load)
		}
	}
}

type rowGuard struct {
	shapes
	m            *ir.Module
	f            *ir.Function
	isFromSource bool
	dominators   *cfg.Tree
	loaders      map[accessorKey]*ir.Function
}

func isIndexedInCBuffer(v *ir.Value) bool {
	if v.Op != ir.OpLoad || v.Pointer().Op != ir.OpGEP || !handle.IsBasePointer(v.Pointer().Pointer()) {
		return false
	}
	for i, index := range v.Pointer().Operands() {
		if i > 0 && !index.IsConstant() {
			return true
		}
	}
	return false
}

func pathOf(load *ir.Value) logical.Path { return logical.PathOf(load, load.Pointer(), load.Type, nil) }

func (g *rowGuard) dropClamps(load *ir.Value) {
	if !g.isFromSource {
		return
	}
	gep := load.Pointer()
	for i, step := range pathOf(load).Steps {
		if step.In.Kind == ir.ArrayKind && i+2 < gep.NumOperands() {
			gep.SetOperand(i+2, withoutClamp(g.m, step.Index, g.m.Layout().Size(step.In.Elem)))
		}
	}
}

// test returns whether all steps stay within their arrays, or nil if they plainly do.
func (g *rowGuard) test(b *ir.Builder, steps []logical.Step) (isInside *ir.Value) {
	for _, step := range steps {
		if !g.mayLeave(step, b.Block()) {
			continue
		}
		isBelow := b.Compare(ir.ULT, step.Index, g.m.Int(step.Index.Type, int64(step.In.Len)))
		if isInside != nil {
			isBelow = b.Binary(ir.OpAnd, isInside, isBelow)
		}
		isInside = isBelow
	}
	return isInside
}

func (g *rowGuard) mayLeave(step logical.Step, at *ir.Block) bool {
	index, length := step.Index, uint64(step.In.Len)
	switch {
	case step.In.Kind != ir.ArrayKind || index.IsConstant():
		return false
	case !g.isFromSource || at.Func != g.f:
		return true
	case index.Op == ir.OpAnd || index.IntrinsicID() == intrinsic.UMin:
		return index.Operand(1).Op != ir.OpInt || index.Operand(1).Bits >= length
	case index.Op == ir.OpURem:
		return index.Operand(1).Op != ir.OpInt || index.Operand(1).Bits-1 >= length
	}
	return !g.countsBelow(index, length, at)
}

// countsBelow knows the counter of for (i = 0; i < length; i++), within the body.
func (g *rowGuard) countsBelow(counter *ir.Value, length uint64, at *ir.Block) bool {
	if counter.Op != ir.OpPhi || counter.Block.Last().Op != ir.OpBr || counter.Block.Last().NumSuccessors() != 2 {
		return false
	}
	branch := counter.Block.Last()
	test, body := branch.Operand(0), branch.Successor(0)
	if test.Op != ir.OpICmp || test.Pred != ir.SLT && test.Pred != ir.ULT || test.Operand(0) != counter {
		return false
	}
	if limit := test.Operand(1); limit.Op != ir.OpInt || limit.Bits > length || len(slices.Collect(body.Predecessors())) != 1 {
		return false
	}
	if g.dominators == nil {
		g.dominators = cfg.New(g.f).Dominators()
	}
	for _, next := range counter.Operands() {
		isStep := isBy(next, ir.OpAdd, 1) && next.Operand(0) == counter && g.dominators.Dominates(body, next.Block)
		if !isStep && (next.Op != ir.OpInt || next.Signed() < 0) {
			return false
		}
	}
	return body != branch.Successor(1) && g.dominators.Dominates(body, at)
}

// loadWhole checks a matrix once, in a function, since WGSL's select takes none.
func (g *rowGuard) loadWhole(matrix *ir.Value) {
	var path logical.Path
	var inColumn []*ir.Value
	part := matrix
	for i := matrix.Type.Len - 1; i >= 0; i, part = i-1, part.Operand(0) {
		if part.Op != ir.OpInsertValue || part.Indices()[0] != i || !isIndexedInCBuffer(part.Operand(1)) {
			return
		}
		// The step into a column of three lanes passes its padding.
		column := pathOf(part.Operand(1))
		at := len(column.Steps) - 1
		if column.Steps[at].In.Kind == ir.StructKind && column.Steps[at].Index.IsZero() && at > 0 {
			at, inColumn = at-1, []*ir.Value{g.m.I32(0)}
		}
		step := column.Steps[at]
		column.Steps = column.Steps[:at]
		isSame := path.Root == nil || column.Root == path.Root && slices.Equal(column.Steps, path.Steps)
		if !isSame || step.Index != g.m.I32(i) || step.In.Kind != ir.ArrayKind || step.In.Len != matrix.Type.Len {
			return
		}
		path = column
	}
	if !slices.ContainsFunc(path.Steps, func(step logical.Step) bool { return g.mayLeave(step, matrix.Block) }) {
		return
	}
	r := shader.ResourceOf(matrix, path.Root)
	key := accessorKey{resource: r, fields: fieldsKey(path)}
	if g.loaders[key] == nil {
		g.loaders[key] = g.newLoader(matrix, r, path, inColumn)
	}
	b := ir.Before(matrix)
	matrix.ReplaceUses(ir.Named(matrix.Name, b.Call(g.loaders[key], appendIndices(b, nil, path)...)))
	matrix.EraseIfDead()
}

func (g *rowGuard) newLoader(model *ir.Value, r *shader.Resource, path logical.Path, inColumn []*ir.Value) *ir.Function {
	m, t := g.m, model.Type
	f, b := newFunction(m, "load_"+g.nameOfPath(m, r, path), model.Pos, t, indexParameters(path)...)
	f.Attrs = ir.PureAttrs
	indices, _ := indicesFrom(path, f.Params)
	steps := slices.Clone(path.Steps)
	for i := range steps {
		steps[i].Index = indices[i]
	}
	returnIf(b, b.Binary(ir.OpXor, g.test(b, steps), m.Bool(true)), m.Zero(t))
	start := logical.Call(b, intrinsic.GetBasePointer, m.OpaquePointer(shader.UniformSpace), bind(b, path.Root.Type, r))
	columns := make([]*ir.Value, t.Len)
	for i := range columns {
		pointer := b.GEP(path.Holds, start, slices.Concat([]*ir.Value{m.I32(0)}, indices, []*ir.Value{m.I32(i)}, inColumn)...)
		columns[i] = b.Load(t.Elem, pointer, 4)
	}
	b.Ret(b.Compose(t, columns))
	return f
}
