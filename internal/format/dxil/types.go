package dxil

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
)

// Type is that of an operand or a result in the table of operations.
type Type uint8

const (
	// The scalars, in the order in which messages list overloads.
	f16 Type = iota
	f32
	f64
	i1
	i8
	i16
	i32
	i64

	void
	// overloaded is the type that each of an operation's functions picks from its Overloads.
	overloaded
	// pointer leads to a struct of the shader's own.
	pointer

	// The structs. The first three hold the overload.
	resourceResult
	cbufferRow
	fourValues
	handleType
	dimensions
	fourWords
	twoWords
	splitDouble
	samplePosition
	wordAndCarry
	binding
	properties
)

var scalars = [...]*ir.Type{f16: ir.Half, f32: ir.Float, f64: ir.Double, i1: ir.I1, i8: ir.I8, i16: ir.I16, i32: ir.I32, i64: ir.I64}

// Overloads is a set of scalar types. It is empty for an operation that has one function.
type Overloads uint8

const (
	onlyBool       Overloads = 1 << i1
	onlyI32        Overloads = 1 << i32
	onlyF32        Overloads = 1 << f32
	onlyF64        Overloads = 1 << f64
	narrowFloats   Overloads = 1<<f16 | 1<<f32
	narrowIntegers Overloads = 1<<i16 | 1<<i32
	wideIntegers   Overloads = 1<<i32 | 1<<i64

	floats         = narrowFloats | onlyF64
	integers       = narrowIntegers | wideIntegers
	narrowNumbers  = narrowFloats | narrowIntegers
	numbers        = floats | integers
	numbersAndBool = numbers | onlyBool
)

// HasOverload reports whether the operation comes in a type.
func (op *Op) HasOverload(t *ir.Type) bool {
	i := slices.Index(scalars[:], t)
	return i >= 0 && op.Overloads>>i&1 != 0
}

// OverloadTypes returns the types that the operation comes in.
func (op *Op) OverloadTypes() (types []*ir.Type) {
	for i, t := range scalars {
		if op.Overloads>>i&1 != 0 {
			types = append(types, t)
		}
	}
	return types
}

// OverloadFor returns the type that a call asks for, or nil. Its operands are the arguments after the code.
func (op *Op) OverloadFor(result *ir.Type, operands []*ir.Value) *ir.Type {
	for _, o := range op.Operands {
		at := op.Index(o.Name) - 1
		if o.Type == overloaded && at < len(operands) {
			return operands[at].Type
		}
	}
	if op.Overloads == 0 {
		return nil
	}
	return result
}

// IsArithmetic reports whether the operation only computes, starting from a number of its overload.
func (op *Op) IsArithmetic() bool {
	return op.Traits&Pure != 0 && len(op.Operands) > 0 && op.Operands[0].Type == overloaded
}

// functionName returns the name of one overload, which is nil for an operation that has none.
func (op *Op) functionName(overload *ir.Type) string {
	if overload == nil {
		return "dx.op." + op.Class
	}
	if overload.Kind == ir.StructKind {
		return "dx.op." + op.Class + "." + overload.Name
	}
	return ir.Mangle("dx.op."+op.Class, overload)
}

// Declare returns the function for one overload. In the IR of source, that may be the type of a handle.
func (op *Op) Declare(m *ir.Module, overload *ir.Type) *ir.Function {
	params := append(make([]*ir.Type, 0, MaxArgs), ir.I32)
	for _, o := range op.Operands {
		t := o.Type.In(m, overload)
		for range o.Count {
			params = append(params, t)
		}
	}
	keywords := []string{"nounwind"}
	switch {
	case op.Traits&Pure != 0:
		keywords = append(keywords, "memory(none)")
	case op.Traits&Reads != 0:
		keywords = append(keywords, "memory(read)")
	case op.Traits&NoDuplicate != 0:
		keywords = []string{"noduplicate", "nounwind"}
	}
	signature := m.FunctionOf(op.Result.In(m, overload), params, false)
	return m.Declare(op.functionName(overload), signature, ir.FunctionAttrs(keywords...))
}

