package builtin

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

const (
	narrowFloats = 1<<types.Float | 1<<types.Half | 1<<types.Float16 | 1<<types.Min16Float | 1<<types.LiteralFloat
	words        = 1<<types.Int | 1<<types.Uint | 1<<types.LiteralInt
	shorts       = 1<<types.Int16 | 1<<types.Uint16
	longs        = 1<<types.Int64 | 1<<types.Uint64
	allIntegers  = words | shorts | longs | 1<<types.Min16Int | 1<<types.Min16Uint
	allNumbers   = narrowFloats | 1<<types.Double | allIntegers
)

var (
	fixed     = Class{}
	floats    = Class{narrowFloats, types.Float}
	anyFloats = Class{narrowFloats | 1<<types.Double, types.Float}
	doubles   = Class{members: 1<<types.Double | 1<<types.LiteralFloat}
	integers  = Class{words | shorts | longs, types.Int}
	unsigned  = Class{members: 1<<types.Uint | 1<<types.Uint64 | 1<<types.Uint16 | 1<<types.LiteralInt}
	numbers   = Class{allNumbers, types.Float}
	anything  = Class{allNumbers | 1<<types.Bool, types.Float}
	bits32    = Class{members: words | 1<<types.Float | 1<<types.Half | 1<<types.LiteralFloat}
	bits16    = Class{members: shorts | 1<<types.Float16}
	packable  = Class{words | shorts, types.Int}
	clampable = Class{members: 1<<types.Int | 1<<types.Int16 | 1<<types.LiteralInt}
	atomic    = Class{members: words | longs}
	exchanged = Class{members: words | longs | 1<<types.Float}
	onlyFloat = Class{members: 1 << types.Float}
	anyWord   = Class{words, types.Int}
	anyLong   = Class{longs, types.Int64}
)

func is(id intrinsic.ID) Lowering { return Lowering{IDs: [3]intrinsic.ID{id, id, id}} }

func bySign(signed, unsigned, float intrinsic.ID) Lowering {
	return Lowering{IDs: [3]intrinsic.ID{signed, unsigned, float}}
}

func body(hlsl string) Lowering { return Lowering{Form: InHLSL, Body: hlsl} }

func returns(hlsl string) Lowering { return body("return " + hlsl + ";") }

func op(code dxil.Code, mode int) Lowering { return Lowering{Form: Operation, Code: code, Mode: mode} }

func as(form Form, mode int) Lowering { return Lowering{Form: form, Mode: mode} }

func with(form Form, id intrinsic.ID) Lowering {
	return Lowering{Form: form, IDs: [3]intrinsic.ID{id, id, id}}
}

var unwritable = Lowering{Form: Unwritable}

// rows collects the table. Each line gives one signature to several names.
type rows struct {
	list []Function
	on   types.Family
}

func (r *rows) add(names, signature string, takes Class, lowering Lowering) {
	for name := range strings.FieldsSeq(names) {
		r.list = append(r.list, Function{Name: name, Signature: signature, Takes: takes, Lowering: lowering, On: r.on})
	}
}

func table() []Function {
	var r rows
	r.addMaths()
	r.addGeometry()
	r.addBits()
	r.addWaves()
	r.addThreadsAndPixels()
	r.addOtherStages()
	r.addTextureMethods()
	r.addBufferMethods()
	r.addAtomics()
	return r.list
}

