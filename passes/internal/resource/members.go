package resource

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// membersOf lists the fields of a struct or cbuffer layout, and theirs in turn.
func membersOf(m *ir.Module, packing *handle.Packing, layout *ir.Type) []shader.Member {
	var members []shader.Member
	fields := fieldsOf(layout)
	if fields.Kind != ir.StructKind {
		return nil
	}
	if layout != fields {
		packing = &handle.Packing{Rule: handle.Rows}
	}
	m.Meter.Expand(len(fields.Fields))
	for i, field := range fields.Fields {
		if field.IsPadding() || packing.Rule == handle.Structured && handle.IsFiller(m.Layout(), fields, i) {
			continue
		}
		member := shader.Member{Size: packing.Size(field)}
		spelled := typeName(field)
		if layout != fields {
			member.Offset = layout.Ints[1+i]
		} else {
			member.Offset = packing.Offset(fields, i)
		}
		for array, length := handle.ArrayOf(field); array != nil; array, length = handle.ArrayOf(field) {
			member.Dimensions, member.Stride = append(member.Dimensions, length), packing.Offset(array, 1)
			field = array.Elem
			if length > array.Len {
				field = field.Fields[0]
			}
		}
		member.Type, member.Members = dataType(field), membersOf(m, packing, field)
		member.Type.IR = spelled
		members = append(members, member)
	}
	return members
}

// dataType describes a struct, or numbers that are no integers, whose sign the IR lacks.
func dataType(t *ir.Type) shader.DataType {
	described := shader.DataType{IR: typeName(t)}
	t = fieldsOf(t)
	switch {
	case t.Scalar().IsFloat() && t.Lanes() <= 4:
		return shader.NumberType(t, false)
	case t.Kind == ir.StructKind:
		described.Struct = shader.StructName(t)
	}
	return described
}

// typeName spells a type as LLVM does, but a padded array as the array that it stands for.
func typeName(t *ir.Type) string {
	array, length := handle.ArrayOf(t)
	switch array {
	case nil:
		return fieldsOf(t).String()
	case t:
		return "[" + strconv.Itoa(length) + " x " + typeName(t.Elem) + "]"
	}
	return "[" + strconv.Itoa(length) + " x " + typeName(t.Fields[1]) + "]"
}
