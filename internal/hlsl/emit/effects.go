package emit

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/tree"
)

// analyses keeps what has been found out about loops and functions, which are run through many times.
type analyses struct {
	ofLoops     map[*tree.Stmt]*effects
	ofFunctions map[*tree.Function]*effects
}

// effects is what a loop or a function, with all that it calls, does with variables.
type effects struct {
	assigned, declared variableSet
	// statics are the static and groupshared variables that it names.
	statics variableSet
	// steering has those that the offset of a texture access is computed from, which must be a constant.
	steering variableSet
}

// variableSet keeps its order, so that the output does not depend on that of a map.
type variableSet struct {
	list    []*tree.Variable
	members map[*tree.Variable]bool
}

func (s *variableSet) has(v *tree.Variable) bool { return s.members[v] }

// add reports whether v is new.
func (s *variableSet) add(v *tree.Variable) bool {
	if v == nil || s.members[v] {
		return false
	}
	if s.members == nil {
		s.members = map[*tree.Variable]bool{}
	}
	s.members[v], s.list = true, append(s.list, v)
	return true
}

func (f *effects) steersOffsets() bool { return slices.ContainsFunc(f.steering.list, f.assigned.has) }

// walk visits each part of an expression, without recursion.
func (e *emitter) walk(x *tree.Expr, visit func(*tree.Expr)) {
	var buffer [16]*tree.Expr
	steps := 0
	for work := append(buffer[:0], x); len(work) > 0; steps++ {
		x, work = work[len(work)-1], work[:len(work)-1]
		if x != nil {
			visit(x)
			work = append(append(work, x.X, x.Y), x.Args...)
		}
	}
	e.m.Meter.Search(steps)
}

func (e *emitter) effectsOfLoop(s *tree.Stmt) *effects {
	if e.ofLoops == nil {
		e.ofLoops = map[*tree.Stmt]*effects{}
	}
	if e.ofLoops[s] == nil {
		e.ofLoops[s] = new(effects)
		e.addStatement(e.ofLoops[s], s)
	}
	return e.ofLoops[s]
}

func (e *emitter) effectsOfFunction(f *tree.Function) *effects {
	if e.ofFunctions == nil {
		e.ofFunctions = map[*tree.Function]*effects{}
	}
	if e.ofFunctions[f] == nil {
		// A function that calls itself finds this unfinished, and is refused when it is inlined.
		e.ofFunctions[f] = new(effects)
		// Following a call takes as much stack as inlining it.
		e.depth += levelsPerNesting - 1
		e.descend()
		e.addStatement(e.ofFunctions[f], f.Body)
		e.depth -= levelsPerNesting
	}
	return e.ofFunctions[f]
}

func (e *emitter) addStatement(f *effects, s *tree.Stmt) {
	visit := func(x *tree.Expr) { e.addExpression(f, x) }
	for work := []*tree.Stmt{s}; len(work) > 0; {
		s, work = work[len(work)-1], work[:len(work)-1]
		if s == nil {
			continue
		}
		work = append(append(work, s.Body, s.Else), s.List...)
		e.walk(s.X, visit)
		e.walk(s.Step, visit)
		if f.declared.add(s.Variable) {
			e.walk(s.Variable.Init, visit)
		}
		if s.Variable != nil && s.Variable.Storage == tree.Static {
			f.statics.add(s.Variable)
			f.assigned.add(s.Variable)
		}
	}
}

func (e *emitter) addExpression(f *effects, x *tree.Expr) {
	switch x.Op {
	case tree.Name:
		if x.Variable.Storage == tree.Static || x.Variable.Storage == tree.Groupshared {
			f.statics.add(x.Variable)
		}
	case tree.Assign, tree.Update:
		f.assigned.add(x.X.Root())
	case tree.Call:
		e.addCall(f, x)
	}
	for i, arg := range x.Args {
		if x.IsOut(i) {
			f.assigned.add(arg.Root())
		}
		if x.Op == tree.BuiltIn && x.BuiltIn.Params[i].Word == "offset" && !strings.HasPrefix(x.BuiltIn.Name, "Gather") {
			e.addSteering(f, arg)
		}
	}
}

func (e *emitter) addCall(f *effects, call *tree.Expr) {
	callee := e.effectsOfFunction(call.Function)
	e.m.Meter.Search(4 * (len(callee.statics.list) + len(callee.assigned.list)))
	for _, v := range callee.statics.list {
		f.statics.add(v)
		if callee.assigned.has(v) {
			f.assigned.add(v)
		}
	}
	if callee.assigned.has(call.Function.This) {
		f.assigned.add(call.X.Root())
	}
	for i, param := range call.Function.Params {
		if callee.steering.has(param) {
			e.addSteering(f, call.Args[i])
		}
	}
}

func (e *emitter) addSteering(f *effects, offset *tree.Expr) {
	for work := []*tree.Expr{offset}; len(work) > 0; work = work[1:] {
		e.walk(work[0], func(x *tree.Expr) {
			if x.Op == tree.Name && f.steering.add(x.Variable) && x.Variable.Storage == tree.Local {
				work = append(work, x.Variable.Init)
			}
		})
	}
}
