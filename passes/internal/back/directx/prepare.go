package directx

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/directx/check"
	"github.com/gpulower/gpulower/passes/internal/back/directx/prepare"
)

const (
	// Without native 16-bit types, every narrow type takes a word.
	nativeLayout           = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
	minimumPrecisionLayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
)

// prepareModule is dxil-prepare. It leaves the module as LLVM 3.7 would have it, and
// picks a value or an exit wherever the IR leaves that open and DXIL does not.
//
//	%y = fadd nnan float %x, poison
//	unreachable
//
//	%y = fadd nnan float %x, 0.0
//	ret void
func prepareModule(c *pass.Context) {
	m, s := c.Module, pass.Shared[description](c)
	if m.Named("dx.entryPoints") != nil && m.Triple != shader.FinishedTriple && hasOperations(m) {
		s = describe(c)
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			define(v)
		}
	}
	isLibrary := s.Stage == shader.Library && s.isLowered && s.Symbols == nil
	if isLibrary {
		removeIdleConstructors(m)
	}
	droppedDebugInfo := prepare.Module(m)
	if droppedDebugInfo {
		c.Notef(nil, "debug info is dropped")
	}
	if !s.isLowered || m.Named("dx.entryPoints") == nil {
		if m.Named("dx.resources") != nil {
			c.Warnf(nil, "the resources in the metadata get their types only after dxil-op-lower, so this is not valid DXIL")
		}
		return
	}
	if isLibrary {
		s.raiseValidator(c, 8, "the oldest whose description of a library is supported")
		s.bindThroughSymbols(m)
		s.updateFlags(m)
	}
	// The symbols of resources are pointers, and have lost their types.
	s.writeMetadata(m)
	m.SetNamed("llvm.module.flags")
	s.serializeRootSignature(c)
	m.Triple, m.DataLayout = shader.FinishedTriple, minimumPrecisionLayout
	// LLVM 3.7 does not know this line.
	m.SourceFilename = ""
	if s.Native16 {
		m.DataLayout = nativeLayout
	}
}

func define(v *ir.Value) {
	f := v.Parent()
	switch v.Op {
	case ir.OpPhi, ir.OpCall:
	case ir.OpUnreachable:
		if f.Result() == ir.Void {
			ir.Before(v).Ret()
		} else {
			ir.Before(v).Ret(f.Module.Zero(f.Result()))
		}
		v.Erase()
	default:
		for i, operand := range v.Operands() {
			if !operand.IsUndefined() || !operand.Type.IsInt() && !operand.Type.IsFloat() {
				continue
			}
			isDivisor := i == 1 && v.Op >= ir.OpUDiv && v.Op <= ir.OpSRem
			if isDivisor {
				v.SetOperand(i, f.Module.Int(operand.Type, 1))
			} else {
				v.SetOperand(i, f.Module.Zero(operand.Type))
			}
		}
	}
}

// checkRules is dxil-check. It changes nothing.
func checkRules(c *pass.Context) {
	s := keep(c)
	c.Features = nil
	for _, feature := range s.Flags.Features() {
		c.Features = append(c.Features, feature.Name)
	}
	s.lowerValidator(c)
	check.Module(c.Module, &s.Shader)
	// A source that has 16-bit values without the flag has asked for minimum precision by name.
	if s.Flags&dxil.LowPrecisionPresent != 0 && !s.Native16 && !shader.Of(c.Module).Rules.NamesAreTheSources {
		c.Warnf(nil, "without shader model 6.2 and the module flag dx.nativelowprec, a device may compute 16-bit values in 32 bits")
	}
}
