package dxil

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// annotations holds, for each struct, what DXC says about its fields in !dx.typeAnnotations.
type annotations struct {
	m      *ir.Module
	byType map[*ir.Type]*ir.Metadata
}

func readAnnotations(m *ir.Module) annotations {
	const structsTag = 0
	a := annotations{m, map[*ir.Type]*ir.Metadata{}}
	for _, list := range m.Named("dx.typeAnnotations") {
		for i := 1; dxil.Number(list.At(0)) == structsTag && i < list.Len(); i += 2 {
			if v := list.At(i).Value(); v != nil {
				a.byType[v.Type] = list.At(i + 1)
			}
		}
	}
	return a
}

func (a annotations) describe(declared *dxil.Resource) *shader.Resource {
	r := shader.NewResource(declared.Name, declared.Type)
	r.Register.Space, r.Register.Index = int(declared.Space), int(declared.First)
	r.Count, r.Size = max(shader.Unbounded, int(int32(declared.Count))), declared.Size
	switch {
	case r.Kind.IsTyped():
		a.describeTexel(r, declared)
	case a.byType[declared.Declared] == nil:
	case r.Kind == handle.CBuffer || r.Kind == handle.TBuffer:
		r.Members, _, _ = a.members(declared.Declared, true)
		// ConstantBuffer<T> is a cbuffer whose one member has the buffer's name.
		if len(r.Members) == 1 && r.Members[0].Name == r.Name && r.Members[0].Members != nil && r.Members[0].Dimensions == nil {
			r.Type.Struct, r.Members = r.Members[0].Type.Struct, r.Members[0].Members
		}
	case r.Kind == handle.StructuredBuffer:
		element, _, _ := a.members(declared.Declared, false)
		if len(element) > 0 {
			r.Type, r.Members = element[0].Type, element[0].Members
		}
	}
	return r
}

func (a annotations) describeTexel(r *shader.Resource, declared *dxil.Resource) {
	texel := declared.Type.Elem
	r.Type = shader.NumberType(texel, declared.Type.Signed)
	r.Type.Norm = declared.Type.Norm
	minimum := a.minimumPrecision(declared.Component)
	if minimum != shader.UnknownScalar {
		r.Type.IR = a.m.WithScalar(texel, shader.WordFor(texel)).String()
		r.Type.Scalar, r.Size = minimum, 4*declared.Lanes
	}
}

// minimumPrecision returns the scalar of a 16-bit component that takes 32 bits in memory, and UnknownScalar for any other.
func (a annotations) minimumPrecision(c dxil.Component) shader.Scalar {
	scalar := c.Scalar()
	switch {
	case scalar == nil || scalar.Bits != 16 || a.scalarBytes(scalar) == 2:
		return shader.UnknownScalar
	case scalar.IsFloat():
		return shader.Min16Float
	case c.IsSigned():
		return shader.Min16Int
	}
	return shader.Min16Uint
}

// The tags of a field's annotation.
const matrixTag, offsetTag, nameTag, componentTag = 2, 3, 6, 7

// members lays a struct out. The annotations have the offsets for a cbuffer.
// In a structured buffer each field is aligned as its scalars are.
func (a annotations) members(t *ir.Type, inRows bool) (members []shader.Member, size, align int) {
	align = 1
	a.m.Meter.Expand(len(t.Fields))
	members = slices.Grow(members, len(t.Fields))
	notes := a.byType[t]
	for i, field := range t.Fields {
		note := notes.At(1 + i)
		member, fieldAlign := a.member(field, note, inRows)
		member.Offset = ir.AlignUp(size, fieldAlign)
		if inRows {
			member.Offset = dxil.Number(dxil.Tagged(note, offsetTag))
		}
		members = append(members, member)
		size, align = max(size, member.Offset+member.Size), max(align, fieldAlign)
	}
	if !inRows {
		size = ir.AlignUp(size, align)
	}
	return members, size, align
}

func (a annotations) member(t *ir.Type, note *ir.Metadata, inRows bool) (member shader.Member, align int) {
	const rowMajor, longest = 1, 1 << 24
	component := dxil.Component(dxil.Number(dxil.Tagged(note, componentTag)))
	member.Name = dxil.Tagged(note, nameTag).Str()
	member.Type = shader.DataType{IR: t.String(), Scalar: cmp.Or(a.minimumPrecision(component), component.HLSL())}
	for ; t.Kind == ir.ArrayKind; t = t.Elem {
		member.Dimensions = append(member.Dimensions, t.Len)
	}
	spaced := func(size int) int {
		if inRows {
			return ir.AlignUp(size, handle.RowBytes)
		}
		return size
	}
	align = a.scalarBytes(cmp.Or(component.Scalar(), t.Scalar()))
	shape := dxil.Tagged(note, matrixTag)
	switch {
	case shape != nil:
		matrix := &member.Type.Matrix
		matrix.Rows, matrix.Columns = dxil.Number(shape.At(0))%5, dxil.Number(shape.At(1))%5
		matrix.RowMajor = dxil.Number(shape.At(2)) == rowMajor
		vectors, lanes := matrix.Columns, matrix.Rows
		if matrix.RowMajor {
			vectors, lanes = lanes, vectors
		}
		// In some structs DXC has turned the matrix into an array of vectors already, or into one vector if that is all it has.
		if t.IsVector() && vectors > 1 && len(member.Dimensions) > 0 {
			member.Dimensions = member.Dimensions[:len(member.Dimensions)-1]
		}
		matrix.Stride = spaced(lanes * align)
		member.Size = (vectors-1)*matrix.Stride + lanes*align
	case t.Kind == ir.StructKind:
		member.Type.Scalar, member.Type.Struct = shader.UnknownScalar, shader.StructName(t)
		member.Members, member.Size, align = a.members(t, inRows)
	case t.IsVector():
		member.Size, member.Type.Lanes = t.Len*align, t.Len
	default:
		member.Size = align
	}
	if len(member.Dimensions) == 0 {
		member.Dimensions = nil
		return member, align
	}
	count := 1
	for _, length := range member.Dimensions {
		count = min(count*min(length, longest), longest)
	}
	member.Stride = spaced(min(member.Size, longest))
	member.Size = max((count-1)*member.Stride+member.Size, 0)
	return member, align
}

// scalarBytes knows that a 16-bit number takes a word unless the data layout says otherwise.
func (a annotations) scalarBytes(t *ir.Type) int {
	if t.Bits < 16 {
		return 4
	}
	return a.m.Layout().Size(t)
}
