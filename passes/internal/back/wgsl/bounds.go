package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// checkBounds is wgsl-bounds. Past the end of a resource Direct3D reads zeros and drops writes, where WebGPU may use any element.
// A buffer gets one function for each kind of access, which keeps the entry point short:
//
//	load i32, ptr getpointer(%Out, %i)   =>   call @load_Out(%i)
//	load of a texel                      =>   select (%at < the texture's size), the texel, 0
func checkBounds(c *pass.Context) {
	if c.WGSL.UncheckedBounds {
		return
	}
	checker := boundsChecker{shapes: shapes{}, accessors: map[accessorKey]*ir.Function{}, room: make([]logical.Step, 0, 2)}
	var texelStores []*ir.Value
	for v := range soleEntry(c.Module).Function.Instructions() {
		id := v.IntrinsicID()
		switch {
		case id == intrinsic.LoadLevel || id == intrinsic.LoadSample:
			a := handle.TextureAccessOf(v)
			zeroUnless(isInsideTexture(ir.Before(v), a.Texture, a.Coordinate, a.Level), v)
		case !logical.IsAccess(v) || !handle.IsGetPointer(address.Root(v.Pointer())):
		case !logical.IsTexel(address.Root(v.Pointer())):
			checker.checkBufferAccess(v)
		case v.Op == ir.OpLoad:
			zeroUnless(isTexelInside(v), v)
		case v.Op == ir.OpStore:
			texelStores = append(texelStores, v)
		}
	}
	// Going backwards keeps the splitting of blocks cheap.
	for _, store := range slices.Backward(texelStores) {
		logical.RunOnlyIf(isTexelInside(store), store)
	}
}

// zeroUnless is for a read that does no harm out of bounds.
func zeroUnless(isInside, read *ir.Value) {
	b := ir.Before(read)
	read.ReplaceWith(b.Select(isInside, ir.Named("", b.Insert(b.Module.Clone(read))), b.Module.Zero(read.Type)))
}

func isTexelInside(access *ir.Value) *ir.Value {
	texel := address.Root(access.Pointer())
	kind := describe(texel.Operand(0)).Kind
	if kind.IsCube() || texel != access.Pointer() || texel.Operand(1).Type.Lanes() != kind.Coordinates() {
		ir.Failf(access, "a %s cannot be indexed with %s", describe(texel.Operand(0)).Name(), texel.Operand(1).Type)
	}
	return isInsideTexture(ir.Before(access), texel.Operand(0), texel.Operand(1), nil)
}

// isInsideTexture tests coordinates with their layer, and a level that may be nil.
func isInsideTexture(b *ir.Builder, texture, coordinates, level *ir.Value) *ir.Value {
	t, lanes := describe(texture), coordinates.Type.Lanes()
	var limits *ir.Value
	if level == nil || level.IsZero() || t.Class == handle.UAV || t.Kind.IsMultisampled() {
		limits = textureSize(b, texture)
	} else {
		limits = sizeAndLevels(b, texture, level)
		coordinates = b.Compose(b.Module.VectorOf(ir.I32, lanes+1), append(logical.Split(b, coordinates), level))
	}
	if limits.Type != coordinates.Type {
		ir.Failf(texture, "a %s cannot be indexed with %s", t.Name(), coordinates.Type)
	}
	isBelow := b.Compare(ir.ULT, coordinates, limits)
	if !isBelow.Type.IsVector() {
		return isBelow
	}
	return logical.Call(b, intrinsic.All, ir.I1, isBelow)
}

type boundsChecker struct {
	shapes
	accessors map[accessorKey]*ir.Function
	room      []logical.Step
}

type accessorKey struct {
	resource *shader.Resource
	op       ir.Op
	rmw      ir.RMW
	ordering ir.Ordering
	// fields has the steps through the structs of an element.
	fields string
}

