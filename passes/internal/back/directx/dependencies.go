package directx

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// traceInputs finds which columns of its signatures a lowered entry uses, and
// which outputs each input can affect through data, memory or branches.
func traceInputs(entry *dxil.Entry) {
	if readsViewID(entry.Function) {
		entry.PerView = new(trace(entry, true).affectedBy(0))
	}
	if len(entry.Inputs)+len(entry.Outputs) == 0 {
		return
	}
	t := trace(entry, false)
	entry.Dependencies = make([]dxil.ComponentSet, entry.Inputs.Components())
	for input := range entry.Dependencies {
		entry.Dependencies[input] = t.affectedBy(input)
	}
}

func readsViewID(f *ir.Function) bool {
	return slices.ContainsFunc(f.Module.Functions(), func(callee *ir.Function) bool {
		return callee.HasUses() && strings.HasPrefix(callee.Name, "dx.op.viewID")
	})
}

// trace follows the inputs, or else SV_ViewID as if it were the first of them.
func trace(entry *dxil.Entry, ofViewID bool) *inputTracer {
	f := entry.Function
	t := &inputTracer{
		entry: entry, ofViewID: ofViewID, tree: cfg.New(f).PostDominators(),
		values: make([]dxil.ComponentSet, f.NumValues()), blocks: make([]dxil.ComponentSet, f.NumBlocks()),
		memory: map[*ir.Value]*dxil.ComponentSet{},
	}
	t.grew = true
	for t.grew {
		t.grew = false
		f.Module.Meter.Step(f.NumValues())
		for i, block := range t.tree.Order {
			for v := range block.Instructions() {
				t.visit(v)
			}
			t.spreadControl(i)
		}
	}
	return t
}

func (t *inputTracer) affectedBy(input int) (outputs dxil.ComponentSet) {
	for output := range t.entry.Outputs.Components() {
		if t.outputs[output].Has(input) {
			outputs.Add(output)
		}
	}
	return outputs
}

// inputTracer holds the inputs that reach each value, decide whether each block
// runs, reach each array in memory, and reach each output.
type inputTracer struct {
	entry          *dxil.Entry
	tree           *cfg.Tree
	values, blocks []dxil.ComponentSet
	memory         map[*ir.Value]*dxil.ComponentSet
	outputs        [4 * dxil.MaxRows]dxil.ComponentSet
	grew, ofViewID bool
}

func (t *inputTracer) join(into, from *dxil.ComponentSet) {
	if into.Join(from) {
		t.grew = true
	}
}

func (t *inputTracer) visit(v *ir.Value) {
	set := &t.values[v.ID]
	for i, used := range v.Operands() {
		if used.IsInstruction() {
			t.join(set, &t.values[used.ID])
		}
		if v.Op == ir.OpPhi {
			t.join(set, &t.values[v.IncomingBlock(i).Terminator().ID])
		}
	}
	if v.Type == ir.Void {
		t.join(set, &t.blocks[v.Block.ID])
	}
	op := dxil.Called(v)
	switch {
	case v.Op == ir.OpLoad:
		t.join(set, t.array(v.Pointer()))
	case v.Op == ir.OpStore:
		t.join(t.array(v.Pointer()), set)
	case op == nil:
	case op.Code == dxil.ViewID && t.ofViewID:
		set.Add(0)
	case op.Code == dxil.StoreOutput:
		component, placed := useComponent(v, op, t.entry.Outputs)
		if placed {
			t.outputs[component].Join(set)
		}
	case op.Has(operand.Element) && !t.ofViewID:
		component, placed := useComponent(v, op, t.entry.Inputs)
		if placed {
			set.Add(component)
		}
	}
}

func (t *inputTracer) array(pointer *ir.Value) *dxil.ComponentSet {
	for pointer.Op == ir.OpGEP || pointer.Op == ir.OpBitCast {
		pointer = pointer.Operand(0)
	}
	if t.memory[pointer] == nil {
		t.memory[pointer] = new(dxil.ComponentSet)
	}
	return t.memory[pointer]
}

// spreadControl marks the blocks that run or not as the terminator of block i decides.
func (t *inputTracer) spreadControl(i int) {
	terminator := t.tree.Order[i].Terminator()
	for _, successor := range t.tree.Succs(i) {
		for at := int(successor); at >= 0 && at < len(t.tree.Order) && at != t.tree.ParentIndex(i); at = t.tree.ParentIndex(at) {
			t.entry.Function.Module.Meter.Step(1)
			t.join(&t.blocks[t.tree.Order[at].ID], &t.values[terminator.ID])
		}
	}
}

// useComponent marks the column that an access to a signature names as used, and returns its component.
func useComponent(call *ir.Value, op *dxil.Op, signature dxil.Signature) (component int, placed bool) {
	e := signature[op.Arg(call, operand.Element).Bits]
	row, column := int(op.Arg(call, operand.Row).Bits), int(op.Arg(call, operand.Column).Bits)
	e.Used |= 1 << column
	return 4*(e.Row+row) + e.Column + column, e.Row >= 0
}
