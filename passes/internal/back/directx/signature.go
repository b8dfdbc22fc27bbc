package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// The operands of load.input and store.output.
const (
	elementOperand = 1 + iota
	rowOperand
	columnOperand
	_
	outputValueOperand
)

// transfer is one load.input or store.output.
type transfer struct {
	call *ir.Value
	// shape is that of the value, which starts at row and column of the element.
	shape                dxil.Shape
	element, row, column int
}

// transfers returns the calls of one of the two intrinsics in f. Clang gives
// them all the same operands, and then each is a whole element, numbered by how
// many calls come before it. Operands that differ are believed.
func transfers(f *ir.Function, id intrinsic.ID) []transfer {
	f.Module.Meter.Search(len(f.Module.Functions()) / 4)
	if !slices.ContainsFunc(f.Module.Functions(), func(g *ir.Function) bool { return g.IntrinsicID == id }) {
		return nil
	}
	var all []transfer
	var ordinals []int
	var ambiguous *ir.Value
	graph := cfg.New(f)
	before := slices.Repeat([]int{-1}, len(graph.Order))
	for i, block := range graph.Order {
		count := max(before[i], 0)
		for v := range block.Instructions() {
			if v.IntrinsicID() == id {
				all, ordinals = append(all, readTransfer(v)), append(ordinals, count)
				count++
			}
		}
		for _, next := range graph.Succs(i) {
			if before[next] >= 0 && before[next] != count {
				ambiguous = block.Terminator()
			}
			before[next] = count
		}
	}
	operandsDiffer := slices.ContainsFunc(all, func(t transfer) bool { return t.element+t.row+t.column > 0 })
	if operandsDiffer || len(all) == 1 || shader.Of(f.Module).Rules.InterfaceIsDeclared {
		return all
	}
	if ambiguous != nil {
		ir.Failf(ambiguous, "only their order tells the calls of %s apart, so each path must make all of them once", id.Name(true))
	}
	for i := range all {
		all[i].element = ordinals[i]
	}
	return all
}

func readTransfer(call *ir.Value) transfer {
	t := call.Type
	if call.IntrinsicID() == intrinsic.StoreOutput {
		t = call.Operand(outputValueOperand).Type
	}
	number := func(i, limit int) int {
		v := call.Operand(i)
		if !isBelow(v, limit) {
			ir.Failf(call, "argument %d of %s must be a constant below %d", i+1, call.Intrinsic(), limit)
		}
		return int(v.Bits)
	}
	x := transfer{
		call:    call,
		shape:   dxil.Shape{Rows: 1},
		element: number(elementOperand, 4*dxil.MaxRows),
		row:     number(rowOperand, dxil.MaxRows),
		column:  number(columnOperand, 4),
	}
	for ; t.Kind == ir.ArrayKind && x.shape.Rows*min(t.Len, 1<<16) <= 4*dxil.MaxRows; t = t.Elem {
		x.shape.Rows *= t.Len
	}
	if t.IsPointer() {
		ir.Failf(call, "clang passes an out or inout parameter of an entry point as an input; return the outputs instead")
	}
	x.shape.Scalar, x.shape.Columns = t.Scalar(), t.Lanes()
	if x.shape.Scalar == ir.I1 {
		x.shape.Scalar = ir.I32
	}
	if dxil.ComponentOf(x.shape.Scalar, true) == dxil.NoComponent || x.shape.Rows == 0 || x.column+x.shape.Columns > 4 {
		ir.Failf(call, "a signature cannot hold this value: it takes rows of up to four numbers")
	}
	return x
}

// readSignatures builds the signatures of an entry from its transfers and the caller's semantics.
func (s *description) readSignatures(c *pass.Context, entry *dxil.Entry) {
	if shader.Of(c.Module).Rules.InterfaceIsDeclared {
		entry.Inputs, _ = dxil.DeclaredSignature(&entry.Entry, dxil.Inputs, s.Model)
		entry.Outputs, _ = dxil.DeclaredSignature(&entry.Entry, dxil.Outputs, s.Model)
		return
	}
	in, out := dxil.Side{Stage: entry.Stage, Part: dxil.Inputs}, dxil.Side{Stage: entry.Stage, Part: dxil.Outputs}
	if !in.Exists() || !shader.Common.Has(entry.Stage) {
		return
	}
	var given report.Signature
	if c.Signature != nil {
		given = *c.Signature
	}
	entry.Inputs = s.readSignature(c, entry.Function, intrinsic.LoadInput, in, given.Inputs)
	entry.Outputs = s.readSignature(c, entry.Function, intrinsic.StoreOutput, out, given.Outputs)
	if len(entry.Inputs)+len(entry.Outputs) > 0 {
		s.raiseValidator(c, 7, "the first whose signature parts are aligned")
	}
}

