package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// body is the entry point's statements as lines.
type body struct {
	lines []line
	// hoisted declares the variables, at the top of the function.
	hoisted []string
	// values is indexed by ID.
	values []valueState
	// scopes says which scopes are still open, and scope is the innermost.
	scopes       []bool
	scope, depth int
	// switches counts those that are open.
	switches, temporaries int
}

type line struct {
	depth int
	// defines is the name that the line gives a value to. With declares, that is a let.
	defines  string
	declares bool
	text     string
}

type valueState struct {
	name string
	// inline values are written where they are used. isVariable ones are declared at the top.
	inline, isVariable bool
	line, scope        int
	standing           standing
}

// standing counts the side effects behind an instruction in its block, and how deep it stands in its statement.
type standing struct{ effects, depth int32 }

func (w *writer) writeBody(f *ir.Function) {
	builder := treeBuilder{m: w.m, latches: make([]bool, f.NumBlocks())}
	tree := builder.sequence(nil, f.Entry(), nil)
	w.body = body{hoisted: w.hoisted, values: make([]valueState, f.NumValues()), scopes: []bool{true}, depth: 1}
	for block := range f.Blocks() {
		w.chooseInlined(block, builder.latches[block.ID])
	}
	tree = withoutLast(tree, returnKind)
	if w.entry.Stage.HasThreadGroups() && hasDivergentBarrier(f, tree) {
		w.writePredicated(tree)
	} else {
		w.statements(tree)
	}
	if w.outputType != "" {
		w.statement(jump(returnKind))
	}
}

// deepestExpression keeps a line readable, and far below the nesting that a browser allows.
const deepestExpression = 5

// chooseInlined picks the values that are written where they are used. Such a value is computed where the statement
// that holds it stands, so these rules apply:
//
//   - It has one user, later in its block or in a phi behind it, whose own text stands in one place. An address with
//     several accesses is spelled at each of them, so its index needs a name.
//   - If it reads memory, no side effect stands between it and that statement.
func (w *writer) chooseInlined(block *ir.Block, isRepeated bool) {
	effects := int32(0)
	for v := block.Last(); v != nil && v.Op != ir.OpPhi; v = v.Prev() {
		here, user := standing{effects: effects}, v.SoleUser()
		if v.HasSideEffects() {
			effects++
			here.effects = effects
		} else if user != nil && mayInline(v) && w.standsOnce(user) {
			var at standing
			inBlock := user.Block == block && user.Op != ir.OpPhi
			if inBlock {
				at = w.values[user.ID].standing
			}
			// A phi takes its value on the edge, behind the terminator.
			onEdge := user.Op == ir.OpPhi && block.Last().NumSuccessors() == 1 && user.Block == block.Last().Successor(0) && !readsMemory(v)
			isTransparent := v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement && user.Op == ir.OpInsertElement || v.Type.IsPointer()
			if (inBlock && (!readsMemory(v) || at.effects == effects) || onEdge && !passesOn(user)) && (at.depth < deepestExpression || isTransparent) {
				w.values[v.ID].inline, here = true, at
				if !inBlock {
					here.effects = -1
				}
				if !isTransparent {
					here.depth++
				}
			}
		}
		w.values[v.ID].standing = here
		// Each copy of a latch must give its values the same names.
		w.values[v.ID].isVariable = isRepeated && !w.values[v.ID].inline
	}
}

// standsOnce is false for a value whose text is repeated at each use, or moves to a use in another block.
func (w *writer) standsOnce(v *ir.Value) bool {
	return v.Op == ir.OpPhi || !isSpelledInPlace(v) || w.values[v.ID].inline
}

// passesOn reports whether the value of a phi may be copied more than once, as that of a latch is if several of the header's take it.
func passesOn(phi *ir.Value) bool {
	return phi.SoleUser() == nil && phi.Block.FirstNonPhi().NumSuccessors() == 1
}

func readsMemory(v *ir.Value) bool {
	return v.Op == ir.OpLoad && !isReadOnly(v.Pointer()) || v.IntrinsicID() == intrinsic.LoadLevel && !isReadOnlyHandle(v.Operand(0))
}