// checkBufferAccess takes an access as spirv-logical-addressing leaves it: of a whole element, or of a lane or a field of one.
func (c boundsChecker) checkBufferAccess(v *ir.Value) {
	path := logical.PathOf(v, v.Pointer(), v.AccessType(), c.room)
	r := shader.ResourceOf(v, path.Root)
	if !describe(path.Root).Kind.HasElements() {
		return
	}
	var lane *ir.Value
	if last := len(path.Steps) - 1; v.Op == ir.OpLoad && last > 0 && path.Steps[last].In.IsVector() {
		lane, path.Type, path.Steps = path.Steps[last].Index, path.Steps[last].In, path.Steps[:last]
	}
	if len(path.Steps) != 1 && !hasMembers(path.Root) {
		ir.Failf(v, "WGSL needs each access to a buffer to move one of its elements; run wgsl-buffers first")
	}
	key := accessorKey{r, v.Op, v.RMW, v.Ordering, fieldsKey(path)}
	if c.accessors[key] == nil {
		c.accessors[key] = c.newAccessor(v, path, r)
	}
	b, pointer := ir.Before(v), v.Pointer()
	var buffer [3]*ir.Value
	args := appendIndices(b, buffer[:0], path)
	for _, operand := range v.Operands() {
		if operand != pointer {
			args = append(args, operand)
		}
	}
	result := b.Call(c.accessors[key], args...)
	switch {
	case lane != nil:
		v.ReplaceWith(b.Emit(ir.OpExtractElement, v.Type, result, lane))
	case v.Op == ir.OpCmpXchg:
		replaceExchange(v, result)
	default:
		v.ReplaceWith(result)
	}
	pointer.EraseIfDead()
}

// replaceExchange takes a cmpxchg of which wgsl-numbers has left only the old value in use.
func replaceExchange(exchange, old *ir.Value) {
	for _, user := range exchange.Users() {
		if user.Op != ir.OpExtractValue || user.Indices()[0] != 0 {
			ir.Failf(user, "only the old value of a cmpxchg may be left; run wgsl-numbers first")
		}
		user.ReplaceWith(old)
	}
	exchange.Erase()
}

// newAccessor makes the function that does an access like model, if its index is within the buffer.
func (c boundsChecker) newAccessor(model *ir.Value, path logical.Path, r *shader.Resource) *ir.Function {
	m, element := model.Parent().Module, path.Type
	result, parameters, verb := element, indexParameters(path), model.Op.String()
	switch model.Op {
	case ir.OpStore:
		result, parameters = ir.Void, append(parameters, parameter{"value", element})
	case ir.OpAtomicRMW:
		verb, parameters = ir.RMWNames[model.RMW], append(parameters, parameter{"value", element})
	case ir.OpCmpXchg:
		verb, parameters = "exchange_if_equal", append(parameters, parameter{"expected", element}, parameter{"value", element})
	}
	f, b := newFunction(m, verb+"_"+c.nameOfPath(m, r, path), model.Pos, result, parameters...)
	if !model.HasSideEffects() {
		f.Attrs = ir.ReadingAttrs
		if r.Class != handle.UAV {
			f.Attrs = ir.PureAttrs
		}
	}
	h, index := bind(b, path.Root.Type, r), f.Params[0]
	isOutside := b.Compare(ir.UGE, index, logical.Call(b, intrinsic.Dimensions, ir.I32, h))
	if result == ir.Void {
		returnIf(b, isOutside)
	} else {
		returnIf(b, isOutside, m.Zero(result))
	}
	indices, operands := indicesFrom(path, f.Params)
	access := m.Clone(model)
	for i, operand := range access.Operands() {
		if operand == model.Pointer() {
			pointer := logical.GetPointer(b, h, index)
			if len(indices) > 1 {
				indices[0] = m.I32(0)
				pointer = b.GEP(path.Holds.Elem, pointer, indices...)
			}
			access.SetOperand(i, pointer)
		} else {
			access.SetOperand(i, operands[0])
			operands = operands[1:]
		}
	}
	access.Name = ""
	b.Insert(access)
	switch access.Op {
	case ir.OpStore:
		b.Ret()
	case ir.OpCmpXchg:
		b.Ret(b.Extract(access, 0))
	default:
		access.Type = element
		b.Ret(access)
	}
	return f
}
