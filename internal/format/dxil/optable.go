package dxil

import (
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
)

// The operands of plain arithmetic.
var (
	onlyX  = []Operand{{operand.X, overloaded, 1}}
	xAndY  = []Operand{{operand.X, overloaded, 1}, {operand.Y, overloaded, 1}}
	xyAndZ = []Operand{{operand.X, overloaded, 1}, {operand.Y, overloaded, 1}, {operand.Z, overloaded, 1}}
)

// ops has a row for each operation of compute, vertex and pixel shaders, sorted by code.
// The columns are the code, name, class, overloads, traits, stages, first shader model, result, operands, and its intrinsics.
var ops = [...]Op{
	{LoadInput, "LoadInput", "loadInput", narrowNumbers, Pure, anyStage, 0, overloaded, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Vertex, i32, 1},
	}, nil},
	{StoreOutput, "StoreOutput", "storeOutput", narrowNumbers, 0, anyStage, 0, void, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Value, overloaded, 1},
	}, nil},
	{FAbs, "FAbs", "unary", floats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.FAbs, nil}}},
	{Saturate, "Saturate", "unary", floats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Saturate, nil}}},
	{IsNaN, "IsNaN", "isSpecialFloat", narrowFloats, Pure, anyStage, 0, i1, onlyX, []Source{{intrinsic.IsNaN, nil}}},
	{IsInf, "IsInf", "isSpecialFloat", narrowFloats, Pure, anyStage, 0, i1, onlyX, []Source{{intrinsic.IsInf, nil}}},
	{IsFinite, "IsFinite", "isSpecialFloat", narrowFloats, Pure, anyStage, 0, i1, onlyX, nil},
	{IsNormal, "IsNormal", "isSpecialFloat", narrowFloats, Pure, anyStage, 0, i1, onlyX, nil},
	{Cos, "Cos", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Cos, nil}}},
	{Sin, "Sin", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Sin, nil}}},
	{Tan, "Tan", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Tan, nil}}},
	{Acos, "Acos", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Acos, nil}}},
	{Asin, "Asin", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Asin, nil}}},
	{Atan, "Atan", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Atan, nil}}},
	{Hcos, "Hcos", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Cosh, nil}}},
	{Hsin, "Hsin", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Sinh, nil}}},
	{Htan, "Htan", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Tanh, nil}}},
	{Exp, "Exp", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Exp2, nil}}},
	{Frc, "Frc", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Frac, nil}}},
	{Log, "Log", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Log2, nil}}},
	{Sqrt, "Sqrt", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Sqrt, nil}}},
	{Rsqrt, "Rsqrt", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Rsqrt, nil}}},
	{RoundNE, "Round_ne", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.RoundEven, nil}}},
	{RoundNI, "Round_ni", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Floor, nil}}},
	{RoundPI, "Round_pi", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Ceil, nil}}},
	{RoundZ, "Round_z", "unary", narrowFloats, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.Trunc, nil}}},
	{Bfrev, "Bfrev", "unary", integers, Pure, anyStage, 0, overloaded, onlyX, []Source{{intrinsic.BitReverse, nil}}},
	{Countbits, "Countbits", "unaryBits", integers, Pure, anyStage, 0, i32, onlyX, []Source{{intrinsic.CountBits, nil}}},
	{FirstbitLo, "FirstbitLo", "unaryBits", integers, Pure, anyStage, 0, i32, onlyX, []Source{{intrinsic.FirstBitLow, nil}}},
	{FirstbitHi, "FirstbitHi", "unaryBits", integers, Pure, anyStage, 0, i32, onlyX, []Source{{intrinsic.FirstBitUHighFromTop, nil}}},
	{FirstbitSHi, "FirstbitSHi", "unaryBits", integers, Pure, anyStage, 0, i32, onlyX, []Source{{intrinsic.FirstBitSHighFromTop, nil}}},
	{FMax, "FMax", "binary", floats, Pure, anyStage, 0, overloaded, xAndY, []Source{{intrinsic.MaxNum, nil}}},
	{FMin, "FMin", "binary", floats, Pure, anyStage, 0, overloaded, xAndY, []Source{{intrinsic.MinNum, nil}}},
	{IMax, "IMax", "binary", integers, Pure, anyStage, 0, overloaded, xAndY, []Source{{intrinsic.SMax, nil}}},
	{IMin, "IMin", "binary", integers, Pure, anyStage, 0, overloaded, xAndY, []Source{{intrinsic.SMin, nil}}},
	{UMax, "UMax", "binary", integers, Pure, anyStage, 0, overloaded, xAndY, []Source{{intrinsic.UMax, nil}}},
	{UMin, "UMin", "binary", integers, Pure, anyStage, 0, overloaded, xAndY, []Source{{intrinsic.UMin, nil}}},
	{IMul, "IMul", "binaryWithTwoOuts", onlyI32, Pure, anyStage, 0, twoWords, xAndY, nil},
	{UMul, "UMul", "binaryWithTwoOuts", onlyI32, Pure, anyStage, 0, twoWords, xAndY, nil},
	{UDiv, "UDiv", "binaryWithTwoOuts", onlyI32, Pure, anyStage, 0, twoWords, xAndY, nil},
	{UAddc, "UAddc", "binaryWithCarryOrBorrow", onlyI32, Pure, anyStage, 0, wordAndCarry, xAndY, []Source{{intrinsic.UAddOverflow, nil}}},
	{USubb, "USubb", "binaryWithCarryOrBorrow", onlyI32, Pure, anyStage, 0, wordAndCarry, xAndY, nil},
	{FMad, "FMad", "tertiary", floats, Pure, anyStage, 0, overloaded, xyAndZ, []Source{{intrinsic.FMulAdd, nil}}},
	{Fma, "Fma", "tertiary", onlyF64, Pure, anyStage, 0, overloaded, xyAndZ, []Source{{intrinsic.Fma, nil}}},
	{IMad, "IMad", "tertiary", integers, Pure, anyStage, 0, overloaded, xyAndZ, []Source{{intrinsic.IMad, nil}}},
	{UMad, "UMad", "tertiary", integers, Pure, anyStage, 0, overloaded, xyAndZ, []Source{{intrinsic.UMad, nil}}},
	{Msad, "Msad", "tertiary", wideIntegers, Pure, anyStage, 0, overloaded, []Operand{
		{operand.Reference, overloaded, 1}, {operand.Value, overloaded, 1}, {operand.Accumulator, overloaded, 1},
	}, nil},
	{Ibfe, "Ibfe", "tertiary", wideIntegers, Pure, anyStage, 0, overloaded, []Operand{
		{operand.Width, overloaded, 1}, {operand.Offset, overloaded, 1}, {operand.Value, overloaded, 1},
	}, nil},
	{Ubfe, "Ubfe", "tertiary", wideIntegers, Pure, anyStage, 0, overloaded, []Operand{
		{operand.Width, overloaded, 1}, {operand.Offset, overloaded, 1}, {operand.Value, overloaded, 1},
	}, nil},
	{Bfi, "Bfi", "quaternary", onlyI32, Pure, anyStage, 0, overloaded, []Operand{
		{operand.Width, overloaded, 1}, {operand.Offset, overloaded, 1}, {operand.Value, overloaded, 1}, {operand.Base, overloaded, 1},
	}, nil},
	{Dot2, "Dot2", "dot2", narrowFloats, Pure, anyStage, 0, overloaded, []Operand{
		{operand.X, overloaded, 2}, {operand.Y, overloaded, 2},
	}, []Source{{intrinsic.Dot2, nil}}},
	{Dot3, "Dot3", "dot3", narrowFloats, Pure, anyStage, 0, overloaded, []Operand{
		{operand.X, overloaded, 3}, {operand.Y, overloaded, 3},
	}, []Source{{intrinsic.Dot3, nil}}},
	{Dot4, "Dot4", "dot4", narrowFloats, Pure, anyStage, 0, overloaded, []Operand{
		{operand.X, overloaded, 4}, {operand.Y, overloaded, 4},
	}, []Source{{intrinsic.Dot4, nil}}},
	{CreateHandle, "CreateHandle", "createHandle", 0, Reads, anyStage, 0, handleType, []Operand{
		{operand.Class, i8, 1}, {operand.RangeID, i32, 1}, {operand.Register, i32, 1}, {operand.NonUniform, i1, 1},
	}, nil},
	{CBufferLoad, "CBufferLoad", "cbufferLoad", numbers, Reads, anyStage, 0, overloaded, []Operand{
		{operand.Handle, handleType, 1}, {operand.Offset, i32, 1}, {operand.Alignment, i32, 1},
	}, nil},
	{CBufferLoadLegacy, "CBufferLoadLegacy", "cbufferLoadLegacy", numbers, Reads, anyStage, 0, cbufferRow, []Operand{
		{operand.Handle, handleType, 1}, {operand.Row, i32, 1},
	}, nil},
	{Sample, "Sample", "sample", narrowNumbers, Reads | Derivative, withQuads, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.MinLOD, f32, 1},
	}, nil},
	{SampleBias, "SampleBias", "sampleBias", narrowNumbers, Reads | Derivative, withQuads, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.Bias, f32, 1}, {operand.MinLOD, f32, 1},
	}, nil},
	{SampleLevel, "SampleLevel", "sampleLevel", narrowNumbers, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.LOD, f32, 1},
	}, nil},
	{SampleGrad, "SampleGrad", "sampleGrad", narrowNumbers, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.GradientX, f32, 3}, {operand.GradientY, f32, 3}, {operand.MinLOD, f32, 1},
	}, nil},
	{SampleCmp, "SampleCmp", "sampleCmp", narrowFloats, Reads | Derivative, withQuads, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.Reference, f32, 1}, {operand.MinLOD, f32, 1},
	}, nil},
	{SampleCmpLevelZero, "SampleCmpLevelZero", "sampleCmpLevelZero", narrowFloats, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.Reference, f32, 1},
	}, nil},
	{TextureLoad, "TextureLoad", "textureLoad", narrowNumbers, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Level, i32, 1}, {operand.Coordinates, i32, 3}, {operand.Offsets, i32, 3},
	}, nil},
	{TextureStore, "TextureStore", "textureStore", narrowNumbers, 0, anyStage, 0, void, []Operand{
		{operand.Handle, handleType, 1}, {operand.Coordinates, i32, 3}, {operand.Values, overloaded, 4}, {operand.Mask, i8, 1},
	}, nil},
	{BufferLoad, "BufferLoad", "bufferLoad", narrowNumbers, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Index, i32, 1}, {operand.Offset, i32, 1},
	}, nil},
	{BufferStore, "BufferStore", "bufferStore", narrowNumbers, 0, anyStage, 0, void, []Operand{
		{operand.Handle, handleType, 1}, {operand.Index, i32, 1}, {operand.Offset, i32, 1}, {operand.Values, overloaded, 4},
		{operand.Mask, i8, 1},
	}, nil},
	{BufferUpdateCounter, "BufferUpdateCounter", "bufferUpdateCounter", 0, 0, anyStage, 0, i32, []Operand{
		{operand.Handle, handleType, 1}, {operand.Step, i8, 1},
	}, nil},
	{CheckAccessFullyMapped, "CheckAccessFullyMapped", "checkAccessFullyMapped", onlyI32, Reads, anyStage, 0, i1, []Operand{
		{operand.Status, overloaded, 1},
	}, nil},
	{GetDimensions, "GetDimensions", "getDimensions", 0, Reads, anyStage, 0, dimensions, []Operand{
		{operand.Handle, handleType, 1}, {operand.Level, i32, 1},
	}, nil},
	{TextureGather, "TextureGather", "textureGather", narrowNumbers, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 2},
		{operand.Channel, i32, 1},
	}, nil},
	{TextureGatherCmp, "TextureGatherCmp", "textureGatherCmp", narrowNumbers, Reads, anyStage, 0, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 2},
		{operand.Channel, i32, 1}, {operand.Reference, f32, 1},
	}, nil},
	{
		Texture2DMSGetSamplePosition, "Texture2DMSGetSamplePosition", "texture2DMSGetSamplePosition",
		0, Reads, anyStage, 0, samplePosition, []Operand{{operand.Handle, handleType, 1}, {operand.Sample, i32, 1}}, nil,
	},
	{
		RenderTargetGetSamplePosition, "RenderTargetGetSamplePosition", "renderTargetGetSamplePosition",
		0, Reads, pixelOnly, 0, samplePosition, []Operand{{operand.Sample, i32, 1}}, nil,
	},
	{RenderTargetGetSampleCount, "RenderTargetGetSampleCount", "renderTargetGetSampleCount", 0, Reads, pixelOnly, 0, i32, nil, nil},
	{AtomicBinOp, "AtomicBinOp", "atomicBinOp", wideIntegers, 0, anyStage, 0, overloaded, []Operand{
		{operand.Handle, handleType, 1}, {operand.Mode, i32, 1}, {operand.Coordinates, i32, 3}, {operand.Value, overloaded, 1},
	}, nil},
	{AtomicCompareExchange, "AtomicCompareExchange", "atomicCompareExchange", wideIntegers, 0, anyStage, 0, overloaded, []Operand{
		{operand.Handle, handleType, 1}, {operand.Coordinates, i32, 3}, {operand.Expected, overloaded, 1},
		{operand.Value, overloaded, 1},
	}, nil},
	{Barrier, "Barrier", "barrier", 0, NoDuplicate, anyStage, 0, void, []Operand{{operand.Flags, i32, 1}}, []Source{
		{intrinsic.DeviceBarrier, []int{2}},
		{intrinsic.DeviceBarrierSync, []int{3}},
		{intrinsic.GroupBarrier, []int{8}},
		{intrinsic.GroupBarrierSync, []int{9}},
		{intrinsic.AllBarrier, []int{10}},
		{intrinsic.AllBarrierSync, []int{11}},
	}},
	{CalculateLOD, "CalculateLOD", "calculateLOD", onlyF32, Reads | Derivative, withQuads, 0, overloaded, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, overloaded, 3},
		{operand.Clamped, i1, 1},
	}, nil},
	{Discard, "Discard", "discard", 0, 0, pixelOnly, 0, void, []Operand{{operand.Condition, i1, 1}}, []Source{{intrinsic.DiscardIf, nil}}},
	{DerivCoarseX, "DerivCoarseX", "unary", narrowFloats, Pure | Derivative, withQuads, 0, overloaded, onlyX, []Source{
		{intrinsic.DDXCoarse, nil},
	}},
	{DerivCoarseY, "DerivCoarseY", "unary", narrowFloats, Pure | Derivative, withQuads, 0, overloaded, onlyX, []Source{
		{intrinsic.DDYCoarse, nil},
	}},
	{DerivFineX, "DerivFineX", "unary", narrowFloats, Pure | Derivative, withQuads, 0, overloaded, onlyX, []Source{
		{intrinsic.DDXFine, nil},
	}},
	{DerivFineY, "DerivFineY", "unary", narrowFloats, Pure | Derivative, withQuads, 0, overloaded, onlyX, []Source{
		{intrinsic.DDYFine, nil},
	}},
	{EvalSnapped, "EvalSnapped", "evalSnapped", narrowFloats, Pure, pixelOnly, 0, overloaded, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Offsets, i32, 2},
	}, nil},
	{EvalSampleIndex, "EvalSampleIndex", "evalSampleIndex", narrowFloats, Pure, pixelOnly, 0, overloaded, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Sample, i32, 1},
	}, nil},
	{EvalCentroid, "EvalCentroid", "evalCentroid", narrowFloats, Pure, pixelOnly, 0, overloaded, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1},
	}, nil},
	{SampleIndex, "SampleIndex", "sampleIndex", onlyI32, Pure, pixelOnly, 0, overloaded, nil, nil},
	{Coverage, "Coverage", "coverage", onlyI32, Pure, pixelOnly, 0, overloaded, nil, nil},
	{InnerCoverage, "InnerCoverage", "innerCoverage", onlyI32, Pure, pixelOnly, 0, overloaded, nil, nil},
	{ThreadID, "ThreadId", "threadId", onlyI32, Pure, withGroups, 0, overloaded, []Operand{
		{operand.Axis, i32, 1},
	}, []Source{{intrinsic.ThreadID, nil}}},
	{GroupID, "GroupId", "groupId", onlyI32, Pure, withGroups, 0, overloaded, []Operand{
		{operand.Axis, i32, 1},
	}, []Source{{intrinsic.GroupID, nil}}},
	{ThreadIDInGroup, "ThreadIdInGroup", "threadIdInGroup", onlyI32, Pure, withGroups, 0, overloaded, []Operand{
		{operand.Axis, i32, 1},
	}, []Source{{intrinsic.ThreadIDInGroup, nil}}},
	{
		FlattenedThreadIDInGroup, "FlattenedThreadIdInGroup", "flattenedThreadIdInGroup", onlyI32, Pure, withGroups, 0, overloaded,
		nil, []Source{{intrinsic.FlatThreadIDInGroup, nil}},
	},
	{MakeDouble, "MakeDouble", "makeDouble", onlyF64, Pure, anyStage, 0, overloaded, []Operand{
		{operand.Values, i32, 2},
	}, []Source{{intrinsic.AsDouble, nil}}},
	{SplitDouble, "SplitDouble", "splitDouble", onlyF64, Pure, anyStage, 0, splitDouble, onlyX, []Source{{intrinsic.SplitDouble, nil}}},
	{WaveIsFirstLane, "WaveIsFirstLane", "waveIsFirstLane", 0, Wave, anyStage, 0, i1, nil, []Source{{intrinsic.WaveIsFirstLane, nil}}},
	{WaveGetLaneIndex, "WaveGetLaneIndex", "waveGetLaneIndex", 0, Reads | Wave, anyStage, 0, i32, nil, []Source{
		{intrinsic.WaveLaneIndex, nil},
	}},
	{WaveGetLaneCount, "WaveGetLaneCount", "waveGetLaneCount", 0, Pure | Wave, anyStage, 0, i32, nil, []Source{
		{intrinsic.WaveLaneCount, nil},
	}},
	{WaveAnyTrue, "WaveAnyTrue", "waveAnyTrue", 0, Wave, anyStage, 0, i1, []Operand{
		{operand.Condition, i1, 1},
	}, []Source{{intrinsic.WaveAny, nil}}},
	{WaveAllTrue, "WaveAllTrue", "waveAllTrue", 0, Wave, anyStage, 0, i1, []Operand{
		{operand.Condition, i1, 1},
	}, []Source{{intrinsic.WaveAll, nil}}},
	{WaveActiveAllEqual, "WaveActiveAllEqual", "waveActiveAllEqual", numbersAndBool, Wave, anyStage, 0, i1, []Operand{
		{operand.Value, overloaded, 1},
	}, []Source{{intrinsic.WaveAllEqual, nil}}},
	{WaveActiveBallot, "WaveActiveBallot", "waveActiveBallot", 0, Wave, anyStage, 0, fourWords, []Operand{
		{operand.Condition, i1, 1},
	}, []Source{{intrinsic.WaveBallot, nil}}},
	{WaveReadLaneAt, "WaveReadLaneAt", "waveReadLaneAt", numbersAndBool, Wave, anyStage, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.Lane, i32, 1},
	}, []Source{{intrinsic.WaveReadLane, nil}}},
	{WaveReadLaneFirst, "WaveReadLaneFirst", "waveReadLaneFirst", numbersAndBool, Wave, anyStage, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1},
	}, []Source{{intrinsic.WaveReadFirstLane, nil}}},
	{WaveActiveOp, "WaveActiveOp", "waveActiveOp", numbersAndBool, Wave, anyStage, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.Mode, i8, 1}, {operand.Unsigned, i8, 1},
	}, []Source{
		{intrinsic.WaveSum, []int{0, 0}},
		{intrinsic.WaveUSum, []int{0, 1}},
		{intrinsic.WaveProduct, []int{1, 0}},
		{intrinsic.WaveUProduct, []int{1, 1}},
		{intrinsic.WaveMin, []int{2, 0}},
		{intrinsic.WaveUMin, []int{2, 1}},
		{intrinsic.WaveMax, []int{3, 0}},
		{intrinsic.WaveUMax, []int{3, 1}},
	}},
	{WaveActiveBit, "WaveActiveBit", "waveActiveBit", integers, Wave, anyStage, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.Mode, i8, 1},
	}, []Source{
		{intrinsic.WaveAnd, []int{0}},
		{intrinsic.WaveOr, []int{1}},
		{intrinsic.WaveXor, []int{2}},
	}},
	{WavePrefixOp, "WavePrefixOp", "wavePrefixOp", numbers, Wave, anyStage, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.Mode, i8, 1}, {operand.Unsigned, i8, 1},
	}, []Source{
		{intrinsic.WavePrefixSum, []int{0, 0}},
		{intrinsic.WavePrefixUSum, []int{0, 1}},
		{intrinsic.WavePrefixProduct, []int{1, 0}},
		{intrinsic.WavePrefixUProduct, []int{1, 1}},
	}},
	{QuadReadLaneAt, "QuadReadLaneAt", "quadReadLaneAt", numbersAndBool, Wave, withQuads, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.Lane, i32, 1},
	}, []Source{{intrinsic.QuadReadLane, nil}}},
	{QuadOp, "QuadOp", "quadOp", numbers, Wave, withQuads, 0, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.Mode, i8, 1},
	}, []Source{
		{intrinsic.QuadReadX, []int{0}},
		{intrinsic.QuadReadY, []int{1}},
		{intrinsic.QuadReadDiagonal, []int{2}},
	}},
	{BitcastI16toF16, "BitcastI16toF16", "bitcastI16toF16", 0, Pure, anyStage, 0, f16, []Operand{{operand.X, i16, 1}}, nil},
	{BitcastF16toI16, "BitcastF16toI16", "bitcastF16toI16", 0, Pure, anyStage, 0, i16, []Operand{{operand.X, f16, 1}}, nil},
	{BitcastI32toF32, "BitcastI32toF32", "bitcastI32toF32", 0, Pure, anyStage, 0, f32, []Operand{{operand.X, i32, 1}}, nil},
	{BitcastF32toI32, "BitcastF32toI32", "bitcastF32toI32", 0, Pure, anyStage, 0, i32, []Operand{{operand.X, f32, 1}}, nil},
	{BitcastI64toF64, "BitcastI64toF64", "bitcastI64toF64", 0, Pure, anyStage, 0, f64, []Operand{{operand.X, i64, 1}}, nil},
	{BitcastF64toI64, "BitcastF64toI64", "bitcastF64toI64", 0, Pure, anyStage, 0, i64, []Operand{{operand.X, f64, 1}}, nil},
	{LegacyF32ToF16, "LegacyF32ToF16", "legacyF32ToF16", 0, Pure, anyStage, 0, i32, []Operand{
		{operand.X, f32, 1},
	}, []Source{{intrinsic.F32ToF16, nil}}},
	{LegacyF16ToF32, "LegacyF16ToF32", "legacyF16ToF32", 0, Pure, anyStage, 0, f32, []Operand{
		{operand.X, i32, 1},
	}, []Source{{intrinsic.F16ToF32, nil}}},
	{LegacyDoubleToFloat, "LegacyDoubleToFloat", "legacyDoubleToFloat", 0, Pure, anyStage, 0, f32, []Operand{{operand.X, f64, 1}}, nil},
	{LegacyDoubleToSInt32, "LegacyDoubleToSInt32", "legacyDoubleToSInt32", 0, Pure, anyStage, 0, i32, []Operand{{operand.X, f64, 1}}, nil},
	{LegacyDoubleToUInt32, "LegacyDoubleToUInt32", "legacyDoubleToUInt32", 0, Pure, anyStage, 0, i32, []Operand{{operand.X, f64, 1}}, nil},
	{WaveAllBitCount, "WaveAllBitCount", "waveAllOp", 0, Wave, anyStage, 0, i32, []Operand{
		{operand.Condition, i1, 1},
	}, []Source{{intrinsic.WaveCountBits, nil}}},
	{WavePrefixBitCount, "WavePrefixBitCount", "wavePrefixOp", 0, Wave, anyStage, 0, i32, []Operand{
		{operand.Condition, i1, 1},
	}, []Source{{intrinsic.WavePrefixCountBits, nil}}},
	{AttributeAtVertex, "AttributeAtVertex", "attributeAtVertex", narrowNumbers, Pure, pixelOnly, 1, overloaded, []Operand{
		{operand.Element, i32, 1}, {operand.Row, i32, 1}, {operand.Column, i8, 1}, {operand.Vertex, i8, 1},
	}, nil},
	{ViewID, "ViewID", "viewID", onlyI32, Pure, anyStage, 1, overloaded, nil, nil},
	{RawBufferLoad, "RawBufferLoad", "rawBufferLoad", numbers, Reads, anyStage, 2, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Index, i32, 1}, {operand.Offset, i32, 1}, {operand.Mask, i8, 1},
		{operand.Alignment, i32, 1},
	}, nil},
	{RawBufferStore, "RawBufferStore", "rawBufferStore", numbers, 0, anyStage, 2, void, []Operand{
		{operand.Handle, handleType, 1}, {operand.Index, i32, 1}, {operand.Offset, i32, 1}, {operand.Values, overloaded, 4},
		{operand.Mask, i8, 1}, {operand.Alignment, i32, 1},
	}, nil},
	{CreateHandleForLib, "CreateHandleForLib", "createHandleForLib", 0, Reads, anyStage, 3, handleType, []Operand{
		{operand.Symbol, overloaded, 1},
	}, nil},
	{Dot2AddHalf, "Dot2AddHalf", "dot2AddHalf", onlyF32, Pure, anyStage, 4, overloaded, []Operand{
		{operand.Accumulator, overloaded, 1}, {operand.X, f16, 2}, {operand.Y, f16, 2},
	}, []Source{{intrinsic.Dot2Add, nil}}},
	{Dot4AddI8Packed, "Dot4AddI8Packed", "dot4AddPacked", onlyI32, Pure, anyStage, 4, overloaded, []Operand{
		{operand.Accumulator, overloaded, 1}, {operand.X, i32, 1}, {operand.Y, i32, 1},
	}, []Source{{intrinsic.Dot4AddI8, nil}}},
	{Dot4AddU8Packed, "Dot4AddU8Packed", "dot4AddPacked", onlyI32, Pure, anyStage, 4, overloaded, []Operand{
		{operand.Accumulator, overloaded, 1}, {operand.X, i32, 1}, {operand.Y, i32, 1},
	}, []Source{{intrinsic.Dot4AddU8, nil}}},
	{WaveMatch, "WaveMatch", "waveMatch", numbers, Wave, anyStage, 5, fourWords, []Operand{{operand.Value, overloaded, 1}}, nil},
	{WaveMultiPrefixOp, "WaveMultiPrefixOp", "waveMultiPrefixOp", numbers, Wave, anyStage, 5, overloaded, []Operand{
		{operand.Value, overloaded, 1}, {operand.LaneMask, i32, 4}, {operand.Mode, i8, 1}, {operand.Unsigned, i8, 1},
	}, nil},
	{WaveMultiPrefixBitCount, "WaveMultiPrefixBitCount", "waveMultiPrefixBitCount", 0, Wave, anyStage, 5, i32, []Operand{
		{operand.Condition, i1, 1}, {operand.LaneMask, i32, 4},
	}, nil},
	{AnnotateHandle, "AnnotateHandle", "annotateHandle", 0, Pure, anyStage, 6, handleType, []Operand{
		{operand.Handle, handleType, 1}, {operand.Properties, properties, 1},
	}, nil},
	{CreateHandleFromBinding, "CreateHandleFromBinding", "createHandleFromBinding", 0, Pure, anyStage, 6, handleType, []Operand{
		{operand.Binding, binding, 1}, {operand.Register, i32, 1}, {operand.NonUniform, i1, 1},
	}, nil},
	{CreateHandleFromHeap, "CreateHandleFromHeap", "createHandleFromHeap", 0, Pure, anyStage, 6, handleType, []Operand{
		{operand.Index, i32, 1}, {operand.InSamplerHeap, i1, 1}, {operand.NonUniform, i1, 1},
	}, nil},
	{Unpack4x8, "Unpack4x8", "unpack4x8", narrowIntegers, Pure, anyStage, 6, fourValues, []Operand{
		{operand.Mode, i8, 1}, {operand.Value, i32, 1},
	}, nil},
	{Pack4x8, "Pack4x8", "pack4x8", narrowIntegers, Pure, anyStage, 6, i32, []Operand{
		{operand.Mode, i8, 1}, {operand.Values, overloaded, 4},
	}, nil},
	{IsHelperLane, "IsHelperLane", "isHelperLane", onlyBool, Reads, anyStage, 6, overloaded, nil, []Source{{intrinsic.IsHelperLane, nil}}},
	{QuadVote, "QuadVote", "quadVote", onlyBool, Wave, withQuads, 7, overloaded, []Operand{
		{operand.Condition, overloaded, 1}, {operand.Mode, i8, 1},
	}, nil},
	{TextureGatherRaw, "TextureGatherRaw", "textureGatherRaw", integers, Reads, anyStage, 7, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 2},
	}, nil},
	{SampleCmpLevel, "SampleCmpLevel", "sampleCmpLevel", narrowFloats, Reads, anyStage, 7, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.Reference, f32, 1}, {operand.LOD, f32, 1},
	}, nil},
	{TextureStoreSample, "TextureStoreSample", "textureStoreSample", narrowNumbers, 0, anyStage, 7, void, []Operand{
		{operand.Handle, handleType, 1}, {operand.Coordinates, i32, 3}, {operand.Values, overloaded, 4}, {operand.Mask, i8, 1},
		{operand.Sample, i32, 1},
	}, nil},
	{BarrierByMemoryType, "BarrierByMemoryType", "barrierByMemoryType", 0, NoDuplicate, anyStage, 8, void, []Operand{
		{operand.MemoryTypes, i32, 1}, {operand.Flags, i32, 1},
	}, nil},
	{BarrierByMemoryHandle, "BarrierByMemoryHandle", "barrierByMemoryHandle", 0, NoDuplicate, anyStage, 8, void, []Operand{
		{operand.Handle, handleType, 1}, {operand.Flags, i32, 1},
	}, nil},
	{SampleCmpGrad, "SampleCmpGrad", "sampleCmpGrad", narrowFloats, Reads, anyStage, 8, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.Reference, f32, 1}, {operand.GradientX, f32, 3}, {operand.GradientY, f32, 3}, {operand.MinLOD, f32, 1},
	}, nil},
	{SampleCmpBias, "SampleCmpBias", "sampleCmpBias", narrowFloats, Reads | Derivative, withQuads, 8, resourceResult, []Operand{
		{operand.Handle, handleType, 1}, {operand.Sampler, handleType, 1}, {operand.Coordinates, f32, 4}, {operand.Offsets, i32, 3},
		{operand.Reference, f32, 1}, {operand.Bias, f32, 1}, {operand.MinLOD, f32, 1},
	}, nil},
	{StartVertexLocation, "StartVertexLocation", "startVertexLocation", onlyI32, Pure, anyStage, 8, overloaded, nil, nil},
	{StartInstanceLocation, "StartInstanceLocation", "startInstanceLocation", onlyI32, Pure, anyStage, 8, overloaded, nil, nil},
}
