package writer

import (
	"math"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

func mathIntrinsics() []intrinsic {
	return []intrinsic{
		{name: "llvm.fabs", shape: "FF", glsl: spirv.GLSLFAbs},
		{name: "llvm.floor", shape: "FF", glsl: spirv.GLSLFloor},
		{name: "llvm.ceil", shape: "FF", glsl: spirv.GLSLCeil},
		{name: "llvm.trunc", shape: "FF", glsl: spirv.GLSLTrunc},
		{name: "llvm.roundeven", shape: "FF", glsl: spirv.GLSLRoundEven},
		{name: "llvm.sqrt", shape: "FF", glsl: spirv.GLSLSqrt},
		{name: "llvm.sin", shape: "NN", glsl: spirv.GLSLSin},
		{name: "llvm.cos", shape: "NN", glsl: spirv.GLSLCos},
		{name: "llvm.tan", shape: "NN", glsl: spirv.GLSLTan},
		{name: "llvm.asin", shape: "NN", glsl: spirv.GLSLAsin},
		{name: "llvm.acos", shape: "NN", glsl: spirv.GLSLAcos},
		{name: "llvm.atan", shape: "NN", glsl: spirv.GLSLAtan},
		{name: "llvm.atan2", shape: "NNN", glsl: spirv.GLSLAtan2},
		{name: "llvm.sinh", shape: "NN", glsl: spirv.GLSLSinh},
		{name: "llvm.cosh", shape: "NN", glsl: spirv.GLSLCosh},
		{name: "llvm.tanh", shape: "NN", glsl: spirv.GLSLTanh},
		{name: "llvm.exp", shape: "NN", glsl: spirv.GLSLExp},
		{name: "llvm.exp2", shape: "NN", glsl: spirv.GLSLExp2},
		{name: "llvm.log", shape: "NN", glsl: spirv.GLSLLog},
		{name: "llvm.log2", shape: "NN", glsl: spirv.GLSLLog2},
		{name: "llvm.log10", shape: "NN", write: (*writer).log10},
		{name: "llvm.pow", shape: "NNN", glsl: spirv.GLSLPow},
		{name: "llvm.fma", shape: "FFFF", glsl: spirv.GLSLFma},
		{name: "llvm.fmuladd", shape: "FFFF", glsl: spirv.GLSLFma},
		{name: "llvm.minnum", shape: "FFF", glsl: spirv.GLSLNMin},
		{name: "llvm.maxnum", shape: "FFF", glsl: spirv.GLSLNMax},
		{name: "llvm.smin", shape: "III", glsl: spirv.GLSLSMin},
		{name: "llvm.smax", shape: "III", glsl: spirv.GLSLSMax},
		{name: "llvm.umin", shape: "III", glsl: spirv.GLSLUMin},
		{name: "llvm.umax", shape: "III", glsl: spirv.GLSLUMax},
		{name: "llvm.abs", shape: "IIb", write: (*writer).abs},

		{name: "llvm.spv.frac", shape: "FF", glsl: spirv.GLSLFract},
		{name: "llvm.spv.rsqrt", shape: "FF", glsl: spirv.GLSLInverseSqrt},
		{name: "llvm.spv.degrees", shape: "NN", glsl: spirv.GLSLDegrees},
		{name: "llvm.spv.radians", shape: "NN", glsl: spirv.GLSLRadians},
		{name: "llvm.spv.lerp", shape: "FFFF", glsl: spirv.GLSLFMix},
		{name: "llvm.spv.step", shape: "FFF", glsl: spirv.GLSLStep},
		{name: "llvm.spv.smoothstep", shape: "FFFF", glsl: spirv.GLSLSmoothStep},
		{name: "llvm.spv.nclamp", shape: "FFFF", write: clamp(spirv.GLSLNMin, spirv.GLSLNMax)},
		{name: "llvm.spv.sclamp", shape: "IIII", write: clamp(spirv.GLSLSMin, spirv.GLSLSMax)},
		{name: "llvm.spv.uclamp", shape: "IIII", write: clamp(spirv.GLSLUMin, spirv.GLSLUMax)},
		{name: "llvm.spv.saturate", shape: "FF", write: (*writer).saturate},
		{name: "llvm.spv.sign", shape: "WX", write: (*writer).sign},
		{name: "llvm.spv.isinf", shape: "BF", op: spirv.OpIsInf},
		{name: "llvm.spv.isnan", shape: "BF", op: spirv.OpIsNan},
		{name: "llvm.spv.all", shape: "bT", write: quantifier(spirv.OpAll)},
		{name: "llvm.spv.any", shape: "bT", write: quantifier(spirv.OpAny)},
		{name: "llvm.spv.length", shape: "sF", glsl: spirv.GLSLLength},
		{name: "llvm.spv.distance", shape: "sFF", glsl: spirv.GLSLDistance},
		{name: "llvm.spv.normalize", shape: "FF", glsl: spirv.GLSLNormalize},
		{name: "llvm.spv.cross", shape: "FFF", write: (*writer).cross},
		{name: "llvm.spv.reflect", shape: "FFF", glsl: spirv.GLSLReflect},
		{name: "llvm.spv.refract", shape: "FFFs", glsl: spirv.GLSLRefract},
		{name: "llvm.spv.faceforward", shape: "FFFF", glsl: spirv.GLSLFaceForward},
		{name: "llvm.spv.fdot", shape: "sFF", write: (*writer).floatDot},
		{name: "llvm.spv.sdot", shape: "sII", write: (*writer).integerDot},
		{name: "llvm.spv.udot", shape: "sII", write: (*writer).integerDot},
		{name: "llvm.spv.dot4add.i8packed", shape: "wwww", write: packedDot(spirv.OpSDot, spirv.OpBitFieldSExtract)},
		{name: "llvm.spv.dot4add.u8packed", shape: "wwww", write: packedDot(spirv.OpUDot, spirv.OpBitFieldUExtract)},
		{name: "llvm.spv.unpackhalf2x16", shape: "?w", write: (*writer).unpackHalves},
		{name: "llvm.spv.packhalf2x16", shape: "w?", write: (*writer).packHalves},
	}
}

func (w *writer) log10(v *ir.Value) spirv.ID {
	return w.op(spirv.OpFMul, v.Type, w.glsl(spirv.GLSLLog2, v.Type, w.Operand(v, 0)), w.Float(v.Type, math.Ln2/math.Ln10))
}

func (w *writer) abs(v *ir.Value) spirv.ID { return w.glsl(spirv.GLSLSAbs, v.Type, w.Operand(v, 0)) }

// clamp is min(max(x, low), high), as in HLSL. GLSL's clamps are undefined if low is above high.
func clamp(lesser, greater uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		return w.glsl(lesser, v.Type, w.glsl(greater, v.Type, w.Operand(v, 0), w.Operand(v, 1)), w.Operand(v, 2))
	}
}

