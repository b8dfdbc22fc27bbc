package text

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
)

func (w *writer) put(text string) { w.define("", false, text) }

// define writes a line that gives a name its value, in a let if it declares the name.
func (w *writer) define(name string, declares bool, text string) {
	w.lines = append(w.lines, line{defines: name, text: text, pos: w.pos, calls: w.calls, depth: int32(w.depth), declares: declares})
}

// declareLocal adds a variable to the top of the function.
func (w *writer) declareLocal(pos diag.Pos, declaration string) {
	w.hoisted = append(w.hoisted, line{text: "var " + declaration + ";", pos: pos, depth: 1})
}

// within writes lines one level deeper, in a scope of their own.
func (w *writer) within(write func()) {
	outer, pos := w.scope, w.pos
	w.scope, w.scopes = len(w.scopes), append(w.scopes, true)
	w.depth++
	w.checkDepth()
	write()
	w.scopes[w.scope], w.scope, w.pos = false, outer, pos
	w.depth--
}

func (w *writer) nameOf(v *ir.Value) string {
	state := &w.values[v.ID]
	if state.name == "" {
		state.name = w.local(v)
		// Each copy of a latch must give its values the same names.
		if v.Op == ir.OpPhi || w.repeated[v.Block.ID] && v.Op != ir.OpCmpXchg {
			w.hoist(v)
		}
	}
	return state.name
}

func (w *writer) hoist(v *ir.Value) {
	w.values[v.ID].isVariable = true
	w.declareLocal(v.Pos, w.values[v.ID].name+": "+w.valueType(v.Type))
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
	name := w.Temporary()
	if e.isConstant {
		// Naga sees through a let.
		w.put("var " + name + " = " + e.text + ";")
	} else {
		w.define(name, true, e.text+";")
	}
	return expression{text: name, isName: true}
}

func (w *writer) statements(list []*statement.Statement) {
	for _, s := range list {
		w.statement(s)
	}
}

func (w *writer) statement(s *statement.Statement) {
	w.pos, w.calls = s.Pos, nil
	switch s.Kind {
	case statement.Instructions:
		for v := range s.Instructions() {
			w.instruction(v)
		}
	case statement.Copies:
		w.copyToPhis(s.Copies)
	case statement.If:
		w.branch(s)
	case statement.Switch:
		w.switchOn(s)
	case statement.Loop:
		w.loop(s.Arms[0].Body)
	case statement.Break:
		w.put("break;")
	case statement.Continue:
		w.put("continue;")
	case statement.Return:
		w.returnFrom(s.Value)
	}
}

func (w *writer) loop(body []*statement.Statement) {
	const waysOut = 1<<statement.Break | 1<<statement.Return
	w.put("loop {")
	w.within(func() {
		w.statements(body)
		if !slices.ContainsFunc(body, func(s *statement.Statement) bool { return s.Leaves&waysOut != 0 }) {
			// WGSL refuses a loop that plainly has no way out.
			w.put("if false { break; }")
		}
	})
	w.put("}")
}

// returnFrom leaves the function with a result, which may be nil. The entry point gives its outputs.
func (w *writer) returnFrom(result *ir.Value) {
	switch {
	case result != nil:
		w.put("return " + w.value(result).text + ";")
	case w.outputType != "" && w.function == w.entry.Function:
		w.put("return " + w.outputName + ";")
	default:
		w.put("return;")
	}
}

func (w *writer) instruction(v *ir.Value) {
	if w.IsExpanded(v) {
		return
	}
	w.pos, w.calls = v.Pos, nil
	if v.Op == ir.OpStore && v.Pointer().Type.AddrSpace == shader.OutputSpace {
		w.pos = w.posOfAssignment(v.Operand(0), v.Pos)
	}
	e := w.compute(v)
	switch {
	case e.text == "":
	case v.Type == ir.Void:
		w.put(e.text + ";")
	case !v.HasUses():
		w.put("_ = " + e.text + ";")
	case w.needsNoLet(v, e):
		w.values[v.ID].spelling = new(e)
	default:
		name, state := w.nameOf(v), &w.values[v.ID]
		state.line, state.scope = int32(len(w.lines)), int32(w.scope)
		w.define(name, !state.isVariable, e.text+";")
	}
}

// posOfAssignment serves outputs and phis, which get their values later than the source gives them: at the end, or on an edge.
// The line that computes the value is then the one to show, if its text stands here.
func (w *writer) posOfAssignment(value *ir.Value, late diag.Pos) diag.Pos {
	if value.IsInstruction() && value.Op != ir.OpPhi && w.IsInline(value) {
		return value.Pos
	}
	return late
}

func (w *writer) copyToPhis(copies []statement.Copy) {
	edge := w.pos
	sources, saves := make([]expression, len(copies)), w.MustSave(copies)
	if slices.Contains(saves, true) {
		// A loop's counter mostly comes first, and the others read it.
		reversed := slices.Clone(copies)
		slices.Reverse(reversed)
		if others := w.MustSave(reversed); !slices.Contains(others, true) {
			copies, saves = reversed, others
		}
	}
	for i, mustSave := range saves {
		w.pos = w.posOfAssignment(copies[i].Source, edge)
		sources[i] = w.value(copies[i].Source)
		if mustSave {
			sources[i] = w.let(sources[i])
		}
	}
	for i, c := range copies {
		w.pos = w.posOfAssignment(c.Source, edge)
		w.put(w.nameOf(c.Phi) + " = " + sources[i].text + ";")
	}
}

func (w *writer) branch(s *statement.Statement) {
	condition, first, second := w.value(s.Value), s.Arms[0].Body, s.Arms[1].Body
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

func (w *writer) switchOn(s *statement.Statement) {
	selector := w.value(s.Value)
	if s.Value.Type == ir.I1 {
		w.failf("WGSL cannot switch on a boolean")
	}
	w.checkLabels(s)
	// A break within a switch would end only that, so it sets a flag for one behind it.
	var breaks string
	if s.Leaves&(1<<statement.Break) != 0 {
		breaks = w.Identifier("leaves_loop")
		w.put("var " + breaks + " = false;")
	}
	w.put("switch " + selector.text + " {")
	w.switches++
	w.within(func() {
		for i := range s.Arms {
			w.switchCase(s.Arms[(i+1)%len(s.Arms)], breaks)
		}
	})
	w.switches--
	w.put("}")
	if breaks != "" {
		w.put("if " + breaks + " { break; }")
	}
}

func (w *writer) switchCase(arm statement.Arm, breaks string) {
	head := "default"
	if len(arm.Labels) > 0 {
		labels := make([]string, len(arm.Labels))
		for i, label := range arm.Labels {
			labels[i] = w.value(label).text
		}
		head = "case " + strings.Join(labels, ", ")
	}
	w.put(head + " {")
	w.within(func() {
		if breaks != "" {
			w.put(breaks + " = true;")
		}
		w.statements(arm.Body)
		endsWithJump := len(arm.Body) > 0 && arm.Body[len(arm.Body)-1].Kind >= statement.Break
		if breaks != "" && !endsWithJump {
			w.put(breaks + " = false;")
		}
	})
	w.put("}")
}
