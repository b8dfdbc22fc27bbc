package address

import (
	"slices"
	"sort"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Two pointers that meet in a phi can share one access only if they lie in the same object. For a variable
// that is plain to see. A pointer into a resource, though, comes from a chain of calls, and each branch
// has a chain of its own:
//
//	a:     %ha = handlefrombinding(Buffers, %k)      b:  %hb = handlefrombinding(Buffers, 3)
//	       %pa = getpointer(%ha, %i)                     %pb = getpointer(%hb, %j)
//	join:  %p  = phi ptr [ %pa, %a ], [ %pb, %b ]
//
// Neither chain dominates the phi, but the two are the same calls and differ only in integers. So they have
// one base, getpointer(handlefrombinding(Buffers, _), _), which can be rematerialized after the phi:
//
//	join:  %array   = phi i32 [ %k, %a ], [ 3, %b ]
//	       %element = phi i32 [ %i, %a ], [ %j, %b ]
//	       %p       = getpointer(handlefrombinding(Buffers, nonuniform(%array)), %element)
//
// splitRoot parts a chain into the base and the integers that fill its blanks, note finds those that are
// the same constant on every path and so need no phi, and make builds the chain again.
//
// A field of a struct cannot be chosen by a run-time index, so two fields of one variable are two bases.

// indexKey names one of the integers that stand for a merged value. A positive
// key is a stride: its index counts steps of that many bytes.
type indexKey = int64

const (
	selectorIndex indexKey = -1 - iota // which base
	arrayIndex                         // the index into an array of resources
	elementIndex                       // the index that getpointer takes
	texelIndex                         // less the number of lanes: the coordinates that it takes for a texture
)

// addend is what one input adds to an index. A nil value adds the number.
type addend struct {
	index  indexKey
	value  *ir.Value
	number int64
}

// base stands for all the roots that one chain of calls can make again, given the indices.
type base struct {
	// calls lead from the root inwards, each to its first operand, and end at
	// source. Without a source, the last one needs only constants.
	calls  []*ir.Value
	source *ir.Value
	// offset is the constant bytes that the indices leave over. origin is the same
	// offset as inputs count it, which in a cbuffer is from the start of the buffer.
	offset, origin int64
	// fixed has the constant that all inputs give an index, or nil where they differ.
	fixed  []addend
	inputs int
}

// baseKey is equal for the roots of one base.
type baseKey struct {
	source *ir.Value
	// calls has the callee and the fixed operands of each call.
	calls  [maxCalls][6]*ir.Value
	offset int64
}

// maxCalls covers getpointer(counter(binding)).
const maxCalls = 3

// splitRoot finds the base of a root, and the operands in which its members may differ.
func (s *splitter) splitRoot(root *ir.Value) (key baseKey, calls []*ir.Value, addends []addend) {
	for v := root; ; v = v.Operand(0) {
		variable, standIn, ok := s.remakeable(v)
		if !ok || len(calls) == maxCalls {
			key.source = v
			return key, calls, addends
		}
		last := v.Op == ir.OpLoad || handle.IsSource(v)
		for i, operand := range v.Operands() {
			if operand.Type == ir.Token || i >= len(key.calls[0]) {
				continue
			} else if i == variable {
				addends = append(addends, addend{index: standIn, value: operand})
			} else if i > 0 || last {
				key.calls[len(calls)][i] = operand
			}
		}
		calls = append(calls, v)
		if last {
			return key, calls, addends
		}
	}
}

// remakeable reports whether a copy of v may stand anywhere. variable is the
// operand that the index standIn stands for, or -1.
func (s *splitter) remakeable(v *ir.Value) (variable int, standIn indexKey, ok bool) {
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
		variable = handle.IndexOperand(v.CalledFunction())
		return variable, arrayIndex, v.NumArgs() <= 5 && constantFrom(0, variable)
	case handle.IsGetPointer(v) && v.Operand(1).Type.IsVector():
		return 1, texelIndex - indexKey(v.Operand(1).Type.Len), true
	case handle.IsGetPointer(v) && v.Operand(1).Type == ir.I32 && !selectsMember(v):
		return 1, elementIndex, true
	}
	isAccessor := handle.IsGetPointer(v) || handle.IsBasePointer(v) || handle.IsCounterBinding(v) || isPushConstant(v)
	return -1, 0, isAccessor && constantFrom(1, -1)
}

