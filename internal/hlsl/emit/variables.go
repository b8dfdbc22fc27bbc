package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// newPlace makes room for a variable that may change. Its slots start as zeros; array makes room for an array of numbers.
func (e *emitter) newPlace(t *types.Type, name string, array func(*types.Type, string) place) place {
	switch {
	case t.Kind == types.ArrayKind && !t.HoldsObjects():
		return array(t, name)
	case t.Len == types.Unbounded:
		e.failf("an array without a length cannot be copied")
	case !t.IsAggregate():
		return &inSlot{t, e.newSlot(t, name, e.zero(t))}
	}
	e.m.Meter.Expand(t.NumParts())
	parts := make([]place, t.NumParts())
	for i := range parts {
		if t.Kind == types.StructKind {
			parts[i] = e.newPlace(t.Part(i), fieldName(name, t.Record.Fields[i]), array)
		} else {
			parts[i] = e.newPlace(t.Elem, name, array)
		}
	}
	return &group{t, parts}
}

func (e *emitter) newLocal(t *types.Type, name string) place { return e.newPlace(t, name, e.onStack) }

// nameOf is "" for the compiler's own variables, which should not show in the output.
func nameOf(v *tree.Variable) string {
	if v.Pos == 0 {
		return ""
	}
	return v.Name
}

func (e *emitter) declare(v *tree.Variable) {
	switch {
	case v.Storage == tree.Static:
		e.initializeOnce(v)
	case v.Init == nil:
		e.places[v.ID] = e.newLocal(v.Type, nameOf(v))
	case !v.IsAssigned && v.Type.HoldsArrays():
		from := e.place(v.Init)
		if isReadOnly(from) {
			e.nameTable(from, v)
			e.places[v.ID] = from
		} else {
			e.bind(v, from.load(e))
		}
	default:
		// The initializer may name the variable itself.
		e.places[v.ID] = nil
		e.bind(v, e.value(v.Init))
	}
}

// isReadOnly reports whether a place keeps its value while the shader runs, and can be indexed as cheaply as a copy.
func isReadOnly(p place) bool {
	switch p := p.(type) {
	case *known:
		return p.value.isConstant()
	case *inBuffer:
		return !p.isWritable
	case *bound:
		return true
	case *atPort:
		return !isOutput(p)
	case *inStruct:
		return p.isReadOnly
	}
	return false
}

func (e *emitter) nameTable(p place, v *tree.Variable) {
	if constant, ok := p.(*known); ok && constant.t.Kind == types.ArrayKind {
		e.tableNames[&constant.parts[0]] = v.Name
	}
}

// bind gives a local variable or a parameter its first value. One that never changes needs no slots.
func (e *emitter) bind(v *tree.Variable, initial value) {
	e.at(v.Pos)
	e.notePrecise(initial, v.Type, v.IsPrecise)
	if v.IsAssigned || v.Type.HoldsArrays() && !initial.isConstant() {
		e.places[v.ID] = e.newLocal(v.Type, nameOf(v))
		e.places[v.ID].store(e, initial)
		return
	}
	if nameOf(v) != "" {
		label(initial, v.Type, v.Name)
	}
	e.places[v.ID] = e.placeOf(initial, v.Type)
	e.nameTable(e.places[v.ID], v)
}

// declareStatics makes room for the static and groupshared variables that the entry point reaches, and runs their initializers.
func (e *emitter) declareStatics(entry *tree.Function) {
	reached := new(effects)
	for _, v := range slices.Concat(e.effectsOfFunction(entry).statics.list, e.program.Initialized) {
		reached.statics.add(v)
	}
	for i := 0; i < len(reached.statics.list); i++ {
		e.walk(reached.statics.list[i].Init, func(x *tree.Expr) { e.addExpression(reached, x) })
	}
	statics := slices.SortedFunc(slices.Values(reached.statics.list), func(a, b *tree.Variable) int { return a.ID - b.ID })
	e.frame = &frame{function: new(tree.Function)}
	for _, v := range statics {
		e.at(v.Pos)
		switch {
		case v.Role == tree.TaskPayload && e.entry.Stage == shader.Amplification:
			holds := e.structType(v.Type)
			e.places[v.ID] = &inStruct{t: v.Type, root: &e.newGlobal(v.Name, holds, ir.GroupSharedSpace, e.m.Undef(holds)).Value}
		case v.Storage == tree.Groupshared:
			e.places[v.ID] = e.groupshared(v.Type, v.Name)
		case v.Init == nil || !e.isConstantExpression(v.Init):
			e.places[v.ID] = e.newStatic(v, nil)
			if v.Function != nil && v.Init != nil {
				e.firstTime[v] = e.newLocal(types.Bool.Type(), "")
				e.firstTime[v].store(e, of(e.m.Bool(true)))
			}
		case v.IsAssigned:
			e.places[v.ID] = e.newStatic(v, new(e.value(v.Init)))
		default:
			e.bind(v, e.value(v.Init))
		}
	}
	for _, v := range statics {
		if v.Function == nil && v.Init != nil && !e.isConstantExpression(v.Init) {
			e.initialize(v)
		}
	}
}

// isConstantExpression reports whether an initializer can be computed before any other has been.
func (e *emitter) isConstantExpression(x *tree.Expr) bool {
	isConstant := true
	e.walk(x, func(part *tree.Expr) {
		isConstant = isConstant && (part.Op == tree.Constant || part.Op == tree.Compose || part.Op == tree.Convert || part.Op == tree.Fill)
	})
	return isConstant
}

// newStatic starts a variable with a value, or as zeros if that is nil.
func (e *emitter) newStatic(v *tree.Variable, initial *value) place {
	if initial != nil && v.Type.Kind == types.ArrayKind && !v.Type.HoldsObjects() && initial.isConstant() {
		return e.inGlobals(v.Type, v.Name, initial, false)
	}
	p := e.newPlace(v.Type, v.Name, func(t *types.Type, name string) place { return e.inGlobals(t, name, nil, false) })
	if initial != nil {
		p.store(e, *initial)
	}
	return p
}

// initialize runs the initializer of a global.
func (e *emitter) initialize(v *tree.Variable) {
	from := e.place(v.Init)
	if !v.IsAssigned && isReadOnly(from) {
		e.nameTable(from, v)
		e.places[v.ID] = from
		return
	}
	initial := from.load(e)
	e.notePrecise(initial, v.Type, v.IsPrecise)
	e.places[v.ID].store(e, initial)
}

// initializeOnce runs the initializer of a function's static variable when its declaration is first reached.
func (e *emitter) initializeOnce(v *tree.Variable) {
	flag := e.firstTime[v]
	if flag == nil {
		return
	}
	run := func() {
		e.places[v.ID].store(e, e.value(v.Init))
		flag.store(e, of(e.m.Bool(false)))
	}
	isFirst := flag.load(e).ir
	switch {
	case isFirst.Op != ir.OpInt:
		e.branch(isFirst, run, func() {})
	case !isFirst.IsZero():
		run()
	}
}
