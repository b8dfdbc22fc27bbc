package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// operations are what expand-operations rewrites: the forms of an intrinsic that neither target has.
// Unlike expansions they come late, when the passes that look for these intrinsics have run.
var operations = []generic.Expansion{
	{ID: intrinsic.All, Expand: testLanes},
	{ID: intrinsic.Any, Expand: testLanes},
	{ID: intrinsic.FDot, Expand: scalarDot},
	{ID: intrinsic.F16ToF32, Expand: func(c generic.Call) *ir.Value {
		return Lanewise(c.Builder, c.X, func(bits *ir.Value) *ir.Value {
			return ResizeFloat(c.Builder, FromHalfBits(c.Builder, bits), c.Result.Scalar())
		})
	}},
	{ID: intrinsic.GroupSize, Expand: groupSize},
	{ID: intrinsic.IsHelperLane, Expand: noHelpersOutsidePixels},
	{ID: intrinsic.QuadReadLane, Expand: shuffleInQuad},
	{ID: intrinsic.LoadLevel, Expand: addOffset},
	{ID: intrinsic.LoadSample, Expand: addOffset},
	{ID: intrinsic.DDX, Expand: deriveInFloats},
	{ID: intrinsic.DDY, Expand: deriveInFloats},
	{ID: intrinsic.DDXCoarse, Expand: deriveInFloats},
	{ID: intrinsic.DDYCoarse, Expand: deriveInFloats},
	{ID: intrinsic.DDXFine, Expand: deriveInFloats},
	{ID: intrinsic.DDYFine, Expand: deriveInFloats},
	{ID: intrinsic.FWidth, Expand: deriveInFloats},
}

// testLanes leaves all and any only for vectors of booleans.
func testLanes(c generic.Call) *ir.Value {
	truths := c.X
	if c.T.Scalar().IsFloat() {
		truths = c.Compare(ir.UNE, c.X, c.Float(0))
	} else if c.T.Scalar() != ir.I1 {
		truths = c.Compare(ir.NE, c.X, c.Int(0))
	}
	switch {
	case !c.T.IsVector():
		return truths
	case truths == c.X:
		return nil
	}
	return Call(c.Builder, c.Value.IntrinsicID(), ir.I1, truths)
}

func scalarDot(c generic.Call) *ir.Value {
	if c.T.IsVector() {
		return nil
	}
	// A dot product may always be fused.
	c.FastMath = ir.Fast
	return c.Binary(ir.OpFMul, c.X, c.Y)
}

// FromHalfBits returns the float for the half in the low bits of an integer.
func FromHalfBits(b *ir.Builder, bits *ir.Value) *ir.Value {
	return b.Extract(Call(b, intrinsic.UnpackHalf2x16, b.Module.VectorOf(ir.Float, 2), b.Resize(bits, ir.I32, false)), 0)
}

func groupSize(c generic.Call) *ir.Value {
	entry := shader.EntryOf(c.Value.Parent())
	if entry == nil || !entry.Stage.HasThreadGroups() {
		return nil
	}
	size := c.Module.Int(c.Result, int64(entry.Threads[2]))
	for axis := 1; axis >= 0; axis-- {
		size = c.Select(c.Compare(ir.EQ, c.X, c.Int(int64(axis))), c.Module.Int(c.Result, int64(entry.Threads[axis])), size)
	}
	return size
}

func noHelpersOutsidePixels(c generic.Call) *ir.Value {
	entry := shader.EntryOf(c.Value.Parent())
	if entry == nil || entry.Stage.HasHelperLanes() {
		return nil
	}
	return c.Module.Bool(false)
}

// shuffleInQuad serves a lane that is no constant, since a broadcast needs one.
func shuffleInQuad(c generic.Call) *ir.Value {
	if c.Y.Op == ir.OpInt && c.Y.Bits < 4 {
		return nil
	}
	if entry := shader.EntryOf(c.Value.Parent()); entry != nil {
		entry.ShufflesInQuads = true
	}
	first := c.Binary(ir.OpAnd, Call(c.Builder, intrinsic.WaveLaneIndex, ir.I32), c.Module.I32(^3))
	return CallAmongLanes(c.Builder, c.Value, intrinsic.WaveReadLane, c.Result, c.X, c.Add(first, c.Y))
}

// addOffset moves the offset of a load into its coordinates, which works for any kind of texture and any offset.
func addOffset(c generic.Call) *ir.Value {
	a, _ := handle.CheckedTextureAccess(c.Value)
	if a.Offset == nil {
		return nil
	}
	m, t := c.Module, a.Coordinate.Type
	offsets := Split(c.Builder, a.Offset)
	for len(offsets) < t.Lanes() {
		offsets = append(offsets, m.Zero(t.Scalar()))
	}
	a.Coordinate, a.Offset = c.Add(a.Coordinate, Join(c.Builder, offsets)), m.Zero(a.Offset.Type)
	for i, argument := range a.Arguments(c.Value.IntrinsicID()) {
		c.Value.SetOperand(i, argument)
	}
	return nil
}

// deriveInFloats works in 32 bits, the only width that the targets allow.
func deriveInFloats(c generic.Call) *ir.Value {
	if c.T.Scalar() != ir.Half {
		return nil
	}
	wide := c.Module.WithScalar(c.T, ir.Float)
	return c.Cast(ir.OpFPTrunc, CallAmongLanes(c.Builder, c.Value, c.Value.IntrinsicID(), wide, c.Cast(ir.OpFPExt, c.X, wide)), c.T)
}
