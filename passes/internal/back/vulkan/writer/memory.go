package writer

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// place is an access chain in the making. Its indices so far are in writer.indices, behind the variable.
type place struct {
	class uint32
	// t is what the chain points at.
	t *ir.Type
	// block is set while t is the block of a buffer, whose layout no other struct shares.
	block              *layout
	nonUniform, signed bool
}

// access writes a load, store or atomic.
func (w *writer) access(v *ir.Value) spirv.ID {
	root, gep := v.Pointer(), (*ir.Value)(nil)
	if root.Op == ir.OpGEP {
		root, gep = root.Operand(0), root
	}
	var p place
	if handle.IsGetPointer(root) {
		r := w.resource(root.Operand(0))
		if r.block == nil && gep == nil {
			return w.texelAccess(v, r, w.Operand(root, 1))
		}
		if v.Op != ir.OpLoad {
			w.noteWrite(r)
		}
		p = w.element(r, root.Operand(1))
	} else if handle.IsBasePointer(root) && v.Op == ir.OpLoad {
		p = w.bufferPlace(w.resource(root.Operand(0)))
	} else {
		p = w.variablePlace(root)
	}
	if gep != nil {
		w.follow(&p, gep)
	}
	w.descend(&p, v.AccessType())
	if p.t.IsAggregate() || p.t.IsVector() && !logical.IsNativeVector(p.t) {
		w.failUntyped()
	}
	if v.Op != ir.OpLoad && (p.class == spirv.StorageClassInput || p.class == spirv.StorageClassPushConstant) {
		w.Failf("stage inputs and push constants cannot be written to")
	}
	pointer := w.chain(p)
	var flags []uint32
	if v.Flags&ir.Volatile != 0 {
		flags = []uint32{spirv.MemoryAccessVolatile}
	}
	switch {
	case v.Ordering != ir.NotAtomic:
		return w.atomic(v, pointer, p.class, w.Type(p.t))
	case p.signed && v.Op == ir.OpLoad:
		return w.op(spirv.OpBitcast, p.t, w.Emit(spirv.OpLoad, w.signedType(p.t), pointer))
	case p.signed:
		w.Code.Add(spirv.OpStore, pointer, w.Emit(spirv.OpBitcast, w.signedType(p.t), w.Operand(v, 0)))
		return 0
	case v.Op == ir.OpLoad:
		return w.op(spirv.OpLoad, p.t, append([]uint32{pointer}, flags...)...)
	}
	w.Code.AddResult(spirv.OpStore, pointer, w.Operand(v, 0), flags...)
	return 0
}

func (w *writer) failUntyped() {
	w.Failf("this access does not follow the type of a variable or resource, as Vulkan requires")
}

func (w *writer) variablePlace(root *ir.Value) place {
	if root.Op == ir.OpAlloca {
		w.indices = append(w.indices[:0], w.Value(root))
		return place{class: spirv.StorageClassFunction, t: root.ElemType}
	}
	if logical.IsPushConstantPointer(root) {
		root = root.Operand(0)
	}
	if root.Op != ir.OpGlobal {
		w.failUntyped()
	}
	v := w.global(root.AsGlobal())
	w.indices = append(w.indices[:0], v.id)
	return w.contents(v)
}

// contents steps from a variable to what it holds.
func (w *writer) contents(v *variable) place {
	p := place{class: v.class, t: v.holds, signed: v.signed}
	if v.block != nil && isBlock(v.holds, v.class) {
		p.block = v.block
	} else if v.block != nil {
		w.indices = append(w.indices, w.Uint(0))
	}
	return p
}

func (w *writer) bufferPlace(r resource) place {
	if r.block == nil {
		w.failUntyped()
	}
	if w.indices = append(w.indices[:0], r.id); r.element != nil {
		w.indices = append(w.indices, w.Value(r.element))
	}
	p := w.contents(r.variable)
	p.nonUniform = r.nonUniform
	return p
}