func (s *description) readSignature(
	c *pass.Context, f *ir.Function, id intrinsic.ID, side dxil.Side, declarations []string,
) dxil.Signature {
	elements := mergeTransfers(transfers(f, id))
	if len(declarations) == 0 && len(elements) > 0 {
		declarations = inferSemantics(c, f, elements, side)
	}
	if len(declarations) != len(elements) {
		ir.Failf(&f.Value, "the signature option has %d %ss, but the shader has %d", len(declarations), side, len(elements))
	}
	signature := make(dxil.Signature, len(elements))
	for i, x := range elements {
		var err error
		signature[i], err = dxil.NewElement(declarations[i], x.shape, side, s.Model)
		if err != nil {
			ir.Failf(x.call, "%s %q: %v", side, declarations[i], err)
		}
	}
	err := signature.Pack(side)
	if err != nil {
		ir.Failf(&f.Value, "%v", err)
	}
	return signature
}

// mergeTransfers returns one transfer for each element, whose shape covers all accesses to it.
func mergeTransfers(all []transfer) []transfer {
	var elements []transfer
	slices.SortStableFunc(all, func(a, b transfer) int { return a.element - b.element })
	for _, x := range all {
		if x.element > len(elements) {
			ir.Failf(x.call, "nothing uses element %d, which comes before this one, so its type is unknown", len(elements))
		}
		if x.element == len(elements) {
			elements = append(elements, x)
		}
		whole := &elements[x.element].shape
		if whole.Scalar != x.shape.Scalar {
			ir.Failf(x.call, "element %d holds both %s and %s", x.element, whole.Scalar, x.shape.Scalar)
		}
		whole.Rows, whole.Columns = max(whole.Rows, x.row+x.shape.Rows), max(whole.Columns, x.column+x.shape.Columns)
	}
	return elements
}

// lowerTransfers turns the inputs and outputs of an entry into an operation for each scalar.
func (l *lowerer) lowerTransfers(entry *dxil.Entry) {
	if len(entry.Inputs)+len(entry.Outputs) == 0 {
		return
	}
	for _, x := range transfers(entry.Function, intrinsic.LoadInput) {
		l.start(x.call)
		e := x.in(entry.Inputs)
		l.replace(func(i int, t *ir.Type) *ir.Value {
			var value *ir.Value
			if e.Semantic.Kind == dxil.SampleIndexKind {
				value = l.emit(dxil.SampleIndex, ir.I32)
			} else {
				value = l.emitTransfer(dxil.LoadInput, x, e, i, arg(operand.Vertex))
			}
			if t == ir.I1 {
				return l.b.Compare(ir.NE, value, l.m.I32(0))
			}
			return l.b.Resize(value, t, false)
		})
	}
	for _, x := range transfers(entry.Function, intrinsic.StoreOutput) {
		l.start(x.call)
		e := x.in(entry.Outputs)
		for i, value := range l.scalars(x.call.Operand(outputValueOperand), nil) {
			l.emitTransfer(dxil.StoreOutput, x, e, i, arg(operand.Value, l.b.Resize(value, e.Scalar, false)))
		}
		x.call.Erase()
	}
}

func (x transfer) in(signature dxil.Signature) *dxil.Element {
	if x.element >= len(signature) || x.row+x.shape.Rows > signature[x.element].Rows*signature[x.element].Columns {
		ir.Failf(x.call, "this names no row of the signature")
	}
	return signature[x.element]
}

// emitTransfer loads or stores scalar i of a transfer. last is the operand that follows its element, row and column.
func (l *lowerer) emitTransfer(code dxil.Code, x transfer, e *dxil.Element, i int, last argument) *ir.Value {
	columns := x.shape.Columns
	if x.shape.Rows*columns == e.Rows*e.Columns {
		columns = e.Columns // a matrix has other rows than its IR type
	}
	element := arg(operand.Element, l.m.I32(x.element))
	row := arg(operand.Row, l.m.I32(x.row+i/columns))
	column := arg(operand.Column, l.m.Int(ir.I8, int64(x.column+i%columns)))
	return l.emit(code, e.Scalar, element, row, column, last)
}
