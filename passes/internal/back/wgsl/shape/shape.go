// Package shape finds the WGSL struct that has each member of a buffer where Direct3D has it, under the member's own name.
//
// WGSL aligns vectors to their size, and in a uniform buffer gives each array and struct whole rows. Direct3D packs tighter:
//
//	float scale; float3 tint;    scale: f32, tint_x: f32, tint_y: f32, tint_z: f32
//	float weights[8];            weights: array<vec4f, 8>
//	float radii[4]; uint count;  radii: array<radii_row, 4>, with struct radii_row { value: f32, count: u32 }
//
// A shape follows from the record of a resource alone, so the pass that gives a buffer its type and the writer agree on it.
package shape

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Shape is a type of the IR, with what WGSL says beyond that.
type Shape struct {
	IR *ir.Type
	// Align is WGSL's.
	Align int
	// Name is that of a struct. One without a name stands for a vector of three with the padding that WGSL gives it in an array.
	Name string
	// Fields has an entry for each of the IR's. That of padding has no Shape.
	Fields []Field
	// Elem is that of an array, or the column of a matrix.
	Elem               *Shape
	IsMatrix, IsSigned bool
}

// Field is a member of a struct.
type Field struct {
	Name string
	*Shape
}

// The sizes of a struct that every implementation of WGSL takes.
const mostFields, deepest = 1023, 14

// Of returns the shape of a cbuffer, or of an element of a structured buffer. It returns nil if WGSL has none.
// With inScalars, it has a field for each lane of a vector.
func Of(m *ir.Module, r *shader.Resource, inScalars bool) *Shape {
	if len(r.Members) == 0 || !shader.Of(m).Rules.NamesAreTheSources {
		return nil
	}
	s, size := shaper{m: m, isUniform: r.Kind == handle.CBuffer}, r.Size
	if s.isUniform {
		size = ir.AlignUp(size, handle.RowBytes)
	}
	align := alignAt(handle.RowBytes, size)
	if inScalars {
		align = alignAt(align, 4)
	}
	whole := s.structure(cmp.Or(r.Type.Struct, r.Name+"Members"), r.Members, size, align)
	if s.failed {
		return nil
	}
	return whole
}

// Behind returns the shape of a resource that has the type t, or nil.
func Behind(m *ir.Module, r *shader.Resource, t *ir.Type) *Shape {
	for _, inScalars := range [...]bool{false, true} {
		if s := Of(m, r, inScalars); s != nil && s.IR == t {
			return s
		}
	}
	return nil
}

type shaper struct {
	m                 *ir.Module
	isUniform, failed bool
	depth             int
}

// alignAt returns what is left of an alignment at an offset.
func alignAt(align, offset int) int { return (align | offset) & -(align | offset) }

// structure fills size bytes, whose start is a multiple of align.
func (s *shaper) structure(name string, members []shader.Member, size, align int) *Shape {
	members = slices.SortedStableFunc(slices.Values(members), func(a, b shader.Member) int { return a.Offset - b.Offset })
	s.m.Meter.Expand(len(members))
	whole, end := &Shape{Name: name, Align: 4}, 0
	var types []*ir.Type
	padTo := func(offset int) {
		s.failed = s.failed || offset < end
		if offset > end {
			whole.Fields, types = append(whole.Fields, Field{}), append(types, s.padding(offset-end))
		}
	}
	add := func(name string, offset int, field *Shape) {
		padTo(offset)
		whole.Fields, types = append(whole.Fields, Field{name, field}), append(types, field.IR)
		whole.Align, end = max(whole.Align, field.Align), offset+s.m.Layout().Size(field.IR)
	}
	for len(members) > 0 && !s.failed {
		member, within := members[0], alignAt(align, members[0].Offset)
		members = members[1:]
		switch number := s.number(member, member.Size); {
		case member.Dimensions != nil || member.Members != nil || isMatrix(member):
			var field *Shape
			field, members = s.aggregate(member, members, within)
			add(member.Name, member.Offset, field)
		case number != nil && number.Align <= within:
			add(member.Name, member.Offset, number)
		default:
			first := max(member.Offset&^3, end)
			for offset := first; offset < member.Offset+member.Size && offset < first+32; offset += 4 {
				add(member.Name+wordSuffix(member, (offset-first)/4), offset, cmp.Or(s.number(member, 4), &Shape{IR: ir.I32, Align: 4}))
			}
		}
	}
	padTo(size)
	whole.IR = s.m.DefineStruct(ir.ShortName("wgsl."+name), types, true)
	s.failed = s.failed || size%4 != 0 || end == 0 || len(types) > mostFields || handle.PeeledArray(whole.IR) != nil
	return whole
}

