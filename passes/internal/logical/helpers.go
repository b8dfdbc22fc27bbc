package logical

import (
	"math"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// excludeHelperLanes is exclude-helper-lanes. In Direct3D the helper lanes of a pixel shader take no part in wave
// operations, and on the targets they may. So they bring a value that changes nothing:
//
//	WaveActiveSum(x)   =>   WaveActiveSum(counts ? x : 0)
//
// Helpers do count once they are alone. No other lane sees that, and a loop that serves one lane at a time still ends.
func excludeHelperLanes(c *pass.Context) {
	for _, entry := range shader.Entries(c.Module) {
		if !entry.Stage.HasHelperLanes() || entry.HelpersInWaves {
			continue
		}
		for _, call := range WaveCalls(entry.Function) {
			if call.IntrinsicID() != intrinsic.WaveReadLane {
				(&waveRewriter{Builder: ir.Before(call), call: call}).excludeHelpers()
			}
		}
	}
}

// WaveCalls lists the operations of a function that span a wave. Those on a quad are not among them.
func WaveCalls(f *ir.Function) (calls []*ir.Value) {
	for _, callee := range f.Module.Functions() {
		if callee.IntrinsicID < intrinsic.WaveIsFirstLane || callee.IntrinsicID >= intrinsic.QuadReadX {
			continue
		}
		for _, call := range callee.Calls() {
			if call.Parent() == f {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// CallAmongLanes calls a wave operation for the same lanes as another.
func CallAmongLanes(b *ir.Builder, other *ir.Value, id intrinsic.ID, result *ir.Type, args ...*ir.Value) *ir.Value {
	call := Call(b, id, result, args...)
	if bundles := other.Bundles(); bundles != nil {
		// The token says which lanes take part.
		callee := call.Callee()
		call.SetOperand(len(args), other.Operand(other.NumArgs()))
		call.AddOperand(callee)
		call.SetBundles(bundles)
	}
	return call
}

type waveRewriter struct {
	*ir.Builder
	call *ir.Value
	// counts is true in the lanes that take part.
	counts *ir.Value
}

func (r *waveRewriter) across(id intrinsic.ID, result *ir.Type, args ...*ir.Value) *ir.Value {
	return CallAmongLanes(r.Builder, r.call, id, result, args...)
}

func (r *waveRewriter) excludeHelpers() {
	m, call := r.Module, r.call
	isHelper := Call(r.Builder, intrinsic.IsHelperLane, ir.I1)
	onlyHelpers := r.across(intrinsic.WaveAll, ir.I1, isHelper)
	r.counts = r.Compare(ir.EQ, isHelper, onlyHelpers)
	switch id := call.IntrinsicID(); id {
	case intrinsic.WaveIsFirstLane:
		call.ReplaceWith(r.isFirst())
	case intrinsic.WaveReadFirstLane:
		call.ReplaceWith(r.readFirst(call.Operand(0)))
	case intrinsic.WaveAllEqual:
		call.SetOperand(0, r.unlessHelper(call.Operand(0), r.readFirst(call.Operand(0))))
	default:
		call.SetOperand(0, r.unlessHelper(call.Operand(0), neutralValue(m, id, call.Operand(0).Type)))
	}
}

func (r *waveRewriter) unlessHelper(x, otherwise *ir.Value) *ir.Value {
	return r.Select(r.counts, x, otherwise)
}

func (r *waveRewriter) isFirst() *ir.Value {
	before := r.across(intrinsic.WavePrefixCountBits, ir.I32, r.counts)
	return r.Binary(ir.OpAnd, r.counts, r.Compare(ir.EQ, before, r.Module.I32(0)))
}

// readFirst has all other lanes bring zeros to an or. Lavapipe's shuffle takes the wrong lane in a pixel shader.
func (r *waveRewriter) readFirst(x *ir.Value) *ir.Value {
	m, t := r.Module, x.Type
	if t.IsVector() {
		lanes := make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = r.readFirst(r.Extract(x, i))
		}
		return r.Compose(t, lanes)
	}
	words := ir.I32
	switch {
	case t == ir.Half:
		return r.Cast(ir.OpFPTrunc, r.readFirst(r.Cast(ir.OpFPExt, x, ir.Float)), t)
	case t.Bits < 32:
		return r.Cast(ir.OpTrunc, r.readFirst(r.Cast(ir.OpZExt, x, ir.I32)), t)
	case t.Bits == 64:
		words = m.VectorOf(ir.I32, 2)
	}
	own := r.Select(r.isFirst(), r.Cast(ir.OpBitCast, x, words), m.Zero(words))
	return r.Cast(ir.OpBitCast, r.across(intrinsic.WaveOr, words, own), t)
}

// neutralValue returns the t that does not change the result of a wave operation.
func neutralValue(m *ir.Module, id intrinsic.ID, t *ir.Type) *ir.Value {
	float, integer, signBit := 0.0, int64(0), int64(1)<<(min(t.Scalar().Bits, 64)-1)
	switch id {
	case intrinsic.WaveProduct, intrinsic.WaveUProduct, intrinsic.WavePrefixProduct, intrinsic.WavePrefixUProduct:
		float, integer = 1, 1
	case intrinsic.WaveAll, intrinsic.WaveAnd, intrinsic.WaveUMin:
		float, integer = math.Inf(1), -1
	case intrinsic.WaveMin:
		float, integer = math.Inf(1), signBit-1
	case intrinsic.WaveMax:
		float, integer = math.Inf(-1), signBit
	case intrinsic.WaveUMax:
		float = math.Inf(-1)
	}
	if t.Scalar().IsFloat() {
		return m.Float(t, float)
	}
	return m.Int(t, integer)
}

// SeesWaveSize reports whether the results of a function can depend on the size of its waves.
func SeesWaveSize(f *ir.Function) bool {
	return WaveCalls(f) != nil || f.Module.CallsOf(intrinsic.WaveLaneCount, intrinsic.WaveLaneIndex) != nil
}
