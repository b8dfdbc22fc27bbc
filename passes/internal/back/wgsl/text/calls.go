package text

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
)

// builtInFunctions are the intrinsics that are one function of WGSL on the same operands.
var builtInFunctions = [intrinsic.Count]string{
	intrinsic.Sqrt:               "sqrt",
	intrinsic.Sin:                "sin",
	intrinsic.Cos:                "cos",
	intrinsic.Tan:                "tan",
	intrinsic.Asin:               "asin",
	intrinsic.Acos:               "acos",
	intrinsic.Atan:               "atan",
	intrinsic.Atan2:              "atan2",
	intrinsic.Sinh:               "sinh",
	intrinsic.Cosh:               "cosh",
	intrinsic.Tanh:               "tanh",
	intrinsic.Exp:                "exp",
	intrinsic.Exp2:               "exp2",
	intrinsic.Log:                "log",
	intrinsic.Log2:               "log2",
	intrinsic.Pow:                "pow",
	intrinsic.FAbs:               "abs",
	intrinsic.Floor:              "floor",
	intrinsic.Ceil:               "ceil",
	intrinsic.Trunc:              "trunc",
	intrinsic.RoundEven:          "round",
	intrinsic.Frac:               "fract",
	intrinsic.Rsqrt:              "inverseSqrt",
	intrinsic.Saturate:           "saturate",
	intrinsic.Degrees:            "degrees",
	intrinsic.Radians:            "radians",
	intrinsic.MinNum:             "min",
	intrinsic.MaxNum:             "max",
	intrinsic.Step:               "step",
	intrinsic.Fma:                "fma",
	intrinsic.FMulAdd:            "fma",
	intrinsic.Lerp:               "mix",
	intrinsic.SmoothStep:         "smoothstep",
	intrinsic.Length:             "length",
	intrinsic.Distance:           "distance",
	intrinsic.Cross:              "cross",
	intrinsic.All:                "all",
	intrinsic.Any:                "any",
	intrinsic.Normalize:          "normalize",
	intrinsic.FDot:               "dot",
	intrinsic.Reflect:            "reflect",
	intrinsic.Refract:            "refract",
	intrinsic.FaceForward:        "faceForward",
	intrinsic.UnpackHalf2x16:     "unpack2x16float",
	intrinsic.PackHalf2x16:       "pack2x16float",
	intrinsic.CountBits:          "countOneBits",
	intrinsic.BitReverse:         "reverseBits",
	intrinsic.UMin:               "min",
	intrinsic.UMax:               "max",
	intrinsic.FirstBitLow:        "firstTrailingBit",
	intrinsic.FirstBitUHigh:      "firstLeadingBit",
	intrinsic.LeadingZeros:       "countLeadingZeros",
	intrinsic.TrailingZeros:      "countTrailingZeros",
	intrinsic.SMin:               "min",
	intrinsic.SMax:               "max",
	intrinsic.Abs:                "abs",
	intrinsic.FirstBitSHigh:      "firstLeadingBit",
	intrinsic.DDX:                "dpdx",
	intrinsic.DDY:                "dpdy",
	intrinsic.DDXCoarse:          "dpdxCoarse",
	intrinsic.DDYCoarse:          "dpdyCoarse",
	intrinsic.DDXFine:            "dpdxFine",
	intrinsic.DDYFine:            "dpdyFine",
	intrinsic.FWidth:             "fwidth",
	intrinsic.WaveIsFirstLane:    "subgroupElect",
	intrinsic.WaveAll:            "subgroupAll",
	intrinsic.WaveAny:            "subgroupAny",
	intrinsic.WaveBallot:         "subgroupBallot",
	intrinsic.WaveReadLane:       "subgroupShuffle",
	intrinsic.WaveReadFirstLane:  "subgroupBroadcastFirst",
	intrinsic.WaveSum:            "subgroupAdd",
	intrinsic.WaveUSum:           "subgroupAdd",
	intrinsic.WaveProduct:        "subgroupMul",
	intrinsic.WaveUProduct:       "subgroupMul",
	intrinsic.WaveMin:            "subgroupMin",
	intrinsic.WaveUMin:           "subgroupMin",
	intrinsic.WaveMax:            "subgroupMax",
	intrinsic.WaveUMax:           "subgroupMax",
	intrinsic.WaveAnd:            "subgroupAnd",
	intrinsic.WaveOr:             "subgroupOr",
	intrinsic.WaveXor:            "subgroupXor",
	intrinsic.WavePrefixSum:      "subgroupExclusiveAdd",
	intrinsic.WavePrefixUSum:     "subgroupExclusiveAdd",
	intrinsic.WavePrefixProduct:  "subgroupExclusiveMul",
	intrinsic.WavePrefixUProduct: "subgroupExclusiveMul",
	intrinsic.QuadReadX:          "quadSwapX",
	intrinsic.QuadReadY:          "quadSwapY",
	intrinsic.QuadReadDiagonal:   "quadSwapDiagonal",
	intrinsic.QuadReadLane:       "quadBroadcast",
}

