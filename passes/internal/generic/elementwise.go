package generic

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// laneName turns llvm.powi.v4f32.i32 into llvm.powi.f32.i32.
func laneName(f *ir.Function) string {
	name := f.Intrinsic
	for overload := range strings.SplitSeq(strings.TrimPrefix(f.Name[len(name):], "."), ".") {
		if lanes, isVector := strings.CutPrefix(overload, "v"); isVector {
			overload = strings.TrimLeft(lanes, "0123456789")
		}
		name += "." + overload
	}
	return name
}

// call makes one call for each lane, or returns nil if v does not work by lanes.
func (s *scalarizer) call(b *ir.Builder, v *ir.Value) []*ir.Value {
	results := []*ir.Type{v.Type}
	if v.Type.Kind == ir.StructKind && len(v.Type.Fields) > 0 {
		results = slices.Clone(v.Type.Fields)
	}
	if !results[0].IsVector() || !v.IntrinsicID().Has(intrinsic.Elementwise) {
		return nil
	}
	n := results[0].Len
	for i, t := range results {
		results[i] = t.Scalar()
		if !t.IsVector() || t.Len != n {
			return nil
		}
	}
	args, params := make([][]*ir.Value, v.NumArgs()), make([]*ir.Type, v.NumArgs())
	for i := range args {
		t := v.Operand(i).Type
		if t.IsAggregate() || t.IsVector() && t.Len != n {
			return nil
		}
		args[i], params[i] = s.partsOf(v.Operand(i)), t.Scalar()
	}
	result := results[0]
	if v.Type.Kind == ir.StructKind {
		result = s.m.StructOf(results...)
	}
	callee := v.CalledFunction()
	callee = s.m.Declare(laneName(callee), s.m.FunctionOf(result, params, false), callee.Attrs)

	s.m.Meter.Expand(n)
	leaves := make([]*ir.Value, n*len(results))
	for i := range n {
		lane := s.m.Clone(v)
		lane.Name, lane.Type, lane.ElemType = "", result, callee.ElemType
		for j, arg := range args {
			lane.SetOperand(j, arg[min(i, len(arg)-1)])
		}
		lane.SetOperand(lane.NumOperands()-1, &callee.Value)
		leaves[i] = b.Insert(lane)
		for j := 0; result.IsAggregate() && j < len(results); j++ {
			leaves[j*n+i] = b.Extract(lane, j)
		}
	}
	return leaves
}
