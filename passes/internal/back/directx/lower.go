package directx

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// lowerOps is dxil-op-lower. It turns each intrinsic into DXIL operations on
// scalars, and removes the vectors and handle types around them.
//
//	%s = call float @llvm.sin.f32(float %x)
//
//	%s = call float @dx.op.unary.f32(i32 13, float %x)
func lowerOps(c *pass.Context) {
	m := c.Module
	if isLowered(c) {
		return
	}
	removeHandleGlobals(m)
	l := lowerer{description: keep(c), m: m, intrinsics: make([]*lowering, m.NumConstants())}
	for _, f := range m.Functions() {
		l.intrinsics[f.ID] = findLowering(f.IntrinsicID)
	}
	for _, f := range m.Definitions() {
		l.lowerFunction(f)
	}
	removeLeftovers(m)
	l.isLowered = true
	owned := shader.Of(m)
	owned.Rules.InterfaceIsDeclared = false
	owned.Resources = slices.DeleteFunc(owned.Resources, func(r *shader.Resource) bool { return r.Role == shader.Heap })
	for _, entry := range l.Entries {
		traceInputs(entry)
	}
	l.updateFlags(m)
	if m.Named("dx.entryPoints") != nil {
		l.writeMetadata(m)
	}
}

// isLowered reports whether dxil-op-lower has run, in this call or before the module was printed.
func isLowered(c *pass.Context) bool {
	s := pass.Shared[description](c)
	if s.isKept {
		return s.isLowered
	}
	return hasOperations(c.Module)
}

// lowerer is one run of lowerOps.
type lowerer struct {
	*description
	m *ir.Module
	// intrinsics is indexed by the ID of a function.
	intrinsics []*lowering
	// declared is indexed by code, and then searched for the overload.
	declared       [dxil.NumCodes][]overload
	breakCondition *ir.Global

	// stage, handles and nonUniform are of the current function, the last two by the ID of a value.
	stage      shader.Stage
	handles    []boundHandle
	nonUniform []bool
	// call is being lowered, and b builds in front of it.
	call *ir.Value
	b    *ir.Builder
}

// lowering says how to lower an intrinsic: by a method, or else straight to op.
type lowering struct {
	op        *dxil.Op
	constants []int
	lower     func(*lowerer)
}

func findLowering(id intrinsic.ID) *lowering {
	if id == intrinsic.None {
		return nil
	}
	if id.Has(intrinsic.Texture) {
		return textureLowering(id)
	}
	for i := range methods {
		if row := &methods[i]; row.id == id {
			return &lowering{op: dxil.Lookup(row.code), lower: row.lower}
		}
	}
	if op, constants := dxil.ForIntrinsic(id); op != nil {
		return &lowering{op: op, constants: constants}
	}
	return nil
}

// intrinsicOp returns the main operation that an intrinsic will become, or nil.
func intrinsicOp(id intrinsic.ID) *dxil.Op {
	if found := findLowering(id); found != nil {
		return found.op
	}
	return nil
}

func (l *lowerer) lowerFunction(f *ir.Function) {
	cfg.RemoveUnreachable(f)
	// From here on, IDs give the order of the instructions, which replacement.spread needs.
	f.Renumber()
	l.stage = l.Stage
	if entry := l.EntryOf(f); entry != nil {
		l.stage = entry.Stage
		l.lowerTransfers(entry)
	}
	bindings := l.createHandles(f)
	for v := range f.Instructions() {
		if op := dxil.Called(v); op != nil && op.Missing(l.Model, l.stage) != "" {
			ir.Failf(v, "%s", op.Missing(l.Model, l.stage))
		}
		callee := v.CalledFunction()
		if callee != nil && strings.HasPrefix(callee.Intrinsic, "llvm.") && !handle.IsSource(v) {
			l.start(v)
			l.lowerCall(l.intrinsics[callee.ID])
		}
	}
	for _, call := range bindings {
		for use := range call.Uses() {
			ir.Failf(use.User, "a handle must go straight from its binding to a resource operation; "+
				"run the passes that forward handles first")
		}
		call.Erase()
	}
	removeGlue(f)
}

func (l *lowerer) start(call *ir.Value) { l.call, l.b = call, ir.Before(call) }

func (l *lowerer) lowerCall(how *lowering) {
	id := l.call.IntrinsicID()
	switch {
	case id.Has(intrinsic.Hint | intrinsic.Debug):
		l.call.Erase()
	case id == intrinsic.LoadInput || id == intrinsic.StoreOutput:
		ir.Failf(l.call, "only the entry point of a vertex or pixel shader can have inputs and outputs; this is a %s shader", l.stage)
	case id == intrinsic.None:
		ir.Failf(l.call, "%s", intrinsic.Unknown(l.call.Intrinsic()))
	case how == nil:
		ir.Failf(l.call, "DXIL has no operation for %s", l.call.Intrinsic())
	case how.lower != nil:
		how.lower(l)
	default:
		l.lowerDirectly(how)
	}
}

func (l *lowerer) lowerDirectly(how *lowering) {
	var buffer [dxil.MaxArgs]*ir.Value
	args := append(buffer[:0], l.m.I32(int(how.op.Code)))
	for i := range l.call.NumArgs() {
		args = append(args, l.call.Operand(i))
	}
	constantOperands := how.op.Operands[len(how.op.Operands)-len(how.constants):]
	for i, n := range how.constants {
		args = append(args, l.m.Int(constantOperands[i].Type.In(l.m, nil), int64(n)))
	}
	overload := how.op.OverloadFor(l.call.Type, args[1:])
	result := l.callOperation(how.op, l.declare(how.op, overload), args)
	switch {
	case result.Type.Kind == ir.StructKind:
		l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(result, i) })
	case how.op.Code == dxil.Countbits && l.call.Type.IsInt():
		l.finish(l.b.Resize(result, l.call.Type, false))
	default:
		l.finish(result)
	}
}

// finish replaces the current call with one value.
func (l *lowerer) finish(result *ir.Value) {
	if result.Type != l.call.Type {
		ir.Failf(l.call, "%s gives %s, not %s", l.call.Intrinsic(), result.Type, l.call.Type)
	}
	l.call.ReplaceWith(result)
}

// removeLeftovers erases the declarations of intrinsics and operations, and the variables, that nothing uses now.
func removeLeftovers(m *ir.Module) {
	for _, f := range m.Functions() {
		if f.Intrinsic != "" && !f.HasUses() {
			f.Erase()
		}
	}
	for _, name := range [...]string{"llvm.used", "llvm.compiler.used"} {
		if list := m.Lookup(name); list != nil && list.Op == ir.OpGlobal && !list.HasUses() {
			list.AsGlobal().Erase()
		}
	}
	for _, g := range m.Globals() {
		if g.IsInternal() && !g.HasUses() {
			g.Erase()
		}
	}
}
