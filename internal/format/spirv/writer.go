package spirv

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// Flavour is what Vulkan and OpenCL do differently. Each method has the first
// say, and leaves the matter to Writer by returning 0 or false.
type Flavour interface {
	// LowerType must answer for pointers and target types. Writer remembers the answer.
	LowerType(t *ir.Type) ID
	// LowerConstant must answer for globals and constant expressions. Writer remembers the answer.
	LowerConstant(v *ir.Value) ID
	// BeginBody runs after a function's first label, where its variables must stand.
	BeginBody(f *ir.Function)
	// LowerInstruction must answer for memory, pointers and calls. It adds no
	// labels. The ID that it returns stands for v, and may be an existing one.
	LowerInstruction(v *ir.Value) (result ID, done bool)
}

// Writer writes one IR module.
type Writer struct {
	Builder
	Module  *ir.Module
	flavour Flavour
	// ConstructsVectors lets one OpCompositeConstruct stand for a chain of inserts. Some OpenCL
	// drivers read with llvm-spirv 15, which crashes on one whose operands are not constants.
	ConstructsVectors bool
	// Sources, unless nil, gives the instructions their lines.
	Sources *sourcemap.Sources
	// files has the OpString of each of its files, and location is the line that holds at the end of Code.
	files    []ID
	location location
	// These are indexed by the IDs of types, constants, and the current function's values and blocks.
	types, constants, locals, labels []ID
	// current is what errors about types and constants point at.
	current  *ir.Value
	phiSlots []phiSlot
	// lastPhi tells, by block ID, which phi last took an entry from the block.
	lastPhi []*ir.Value
}

// NewWriter starts an empty module.
func NewWriter(m *ir.Module, version Version, flavour Flavour) *Writer {
	w := &Writer{Builder: Builder{Version: version}, Module: m, flavour: flavour, current: new(ir.Value)}
	const spare = 16
	w.types, w.constants = make([]ID, m.NumTypes()+spare), make([]ID, m.NumConstants()+spare)
	instructions := 0
	for _, f := range m.Functions() {
		instructions += f.NumValues()
	}
	w.reserve(instructions)
	return w
}

// At makes v the place of later errors. Function does so for each instruction.
func (w *Writer) At(v *ir.Value) { w.current = v }

// Current returns what At was last given.
func (w *Writer) Current() *ir.Value { return w.current }

// Failf reports what cannot be written, at the current place.
func (w *Writer) Failf(format string, args ...any) { ir.Failf(w.current, format, args...) }

func lookup(table []ID, index int32) ID {
	if int(index) < len(table) {
		return table[index]
	}
	return 0
}

func remember(table *[]ID, index int32, id ID) ID {
	if missing := int(index) + 1 - len(*table); missing > 0 {
		*table = append(*table, make([]ID, missing)...)
	}
	(*table)[index] = id
	return id
}

// Type returns the type of values of t. Integers are unsigned.
func (w *Writer) Type(t *ir.Type) ID {
	id := lookup(w.types, t.ID)
	if id != 0 {
		return id
	}
	if id = w.flavour.LowerType(t); id == 0 {
		id = w.lowerType(t)
	}
	return remember(&w.types, t.ID, id)
}

func (w *Writer) lowerType(t *ir.Type) ID {
	switch t {
	case ir.Void:
		return w.DeclareType(OpTypeVoid)
	case ir.I1:
		return w.DeclareType(OpTypeBool)
	case ir.I8:
		w.Require(CapabilityInt8)
	case ir.I16:
		w.Require(CapabilityInt16)
	case ir.I64:
		w.Require(CapabilityInt64)
	case ir.Half:
		w.Require(CapabilityFloat16)
	case ir.Double:
		w.Require(CapabilityFloat64)
	case ir.I32, ir.Float:
	default:
		return w.compositeType(t)
	}
	if t.IsFloat() {
		return w.DeclareType(OpTypeFloat, uint32(t.Bits))
	}
	return w.DeclareType(OpTypeInt, uint32(t.Bits), 0)
}

func (w *Writer) compositeType(t *ir.Type) ID {
	switch {
	case t.IsVector() && t.Len >= 2 && t.Len <= 4:
		return w.DeclareType(OpTypeVector, w.Type(t.Elem), uint32(t.Len))
	case t.Kind == ir.ArrayKind:
		return w.DeclareType(OpTypeArray, w.Type(t.Elem), w.Length(t.Len))
	case t.Kind == ir.StructKind && !t.Opaque:
		fields := w.typeList(nil, t.Fields)
		id, fresh := w.Intern(OpTypeStruct, ID(t.ID))
		if fresh {
			w.DefineType(OpTypeStruct, id, fields...)
			w.Name(id, t.Name)
		}
		return id
	case t.Kind == ir.FunctionKind && !t.Variadic:
		return w.DeclareType(OpTypeFunction, w.typeList([]ID{w.Type(t.Elem)}, t.Fields)...)
	}
	w.Failf("SPIR-V has no type for %.80s", t)
	return 0
}

