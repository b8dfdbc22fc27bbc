package writer

import (
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// intrinsic is one row of the table of callable functions.
type intrinsic struct {
	name string
	// shape spells the result and then each parameter with one letter. The first
	// of F, N, I, X or T that appears fixes the overload, a scalar or vector.
	//
	//	F floating-point overload   N the same, of at most 32 bits   I integer overload
	//	X either kind of number     T any overload, booleans too     s a lane of the overload
	//	B a boolean for each lane   W an i32 for each lane           b i1   w i32
	//	v void                      ? checked by write
	shape string
	// A row is the instruction op, or GLSL.std.450's glsl, on the same operands; or else write does the work.
	op    spirv.Op
	glsl  uint32
	write func(*writer, *ir.Value) spirv.ID
}

var intrinsicsByName = sync.OnceValue(func() map[string]*intrinsic {
	table := map[string]*intrinsic{}
	for _, rows := range [][]intrinsic{mathIntrinsics(), bitIntrinsics(), threadIntrinsics(), resourceIntrinsics()} {
		for i := range rows {
			table[rows[i].name] = &rows[i]
		}
	}
	return table
})

func resourceIntrinsics() []intrinsic {
	return []intrinsic{
		{name: "llvm.spv.resource.nonuniformindex", shape: "ww", write: (*writer).nonUniformIndex},
		{name: "llvm.spv.resource.getdimensions.x", shape: "w?", write: (*writer).dimensions},
		{name: "llvm.spv.resource.updatecounter", shape: "w??", write: (*writer).updateCounter},
		{name: "llvm.spv.resource.load.typedbuffer", shape: "X?w", write: (*writer).loadTyped},
		{name: "llvm.spv.resource.store.typedbuffer", shape: "v?wX", write: (*writer).storeTyped},
		{name: "__spirv_SpecConstant", shape: "TwT", write: (*writer).specConstant},
	}
}

// silent is the row of the calls that write nothing where they stand.
var silent = intrinsic{write: func(*writer, *ir.Value) spirv.ID { return 0 }}

func isSilent(name string) bool {
	switch strings.TrimPrefix(name, "llvm.spv.") {
	case "selection.merge", "loop.merge", "resource.getpointer", "pushconstant.getpointer",
		"resource.handlefrombinding", "resource.handlefromimplicitbinding",
		"resource.counterhandlefrombinding", "resource.counterhandlefromimplicitbinding":
		return true
	}
	return false
}

func (w *writer) call(v *ir.Value) spirv.ID {
	f := v.CalledFunction()
	if f == nil || f.ElemType != v.ElemType {
		w.Failf("Vulkan has no indirect calls")
	}
	if w.intrinsics[f.ID] == nil {
		w.intrinsics[f.ID] = w.findIntrinsic(f)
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

func (w *writer) findIntrinsic(f *ir.Function) *intrinsic {
	name := f.Intrinsic
	switch {
	case isSilent(name):
		return &silent
	case strings.HasPrefix(f.Name, "_Z20__spirv_SpecConstant"):
		name = "__spirv_SpecConstant"
	case name == "":
		name = f.Name
	}
	row := intrinsicsByName()[name]
	switch {
	case row == nil && f.Intrinsic == "":
		w.Failf("@%s has no body that could be inlined, and Vulkan cannot link to one", f.Name)
	case row == nil:
		w.Failf("%s has no counterpart in Vulkan", name)
	case !fits(row.shape, f.ElemType):
		w.Failf("Vulkan has no %s of the type %.120s", name, f.ElemType)
	}
	return row
}

func fits(shape string, signature *ir.Type) bool {
	types := append([]*ir.Type{signature.Elem}, signature.Fields...)
	if len(types) != len(shape) || signature.Variadic {
		return false
	}
	overload := ir.I32
	if at := strings.IndexAny(shape, "FNIXT"); at >= 0 {
		overload = types[at]
	}
	if overload.IsVector() && !IsNativeVector(overload) {
		return false
	}
	for i, t := range types {
		if !fitsLetter(shape[i], t, overload) {
			return false
		}
	}
	return true
}

func fitsLetter(letter byte, t, overload *ir.Type) bool {
	lane := t.Scalar()
	switch letter {
	case 'F':
		return t == overload && lane.IsFloat()
	case 'N':
		return t == overload && lane.IsFloat() && lane.Bits <= 32
	case 'I':
		return t == overload && lane.IsInt() && lane != ir.I1
	case 'X':
		return t == overload && lane.Bits > 1
	case 'T':
		return t == overload && lane.Bits > 0
	case 's':
		return t == overload.Scalar()
	case 'B':
		return lane == ir.I1 && t.Lanes() == overload.Lanes()
	case 'W':
		return lane == ir.I32 && t.Lanes() == overload.Lanes()
	case 'b':
		return t == ir.I1
	case 'w':
		return t == ir.I32
	case 'v':
		return t == ir.Void
	}
	return true
}
