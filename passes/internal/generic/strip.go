package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

func isConvergenceIntrinsic(f *ir.Function) bool {
	return f.IntrinsicID != intrinsic.None && f.Result() == ir.Token
}

// stripDebug drops debug info, and says so once.
func stripDebug(c *pass.Context) {
	m := c.Module
	found := m.Named("llvm.dbg.cu") != nil
	m.SetNamed("llvm.dbg.cu")
	m.SetNamed("llvm.module.flags", slices.DeleteFunc(slices.Clone(m.Named("llvm.module.flags")), func(flag *ir.Metadata) bool {
		key := flag.At(1).Str()
		return key == "Debug Info Version" || key == "Dwarf Version" || key == "CodeView" || key == "debug-info-assignment-tracking"
	})...)
	for _, g := range m.Globals() {
		stripDebugAttachments(m, &g.Value)
	}
	for _, f := range m.Functions() {
		stripDebugAttachments(m, &f.Value)
		if f.IntrinsicID.Has(intrinsic.Debug) {
			eraseWithCalls(f)
		}
		for v := range f.Instructions() {
			v.SetDebugRecords(nil)
			stripDebugAttachments(m, v)
		}
	}
	if found {
		c.Notef(nil, "debug info was dropped")
	}
}

func isDebugNode(md *ir.Metadata) bool { return md != nil && md.Form == ir.MDSpecial }

func stripDebugAttachments(m *ir.Module, v *ir.Value) {
	if len(v.Attached) == 1 && isDebugNode(v.Attached[0].Node) {
		v.Attached = nil
	}
	for _, attached := range v.Attached {
		switch {
		case isDebugNode(attached.Node):
			v.SetMetadata(attached.Kind, nil)
		case attached.Kind == "llvm.loop" && slices.ContainsFunc(attached.Node.Ops, isDebugNode):
			loop := m.MDTuple(slices.DeleteFunc(slices.Clone(attached.Node.Ops), isDebugNode)...)
			if loop.Len() < 2 {
				loop = nil
			} else {
				loop.Ops[0], loop.Distinct = loop, true
			}
			v.SetMetadata(attached.Kind, loop)
		}
	}
}

// stripHints drops the calls that only advise an optimiser.
func stripHints(c *pass.Context) {
	if !c.BoolOption("keep-convergence") {
		StripConvergence(c.Module)
	}
	for _, f := range c.Module.Functions() {
		// No shader can trap. Unoptimised code has one where a function ends without returning its value.
		if f.IntrinsicID.Has(intrinsic.Hint) || f.IntrinsicID == intrinsic.Trap {
			eraseWithCalls(f)
		}
	}
}

// StripConvergence drops convergence tokens and the bundles that carry them.
func StripConvergence(m *ir.Module) {
	for _, f := range m.Functions() {
		if !isConvergenceIntrinsic(f) {
			continue
		}
		for _, token := range f.Calls() {
			for _, user := range token.Users() {
				user.DropBundles()
			}
		}
		eraseWithCalls(f)
	}
}

func eraseWithCalls(f *ir.Function) {
	var operands []*ir.Value
	for _, call := range f.Calls() {
		if call.HasUses() {
			call.ReplaceUses(f.Module.Poison(call.Type))
		}
		operands = call.AppendOperands(operands)
		call.Erase()
	}
	for _, operand := range operands {
		operand.EraseIfDead()
	}
	if !f.HasUses() {
		f.Erase()
	}
}
