package writer

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// callRule says how to write the calls of one intrinsic. The verifier has checked their operands.
type callRule struct {
	id intrinsic.ID
	// narrow says that Vulkan has it only for floats of at most 32 bits.
	narrow bool
	// A row is the instruction op, or GLSL.std.450's glsl, on the same operands; or else write does the work.
	op    spirv.Op
	glsl  uint32
	write func(*writer, *ir.Value) spirv.ID
}

var callRules = sync.OnceValue(func() *[intrinsic.Count]*callRule {
	var table [intrinsic.Count]*callRule
	for _, rows := range [][]callRule{
		mathIntrinsics(), threadIntrinsics(), waveIntrinsics(), resourceIntrinsics(), primitiveIntrinsics(), rayIntrinsics(),
	} {
		for i := range rows {
			table[rows[i].id] = &rows[i]
		}
	}
	// These write nothing where they stand.
	silent := &callRule{write: func(*writer, *ir.Value) spirv.ID { return 0 }}
	for _, id := range []intrinsic.ID{
		intrinsic.SelectionMerge, intrinsic.LoopMerge, intrinsic.GetPointer, intrinsic.GetBasePointer, intrinsic.PushConstantPointer,
		intrinsic.HandleFromID,
	} {
		table[id] = silent
	}
	texture := &callRule{write: (*writer).textureCall}
	for id := range intrinsic.Count {
		if id.Has(intrinsic.Texture) {
			table[id] = texture
		}
	}
	return &table
})

func resourceIntrinsics() []callRule {
	return []callRule{
		{id: intrinsic.NonUniformIndex, write: (*writer).nonUniformIndex},
		{id: intrinsic.Dimensions, write: (*writer).dimensions},
		{id: intrinsic.IsResident, write: (*writer).isResident},
		{id: intrinsic.Dimensions2, write: (*writer).dimensions},
		{id: intrinsic.Dimensions3, write: (*writer).dimensions},
		{id: intrinsic.InterpolateAtCentroid, write: interpolate(spirv.GLSLInterpolateAtCentroid)},
		{id: intrinsic.InterpolateAtSample, write: interpolate(spirv.GLSLInterpolateAtSample)},
		{id: intrinsic.InterpolateAtOffset, write: interpolate(spirv.GLSLInterpolateAtOffset)},
		{id: intrinsic.Break, write: func(w *writer, _ *ir.Value) spirv.ID { return w.Int(ir.I1, 1) }},
		{id: intrinsic.SpecConstant, write: (*writer).specConstant},
	}
}

func (w *writer) call(v *ir.Value) spirv.ID {
	f := v.CalledFunction()
	if f == nil || f.ElemType != v.ElemType {
		w.Failf("Vulkan has no indirect calls")
	}
	if w.intrinsics[f.ID] == nil {
		w.intrinsics[f.ID] = w.findRule(f)
	}
	row := w.intrinsics[f.ID]
	if row.write != nil {
		return row.write(w, v)
	}
	var buffer [4]spirv.ID
	args := buffer[:0]
	for i := range v.NumArgs() {
		args = append(args, w.Operand(v, i))
	}
	if row.op != 0 {
		return w.op(row.op, v.Type, args...)
	}
	return w.glsl(row.glsl, v.Type, args...)
}

func (w *writer) findRule(f *ir.Function) *callRule {
	rule := callRules()[f.IntrinsicID]
	if rule == nil {
		w.Failf("%s has no counterpart in Vulkan", cmp.Or(f.Intrinsic, "a call of @"+f.Name))
	}
	misfits := func(t *ir.Type) bool {
		return t.IsVector() && !logical.IsNativeVector(t) || rule.narrow && t.Scalar().Bits > 32 ||
			rule.glsl != 0 && t.Scalar() == ir.I1
	}
	if misfits(f.Result()) || slices.ContainsFunc(f.ElemType.Fields, misfits) {
		w.Failf("Vulkan has no %s of the type %.120s", f.IntrinsicName(), f.ElemType)
	}
	return rule
}