func (r *rows) addMaths() {
	for _, row := range [...]struct {
		name string
		id   intrinsic.ID
	}{
		{"sin", intrinsic.Sin}, {"cos", intrinsic.Cos}, {"tan", intrinsic.Tan},
		{"asin", intrinsic.Asin}, {"acos", intrinsic.Acos}, {"atan", intrinsic.Atan},
		{"sinh", intrinsic.Sinh}, {"cosh", intrinsic.Cosh}, {"tanh", intrinsic.Tanh},
		{"exp", intrinsic.Exp}, {"exp2", intrinsic.Exp2}, {"log", intrinsic.Log}, {"log2", intrinsic.Log2}, {"log10", intrinsic.Log10},
		{"sqrt", intrinsic.Sqrt}, {"rsqrt", intrinsic.Rsqrt}, {"frac", intrinsic.Frac},
		{"floor", intrinsic.Floor}, {"ceil", intrinsic.Ceil}, {"trunc", intrinsic.Trunc}, {"round", intrinsic.RoundEven},
		{"ddx ddx_coarse", intrinsic.DDXCoarse}, {"ddy ddy_coarse", intrinsic.DDYCoarse},
		{"ddx_fine", intrinsic.DDXFine}, {"ddy_fine", intrinsic.DDYFine},
	} {
		r.add(row.name, "T: T", floats, is(row.id))
	}
	const nan, infinite, normal, finite = 0x3, 0x204, 0x108, 0x1F8
	r.add("isnan", "bool#: T", floats, as(FloatClass, nan))
	r.add("isinf", "bool#: T", floats, as(FloatClass, infinite))
	r.add("isnormal", "bool#: T", floats, as(FloatClass, normal))
	r.add("isfinite", "bool#: T", floats, as(FloatClass, finite))
	r.add("abs", "T: T", numbers, bySign(intrinsic.Abs, intrinsic.Identity, intrinsic.FAbs))
	r.add("min", "T: T T", numbers, bySign(intrinsic.SMin, intrinsic.UMin, intrinsic.MinNum))
	r.add("max", "T: T T", numbers, bySign(intrinsic.SMax, intrinsic.UMax, intrinsic.MaxNum))
	r.add("clamp", "T: T T T", numbers, returns("min(max(a, b), c)"))
	r.add("mad", "T: T T T", numbers, bySign(intrinsic.IMad, intrinsic.UMad, intrinsic.FMulAdd))
	r.add("fma", "T: T T T", doubles, is(intrinsic.Fma))
	r.add("saturate", "T: T", anyFloats, is(intrinsic.Saturate))
	r.add("pow", "T: T T", floats, with(Power, intrinsic.Pow))
	r.add("__atan2", "T: T T", floats, is(intrinsic.Atan2))
	// Only Direct3D has a result at the origin.
	r.add("atan2", "T: T T", floats, returns("select(and(a == 0, b == 0), 1.5707963267948966, __atan2(a, b))"))
	r.add("step", "T: T T", floats, is(intrinsic.Step))
	r.add("lerp", "T: T T T", floats, is(intrinsic.Lerp))
	r.add("smoothstep", "T: T T T", floats, body("T t = saturate((c - a) / (b - a)); return t * (t * (3 - 2 * t));"))
	r.add("rcp", "T: T", anyFloats, returns("1 / a"))
	r.add("sign", "int#: T", numbers, returns("(R)(a > 0) - (R)(a < 0)"))
	r.add("degrees", "T: T", floats, returns("a * 57.29577951308232"))
	r.add("radians", "T: T", floats, returns("a * 0.017453292519943295"))
	r.add("fwidth", "T: T", floats, returns("abs(ddx(a)) + abs(ddy(a))"))
	r.add("ldexp", "T: T T", floats, returns("exp2(b) * a"))
	r.add("sincos", "void: T &T &T", floats, body("b = sin(a); c = cos(a);"))
	r.add("modf", "T: T &T", floats, body("b = trunc(a); return a - b;"))
	r.add("fmod", "T: T T", floats, body("T q = a / b, part = frac(abs(q)); return select(q >= -q, part, -part) * b;"))
	// Like DXC's, the mantissa has no sign.
	r.add("frexp", "float#: float# &float#", fixed, body(`b = select(a != 0, (R)(((asint(a) & 0x7F800000) - 0x3F000000) >> 23), 0);
		return select(a != 0, asfloat(asint(a) & 0x7FFFFF | 0x3F000000), 0);`))
	r.add("all", "bool: bool#", fixed, with(Reduce, intrinsic.All))
	r.add("any", "bool: bool#", fixed, with(Reduce, intrinsic.Any))
	r.add("and", "bool#: bool# bool#", fixed, as(Bitwise, int(ir.OpAnd)))
	r.add("or", "bool#: bool# bool#", fixed, as(Bitwise, int(ir.OpOr)))
	r.add("select", "T: bool# T T", anything, as(Choose, 0))
	r.add("select", "SamplerState: bool sampler sampler", fixed, as(Choose, 0))
	r.add("select", "SamplerComparisonState: bool comparison comparison", fixed, as(Choose, 0))
}