// mayInline is false for what works with other threads, and for an override, which would make its users constant expressions.
func mayInline(v *ir.Value) bool {
	id := v.IntrinsicID()
	return !id.Has(intrinsic.Convergent) && id != intrinsic.SpecConstant && v.Op != ir.OpFreeze
}

// isSpelledInPlace reports whether v is no value in WGSL, but part of the text of its users.
func isSpelledInPlace(v *ir.Value) bool {
	id := v.IntrinsicID()
	return v.Type.IsPointer() || v.Type.Kind == ir.TargetKind || id == intrinsic.SelectionMerge || id == intrinsic.LoopMerge ||
		id == intrinsic.Break || v.Op == ir.OpLoad && v.Pointer().Type.AddrSpace == shader.InputSpace && hasConstantPath(v.Pointer()) ||
		v.Op == ir.OpExtractValue || v.Op == ir.OpExtractElement && v.Operand(1).Op == ir.OpInt && v.Operand(0).SoleUser() == nil && v.Operand(0).Op != ir.OpPhi
}

func hasConstantPath(pointer *ir.Value) bool {
	return pointer.Op == ir.OpGlobal || pointer.Op == ir.OpGEP && !slices.ContainsFunc(pointer.AppendOperands(nil), (*ir.Value).IsLocal)
}

func (w *writer) put(text string) { w.lines = append(w.lines, line{depth: w.depth, text: text}) }

// within writes lines one level deeper, in a scope of their own.
func (w *writer) within(write func()) {
	outer := w.scope
	w.scope, w.scopes = len(w.scopes), append(w.scopes, true)
	w.depth++
	w.checkDepth()
	write()
	w.scopes[w.scope], w.scope = false, outer
	w.depth--
}

// nameOf gives a value the name that it has in the source, less what the optimiser added, or else a number.
func (w *writer) nameOf(v *ir.Value) string {
	state := &w.values[v.ID]
	if state.name == "" {
		source, _, _ := strings.Cut(strings.TrimLeft(v.Name, "."), ".")
		if state.name = w.temporary(source); v.Op == ir.OpPhi || state.isVariable {
			w.hoist(v)
		}
	}
	return state.name
}

func (w *writer) temporary(source string) string {
	if source != "" {
		return w.identifier(source)
	}
	for {
		w.temporaries++
		if name := "v" + strconv.Itoa(w.temporaries); w.taken[name] == 0 {
			w.taken[name] = 1
			return name
		}
	}
}

func (w *writer) hoist(v *ir.Value) {
	w.values[v.ID].isVariable = true
	w.hoisted = append(w.hoisted, "var "+w.values[v.ID].name+": "+w.typeName(valueType(v))+";")
}

// valueType is the type of v in WGSL, where a cmpxchg gives only the old value.
func valueType(v *ir.Value) *ir.Type {
	if v.Op == ir.OpCmpXchg {
		return v.AccessType()
	}
	return v.Type
}

// use names a value that has been written. If its scope has ended, its let becomes an assignment to a variable.
func (w *writer) use(v *ir.Value) string {
	name, state := w.nameOf(v), &w.values[v.ID]
	if !state.isVariable && !w.scopes[state.scope] {
		w.lines[state.line].declares = false
		w.hoist(v)
	}
	return name
}

// named puts an expression in a let, unless it is a name already, so that it may be repeated.
func (w *writer) named(e expression) expression {
	if e.isName {
		return e
	}
	return w.let(e)
}

// let also turns a constant expression into a value that WGSL does not judge at compile time.
func (w *writer) let(e expression) expression {
	name := w.temporary("")
	if e.isConstant {
		// Naga sees through a let.
		w.put("var " + name + " = " + e.text + ";")
	} else {
		w.lines = append(w.lines, line{w.depth, name, true, e.text + ";"})
	}
	return expression{text: name, isName: true}
}

func (w *writer) statements(list []*statement) {
	for _, s := range list {
		w.statement(s)
	}
}

