package text

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// variable is a variable of any address space, or a binding.
type variable struct {
	name string
	// holds is the type of its contents. That of a storage buffer is an array of length 0.
	holds *ir.Type
	// signed marks a stage variable of i32, and skipsIndex one whose array WGSL does without.
	signed, skipsIndex bool
	// atomic says that its words are atomic<u32>.
	atomic bool
	// functions has those that were written to reach it, by their operation.
	functions map[string]string
	// resource describes a binding, which the rest is about.
	resource handle.Type
	listed   *shader.Resource
	// compared marks a texture of depths.
	compared bool
}

func isReadOnlyHandle(h *ir.Value) bool {
	t, _ := handle.Describe(h.Type)
	return t.Class != handle.UAV
}

// isReadOnly reports whether memory stays the same while the shader runs.
func isReadOnly(pointer *ir.Value) bool {
	root := address.Root(pointer)
	if handle.IsGetPointer(root) || handle.IsBasePointer(root) {
		return isReadOnlyHandle(root.Operand(0))
	}
	return root.Type.AddrSpace == shader.InputSpace
}

// isAtomic reports whether an atomic reaches memory through a pointer.
func isAtomic(pointer *ir.Value) bool {
	for use := range pointer.Uses() {
		if user := use.User; user.Ordering != ir.NotAtomic || (address.IsStep(user) || handle.IsGetPointer(user)) && isAtomic(user) {
			return true
		}
	}
	return false
}

// variableAt declares a stack slot or global on its first use.
func (w *writer) variableAt(root *ir.Value) *variable {
	if known := w.variables[root]; known != nil {
		return known
	}
	g := root.AsGlobal()
	if root.Op != ir.OpAlloca && (g == nil || g.Alias) {
		w.failf("this access does not follow the type of a variable or resource, as WGSL requires")
	}
	if root.Type.AddrSpace == shader.InputSpace {
		w.variables[root] = w.declareInput(g)
		return w.variables[root]
	}
	x := &variable{name: w.identifier(sourceName(root.Name)), holds: root.ElemType, atomic: isAtomic(root)}
	w.variables[root] = x
	declaration := x.name + ": " + w.contentsType(x)
	switch space := root.Type.AddrSpace; {
	case x.atomic && space != shader.WorkgroupSpace:
		w.failf("WebGPU has atomics only on writable buffers and groupshared memory")
	case g == nil:
		w.hoisted = append(w.hoisted, "var "+declaration+";")
	case space == shader.WorkgroupSpace && w.entry.Stage.HasThreadGroups():
		w.declarations = append(w.declarations, "var<workgroup> "+declaration+";")
	case space != 0 && space != shader.PrivateSpace || g.Initializer() == nil:
		w.failf("nothing gives @%s a value: it is no resource, stage variable or initialized static", g.Name)
	case g.Initializer().IsZero() || g.Initializer().IsUndefined():
		w.declarations = append(w.declarations, "var<private> "+declaration+";")
	default:
		if initial := w.constant(g.Initializer()); initial.isConstant {
			w.declarations = append(w.declarations, "var<private> "+declaration+" = "+initial.text+";")
		} else {
			w.hoisted = append(w.hoisted, "var "+declaration+" = "+initial.text+";")
		}
	}
	return x
}

// sourceName takes the name of a variable out of its symbol, as DXC and clang mangle it.
func sourceName(symbol string) string {
	if _, rest, fromDXC := strings.Cut(symbol, "?"); fromDXC {
		symbol, _, _ = strings.Cut(rest, "@")
	} else if rest, fromClang := strings.CutPrefix(symbol, "_ZL"); fromClang {
		symbol = strings.TrimLeft(rest, "0123456789")
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(symbol, "__const."), ".")
	return cmp.Or(name, "local")
}

