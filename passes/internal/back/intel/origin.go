package intel

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// origins knows which values of a function are sure to be one buffer argument plus an offset.
type origins struct {
	layout *ir.Layout
	// param is that argument, by value ID; nil for all other values.
	param []*ir.Value
	// fromPointer marks the integers that a ptrtoint feeds.
	fromPointer []bool
	// head is the nearest phi, select or argument on the way back from a value,
	// or nil where that way has a step that IGC does not take.
	head []*ir.Value
}

func isBuffer(t *ir.Type) bool {
	return t.IsPointer() && (t.AddrSpace == globalSpace || t.AddrSpace == constantSpace)
}

// flood visits the values in work, and then each user that reach accepts.
func flood(work []*ir.Value, reach func(from, user *ir.Value) bool) []*ir.Value {
	for i := 0; i < len(work); i++ {
		for use := range work[i].Uses() {
			if reach(work[i], use.User) {
				work = append(work, use.User)
			}
		}
	}
	return work
}

// traceOrigins first assumes that an address comes from the first argument that reaches
// it, and then withdraws that wherever an input disagrees. This settles loops of any depth.
func traceOrigins(f *ir.Function, buffers []*ir.Value) *origins {
	n := f.NumValues()
	o := &origins{layout: f.Module.Layout(), param: make([]*ir.Value, n), head: make([]*ir.Value, n)}
	o.markIntegerAddresses(f)
	for _, param := range buffers {
		o.param[param.ID], o.head[param.ID] = param, param
	}
	reached := flood(slices.Clone(buffers), func(from, user *ir.Value) bool {
		if o.param[user.ID] != nil || !o.takesAddress(user, from) {
			return false
		}
		o.param[user.ID] = o.param[from.ID]
		if user.Op == ir.OpPhi || user.Op == ir.OpSelect {
			o.head[user.ID] = user
		} else if user.Op != ir.OpFreeze && user.Operand(0) == from {
			o.head[user.ID] = o.head[from.ID]
		}
		return true
	})
	mixed := slices.DeleteFunc(reached, o.inputsAgree)
	for _, v := range mixed {
		o.param[v.ID] = nil
	}
	flood(mixed, func(from, user *ir.Value) bool {
		if o.param[user.ID] == nil || !o.takesAddress(user, from) {
			return false
		}
		o.param[user.ID] = nil
		return true
	})
	return o
}

func (o *origins) markIntegerAddresses(f *ir.Function) {
	o.fromPointer = make([]bool, f.NumValues())
	var casts []*ir.Value
	for v := range f.Instructions() {
		if v.Op == ir.OpPtrToInt {
			o.fromPointer[v.ID], casts = true, append(casts, v)
		}
	}
	flood(casts, func(_, user *ir.Value) bool {
		if o.fromPointer[user.ID] || !user.Type.IsInt() || user.Type == ir.I1 {
			return false
		}
		o.fromPointer[user.ID] = true
		return true
	})
}

// of returns the argument that v points into, or nil.
func (o *origins) of(v *ir.Value) *ir.Value {
	if !v.IsLocal() || int(v.ID) >= len(o.param) {
		return nil
	}
	return o.param[v.ID]
}

// addressOperands returns the range of operands whose address v passes on, moved by an offset at most.
func (o *origins) addressOperands(v *ir.Value) (first, end int) {
	if !v.Type.IsInt() && !isBuffer(v.Type) && (!v.Type.IsPointer() || v.Type.AddrSpace != genericSpace) {
		return 0, 0
	}
	switch v.Op {
	case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpIntToPtr, ir.OpFreeze:
		return 0, 1
	case ir.OpPhi:
		return 0, v.NumOperands()
	case ir.OpSelect:
		return 1, 3
	case ir.OpPtrToInt:
		if v.Type.Bits >= o.layout.PointerBits(v.Operand(0).Type.AddrSpace) {
			return 0, 1
		}
	case ir.OpAdd, ir.OpSub:
		// With an address on both sides, the result may lie in either buffer.
		if !o.mayBeAddress(v.Operand(1)) {
			return 0, 1
		} else if v.Op == ir.OpAdd && !o.mayBeAddress(v.Operand(0)) {
			return 1, 2
		}
	}
	return 0, 0
}

func (o *origins) mayBeAddress(v *ir.Value) bool {
	return v.IsConstantExpr() || v.IsLocal() && o.fromPointer[v.ID]
}

func (o *origins) takesAddress(user, operand *ir.Value) bool {
	first, end := o.addressOperands(user)
	return end > first && (user.Op == ir.OpPhi || user.Operand(first) == operand || user.Operand(end-1) == operand)
}

// passesOn reports whether v only makes another address in the same buffer from its operand i.
func (o *origins) passesOn(v *ir.Value, i int) bool {
	first, end := o.addressOperands(v)
	return o.of(v) != nil && first <= i && i < end
}

func (o *origins) inputsAgree(v *ir.Value) bool {
	for i, end := o.addressOperands(v); i < end; i++ {
		if input := v.Operand(i); o.of(input) != o.of(v) && !input.IsUndefined() {
			return false
		}
	}
	return true
}

// closure returns the given addresses with all that they are computed from, and marks them by ID.
func (o *origins) closure(addresses []*ir.Value) (list []*ir.Value, marked []bool) {
	marked = make([]bool, len(o.param))
	add := func(v *ir.Value) {
		if o.of(v) != nil && !marked[v.ID] {
			marked[v.ID], list = true, append(list, v)
		}
	}
	for _, v := range addresses {
		add(v)
	}
	for next := 0; next < len(list); next++ {
		for i, end := o.addressOperands(list[next]); i < end; i++ {
			add(list[next].Operand(i))
		}
	}
	return list, marked
}

// maxMerges keeps igcFollows from taking quadratic time.
const maxMerges = 64

// igcFollows reports whether IGC traces an address to its argument too. It does if the
// phis behind it form a tree, apart from each one's own loop, with at most a select in front.
func (o *origins) igcFollows(address *ir.Value) bool {
	root := o.head[address.ID]
	if root == nil || root.Op == ir.OpParam {
		return root != nil
	}
	merges := append(make([]*ir.Value, 0, maxMerges), root)
	for next := 0; next < len(merges); next++ {
		merge := merges[next]
		for i, end := o.addressOperands(merge); i < end; i++ {
			if merge.Operand(i).IsUndefined() {
				return false
			}
			switch head := o.head[merge.Operand(i).ID]; {
			case head == merge || head != nil && head.Op == ir.OpParam:
			case head == nil || head.Op == ir.OpSelect || len(merges) == maxMerges || slices.Contains(merges, head):
				return false
			default:
				merges = append(merges, head)
			}
		}
	}
	return true
}
