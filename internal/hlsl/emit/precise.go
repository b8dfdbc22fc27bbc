package emit

import (
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// keepPrecise takes the fast-math flags off all that a precise value is computed from.
func (e *emitter) keepPrecise() {
	if e.precise == nil {
		return
	}
	seen, work := map[*ir.Value]bool{}, e.precise
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] || v.IsLiteral() || v.Op == ir.OpFunction {
			continue
		}
		seen[v] = true
		v.Flags &^= ir.Fast
		work = v.AppendOperands(work)
		// What is loaded comes from all that is stored in its variable.
		for use := range v.Uses() {
			if v.Type.IsPointer() && use.User.Op != ir.OpLoad {
				work = append(work, use.User)
			}
		}
	}
}

func (e *emitter) markPrecise(v value) {
	if v.ir != nil {
		e.precise = append(e.precise, v.ir)
	}
	for _, part := range v.parts {
		e.markPrecise(part)
	}
}

// notePrecise marks a value that is stored in something precise, or else those of its fields that are.
func (e *emitter) notePrecise(v value, t *types.Type, isPrecise bool) {
	switch {
	case !e.program.HasPrecise:
	case isPrecise:
		e.markPrecise(v)
	case t.IsAggregate():
		for i, part := range v.parts {
			e.notePrecise(part, t.Part(i), t.Kind == types.StructKind && t.Record.Fields[i].IsPrecise)
		}
	}
}

// isPrecise reports whether an expression is a part of something precise.
func isPrecise(x *tree.Expr) bool {
	for ; x.Op == tree.Field || x.Op == tree.Element || x.Op == tree.Swizzle; x = x.X {
		if x.Op == tree.Field && x.X.Type.Record.Fields[x.Index].IsPrecise {
			return true
		}
	}
	return x.Op == tree.Name && x.Variable.IsPrecise
}
