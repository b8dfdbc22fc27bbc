package generic

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// isElementwise reports whether an intrinsic treats each lane of its vectors on its own.
func isElementwise(name string) bool {
	name, _ = strings.CutPrefix(name, "llvm.")
	if family, operation, _ := strings.Cut(name, "."); family == "dx" || family == "spv" {
		return isElementwiseShaderOp(operation)
	}
	switch name {
	case "abs", "smax", "smin", "umax", "umin", "scmp", "ucmp", "bitreverse", "bswap", "ctpop", "ctlz", "cttz", "fshl", "fshr",
		"sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat", "fptosi.sat", "fptoui.sat",
		"sadd.with.overflow", "uadd.with.overflow", "ssub.with.overflow", "usub.with.overflow", "smul.with.overflow", "umul.with.overflow",
		"sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos", "modf", "frexp",
		"exp", "exp2", "exp10", "log", "log2", "log10", "pow", "powi", "ldexp", "fabs", "copysign", "canonicalize", "is.fpclass",
		"minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum", "fma", "fmuladd",
		"floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "lround", "llround", "lrint", "llrint":
		return true
	}
	return false
}

func isElementwiseShaderOp(name string) bool {
	switch name {
	case "asdouble", "splitdouble", "firstbitlow", "firstbitshigh", "firstbituhigh", "frac", "rsqrt", "saturate", "isinf", "isnan",
		"imad", "umad", "nclamp", "sclamp", "uclamp", "lerp", "step", "smoothstep", "sign", "degrees", "radians",
		"legacyf16tof32", "legacyf32tof16", "ddx", "ddy", "ddx.coarse", "ddy.coarse", "ddx.fine", "ddy.fine", "fwidth",
		"wave.readlane", "wave.readlane.first", "wave.all.equal", "wave.product", "wave.uproduct":
		return true
	}
	return strings.HasPrefix(name, "wave.reduce.") || strings.HasPrefix(name, "wave.prefix.") || strings.HasPrefix(name, "quad.")
}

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
	if !results[0].IsVector() || !isElementwise(v.Intrinsic()) {
		return nil
	}
	n := results[0].Len
	for i, t := range results {
		if results[i] = t.Scalar(); !t.IsVector() || t.Len != n {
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
