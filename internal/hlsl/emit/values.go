package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// value is what an expression gives. A scalar, vector or object has ir, in which a vector of one is a scalar.
// The parts of any other are its fields or elements, or the vectors of a matrix.
type value struct {
	ir    *ir.Value
	parts []value
	// byColumns says that the parts of a matrix are its columns. They stay as they were loaded until something needs the others.
	byColumns bool
}

func of(v *ir.Value) value { return value{ir: v} }

func (e *emitter) lanesOf(scalar *ir.Type, n int) *ir.Type {
	if n == 1 {
		return scalar
	}
	return e.m.VectorOf(scalar, n)
}

// typeOf returns the type of a scalar, vector or object, or of one row of a matrix.
func (e *emitter) typeOf(t *types.Type) *ir.Type {
	if t.IsNumber() {
		return e.lanesOf(t.Scalar.IR(), t.Columns)
	}
	return e.handleType(t)
}

// build makes a value from one for each scalar, vector and object in it, and for each row of a matrix.
func (e *emitter) build(t *types.Type, leaf func(*types.Type) *ir.Value) value {
	if !t.IsAggregate() && t.Kind != types.MatrixKind {
		return of(leaf(t))
	}
	return e.fromParts(t, func(i int) value { return e.build(t.Part(i), leaf) })
}

func (e *emitter) fromParts(t *types.Type, part func(i int) value) value {
	if t.Len == types.Unbounded {
		e.failf("an array without a length cannot be copied")
	}
	e.m.Meter.Expand(t.NumParts())
	parts := make([]value, t.NumParts())
	for i := range parts {
		parts[i] = part(i)
	}
	return value{parts: parts}
}

// zero is what a variable starts as. Its objects are undefined, but for ray queries.
func (e *emitter) zero(t *types.Type) value {
	if t.Kind == types.VoidKind || t.Kind == types.StringKind {
		return value{}
	}
	return e.build(t, func(leaf *types.Type) *ir.Value {
		if leaf.IsNumber() {
			return e.m.Zero(e.typeOf(leaf))
		}
		if leaf.Is(types.RayQuery) {
			return e.operation(dxil.AllocateRayQuery, nil, e.m.I32(leaf.Len))
		}
		return e.m.Poison(e.typeOf(leaf))
	})
}

func (v value) isConstant() bool {
	if v.ir != nil {
		return v.ir.IsLiteral()
	}
	return !slices.ContainsFunc(v.parts, func(part value) bool { return !part.isConstant() })
}

// origin follows a lane back to the scalar that was put there, with -1, or else to a lane of some other vector.
func (e *emitter) origin(v *ir.Value, i int) (*ir.Value, int) {
	const longestWalk = 16
	for range longestWalk {
		switch {
		case v.Op == ir.OpExtractElement && v.Operand(1).Op == ir.OpInt:
			v, i = v.Operand(0), int(v.Operand(1).Bits)
		case !v.Type.IsVector():
			return v, -1
		case v.IsLiteral():
			return e.m.Member(v, i), -1
		case v.Op == ir.OpShuffleVector:
			v, i = v.Operand(0), int(e.m.Member(v.Operand(2), i).Bits)
		case v.Op != ir.OpInsertElement || v.Operand(2).Op != ir.OpInt:
			return v, i
		case int(v.Operand(2).Bits) != i:
			v = v.Operand(0)
		case v.Operand(1).Op == ir.OpExtractElement && v.Operand(1).Name != "":
			return v.Operand(1), -1
		default:
			v = v.Operand(1)
		}
	}
	if !v.Type.IsVector() {
		return v, -1
	}
	return v, i
}

// lane returns one of a vector's, or a scalar itself.
func (e *emitter) lane(v *ir.Value, i int) *ir.Value {
	if !v.Type.IsVector() {
		return v
	}
	from, at := e.origin(v, i)
	switch {
	case at < 0 && (v.Name == "" || from.IsLiteral() || from.Name != ""):
		return from
	case v.Name != "":
		// The lanes of a variable go by its name.
		return e.b.Extract(v, i)
	}
	return e.b.Extract(from, at)
}

func (e *emitter) lanes(v *ir.Value) []*ir.Value {
	list := make([]*ir.Value, v.Type.Lanes())
	for i := range list {
		list[i] = e.lane(v, i)
	}
	return list
}

// vector puts scalars together. Lanes that all come from one vector make a swizzle of that.
func (e *emitter) vector(lanes []*ir.Value) *ir.Value {
	if len(lanes) == 1 {
		return lanes[0]
	}
	picks := make([]int, len(lanes))
	for i, lane := range lanes {
		isPicked := lane.Op == ir.OpExtractElement && lane.Operand(1).Op == ir.OpInt && lane.Name == ""
		if !isPicked || lane.Operand(0) != lanes[0].Operand(0) {
			return e.b.Compose(e.m.VectorOf(lanes[0].Type, len(lanes)), lanes)
		}
		picks[i] = int(lane.Operand(1).Bits)
	}
	return e.shuffle(lanes[0].Operand(0), picks)
}

var inOrder = []int{0, 1, 2, 3}

