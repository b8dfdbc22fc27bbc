package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// arrangeThreads is wgsl-threads. WebGPU fills a wave with threads in the order of their flat index, so a quad is four in
// a row. Where HLSL's quads are squares, each thread takes the place that its lane has in a square:
//
//	flat index   0 1 2 3        place   (0,0) (1,0) (0,1) (1,1)
//	             4 5 6 7                (2,0) (3,0) (2,1) (3,1)
//
// A shader that states its wave size must have a width that is a multiple of it, so it may be dispatched as one row.
func arrangeThreads(c *pass.Context) {
	m, entry := c.Module, soleEntry(c.Module)
	usesQuads := len(m.CallsOf(intrinsic.QuadReadX, intrinsic.QuadReadY, intrinsic.QuadReadDiagonal, intrinsic.QuadReadLane)) > 0
	inSquares := usesQuads && entry.HasSquareQuads() && entry.Threads[0] > 2
	if widest := max(entry.Wave.Min, entry.Wave.Max); widest != 0 && entry.Threads[0]%widest != 0 {
		if threads := entry.Threads[0] * entry.Threads[1] * entry.Threads[2]; threads%entry.Wave.Min != 0 {
			ir.Failf(&entry.Function.Value, "WebGPU can keep to [WaveSize(%d)] only in a group of whole waves, not in one of %d threads; "+
				"if any size will do, add %q to the option accept", entry.Wave.Min, threads, pass.WaveSize)
		}
		entry.FlatGroup = true
	}
	if !inSquares && !entry.FlatGroup {
		return
	}
	entry.QuadsInRows = entry.QuadsInRows || inSquares
	calls := m.CallsOf(intrinsic.ThreadID, intrinsic.ThreadIDInGroup, intrinsic.FlatThreadIDInGroup)
	calls = slices.DeleteFunc(calls, func(call *ir.Value) bool { return call.Type != ir.I32 })
	b := ir.AtStart(entry.Function.Entry())
	place := positionInGroup(b, entry.Threads, inSquares)
	results := make([]*ir.Value, len(calls))
	for i, call := range calls {
		results[i] = threadNumber(ir.Before(call), call, place, entry.Threads)
	}
	for i, call := range calls {
		call.ReplaceWith(results[i])
	}
}

func positionInGroup(b *ir.Builder, size [3]int, inSquares bool) []*ir.Value {
	m := b.Module
	flat := logical.Call(b, intrinsic.FlatThreadIDInGroup, ir.I32)
	divide := func(x *ir.Value, by int) (quotient, remainder *ir.Value) {
		return b.Binary(ir.OpUDiv, x, m.I32(by)), b.Binary(ir.OpURem, x, m.I32(by))
	}
	z, inLayer := divide(flat, size[0]*size[1])
	if !inSquares {
		y, x := divide(inLayer, size[0])
		return []*ir.Value{x, y, z}
	}
	quad, lane := divide(inLayer, 4)
	quadY, quadX := divide(quad, size[0]/2)
	laneY, laneX := divide(lane, 2)
	return []*ir.Value{b.Add(b.Scale(quadX, 2), laneX), b.Add(b.Scale(quadY, 2), laneY), z}
}

// threadNumber computes what a call asks for from the thread's place in its group.
func threadNumber(b *ir.Builder, call *ir.Value, place []*ir.Value, size [3]int) *ir.Value {
	if call.IntrinsicID() == intrinsic.FlatThreadIDInGroup {
		return b.Add(place[0], b.Scale(b.Add(place[1], b.Scale(place[2], int64(size[1]))), int64(size[0])))
	}
	m, axis := b.Module, call.Operand(0)
	along := func(x, y, z *ir.Value) *ir.Value {
		return b.Select(b.Compare(ir.EQ, axis, m.I32(0)), x, b.Select(b.Compare(ir.EQ, axis, m.I32(1)), y, z))
	}
	inGroup := along(place[0], place[1], place[2])
	if call.IntrinsicID() == intrinsic.ThreadIDInGroup {
		return inGroup
	}
	group := logical.Call(b, intrinsic.GroupID, ir.I32, axis)
	return b.Add(b.Binary(ir.OpMul, group, along(m.I32(size[0]), m.I32(size[1]), m.I32(size[2]))), inGroup)
}
