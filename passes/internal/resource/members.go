package resource

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// membersOf lists the fields of a struct or cbuffer layout, and theirs in turn.
func membersOf(m *ir.Module, packing *handle.Packing, layout *ir.Type) []report.Member {
	var members []report.Member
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
		member := report.Member{Type: typeName(field), Size: packing.Size(field)}
		if layout != fields {
			member.Offset = layout.Ints[1+i]
		} else {
			member.Offset = packing.Offset(fields, i)
		}
		for array, length := arrayOf(field); array != nil; array, length = arrayOf(field) {
			member.Dimensions, member.Stride = append(member.Dimensions, length), packing.Offset(array, 1)
			if field = array.Elem; length > array.Len {
				field = field.Fields[0]
			}
		}
		member.HLSLType, member.Members = hlslName(field), membersOf(m, packing, field)
		members = append(members, member)
	}
	return members
}

// arrayOf returns the array that t is or stands for, with its true length, or nil.
func arrayOf(t *ir.Type) (array *ir.Type, length int) {
	if peeled := handle.PeeledArray(t); peeled != nil && t.Name == "" {
		return peeled, peeled.Len + 1
	} else if t.Kind == ir.ArrayKind {
		return t, t.Len
	}
	return nil, 0
}

// hlslName names a struct, or numbers that are no integers, whose sign the IR lacks.
func hlslName(t *ir.Type) string {
	if t = fieldsOf(t); t.Scalar().IsFloat() && t.Lanes() <= 4 {
		return shader.TypeName(t, false)
	} else if t.Kind == ir.StructKind {
		return StructName(t)
	}
	return ""
}

// StructName takes off what clang and DXC add to the name of a struct.
func StructName(t *ir.Type) string {
	name := t.Name
	for _, prefix := range []string{"hostlayout.", "dx.alignment.legacy.", "struct.", "class."} {
		name = strings.TrimPrefix(name, prefix)
	}
	name, _, _ = strings.Cut(name, ".")
	return name
}

// typeName spells a type as LLVM does, but a padded array as the array that it stands for.
func typeName(t *ir.Type) string {
	array, length := arrayOf(t)
	switch array {
	case nil:
		return fieldsOf(t).String()
	case t:
		return "[" + strconv.Itoa(length) + " x " + typeName(t.Elem) + "]"
	}
	return "[" + strconv.Itoa(length) + " x " + typeName(t.Fields[1]) + "]"
}
