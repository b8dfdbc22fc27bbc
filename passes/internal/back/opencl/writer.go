package opencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// writer is the Kernel flavour of spirv.Writer.
//
// SPIR-V's pointers have a pointee, and LLVM's need not. So every pointer type is written
// as a pointer to bytes, and an access casts its address. To spare most of those casts,
// variables, parameters and GEPs also keep the typed pointer that they start as.
type writer struct {
	*spirv.Writer
	extensions
	layout *ir.Layout
	// size is size_t.
	size *ir.Type
	// locals and globals hold the typed pointers, by the ID of a value.
	locals, globals []pointer
	// callees is indexed by the ID of a function.
	callees []*callee
	// storable remembers isStorable by the ID of a type: 0 is unknown, 1 no and 2 yes.
	storable []uint8
	inputs   []spirv.ID
	// depth counts the globals whose initializers are being written.
	depth int
}

func write(c *pass.Context) []byte {
	m := c.Module
	w := &writer{
		extensions: extensionsOf(m), layout: m.Layout(), size: ir.I32,
		globals: make([]pointer, m.NumConstants()), callees: make([]*callee, m.NumConstants()),
	}
	w.Writer = spirv.NewWriter(m, spirv.V10, w)
	w.Sources = c.Sources
	addressing := w.chooseAddressing()
	w.Require(spirv.CapabilityAddresses)
	w.Require(spirv.CapabilityKernel)
	for _, f := range m.Functions() {
		checkOnlyCalled(f)
	}
	for _, g := range m.Globals() {
		w.At(&g.Value)
		w.variable(g)
	}
	for _, f := range m.Definitions() {
		w.define(f)
	}
	for _, f := range m.Definitions() {
		if isKernel(f) {
			w.entryPoint(f)
		}
	}
	if len(w.EntryPoints) == 0 {
		w.Require(spirv.CapabilityLinkage)
	}
	c.Features = append(c.Features, w.Extensions...)
	return w.Bytes(addressing, spirv.MemoryModelOpenCL)
}

func (w *writer) chooseAddressing() uint32 {
	m, addressing := w.Module, uint32(spirv.AddressingModelPhysical32)
	if pointerBits(m.Triple) == 64 {
		w.size, addressing = ir.I64, spirv.AddressingModelPhysical64
	}
	if bits := w.layout.PointerBits(globalSpace); bits != w.size.Bits {
		diag.Failf(diag.Pos{}, "the data layout has %d-bit pointers, but the triple %q has %d", bits, m.Triple, w.size.Bits)
	}
	return addressing
}

func checkOnlyCalled(f *ir.Function) {
	for use := range f.Uses() {
		if use.User.Op != ir.OpCall || use.Index() != use.User.NumOperands()-1 {
			ir.Failf(&f.Value, "OpenCL has no function pointers, so @%s can only be called", f.Name)
		}
	}
}

// callee is what the writer works out once for each function.
type callee struct {
	demangled
	// pointees has the pointee of each parameter that is an address, and paramTypes all their types.
	pointees   []*ir.Type
	paramTypes []spirv.ID
	declared   bool
}

func (w *writer) calleeOf(f *ir.Function) *callee {
	if w.callees[f.ID] == nil {
		w.callees[f.ID] = &callee{demangled: demangle(f.Name)}
	}
	return w.callees[f.ID]
}

// signature chooses the types of f's parameters.
func (w *writer) signature(f *ir.Function) *callee {
	c := w.calleeOf(f)
	if c.pointees != nil {
		return c
	}
	if f.ElemType.Variadic {
		ir.Failf(&f.Value, "SPIR-V has no variadic functions, such as @%s", f.Name)
	}
	c.pointees, c.paramTypes = make([]*ir.Type, len(f.Params)), make([]spirv.ID, len(f.Params))
	for i, param := range f.Params {
		if isAddress(param.Type) {
			c.pointees[i] = w.parameterPointee(f, i)
			c.paramTypes[i] = w.pointerType(param.Type.AddrSpace, c.pointees[i])
		} else {
			c.paramTypes[i] = w.Type(param.Type)
		}
	}
	return c
}

// parameterPointee matters to a copy, whose size it gives, and to a kernel, whose arguments a host may query.
func (w *writer) parameterPointee(f *ir.Function, i int) *ir.Type {
	pointee := f.Params[i].Type.Elem
	for _, attr := range f.Attrs.Param(i) {
		if attr.Key == "byval" && attr.Type != nil {
			return w.storageType(attr.Type)
		} else if attr.Key == "sret" && attr.Type != nil {
			pointee = attr.Type
		}
	}
	if name, ok := strings.CutSuffix(f.Metadata("kernel_arg_base_type").At(i).Str(), "*"); ok && pointee == nil && isKernel(f) {
		pointee = basicType(w.Module, name)
	}
	if pointee == nil || !w.isStorable(pointee) {
		return ir.I8
	}
	return pointee
}

func (w *writer) define(f *ir.Function) {
	w.At(&f.Value)
	id := w.Value(&f.Value)
	if !isKernel(f) {
		w.link(id, &f.Value, &f.Symbol, true)
	}
	w.DecorateFromMetadata(id, &f.Value)
	w.FunctionWithParams(f, w.signature(f).paramTypes, functionControl(f), cfg.New(f).Order)
}

// functionControl leaves drivers free to inline at -O0, where clang marks every function noinline.
// Some can give work-item state and local variables only to code that ends up in the kernel itself.
func functionControl(f *ir.Function) uint32 {
	switch attrs := f.Attrs.Function(); {
	case attrs.Has("alwaysinline") || strings.HasPrefix(f.Name, "__clang_ocl_kern_imp_"):
		return spirv.FunctionControlInline
	case attrs.Has("noinline") && !attrs.Has("optnone"):
		return spirv.FunctionControlDontInline
	}
	return 0
}

