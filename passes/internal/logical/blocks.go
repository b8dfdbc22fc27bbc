package logical

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// MakePushConstants turns a resource into push constants that hold a t.
func MakePushConstants(m *ir.Module, r *shader.Resource, t *ir.Type) {
	block := m.NewGlobal(cmp.Or(r.Name, "constants"), m.TargetType("spirv.PushConstant", []*ir.Type{t}, nil), shader.PushConstantSpace)
	block.ReadOnly, block.ExternallyInitialized = true, true
	r.Role, r.Block, r.Slot = shader.PushConstants, block, nil
}

// PushConstantsStart returns the address of a block of push constants.
func PushConstantsStart(b *ir.Builder, block *ir.Global) *ir.Value {
	return b.CallIntrinsic(intrinsic.PushConstantPointer, []*ir.Type{block.Type, block.Type}, block.Type, &block.Value)
}

// PushConstantType returns a struct with each member of a resource at its offset, in a layout that any device takes.
func PushConstantType(m *ir.Module, r *shader.Resource) *ir.Type {
	return (&blockTyper{m: m}).structure(r.Members, r.Size)
}

type blockTyper struct{ m *ir.Module }

// structure places members within size bytes.
func (k *blockTyper) structure(members []shader.Member, size int) *ir.Type {
	members = slices.SortedStableFunc(slices.Values(members), func(a, b shader.Member) int { return a.Offset - b.Offset })
	var fields []*ir.Type
	end := 0
	add := func(offset int, t *ir.Type) {
		if offset > end {
			fields = append(fields, k.m.TargetType("spirv.Padding", nil, []int{offset - end}))
		}
		fields, end = append(fields, t), offset+k.m.Layout().Size(t)
	}
	k.m.Meter.Expand(len(members))
	for i, member := range members {
		start, limit := member.Offset, size
		if i+1 < len(members) {
			limit = members[i+1].Offset
		}
		whole := k.whole(member)
		switch {
		case start >= end && whole != nil && start+k.m.Layout().Size(whole) <= limit:
			add(start, whole)
		case start+member.Size <= end:
		case isAggregate(member):
			first := max(start&^3, end)
			add(first, k.m.ArrayOf(ir.I32, (start+member.Size-first+3)/4))
		default:
			for offset := max(start&^3, end); offset < start+member.Size; offset += 4 {
				add(offset, wordOf(member))
			}
		}
	}
	return k.m.PackedStructOf(fields...)
}

func isAggregate(member shader.Member) bool {
	matrix := member.Type.Matrix
	return member.Dimensions != nil || member.Members != nil || matrix.Rows > 0 && member.Size > matrix.Stride
}

func wordOf(member shader.Member) *ir.Type {
	s := member.Type.Scalar
	if s == shader.Float || s == shader.Min16Float {
		return ir.Float
	}
	return ir.I32
}

// whole returns the one type that a member can have at its offset, or nil.
func (k *blockTyper) whole(member shader.Member) *ir.Type {
	offset, s := member.Offset, member.Type.Scalar
	if s == shader.Int16 || s == shader.Uint16 || s == shader.Half || s == shader.Int64 || s == shader.Uint64 || s == shader.Double {
		return nil
	}
	word := wordOf(member)
	if !isAggregate(member) {
		lanes := member.Size / 4
		switch {
		case lanes == 1:
			return word
		case lanes > 4 || offset%(4*ir.AlignUp(lanes, 2)) != 0:
			return nil
		}
		return k.m.VectorOf(word, lanes)
	}
	size := cmp.Or(member.Stride, ir.AlignUp(member.Size, handle.RowBytes))
	matrix := member.Type.Matrix
	if offset%handle.RowBytes != 0 || size%handle.RowBytes != 0 || matrix.Stride%handle.RowBytes != 0 {
		return nil
	}
	t := k.m.VectorOf(word, 4)
	switch {
	case member.Members != nil:
		return nil
	case size > handle.RowBytes:
		t = k.m.ArrayOf(t, size/handle.RowBytes)
	}
	for _, length := range slices.Backward(member.Dimensions) {
		t = k.m.ArrayOf(t, length)
	}
	return t
}
