package spirv

import (
	"github.com/gpulower/gpulower/internal/ir"
)

// phiSlot is a word of Code that gets a phi's operand once the function is written.
type phiSlot struct {
	at    int
	value *ir.Value
}

// Function writes a definition and returns its ID. blocks lists the blocks to
// write, each after those that dominate it, as cfg.Graph.Order does.
func (w *Writer) Function(f *ir.Function, control uint32, blocks []*ir.Block) ID {
	w.At(&f.Value)
	return w.FunctionWithParams(f, w.typeList(nil, f.ElemType.Fields), control, blocks)
}

// FunctionType returns the type of a function.
func (b *Builder) FunctionType(result ID, params []ID) ID {
	return b.DeclareType(OpTypeFunction, append([]ID{result}, params...)...)
}

// FunctionWithParams is Function for a flavour that chooses the types of the parameters.
func (w *Writer) FunctionWithParams(f *ir.Function, params []ID, control uint32, blocks []*ir.Block) ID {
	id, result := w.Value(&f.Value), w.Type(f.Result())
	w.locals, w.labels, w.lastPhi = make([]ID, f.NumValues()), make([]ID, f.NumBlocks()), make([]*ir.Value, f.NumBlocks())
	start := len(w.Code)
	w.Name(id, f.Name)
	if w.Sources != nil {
		w.moveTo(&w.Code, w.locate(f.Pos))
	}
	w.Code.AddResult(OpFunction, result, id, control, w.FunctionType(result, params))
	for i, param := range f.Params {
		w.Bind(param, w.Emit(OpFunctionParameter, params[i]))
	}
	for _, b := range blocks {
		w.labels[b.ID] = w.NewID()
	}
	for i, b := range blocks {
		if w.Code.Add(OpLabel, w.Label(b)); i == 0 {
			w.flavour.BeginBody(f)
		}
		for v := b.First(); v != nil; v = v.Next() {
			// A phi is no step of a debugger, and some drivers want nothing among the phis of a block.
			if w.Sources == nil || v.Op == ir.OpPhi {
				w.lower(v)
			} else {
				w.withLine(v.Pos, func() { w.lower(v) })
			}
		}
		// A line ends with its block.
		w.location = location{}
	}
	for _, slot := range w.phiSlots {
		w.Code[slot.at] = w.Value(slot.value)
	}
	w.phiSlots = w.phiSlots[:0]
	w.Code.Add(OpFunctionEnd)
	w.At(&f.Value)
	w.atMost(maxParameters, len(params), "parameters of a function")
	w.checkCode(w.Code[start:])
	return id
}

func (w *Writer) lower(v *ir.Value) {
	w.current = v
	result, done := w.flavour.LowerInstruction(v)
	if !done {
		result = w.Instruction(v)
	}
	if result != 0 {
		w.locals[v.ID] = result
	}
}

// Label returns the ID of a block of the current function, or 0 if it is not written.
func (w *Writer) Label(b *ir.Block) ID { return w.labels[b.ID] }

// phi takes one entry from each parent, where IR has one for each edge.
func (w *Writer) phi(v *ir.Value) ID {
	var buffer [16]uint32
	operands := buffer[:0]
	for i, value := range v.Operands() {
		if from := v.IncomingBlock(i); w.Label(from) != 0 && w.lastPhi[from.ID] != v {
			w.lastPhi[from.ID] = v
			w.phiSlots = append(w.phiSlots, phiSlot{len(w.Code) + 3 + len(operands), value})
			operands = append(operands, 0, w.Label(from))
		}
	}
	w.atMost(maxPhiSources, len(operands)/2, "sources of a phi")
	return w.Emit(OpPhi, w.Type(v.Type), operands...)
}

func (w *Writer) terminator(v *ir.Value) {
	switch {
	case v.Op == ir.OpUnreachable:
		w.Code.Add(OpUnreachable)
	case v.Op == ir.OpRet && v.NumOperands() == 0:
		w.Code.Add(OpReturn)
	case v.Op == ir.OpRet:
		w.Code.Add(OpReturnValue, w.Operand(v, 0))
	case v.Op == ir.OpSwitch:
		w.switchOn(v)
	case IsJump(v):
		w.Code.Add(OpBranch, w.Label(v.Successor(0)))
	default:
		w.Code.Add(OpBranchConditional, w.Operand(v, 0), w.Label(v.Successor(0)), w.Label(v.Successor(1)))
	}
}

// IsJump reports whether a terminator is written as OpBranch. SPIR-V 1.6 forbids
// a conditional branch whose targets are the same.
func IsJump(v *ir.Value) bool {
	return v.Op == ir.OpBr && (v.NumSuccessors() == 1 || v.Successor(0) == v.Successor(1))
}

func (w *Writer) switchOn(v *ir.Value) {
	w.atMost(maxCases, v.NumSuccessors()-1, "cases in a switch")
	selector, width := w.Operand(v, 0), v.Operand(0).Type.Bits
	if width == 1 {
		selector = w.Emit(OpSelect, w.Type(ir.I32), selector, w.Uint(1), w.Uint(0))
	}
	operands := []uint32{selector, w.Label(v.Successor(0))}
	for i := 1; i < v.NumSuccessors(); i++ {
		operands = append(AppendNumber(operands, v.Operand(2*i).Bits, width), w.Label(v.Successor(i)))
	}
	w.Code.Add(OpSwitch, operands...)
}
