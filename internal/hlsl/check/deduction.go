package check

import (
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// deduction finds the arguments of a template by laying its patterns over types. What it cannot see through,
// it passes over: the result is always checked by putting it in.
type deduction struct {
	*checker
	template *template
	args     []argument
	// stated counts the arguments that were written out, which no pattern changes.
	stated int
	failed bool
}

// parameterIn returns the number of the parameter that a pattern is, or -1.
func (t *template) parameterIn(pattern syntax.Expr) int {
	path, _ := pattern.(*syntax.Path)
	if spec, ok := pattern.(*syntax.TypeSpec); ok && spec.Lengths == nil {
		path = spec.Name
	}
	if path == nil || !path.IsSimple() || path.Last().Args != nil {
		return -1
	}
	return t.indexOf(path.Last().Name)
}

func (d *deduction) found(param int, arg argument) {
	switch {
	case param < d.stated:
	case (d.template.params[param].Type == nil) != (arg.typ != nil), d.args[param].isKnown() && !d.args[param].isSame(arg):
		d.failed = true
	default:
		d.args[param] = arg
	}
}

func (d *deduction) number(n int) argument {
	return argument{value: d.constant(types.Int64.Type(), uint64(n), 0)}
}

func (d *deduction) fromArgument(pattern syntax.Expr, arg argument) {
	param := d.template.parameterIn(pattern)
	spec, isType := pattern.(*syntax.TypeSpec)
	switch {
	case param >= 0:
		d.found(param, arg)
	case isType && arg.typ != nil:
		d.fromType(spec, nil, arg.typ)
	}
}

// fromType takes a pattern with the lengths of its declarator.
func (d *deduction) fromType(pattern *syntax.TypeSpec, lengths []syntax.Expr, t *types.Type) {
	for _, length := range slices.Concat(lengths, pattern.Lengths) {
		if t.Kind != types.ArrayKind {
			return
		}
		if length != nil {
			d.fromArgument(length, d.number(t.Len))
		}
		t = t.Elem
	}
	if pattern.Name == nil {
		return
	}
	if t.Scalar.IsLiteral() {
		t = t.WithScalar(t.Scalar.Concrete())
	}
	param := d.template.parameterIn(pattern.Name)
	if param >= 0 {
		d.found(param, argument{typ: t})
		return
	}
	name := pattern.Name.Last()
	actual := d.argumentsOf(t, name.Name.Text)
	for i, inner := range name.Args[:min(len(name.Args), len(actual))] {
		d.fromArgument(inner, actual[i])
	}
}

// argumentsOf returns those that make t of the template with a name, or nil.
func (d *deduction) argumentsOf(t *types.Type, name string) []argument {
	switch {
	case name == "vector" && t.Kind == types.VectorKind:
		return []argument{{typ: t.Scalar.Type()}, d.number(t.Columns)}
	case name == "matrix" && t.Kind == types.MatrixKind:
		return []argument{{typ: t.Scalar.Type()}, d.number(t.Rows), d.number(t.Columns)}
	case t.Kind == types.ObjectKind && t.Elem != nil:
		return []argument{{typ: t.Elem}, d.number(t.Len)}
	case t.Kind == types.ObjectKind:
		return []argument{d.number(t.Len)}
	}
	for ; t != nil && t.Kind == types.StructKind; t = t.Base() {
		r := recordOf(t)
		if r.template != nil && strings.HasSuffix("::"+r.template.name, "::"+name) {
			return r.args
		}
	}
	return nil
}

// specificity is higher for patterns that fit fewer types.
func (t *template) specificity(patterns ...syntax.Expr) int {
	score := mostParameters - min(len(t.params), mostParameters)
	for len(patterns) > 0 {
		pattern := patterns[0]
		patterns = patterns[1:]
		if t.parameterIn(pattern) < 0 {
			score += 1 + mostParameters
		}
		if spec, ok := pattern.(*syntax.TypeSpec); ok && spec.Name != nil {
			patterns = slices.Concat(patterns, spec.Name.Last().Args)
		}
	}
	return score
}

// mostParameters lets the count of a template's parameters break only ties of specificity.
const mostParameters = 16

// specificityOf ranks functions that suit a call equally well: one that is no template beats any that is.
func specificityOf(f *function) int {
	if f.template == nil {
		return math.MaxInt
	}
	var patterns []syntax.Expr
	arrays := 0
	for _, param := range f.decl.Params {
		patterns, arrays = append(patterns, param.Type), arrays+len(param.Declarators[0].Lengths)
	}
	return f.template.specificity(patterns...) + arrays*(1+mostParameters)
}