func (r *rows) addGeometry() {
	r.add("dot", "S: V V", numbers, bySign(intrinsic.SDot, intrinsic.UDot, intrinsic.FDot))
	r.add("cross", "S3: S3 S3", floats, is(intrinsic.Cross))
	r.add("length", "S: V", floats, is(intrinsic.Length))
	r.add("distance", "S: V V", floats, returns("length(a - b)"))
	r.add("normalize", "V: V", floats, is(intrinsic.Normalize))
	r.add("reflect", "V: V V", floats, returns("a - 2 * dot(a, b) * b"))
	r.add("refract", "V: V V S", floats,
		body("S d = dot(a, b), k = 1 - c * c * (1 - d * d); return select(k >= 0, c * a - (c * d + sqrt(k)) * b, 0);"))
	r.add("faceforward", "V: V V V", floats, returns("select(dot(b, c) < 0, a, -a)"))
	r.add("dst", "S4: S4 S4", numbers, returns("R(1, a.y * b.y, a.z, b.w)"))
	r.add("lit", "S4: S S S", floats, returns("R(1, select(a < 0, 0, a), select(or(a < 0, b < 0), 0, pow(b, c)), 1)"))
	r.add("mul", "T: factor factor", numbers, as(Multiply, 0))
	r.add("transpose", "Tt: T", anything, as(Transpose, 0))
	r.add("determinant", "S: S4x4", floats, returns(`
		a._11 * determinant(matrix<S, 3, 3>(a[1].yzw, a[2].yzw, a[3].yzw)) -
		a._12 * determinant(matrix<S, 3, 3>(a[1].xzw, a[2].xzw, a[3].xzw)) +
		a._13 * determinant(matrix<S, 3, 3>(a[1].xyw, a[2].xyw, a[3].xyw)) -
		a._14 * determinant(matrix<S, 3, 3>(a[1].xyz, a[2].xyz, a[3].xyz))`))
	r.add("determinant", "S: S3x3", floats, returns("dot(a[0], cross(a[1], a[2]))"))
	r.add("determinant", "S: S2x2", floats, returns("a._11 * a._22 - a._12 * a._21"))
	r.add("determinant", "S: S1x1", floats, returns("a._11"))
}

