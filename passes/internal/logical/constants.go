package logical

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// expandConstants removes the constant expressions that are no addresses, since SPIR-V has none.
//
//	store <2 x i32> bitcast (double 2.0 to <2 x i32>), ptr %p   =>   %v = bitcast double 2.0 to <2 x i32>
//	                                                                 store <2 x i32> %v, ptr %p
//
// In an initializer, a bitcast is folded.
func expandConstants(c *pass.Context) {
	m := c.Module
	for _, g := range m.Globals() {
		if literal := foldBitCast(m, g.Initializer()); literal != nil {
			g.SetInitializer(literal)
		}
	}
	var work []*ir.Value
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			for work = append(work, v); len(work) > 0; {
				work = expandOperands(m, work[len(work)-1], work[:len(work)-1])
			}
		}
	}
}

// expandOperands adds to work the instructions that it makes.
func expandOperands(m *ir.Module, holder *ir.Value, work []*ir.Value) []*ir.Value {
	for i, operand := range holder.Operands() {
		if operand.Type.IsPointer() || operand.IsLiteral() || !operand.IsConstantExpr() && operand.Op != ir.OpAggregate {
			continue
		}
		made := m.ExpandOperand(holder, i)
		for work = append(work, made); operand.Op == ir.OpAggregate && made.Operand(0).IsInstruction(); work = append(work, made) {
			made = made.Operand(0)
		}
	}
	return work
}

func foldBitCast(m *ir.Module, v *ir.Value) *ir.Value {
	if v == nil || v.Op != ir.OpBitCast || !v.Operand(0).IsLiteral() {
		return nil
	}
	return generic.ConstantAt(m, v.Operand(0), 0, v.Type)
}