// shuffle picks lanes of a vector, or repeats a scalar.
func (e *emitter) shuffle(v *ir.Value, picks []int) *ir.Value {
	if slices.Equal(picks, inOrder[:v.Type.Lanes()]) {
		return v
	}
	lanes := make([]*ir.Value, len(picks))
	if len(picks) == 1 || !v.Type.IsVector() || v.IsLiteral() || v.Op == ir.OpInsertElement && v.Name == "" {
		for i, pick := range picks {
			lanes[i] = e.lane(v, pick)
		}
		if len(picks) == 1 {
			return lanes[0]
		}
		return e.b.Compose(e.m.VectorOf(lanes[0].Type, len(lanes)), lanes)
	}
	for i, pick := range picks {
		lanes[i] = e.m.I32(pick)
	}
	mask := e.m.Aggregate(e.m.VectorOf(ir.I32, len(picks)), lanes)
	return e.b.Emit(ir.OpShuffleVector, e.m.VectorOf(v.Type.Elem, len(picks)), v, e.m.Poison(v.Type), mask)
}

func (e *emitter) splat(scalar *ir.Value, n int) *ir.Value {
	return e.shuffle(scalar, []int{0, 0, 0, 0}[:n])
}

// across returns vector i of a matrix in the direction that its parts do not have.
func (e *emitter) across(matrix value, i int) value {
	lanes := make([]*ir.Value, len(matrix.parts))
	for j, part := range matrix.parts {
		lanes[j] = e.lane(part.ir, i)
	}
	return of(e.vector(lanes))
}

// oriented returns a matrix whose parts are its columns, or its rows. It returns any other number as it is.
func (e *emitter) oriented(v value, byColumns bool) value {
	if v.ir != nil || v.byColumns == byColumns {
		return v
	}
	parts := make([]value, v.parts[0].ir.Type.Lanes())
	for i := range parts {
		parts[i] = e.across(v, i)
	}
	return value{parts: parts, byColumns: byColumns}
}

// partOf returns a field, element, row or lane.
func (e *emitter) partOf(v value, i int) value {
	switch {
	case v.ir != nil:
		return of(e.lane(v.ir, i))
	case v.byColumns:
		return e.across(v, i)
	}
	return v.parts[i]
}

// scalarOf returns one of a number's, counted along its rows.
func (e *emitter) scalarOf(v value, t *types.Type, i int) *ir.Value {
	row, column := i/t.Columns, i%t.Columns
	switch {
	case v.ir != nil:
		return e.lane(v.ir, i)
	case v.byColumns:
		return e.lane(v.parts[column].ir, row)
	}
	return e.lane(v.parts[row].ir, column)
}

// lanewise applies an operation to numbers of one shape, and so to each vector of matrices. Any of them may be a scalar instead.
func (e *emitter) lanewise(operands []value, apply func([]*ir.Value) *ir.Value) value {
	vectors := make([]*ir.Value, len(operands))
	first := slices.IndexFunc(operands, func(v value) bool { return v.ir == nil })
	if first < 0 {
		for i, operand := range operands {
			vectors[i] = operand.ir
		}
		return of(apply(vectors))
	}
	result := value{parts: make([]value, len(operands[first].parts)), byColumns: operands[first].byColumns}
	for i, operand := range operands {
		operands[i] = e.oriented(operand, result.byColumns)
	}
	for part := range result.parts {
		for i, operand := range operands {
			vectors[i] = operand.ir
			if operand.ir == nil {
				vectors[i] = operand.parts[part].ir
			}
		}
		result.parts[part] = of(apply(vectors))
	}
	return result
}

// choose picks between two values of any type by one condition.
func (e *emitter) choose(condition *ir.Value, t *types.Type, ifTrue, ifFalse value) value {
	if t.IsAggregate() {
		return e.fromParts(t, func(i int) value { return e.choose(condition, t.Part(i), ifTrue.parts[i], ifFalse.parts[i]) })
	}
	return e.lanewise([]value{ifTrue, ifFalse}, func(v []*ir.Value) *ir.Value { return e.pick(condition, v[0], v[1]) })
}

// label gives the instructions of a value the name of the variable that takes it.
func label(v value, t *types.Type, name string) {
	switch {
	case v.ir != nil:
		if t.IsNumber() {
			labelNumber(v.ir, name)
		}
	case t.Kind == types.StructKind:
		for i, f := range t.Record.Fields {
			label(v.parts[i], f.Type, fieldName(name, f))
		}
	case t.Kind == types.MatrixKind && v.parts[0].ir.Op == ir.OpExtractValue:
		label(of(v.parts[0].ir.Operand(0)), t.Scalar.Type(), name)
	case t.Kind == types.MatrixKind && v.parts[0].ir.Op.IsBinary():
		for _, part := range v.parts {
			labelNumber(part.ir, name)
		}
	case t.Kind == types.MatrixKind:
		// Behind a dot, the name waits for the product that puts the matrix together.
		for _, part := range v.parts {
			if part.ir.Name == "" {
				ir.Named("."+name, part.ir)
			}
		}
	}
}

// labelNumber also names the scalar that a lane was made from, since the optimiser puts that in its place.
// A system input has the name of its parameter behind a dot, so that it keeps both.
func labelNumber(v *ir.Value, name string) {
	if !v.IsInstruction() || v.Name != "" && v.Name[0] != '.' {
		return
	}
	v.Name = ir.ShortName(name + v.Name)
	if v.Op != ir.OpExtractElement {
		return
	}
	for insert, left := v.Operand(0), len(inOrder); insert.Op == ir.OpInsertElement && left > 0; insert, left = insert.Operand(0), left-1 {
		if insert.Operand(2) == v.Operand(1) {
			labelNumber(insert.Operand(1), name)
			return
		}
	}
}

func fieldName(owner string, f *types.Field) string {
	if owner == "" || f.Name == "" {
		return owner
	}
	return ir.ShortName(owner + "_" + f.Name)
}