func (r *rows) addBits() {
	r.add("asfloat", "float#: T", bits32, as(Reinterpret, 0))
	r.add("asint", "int#: T", bits32, as(Reinterpret, 0))
	r.add("asuint", "uint#: T", bits32, as(Reinterpret, 0))
	r.add("asfloat16", "float16_t#: T", bits16, as(Reinterpret, 0))
	r.add("asint16", "int16_t#: T", bits16, as(Reinterpret, 0))
	r.add("asuint16", "uint16_t#: T", bits16, as(Reinterpret, 0))
	r.add("asuint", "void: double# &uint# &uint#", fixed, op(dxil.SplitDouble, 0))
	r.add("asdouble", "double#: uint# uint#", fixed, op(dxil.MakeDouble, 0))
	r.add("f16tof32", "float#: uint#", fixed, is(intrinsic.F16ToF32))
	r.add("f32tof16", "uint#: float#", fixed, is(intrinsic.F32ToF16))
	r.add("__countbits", "T: T", integers, is(intrinsic.CountBits))
	r.add("countbits", "uint#: T", integers, returns("(R)__countbits(a)"))
	r.add("reversebits", "T: T", integers, is(intrinsic.BitReverse))
	r.add("firstbitlow", "uint#: T", integers, is(intrinsic.FirstBitLow))
	r.add("firstbithigh", "uint#: T", integers, bySign(intrinsic.FirstBitSHigh, intrinsic.FirstBitUHigh, intrinsic.None))
	r.add("D3DCOLORtoUBYTE4", "int4: float4", fixed, returns("(R)(a.zyxw * 255.001953)"))
	r.add("AddUint64", "uint4: uint4 uint4", fixed, returns("R(AddUint64(a.xy, b.xy), AddUint64(a.zw, b.zw))"))
	r.add("AddUint64", "uint2: uint2 uint2", fixed, body("uint low = a.x + b.x; return R(low, a.y + b.y + (low < a.x));"))
	r.add("__msad", "uint#: uint# uint# uint#", fixed, op(dxil.Msad, 0))
	r.add("msad4", "uint4: uint uint2 uint4", fixed, returns("__msad(a, R(b.x, b.x >> uint3(8, 16, 24) | b.y << uint3(24, 16, 8)), c)"))
	r.add("__dot4add_i8", "int: int uint uint", fixed, op(dxil.Dot4AddI8Packed, 0))
	r.add("__dot4add_u8", "uint: uint uint uint", fixed, op(dxil.Dot4AddU8Packed, 0))
	r.add("__dot2add", "float: float half2 half2", fixed, op(dxil.Dot2AddHalf, 0))
	r.add("dot4add_i8packed", "int: uint uint int", fixed, returns("__dot4add_i8(c, a, b)"))
	r.add("dot4add_u8packed", "uint: uint uint uint", fixed, returns("__dot4add_u8(c, a, b)"))
	r.add("dot2add", "float: half2 half2 float", fixed, returns("__dot2add(c, a, b)"))
	r.add("unpack_u8u32", "uint4: uint", fixed, op(dxil.Unpack4x8, 0))
	r.add("unpack_s8s32", "int4: uint", fixed, op(dxil.Unpack4x8, 1))
	r.add("unpack_u8u16", "uint16_t4: uint", fixed, op(dxil.Unpack4x8, 0))
	r.add("unpack_s8s16", "int16_t4: uint", fixed, op(dxil.Unpack4x8, 1))
	r.add("pack_u8 pack_s8", "uint: S4", packable, op(dxil.Pack4x8, 0))
	r.add("pack_clamp_u8", "uint: S4", clampable, op(dxil.Pack4x8, 1))
	r.add("pack_clamp_s8", "uint: S4", clampable, op(dxil.Pack4x8, 2))
}

