package text

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/shape"
)

// shapeName spells the type of a buffer or of a member, and declares the structs in it. It makes the names of their fields valid.
func (w *writer) shapeName(s *shape.Shape) string {
	switch {
	case s.IsMatrix && s.Elem.Fields != nil:
		return w.matrixType(s.IR.Len, s.Elem.Fields[0].IR)
	case s.IsMatrix:
		return w.matrixType(s.IR.Len, s.Elem.IR)
	case s.Elem != nil:
		w.checkArray(s.IR)
		return "array<" + w.shapeName(s.Elem) + ", " + strconv.Itoa(s.IR.Len) + ">"
	case s.Fields == nil:
		return w.spellType(s.IR, s.IsSigned)
	case s.Name == "":
		return w.shapeName(s.Fields[0].Shape)
	}
	fields := w.fieldsOf(s)
	name, isDeclared := w.structNames[s.Name+fields]
	if !isDeclared {
		name = w.Identifier(s.Name)
		w.structNames[s.Name+fields] = name
		w.structs = append(w.structs, line{text: "struct " + name + " {\n" + fields + "}", pos: w.pos}, line{})
	}
	return name
}

// fieldsOf gives a field the size of the padding behind it too, unless WGSL's alignment leaves just that.
func (w *writer) fieldsOf(s *shape.Shape) string {
	var text strings.Builder
	names, layout := statement.NewNames(isKeyword), w.m.Layout()
	for i := range s.Fields {
		field, size := &s.Fields[i], layout.Size(s.IR.Fields[i])
		if field.Shape == nil {
			if i == 0 {
				text.WriteString(indent + "@size(" + strconv.Itoa(size) + ") " + names.Identifier("padding") + ": u32,\n")
			}
			continue
		}
		text.WriteString(indent)
		if i+1 < len(s.Fields) && s.Fields[i+1].Shape == nil {
			end, padding, align := layout.Offset(s.IR, i+1), layout.Size(s.IR.Fields[i+1]), s.Align
			if i+2 < len(s.Fields) {
				align = s.Fields[i+2].Align
			}
			if ir.AlignUp(end, align) != end+padding {
				text.WriteString("@size(" + strconv.Itoa(size+padding) + ") ")
			}
		}
		field.Name = names.Identifier(field.Name)
		text.WriteString(field.Name + ": " + w.shapeName(field.Shape) + ",\n")
	}
	return text.String()
}

// takeShape gives a buffer the struct of its members, if wgsl-structs has given its handle that type.
func (w *writer) takeShape(x *variable) {
	s := shape.Behind(w.m, x.listed, x.resource.Elem)
	if s == nil {
		return
	}
	x.shape, x.skipsStep, w.pos = s, false, x.pos
	switch only := s.Fields[0]; {
	case x.resource.Kind.HasElements():
		x.shape, x.typeName = &shape.Shape{Elem: s}, "array<"+w.shapeName(s)+">"
	case len(s.Fields) == 1 && only.Name == x.listed.Name:
		// As in cbuffer scene { Scene scene; }, which should not read scene.scene.
		s.Fields[0].Name, x.typeName = "", w.shapeName(only.Shape)
	default:
		x.typeName = w.shapeName(s)
	}
}