func (w *Writer) typeList(list []ID, types []*ir.Type) []ID {
	for _, t := range types {
		list = append(list, w.Type(t))
	}
	return list
}

// Length returns the constant for an array of n elements. SPIR-V has no empty array, so 0 gives 1.
func (w *Writer) Length(n int) ID {
	if n >= 1<<31 {
		w.Failf("an array of %d elements is too long for SPIR-V", n)
	}
	return w.Uint(uint32(max(n, 1)))
}

// Uint returns a 32-bit constant.
func (w *Writer) Uint(n uint32) ID { return w.Value(w.Module.I32(int(n))) }

// Int returns n as a constant of an integer type, or of a vector of integers.
func (w *Writer) Int(t *ir.Type, n int64) ID { return w.Value(w.Module.Int(t, n)) }

// Float returns x as a constant of a floating-point type, or of a vector of those.
func (w *Writer) Float(t *ir.Type, x float64) ID { return w.Value(w.Module.Float(t, x)) }

// Operand returns the ID of operand i of v.
func (w *Writer) Operand(v *ir.Value, i int) ID { return w.Value(v.Operand(i)) }

// Bind makes id stand for a parameter, instruction, global or function.
func (w *Writer) Bind(v *ir.Value, id ID) {
	if v.IsConstant() {
		remember(&w.constants, v.ID, id)
	} else {
		w.locals[v.ID] = id
	}
}

// Value returns the ID of a constant, or of a value that the current function has written.
func (w *Writer) Value(v *ir.Value) ID {
	if !v.IsConstant() {
		if !v.IsLocal() || w.locals[v.ID] == 0 {
			w.Failf("SPIR-V cannot use a value of type %s here", v.Type)
		}
		return w.locals[v.ID]
	}
	id := lookup(w.constants, v.ID)
	if id != 0 {
		return id
	}
	if id = w.flavour.LowerConstant(v); id == 0 {
		id = w.lowerConstant(v)
	}
	return remember(&w.constants, v.ID, id)
}

func (w *Writer) lowerConstant(v *ir.Value) ID {
	if v.Op == ir.OpFunction {
		return w.NewID()
	}
	typ := w.Type(v.Type)
	switch {
	case v.Op == ir.OpInt && v.Type == ir.I1 && v.Bits != 0:
		return w.Global(OpConstantTrue, typ)
	case v.Op == ir.OpInt && v.Type == ir.I1:
		return w.Global(OpConstantFalse, typ)
	case v.Op == ir.OpInt || v.Op == ir.OpFloat:
		var words [2]uint32
		return w.Global(OpConstant, typ, AppendNumber(words[:0], v.Bits, v.Type.Bits)...)
	case v.Op == ir.OpZero || v.Op == ir.OpNull:
		return w.Global(OpConstantNull, typ)
	case v.IsUndefined():
		return w.Global(OpUndef, typ)
	case v.Op == ir.OpAggregate || v.Op == ir.OpString:
		members := make([]ID, v.Type.NumMembers())
		for i := range members {
			members[i] = w.Value(w.Module.Member(v, i))
		}
		return w.Global(OpConstantComposite, typ, members...)
	}
	w.Failf("a constant %s cannot be written as SPIR-V", v.Op)
	return 0
}

// DecorateFromMetadata gives id the decorations in v's !spirv.Decorations, a
// list of !{i32 decoration, integers and strings...}.
func (w *Writer) DecorateFromMetadata(id ID, v *ir.Value) {
	if list := v.Metadata("spirv.Decorations"); list != nil {
		w.DecorateFromNodes(id, v, list.Ops)
	}
}

// DecorateFromNodes is DecorateFromMetadata for some of v's decorations.
func (w *Writer) DecorateFromNodes(id ID, v *ir.Value, nodes []*ir.Metadata) {
	for _, node := range nodes {
		decoration, ok := node.At(0).Int()
		if !ok {
			ir.Failf(v, "each entry of !spirv.Decorations must start with an integer")
		}
		// These follow from an instruction's fast-math flags.
		if decoration == DecorationNoContraction || decoration == DecorationFPFastMathMode {
			continue
		}
		var words []uint32
		for _, operand := range node.Ops[1:] {
			if n, ok := operand.Int(); ok {
				words = append(words, uint32(n))
			} else if operand != nil && operand.Form == ir.MDString {
				words = AppendString(words, operand.Text)
			} else {
				ir.Failf(v, "the operands in !spirv.Decorations must be integers or strings")
			}
		}
		w.Decorate(id, uint32(decoration), words...)
	}
}
