// Package prepare turns a module into one that LLVM 3.7, and so DXIL, can hold.
//
//	%v = load float, ptr addrspace(3) @g, align 4, !noundef !0
//	%n = fneg reassoc nnan float %v
//
// becomes
//
//	%v = load float, float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @g, i32 0, i32 0), align 4
//	%n = fsub nnan float -0.0, %v
//
// Hints that 3.7 lacks are dropped. What has a meaning of its own, such as
// atomicrmw fadd, is left for bitcode.WriteDXIL to refuse.
package prepare

import (
	"math"
	"strings"

	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/ir"
)

// Module changes m in place, and reports whether it dropped debug information.
// A module with typed pointers keeps its types.
func Module(m *ir.Module) (droppedDebugInfo bool) {
	droppedDebugInfo = stripNamedMetadata(m)
	attrs := newAttrFilter(m)
	for _, g := range m.Globals() {
		downgradeSymbol(&g.Symbol)
		g.Attrs, g.Attached = nil, nil
	}
	for _, f := range m.Functions() {
		if isHint(f) {
			eraseWithCalls(f)
		}
	}
	for _, f := range m.Functions() {
		downgradeSymbol(&f.Symbol)
		f.Attrs = attrs.filter(f.Attrs)
		stripAttachments(&f.Value)
		for v := range f.Instructions() {
			if v.Attrs != nil {
				v.Attrs = attrs.filter(v.Attrs)
			}
			downgradeInstruction(m, v)
		}
	}
	retype(m)
	m.Splats = false
	return droppedDebugInfo
}

func downgradeSymbol(s *ir.Symbol) {
	s.Preemption, s.Partition = "", ""
	if s.UnnamedAddr == "local_unnamed_addr" {
		s.UnnamedAddr = ""
	}
}

// isHint reports whether calls of f only inform an optimizer or debugger, in a way that DXIL cannot.
func isHint(f *ir.Function) bool {
	switch f.Intrinsic {
	case "llvm.lifetime.start", "llvm.lifetime.end":
		return f.Name != f.Intrinsic && f.Result() == ir.Void // those of 3.7 have no suffix
	case "llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.sideeffect", "llvm.donothing":
		return f.Result() == ir.Void
	}
	return strings.HasPrefix(f.Intrinsic, "llvm.dbg.") && f.Result() == ir.Void
}

func eraseWithCalls(f *ir.Function) {
	for _, call := range f.Calls() {
		call.Erase()
	}
	if !f.HasUses() {
		f.Erase()
	}
}

func downgradeInstruction(m *ir.Module, v *ir.Value) {
	v.SetDebugRecords(nil)
	if v.Attached != nil {
		stripAttachments(v)
	}
	switch v.Op {
	case ir.OpFreeze:
		frozen := v.Operand(0)
		if frozen.IsUndefined() || frozen == v { // only dead code can freeze itself
			frozen = m.Zero(v.Type)
		}
		v.ReplaceWith(frozen)
	case ir.OpFNeg:
		v.AddOperand(v.Operand(0))
		v.SetOperand(0, negativeZero(m, v))
		v.Op = ir.OpFSub
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		if v.Align >= m.Layout().StoreSize(v.AccessType()) {
			v.Align = 0
		}
	}
	// The whole system holds any narrower scope.
	if v.Ordering != ir.NotAtomic && v.SyncScope() != "singlethread" {
		v.SetSyncScope("")
	}
	downgradeFlags(v)
}

func negativeZero(m *ir.Module, v *ir.Value) *ir.Value {
	if v.Type.Scalar().Bits > 64 {
		ir.Failf(v, "DXIL has no type %s", v.Type)
	}
	return m.Float(v.Type, math.Copysign(0, -1))
}

// unsafeAlgebra is what fast meant in 3.7. HLSL's arithmetic has these flags, but not contract.
const unsafeAlgebra = ir.Reassoc | ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros | ir.AllowReciprocal

func downgradeFlags(v *ir.Value) {
	if v.Flags == 0 {
		return
	}
	allowed := bitcode.DXILFlags(v.Op)
	if allowed&ir.NoNaNs != 0 && v.Flags&unsafeAlgebra == unsafeAlgebra {
		v.Flags = ir.Fast
	} else {
		v.Flags &= allowed
	}
}