// structs has the name that each struct has after "dx.types.", and its fields. In adds the overload to some names.
var structs = [...]struct {
	name   string
	fields []Type
}{
	resourceResult: {"ResRet", []Type{overloaded, overloaded, overloaded, overloaded, i32}},
	cbufferRow:     {"CBufRet", nil},
	fourValues:     {"fouri", []Type{overloaded, overloaded, overloaded, overloaded}},
	handleType:     {"Handle", nil},
	dimensions:     {"Dimensions", []Type{i32, i32, i32, i32}},
	fourWords:      {"fouri32", []Type{i32, i32, i32, i32}},
	twoWords:       {"twoi32", []Type{i32, i32}},
	splitDouble:    {"splitdouble", []Type{i32, i32}},
	samplePosition: {"SamplePos", []Type{f32, f32}},
	wordAndCarry:   {"i32c", []Type{i32, i1}},
	binding:        {"ResBind", []Type{i32, i32, i32, i8}},
	properties:     {"ResourceProperties", []Type{i32, i32}},
}

// In returns the type as a module has it, for one overload of its operation.
func (t Type) In(m *ir.Module, overload *ir.Type) *ir.Type {
	switch {
	case t < void:
		return scalars[t]
	case t == void:
		return ir.Void
	case t == overloaded, t == handleType && overload != nil && overload.Kind == ir.TargetKind:
		return overload
	case t == pointer:
		return ir.Ptr
	}
	name := "dx.types." + structs[t].name
	fields := make([]*ir.Type, len(structs[t].fields))
	for i, field := range structs[t].fields {
		fields[i] = field.In(m, overload)
	}
	switch t {
	case resourceResult:
		name = ir.Mangle(name, overload)
	case cbufferRow:
		name, fields = ir.Mangle(name, overload), slices.Repeat([]*ir.Type{overload}, 128/overload.Bits)
		if overload.Bits == 16 {
			name += ".8"
		}
	case fourValues:
		name += strconv.Itoa(overload.Bits)
	case handleType:
		fields = []*ir.Type{m.PointerTo(ir.I8, 0)}
	}
	return m.DefineStruct(name, fields, false)
}

// The fields of the constant in a Binding operand.
const (
	BindingFirst = iota
	BindingLast
	BindingSpace
	BindingClass
)

// The fields of the constant in a Properties operand.
const (
	BasicProperties = iota
	DetailProperties
)

// Accepts reports whether a function type fits the operation, and returns its overload, or nil.
func (op *Op) Accepts(signature *ir.Type) (overload *ir.Type, ok bool) {
	if len(signature.Fields) != op.NumArgs() || signature.Variadic {
		return nil, false
	}
	overload, ok = op.Result.matches(signature.Elem, nil)
	if !ok {
		return nil, false
	}
	for _, o := range op.Operands {
		for _, given := range signature.Fields[op.Index(o.Name):][:o.Count] {
			overload, ok = o.Type.matches(given, overload)
			if !ok {
				return nil, false
			}
		}
	}
	return overload, overload == nil || slices.Contains(scalars[:], overload)
}

// matches reports whether a type fits t. It takes the overload that is known so far, or nil, and returns what is known then.
func (t Type) matches(given, overload *ir.Type) (*ir.Type, bool) {
	switch {
	case t < void:
		return overload, given == scalars[t]
	case t == void:
		return overload, given == ir.Void
	case t == overloaded:
		overload = cmp.Or(overload, given)
		return overload, given == overload && given.Bits > 0
	case t == pointer:
		return overload, given.IsPointer()
	case t == handleType && given.Kind == ir.TargetKind:
		return overload, true
	case given.Kind != ir.StructKind || len(given.Fields) == 0:
		return nil, false
	case t == resourceResult || t == cbufferRow || t == fourValues:
		return given.Fields[0], true
	}
	return overload, true
}
