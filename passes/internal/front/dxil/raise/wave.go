package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// raiseWaveCall handles the barriers and wave operations that are more than one intrinsic, and reports whether the call is one.
func (r *raiser) raiseWaveCall() bool {
	switch r.op.Code {
	case dxil.Barrier:
		const sync, device, group = 1, 2 | 4, 8
		flags := r.constant(operand.Flags, 16)
		r.barrier(flags&sync != 0, flags&device != 0, flags&group != 0)
	case dxil.BarrierByMemoryType:
		const sync, device, group = 1, 1, 2
		flags, memory := r.constant(operand.Flags, 16), r.constant(operand.MemoryTypes, 16)
		r.barrier(flags&sync != 0, memory&device != 0, memory&group != 0)
	case dxil.BarrierByMemoryHandle:
		const sync = 1
		r.barrier(r.constant(operand.Flags, 16)&sync != 0, true, false)
	case dxil.WaveActiveBallot:
		r.finishMask(r.ballot(r.arg(operand.Condition)))
	case dxil.QuadVote:
		combine := [...]ir.Op{ir.OpOr, ir.OpAnd}[r.constant(operand.Mode, 2)]
		vote := r.arg(operand.Condition)
		for _, across := range [...]intrinsic.ID{intrinsic.QuadReadX, intrinsic.QuadReadY} {
			vote = r.Binary(combine, vote, r.intrinsic(across, r.call.Type, vote))
		}
		r.finish(vote)
	case dxil.WaveMatch:
		r.finishMask(r.match())
	case dxil.WaveMultiPrefixOp:
		r.finish(r.multiPrefix(r.arg(operand.Value), prefixModes[r.constant(operand.Mode, len(prefixModes))]))
	case dxil.WaveMultiPrefixBitCount:
		r.finish(r.multiPrefix(r.Cast(ir.OpZExt, r.arg(operand.Condition), ir.I32), prefixMode{op: ir.OpAdd}))
	default:
		return false
	}
	return true
}

func (r *raiser) finishMask(v *ir.Value) {
	r.finishFields(func(i int) *ir.Value { return r.Extract(v, i%v.Type.Len) })
}

func (r *raiser) barrier(sync, device, group bool) {
	group = group && r.entry.Stage.HasThreadGroups()
	fence, fenceAndSync := intrinsic.GroupBarrier, intrinsic.GroupBarrierSync
	switch {
	case device && group:
		fence, fenceAndSync = intrinsic.AllBarrier, intrinsic.AllBarrierSync
	case device:
		fence, fenceAndSync = intrinsic.DeviceBarrier, intrinsic.DeviceBarrierSync
	}
	switch {
	case sync:
		r.intrinsic(fenceAndSync, ir.Void)
	case device || group:
		r.intrinsic(fence, ir.Void)
	}
	r.call.Erase()
}

func (r *raiser) ballot(vote *ir.Value) *ir.Value {
	return r.intrinsic(intrinsic.WaveBallot, r.m.VectorOf(ir.I32, 4), vote)
}

// overLanes builds a loop in which all lanes together visit each lane's value, since core Vulkan
// has no partitioned operations. step gets the running result, a lane's number, and its value.
func (r *raiser) overLanes(value, start *ir.Value, step func(running, lane, other *ir.Value) *ir.Value) *ir.Value {
	active, count := r.ballot(r.m.Bool(true)), r.intrinsic(intrinsic.WaveLaneCount, ir.I32)
	head := r.call.Block
	rest := head.SplitBefore(r.call, "lanes.end")
	loop := head.Func.NewBlockAfter(head, "lanes")
	loop.Pos = r.call.Pos
	ir.AtEnd(head).Br(loop).Pos = r.call.Pos
	r.Builder = ir.AtEnd(loop)
	r.StandFor(r.call)
	r.FastMath = ir.Fast
	lane, running := r.Phi(ir.I32), r.Phi(start.Type)
	isActive := r.hasLane(active, lane)
	other := r.intrinsic(intrinsic.WaveReadLane, value.Type, value, lane)
	result := r.Select(isActive, step(running, lane, other), running)
	next := r.Add(lane, r.m.I32(1))
	r.CondBr(r.Compare(ir.ULT, next, count), loop, rest)
	lane.AddIncoming(r.m.I32(0), head)
	lane.AddIncoming(next, loop)
	running.AddIncoming(start, head)
	running.AddIncoming(result, loop)
	r.Builder = ir.Before(r.call)
	return result
}

func (r *raiser) wordOf(lane *ir.Value) *ir.Value { return r.Binary(ir.OpLShr, lane, r.m.I32(5)) }

func (r *raiser) bitOf(lane *ir.Value) *ir.Value {
	return r.Binary(ir.OpShl, r.m.I32(1), r.Binary(ir.OpAnd, lane, r.m.I32(31)))
}

func (r *raiser) hasLane(mask, lane *ir.Value) *ir.Value {
	word := r.Emit(ir.OpExtractElement, ir.I32, mask, r.wordOf(lane))
	return r.Compare(ir.NE, r.Binary(ir.OpAnd, word, r.bitOf(lane)), r.m.I32(0))
}

func (r *raiser) match() *ir.Value {
	value := r.arg(operand.Value)
	own := r.Cast(ir.OpBitCast, value, r.m.IntType(value.Type.Bits))
	none := r.m.Zero(r.m.VectorOf(ir.I32, 4))
	return r.overLanes(own, none, func(mask, lane, other *ir.Value) *ir.Value {
		bit := r.Select(r.Compare(ir.EQ, own, other), r.bitOf(lane), r.m.I32(0))
		return r.Binary(ir.OpOr, mask, r.Emit(ir.OpInsertElement, none.Type, none, bit, r.wordOf(lane)))
	})
}

// prefixMode is how WaveMultiPrefixOp combines integers, and what it gives for no lanes.
type prefixMode struct {
	op    ir.Op
	empty int64
}

// prefixModes is indexed by the operand Mode.
var prefixModes = [...]prefixMode{{ir.OpAdd, 0}, {ir.OpAnd, -1}, {ir.OpOr, 0}, {ir.OpXor, 0}, {ir.OpMul, 1}}

// multiPrefix folds the earlier lanes that the operand LaneMask names.
func (r *raiser) multiPrefix(value *ir.Value, mode prefixMode) *ir.Value {
	op := mode.op
	var start *ir.Value
	switch {
	case value.Type.IsInt():
		start = r.m.Int(value.Type, mode.empty)
	case op == ir.OpAdd:
		op, start = ir.OpFAdd, r.m.Zero(value.Type)
	case op == ir.OpMul:
		op, start = ir.OpFMul, r.m.Float(value.Type, 1)
	default:
		ir.Failf(r.call, "the DXIL operation %s has no such mode for floats", r.op.Name)
	}
	mask, own := r.whole(operand.LaneMask), r.intrinsic(intrinsic.WaveLaneIndex, ir.I32)
	return r.overLanes(value, start, func(running, lane, other *ir.Value) *ir.Value {
		counts := r.Binary(ir.OpAnd, r.Compare(ir.ULT, lane, own), r.hasLane(mask, lane))
		return r.Select(counts, r.Binary(op, running, other), running)
	})
}
