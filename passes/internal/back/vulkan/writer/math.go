package writer

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

func mathIntrinsics() []callRule {
	return []callRule{
		{id: intrinsic.FAbs, glsl: spirv.GLSLFAbs},
		{id: intrinsic.Floor, glsl: spirv.GLSLFloor},
		{id: intrinsic.Ceil, glsl: spirv.GLSLCeil},
		{id: intrinsic.Trunc, glsl: spirv.GLSLTrunc},
		{id: intrinsic.RoundEven, glsl: spirv.GLSLRoundEven},
		{id: intrinsic.Sqrt, glsl: spirv.GLSLSqrt},
		{id: intrinsic.Sin, narrow: true, glsl: spirv.GLSLSin},
		{id: intrinsic.Cos, narrow: true, glsl: spirv.GLSLCos},
		{id: intrinsic.Tan, narrow: true, glsl: spirv.GLSLTan},
		{id: intrinsic.Asin, narrow: true, glsl: spirv.GLSLAsin},
		{id: intrinsic.Acos, narrow: true, glsl: spirv.GLSLAcos},
		{id: intrinsic.Atan, narrow: true, glsl: spirv.GLSLAtan},
		{id: intrinsic.Atan2, narrow: true, glsl: spirv.GLSLAtan2},
		{id: intrinsic.Sinh, narrow: true, glsl: spirv.GLSLSinh},
		{id: intrinsic.Cosh, narrow: true, glsl: spirv.GLSLCosh},
		{id: intrinsic.Tanh, narrow: true, glsl: spirv.GLSLTanh},
		{id: intrinsic.Exp, narrow: true, glsl: spirv.GLSLExp},
		{id: intrinsic.Exp2, narrow: true, glsl: spirv.GLSLExp2},
		{id: intrinsic.Log, narrow: true, glsl: spirv.GLSLLog},
		{id: intrinsic.Log2, narrow: true, glsl: spirv.GLSLLog2},
		{id: intrinsic.Pow, narrow: true, glsl: spirv.GLSLPow},
		{id: intrinsic.Fma, glsl: spirv.GLSLFma},
		{id: intrinsic.FMulAdd, glsl: spirv.GLSLFma},
		{id: intrinsic.MinNum, glsl: spirv.GLSLNMin},
		{id: intrinsic.MaxNum, glsl: spirv.GLSLNMax},
		{id: intrinsic.SMin, glsl: spirv.GLSLSMin},
		{id: intrinsic.SMax, glsl: spirv.GLSLSMax},
		{id: intrinsic.UMin, glsl: spirv.GLSLUMin},
		{id: intrinsic.UMax, glsl: spirv.GLSLUMax},
		{id: intrinsic.Abs, write: (*writer).abs},

		{id: intrinsic.Frac, glsl: spirv.GLSLFract},
		{id: intrinsic.Rsqrt, glsl: spirv.GLSLInverseSqrt},
		{id: intrinsic.Degrees, narrow: true, glsl: spirv.GLSLDegrees},
		{id: intrinsic.Radians, narrow: true, glsl: spirv.GLSLRadians},
		{id: intrinsic.Lerp, glsl: spirv.GLSLFMix},
		{id: intrinsic.Step, glsl: spirv.GLSLStep},
		{id: intrinsic.SmoothStep, glsl: spirv.GLSLSmoothStep},
		{id: intrinsic.Saturate, write: (*writer).saturate},
		{id: intrinsic.IsInf, op: spirv.OpIsInf},
		{id: intrinsic.IsNaN, op: spirv.OpIsNan},
		{id: intrinsic.All, write: quantifier(spirv.OpAll)},
		{id: intrinsic.Any, write: quantifier(spirv.OpAny)},
		{id: intrinsic.Length, glsl: spirv.GLSLLength},
		{id: intrinsic.Distance, glsl: spirv.GLSLDistance},
		{id: intrinsic.Normalize, glsl: spirv.GLSLNormalize},
		{id: intrinsic.Cross, write: (*writer).cross},
		{id: intrinsic.Reflect, glsl: spirv.GLSLReflect},
		{id: intrinsic.Refract, glsl: spirv.GLSLRefract},
		{id: intrinsic.FaceForward, glsl: spirv.GLSLFaceForward},
		{id: intrinsic.FDot, write: (*writer).floatDot},
		{id: intrinsic.Dot4AddI8, write: packedDot(spirv.OpSDot, spirv.OpBitFieldSExtract)},
		{id: intrinsic.Dot4AddU8, write: packedDot(spirv.OpUDot, spirv.OpBitFieldUExtract)},
		{id: intrinsic.UnpackHalf2x16, glsl: spirv.GLSLUnpackHalf2x16},
		{id: intrinsic.F16ToF32, write: (*writer).fromHalfBits},
	}
}

