// Package text spells WGSL. It takes what the passes of package wgsl and the structurizer leave, and package statement
// arranges that in statements and expressions.
//
// All integers are u32, as IR has no signs, and an operation that needs a sign converts. A value
// that is used once stands where it is used. Others get a let, or a var where WGSL's scopes demand one.
package text

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// writer writes one module.
type writer struct {
	*pass.Context
	m     *ir.Module
	entry *shader.Entry
	// current is what errors point at.
	current *ir.Value
	// enables, declarations and helpers are the parts of the text before the entry point.
	enables      []string
	declarations []line
	helpers      []line
	// functions has the name of each that has been written.
	functions map[*ir.Function]string
	// hasFloatFromBits says that the text has that function.
	hasFloatFromBits bool
	*statement.Names
	variables map[*ir.Value]*variable
	bindings  map[*shader.Resource]*variable
	overrides map[uint64]expression
	// readsAndWritesTextures says that a barrier for the device must cover textures.
	readsAndWritesTextures bool
	// keepsNames is the rule NamesAreTheSources. sourceNames has the source's name for that of a parameter or override.
	keepsNames  bool
	sourceNames map[string]string
	// structs declares those of buffers, and structNames has the name of each by its source's name and its fields.
	structs     []line
	structNames map[string]string
	// steps is room for the paths of references.
	steps []logical.Step
	interfaceOfEntry
	body
}

// Write returns the text, and adds to the context the features that it needs.
func Write(c *pass.Context) []byte {
	w := &writer{
		Context: c, m: c.Module, entry: shader.Entries(c.Module)[0], Names: statement.NewNames(isReserved),
		functions: map[*ir.Function]string{}, variables: map[*ir.Value]*variable{},
		bindings: map[*shader.Resource]*variable{}, overrides: map[uint64]expression{},
		keepsNames: shader.Of(c.Module).Rules.NamesAreTheSources, sourceNames: map[string]string{}, structNames: map[string]string{},
	}
	f := w.entry.Function
	w.current, c.Features = &f.Value, nil
	name := w.Identifier(f.Name)
	if name != f.Name {
		c.Notef(nil, "the entry point %s is named %s, since WGSL does not allow its name", f.Name, name)
		w.m.Rename(&f.Value, name)
	}
	w.nameBindings()
	statements := w.startBody(f)
	w.declareOutputs()
	w.statements(statements)
	if w.outputType != "" {
		w.pos = f.LastBlock().Last().Pos
		w.returnFrom(nil)
	}
	w.declareBindings()
	signature := w.signature(name)
	slices.Sort(c.Features)
	return w.assemble(signature)
}

func (w *writer) failf(format string, args ...any) { ir.Failf(w.current, format, args...) }

// need notes a feature of the device, and the directive that it takes, if any.
func (w *writer) need(feature, directive string) {
	if feature != "" && !slices.Contains(w.Features, feature) {
		w.Features = append(w.Features, feature)
	}
	if directive != "" && !slices.Contains(w.enables, directive) {
		w.enables = append(w.enables, directive)
	}
}

// declare adds a variable or an override to the module.
func (w *writer) declare(pos diag.Pos, text string) {
	w.declarations = append(w.declarations, line{text: text, pos: pos})
}

// addHelper adds a function or a struct in front of the entry point.
func (w *writer) addHelper(lines ...line) { w.helpers = append(append(w.helpers, lines...), line{}) }

func (w *writer) assemble(signature string) []byte {
	slices.Sort(w.enables)
	var enables []line
	for _, directive := range slices.Backward(w.enables) {
		enables = append(enables, line{text: directive})
	}
	parts := append([][]line{paragraph(enables), w.structs, paragraph(w.declarations), w.helpers}, w.functionParts(signature)...)
	out := make([]byte, 0, 1024+48*len(w.lines))
	for _, lines := range parts {
		out = appendLines(out, lines)
	}
	w.m.Meter.CheckOutput(len(out))
	if w.Sources != nil {
		w.SourceMap = w.Sources.Encode(segmentsOf(parts))
	}
	return out
}

// paragraph puts an empty line behind some others.
func paragraph(lines []line) []line {
	if len(lines) == 0 {
		return nil
	}
	return append(lines, line{})
}

// typeName spells a type that WGSL has.
func (w *writer) typeName(t *ir.Type) string { return w.spellType(t, false) }

// requireType refuses a type that WGSL lacks.
func (w *writer) requireType(t *ir.Type) { w.typeName(t) }

func (w *writer) spellType(t *ir.Type, signed bool) string {
	if t.Kind == ir.ArrayKind {
		w.checkArray(t)
		return "array<" + w.spellType(t.Elem, signed) + ", " + strconv.Itoa(max(t.Len, 1)) + ">"
	}
	var scalar, suffix string
	switch t.Scalar() {
	case ir.I1:
		scalar, suffix = "bool", "<bool>"
	case ir.I32:
		scalar, suffix = "u32", "u"
		if signed {
			scalar, suffix = "i32", "i"
		}
	case ir.Float:
		scalar, suffix = "f32", "f"
	case ir.Half:
		w.need("shader-f16", "enable f16;")
		scalar, suffix = "f16", "h"
	}
	switch {
	case scalar == "" || t.IsVector() && !logical.IsNativeVector(t):
		w.failf("WebGPU lacks the type %.80s here", t)
	case t.IsVector():
		return [...]string{2: "vec2", "vec3", "vec4"}[t.Len] + suffix
	}
	return scalar
}

// floatFromBits returns the name of a function that keeps a browser from judging a float at compile time.
func (w *writer) floatFromBits() string {
	if !w.hasFloatFromBits {
		w.hasFloatFromBits = true
		w.addHelper(line{text: "fn float_from_bits(bits: u32) -> f32 {\n" + indent + "return bitcast<f32>(bits);\n}", pos: w.pos})
	}
	return "float_from_bits"
}