func (r *rows) addWaves() {
	r.add("WaveIsFirstLane", "bool:", fixed, is(intrinsic.WaveIsFirstLane))
	r.add("WaveGetLaneIndex", "uint:", fixed, is(intrinsic.WaveLaneIndex))
	r.add("WaveGetLaneCount", "uint:", fixed, is(intrinsic.WaveLaneCount))
	r.add("WaveActiveAnyTrue", "bool: bool", fixed, is(intrinsic.WaveAny))
	r.add("WaveActiveAllTrue", "bool: bool", fixed, is(intrinsic.WaveAll))
	r.add("WaveActiveAllEqual", "bool#: T", anything, is(intrinsic.WaveAllEqual))
	r.add("WaveActiveBallot", "uint4: bool", fixed, op(dxil.WaveActiveBallot, 0))
	r.add("WaveReadLaneAt", "T: T uint", anything, is(intrinsic.WaveReadLane))
	r.add("WaveReadLaneFirst", "T: T", anything, is(intrinsic.WaveReadFirstLane))
	r.add("WaveActiveCountBits", "uint: bool", fixed, is(intrinsic.WaveCountBits))
	r.add("WavePrefixCountBits", "uint: bool", fixed, is(intrinsic.WavePrefixCountBits))
	r.add("WaveActiveSum", "T: T", numbers, bySign(intrinsic.WaveSum, intrinsic.WaveUSum, intrinsic.WaveSum))
	r.add("WaveActiveProduct", "T: T", numbers, bySign(intrinsic.WaveProduct, intrinsic.WaveUProduct, intrinsic.WaveProduct))
	r.add("WaveActiveMin", "T: T", numbers, bySign(intrinsic.WaveMin, intrinsic.WaveUMin, intrinsic.WaveMin))
	r.add("WaveActiveMax", "T: T", numbers, bySign(intrinsic.WaveMax, intrinsic.WaveUMax, intrinsic.WaveMax))
	r.add("WavePrefixSum", "T: T", numbers, bySign(intrinsic.WavePrefixSum, intrinsic.WavePrefixUSum, intrinsic.WavePrefixSum))
	r.add("WavePrefixProduct", "T: T", numbers,
		bySign(intrinsic.WavePrefixProduct, intrinsic.WavePrefixUProduct, intrinsic.WavePrefixProduct))
	r.add("WaveActiveBitAnd", "T: T", unsigned, is(intrinsic.WaveAnd))
	r.add("WaveActiveBitOr", "T: T", unsigned, is(intrinsic.WaveOr))
	r.add("WaveActiveBitXor", "T: T", unsigned, is(intrinsic.WaveXor))
	r.add("WaveMatch", "uint4: T", numbers, op(dxil.WaveMatch, 0))
	r.add("WaveMultiPrefixSum", "T: T uint4", numbers, op(dxil.WaveMultiPrefixOp, 0))
	r.add("WaveMultiPrefixBitAnd", "T: T uint4", integers, op(dxil.WaveMultiPrefixOp, 1))
	r.add("WaveMultiPrefixBitOr", "T: T uint4", integers, op(dxil.WaveMultiPrefixOp, 2))
	r.add("WaveMultiPrefixBitXor", "T: T uint4", integers, op(dxil.WaveMultiPrefixOp, 3))
	r.add("WaveMultiPrefixProduct", "T: T uint4", numbers, op(dxil.WaveMultiPrefixOp, 4))
	r.add("WaveMultiPrefixCountBits", "uint: bool uint4", fixed, op(dxil.WaveMultiPrefixBitCount, 0))
	r.add("QuadReadLaneAt", "T: T uint", numbers, is(intrinsic.QuadReadLane))
	r.add("QuadReadAcrossX", "T: T", numbers, is(intrinsic.QuadReadX))
	r.add("QuadReadAcrossY", "T: T", numbers, is(intrinsic.QuadReadY))
	r.add("QuadReadAcrossDiagonal", "T: T", numbers, is(intrinsic.QuadReadDiagonal))
	r.add("QuadAny", "bool: bool", fixed, body("uint row = a | QuadReadAcrossX((uint)a); return row | QuadReadAcrossY(row);"))
	r.add("QuadAll", "bool: bool", fixed, body("uint row = a & QuadReadAcrossX((uint)a); return row & QuadReadAcrossY(row);"))
}

