package directx

import (
	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// traceInputs finds which columns of its signatures a lowered entry uses, and
// which outputs each input can affect through data, memory or branches.
func traceInputs(entry *dxil.Entry) {
	if len(entry.Inputs)+len(entry.Outputs) == 0 {
		return
	}
	f := entry.Function
	t := inputTracer{
		entry: entry, tree: cfg.New(f).PostDominators(),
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
	entry.Dependencies = make([]dxil.ComponentSet, entry.Inputs.Components())
	for input := range entry.Dependencies {
		for output := range entry.Outputs.Components() {
			if t.outputs[output].Has(input) {
				entry.Dependencies[input].Add(output)
			}
		}
	}
}

// inputTracer holds the inputs that reach each value, decide whether each block
// runs, reach each array in memory, and reach each output.
type inputTracer struct {
	entry          *dxil.Entry
	tree           *cfg.Tree
	values, blocks []dxil.ComponentSet
	memory         map[*ir.Value]*dxil.ComponentSet
	outputs        [4 * dxil.MaxRows]dxil.ComponentSet
	grew           bool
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
	case op != nil && op.Code == dxil.LoadInput:
		component, placed := useComponent(v, op, t.entry.Inputs)
		if placed {
			set.Add(component)
		}
	case op != nil && op.Code == dxil.StoreOutput:
		component, placed := useComponent(v, op, t.entry.Outputs)
		if placed {
			t.outputs[component].Join(set)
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

// useComponent marks the column that a LoadInput or StoreOutput names as used, and returns its component.
func useComponent(call *ir.Value, op *dxil.Op, signature dxil.Signature) (component int, placed bool) {
	e := signature[op.Arg(call, operand.Element).Bits]
	row, column := int(op.Arg(call, operand.Row).Bits), int(op.Arg(call, operand.Column).Bits)
	e.Used |= 1 << column
	return 4*(e.Row+row) + e.Column + column, e.Row >= 0
}