func (s *shaper) padding(bytes int) *ir.Type {
	return s.m.TargetType("spirv.Padding", nil, []int{bytes})
}

func isMatrix(member shader.Member) bool {
	matrix := member.Type.Matrix
	return matrix.RowMajor && matrix.Rows > 1 || !matrix.RowMajor && matrix.Columns > 1
}

func wordSuffix(member shader.Member, word int) string {
	switch {
	case member.Size <= 4:
		return ""
	case wordOf(member) != nil && word < 4:
		return "_" + "xyzw"[word:][:1]
	}
	return "_" + strconv.Itoa(word)
}

// wordOf returns nil for numbers of 16 and 64 bits, which stand in words of u32.
func wordOf(member shader.Member) *ir.Type {
	switch member.Type.Scalar {
	case shader.Float, shader.Min16Float:
		return ir.Float
	case shader.Bool, shader.Int, shader.Uint, shader.Min16Int, shader.Min16Uint:
		return ir.I32
	}
	return nil
}

// number returns a scalar or vector of a member's words that has a size, or nil.
func (s *shaper) number(member shader.Member, size int) *Shape {
	t := wordOf(member)
	if t == nil || size < 4 || size > handle.RowBytes {
		return nil
	}
	number := &Shape{IR: t, Align: 4, IsSigned: member.Type.Scalar == shader.Int}
	if size > 4 {
		number.IR, number.Align = s.m.VectorOf(t, size/4), ir.AlignUp(size, 8)
	}
	return number
}

// aggregate takes in those of the later members that share its last row, and returns the others.
func (s *shaper) aggregate(member shader.Member, later []shader.Member, align int) (*Shape, []shader.Member) {
	lengths, stride, matrix := member.Dimensions, cmp.Or(member.Stride, member.Size), member.Type.Matrix
	if isMatrix(member) {
		vectors := matrix.Columns
		if matrix.RowMajor {
			vectors = matrix.Rows
		}
		s.failed = s.failed || lengths != nil && stride != vectors*matrix.Stride
		lengths, stride = append(slices.Clip(lengths), vectors), matrix.Stride
	} else if s.isUniform && lengths == nil {
		stride = ir.AlignUp(stride, handle.RowBytes)
	}
	count := 1
	for _, length := range lengths {
		count *= length
	}
	last, align := member.Offset+(count-1)*stride, alignAt(align, stride)
	value := shader.Member{Name: "value", Type: shader.DataType{Scalar: member.Type.Scalar}, Size: member.Offset + member.Size - last}
	name, fields := member.Type.Struct, slices.Clip(member.Members)
	if fields == nil {
		name, fields = member.Name+"_row", []shader.Member{value}
	}
	for ; len(later) > 0 && later[0].Offset < last+stride; later = later[1:] {
		fields = append(fields, later[0])
		fields[len(fields)-1].Offset -= last
	}
	s.depth += len(lengths) + 1
	s.failed = s.failed || s.isUniform && align < handle.RowBytes || s.depth > deepest || count < 1
	var whole *Shape
	if member.Members == nil && len(fields) == 1 {
		whole = s.element(value, stride, align)
	}
	isOfColumns := whole != nil && isMatrix(member) && wordOf(member) == ir.Float && stride > 4
	if whole == nil {
		whole = s.structure(cmp.Or(name, member.Name), fields, stride, align)
	}
	s.depth -= len(lengths) + 1
	for _, length := range slices.Backward(lengths) {
		whole, isOfColumns = &Shape{IR: s.m.ArrayOf(whole.IR, length), Align: whole.Align, Elem: whole, IsMatrix: isOfColumns}, false
	}
	return whole, later
}

// element returns a scalar or vector that WGSL repeats at a stride, or nil.
func (s *shaper) element(value shader.Member, stride, align int) *Shape {
	filling := s.number(value, stride)
	switch {
	case filling == nil || filling.Align != stride || filling.Align > align:
		return nil
	case value.Size == 12:
		three := s.number(value, value.Size)
		return &Shape{IR: s.m.PackedStructOf(three.IR, s.padding(4)), Align: three.Align, Fields: []Field{{Shape: three}, {}}}
	}
	return filling
}
