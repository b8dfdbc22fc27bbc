package ir

// ExpandConstantUsers turns the constant expressions and aggregates through
// which instructions use v into instructions, so that v's users are
// instructions or initializers.
func (m *Module) ExpandConstantUsers(v *Value) {
	for _, user := range v.Users() {
		if !user.IsConstantExpr() && user.Op != OpAggregate {
			continue
		}
		m.ExpandConstantUsers(user)
		for _, holder := range user.Users() {
			m.Meter.Search(holder.NumOperands())
			for i, operand := range holder.Operands() {
				if operand == user && holder.IsInstruction() {
					m.ExpandOperand(holder, i)
				}
			}
		}
	}
}

// ExpandOperand turns operand i of an instruction, a constant expression or
// aggregate, into instructions. Its own operands stay constants.
func (m *Module) ExpandOperand(holder *Value, i int) *Value {
	value, b := holder.Operand(i), Before(holder)
	if holder.Op == OpPhi {
		b = Before(holder.IncomingBlock(i).Terminator())
	}
	var expanded *Value
	if value.Op == OpAggregate {
		expanded = b.Compose(value.Type, value.AppendOperands(nil))
	} else {
		expanded = b.Insert(m.Clone(value))
	}
	holder.SetOperand(i, expanded)
	if holder.Op == OpPhi {
		// Entries for one predecessor must stay equal.
		m.Meter.Search(holder.NumOperands() / 4)
		for j := range holder.NumOperands() {
			if holder.IncomingBlock(j) == holder.IncomingBlock(i) {
				holder.SetOperand(j, expanded)
			}
		}
	}
	return expanded
}