func (r *rows) addThreadsAndPixels() {
	r.add("GroupMemoryBarrier", "void:", fixed, is(intrinsic.GroupBarrier))
	r.add("GroupMemoryBarrierWithGroupSync", "void:", fixed, is(intrinsic.GroupBarrierSync))
	r.add("DeviceMemoryBarrier", "void:", fixed, is(intrinsic.DeviceBarrier))
	r.add("DeviceMemoryBarrierWithGroupSync", "void:", fixed, is(intrinsic.DeviceBarrierSync))
	r.add("AllMemoryBarrier", "void:", fixed, is(intrinsic.AllBarrier))
	r.add("AllMemoryBarrierWithGroupSync", "void:", fixed, is(intrinsic.AllBarrierSync))
	r.add("Barrier", "void: any uint", fixed, as(Barrier, 0))
	r.add("NonUniformResourceIndex", "T: T", anything, is(intrinsic.NonUniformIndex))
	r.add("CheckAccessFullyMapped", "bool: uint", fixed, returns("a != 0"))
	r.add("__discard", "void: bool", fixed, as(Discard, 0))
	r.add("clip", "void: float#", fixed, body("__discard(any(a < 0));"))
	r.add("IsHelperLane", "bool:", fixed, is(intrinsic.IsHelperLane))
	r.add("GetRenderTargetSampleCount", "uint:", fixed, op(dxil.RenderTargetGetSampleCount, 0))
	r.add("GetRenderTargetSamplePosition", "float2: int", fixed, op(dxil.RenderTargetGetSamplePosition, 0))
	r.add("EvaluateAttributeCentroid", "T: T", numbers, Lowering{Form: Evaluate, Code: dxil.EvalCentroid})
	r.add("EvaluateAttributeAtSample", "T: T uint", numbers, Lowering{Form: Evaluate, Code: dxil.EvalSampleIndex})
	r.add("EvaluateAttributeSnapped", "T: T int2", numbers, Lowering{Form: Evaluate, Code: dxil.EvalSnapped})
	r.add("GetAttributeAtVertex", "T: T uint", numbers, Lowering{Form: Evaluate, Code: dxil.AttributeAtVertex})
	r.add("source_mark", "void:", fixed, as(Nothing, 0))
	r.add("abort", "void:", fixed, unwritable)
	r.add("printf", "void: any | any any any any any any any any any any any any any any any any", fixed, unwritable)
}

func (r *rows) addTextureMethods() {
	r.on = types.Sampled
	r.add("Sample", "E: sampler coord | offset clamp &status", fixed, with(Sample, intrinsic.Sample))
	r.add("SampleBias", "E: sampler coord bias | offset clamp &status", fixed, with(Sample, intrinsic.SampleBias))
	r.add("SampleGrad", "E: sampler coord ddx ddy | offset clamp &status", fixed, with(Sample, intrinsic.SampleGrad))
	r.add("SampleLevel", "E: sampler coord lod | offset &status", fixed, with(Sample, intrinsic.SampleLevel))
	const compares = "float: comparison coord reference "
	r.add("SampleCmp", compares+"| offset clamp &status", fixed, with(Sample, intrinsic.SampleCmp))
	r.add("SampleCmpBias", compares+"bias | offset clamp &status", fixed, with(Sample, intrinsic.SampleCmpBias))
	r.add("SampleCmpGrad", compares+"ddx ddy | offset clamp &status", fixed, with(Sample, intrinsic.SampleCmpGrad))
	r.add("SampleCmpLevel", compares+"lod | offset &status", fixed, with(Sample, intrinsic.SampleCmpLevel))
	r.add("SampleCmpLevelZero", compares+"| offset &status", fixed, with(Sample, intrinsic.SampleCmpLevelZero))
	r.add("CalculateLevelOfDetail", "float: anySampler axes", fixed, with(Sample, intrinsic.CalculateLOD))
	r.add("CalculateLevelOfDetailUnclamped", "float: anySampler axes", fixed, with(Sample, intrinsic.CalculateLODUnclamped))
	for i, channel := range [...]string{"", "Red", "Green", "Blue", "Alpha"} {
		gather, compare := with(Sample, intrinsic.Gather), with(Sample, intrinsic.GatherCmp)
		gather.Mode, compare.Mode = max(i-1, 0), max(i-1, 0)
		r.add("Gather"+channel, "E4: sampler coord | offset &status", fixed, gather)
		r.add("GatherCmp"+channel, "E4: comparison coord reference | offset &status", fixed, compare)
		if channel != "" {
			r.add("Gather"+channel, "E4: sampler coord offsets | &status", fixed, gather)
			r.add("GatherCmp"+channel, "E4: comparison coord reference offsets | &status", fixed, compare)
		}
	}
	r.add("GatherRaw", "E4: sampler coord | offset &status", fixed, unwritable)
	r.add("Load", "E: texelAndLevel | offset &status", fixed, as(Load, 0))
	r.add("GetDimensions", "void: level &sizes &uint", fixed, as(Dimensions, 0))
	r.on = types.Sampled | types.WritableTexture
	r.add("GetDimensions", "void: &sizes", fixed, as(Dimensions, 0))
	r.on = types.WritableTexture | types.TypedBuffer
	r.add("Load", "E: texel | &status", fixed, as(Load, 0))
	r.on = types.Multisampled
	r.add("Load", "E: texel sample | offset &status", fixed, as(Load, 0))
	r.add("GetDimensions", "void: &sizes &uint", fixed, as(Dimensions, 0))
	r.add("GetSamplePosition", "float2: int", fixed, is(intrinsic.SamplePosition))
}

