package address

import (
	"slices"
	"sort"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// A slot names one of the integers that stand for a merged value. A positive
// slot counts steps of that many bytes.
type slot = int64

const (
	selectorSlot slot = -1 - iota // which family
	arraySlot                     // the index into an array of resources
	elementSlot                   // the index that getpointer takes
	texelSlot                     // less the number of lanes: the coordinates that it takes for a texture
)

// part is what one input adds to a slot. A nil value adds the number.
type part struct {
	slot   slot
	value  *ir.Value
	number int64
}

// family is the roots that one chain of calls can make again, given the slots.
type family struct {
	// calls lead from the root inwards, each to its first operand, and end at
	// source. Without a source, the last one needs only constants.
	calls  []*ir.Value
	source *ir.Value
	// offset is the constant bytes that the slots leave over. origin is the same
	// place as inputs count it, which in a cbuffer is from the start of the buffer.
	offset, origin int64
	// fixed has the constant that all inputs give a slot, or nil where they differ.
	fixed  []part
	inputs int
}

// familyKey is equal for the roots of one family.
type familyKey struct {
	source *ir.Value
	// calls has the callee and the fixed operands of each call.
	calls  [maxCalls][6]*ir.Value
	offset int64
}

// maxCalls covers getpointer(counter(binding)).
const maxCalls = 3

// splitRoot finds the family of a root, and the operands in which its members may differ.
func (s *splitter) splitRoot(root *ir.Value) (key familyKey, calls []*ir.Value, parts []part) {
	for v := root; ; v = v.Operand(0) {
		variable, standIn, ok := s.remakeable(v)
		if !ok || len(calls) == maxCalls {
			key.source = v
			return key, calls, parts
		}
		last := v.Op == ir.OpLoad || handle.IsSource(v)
		for i, operand := range v.Operands() {
			if operand.Type == ir.Token || i >= len(key.calls[0]) {
				continue
			} else if i == variable {
				parts = append(parts, part{slot: standIn, value: operand})
			} else if i > 0 || last {
				key.calls[len(calls)][i] = operand
			}
		}
		if calls = append(calls, v); last {
			return key, calls, parts
		}
	}
}

// remakeable reports whether a copy of v may stand anywhere. variable is the
// operand that the slot standIn stands for, or -1.
func (s *splitter) remakeable(v *ir.Value) (variable int, standIn slot, ok bool) {
	constantFrom := func(first, except int) bool {
		for i := first; i < v.NumOperands(); i++ {
			if i != except && !v.Operand(i).IsConstant() && v.Operand(i).Type != ir.Token {
				return false
			}
		}
		return true
	}
	switch {
	case v.Op == ir.OpLoad:
		return -1, 0, handle.Is(v.Type) && s.isSetOnce(v.Pointer())
	case v.Op != ir.OpCall:
		return -1, 0, false
	case handle.IsSource(v):
		index := handle.IndexOperand(v.CalledFunction())
		return index, arraySlot, v.NumArgs() <= 5 && constantFrom(0, index)
	case handle.IsGetPointer(v) && v.Operand(1).Type.IsVector():
		return 1, texelSlot - slot(v.Operand(1).Type.Len), true
	case handle.IsGetPointer(v) && v.Operand(1).Type == ir.I32 && !selectsMember(v):
		return 1, elementSlot, true
	}
	return -1, 0, (handle.IsGetPointer(v) || handle.IsBasePointer(v) || handle.IsCounterBinding(v) || isPushConstant(v)) && constantFrom(1, -1)
}

func isPushConstant(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.PushConstantPointer && v.NumArgs() == 1
}

// isSetOnce reports whether pointer is a global that is only loaded, but for one store.
func (s *splitter) isSetOnce(pointer *ir.Value) bool {
	if once, known := s.setOnce[pointer]; known || pointer.Op != ir.OpGlobal {
		return once
	}
	stores, escapes := 0, false
	for use := range pointer.Uses() {
		if user := use.User; user.Op == ir.OpStore && user.Pointer() == pointer {
			stores++
		} else if user.Op != ir.OpLoad {
			escapes = true
		}
	}
	s.setOnce[pointer] = stores <= 1 && !escapes
	return s.setOnce[pointer]
}

// selectsMember reports whether the index of a getpointer is a constant place in a cbuffer.
func selectsMember(call *ir.Value) bool {
	t, _ := handle.Describe(call.Operand(0).Type)
	return t.Kind == handle.CBuffer && call.Operand(1).Op == ir.OpInt
}

// pointee returns the type of the object at a root whose members cannot be
// reached by a run-time offset, and nil where any offset will do.
func pointee(root *ir.Value) *ir.Type {
	switch {
	case root.Op == ir.OpAlloca || root.Op == ir.OpGlobal:
		return root.ElemType
	case isPushConstant(root) && root.Operand(0).Op == ir.OpGlobal && len(root.Operand(0).ElemType.Fields) == 1:
		return root.Operand(0).ElemType.Fields[0]
	case handle.IsBasePointer(root) && root.Operand(0).Type.Name == "spirv.VulkanBuffer":
		return root.Operand(0).Type.Fields[0]
	case !handle.IsGetPointer(root):
		return nil
	}
	switch t, _ := handle.Describe(root.Operand(0).Type); {
	case !t.Vulkan && (t.Kind == handle.CBuffer || t.Kind == handle.RawBuffer) || t.Elem == nil:
		return nil
	case t.Kind == handle.CBuffer:
		return ir.IndexedType(t.Elem, root.Operand(1))
	default:
		return t.Elem
	}
}

// splitOffset turns the array and vector indices in a constant offset into parts, and returns the rest.
func splitOffset(layout *ir.Layout, t *ir.Type, offset int64, parts []part) (int64, []part) {
	rest := int64(0)
	for {
		switch {
		case t.Kind == ir.StructKind && offset >= 0 && offset < int64(layout.Size(t)):
			i := FieldAt(layout, t, offset)
			start := int64(layout.Offset(t, i))
			t, offset, rest = t.Fields[i], offset-start, rest+start
		case (t.Kind == ir.ArrayKind || t.IsVector()) && layout.Size(t.Elem) > 0:
			stride := int64(layout.Size(t.Elem))
			index := FloorDiv(offset, stride)
			parts = append(parts, part{slot: stride, number: index})
			t, offset = t.Elem, offset-index*stride
		default:
			return rest + offset, parts
		}
	}
}

// FieldAt returns the last field of a struct that starts at or before offset, or -1.
func FieldAt(layout *ir.Layout, t *ir.Type, offset int64) int {
	return sort.Search(len(t.Fields), func(i int) bool { return int64(layout.Offset(t, i)) > offset }) - 1
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(n, by int64) int64 {
	if n < 0 {
		n -= by - 1
	}
	return n / by
}

// note records what one more input gives the slots.
func (f *family) note(m *ir.Module, parts []part) {
	for _, p := range parts {
		if !slices.ContainsFunc(f.fixed, func(known part) bool { return known.slot == p.slot }) {
			f.fixed = append(f.fixed, part{slot: p.slot, value: m.I32(0)})
		}
	}
	for i := range f.fixed {
		known := &f.fixed[i]
		if sum := constantSum(m, parts, known.slot); f.inputs == 0 {
			known.value = sum
		} else if sum != known.value {
			known.value = nil
		}
	}
	f.inputs++
}

// constantSum returns the i32 that parts give a slot, or nil if it is no such constant.
func constantSum(m *ir.Module, parts []part, s slot) *ir.Value {
	sum := int64(0)
	for _, p := range parts {
		switch {
		case s < texelSlot:
			return nil
		case p.slot != s:
		case p.value == nil:
			sum += p.number
		case p.value.Op == ir.OpInt:
			sum += p.value.Signed()
		default:
			return nil
		}
	}
	if sum != int64(int32(sum)) {
		return nil
	}
	return m.I32(int(sum))
}

// make builds a member of the family, of type t, from the values of the slots.
func (f *family) make(b *ir.Builder, t *ir.Type, slots []slot, values []*ir.Value) *ir.Value {
	a := Address{Root: f.source, Offset: f.offset}
	var array, element *ir.Value
	for _, known := range f.fixed {
		value := known.value
		if value == nil {
			value = values[slices.Index(slots, known.slot)]
		}
		switch {
		case known.slot == arraySlot:
			array = value
		case known.slot <= elementSlot:
			element = value
		case value.Op == ir.OpInt:
			a.Offset += value.Signed() * known.slot
		default:
			a.Terms = append(a.Terms, ir.ScaledIndex{Index: value, Stride: known.slot})
		}
	}
	for _, model := range slices.Backward(f.calls) {
		call := b.Module.Clone(model)
		call.Attached = nil
		call.DropBundles()
		if a.Root != nil {
			call.SetOperand(0, a.Root)
		}
		if handle.IsSource(model) {
			call.SetOperand(handle.IndexOperand(model.CalledFunction()), nonUniform(b, array))
		} else if element != nil && handle.IsGetPointer(model) {
			call.SetOperand(1, element)
		}
		a.Root = b.Insert(call)
	}
	if !t.IsPointer() {
		return a.Root
	}
	slices.SortFunc(a.Terms, func(x, y ir.ScaledIndex) int { return int(y.Stride - x.Stride) })
	return a.Pointer(b, t)
}

// nonUniform marks a merged index into an array of resources. Each path may
// have had a uniform index, but the threads of a wave can take different paths.
func nonUniform(b *ir.Builder, index *ir.Value) *ir.Value {
	if index.Op == ir.OpInt || soleInput(index) != nil {
		return index
	}
	return b.CallIntrinsic(intrinsic.NonUniformIndex, nil, ir.I32, index)
}
