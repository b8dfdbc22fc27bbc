// Package text writes WGSL. It takes what the passes of package wgsl and the structurizer leave.
//
// All integers are u32, as IR has no signs, and an operation that needs a sign converts. A value
// that is used once stands where it is used. Others get a let, or a var where WGSL's scopes demand one.
package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// writer writes one module.
type writer struct {
	*pass.Context
	m     *ir.Module
	entry *shader.Entry
	// current is what errors point at.
	current *ir.Value
	// checksBounds keeps Direct3D's results past the end of a resource, where WebGPU may use any element.
	checksBounds bool
	// enables, declarations and helpers are the parts of the text before the entry point.
	enables      []string
	declarations []string
	helpers      []string
	hasHelper    map[string]bool
	// taken counts the uses of each identifier.
	taken     map[string]int
	variables map[*ir.Value]*variable
	bindings  map[*shader.Resource]*variable
	overrides map[uint64]expression
	// readsAndWritesTextures says that a barrier for the device must cover textures.
	readsAndWritesTextures bool
	interfaceOfEntry
	body
}

// Write returns the text, and adds to the context the features that it needs.
func Write(c *pass.Context) []byte {
	w := &writer{
		Context: c, m: c.Module, entry: shader.Entries(c.Module)[0], checksBounds: !c.WGSL.UncheckedBounds,
		hasHelper: map[string]bool{}, taken: map[string]int{}, variables: map[*ir.Value]*variable{},
		bindings: map[*shader.Resource]*variable{}, overrides: map[uint64]expression{},
	}
	f := w.entry.Function
	w.current, c.Features = &f.Value, nil
	name := w.identifier(f.Name)
	if name != f.Name {
		c.Notef(nil, "the entry point %s is named %s, since WGSL does not allow its name", f.Name, name)
		w.m.Rename(&f.Value, name)
	}
	w.nameBindings()
	w.declareOutputs()
	w.writeBody(f)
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

func (w *writer) assemble(signature string) []byte {
	out := make([]byte, 0, 1024+48*len(w.lines))
	slices.Sort(w.enables)
	slices.Reverse(w.enables)
	for _, paragraph := range [...][]string{w.enables, w.declarations} {
		for _, line := range paragraph {
			out = append(append(out, line...), '\n')
		}
		if len(paragraph) > 0 {
			out = append(out, '\n')
		}
	}
	for _, helper := range w.helpers {
		out = append(append(out, helper...), "\n\n"...)
	}
	out = append(append(out, signature...), " {\n"...)
	for _, declaration := range w.hoisted {
		out = append(append(append(out, indent...), declaration...), '\n')
	}
	for _, l := range w.lines {
		for range l.depth {
			out = append(out, indent...)
		}
		if l.defines != "" && l.declares {
			out = append(out, "let "...)
		}
		if l.defines != "" {
			out = append(append(out, l.defines...), " = "...)
		}
		out = append(append(out, l.text...), '\n')
	}
	w.m.Meter.CheckOutput(len(out))
	return append(out, "}\n"...)
}

const indent = "    "

// typeName spells a type that WGSL has.
func (w *writer) typeName(t *ir.Type) string { return w.spellType(t, false) }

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
		if scalar, suffix = "u32", "u"; signed {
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

// identifier makes a name of the source fit for WGSL, and unique.
func (w *writer) identifier(source string) string {
	const longest = 64
	name := strings.Map(func(r rune) rune {
		if r < 128 && ir.NameBytes[r] && r != '.' && r != '-' && r != '$' {
			return r
		}
		return '_'
	}, source[:min(len(source), longest)])
	if name = strings.TrimLeft(name, "_"); name == "" || name[0] <= '9' {
		name = "v" + name
	}
	if isReserved(name) {
		name += "_"
	}
	for base := name; w.taken[name] > 0; w.taken[base]++ {
		name = base + "_" + strconv.Itoa(w.taken[base])
	}
	w.taken[name]++
	return name
}

// The functions that stand for operations on 64-bit integers, whose words are the lanes of a vector.
const (
	// Divide64 gives the quotient and then the remainder.
	Divide64    = "divide_64"
	FloatFrom64 = "float_from_64"
	FloatTo64   = "float_to_64"
)

var helperTexts = map[string]string{
	Divide64: `fn divide_64(x: vec2u, y: vec2u) -> vec4u {
    var q = x;
    var r = vec2u();
    for (var i = 0; i < 64; i++) {
        let carries = r.y >= 0x80000000u;
        r = vec2u((r.x << 1u) | (q.y >> 31u), (r.y << 1u) | (r.x >> 31u));
        q = vec2u(q.x << 1u, (q.y << 1u) | (q.x >> 31u));
        if carries || r.y > y.y || (r.y == y.y && r.x >= y.x) {
            r = vec2u(r.x - y.x, r.y - y.y - u32(r.x < y.x));
            q.x |= 1u;
        }
    }
    return vec4u(q, r);
}`,
	FloatFrom64: `fn float_from_64(x: vec2u) -> f32 {
    if x.y == 0u {
        return f32(x.x);
    }
    let zeros = countLeadingZeros(x.y);
    let top = (x.y << zeros) | ((x.x >> 1u) >> (31u - zeros));
    return ldexp(f32(top | u32((x.x << zeros) != 0u)), i32(32u - zeros));
}`,
	FloatTo64: `fn float_to_64(x: f32) -> vec2u {
    let high = floor(x / 4294967296.0);
    return vec2u(u32(x - high * 4294967296.0), u32(high));
}`,
	"float_from_bits": `fn float_from_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}`,
	voteFunction: `var<workgroup> workgroup_vote: u32;

fn workgroup_any(vote: bool) -> bool {
    if vote {
        workgroup_vote = 1u;
    }
    let result = workgroupUniformLoad(&workgroup_vote);
    workgroup_vote = 0u;
    workgroupBarrier();
    return result != 0u;
}`,
}

// helper returns the name of a function of helperTexts, which it adds to the module.
func (w *writer) helper(name string) string {
	if !w.hasHelper[name] {
		w.hasHelper[name], w.helpers = true, append(w.helpers, helperTexts[name])
	}
	return name
}