// element follows getpointer, whose index picks an element of a buffer or a member of a cbuffer.
func (w *writer) element(r resource, index *ir.Value) place {
	p := w.bufferPlace(r)
	switch {
	case !p.t.IsAggregate():
	case isRuntimeArray(p.t, p.class) && p.t.Elem == ir.I8:
		w.indices, p.t = append(w.indices, w.op(spirv.OpShiftRightLogical, index.Type, w.Value(index), w.Uint(2))), ir.I32
	default:
		w.step(&p, index)
	}
	return p
}

func (w *writer) follow(p *place, gep *ir.Value) {
	if gep.NumOperands() < 2 || !gep.Operand(1).IsZero() || gep.ElemType != p.t {
		w.failUntyped()
	}
	for i := 2; i < gep.NumOperands(); i++ {
		peeled := handle.PeeledArray(p.t)
		switch {
		case peeled == nil || !p.isExplicit():
			w.step(p, gep.Operand(i))
		case !gep.Operand(i).IsZero():
			w.indices, p.t = append(w.indices, w.Uint(uint32(peeled.Len))), p.t.Fields[1]
		case i+2 < gep.NumOperands() && gep.Operand(i+2).IsZero():
			w.indices, p.t = append(w.indices, w.Operand(gep, i+1)), p.t.Fields[1]
			i += 2
		default:
			w.failUntyped()
		}
	}
}

// descend steps to the t at the start of a place. IR need not spell out such a path.
func (w *writer) descend(p *place, t *ir.Type) {
	for p.t != t {
		first := 0
		for first < len(p.t.Fields) && w.Module.Layout().Size(p.t.Fields[first]) == 0 {
			first++
		}
		if p.isExplicit() && handle.PeeledArray(p.t) != nil {
			w.indices, p.t = append(w.indices, w.Uint(0)), p.t.Fields[1]
		} else {
			w.step(p, w.Module.I32(first))
		}
	}
}

func (p *place) isExplicit() bool {
	return p.class == spirv.StorageClassStorageBuffer || p.class == spirv.StorageClassUniform || p.class == spirv.StorageClassPushConstant
}

func (w *writer) step(p *place, index *ir.Value) {
	member := ir.IndexedType(p.t, index)
	switch {
	case member == nil || member.IsPadding() || w.Module.Layout().Size(member) == 0 || p.isExplicit() && handle.PeeledArray(p.t) != nil:
		w.failUntyped()
	case p.t.Kind != ir.StructKind || !p.isExplicit():
		w.indices = append(w.indices, w.Value(index))
	case p.block != nil:
		w.indices = append(w.indices, w.Uint(p.block.members[index.Bits]))
	default:
		w.indices = append(w.indices, w.Uint(w.layoutOf(p.t, p.class).members[index.Bits]))
	}
	p.t, p.block = member, nil
}

// chain returns the pointer to a place that holds a scalar or vector.
func (w *writer) chain(p place) spirv.ID {
	if len(w.indices) == 1 {
		return w.indices[0]
	}
	pointee := w.Type(p.t)
	if p.signed {
		pointee = w.signedType(p.t)
	}
	return w.mark(p.nonUniform, w.Emit(spirv.OpAccessChain, w.PointerType(p.class, pointee), w.indices...))
}

// interpolate reads an input of a pixel shader at another place than its own mode says.
func interpolate(instruction uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.needStage(shader.Stage.HasHelperLanes)
		w.Require(spirv.CapabilityInterpolationFunction)
		root := v.Operand(0)
		p := w.variablePlace(address.Root(root))
		if root.Op == ir.OpGEP {
			w.follow(&p, root)
		}
		w.descend(&p, v.Type)
		if p.class != spirv.StorageClassInput {
			w.Failf("only an input can be interpolated")
		}
		args := []spirv.ID{w.chain(p)}
		if v.NumArgs() > 1 {
			args = append(args, w.Operand(v, 1))
		}
		return w.glsl(instruction, v.Type, args...)
	}
}
