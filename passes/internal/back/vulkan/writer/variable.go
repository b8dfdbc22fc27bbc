package writer

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// variable is an OpVariable of the module.
type variable struct {
	id    spirv.ID
	class uint32
	// holds is the IR type of its contents, or of each resource's if it is an array of them.
	holds *ir.Type
	// block is the layout of a buffer or of push constants.
	block *layout
	// user is the entry point that last listed it.
	user spirv.ID
	// signed marks a stage variable of signed integers.
	signed bool
	// record is that of a resource.
	record *shader.Resource
}

func (w *writer) declare(name string, pos diag.Pos, class uint32, typ spirv.ID, holds *ir.Type, initializer ...spirv.ID) *variable {
	id := w.GlobalAt(pos, w.PointerType(class, typ), append([]uint32{class}, initializer...)...)
	w.Name(id, name)
	return &variable{id: id, class: class, holds: holds}
}

// use lists a variable in the interface of the current entry point.
func (w *writer) use(v *variable) *variable {
	if v.user == w.function {
		return v
	}
	v.user = w.function
	if w.Version >= spirv.V14 || v.class == spirv.StorageClassInput || v.class == spirv.StorageClassOutput {
		w.used = append(w.used, v.id)
	}
	if v.class == spirv.StorageClassPushConstant {
		if w.pushConstants != nil {
			w.Failf("an entry point may use only one block of push constants")
		}
		w.pushConstants = v
	}
	return v
}

func (w *writer) global(g *ir.Global) *variable {
	known := w.globals[g.ID]
	// Each entry point gets stage variables of its own.
	if known == nil || known.user != w.function && shader.IsStageVariable(g) {
		w.globals[g.ID] = w.declareGlobal(g)
	}
	return w.use(w.globals[g.ID])
}

func (w *writer) declareGlobal(g *ir.Global) *variable {
	space, initial := g.Type.AddrSpace, g.Initializer()
	switch {
	case space == shader.InputSpace:
		return w.stageVariable(shader.VariableOf(g), spirv.StorageClassInput)
	case space == shader.OutputSpace:
		return w.stageVariable(shader.VariableOf(g), spirv.StorageClassOutput)
	case space == shader.PushConstantSpace:
		block := w.block(g.ElemType.Fields[0], spirv.StorageClassPushConstant, false)
		v := w.declare(g.Name, g.Pos, spirv.StorageClassPushConstant, block.id, g.ElemType.Fields[0])
		v.block = block
		return v
	case space == shader.WorkgroupSpace:
		return w.declare(g.Name, g.Pos, spirv.StorageClassWorkgroup, w.Type(g.ElemType), g.ElemType)
	case shader.IsHandedOver(space):
		return w.declare(g.Name, g.Pos, handedOverClasses[space-shader.TaskPayloadSpace], w.Type(g.ElemType), g.ElemType)
	case space == shader.RecordSpace:
		block := w.block(g.ElemType, spirv.StorageClassShaderRecordBufferKHR, false)
		v := w.declare(g.Name, g.Pos, spirv.StorageClassShaderRecordBufferKHR, block.id, g.ElemType)
		v.block = block
		return v
	case initial.IsUndefined():
		return w.declare(g.Name, g.Pos, spirv.StorageClassPrivate, w.Type(g.ElemType), g.ElemType)
	}
	return w.declare(g.Name, g.Pos, spirv.StorageClassPrivate, w.Type(g.ElemType), g.ElemType, w.Value(initial))
}

// handedOverClasses follows the order of the address spaces.
var handedOverClasses = [...]uint32{
	spirv.StorageClassTaskPayloadWorkgroupEXT, spirv.StorageClassRayPayloadKHR, spirv.StorageClassIncomingRayPayloadKHR,
	spirv.StorageClassHitAttributeKHR, spirv.StorageClassCallableDataKHR, spirv.StorageClassIncomingCallableDataKHR,
}

type specConstant struct {
	id      spirv.ID
	initial *ir.Value
}

// specConstant writes __spirv_SpecConstant(id, default).
func (w *writer) specConstant(v *ir.Value) spirv.ID {
	number, initial := v.Operand(0), v.Operand(1)
	if number.Op != ir.OpInt || initial.Op != ir.OpInt && initial.Op != ir.OpFloat {
		w.Failf("the ID and the default of a specialization constant must be scalar constants")
	}
	if known, ok := w.specs[number.Bits]; ok && known.initial == initial {
		return known.id
	} else if ok {
		w.Failf("specialization constant %d has two different defaults", number.Bits)
	}
	var id spirv.ID
	switch {
	case v.Type != ir.I1:
		id = w.Global(spirv.OpSpecConstant, w.Type(v.Type), spirv.AppendNumber(nil, initial.Bits, v.Type.Bits)...)
	case initial.Bits != 0:
		id = w.Global(spirv.OpSpecConstantTrue, w.Type(v.Type))
	default:
		id = w.Global(spirv.OpSpecConstantFalse, w.Type(v.Type))
	}
	w.Decorate(id, spirv.DecorationSpecId, uint32(number.Bits))
	w.specs[number.Bits] = specConstant{id, initial}
	return id
}