func takesSigned(id intrinsic.ID) bool {
	switch id {
	case intrinsic.SMin, intrinsic.SMax, intrinsic.Abs, intrinsic.FirstBitSHigh, intrinsic.WaveMin, intrinsic.WaveMax:
		return true
	}
	return false
}

func (w *writer) call(v *ir.Value) expression {
	f, id := v.CalledFunction(), v.IntrinsicID()
	switch {
	case f == nil:
		w.failf("WGSL has no indirect calls")
	case !f.IsDeclaration():
		args := w.arguments(v)
		e := call(w.functionName(f), args...)
		e.isConstant = false
		return e
	case id.Has(intrinsic.Texture):
		return w.textureCall(v)
	case statement.IsBarrier(v):
		onlyGroup := id == intrinsic.GroupBarrier || id == intrinsic.GroupBarrierSync
		onlyDevice := id == intrinsic.DeviceBarrier || id == intrinsic.DeviceBarrierSync
		return w.barrier(!onlyGroup, !onlyDevice)
	case builtInFunctions[id] == "":
		return w.specialCall(v, id)
	case id.Has(intrinsic.Derivative):
		w.needDerivatives()
		return expression{text: call(builtInFunctions[id], w.operand(v, 0)).text}
	case id.Has(intrinsic.Convergent):
		return w.waveCall(v, id)
	}
	return w.math(v, id)
}

func (w *writer) arguments(v *ir.Value) []expression {
	args := make([]expression, v.NumArgs())
	for i := range args {
		args[i] = w.operand(v, i)
	}
	return args
}

func (w *writer) math(v *ir.Value, id intrinsic.ID) expression {
	name, args, t := builtInFunctions[id], w.arguments(v), v.Operand(0).Type
	w.requireType(t)
	if id == intrinsic.Abs || id == intrinsic.LeadingZeros || id == intrinsic.TrailingZeros {
		args = args[:1]
	}
	args = w.atRunTime(args)
	switch {
	case t.Scalar() == ir.I1 && id != intrinsic.All && id != intrinsic.Any:
		w.failf("WGSL has no %s of booleans", name)
	case takesSigned(id):
		for i := range args {
			args[i] = w.asSigned(args[i], t)
		}
		return w.fromSigned(call(name, args...), v.Type)
	case id == intrinsic.SmoothStep && args[0].isConstant && args[1].isConstant:
		// WGSL refuses constant edges that are equal.
		args[0] = w.let(args[0])
	}
	return call(name, args...)
}

// needDerivatives turns off WGSL's check that all threads of a quad arrive, which HLSL leaves to the author.
func (w *writer) needDerivatives() {
	if !w.entry.Stage.HasHelperLanes() {
		w.failf("WebGPU lacks derivatives, and samples that take their level from them, in a %s shader", w.entry.Stage)
	}
	w.need("", "diagnostic(off, derivative_uniformity);")
}

