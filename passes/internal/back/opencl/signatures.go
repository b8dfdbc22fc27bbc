package opencl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/verify"
)

// restoreSignatures undoes a step of LLVM's SPIR-V back end, which passes an i32 in place of each aggregate.
//
//	define float @f(i32 %pair)                             define float @f({ i32, float } %pair)
//	  %x = call float @llvm.spv.extractv(%pair, 1)    =>     %x = extractvalue { i32, float } %pair, 1
//	!{!"f", !{i32 0, { i32, float } zeroinitializer}}
func restoreSignatures(c *pass.Context) {
	m := c.Module
	entries := m.Named("spv.cloned_funcs")
	if entries == nil {
		return
	}
	m.SetNamed("spv.cloned_funcs")
	retyped := dropTypeHints(m)
	for _, entry := range entries {
		if f := m.Function(entry.At(0).Str()); f != nil {
			retyped = restoreSignature(f, entry.Ops[1:], retyped)
		}
	}
	for len(retyped) > 0 {
		v := retyped[len(retyped)-1]
		retyped = retyped[:len(retyped)-1]
		for _, user := range v.Users() {
			if !user.IsErased() && user.IsInstruction() {
				retyped = adoptType(user, v, retyped)
			}
		}
	}
	// Metadata that does not fit the code is the input's fault, so it must not reach the runner's check.
	verify.Module(m)
}

// dropTypeHints erases the calls that tell the back end about types, and returns the aggregate constants among them.
func dropTypeHints(m *ir.Module) (constants []*ir.Value) {
	for _, f := range m.Functions() {
		for _, call := range f.Calls() {
			switch f.Intrinsic {
			case "llvm.spv.assign.type", "llvm.spv.assign.ptr.type", "llvm.spv.assign.name":
				if call.Type == ir.Void {
					call.Erase()
				}
			case "llvm.spv.track.constant":
				if value := call.Operand(max(call.NumArgs()-1, 0)).AsMetadata().Value(); value != nil && value.IsConstant() {
					// A constant keeps no list of uses, so a freeze carries it to its users.
					stand, composite := ir.Before(call).Emit(ir.OpFreeze, value.Type, value), call.Operand(0)
					call.ReplaceWith(stand)
					if composite.Intrinsic() == "llvm.spv.const.composite" && !composite.HasUses() {
						composite.Erase()
					}
					constants = append(constants, stand)
				}
			}
		}
	}
	return constants
}

// restoreSignature applies pairs of a position, -1 for the result, and a constant of the original type.
func restoreSignature(f *ir.Function, changes []*ir.Metadata, retyped []*ir.Value) []*ir.Value {
	m, result, params := f.Module, f.Result(), slices.Clone(f.ElemType.Fields)
	for _, change := range changes {
		at, ok := change.At(0).Int()
		sample := change.At(1).Value()
		switch {
		case !ok || sample == nil || at < -1 || at >= int64(len(params)):
			diag.Failf(f.Pos, "an entry of !spv.cloned_funcs for @%s must be a position in its signature and a constant", f.Name)
		case at == -1:
			result = sample.Type
		default:
			params[at], f.Params[at].Type, retyped = sample.Type, sample.Type, append(retyped, f.Params[at])
		}
	}
	f.ElemType = m.FunctionOf(result, params, f.ElemType.Variadic)
	f.Type = m.PointerTo(f.ElemType, f.Type.AddrSpace)
	for _, call := range f.Users() {
		if call.Op == ir.OpCall && call.Callee() == &f.Value {
			call.ElemType, call.Type, retyped = f.ElemType, result, append(retyped, call)
		}
	}
	return retyped
}

// adoptType adapts user to the aggregate v, and adds it to retyped if its own type changes.
func adoptType(user, v *ir.Value, retyped []*ir.Value) []*ir.Value {
	name := user.Intrinsic()
	switch {
	case !v.Type.IsAggregate():
	case (name == "llvm.spv.extractv" || name == "llvm.spv.insertv") && user.Operand(0) == v:
		return append(retyped, restoreMemberAccess(user, name == "llvm.spv.insertv"))
	case (user.Op == ir.OpPhi || user.Op == ir.OpSelect) && user.Type == ir.I32:
		user.Type = v.Type
		return append(retyped, user)
	}
	return retyped
}

func restoreMemberAccess(call *ir.Value, inserts bool) *ir.Value {
	args, op, count := call.Args(), ir.OpExtractValue, 1
	if inserts {
		op, count = ir.OpInsertValue, min(2, len(args))
	}
	var path []int
	for _, index := range args[count:] {
		if index.Op != ir.OpInt {
			ir.Failf(call, "the indices of %s must be constants", call.Intrinsic())
		}
		path = append(path, int(index.Bits))
	}
	t := ir.MemberType(args[0].Type, path)
	if t == nil || path == nil {
		ir.Failf(call, "the indices do not fit %s", args[0].Type)
	} else if inserts {
		t = args[0].Type
	}
	access := ir.Before(call).Emit(op, t, args[:count]...)
	access.SetIndices(path...)
	call.ReplaceWith(access)
	return access
}