func (w *writer) statement(s *statement) {
	switch s.kind {
	case instructionKind:
		w.instruction(s.value)
	case copyKind:
		w.copyToPhis(s.copies)
	case ifKind:
		w.branch(s)
	case switchKind:
		w.switchOn(s)
	case loopKind:
		w.put("loop {")
		w.within(func() {
			w.statements(s.arms[0].body)
			if !slices.ContainsFunc(s.arms[0].body, func(inner *statement) bool { return inner.leaves&(1<<breakKind|1<<returnKind) != 0 }) {
				// WGSL refuses a loop that plainly has no way out.
				w.put("if false { break; }")
			}
		})
		w.put("}")
	case breakKind:
		w.put("break;")
	case continueKind:
		w.put("continue;")
	case returnKind:
		if w.outputType != "" {
			w.put("return " + w.outputName + ";")
		} else {
			w.put("return;")
		}
	}
}

func (w *writer) instruction(v *ir.Value) {
	if v.Op == ir.OpAlloca || w.values[v.ID].inline || isSpelledInPlace(v) {
		return
	}
	e := w.compute(v)
	switch {
	case e.text == "":
	case v.Type == ir.Void:
		w.put(e.text + ";")
	case !v.HasUses():
		w.put("_ = " + e.text + ";")
	default:
		name, state := w.nameOf(v), &w.values[v.ID]
		state.line, state.scope = len(w.lines), w.scope
		w.lines = append(w.lines, line{w.depth, name, !state.isVariable, e.text + ";"})
	}
}

// copyToPhis saves first each source that reads a phi which an earlier copy sets.
func (w *writer) copyToPhis(copies []phiCopy) {
	sources, isSet := make([]expression, len(copies)), make(map[*ir.Value]bool, len(copies))
	var readsSetPhi func(v *ir.Value) bool
	readsSetPhi = func(v *ir.Value) bool {
		isExpanded := v.IsInstruction() && v.Op != ir.OpPhi && (w.values[v.ID].inline || isSpelledInPlace(v))
		return isSet[v] || isExpanded && slices.ContainsFunc(v.AppendOperands(nil), readsSetPhi)
	}
	for i, c := range copies {
		if sources[i] = w.value(c.source); readsSetPhi(c.source) {
			sources[i] = w.let(sources[i])
		}
		isSet[c.phi] = true
	}
	for i, c := range copies {
		w.put(w.nameOf(c.phi) + " = " + sources[i].text + ";")
	}
}

func (w *writer) branch(s *statement) {
	condition, first, second := w.value(s.value), s.arms[0].body, s.arms[1].body
	if len(first) == 0 {
		condition, first, second = condition.not(), second, nil
	}
	w.put("if " + condition.text + " {")
	w.within(func() { w.statements(first) })
	if len(second) > 0 {
		w.put("} else {")
		w.within(func() { w.statements(second) })
	}
	w.put("}")
}

// matches tests the selector of a switch against the labels of a case. Halving them keeps the expression shallow.
func (w *writer) matches(selector expression, labels []*ir.Value) expression {
	if len(labels) == 1 {
		return infix(selector, "==", w.value(labels[0]))
	}
	half := len(labels) / 2
	return infix(w.matches(selector, labels[:half]), "||", w.matches(selector, labels[half:]))
}

func (w *writer) switchOn(s *statement) {
	selector := w.value(s.value)
	if s.value.Type == ir.I1 {
		w.failf("WGSL cannot switch on a boolean")
	}
	w.checkLabels(s)
	// A break within a switch would end only that, so it sets a flag for one behind it.
	var breaks string
	if s.leaves&(1<<breakKind) != 0 {
		breaks = w.identifier("leaves_loop")
		w.put("var " + breaks + " = false;")
	}
	w.put("switch " + selector.text + " {")
	w.switches++
	w.within(func() {
		for i := range s.arms {
			a, head := s.arms[(i+1)%len(s.arms)], "default"
			for j, label := range a.labels {
				if head += ", "; j == 0 {
					head = "case "
				}
				head += w.value(label).text
			}
			w.put(head + " {")
			w.within(func() {
				if breaks != "" {
					w.put(breaks + " = true;")
				}
				w.statements(a.body)
				if last := len(a.body) - 1; breaks != "" && (last < 0 || a.body[last].kind < breakKind) {
					w.put(breaks + " = false;")
				}
			})
			w.put("}")
		}
	})
	w.switches--
	w.put("}")
	if breaks != "" {
		w.put("if " + breaks + " { break; }")
	}
}
