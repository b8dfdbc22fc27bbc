package resource

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// fromMetadata lists the resources of finished DXIL, with their members if the module has DXC's annotations.
func fromMetadata(m *ir.Module) []report.Resource {
	resources, types := dxil.ReadResources(m), readAnnotations(m)
	list := make([]report.Resource, 0, len(resources))
	for _, class := range dxil.ListingOrder {
		for _, r := range resources {
			if r.Class == class {
				list = append(list, types.describe(r))
			}
		}
	}
	return list
}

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

func (a annotations) describe(r *dxil.Resource) report.Resource {
	listed := report.Resource{
		Name: r.Name, Kind: r.Type.Name(), Class: r.Class.String(),
		Space: int(r.Space), Binding: int(r.First), Count: max(-1, int(int32(r.Count))), Size: r.Size,
	}
	switch kind := r.Type.Kind; {
	case kind.IsTyped():
		a.describeTexel(&listed, r)
	case a.byType[r.Declared] == nil:
	case kind == handle.CBuffer || kind == handle.TBuffer:
		listed.Members, _, _ = a.members(r.Declared, true)
		// ConstantBuffer<T> is a cbuffer whose one member has the buffer's name.
		if only := listed.Members; len(only) == 1 && only[0].Name == r.Name && only[0].Members != nil && only[0].Dimensions == nil {
			listed.HLSLType, listed.Members = only[0].HLSLType, only[0].Members
		}
	case kind == handle.StructuredBuffer:
		if element, _, _ := a.members(r.Declared, false); len(element) > 0 {
			listed.Type, listed.HLSLType, listed.Members = element[0].Type, element[0].HLSLType, element[0].Members
		}
	}
	return listed
}

func (a annotations) describeTexel(listed *report.Resource, r *dxil.Resource) {
	texel := r.Type.Elem
	listed.HLSLType = shader.TypeName(texel, r.Type.Signed)
	if name := a.minimumName(r.Component); name != "" {
		texel, listed.Size, listed.HLSLType = a.m.WithScalar(texel, shader.WordFor(texel)), 4*r.Lanes, name
		if r.Lanes > 1 {
			listed.HLSLType += strconv.Itoa(r.Lanes)
		}
	}
	listed.Type = texel.String()
	if r.Type.Norm != handle.NotNormalized {
		listed.HLSLType = r.Type.Norm.String() + " " + listed.HLSLType
	}
}

// minimumName spells a component of minimum precision, which takes 32 bits in memory. It gives "" for any other.
func (a annotations) minimumName(c dxil.Component) string {
	switch scalar := c.Scalar(); {
	case scalar == nil || scalar.Bits != 16 || a.scalarBytes(scalar) == 2:
		return ""
	case scalar.IsFloat():
		return "min16float"
	case c.IsSigned():
		return "min16int"
	}
	return "min16uint"
}

// The tags of a field's annotation.
const matrixTag, offsetTag, nameTag, componentTag = 2, 3, 6, 7

// members lays a struct out. The annotations have the offsets for a cbuffer. In a structured buffer each field is aligned as its scalars are.
func (a annotations) members(t *ir.Type, inRows bool) (members []report.Member, size, align int) {
	align = 1
	a.m.Meter.Expand(len(t.Fields))
	members = slices.Grow(members, len(t.Fields))
	notes := a.byType[t]
	for i, field := range t.Fields {
		note := notes.At(1 + i)
		member, fieldAlign := a.member(field, note, inRows)
		if member.Offset = ir.AlignUp(size, fieldAlign); inRows {
			member.Offset = dxil.Number(dxil.Tagged(note, offsetTag))
		}
		members, size, align = append(members, member), max(size, member.Offset+member.Size), max(align, fieldAlign)
	}
	if !inRows {
		size = ir.AlignUp(size, align)
	}
	return members, size, align
}

func (a annotations) member(t *ir.Type, note *ir.Metadata, inRows bool) (member report.Member, align int) {
	const rowMajor, longest = 1, 1 << 24
	component := dxil.Component(dxil.Number(dxil.Tagged(note, componentTag)))
	member = report.Member{Name: dxil.Tagged(note, nameTag).Str(), Type: t.String()}
	member.HLSLType = cmp.Or(a.minimumName(component), component.HLSLName())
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
	switch shape := dxil.Tagged(note, matrixTag); {
	case shape != nil:
		matrix := &report.Matrix{Rows: dxil.Number(shape.At(0)) % 5, Columns: dxil.Number(shape.At(1)) % 5, RowMajor: dxil.Number(shape.At(2)) == rowMajor}
		vectors, lanes := matrix.Columns, matrix.Rows
		if matrix.RowMajor {
			vectors, lanes = lanes, vectors
		}
		// In some structs DXC has turned the matrix into an array of vectors already, or into one vector if that is all it has.
		if t.IsVector() && vectors > 1 && len(member.Dimensions) > 0 {
			member.Dimensions = member.Dimensions[:len(member.Dimensions)-1]
		}
		matrix.Stride = spaced(lanes * align)
		member.Matrix, member.Size = matrix, (vectors-1)*matrix.Stride+lanes*align
		member.HLSLType += strconv.Itoa(matrix.Rows) + "x" + strconv.Itoa(matrix.Columns)
	case t.Kind == ir.StructKind:
		member.HLSLType = StructName(t)
		member.Members, member.Size, align = a.members(t, inRows)
	default:
		if member.Size = t.Lanes() * align; t.IsVector() && member.HLSLType != "" {
			member.HLSLType += strconv.Itoa(t.Len)
		}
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
