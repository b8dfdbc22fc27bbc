package wgsl

import (
	"math"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// expandOperations is wgsl-operations. It rewrites the operations that WGSL has only for other types, or not at all:
//
//	isnan(%x)                  =>   (bits of %x & 0x7fffffff) > 0x7f800000
//	WaveActiveCountBits(%b)    =>   WaveActiveSum(zext %b)
func expandOperations(c *pass.Context) {
	for v := range soleEntry(c.Module).Function.Instructions() {
		if v.Op == ir.OpFCmp {
			expandComparison(v)
		}
	}
	generic.Expand(c.Module, operations)
}

var operations = []generic.Expansion{
	{ID: intrinsic.IsNaN, Expand: func(c generic.Call) *ir.Value { return compareWithInfinity(c.Builder, ir.UGT, c.X) }},
	{ID: intrinsic.IsInf, Expand: func(c generic.Call) *ir.Value { return compareWithInfinity(c.Builder, ir.EQ, c.X) }},
	{ID: intrinsic.Normalize, Expand: normalizeScalar},
	{ID: intrinsic.Reflect, Expand: scalarsAsVectors},
	{ID: intrinsic.Refract, Expand: scalarsAsVectors},
	{ID: intrinsic.FaceForward, Expand: scalarsAsVectors},
	{ID: intrinsic.WaveCountBits, Expand: sumBits(intrinsic.WaveSum)},
	{ID: intrinsic.WavePrefixCountBits, Expand: sumBits(intrinsic.WavePrefixSum)},
	{ID: intrinsic.WaveReadLane, Expand: booleansAsWords},
	{ID: intrinsic.WaveReadFirstLane, Expand: booleansAsWords},
	{ID: intrinsic.WaveAnd, Expand: booleansAsWords},
	{ID: intrinsic.WaveOr, Expand: booleansAsWords},
	{ID: intrinsic.WaveXor, Expand: booleansAsWords},
	{ID: intrinsic.QuadReadX, Expand: booleansAsWords},
	{ID: intrinsic.QuadReadY, Expand: booleansAsWords},
	{ID: intrinsic.QuadReadDiagonal, Expand: booleansAsWords},
	{ID: intrinsic.QuadReadLane, Expand: booleansAsWords},
}

// compareWithInfinity looks at the bits of floats, since a browser may assume that none is NaN or infinite.
func compareWithInfinity(b *ir.Builder, predicate ir.Predicate, x *ir.Value) *ir.Value {
	const infinity = 0x7F800000
	m := b.Module
	words := m.WithScalar(x.Type, ir.I32)
	bits := b.Cast(ir.OpBitCast, b.Cast(ir.OpFPExt, x, m.WithScalar(x.Type, ir.Float)), words)
	return b.Compare(predicate, b.Binary(ir.OpAnd, bits, m.Int(words, math.MaxInt32)), m.Int(words, infinity))
}

// expandComparison leaves the predicates that are one of WGSL's operators, or its negation.
func expandComparison(v *ir.Value) {
	b, x, y := ir.Before(v), v.Operand(0), v.Operand(1)
	var result *ir.Value
	switch v.Pred {
	case ir.ONE, ir.UEQ:
		result = b.Binary(ir.OpOr, b.Compare(ir.OLT, x, y), b.Compare(ir.OGT, x, y))
	case ir.UNO, ir.ORD:
		result = b.Binary(ir.OpOr, compareWithInfinity(b, ir.UGT, x), compareWithInfinity(b, ir.UGT, y))
	default:
		return
	}
	if v.Pred == ir.UEQ || v.Pred == ir.ORD {
		result = b.Binary(ir.OpXor, result, b.Module.Int(v.Type, 1))
	}
	v.ReplaceWith(result)
}

func normalizeScalar(c generic.Call) *ir.Value {
	if c.T.IsVector() {
		return nil
	}
	unlessPositive := c.Select(c.Compare(ir.OLT, c.X, c.Float(0)), c.Float(-1), c.Float(0))
	return c.Select(c.Compare(ir.OGT, c.X, c.Float(0)), c.Float(1), unlessPositive)
}

// scalarsAsVectors gives the directions of a function a second lane of zero.
func scalarsAsVectors(c generic.Call) *ir.Value {
	if c.T.IsVector() {
		return nil
	}
	id, args := c.Value.IntrinsicID(), c.Value.Args()
	directions := args
	if id == intrinsic.Refract {
		directions = args[:2]
	}
	for i, direction := range directions {
		directions[i] = logical.Join(c.Builder, []*ir.Value{direction, c.Float(0)})
	}
	return c.Extract(logical.Call(c.Builder, id, args[0].Type, args...), 0)
}

func sumBits(sum intrinsic.ID) func(generic.Call) *ir.Value {
	return func(c generic.Call) *ir.Value {
		return logical.CallAmongLanes(c.Builder, c.Value, sum, ir.I32, c.Cast(ir.OpZExt, c.X, ir.I32))
	}
}

// booleansAsWords is for the wave operations but votes, which alone take booleans.
func booleansAsWords(c generic.Call) *ir.Value {
	if c.T.Scalar() != ir.I1 {
		return nil
	}
	words, args := c.Module.WithScalar(c.T, ir.I32), c.Value.Args()
	args[0] = c.Cast(ir.OpZExt, c.X, words)
	return c.Compare(ir.NE, logical.CallAmongLanes(c.Builder, c.Value, c.Value.IntrinsicID(), words, args...), c.Module.Zero(words))
}
