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
		{id: intrinsic.CountBits, op: spirv.OpBitCount},
		{id: intrinsic.BitReverse, op: spirv.OpBitReverse},
		{id: intrinsic.FirstBitLow, glsl: spirv.GLSLFindILsb},
		{id: intrinsic.FirstBitUHigh, glsl: spirv.GLSLFindUMsb},
		{id: intrinsic.FirstBitSHigh, glsl: spirv.GLSLFindSMsb},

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
		{id: intrinsic.All, op: spirv.OpAll},
		{id: intrinsic.Any, op: spirv.OpAny},
		{id: intrinsic.Length, glsl: spirv.GLSLLength},
		{id: intrinsic.Distance, glsl: spirv.GLSLDistance},
		{id: intrinsic.Normalize, glsl: spirv.GLSLNormalize},
		{id: intrinsic.Cross, write: (*writer).cross},
		{id: intrinsic.Reflect, glsl: spirv.GLSLReflect},
		{id: intrinsic.Refract, glsl: spirv.GLSLRefract},
		{id: intrinsic.FaceForward, glsl: spirv.GLSLFaceForward},
		{id: intrinsic.FDot, op: spirv.OpDot},
		{id: intrinsic.Dot4AddI8, write: packedDot(spirv.OpSDot)},
		{id: intrinsic.Dot4AddU8, write: packedDot(spirv.OpUDot)},
		{id: intrinsic.UnpackHalf2x16, glsl: spirv.GLSLUnpackHalf2x16},
	}
}

func (w *writer) abs(v *ir.Value) spirv.ID { return w.glsl(spirv.GLSLSAbs, v.Type, w.Operand(v, 0)) }

func (w *writer) saturate(v *ir.Value) spirv.ID {
	return w.glsl(spirv.GLSLNClamp, v.Type, w.Operand(v, 0), w.Float(v.Type, 0), w.Float(v.Type, 1))
}

func (w *writer) cross(v *ir.Value) spirv.ID {
	if v.Type.Lanes() != 3 {
		w.Failf("cross takes vectors of three lanes")
	}
	return w.glsl(spirv.GLSLCross, v.Type, w.Operand(v, 0), w.Operand(v, 1))
}

// packedDot adds the products of four pairs of bytes to its first operand.
func packedDot(dot spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		sum, x, y := w.Operand(v, 0), w.Operand(v, 1), w.Operand(v, 2)
		w.Require(spirv.CapabilityDotProduct)
		w.Require(spirv.CapabilityDotProductInput4x8BitPacked)
		return w.op(spirv.OpIAdd, ir.I32, sum, w.op(dot, ir.I32, x, y, spirv.PackedVectorFormatPackedVectorFormat4x8Bit))
	}
}
