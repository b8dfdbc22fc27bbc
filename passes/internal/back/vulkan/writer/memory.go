package writer

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// pointer is the result of an access chain.
type pointer struct {
	id    spirv.ID
	class uint32
	// signed says that it points at integers with a sign.
	signed bool
}

// access writes a load, store or atomic.
func (w *writer) access(v *ir.Value) spirv.ID {
	if logical.IsTexel(v.Pointer()) {
		return w.texelAccess(v)
	}
	t := v.AccessType()
	if t.IsAggregate() || t.IsVector() && !logical.IsNativeVector(t) {
		w.Failf("Vulkan cannot move a %.80s at once", t)
	}
	p := w.accessChain(v, v.Pointer(), t)
	if v.Op != ir.OpLoad && p.class == spirv.StorageClassStorageBuffer {
		w.needStores()
	}
	var flags []uint32
	if v.Flags&ir.Volatile != 0 {
		flags = []uint32{spirv.MemoryAccessVolatile}
	}
	switch {
	case v.Ordering != ir.NotAtomic:
		return w.atomic(v, p.id, p.class, w.Type(t))
	case p.signed && v.Op == ir.OpLoad:
		return w.op(spirv.OpBitcast, t, w.Emit(spirv.OpLoad, w.signedType(t), p.id))
	case p.signed:
		w.Code.Add(spirv.OpStore, p.id, w.Emit(spirv.OpBitcast, w.signedType(t), w.Operand(v, 0)))
		return 0
	case v.Op == ir.OpLoad:
		return w.op(spirv.OpLoad, t, append([]uint32{p.id}, flags...)...)
	}
	w.Code.AddResult(spirv.OpStore, p.id, w.Operand(v, 0), flags...)
	return 0
}

// accessChain spells the path by which user reaches a t.
func (w *writer) accessChain(user, address *ir.Value, t *ir.Type) pointer {
	path := logical.PathOf(user, address, t, w.steps)
	w.steps = path.Steps
	root, nonUniform := w.rootOf(path.Root)
	isExplicit := root.block != nil
	if isExplicit && !isBlock(path.Holds, root.class) {
		w.indices = append(w.indices, w.Uint(0))
	}
	for i, step := range path.Steps {
		switch {
		case !isExplicit || step.In.Kind != ir.StructKind || handle.PeeledArray(step.In) != nil:
			w.indices = append(w.indices, w.Value(step.Index))
		case i == 0 && root.block.members != nil:
			w.indices = append(w.indices, w.Uint(root.block.members[step.Index.Bits]))
		default:
			w.indices = append(w.indices, w.Uint(w.layoutOf(step.In, root.class).members[step.Index.Bits]))
		}
	}
	p := pointer{id: root.id, class: root.class, signed: root.signed}
	if len(w.indices) == 1 {
		return p
	}
	pointee := w.Type(t)
	if p.signed {
		pointee = w.signedType(t)
	}
	p.id = w.mark(nonUniform, w.Emit(spirv.OpAccessChain, w.PointerType(p.class, pointee), w.indices...))
	return p
}

// rootOf starts the indices of an access chain with its variable, and the element if that is an array of buffers.
func (w *writer) rootOf(root *ir.Value) (v variable, nonUniform bool) {
	var element *ir.Value
	switch root.Op {
	case ir.OpAlloca:
		v = variable{id: w.Value(root), class: spirv.StorageClassFunction}
	case ir.OpGlobal:
		v = *w.global(root.AsGlobal())
	default:
		r := w.resource(root)
		v, element, nonUniform = *r.variable, r.element, r.nonUniform
	}
	w.indices = append(w.indices[:0], v.id)
	if element != nil {
		w.indices = append(w.indices, w.Value(element))
	}
	return v, nonUniform
}

// interpolate reads an input of a pixel shader at another place than its own mode says.
func interpolate(instruction uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.Require(spirv.CapabilityInterpolationFunction)
		p := w.accessChain(v, v.Operand(0), v.Type)
		if p.class != spirv.StorageClassInput {
			w.Failf("only an input can be interpolated")
		}
		args := []spirv.ID{p.id}
		if v.NumArgs() > 1 {
			args = append(args, w.Operand(v, 1))
		}
		return w.glsl(instruction, v.Type, args...)
	}
}
