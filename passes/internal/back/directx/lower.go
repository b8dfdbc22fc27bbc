package directx

import (
	"fmt"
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
	if s := pass.Shared[description](c); s.isKept && s.isLowered || !s.isKept && hasOperations(m) {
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
	for _, entry := range l.Entries {
		traceInputs(entry)
	}
	if l.updateFlags(m); m.Named("dx.entryPoints") != nil {
		l.writeMetadata(m)
	}
}

// lowerer is one run of lowerOps.
type lowerer struct {
	*description
	m *ir.Module
	// intrinsics is indexed by the ID of a function.
	intrinsics []*lowering
	// declared is indexed by code, and then searched for the overload.
	declared       [dxil.StartInstanceLocation + 1][]overload
	breakCondition *ir.Global

	// stage, handles and nonUniform are of the current function, the last two by the ID of a value.
	stage      shader.Stage
	handles    []boundHandle
	nonUniform []bool
	// call is being lowered, and b builds in front of it.
	call *ir.Value
	b    *ir.Builder
}

type overload struct {
	t        *ir.Type
	function *ir.Function
}

// lowering says how to lower one: by a method, or else straight to op.
type lowering struct {
	op        *dxil.Op
	constants []int
	lower     func(*lowerer)
}

func findLowering(id intrinsic.ID) *lowering {
	if id == intrinsic.None {
		return nil
	} else if id.Has(intrinsic.Texture) {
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
	l.stage = l.Stage
	if entry := l.EntryOf(f); entry != nil {
		l.stage = entry.Stage
		l.lowerTransfers(entry)
	}
	bindings := l.createHandles(f)
	for v := range f.Instructions() {
		if callee := v.CalledFunction(); callee != nil && strings.HasPrefix(callee.Intrinsic, "llvm.") && !handle.IsBindingFunction(callee) {
			l.start(v)
			l.lowerCall(l.intrinsics[callee.ID])
		}
	}
	for _, call := range bindings {
		for use := range call.Uses() {
			ir.Failf(use.User, "a handle must go straight from its binding to a resource operation; run the passes that forward handles first")
		}
		call.Erase()
	}
	removeGlue(f)
}

func (l *lowerer) start(call *ir.Value) { l.call, l.b = call, ir.Before(call) }

func (l *lowerer) lowerCall(how *lowering) {
	switch id := l.call.IntrinsicID(); {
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
	var buffer [8]*ir.Value
	operands := buffer[:0]
	for i := range l.call.NumArgs() {
		operands = append(operands, l.call.Operand(i))
	}
	for _, n := range how.constants {
		t := ir.I32
		if how.op.Shape[1+len(operands)] == 'b' {
			t = ir.I8
		}
		operands = append(operands, l.m.Int(t, int64(n)))
	}
	result := l.emitOp(how.op, how.op.OverloadFor(l.call.Type, operands), operands)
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

// emit calls an operation. t is its overload, or nil.
func (l *lowerer) emit(code dxil.Code, t *ir.Type, operands ...*ir.Value) *ir.Value {
	return l.emitOp(dxil.Lookup(code), t, operands)
}

func (l *lowerer) emitOp(op *dxil.Op, t *ir.Type, operands []*ir.Value) *ir.Value {
	if why := op.Missing(l.Model, l.stage); why != "" {
		ir.Failf(l.call, "%s", why)
	}
	f := l.declare(op, t)
	for i, operand := range operands {
		if wanted := f.ElemType.Fields[1+i]; operand.Type != wanted {
			ir.Failf(l.call, "the DXIL operation %s takes %s where this call has %s", op.Name, wanted, operand.Type)
		}
	}
	var buffer [11]*ir.Value
	call := l.b.Call(f, append(append(buffer[:0], l.m.I32(int(op.Code))), operands...)...)
	// An operation has no fast-math flags: it is fast unless it is marked.
	if op.Traits&dxil.Pure != 0 && call.Type.IsFloat() && l.call.Type.IsFloat() && op.Shape[1] == 'o' && l.call.Flags&ir.Fast == 0 {
		call.SetMetadata("dx.precise", l.m.MDTuple(l.m.MDInt(1)))
	}
	return call
}

func (l *lowerer) declare(op *dxil.Op, t *ir.Type) *ir.Function {
	for _, known := range l.declared[op.Code] {
		if known.t == t {
			return known.function
		}
	}
	if types := op.OverloadTypes(); t != nil && !slices.Contains(types, t) {
		ir.Failf(l.call, "the DXIL operation %s has no form for %s, only for %s", op.Name, t, strings.Trim(fmt.Sprint(types), "[]"))
	}
	f := op.Declare(l.m, t)
	l.declared[op.Code] = append(l.declared[op.Code], overload{t, f})
	return f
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
