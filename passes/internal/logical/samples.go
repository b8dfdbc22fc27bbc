package logical

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// standardPositions has Direct3D's patterns for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel.
// That of n samples starts at pair n. Pair 0 stands for a sample that does not exist.
var standardPositions = [64]int8{
	0, 0, 0, 0, 4, 4, -4, -4,
	-2, -6, 6, -2, -6, 2, 2, 6,
	1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7,
	1, 1, -1, -3, -3, 2, 4, -1, -5, -2, 2, 5, 5, 3, 3, -5, -2, 6, 0, -7, -4, -6, -6, 4, -8, 0, 7, -4, 6, 7, -7, -8,
}

// SamplePosition returns what loads each coordinate of a sample in the standard pattern.
func SamplePosition(b *ir.Builder, count, sample *ir.Value) func(i int) *ir.Value {
	m, name := b.Module, "gpulower.sample.positions"
	table := m.Lookup(name)
	if table == nil || table.ElemType != m.ArrayOf(ir.Float, len(standardPositions)) {
		entries := make([]*ir.Value, len(standardPositions))
		for i, sixteenths := range standardPositions {
			entries[i] = m.Float(ir.Float, float64(sixteenths)/16)
		}
		g := m.NewGlobal(name, m.ArrayOf(ir.Float, len(entries)), shader.PrivateSpace)
		g.Linkage, g.ReadOnly, table = "private", true, &g.Value
		g.SetInitializer(m.Aggregate(g.ElemType, entries))
	}
	exists := b.Binary(ir.OpAnd, b.Compare(ir.ULT, sample, count), b.Compare(ir.ULE, count, m.I32(16)))
	first := b.Scale(b.Select(exists, b.Add(count, sample), m.I32(0)), 2)
	return func(i int) *ir.Value {
		return b.Load(ir.Float, b.GEP(table.ElemType, table, m.I32(0), b.Add(first, m.I32(i%2))), 0)
	}
}

// describeRenderTarget is render-target-samples. Neither target lets a shader ask for them, so they come from the options.
func describeRenderTarget(c *pass.Context) {
	m := c.Module
	for _, call := range m.CallsOf(intrinsic.TargetSampleCount, intrinsic.TargetSamplePosition) {
		b, count := ir.Before(call), m.I32(c.SampleCount)
		switch {
		case c.SampleCount == 0:
			ir.Failf(call, "only the caller can know the samples of the render target; give their number as the option sampleCount")
		case call.IntrinsicID() == intrinsic.TargetSampleCount:
			call.ReplaceWith(count)
		case len(c.SamplePositions) == 0:
			coordinate := SamplePosition(b, count, call.Operand(0))
			call.ReplaceWith(b.Compose(call.Type, []*ir.Value{coordinate(0), coordinate(1)}))
		default:
			position := m.Zero(call.Type)
			for i, xy := range c.SamplePositions {
				given := m.Aggregate(call.Type, []*ir.Value{m.Float(ir.Float, xy[0]), m.Float(ir.Float, xy[1])})
				position = b.Select(b.Compare(ir.EQ, call.Operand(0), m.I32(i)), given, position)
			}
			call.ReplaceWith(position)
		}
	}
}
