package text

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
)

// body is the function being written, as lines.
type body struct {
	statement.Expressions
	function *ir.Function
	lines    []line
	// pos and calls are those of the statement being written, for its lines.
	pos   diag.Pos
	calls map[string]diag.Pos
	// hoisted declares the variables, at the top of the function.
	hoisted []line
	// values is indexed by ID, and repeated by a block's.
	values   []valueState
	repeated []bool
	// scopes says which scopes are still open, and scope is the innermost.
	scopes       []bool
	scope, depth int
	// locals has the names of the source that the function has taken.
	locals map[string]bool
	// switches counts those that are open.
	switches int
}

type valueState struct {
	name string
	// isVariable says that the value is declared at the top of the function.
	isVariable  bool
	line, scope int32
	// spelling stands for a value that needs no let.
	spelling *expression
}

func (w *writer) startBody(f *ir.Function) (statements []*statement.Statement) {
	// The passes have left many IDs unused, and each would take room in the tables.
	f.Renumber()
	tree := statement.Build(f)
	w.body = body{
		Expressions: statement.ChooseExpressions(f, language{w.keepsNames}), function: f,
		values: make([]valueState, f.NumValues()), repeated: tree.Repeated, scopes: []bool{true}, depth: 1, locals: map[string]bool{},
	}
	return tree.Body
}

// functionName writes a function that a pass has added, on its first call.
func (w *writer) functionName(f *ir.Function) string {
	if name, isWritten := w.functions[f]; isWritten && name == "" {
		w.failf("WGSL has no recursion")
	} else if isWritten {
		return name
	}
	w.functions[f] = ""
	caller, call, name := w.body, w.current, w.Identifier(f.Name)
	statements := w.startBody(f)
	parameters := make([]string, len(f.Params))
	for i, param := range f.Params {
		// A parameter may hide a local of the caller.
		w.values[param.ID].name = param.Name
		if !caller.locals[param.Name] || slices.ContainsFunc(f.Params[:i], func(other *ir.Value) bool { return other.Name == param.Name }) {
			w.values[param.ID].name = w.Local(param)
		}
		parameters[i] = w.values[param.ID].name + ": " + w.typeName(param.Type)
	}
	signature := "fn " + name + "(" + strings.Join(parameters, ", ") + ")"
	if f.Result() != ir.Void {
		signature += " -> " + w.valueType(f.Result())
	}
	w.statements(statements)
	w.addHelper(slices.Concat(w.functionParts(signature)...)...)
	for _, value := range w.values {
		if !caller.locals[value.name] {
			w.Release(value.name)
		}
	}
	w.body, w.current, w.functions[f] = caller, call, name
	return name
}

// functionParts returns the lines of the current function.
func (w *writer) functionParts(signature string) [][]line {
	pos := w.function.Pos
	return [][]line{{{text: signature + " {", pos: pos}}, w.hoisted, w.lines, {{text: "}", pos: pos}}}
}

// language is what package statement needs to know of WGSL.
type language struct{ keepsNames bool }

func (language) ReadsMemory(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpLoad:
		return !IsReadOnly(v.Pointer())
	case v.IntrinsicID() == intrinsic.LoadLevel:
		return !isReadOnlyHandle(v.Operand(0))
	}
	return ReadsThroughCall(v)
}

// ReadsThroughCall reports whether v calls a function of the module whose result depends on more than its arguments.
func ReadsThroughCall(v *ir.Value) bool {
	callee := v.CalledFunction()
	return callee != nil && !callee.IsDeclaration() && callee.Attrs.Function().Get("memory") != "none"
}

// MayInline is false for what works with other threads, and for an override, which would make its users constant expressions.
// The result of a compare-exchange has a type that no variable can have, so it is taken apart on the spot.
// A variable of the source keeps its line, unless that would only be copied to the same variable.
func (l language) MayInline(v *ir.Value) bool {
	if user := v.SoleUser(); l.isVariable(v) && (user.Op != ir.OpPhi || LocalName(user) != LocalName(v)) {
		return false
	}
	id := v.IntrinsicID()
	isNearby := v.Op != ir.OpExtractValue || v.SoleUser().Op != ir.OpPhi
	return !id.Has(intrinsic.Convergent) && id != intrinsic.SpecConstant && v.Op != ir.OpFreeze && isNearby
}

func (l language) IsSpelledInPlace(v *ir.Value) bool { return isSpelledInPlace(v) && !l.isVariable(v) }

func (l language) isVariable(v *ir.Value) bool {
	return l.keepsNames && LocalName(v) != "" && !v.Type.IsPointer() && v.Type.Kind != ir.TargetKind
}

func isSpelledInPlace(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad:
		return v.Pointer().Type.AddrSpace == shader.InputSpace && hasConstantPath(v.Pointer())
	case ir.OpExtractElement:
		vector := v.Operand(0)
		return v.Operand(1).Op == ir.OpInt && vector.SoleUser() == nil && vector.Op != ir.OpPhi
	}
	id := v.IntrinsicID()
	isMark := id == intrinsic.SelectionMerge || id == intrinsic.LoopMerge || id == intrinsic.Break
	return isMark || v.Type.IsPointer() || v.Type.Kind == ir.TargetKind
}

func hasConstantPath(pointer *ir.Value) bool {
	if pointer.Op != ir.OpGEP {
		return pointer.Op == ir.OpGlobal
	}
	for _, operand := range pointer.Operands() {
		if operand.IsLocal() {
			return false
		}
	}
	return true
}
