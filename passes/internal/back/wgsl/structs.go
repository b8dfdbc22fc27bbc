package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/shape"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// declareStructs is wgsl-structs. It gives the buffers of HLSL source the types of their members, where WGSL can lay those out
// and each access keeps to them. wgsl-buffers takes the other buffers.
//
//	getbasepointer(a cbuffer of { [2 x <4 x float>] })   =>   getbasepointer(a cbuffer of <{ <3 x float>, float, <4 x i32> }>)
func declareStructs(c *pass.Context) {
	m, f := c.Module, soleEntry(c.Module).Function
	if !shader.Of(m).Rules.NamesAreTheSources {
		return
	}
	uses := map[*shader.Resource][]*ir.Value{}
	for v := range f.Instructions() {
		if r := bufferUsedBy(v); r != nil {
			uses[r] = append(uses[r], v)
		}
	}
	for _, r := range shader.Of(m).Resources {
		switch {
		case uses[r] == nil:
		case r.Kind == handle.CBuffer:
			retypeCBuffer(f, r, uses[r])
		case r.Kind == handle.StructuredBuffer && r.Role != shader.Counter:
			// A store to part of a vector may write the other lanes too in WGSL, so it needs fields that are scalars.
			isRetyped := retypeElements(f, r, uses[r], shape.Of(m, r, false))
			if !isRetyped {
				retypeElements(f, r, uses[r], shape.Of(m, r, true))
			}
		}
	}
	for v := range f.Instructions() {
		if text.LocalName(v) != "" && (v.Op == ir.OpLoad || v.Op == ir.OpBitCast) && !v.Type.IsPointer() {
			holdName(v)
		}
	}
	generic.RemoveDeadCode(f)
}

// holdName moves a name to a freeze of its value, which outlasts the passes that split loads and fold casts. wgsl-vectors moves it back.
func holdName(v *ir.Value) {
	holder := ir.After(v).Emit(ir.OpFreeze, v.Type, v.Parent().Module.Poison(v.Type))
	v.ReplaceUses(holder)
	holder.SetOperand(0, v)
	holder.Name, v.Name = v.Name, ""
}

// hasMembers reports whether wgsl-structs has given a handle its type.
func hasMembers(h *ir.Value) bool {
	t := describe(h).Elem
	return t != nil && t.Packed && shader.Of(h.Parent().Module).Rules.NamesAreTheSources
}

// bufferUsedBy returns the resource that an instruction accesses or measures, or nil.
func bufferUsedBy(v *ir.Value) *shader.Resource {
	if v.IntrinsicID() == intrinsic.Dimensions {
		return shader.ResourceOf(v, v.Operand(0))
	}
	if !logical.IsAccess(v) {
		return nil
	}
	switch root := address.Root(v.Pointer()); {
	case logical.IsPushConstantPointer(root):
		return shader.Of(v.Parent().Module).PushConstantsIn(root.Operand(0).AsGlobal())
	case handle.IsGetPointer(root) || handle.IsBasePointer(root):
		return shader.ResourceOf(v, root.Operand(0))
	}
	return nil
}

func retypeCBuffer(f *ir.Function, r *shader.Resource, loads []*ir.Value) {
	m, block := f.Module, shape.Of(f.Module, r, false)
	addresses := make([]address.Address, len(loads))
	for i, load := range loads {
		if block == nil || load.Op != ir.OpLoad {
			return
		}
		addresses[i] = address.Of(m, load.Pointer())
		if handle.IsGetPointer(addresses[i].Root) || !followsArrays(m, block.IR, addresses[i]) {
			return
		}
	}
	b, t := ir.AtStart(f.Entry()), handle.Type{Kind: handle.CBuffer, Class: r.Class, Elem: block.IR}
	start := logical.Call(b, intrinsic.GetBasePointer, m.OpaquePointer(shader.UniformSpace), bind(b, t.VulkanType(m), r))
	for i, load := range loads {
		addresses[i].Root = start
		logical.SetPointer(load, addresses[i].Pointer(ir.Before(load), start.Type))
	}
}

// followsArrays reports whether an address lies in a member of t, and each of its terms steps through an array on the way there.
func followsArrays(m *ir.Module, t *ir.Type, at address.Address) bool {
	path, _, _ := locate(m, t, int(at.Offset))
	terms := slices.Clone(at.Terms)
	for _, index := range path {
		if t.Kind == ir.ArrayKind {
			terms = slices.DeleteFunc(terms, func(term ir.ScaledIndex) bool { return term.Stride%int64(m.Layout().Size(t.Elem)) == 0 })
		}
		t = ir.IndexedType(t, index)
	}
	return path != nil && len(terms) == 0
}

// locate returns the indices of the scalar or vector that has a byte of a struct, and where that starts. In padding it returns nil.
func locate(m *ir.Module, t *ir.Type, offset int) (path []*ir.Value, leaf *ir.Type, start int) {
	layout := m.Layout()
	if offset < 0 || offset >= layout.Size(t) {
		return nil, nil, 0
	}
	for t.IsAggregate() {
		i := 0
		if t.Kind == ir.ArrayKind {
			i = (offset - start) / layout.Size(t.Elem)
		}
		for i+1 < len(t.Fields) && start+layout.Offset(t, i+1) <= offset {
			i++
		}
		path, start, t = append(path, m.I32(i)), start+layout.Offset(t, i), t.Member(i)
	}
	if t.IsPadding() {
		return nil, nil, 0
	}
	return path, t, start
}