func (r *rows) addBufferMethods() {
	r.on = types.TypedBuffer | types.Bytes | types.WritableBytes
	r.add("GetDimensions", "void: &uint", fixed, as(Dimensions, 0))
	r.on = types.HasElements
	r.add("GetDimensions", "void: &uint &uint", fixed, as(Dimensions, 0))
	r.on = types.Structured | types.WritableStructured
	r.add("Load", "E: int | &status", fixed, as(Load, 0))
	r.on = types.WritableStructured
	r.add("IncrementCounter", "uint:", fixed, as(Count, 1))
	r.add("DecrementCounter", "uint:", fixed, as(Count, -1))
	r.on = types.Append
	r.add("Append", "void: E", fixed, as(Append, 0))
	r.on = types.Consume
	r.add("Consume", "E:", fixed, as(Consume, 0))
	for _, lanes := range [...]string{"", "2", "3", "4"} {
		moved := "uint" + lanes
		if lanes == "" {
			moved = "F"
		}
		r.on = types.Bytes | types.WritableBytes
		r.add("Load"+lanes, moved+": uint | &status", fixed, as(LoadBytes, 0))
		r.on = types.WritableBytes
		r.add("Store"+lanes, "void: uint "+moved, fixed, as(StoreBytes, 0))
	}
}

func (r *rows) addAtomics() {
	both := func(name, operands string, takes Class, mode int) {
		r.on = 0
		r.add(name, "void: dest "+operands, takes, as(Atomic, mode))
		r.on = types.WritableBytes
		if takes == onlyFloat {
			r.add(name, "void: uint "+strings.ReplaceAll(operands, "S", "float"), fixed, as(Atomic, mode))
			return
		}
		r.add(name, "void: uint "+operands, anyWord, as(Atomic, mode))
		r.add(name+"64", "void: uint "+operands, anyLong, as(Atomic, mode))
	}
	both("InterlockedAdd", "S | &S", atomic, int(ir.RMWAdd))
	both("InterlockedAnd", "S | &S", atomic, int(ir.RMWAnd))
	both("InterlockedOr", "S | &S", atomic, int(ir.RMWOr))
	both("InterlockedXor", "S | &S", atomic, int(ir.RMWXor))
	both("InterlockedMin", "S | &S", atomic, int(ir.RMWMin))
	both("InterlockedMax", "S | &S", atomic, int(ir.RMWMax))
	both("InterlockedExchange", "S &S", exchanged, int(ir.RMWXchg))
	both("InterlockedCompareStore", "S S", atomic, CompareExchange)
	both("InterlockedCompareExchange", "S S &S", atomic, CompareExchange)
	both("InterlockedCompareStoreFloatBitwise", "S S", onlyFloat, CompareExchange)
	both("InterlockedCompareExchangeFloatBitwise", "S S &S", onlyFloat, CompareExchange)
	r.add("InterlockedExchangeFloat", "void: uint float &float", fixed, as(Atomic, int(ir.RMWXchg)))
}
