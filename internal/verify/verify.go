// Package verify checks that IR is well formed: types, dominance, phis and call
// signatures. Passes and writers may trust whatever it checks.
package verify

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

type verifier struct {
	m *ir.Module
	// typeDepths is by type ID: 0 unvisited, -1 being visited, else the nesting depth.
	typeDepths []int32
	// unsized marks, by type ID, the types that memory cannot hold.
	unsized []bool
	// constantDepths is by constant ID, like typeDepths.
	constantDepths []int32
	mistypedCalls  []*ir.Value
	body
}

// Module fails at the first fault in m. It returns the calls that give a function
// another type than its own, which LLVM allows but leaves undefined.
func Module(m *ir.Module) (mistypedCalls []*ir.Value) {
	v := &verifier{m: m, constantDepths: make([]int32, m.NumConstants())}
	v.checkTypes()
	m.Layout()
	for _, g := range m.Globals() {
		v.checkGlobal(g)
	}
	for _, f := range m.Functions() {
		v.checkSignature(f)
	}
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			v.checkBody(f)
		}
	}
	return v.mistypedCalls
}

// Types checks only that the types of a module are finite and not too deep, for one that is read for its metadata.
func Types(m *ir.Module) { (&verifier{m: m}).checkTypes() }

func (v *verifier) checkTypes() {
	types := v.m.Types()
	v.typeDepths, v.unsized = make([]int32, len(types)), make([]bool, len(types))
	for _, t := range types {
		v.measureType(t, 0, t.Pos)
	}
}

// measureType bounds how deeply types hold one another, so that all later code may recurse over them.
func (v *verifier) measureType(t *ir.Type, above int, pos diag.Pos) int32 {
	if t.Pos.Line != 0 {
		pos = t.Pos
	}
	switch known := v.typeDepths[t.ID]; {
	case known < 0:
		diag.Failf(pos, "the type %s contains itself", t)
	case known > 0:
		return known
	}
	v.m.Meter.CheckNesting(above, pos)
	v.typeDepths[t.ID] = -1
	depth, unsized := int32(0), t.Kind <= ir.TokenKind || t.Kind == ir.FunctionKind || t.Opaque
	hold := func(inner *ir.Type) {
		depth = max(depth, v.measureType(inner, above+1, pos))
		unsized = unsized || t.Kind != ir.TargetKind && v.unsized[inner.ID]
	}
	switch t.Kind {
	case ir.ArrayKind, ir.VectorKind:
		hold(t.Elem)
	case ir.StructKind, ir.TargetKind:
		for _, field := range t.Fields {
			hold(field)
		}
	}
	v.m.Meter.CheckNesting(int(depth), pos)
	v.typeDepths[t.ID], v.unsized[t.ID] = depth+1, unsized
	return depth + 1
}

func (v *verifier) requireSized(user *ir.Value, t *ir.Type) {
	if int(t.ID) < len(v.unsized) && v.unsized[t.ID] {
		ir.Failf(user, "%s needs a type with a size, not %s", user.Op, t)
	}
}

func (v *verifier) checkGlobal(g *ir.Global) {
	checkListLengths(&g.Value)
	value := g.Initializer()
	if !g.Alias {
		v.checkPointee(&g.Value, &g.Value, g.ElemType)
	}
	switch {
	case value == nil && (g.Alias || g.Linkage != "" && g.Linkage != "extern_weak"):
		ir.Failf(&g.Value, "@%s needs an initializer", g.Name)
	case value == nil:
		return
	case !value.IsConstant():
		ir.Failf(&g.Value, "the initializer of @%s is not a constant", g.Name)
	case g.Alias && value.Type != g.Type, !g.Alias && value.Type != g.ElemType:
		ir.Failf(&g.Value, "the initializer of @%s has the wrong type, %s", g.Name, value.Type)
	case !g.Alias:
		v.requireSized(&g.Value, g.ElemType)
	}
	v.checkConstant(value, &g.Value, 0)
	for steps := 0; value != nil && value.AsGlobal() != nil && g.Alias && value.AsGlobal().Alias; steps++ {
		if value == &g.Value {
			ir.Failf(value, "the alias @%s names itself", g.Name)
		}
		v.m.Meter.CheckNesting(steps, g.Pos)
		value = value.AsGlobal().Initializer()
	}
}

