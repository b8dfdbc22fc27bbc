package clang

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// Clang 23 pads each column of a cbuffer's matrix to a row. Where the matrix is a field of a struct, it then forgets
// that padding, and loads the whole as one flat vector. For DirectX, the optimiser narrows that to the element in use.
//
//	struct { float2x2 m; }   load <4 x float> %m    =>   load <2 x float> %m, load <2 x float> (%m + 16)
//	                         load float (%m + 12)   =>   load float (%m + 20)
//
// An array of vectors has the same type as such a matrix, so each mend needs a sign that the load is flat.

// inMatrix is a position in a padded matrix, or in an array of vectors.
type inMatrix struct {
	// column is a vector, of which the matrix has count, each stride bytes behind the last.
	column        *ir.Type
	count, stride int
	// offset is that from the matrix's start, when all run-time indices are zero.
	offset int
}

func (c repairer) mendMatrixLoads() {
	// What later passes make of a load could be taken for a flat one.
	rules := &shader.Of(c.Module).Rules
	if rules.MatricesAreMended {
		return
	}
	rules.MatricesAreMended = c.refuses
	for _, f := range c.Module.Definitions() {
		for v := range f.Instructions() {
			if v.Op != ir.OpLoad {
				continue
			}
			space := v.Pointer().Type.AddrSpace
			if space != shader.CBufferSpace && space != shader.UniformSpace {
				continue
			}
			found := c.matricesAt(v.Pointer(), v.Type.Scalar().Bits)
			switch {
			case found == nil:
			case v.Type.IsVector():
				c.mendWholeLoad(v, found[0])
			default:
				c.mendElementLoad(v, found)
			}
		}
	}
}

// mayMend warns in its stead where only single passes run.
func (c repairer) mayMend(load *ir.Value) bool {
	if !c.refuses {
		c.Warnf(load, "clang 23 reads this matrix without its padding; a pipeline mends that, as does the pass repair-clang")
	}
	return c.refuses
}

// mendWholeLoad also meets the load of a first column that the optimiser has widened. Its lanes in use stay as they are.
func (c repairer) mendWholeLoad(load *ir.Value, at inMatrix) {
	height, length := at.column.Len, load.Type.Len
	if at.offset != 0 || length <= height || length > height*at.count || !c.mayMend(load) {
		return
	}
	b, m, lane := ir.Before(load), c.Module, load.Type.Elem
	var lanes []*ir.Value
	for offset := 0; len(lanes) < length; offset += at.stride {
		column := b.Load(m.VectorOf(lane, height), b.GEP(ir.I8, load.Pointer(), m.I32(offset)), lane.Bits/8)
		for i := range height {
			lanes = append(lanes, b.Extract(column, i))
		}
	}
	load.ReplaceWith(b.Compose(load.Type, lanes[:length]))
}

func (c repairer) mendElementLoad(load *ir.Value, found []inMatrix) {
	m, at := c.Module, found[0]
	pointer, columnBytes := address.Of(m, load.Pointer()), at.column.Len*load.Type.Bits/8
	// Longer strides are those of the arrays around the matrix.
	steps := slices.DeleteFunc(pointer.Terms, func(term ir.ScaledIndex) bool { return term.Stride >= int64(at.stride) })
	isPastFirstColumn := slices.ContainsFunc(found, func(at inMatrix) bool { return at.offset >= columnBytes })
	// A load at a run-time index has no tag. Clang's name for the element is then the only sign.
	isFlat := hasScalarTag(load) || len(steps) > 0 && strings.HasPrefix(load.Name, "matrixext")
	isInDoubt := len(steps) > 0 && !isPastFirstColumn && !strings.HasPrefix(load.Name, "vecext")
	isMerged := pointer.Root.Op == ir.OpSelect || pointer.Root.Op == ir.OpPhi
	switch {
	case len(steps) == 0 && !isPastFirstColumn:
	case isFlat && isMerged || !isFlat && isInDoubt:
		c.report(load, "clang 23 may read a matrix in a cbuffer's struct without its padding here",
			"compile the shader with -O0, or with DXC")
	case isFlat && c.mayMend(load):
		b := ir.Before(load)
		flat := m.I32(at.offset)
		for _, step := range steps {
			flat = b.Add(flat, b.Scale(b.Resize(step.Index, ir.I32, true), step.Stride))
		}
		padding := b.Scale(b.Binary(ir.OpUDiv, flat, m.I32(columnBytes)), int64(at.stride-columnBytes))
		load.ReplaceWith(b.Load(load.Type, b.GEP(ir.I8, load.Pointer(), padding), load.Type.Bits/8))
	}
}

// hasScalarTag reports whether a load's !tbaa names a number. Clang tags a vector as char, and the loads that mind the padding not at all.
func hasScalarTag(load *ir.Value) bool {
	accessed := load.Metadata("tbaa").At(1).At(0).Str()
	return accessed != "" && accessed != "omnipotent char"
}

// matricesAt returns where in a matrix of numbers of a width a pointer leads. Behind a phi or select there may be several answers.
func (c repairer) matricesAt(pointer *ir.Value, bits int) (found []inMatrix) {
	const mostInputs = 16
	type input struct {
		pointer *ir.Value
		offset  int
	}
	inputs := []input{{pointer, 0}}
	for i := 0; i < min(len(inputs), mostInputs); i++ {
		at := address.Of(c.Module, inputs[i].pointer)
		offset := inputs[i].offset + int(at.Offset)
		if at.Root.Op == ir.OpSelect || at.Root.Op == ir.OpPhi {
			for _, operand := range at.Root.Operands() {
				if operand.Type.IsPointer() && len(inputs) < mostInputs {
					inputs = append(inputs, input{operand, offset})
				}
			}
			continue
		}
		holder, start := holderOf(at.Root)
		matrix := matrixIn(c.Module.Layout(), holder, start+offset)
		if matrix.column != nil && matrix.column.Elem.Bits == bits && bits >= 16 {
			found = append(found, matrix)
		}
	}
	return found
}

// holderOf returns the type that a pointer into a cbuffer starts in, or nil, and its offset there.
func holderOf(root *ir.Value) (t *ir.Type, offset int) {
	if root.Op == ir.OpGlobal {
		return root.ElemType, 0
	}
	if !handle.IsBasePointer(root) && !handle.IsGetPointer(root) {
		return nil, 0
	}
	described, _ := handle.Describe(root.Operand(0).Type)
	t = described.Elem
	if handle.IsBasePointer(root) {
		return t, 0
	}
	// An earlier call has run a cbuffer pass. Vulkan's gives the number of a field, and DirectX's an offset.
	n := int(uint32(root.Operand(1).Bits))
	switch {
	case t == nil || root.Operand(1).Op != ir.OpInt:
	case !described.Vulkan:
		return t, n
	case n < len(t.Fields):
		return t.Fields[n], 0
	}
	return nil, 0
}

func matrixIn(layout *ir.Layout, t *ir.Type, offset int) inMatrix {
	for t != nil && t.IsAggregate() && t.NumMembers() > 0 && offset >= 0 {
		padded := handle.PeeledArray(t)
		if padded != nil && t.Fields[1].IsVector() {
			return inMatrix{column: t.Fields[1], count: padded.Len + 1, stride: layout.Offset(padded, 1), offset: offset}
		}
		var member int
		if t.Kind == ir.StructKind {
			member = fieldAt(layout, t, offset)
		} else {
			member = offset / max(layout.Offset(t, 1), 1)
		}
		t, offset = t.Member(member), offset-layout.Offset(t, member)
	}
	return inMatrix{}
}