func isPushConstant(v *ir.Value) bool {
	return v.IntrinsicID() == intrinsic.PushConstantPointer && v.NumArgs() == 1
}

// isSetOnce reports whether pointer is a global that is only loaded, but for one store.
func (s *splitter) isSetOnce(pointer *ir.Value) bool {
	once, known := s.setOnce[pointer]
	if known || pointer.Op != ir.OpGlobal {
		return once
	}
	stores, escapes := 0, false
	for use := range pointer.Uses() {
		user := use.User
		if user.Op == ir.OpStore && user.Pointer() == pointer {
			stores++
		} else if user.Op != ir.OpLoad {
			escapes = true
		}
	}
	s.setOnce[pointer] = stores <= 1 && !escapes
	return s.setOnce[pointer]
}

// selectsMember reports whether the index of a getpointer is a constant offset in a cbuffer.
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
	t, _ := handle.Describe(root.Operand(0).Type)
	switch {
	case !t.Vulkan && (t.Kind == handle.CBuffer || t.Kind == handle.RawBuffer) || t.Elem == nil:
		return nil
	case t.Kind == handle.CBuffer:
		return ir.IndexedType(t.Elem, root.Operand(1))
	default:
		return t.Elem
	}
}

// splitOffset turns the array and vector indices in a constant offset into addends, and returns the rest.
func splitOffset(layout *ir.Layout, t *ir.Type, offset int64, addends []addend) (int64, []addend) {
	rest := int64(0)
	for {
		switch {
		case t.Kind == ir.StructKind && offset >= 0 && offset < int64(layout.Size(t)):
			i := FieldAt(layout, t, offset)
			start := int64(layout.Offset(t, i))
			t, offset, rest = t.Fields[i], offset-start, rest+start
		case (t.Kind == ir.ArrayKind || t.IsVector()) && layout.Size(t.Elem) > 0:
			stride := int64(layout.Size(t.Elem))
			steps := FloorDiv(offset, stride)
			addends = append(addends, addend{index: stride, number: steps})
			t, offset = t.Elem, offset-steps*stride
		default:
			return rest + offset, addends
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

// note records what one more input gives the indices.
func (bs *base) note(m *ir.Module, addends []addend) {
	for _, p := range addends {
		if !slices.ContainsFunc(bs.fixed, func(known addend) bool { return known.index == p.index }) {
			bs.fixed = append(bs.fixed, addend{index: p.index, value: m.I32(0)})
		}
	}
	for i := range bs.fixed {
		known := &bs.fixed[i]
		sum := constantSum(m, addends, known.index)
		if bs.inputs == 0 {
			known.value = sum
		} else if sum != known.value {
			known.value = nil
		}
	}
	bs.inputs++
}

// constantSum returns the i32 that addends give an index, or nil if it is no such constant.
func constantSum(m *ir.Module, addends []addend, s indexKey) *ir.Value {
	sum := int64(0)
	for _, p := range addends {
		switch {
		case s < texelIndex:
			return nil
		case p.index != s:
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

// make builds a member of the base, of type t, from the values of the indices.
func (bs *base) make(b *ir.Builder, t *ir.Type, indices []indexKey, values []*ir.Value) *ir.Value {
	a := Address{Root: bs.source, Offset: bs.offset}
	var array, element *ir.Value
	for _, known := range bs.fixed {
		value := known.value
		if value == nil {
			value = values[slices.Index(indices, known.index)]
		}
		switch {
		case known.index == arrayIndex:
			array = value
		case known.index <= elementIndex:
			element = value
		case value.Op == ir.OpInt:
			a.Offset += value.Signed() * known.index
		default:
			a.Terms = append(a.Terms, ir.ScaledIndex{Index: value, Stride: known.index})
		}
	}
	for _, model := range slices.Backward(bs.calls) {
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
