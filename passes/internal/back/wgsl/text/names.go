package text

import (
	"cmp"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// LocalName returns that of the source's variable that holds a value, or "". A thread's ID has the name of its parameter behind a dot.
func LocalName(v *ir.Value) string { return firstName(v.Name) }

// firstName also drops the number with which printed IR tells equal names apart.
func firstName(names string) string {
	if end := strings.IndexAny(names, ".$"); end >= 0 {
		return names[:end]
	}
	return names
}

func (w *writer) local(v *ir.Value) string {
	if !w.keepsNames || LocalName(v) == "" {
		return w.Local(v)
	}
	name := w.Identifier(LocalName(v))
	w.locals[name] = true
	return name
}

// sourceName picks the name that the source has for an input or a specialization constant, if it has one.
func (w *writer) sourceName(source, otherwise string) string {
	if !w.keepsNames || source == "" {
		return w.Identifier(otherwise)
	}
	name := w.Identifier(source)
	w.sourceNames[name] = source
	return name
}

// ParameterName returns the name of the parameter through which the source has a thread's ID.
func ParameterName(call *ir.Value) string {
	_, rest, _ := strings.Cut(call.Name, ".")
	return firstName(rest)
}

// inputName returns the name of a variable that holds a whole input.
func inputName(g *ir.Global) (name string) {
	for use := range g.Uses() {
		if use.User.Op == ir.OpLoad && use.User.Type == g.ElemType {
			name = cmp.Or(LocalName(use.User), name)
		}
	}
	return name
}

// needsNoLet reports whether a value is as well spelled again at each use, as a member of a cbuffer is.
func (w *writer) needsNoLet(v *ir.Value, e expression) bool {
	name := LocalName(v)
	return w.keepsNames && e.isFixed && (name == "" || name == w.sourceNames[cmp.Or(e.signed, e.text)])
}