func (w *writer) needWaves() {
	if !stages[w.entry.Stage].hasWaves {
		w.failf("WebGPU lacks wave operations in a %s shader", w.entry.Stage)
	}
	w.need("subgroups", "enable subgroups;")
	w.need("", "diagnostic(off, subgroup_uniformity);")
}

func (w *writer) waveCall(v *ir.Value, id intrinsic.ID) expression {
	w.needWaves()
	name, args, t := builtInFunctions[id], w.arguments(v), v.Type
	w.requireType(t)
	isVote := id == intrinsic.WaveAll || id == intrinsic.WaveAny || id == intrinsic.WaveBallot
	switch {
	case len(args) > 0 && v.Operand(0).Type.Scalar() == ir.I1 && !isVote:
		w.failf("WGSL has no %s of booleans", name)
	case len(args) > 1 && args[1].isConstant && (v.Operand(1).Bits >= 128 || v.Operand(1).IsInstruction()):
		args[1] = w.let(args[1])
	case takesSigned(id) && t.Scalar().IsInt():
		return w.fromSigned(call(name, w.asSigned(args[0], t)), t)
	}
	return call(name, args...)
}

// barrier always waits for the group, as WGSL has no barrier for memory alone.
func (w *writer) barrier(device, group bool) expression {
	if !w.entry.Stage.HasThreadGroups() {
		w.failf("WebGPU lacks barriers in a %s shader", w.entry.Stage)
	}
	if device {
		w.put("storageBarrier();")
		if w.readsAndWritesTextures {
			w.put("textureBarrier();")
		}
	}
	if group {
		w.put("workgroupBarrier();")
	}
	return expression{}
}

func (w *writer) specialCall(v *ir.Value, id intrinsic.ID) expression {
	switch id {
	case intrinsic.GroupUniformLoad:
		_, reference, _ := w.reference(v, v.Operand(0), v.Type)
		return expression{text: "workgroupUniformLoad(&" + reference.text + ")"}
	case intrinsic.Dot4AddI8:
		return infix(w.operand(v, 0), "+", call("u32", call("dot4I8Packed", w.operand(v, 1), w.operand(v, 2))))
	case intrinsic.Dot4AddU8:
		return infix(w.operand(v, 0), "+", call("dot4U8Packed", w.operand(v, 1), w.operand(v, 2)))
	case intrinsic.MatrixProduct:
		return w.product(v)
	case intrinsic.Break:
		return literal("true")
	case intrinsic.Discard:
		return expression{text: "discard"}
	case intrinsic.SpecConstant:
		return w.override(v)
	case intrinsic.Dimensions, intrinsic.Dimensions2, intrinsic.Dimensions3:
		return w.dimensions(v)
	}
	return w.threadCall(v, id)
}

// override declares a specialization constant.
func (w *writer) override(v *ir.Value) expression {
	id, initial := v.Operand(0), w.operand(v, 1)
	if id.Op != ir.OpInt || id.Bits > math.MaxUint16 || !initial.isConstant || v.Type.IsVector() {
		w.failf("in WebGPU, the ID of a specialization constant is below 65536 and its default is a finite scalar")
	}
	if known, ok := w.overrides[id.Bits]; ok {
		return known
	}
	name := w.sourceName(LocalName(v), "constant_"+strconv.FormatUint(id.Bits, 10))
	signed := shader.IsSignedSpecConstant(v) && v.Type == ir.I32
	// Without a let, the browser evaluates an override as it does a constant.
	e := expression{text: name, isName: w.keepsNames, isFixed: w.keepsNames, isConstant: w.keepsNames}
	if signed {
		initial, e = w.asSigned(initial, v.Type), w.fromSigned(e, v.Type)
	}
	override := fmt.Sprintf("@id(%d) override %s: %s = %s;", id.Bits, name, w.spellType(v.Type, signed), initial.text)
	w.declare(v.Pos, override)
	w.overrides[id.Bits] = e
	return e
}
