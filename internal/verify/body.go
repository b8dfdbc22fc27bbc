package verify

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// body is the state for the function being checked.
type body struct {
	f    *ir.Function
	tree *cfg.Tree
	// passed marks, by ID, the instructions that the walk has left behind.
	passed []bool
	// edges counts, by block ID, the edges into the current block that a phi has yet to account for.
	edges []int32
	// incoming is, by block ID, the current phi's value for that predecessor.
	incoming []*ir.Value
}

func (v *verifier) checkBody(f *ir.Function) {
	v.m.Meter.Tick(f.NumValues())
	v.f, v.tree = f, nil
	for b := range f.Blocks() {
		v.checkTerminator(b)
	}
	if f.Entry().HasUses() {
		ir.Failf(f.Entry().Users()[0], "nothing may branch to the entry block")
	}
	if f.Entry() != f.LastBlock() {
		v.tree = cfg.New(f).Dominators()
	}
	v.passed = append(v.passed[:0], make([]bool, f.NumValues())...)
	v.edges = append(v.edges[:0], make([]int32, f.NumBlocks())...)
	v.incoming = append(v.incoming[:0], make([]*ir.Value, f.NumBlocks())...)
	for b := range f.Blocks() {
		for inst := b.First(); inst != nil; inst = inst.Next() {
			v.checkInstruction(inst)
			v.passed[inst.ID] = true
		}
	}
}

// checkTerminator makes the edges safe to follow.
func (v *verifier) checkTerminator(b *ir.Block) {
	end := b.Terminator()
	if end == nil {
		ir.Failf(&b.Value, "the block %%%s has no terminator", b.Name)
	}
	if n := end.NumOperands(); end.Op == ir.OpBr && n != 1 && n != 3 || end.Op == ir.OpSwitch && (n == 0 || n%2 != 0) {
		ir.Failf(end, "%s has %d operands", end.Op, n)
	}
	for i := range end.NumSuccessors() {
		if to := end.Successor(i); to == nil || to.Func != v.f || to.IsErased() || to.NextBlock() == nil && to != v.f.LastBlock() {
			ir.Failf(end, "%s leads to no block of this function", end.Op)
		}
	}
}

func (v *verifier) checkInstruction(inst *ir.Value) {
	if inst.Op.IsTerminator() && inst.Next() != nil {
		ir.Failf(inst, "%s stands in the middle of a block", inst.Op)
	}
	if inst.Op == ir.OpPhi {
		v.checkPhi(inst)
	}
	for i := range inst.NumOperands() {
		switch operand := inst.Operand(i); {
		case operand == nil || operand.IsConstant() || operand.Op == ir.OpForward:
			if operand == nil || operand.Op != ir.OpInt {
				v.checkConstant(operand, inst, 0)
			}
		case operand.Block == inst.Block && inst.Op != ir.OpPhi && v.passed[operand.ID] && !operand.IsErased():
		default:
			v.checkLocal(operand, inst, i)
		}
	}
	v.checkOperation(inst)
	if inst.Attrs != nil || inst.Attached != nil {
		checkListLengths(inst)
	}
	for _, record := range inst.DebugRecords() {
		for _, arg := range record.Args {
			v.checkArgumentMetadata(arg, inst)
		}
	}
}

func (v *verifier) checkLocal(operand, inst *ir.Value, i int) {
	switch {
	case operand.Op == ir.OpMetadata && inst.Op == ir.OpCall:
		v.checkArgumentMetadata(operand.AsMetadata(), inst)
	case operand.Op == ir.OpBlock && inst.Op.IsTerminator():
	case !operand.IsLocal() || operand.Type == ir.Void:
		ir.Failf(inst, "%s cannot take an operand of type %s", inst.Op, operand.Type)
	case operand.IsErased() || operand.Parent() != v.f:
		ir.Failf(inst, "%s is no longer in this function", describe(operand))
	case operand.Op == ir.OpParam:
	case inst.Op == ir.OpPhi:
		if !v.tree.Dominates(operand.Block, inst.IncomingBlock(i)) {
			ir.Failf(inst, "%s is not defined on every path to the block that it comes from", describe(operand))
		}
	case operand.Block == inst.Block:
		if v.tree == nil || v.tree.Reachable(inst.Block) {
			ir.Failf(inst, "%s is used before its definition", describe(operand))
		}
	case !v.tree.Dominates(operand.Block, inst.Block):
		ir.Failf(inst, "%s does not dominate this use: it is not defined on every path to it", describe(operand))
	}
}

func describe(v *ir.Value) string {
	if v.Name != "" {
		return "%" + v.Name
	}
	return "the unnamed " + v.Op.String()
}

func (v *verifier) checkArgumentMetadata(md *ir.Metadata, inst *ir.Value) {
	for i := -1; i < md.Len() && (i < 0 || md.Text == "DIArgList"); i++ {
		wrapped := md.Value()
		if i >= 0 {
			wrapped = md.At(i).Value()
		}
		if wrapped != nil && !wrapped.IsConstant() && wrapped.Parent() != v.f {
			ir.Failf(inst, "metadata names a value of another function")
		}
	}
}

// checkPhi matches entries to edges in time that follows their number.
func (v *verifier) checkPhi(phi *ir.Value) {
	if before := phi.Prev(); before != nil && before.Op != ir.OpPhi {
		ir.Failf(phi, "a phi must stand at the start of its block")
	}
	edges := 0
	for from := range phi.Block.Predecessors() {
		if from == nil || from.Func != v.f {
			ir.Failf(phi, "a branch from outside the function leads to this block")
		}
		v.edges[from.ID]++
		v.incoming[from.ID] = nil
		edges++
	}
	if edges != phi.NumOperands() {
		ir.Failf(phi, "the phi has %d entries, but its block has %d predecessors", phi.NumOperands(), edges)
	}
	for i, value := range phi.Operands() {
		from := phi.IncomingBlock(i)
		if from == nil || from.Func != v.f || v.edges[from.ID] == 0 {
			ir.Failf(phi, "entry %d of the phi matches no edge into its block", i+1)
		}
		if earlier := v.incoming[from.ID]; earlier != nil && value != nil && !sameValue(earlier, value) {
			ir.Failf(phi, "the phi has two different values for one predecessor")
		}
		v.edges[from.ID]--
		v.incoming[from.ID] = value
	}
}

// sameValue also compares the constants that are not interned.
func sameValue(a, b *ir.Value) bool {
	if a == b || a.Op != b.Op || a.Type != b.Type || !a.IsConstantExpr() && a.Op != ir.OpAggregate {
		return a == b
	}
	if !b.IsConstant() || a.ElemType != b.ElemType || a.Pred != b.Pred || a.NumOperands() != b.NumOperands() {
		return false
	}
	for i, operand := range a.Operands() {
		if !sameValue(operand, b.Operand(i)) {
			return false
		}
	}
	return true
}
