package address

import (
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

const (
	maxChoices     = 64
	maxChoiceSteps = 256
)

// Choices returns constants among which the value of an index is sure to be, or
// nil if there are many. The optimiser writes c ? s.a : s.b as one offset: a select
// or phi of constants, arithmetic on the condition, or a load from a table.
func Choices(m *ir.Module, index *ir.Value) []*ir.Value {
	c := chooser{module: m}
	return c.of(index)
}

type chooser struct {
	module *ir.Module
	// steps bounds the search, and ends it in a cycle of phis.
	steps int
}

func (c *chooser) of(v *ir.Value) []*ir.Value {
	c.steps++
	if c.steps > maxChoiceSteps || !v.Type.IsInt() || v.Type.Bits > 64 {
		return nil
	}
	switch {
	case v.Op == ir.OpInt:
		return []*ir.Value{v}
	case v.Type == ir.I1:
		return []*ir.Value{c.module.Bool(false), c.module.Bool(true)}
	case v.Op == ir.OpPhi:
		return c.anyOf(v.AppendOperands(nil))
	case v.Op == ir.OpSelect:
		return c.anyOf(v.AppendOperands(nil)[1:])
	case v.Op == ir.OpLoad:
		return c.inTable(v)
	case v.Op == ir.OpZExt || v.Op == ir.OpSExt || v.Op == ir.OpTrunc:
		return c.converted(v)
	case v.Op >= ir.OpAdd && v.Op <= ir.OpXor && v.NumOperands() == 2:
		return c.computed(v)
	}
	return nil
}

func (c *chooser) anyOf(inputs []*ir.Value) (all []*ir.Value) {
	for _, input := range inputs {
		some := c.of(input)
		if some == nil {
			return nil
		}
		all = append(all, some...)
	}
	return distinct(all)
}

func (c *chooser) inTable(load *ir.Value) []*ir.Value {
	a := Of(c.module, load.Pointer())
	size := int64(c.module.Layout().Size(load.Type))
	if a.Root.Op != ir.OpGlobal || a.Offset%size != 0 || a.Step()%size != 0 {
		return nil
	}
	table := a.Root.AsGlobal()
	t := table.ElemType
	isConstant := table.ReadOnly && table.Initializer() != nil
	if !isConstant || t.Kind != ir.ArrayKind || t.Elem != load.Type || t.Len > maxChoices {
		return nil
	}
	entries := make([]*ir.Value, table.ElemType.Len)
	for i := range entries {
		entries[i] = c.module.Member(table.Initializer(), i)
		if entries[i] == nil {
			return nil
		}
	}
	// The holes of a switch are poison.
	return c.anyOf(slices.DeleteFunc(entries, (*ir.Value).IsUndefined))
}

func (c *chooser) converted(v *ir.Value) (all []*ir.Value) {
	for _, x := range c.of(v.Operand(0)) {
		n := int64(x.Bits)
		if v.Op == ir.OpSExt {
			n = x.Signed()
		}
		all = append(all, c.module.Int(v.Type, n))
	}
	return distinct(all)
}

func (c *chooser) computed(v *ir.Value) (all []*ir.Value) {
	left := c.of(v.Operand(0))
	if left == nil {
		return c.fewBits(v)
	}
	right := c.of(v.Operand(1))
	if len(left)*len(right) > maxChoices {
		return nil
	}
	for _, x := range left {
		for _, y := range right {
			n, ok := ir.FoldInt(v.Op, v.Type.Bits, x.Bits, y.Bits)
			if !ok {
				return nil
			}
			all = append(all, c.module.Int(v.Type, int64(n)))
		}
	}
	return distinct(all)
}

// fewBits knows the operations that keep only a bit or two of any number.
func (c *chooser) fewBits(v *ir.Value) (all []*ir.Value) {
	n := v.Operand(1)
	keepsSign := n.Bits == uint64(v.Type.Bits-1)
	switch {
	case n.Op != ir.OpInt:
		return nil
	case v.Op == ir.OpLShr && keepsSign:
		all = append(all, c.module.Int(v.Type, 1))
	case v.Op == ir.OpAShr && keepsSign:
		all = append(all, c.module.Int(v.Type, -1))
	case v.Op == ir.OpAnd && bits.OnesCount64(n.Bits) <= 2:
		for subset := n.Bits; subset != 0; subset = (subset - 1) & n.Bits {
			all = append(all, c.module.Int(v.Type, int64(subset)))
		}
	default:
		return nil
	}
	return append(all, c.module.Zero(v.Type))
}

// distinct drops repeats, and gives nil if too many are left.
func distinct(values []*ir.Value) (kept []*ir.Value) {
	for _, v := range values {
		if slices.Contains(kept, v) {
			continue
		}
		kept = append(kept, v)
		if len(kept) > maxChoices {
			return nil
		}
	}
	return kept
}
