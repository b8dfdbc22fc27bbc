package legalize

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// splitWideBufferData moves 64-bit buffer data as pairs of i32: always for typed
// buffers, and for raw ones up to shader model 6.2.
//
//	load.typedbuffer -> double   =>   load.typedbuffer -> <2 x i32>, then asdouble
func splitWideBufferData(m *ir.Module) {
	for _, f := range m.Functions() {
		id := f.IntrinsicID
		raw := id == intrinsic.LoadRawBuffer || id == intrinsic.StoreRawBuffer
		loads := id == intrinsic.LoadRawBuffer || id == intrinsic.LoadTypedBuffer
		typed := id == intrinsic.LoadTypedBuffer || id == intrinsic.StoreTypedBuffer
		mustSplit := typed || raw && !hasWideRawAccess(m)
		if !mustSplit {
			continue
		}
		for _, v := range f.Calls() {
			a := bufferAccess{Builder: ir.Before(v), call: v, coordinates: 2}
			if raw {
				a.coordinates = 3
			}
			if loads && len(v.Type.Fields) == 2 && v.Type.Fields[1] == ir.I1 && a.isWide(v.Type.Fields[0]) {
				a.load()
			} else if !loads && a.isWide(v.Operand(a.coordinates).Type) {
				a.store()
			}
		}
		if !f.HasUses() {
			f.Erase()
		}
	}
}

// splitWideTexels does the same for a load from a texture that is no UAV.
func splitWideTexels(m *ir.Module) {
	for _, call := range m.CallsOf(intrinsic.LoadLevel, intrinsic.LoadSample) {
		t := call.Type
		if t.Scalar().Bits != 64 || t.Lanes() > 2 {
			continue
		}
		b := ir.Before(call)
		words := b.CallOverloaded(call.IntrinsicID(), m.VectorOf(ir.I32, 2*t.Lanes()), call.Args()...)
		for _, user := range call.Users() {
			if user.IntrinsicID() == intrinsic.IsResident {
				user.ReplaceWith(b.CallOverloaded(intrinsic.IsResident, ir.I1, words))
			}
		}
		lanes := joinPairs(b, words, t.Scalar())
		if t.IsVector() {
			call.ReplaceWith(b.Compose(t, lanes))
		} else {
			call.ReplaceWith(lanes[0])
		}
	}
}

func joinPairs(b *ir.Builder, words *ir.Value, t *ir.Type) (lanes []*ir.Value) {
	for i := 0; i < words.Type.Len; i += 2 {
		lanes = append(lanes, join(b, []*ir.Value{b.Extract(words, i), b.Extract(words, i+1)}, t))
	}
	return lanes
}

func hasWideRawAccess(m *ir.Module) bool {
	_, model, _ := strings.Cut(m.Triple, "shadermodel6.")
	model, _, _ = strings.Cut(model, "-")
	minor, _ := strconv.Atoi(model)
	return minor > 2
}

func hasNative16Bit(m *ir.Module) bool { return dxil.ModuleFlag(m, "dx.nativelowprec") }

type bufferAccess struct {
	*ir.Builder
	call *ir.Value
	// coordinates counts the handle, the index and a raw buffer's offset.
	coordinates int
}

func (a bufferAccess) isWide(t *ir.Type) bool {
	if t.Scalar().Bits != 64 || a.call.Operand(1).Type.Scalar() != ir.I32 {
		return false
	}
	if a.coordinates == 2 && t.Lanes() > 2 {
		ir.Failf(a.call, "an element of a typed buffer holds at most two 64-bit values")
	}
	return true
}

// coordinatesOf returns the coordinates of a lane. A byte buffer has its offset in the index.
func (a bufferAccess) coordinatesOf(lane int) []*ir.Value {
	args, moved := a.call.Args()[:a.coordinates], a.coordinates-1
	if resource, _ := handle.Describe(args[0].Type); resource.Kind == handle.RawBuffer {
		moved = 1
	}
	args[moved] = a.Add(args[moved], a.Module.I32(8*lane))
	return args
}

func (a bufferAccess) load() {
	t := a.call.Type.Fields[0]
	var lanes []*ir.Value
	var mapped *ir.Value
	for first := 0; first < t.Lanes(); first += 2 {
		words := a.Module.VectorOf(ir.I32, 2*min(2, t.Lanes()-first))
		overloads := []*ir.Type{words, a.call.Operand(0).Type}
		load := a.Intrinsic(a.call.Intrinsic(), overloads, ir.ReadingAttrs, a.Module.StructOf(words, ir.I1), a.coordinatesOf(first)...)
		lanes = append(lanes, joinPairs(a.Builder, a.Extract(load, 0), t.Scalar())...)
		status := a.Extract(load, 1)
		if mapped == nil {
			mapped = status
		} else {
			mapped = a.Binary(ir.OpAnd, mapped, status)
		}
	}
	data := lanes[0]
	if t.IsVector() {
		data = a.Compose(t, lanes)
	}
	generic.ReplaceWithMembers(a.Builder, a.call, data, mapped)
	mapped.EraseIfDead()
}

func (a bufferAccess) store() {
	data := a.call.Operand(a.coordinates)
	for first := 0; first < data.Type.Lanes(); first += 2 {
		var words []*ir.Value
		for i := first; i < min(first+2, data.Type.Lanes()); i++ {
			lane := data
			if data.Type.IsVector() {
				lane = a.Extract(data, i)
			}
			words = append(words, cut(a.Builder, lane, ir.I32)...)
		}
		vector := a.Compose(a.Module.VectorOf(ir.I32, len(words)), words)
		overloads := []*ir.Type{a.call.Operand(0).Type, vector.Type}
		a.Intrinsic(a.call.Intrinsic(), overloads, ir.WritingAttrs, ir.Void, append(a.coordinatesOf(first), vector)...)
	}
	a.call.Erase()
}

// join makes a scalar from its parts, lowest first. A double needs no i64 on the way.
func join(b *ir.Builder, parts []*ir.Value, t *ir.Type) *ir.Value {
	if t != ir.Double || len(parts) == 1 {
		return generic.SliceBits(b, parts, 0, t)
	}
	low, high := generic.SliceBits(b, parts, 0, ir.I32), generic.SliceBits(b, parts, 32, ir.I32)
	return b.CallIntrinsic(intrinsic.AsDouble, []*ir.Type{ir.I32}, t, low, high)
}

// cut is the inverse of join.
func cut(b *ir.Builder, v *ir.Value, part *ir.Type) (parts []*ir.Value) {
	whole := []*ir.Value{v}
	if v.Type == ir.Double && part.Bits < 64 && !v.IsConstant() {
		halves := b.CallIntrinsic(intrinsic.SplitDouble, []*ir.Type{ir.I32}, b.Module.StructOf(ir.I32, ir.I32), v)
		whole = []*ir.Value{b.Extract(halves, 0), b.Extract(halves, 1)}
	}
	for start := 0; start < v.Type.Bits; start += part.Bits {
		parts = append(parts, generic.SliceBits(b, whole, start, part))
	}
	return parts
}