func (w *writer) contentsType(x *variable) string {
	t := x.holds
	if !x.atomic && (t.Kind != ir.ArrayKind || t.Len > 0 || x.listed == nil) {
		return w.typeName(t)
	}
	if t.Kind != ir.ArrayKind {
		w.failf("an atomic needs a variable of 32-bit words, not %.80s", t)
	}
	w.checkArray(t)
	cell := w.typeName(t.Elem)
	if x.atomic {
		cell = "atomic<" + cell + ">"
	}
	if t.Len > 0 {
		cell += ", " + strconv.Itoa(t.Len)
	}
	return "array<" + cell + ">"
}

// place is a reference in the making: a variable and the path from it.
type place struct {
	*variable
	path []*ir.Value
}

func (w *writer) placeOf(pointer *ir.Value) (p place) {
	root := pointer
	if pointer.Op == ir.OpGEP {
		root = pointer.Operand(0)
	}
	switch {
	case handle.IsGetPointer(root):
		p = place{w.binding(root.Operand(0)), []*ir.Value{root.Operand(1)}}
	case handle.IsBasePointer(root):
		// A cbuffer is a struct of one array in the IR, and that array in WGSL.
		p.variable = w.binding(root.Operand(0))
		if pointer.NumOperands() > 3 && pointer.Op == ir.OpGEP {
			p.path = pointer.AppendOperands(nil)[3:]
		}
		return p
	default:
		p.variable = w.variableAt(root)
	}
	if pointer.Op == ir.OpGEP {
		p.path = append(p.path, pointer.AppendOperands(nil)[2:]...)
	}
	return p
}

// reference spells a place down to a t, but for the first skipped steps of its path. IR need not spell out steps to a first element.
func (w *writer) reference(p place, text string, skipped int, wanted *ir.Type) string {
	for i, t := 0, p.holds; i < len(p.path) || t != wanted; i, t = i+1, t.Elem {
		index := w.m.I32(0)
		if i < len(p.path) {
			index = p.path[i]
		}
		switch {
		case t.Kind != ir.ArrayKind && !t.IsVector():
			w.failf("this access does not follow the type of a variable or resource, as WGSL requires")
		case i < skipped || i == 0 && p.skipsIndex:
		case t.IsVector() && index.Op == ir.OpInt && index.Bits < uint64(min(t.Len, 4)):
			text += "." + laneLetters[index.Bits:][:1]
		default:
			text += "[" + w.index(index, t.Len) + "]"
		}
	}
	return text
}

func (w *writer) access(v *ir.Value) expression {
	p, t := w.placeOf(v.Pointer()), v.AccessType()
	switch isChecked := w.checksBounds && p.resource.Kind.HasElements(); {
	case p.resource.Kind.IsTexture():
		return w.texelAccess(v, p)
	case v.Op != ir.OpLoad && isReadOnly(v.Pointer()):
		w.failf("stage inputs and read-only buffers cannot be written to")
	case p.atomic || isChecked:
		return w.cellAccess(v, p, isChecked)
	case v.Op == ir.OpLoad:
		e := expression{text: w.reference(p, p.name, 0, t), isName: isSpelledInPlace(v)}
		if p.signed {
			return w.fromSigned(e, t)
		}
		return e
	}
	value := w.operand(v, 0)
	if p.signed {
		value = w.asSigned(value, t)
	}
	return expression{text: w.reference(p, p.name, 0, t) + " = " + value.text}
}

var atomicFunctions = [len(ir.RMWNames)]string{
	ir.RMWXchg: "atomicExchange", ir.RMWAdd: "atomicAdd", ir.RMWSub: "atomicSub", ir.RMWAnd: "atomicAnd", ir.RMWOr: "atomicOr",
	ir.RMWXor: "atomicXor", ir.RMWUMax: "atomicMax", ir.RMWUMin: "atomicMin",
}

