package wgsl

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/shape"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// mostFieldsInUse keeps the text short, as each field gets its own functions to check bounds.
const mostFieldsInUse = 128

// fieldAccess is a row of loads or stores of words that are lanes of one field of an element.
type fieldAccess struct {
	words   []*ir.Value
	element *ir.Value
	path    []*ir.Value
	t       *ir.Type
	// start is where the field lies in the element, and firstLane that of the first word.
	start, firstLane int
}

// retypeElements turns the words of a structured buffer into fields of its struct:
//
//	load i32 at 8 * %i + 4, and at 8 * %i + 5   =>   load <2 x float> at element %i, field 1
//
// It does nothing and returns false for atomics, a store to part of a vector, or an index within an element that is not constant.
func retypeElements(f *ir.Function, r *shader.Resource, uses []*ir.Value, element *shape.Shape) bool {
	if element == nil {
		return false
	}
	m := f.Module
	accesses, counts, fits := groupWords(m, element.IR, uses)
	starts := map[int]bool{}
	for _, a := range accesses {
		fits, starts[a.start] = fits && (a.words[0].Op == ir.OpLoad || len(a.words) == a.t.Lanes()), true
	}
	if !fits || len(starts) > mostFieldsInUse {
		return false
	}
	t := handle.Type{Kind: handle.StructuredBuffer, Class: r.Class, Elem: element.IR}
	h := bind(ir.AtStart(f.Entry()), t.VulkanType(m), r)
	// An index may be a word that is replaced here, so all pointers come first.
	pointers := make([]*ir.Value, len(accesses))
	for i, a := range accesses {
		b := ir.Before(a.words[0])
		pointers[i] = b.GEP(element.IR, logical.GetPointer(b, h, a.element), append([]*ir.Value{m.I32(0)}, a.path...)...)
	}
	for i, a := range accesses {
		a.rewrite(pointers[i])
	}
	for _, count := range counts {
		count.ReplaceWith(logical.Call(ir.Before(count), intrinsic.Dimensions, ir.I32, h))
	}
	return true
}

// groupWords also finds the values that count the elements.
func groupWords(m *ir.Module, element *ir.Type, uses []*ir.Value) (accesses []fieldAccess, counts []*ir.Value, fits bool) {
	size := m.Layout().Size(element)
	for _, v := range uses {
		if v.Op == ir.OpCall {
			bytes := v.SoleUser()
			if !isBy(bytes, ir.OpMul, 4) || !isBy(bytes.SoleUser(), ir.OpUDiv, size) {
				return nil, nil, false
			}
			counts = append(counts, bytes.SoleUser())
			continue
		}
		word := v.Pointer()
		if !handle.IsGetPointer(word) || v.AccessType() != ir.I32 || v.Ordering != ir.NotAtomic || describe(word.Operand(0)).Coherent {
			return nil, nil, false
		}
		index, offset := splitWordIndex(m, word.Operand(1), size)
		path, t, start := locate(m, element, offset)
		if index == nil || path == nil {
			return nil, nil, false
		}
		a := fieldAccess{[]*ir.Value{v}, index, path, t, start, (offset - start) / 4}
		if n := len(accesses); n > 0 && accesses[n-1].goesOnWith(a) {
			accesses[n-1].words = append(accesses[n-1].words, v)
		} else {
			accesses = append(accesses, a)
		}
	}
	return accesses, counts, true
}

// isBy reports whether v, which may be nil, applies an operation and a constant.
func isBy(v *ir.Value, op ir.Op, constant int) bool {
	return v != nil && v.Op == op && v.Operand(1).Op == ir.OpInt && v.Operand(1).Bits == uint64(constant)
}

// splitWordIndex returns the index of the element that has a word, or nil, and the bytes from its start.
func splitWordIndex(m *ir.Module, word *ir.Value, size int) (element *ir.Value, offset int) {
	switch {
	case word.Op == ir.OpInt:
		return m.I32(int(word.Bits) / (size / 4)), int(word.Bits) % (size / 4) * 4
	case size == 4:
		return withoutClamp(m, word, size), 0
	case word.Op == ir.OpAdd && word.Operand(1).Op == ir.OpInt:
		word, offset = word.Operand(0), int(word.Operand(1).Bits)*4
	}
	if !isBy(word, ir.OpMul, size/4) {
		return nil, 0
	}
	return withoutClamp(m, word.Operand(0), size), offset
}

// withoutClamp undoes logical.ClampIndex, for an index that is compared with a length and never scaled.
func withoutClamp(m *ir.Module, index *ir.Value, stride int) *ir.Value {
	if index.IntrinsicID() == intrinsic.UMin && index.Operand(1) == logical.ClampIndex(ir.Before(index), m.I32(-1), stride) {
		return index.Operand(0)
	}
	return index
}

func (a *fieldAccess) goesOnWith(next fieldAccess) bool {
	last, word := a.words[len(a.words)-1], next.words[0]
	if word.Op != last.Op || next.element != a.element || next.start != a.start || next.firstLane != a.firstLane+len(a.words) {
		return false
	}
	v := last.Next()
	for v != word && !v.HasSideEffects() && v.Op != ir.OpLoad {
		v = v.Next()
	}
	return v == word
}

func (a *fieldAccess) rewrite(pointer *ir.Value) {
	words := a.words[0].Parent().Module.WithScalar(a.t, ir.I32)
	if a.words[0].Op == ir.OpLoad {
		b := ir.Before(a.words[0])
		lanes := logical.Split(b, b.Cast(ir.OpBitCast, b.Load(a.t, pointer, 4), words))
		for i, word := range a.words {
			word.ReplaceWith(lanes[a.firstLane+i])
		}
		return
	}
	b, lanes := ir.Before(a.words[len(a.words)-1]), make([]*ir.Value, len(a.words))
	for i, word := range a.words {
		lanes[i] = word.Operand(0)
	}
	b.Store(b.Cast(ir.OpBitCast, logical.Join(b, lanes), a.t), pointer, 4)
	for _, word := range a.words {
		word.Erase()
	}
}