// checkConstant checks the expressions within c, and returns their depth.
func (v *verifier) checkConstant(c, user *ir.Value, above int) int32 {
	switch {
	case c == nil || c.Op == ir.OpForward:
		ir.Failf(user, "an operand is missing")
	case c.IsErased():
		ir.Failf(user, "@%s is used but was removed", c.Name)
	case !c.IsConstant():
		ir.Failf(user, "a constant cannot hold a local value")
	case c.Op == ir.OpBlockAddress && (c.AsBlock().IsErased() || c.AsBlock().Func != user.Parent()):
		ir.Failf(user, "a block address names no block of this function")
	case c.Op == ir.OpInlineAsm && (user.Op != ir.OpCall || user.Callee() != c):
		ir.Failf(user, "inline assembly can only be called")
	case c.Op != ir.OpAggregate && !c.IsConstantExpr():
		return 0
	case v.constantDepths[c.ID] > 0:
		return v.constantDepths[c.ID]
	}
	v.m.Meter.CheckNesting(above, user.Pos)
	depth := int32(0)
	for _, operand := range c.Operands() {
		depth = max(depth, v.checkConstant(operand, user, above+1))
	}
	v.m.Meter.CheckNesting(int(depth), user.Pos)
	if c.Op == ir.OpAggregate {
		checkAggregate(c, user)
	} else {
		if c.Pos.Line == 0 {
			c.Pos = user.Pos
		}
		v.checkOperation(c)
	}
	v.constantDepths[c.ID] = depth + 1
	return depth + 1
}

func checkAggregate(c, user *ir.Value) {
	if c.NumOperands() != c.Type.NumMembers() {
		ir.Failf(user, "a constant of type %s has %d members", c.Type, c.NumOperands())
	}
	for i, member := range c.Operands() {
		if member.Type != c.Type.Member(i) {
			ir.Failf(user, "member %d of a constant of type %s has type %s", i, c.Type, member.Type)
		}
	}
}

func (v *verifier) checkSignature(f *ir.Function) {
	checkListLengths(&f.Value)
	if result := f.Result(); result == ir.Label || result == ir.MetadataType || result.Kind == ir.FunctionKind {
		ir.Failf(&f.Value, "a function cannot return %s", result)
	}
	for _, t := range f.ElemType.Fields {
		if t == ir.Void || t == ir.Label || t.Kind == ir.FunctionKind || (t == ir.MetadataType || t == ir.Token) && f.Intrinsic == "" {
			ir.Failf(&f.Value, "@%s cannot take a parameter of type %s", f.Name, t)
		}
	}
	if f.IsDeclaration() && f.Linkage != "" && f.Linkage != "extern_weak" {
		ir.Failf(&f.Value, "@%s has %s linkage, so it needs a body", f.Name, f.Linkage)
	}
	if (f.Intrinsic != "" || f.IntrinsicID != intrinsic.None && f.IsDeclaration()) && f.HasUses() {
		checkIntrinsic(f)
	}
}

// longestList bounds the lists that passes search from their start.
const longestList = 256

func checkListLengths(v *ir.Value) {
	longest := max(len(v.Attached), len(v.Attrs.Function()))
	for i := 0; v.Attrs != nil && i < len(v.Attrs.Params); i++ {
		longest = max(longest, len(v.Attrs.Params[i]))
	}
	if longest > longestList {
		ir.Failf(v, "this has %d attributes or attachments in one list, and at most %d are supported", longest, longestList)
	}
}