func (w *writer) saturate(v *ir.Value) spirv.ID {
	return w.glsl(spirv.GLSLNClamp, v.Type, w.Operand(v, 0), w.Float(v.Type, 0), w.Float(v.Type, 1))
}

func (w *writer) sign(v *ir.Value) spirv.ID {
	t, x := v.Operand(0).Type, w.Operand(v, 0)
	if t.Scalar().IsInt() {
		return w.convert(spirv.OpSConvert, w.glsl(spirv.GLSLSSign, t, x), t, v.Type)
	}
	bools, zero := w.Module.WithScalar(t, ir.I1), w.Float(t, 0)
	below := w.op(spirv.OpSelect, v.Type, w.op(spirv.OpFOrdLessThan, bools, x, zero), w.Int(v.Type, -1), w.Int(v.Type, 0))
	return w.op(spirv.OpSelect, v.Type, w.op(spirv.OpFOrdGreaterThan, bools, x, zero), w.Int(v.Type, 1), below)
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

func (w *writer) integerDot(v *ir.Value) spirv.ID {
	t := v.Operand(0).Type
	products := w.op(spirv.OpIMul, t, w.Operand(v, 0), w.Operand(v, 1))
	if !t.IsVector() {
		return products
	}
	sum := w.Extract(v.Type, products, 0)
	for i := 1; i < t.Len; i++ {
		sum = w.op(spirv.OpIAdd, v.Type, sum, w.Extract(v.Type, products, i))
	}
	return sum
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

func (w *writer) needFloatPair(t *ir.Type) {
	if t != w.Module.VectorOf(ir.Float, 2) {
		w.Failf("two packed halves stand for a <2 x float>, not %.80s", t)
	}
}

func (w *writer) unpackHalves(v *ir.Value) spirv.ID {
	w.needFloatPair(v.Type)
	return w.glsl(spirv.GLSLUnpackHalf2x16, v.Type, w.Operand(v, 0))
}

func (w *writer) packHalves(v *ir.Value) spirv.ID {
	w.needFloatPair(v.Operand(0).Type)
	return w.glsl(spirv.GLSLPackHalf2x16, v.Type, w.Operand(v, 0))
}
