package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// joinLanes is wgsl-vectors. Where HLSL source has a vector, it puts together again what is moved lane by lane.
// A value then has one use where it had one for each lane, and so needs no name of its own:
//
//	vec4f(v.x, v.y, v.z, 1)   =>   vec4f(v.xyz, 1)
//	vec3f(s, s, s)            =>   vec3f(s)
func joinLanes(c *pass.Context) {
	m, f := c.Module, soleEntry(c.Module).Function
	if !shader.Of(m).Rules.NamesAreTheSources {
		return
	}
	for _, v := range shader.Variables(m) {
		if v.Output && v.Global.ElemType.IsVector() {
			storeWhole(v.Global)
		}
	}
	for v := range f.Instructions() {
		switch {
		case v.Op == ir.OpFreeze && v.Name != "" && v.Operand(0).Name == "":
			v.ReplaceWith(v.Operand(0))
		case v.Op == ir.OpInsertElement && v.Name != "" && logical.IsNativeVector(v.Type) && isThreadID(v):
			v.Name = ""
		case v.Op == ir.OpBitCast && v.Type.Lanes() == v.Operand(0).Type.Lanes():
			undoCasts(v)
		}
	}
	// Going backwards meets the end of each row of inserts first.
	for _, v := range slices.Backward(slices.Collect(f.Instructions())) {
		if !v.IsErased() && (v.Op == ir.OpInsertElement || v.Op == ir.OpShuffleVector) && logical.IsNativeVector(v.Type) {
			rebuild(v)
		}
	}
	generic.RemoveDeadCode(f)
}

// isThreadID reports whether a vector has the name of the parameter that its lanes come from, which WGSL's parameter takes.
func isThreadID(v *ir.Value) bool {
	return slices.ContainsFunc(lanesOf(v), func(lane text.Lane) bool { return text.ParameterName(lane.From) == v.Name })
}

// undoCasts folds a bitcast with those that its lanes come from, as when a vector moves through the words of a buffer.
func undoCasts(cast *ir.Value) {
	b, x := ir.Before(cast), cast.Operand(0)
	isReverse := func(v *ir.Value) bool {
		return v.Op == ir.OpBitCast && v.Operand(0).Type == b.Module.WithScalar(v.Type, cast.Type.Scalar())
	}
	switch {
	case x.Op == ir.OpExtractElement && isReverse(x.Operand(0)):
		cast.ReplaceWith(b.Emit(ir.OpExtractElement, cast.Type, x.Operand(0).Operand(0), x.Operand(1)))
	case x.Op == ir.OpInsertElement && x.IsInstruction():
		var lanes []*ir.Value
		for _, lane := range lanesOf(x) {
			switch {
			case !isReverse(lane.From):
				return
			case lane.From.Type.IsVector():
				lanes = append(lanes, b.Extract(lane.From.Operand(0), lane.At))
			default:
				lanes = append(lanes, lane.From.Operand(0))
			}
		}
		cast.ReplaceWith(b.Compose(cast.Type, lanes))
	}
}

// storeWhole merges the stores to the lanes of an output, if they stand in one block. The entry block may give constants before.
func storeWhole(output *ir.Global) {
	m, t := output.Module, output.ElemType
	var stores []*ir.Value
	for _, user := range output.Users() {
		if user.Op == ir.OpGEP {
			stores = append(stores, user.Users()...)
		} else {
			stores = append(stores, user)
		}
	}
	var block *ir.Block
	lanes := make([]*ir.Value, t.Len)
	for _, store := range stores {
		if store.Op != ir.OpStore || store.AccessType() != t.Elem {
			return
		}
		at, value := address.Of(m, store.Pointer()), store.Operand(0)
		lane := int(at.Offset) / m.Layout().Size(t.Elem)
		if at.Terms != nil || uint(lane) >= uint(t.Len) || lanes[lane] != nil {
			return
		}
		lanes[lane] = value
		switch {
		case value.IsLiteral() && store.Block == store.Parent().Entry():
		case block != nil && block != store.Block:
			return
		default:
			block = store.Block
		}
	}
	// The constants may move only to a block that is always reached.
	if block == nil || block.Last().Op != ir.OpRet || countReturns(block.Func) > 1 {
		return
	}
	last := block.Last()
	for !slices.Contains(stores, last) {
		last = last.Prev()
	}
	for i, lane := range lanes {
		if lane == nil {
			lanes[i] = m.Zero(t.Elem)
		}
	}
	b := ir.Before(last)
	b.Store(b.Compose(t, lanes), &output.Value, 0)
	for _, store := range stores {
		store.Erase()
	}
}

func countReturns(f *ir.Function) (count int) {
	logical.EachReturn(f, func(*ir.Builder) { count++ })
	return count
}

// rebuild replaces a row of inserts or shuffles with one that takes each run of lanes from another vector in one shuffle.
func rebuild(v *ir.Value) {
	lanes := lanesOf(v)
	first := lanes[0]
	if first.From == v {
		return
	}
	isSplat := !slices.ContainsFunc(lanes, func(lane text.Lane) bool { return lane != first })
	isSwizzle := first.From.Name != "" && !slices.ContainsFunc(lanes, func(lane text.Lane) bool { return lane.From != first.From })
	// These cost nothing to repeat, and an operator takes the scalar of a splat that is its own.
	for _, use := range slices.Collect(v.Uses()) {
		if v.Name == "" && use.User.Op != ir.OpPhi && (isSwizzle || isSplat && use.User.Op.IsBinary()) {
			use.Set(build(ir.Before(use.User), v.Type, lanes))
		}
	}
	if v.HasUses() {
		v.ReplaceUses(ir.Named(v.Name, build(ir.Before(v), v.Type, lanes)))
	}
	v.EraseIfDead()
}

func lanesOf(v *ir.Value) []text.Lane {
	return text.LanesOf(v, func(part *ir.Value) bool { return part.Name == "" })
}

func build(b *ir.Builder, t *ir.Type, lanes []text.Lane) *ir.Value {
	m := b.Module
	shuffle := func(x, y *ir.Value, pick func(i int) int) *ir.Value {
		mask := make([]*ir.Value, t.Len)
		for i := range mask {
			mask[i] = m.I32(pick(i))
		}
		return b.Emit(ir.OpShuffleVector, t, x, y, m.Aggregate(m.WithScalar(t, ir.I32), mask))
	}
	whole := m.Poison(t)
	for first, end := 0, 0; first < t.Len; first = end {
		from := lanes[first].From
		for end < t.Len && lanes[end].From == from {
			end++
		}
		switch {
		case from.Type.IsVector():
			run := shuffle(from, m.Poison(from.Type), func(i int) int { return lanes[min(max(i, first), end-1)].At })
			if first > 0 {
				run = shuffle(whole, run, func(i int) int { return i + t.Len*min(max(i-first+1, 0), 1) })
			}
			whole = run
		case end-first == t.Len:
			whole = shuffle(b.InsertMember(whole, from, 0), whole, func(int) int { return 0 })
		default:
			whole, end = b.InsertMember(whole, from, first), first+1
		}
	}
	return whole
}