// cellAccess reaches one element of an array of atomics, or of a buffer whose bounds are checked. What takes more than
// one expression goes into a function for that variable: a check, a strong compare-exchange, or a signed minimum or maximum.
func (w *writer) cellAccess(v *ir.Value, p place, isChecked bool) expression {
	if len(p.path) == 0 {
		p.path = []*ir.Value{w.m.I32(0)}
	}
	t, cell := v.AccessType(), p.holds.Elem
	var operands []expression
	for i := range v.NumOperands() {
		if v.Operand(i) != v.Pointer() {
			operands = append(operands, w.operand(v, i))
		}
	}
	if v.Op != ir.OpLoad && t != cell {
		w.failf("this access does not follow the type of a variable or resource, as WGSL requires")
	}
	index := expression{text: w.index(p.path[0], p.holds.Len)}
	verb, needsLoop := w.cellOperation(v, p.variable)
	if !isChecked && !needsLoop {
		return call(verb, append([]expression{{text: "&" + p.name + "[" + index.text + "]"}}, operands...)...)
	}
	e := call(w.cellFunction(v, p.variable, verb, isChecked), append([]expression{index}, operands...)...)
	if v.Op == ir.OpLoad {
		e.text = w.reference(p, e.text, 1, t)
	}
	return e
}

// cellOperation names WGSL's function for an access, or else what we build in its place.
func (w *writer) cellOperation(v *ir.Value, x *variable) (verb string, needsLoop bool) {
	switch {
	case v.Op == ir.OpLoad && x.atomic:
		return "atomicLoad", false
	case v.Op == ir.OpStore && x.atomic:
		return "atomicStore", false
	case v.Op == ir.OpLoad || v.Op == ir.OpStore:
		return v.Op.String(), false
	case v.Op == ir.OpCmpXchg:
		return "compareExchange", true
	case v.RMW == ir.RMWMax || v.RMW == ir.RMWMin:
		return ir.RMWNames[v.RMW], true
	case atomicFunctions[v.RMW] == "":
		w.failf("WebGPU lacks the atomic %s", ir.RMWNames[v.RMW])
	}
	return atomicFunctions[v.RMW], false
}

func (w *writer) cellFunction(v *ir.Value, x *variable, verb string, isChecked bool) string {
	if name := x.functions[verb]; name != "" {
		return name
	}
	name, cell, element := w.identifier(verb+"_"+x.name), w.typeName(x.holds.Elem), x.name+"[at_index]"
	parameters, result, nothing := ", operand: "+cell, " -> "+cell, " "+cell+"()"
	var lines []string
	switch verb {
	case "load":
		parameters, lines = "", []string{"return " + element + ";"}
	case "atomicLoad":
		parameters, lines = "", []string{"return atomicLoad(&" + element + ");"}
	case "store":
		lines = []string{element + " = operand;"}
	case "atomicStore":
		lines = []string{"atomicStore(&" + element + ", operand);"}
	case "compareExchange":
		parameters = ", expected: u32" + parameters
		lines = retry(element, "operand", "attempt.exchanged || attempt.old_value != expected")
	case "min", "max":
		lines = append([]string{"var expected = atomicLoad(&" + element + ");"},
			retry(element, "u32("+verb+"(i32(expected), i32(operand)))", "attempt.exchanged", "expected = attempt.old_value;")...)
	default:
		lines = []string{"return " + verb + "(&" + element + ", operand);"}
	}
	if v.Op == ir.OpStore {
		result, nothing = "", ""
	}
	if isChecked {
		lines = append([]string{"if at_index >= arrayLength(&" + x.name + ") { return" + nothing + "; }"}, lines...)
	}
	w.helpers = append(w.helpers, "fn "+name+"(at_index: u32"+parameters+")"+result+" {\n"+indent+strings.Join(lines, "\n"+indent)+"\n}")
	if x.functions == nil {
		x.functions = map[string]string{}
	}
	x.functions[verb] = name
	return name
}

// retry repeats WGSL's compare-exchange, which may fail for no reason, until done holds.
func retry(element, replacement, done string, otherwise ...string) []string {
	attempt := "attempt = atomicCompareExchangeWeak(&" + element + ", expected, " + replacement + ");"
	lines := []string{"var " + attempt, "while !(" + done + ") {"}
	for _, line := range otherwise {
		lines = append(lines, indent+line)
	}
	// Naga wants a return behind any loop, and Dawn warns of one that is never reached.
	return append(lines, indent+attempt, "}", "return attempt.old_value;")
}