// fromHalfBits is f16tof32, for each lane.
func (w *writer) fromHalfBits(v *ir.Value) spirv.ID {
	return w.eachLane(v, func(word spirv.ID) spirv.ID {
		return w.Extract(ir.Float, w.glsl(spirv.GLSLUnpackHalf2x16, w.Module.VectorOf(ir.Float, 2), word), 0)
	})
}

func (w *writer) eachLane(v *ir.Value, convert func(spirv.ID) spirv.ID) spirv.ID {
	from := v.Operand(0).Type
	if from.Scalar().Bits != 32 {
		w.Failf("%s takes lanes of 32 bits", v.Intrinsic())
	}
	if !from.IsVector() {
		return convert(w.Operand(v, 0))
	}
	lanes := make([]spirv.ID, from.Len)
	for i := range lanes {
		lanes[i] = convert(w.Extract(from.Elem, w.Operand(v, 0), i))
	}
	return w.Construct(v.Type, lanes...)
}

func (w *writer) abs(v *ir.Value) spirv.ID { return w.glsl(spirv.GLSLSAbs, v.Type, w.Operand(v, 0)) }

func (w *writer) saturate(v *ir.Value) spirv.ID {
	return w.glsl(spirv.GLSLNClamp, v.Type, w.Operand(v, 0), w.Float(v.Type, 0), w.Float(v.Type, 1))
}

func quantifier(op spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		t, x := v.Operand(0).Type, w.Operand(v, 0)
		bools := w.Module.WithScalar(t, ir.I1)
		if t.Scalar().IsFloat() {
			x = w.op(spirv.OpFUnordNotEqual, bools, x, w.Float(t, 0))
		} else if t != bools {
			x = w.op(spirv.OpINotEqual, bools, x, w.Int(t, 0))
		}
		return w.convert(op, x, bools, ir.I1)
	}
}

func (w *writer) cross(v *ir.Value) spirv.ID {
	if v.Type.Lanes() != 3 {
		w.Failf("cross takes vectors of three lanes")
	}
	return w.glsl(spirv.GLSLCross, v.Type, w.Operand(v, 0), w.Operand(v, 1))
}

func (w *writer) floatDot(v *ir.Value) spirv.ID {
	op := spirv.OpFMul
	if v.Operand(0).Type.IsVector() {
		op = spirv.OpDot
	}
	return w.op(op, v.Type, w.Operand(v, 0), w.Operand(v, 1))
}

// packedDot adds the products of four pairs of bytes to its first operand.
func packedDot(dot, extract spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		sum, x, y := w.Operand(v, 0), w.Operand(v, 1), w.Operand(v, 2)
		if w.Version >= spirv.V16 {
			w.Require(spirv.CapabilityDotProduct)
			w.Require(spirv.CapabilityDotProductInput4x8BitPacked)
			return w.op(spirv.OpIAdd, ir.I32, sum, w.op(dot, ir.I32, x, y, spirv.PackedVectorFormatPackedVectorFormat4x8Bit))
		}
		for i := range uint32(4) {
			at, width := w.Uint(8*i), w.Uint(8)
			sum = w.op(spirv.OpIAdd, ir.I32, sum, w.op(spirv.OpIMul, ir.I32, w.op(extract, ir.I32, x, at, width), w.op(extract, ir.I32, y, at, width)))
		}
		return sum
	}
}