// declare imports a function that another module defines.
func (w *writer) declare(f *ir.Function) {
	c, id, result := w.signature(f), w.Value(&f.Value), w.Type(f.Result())
	w.Name(id, f.Name)
	w.link(id, &f.Value, &f.Symbol, false)
	w.Declarations.AddResult(spirv.OpFunction, result, id, 0, w.FunctionType(result, c.paramTypes))
	for i, t := range c.paramTypes {
		param := w.NewID()
		w.Declarations.AddResult(spirv.OpFunctionParameter, t, param)
		w.decorateParameter(param, f.Attrs.Param(i))
	}
	w.Declarations.Add(spirv.OpFunctionEnd)
}

func (w *writer) link(id spirv.ID, v *ir.Value, symbol *ir.Symbol, defined bool) {
	kind := uint32(spirv.LinkageTypeExport)
	switch {
	case !defined:
		kind = spirv.LinkageTypeImport
	case symbol.IsInternal() || symbol.Visibility == "hidden" || symbol.Linkage == "available_externally" || v.Name == "":
		return
	case symbol.Linkage == "linkonce_odr" && w.linkOnceODR:
		w.Extend("SPV_KHR_linkonce_odr")
		kind = spirv.LinkageTypeLinkOnceODR
	}
	w.Require(spirv.CapabilityLinkage)
	w.decorateByDefault(id, v, spirv.DecorationLinkageAttributes, append(spirv.AppendString(nil, v.Name), kind)...)
}

func (w *writer) decorateParameter(id spirv.ID, attrs ir.AttrSet) {
	for i, attr := range attrs {
		if attrs[i+1:].Has(attr.Key) {
			continue // as in LLVM, the last one holds
		}
		// These are in the order of SPIR-V's function parameter attributes.
		if at := slices.Index([]string{"zeroext", "signext", "byval", "sret", "noalias"}, attr.Key); at >= 0 {
			w.Decorate(id, spirv.DecorationFuncParamAttr, uint32(at))
		} else if align, err := strconv.ParseUint(attr.Value, 10, 32); attr.Key == "align" && err == nil {
			w.Decorate(id, spirv.DecorationAlignment, uint32(align))
		}
	}
}

// BeginBody declares the stack slots, and gives pointer parameters their two forms.
func (w *writer) BeginBody(f *ir.Function) {
	w.locals = make([]pointer, f.NumValues())
	for v := range f.Entry().Instructions() {
		if v.Op == ir.OpAlloca {
			w.At(v)
			w.locals[v.ID] = w.stackSlot(v)
		}
	}
	for i, param := range f.Params {
		id := w.Value(param)
		w.Name(id, param.Name)
		w.decorateParameter(id, f.Attrs.Param(i))
		if pointee := w.signature(f).pointees[i]; pointee != nil {
			w.Bind(param, w.keep(param, pointer{id, pointee}))
		}
	}
}

func (w *writer) entryPoint(f *ir.Function) {
	if f.Result() != ir.Void {
		ir.Failf(&f.Value, "the kernel @%s must return void", f.Name)
	}
	id := w.Value(&f.Value)
	w.EntryPoint(spirv.ExecutionModelKernel, id, f.Name, w.inputs)
	// LLVM spells out where it allows a fused multiply and add.
	w.Modes.Add(spirv.OpExecutionMode, id, spirv.ExecutionModeContractionOff)
	w.sizeMode(f, "reqd_work_group_size", spirv.ExecutionModeLocalSize, 3)
	w.sizeMode(f, "work_group_size_hint", spirv.ExecutionModeLocalSizeHint, 3)
	if w.sizeMode(f, "intel_reqd_sub_group_size", spirv.ExecutionModeSubgroupSize, 1) {
		w.Version = max(w.Version, spirv.V11)
		w.Require(spirv.CapabilitySubgroupDispatch)
	}
}

// sizeMode writes an execution mode if f has the metadata for it. A missing dimension is 1.
func (w *writer) sizeMode(f *ir.Function, kind string, mode uint32, dimensions int) bool {
	node := f.Metadata(kind)
	if node == nil {
		return false
	}
	operands := []uint32{w.Value(&f.Value), mode}
	for i := range dimensions {
		n, ok := node.At(i).Int()
		if i >= node.Len() {
			n = 1
		} else if !ok || n <= 0 || n != int64(uint32(n)) {
			ir.Failf(&f.Value, "!%s must list positive 32-bit integers", kind)
		}
		operands = append(operands, uint32(n))
	}
	w.Modes.Add(spirv.OpExecutionMode, operands...)
	return true
}

// LowerInstruction writes what concerns memory, pointers and calls.
func (w *writer) LowerInstruction(v *ir.Value) (spirv.ID, bool) {
	switch v.Op {
	case ir.OpCall:
		return w.call(v), true
	case ir.OpAlloca:
		if w.locals[v.ID].id == 0 {
			w.Failf("SPIR-V has stack slots only in a function's first block")
		}
		return w.keep(v, w.locals[v.ID]), true
	case ir.OpGEP:
		return w.keep(v, w.elementPointer(v)), true
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpFence:
		if v.Ordering != ir.NotAtomic {
			return w.atomicInstruction(v), true
		}
		return w.access(v), true
	case ir.OpIntToPtr:
		return w.Emit(spirv.OpConvertUToPtr, w.Type(v.Type), w.Operand(v, 0)), true
	case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpICmp:
		if v.Operand(0).Type.IsPointer() {
			return w.pointerOperation(v), true
		}
	}
	return 0, false
}
