// Package writer writes the Shader flavour of SPIR-V, with logical addressing.
//
// It takes what the Vulkan pipeline leaves: entry points that call only intrinsics, with declared merges, in which
// each pointer has a logical.Path and each buffer an exact type. Pointers and handles never become SPIR-V values.
// Each access builds its own chain from the variable, so VariablePointers is never needed.
package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

type writer struct {
	*spirv.Writer
	stage
	// vulkan is the version, as in Versions.
	vulkan string
	// globals is indexed by constant ID, and intrinsics by the callee's.
	globals    []*variable
	intrinsics []*callRule
	builtIns   map[builtInKey]*variable
	resources  map[resourceKey]*variable
	// declared lists the keys of resources in order.
	declared []resourceKey
	layouts  map[layoutKey]*layout
	specs    map[uint64]specConstant
	// queries has the variable of each ray query, by its number.
	queries  map[uint64]*variable
	features []string
	glslSet  spirv.ID
	// residency has the code that each sparse read gave. It is nil if the shader never asks for one.
	residency map[*ir.Value]spirv.ID
	// steps and indices are room for the access chain in the making.
	steps   []logical.Step
	indices []spirv.ID
}

// stage is the entry point being written.
type stage struct {
	entry    *shader.Entry
	function spirv.ID
	model    uint32
	// interlocks says that the entry point accesses rasterizer-ordered views.
	interlocks bool
	// hasEnded is the unreachable behind the last call that was written as the end of its block.
	hasEnded *ir.Value
	// hasStreams says that a geometry shader writes to any but the first.
	hasStreams bool
	// used lists its interface so far.
	used []spirv.ID
	// pushConstants is the one block that it may use.
	pushConstants *variable
	// nonUniform marks, by ID, what comes from NonUniformResourceIndex. It is nil if nothing does.
	nonUniform []bool
}

// Write returns the module, and the device features that it needs.
func Write(c *pass.Context) (binary []byte, features []string) {
	w := selectInstructions(c)
	w.EmbedSources(spirv.SourceLanguageHLSL)
	return w.Bytes(spirv.AddressingModelLogical, spirv.MemoryModelGLSL450), w.neededFeatures()
}

// Features returns what Write would, without the module. A feature follows from the
// instruction that is chosen for an operation, so the two share that step.
func Features(c *pass.Context) []string { return selectInstructions(c).neededFeatures() }

func selectInstructions(c *pass.Context) *writer {
	m, versions := c.Module, VersionsFor(c)
	w := &writer{
		vulkan:  versions.Vulkan,
		globals: make([]*variable, m.NumConstants()), intrinsics: make([]*callRule, m.NumConstants()),
		builtIns: map[builtInKey]*variable{}, resources: map[resourceKey]*variable{},
		layouts: map[layoutKey]*layout{}, specs: map[uint64]specConstant{},
		queries: map[uint64]*variable{},
	}
	w.Writer = spirv.NewWriter(m, versions.SPIRV, w)
	w.ConstructsVectors, w.Sources, w.features = true, c.Sources, slices.Clone(c.Features)
	if m.CallsOf(intrinsic.IsResident) != nil {
		w.residency = map[*ir.Value]spirv.ID{}
	}
	w.Require(spirv.CapabilityShader)
	for _, entry := range shader.Entries(m) {
		w.entryPoint(entry)
	}
	w.decorateResources()
	if w.EntryPoints == nil {
		diag.Failf(diag.Pos{}, `Vulkan needs an entry point: a function with the attribute "hlsl.shader"`)
	}
	return w
}

func (w *writer) entryPoint(entry *shader.Entry) {
	f := entry.Function
	w.At(&f.Value)
	w.stage = stage{entry: entry, function: w.Value(&f.Value), nonUniform: handle.NonUniformValues(f)}
	w.model = stages[entry.Stage].model
	w.declareStage()
	if entry.Stage.HasThreadGroups() {
		w.mode(spirv.ExecutionModeLocalSize, w.groupSize()...)
	}
	if entry.Stage.WritesTargets() {
		w.mode(spirv.ExecutionModeOriginUpperLeft)
		if entry.EarlyDepth {
			w.mode(spirv.ExecutionModeEarlyFragmentTests)
		}
	}
	w.declareModes()
	w.Function(f, spirv.FunctionControlNone, slices.Collect(f.Blocks()))
	w.EntryPoint(w.model, w.function, f.Name, w.used)
}

