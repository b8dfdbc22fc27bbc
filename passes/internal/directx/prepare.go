package directx

import (
	"github.com/gpulower/gpulower/internal/dxcheck"
	"github.com/gpulower/gpulower/internal/dxil"
	"github.com/gpulower/gpulower/internal/dxprepare"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

const (
	finishedTriple = "dxil-ms-dx"
	// Without native 16-bit types, every narrow type takes a word.
	nativeLayout           = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
	minimumPrecisionLayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
)

// prepare is dxil-prepare. It leaves the module as LLVM 3.7 would have it, and
// picks a value or an exit wherever the IR leaves that open and DXIL does not.
//
//	%y = fadd nnan float %x, poison
//	unreachable
//
//	%y = fadd nnan float %x, 0.0
//	ret void
func prepare(c *pass.Context) {
	m, s := c.Module, keep(c)
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			define(v)
		}
	}
	dxprepare.Module(m)
	if m.Named("dx.entryPoints") == nil {
		return
	}
	s.typeResourceSymbols(m)
	m.SetNamed("llvm.module.flags")
	if m.Triple, m.DataLayout = finishedTriple, minimumPrecisionLayout; s.Native16 {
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
			if isDivisor := i == 1 && v.Op >= ir.OpUDiv && v.Op <= ir.OpSRem; isDivisor {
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
	if s.Stage == dxil.Library {
		c.Warnf(nil, "the validator would refuse this library: it binds resources as a single shader does, and its rules are not checked")
		return
	}
	entry := s.soleEntry()
	dxcheck.Module(c.Module, &s.Shader, entry)
	if s.Flags&dxil.LowPrecisionPresent != 0 && !s.Native16 {
		c.Warnf(&entry.Function.Value, "without shader model 6.2 and the module flag dx.nativelowprec, a device may compute 16-bit values in 32 bits")
	}
}
