package text

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// IsMatrix reports whether a value of type t is a matrix in WGSL. The IR has it as an array of its columns.
func IsMatrix(t *ir.Type) bool {
	return t.Kind == ir.ArrayKind && t.Len >= 2 && t.Len <= 4 && logical.IsNativeVector(t.Elem) && t.Elem.Elem.IsFloat()
}

// valueType is typeName for a value, as against the contents of a variable.
func (w *writer) valueType(t *ir.Type) string {
	if IsMatrix(t) {
		return w.matrixType(t.Len, t.Elem)
	}
	return w.typeName(t)
}

func (w *writer) matrixType(columns int, column *ir.Type) string {
	return "mat" + strconv.Itoa(columns) + "x" + w.typeName(column)[len("vec"):]
}

// matrix writes a constant, or a row of inserts, as one constructor.
func (w *writer) matrix(v *ir.Value) expression {
	if !IsMatrix(v.Type) {
		w.failf("WGSL cannot put a %.80s together", v.Type)
	}
	if v.IsZero() {
		return literal(w.valueType(v.Type) + "()")
	}
	base, columns := v, make([]expression, v.Type.Len)
	for ; base.Op == ir.OpInsertValue && (base == v || w.IsExpanded(base)); base = base.Operand(0) {
		if i := base.Indices()[0]; columns[i].text == "" {
			columns[i] = w.operand(base, 1)
		}
	}
	var rest expression
	for i := range columns {
		switch {
		case columns[i].text != "":
		case base.IsLiteral():
			columns[i] = w.constant(w.m.Member(base, i))
		default:
			if rest.text == "" {
				rest = w.named(w.value(base))
			}
			columns[i] = rest.column(i)
		}
	}
	for i, column := range columns {
		if int(column.width) != len(columns) || column.text != columns[0].whole().column(i).text {
			return call(w.valueType(v.Type), columns...)
		}
	}
	return columns[0].whole()
}

func (e expression) column(i int) expression {
	return expression{text: e.operand() + "[" + strconv.Itoa(i) + "]", isName: e.isName, isConstant: e.isConstant, isFixed: e.isFixed}
}

func (w *writer) product(v *ir.Value) expression {
	factors := w.atRunTime(w.arguments(v))
	return infix(factors[0], "*", factors[1])
}