func (w *writer) groupSize() []uint32 {
	return []uint32{uint32(w.entry.Threads[0]), uint32(w.entry.Threads[1]), uint32(w.entry.Threads[2])}
}

// LowerType gives the types that only variables have: a vector that SPIR-V
// lacks is an array, and padding keeps its place as a word.
func (w *writer) LowerType(t *ir.Type) spirv.ID {
	switch {
	case t.IsVector() && !logical.IsNativeVector(t):
		return w.Type(w.Module.ArrayOf(t.Elem, t.Len))
	case t.IsPadding():
		return w.Type(ir.I32)
	case t.IsPointer() || t.Kind == ir.TargetKind:
		w.Failf("Vulkan cannot keep a %.80s in a variable, or choose one at run time", t)
	}
	return 0
}

// LowerConstant leaves all constants to the core.
func (w *writer) LowerConstant(v *ir.Value) spirv.ID {
	if v.Op == ir.OpFunction && !shader.IsEntry(v.AsFunction()) {
		w.Failf("Vulkan has no pointers to functions")
	}
	return 0
}

// BeginBody declares the stack slots. A shader with rasterizer-ordered views runs in order as a whole.
func (w *writer) BeginBody(f *ir.Function) {
	for v := range f.Instructions() {
		if v.Type.Kind == ir.TargetKind && w.entry.Stage.WritesTargets() {
			resource, _ := handle.Describe(v.Type)
			w.interlocks = w.interlocks || resource.ROV
		}
		if v.Op != ir.OpAlloca {
			continue
		}
		w.At(v)
		if v.NumOperands() > 0 && v.Operand(0).Bits != 1 {
			w.Failf("Vulkan has no stack slots whose size is chosen at run time")
		}
		id := w.Emit(spirv.OpVariable, w.PointerType(spirv.StorageClassFunction, w.Type(v.ElemType)), spirv.StorageClassFunction)
		w.Bind(v, id)
		w.Name(id, v.Name)
	}
	if w.interlocks {
		w.Require(spirv.CapabilityFragmentShaderPixelInterlockEXT)
		w.mode(spirv.ExecutionModePixelInterlockOrderedEXT)
		w.Code.Add(spirv.OpBeginInvocationInterlockEXT)
	}
}

// LowerInstruction writes memory accesses, calls and merges.
func (w *writer) LowerInstruction(v *ir.Value) (spirv.ID, bool) {
	switch v.Op {
	case ir.OpAlloca, ir.OpGEP:
		return 0, true
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		return w.access(v), true
	case ir.OpFence:
		w.fence(v)
		return 0, true
	case ir.OpCall:
		return w.call(v), true
	case ir.OpBr, ir.OpSwitch:
		w.merge(v)
	case ir.OpUnreachable:
		return 0, w.hasEnded == v
	case ir.OpRet:
		if w.interlocks {
			w.Code.Add(spirv.OpEndInvocationInterlockEXT)
		}
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		// Vulkan may fuse and reorder unless told not to, and LLVM only when told to.
		id := w.Instruction(v)
		if logical.IsPrecise(v) {
			w.Decorate(id, spirv.DecorationNoContraction)
		}
		if v.Flags&ir.Fast == 0 {
			w.preserveSpecialValues(v.Type)
		}
		return id, true
	}
	return 0, false
}

func (w *writer) merge(terminator *ir.Value) {
	merge, latch := cfg.MergeOf(terminator.Block)
	switch {
	case latch != nil:
		control := w.LoopControl(latch.Last().Metadata("llvm.loop"))
		w.Code.AddResult(spirv.OpLoopMerge, w.Label(merge), w.Label(latch), control...)
	case merge != nil && !spirv.IsJump(terminator):
		w.Code.Add(spirv.OpSelectionMerge, w.Label(merge), spirv.SelectionControl(terminator))
	}
}

func (w *writer) op(op spirv.Op, t *ir.Type, operands ...spirv.ID) spirv.ID {
	return w.Emit(op, w.Type(t), operands...)
}

func (w *writer) glsl(instruction uint32, t *ir.Type, operands ...spirv.ID) spirv.ID {
	if w.glslSet == 0 {
		w.glslSet = w.Import("GLSL.std.450")
	}
	return w.ExtInst(w.glslSet, instruction, w.Type(t), operands...)
}

// convert applies a conversion, unless the types are the same.
func (w *writer) convert(op spirv.Op, x spirv.ID, from, to *ir.Type) spirv.ID {
	if from == to {
		return x
	}
	return w.op(op, to, x)
}
