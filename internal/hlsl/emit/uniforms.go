package emit

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// uniforms is what the application supplies. Each resource joins the interface when the shader first uses it.
type uniforms struct {
	// inRows is the layout of cbuffers, and packed that of other buffers and of push constants.
	inRows, packed types.Layout
	// blocks has the cbuffers and tbuffers. That of the globals outside any is at nil.
	blocks map[*tree.Buffer]*block
	used   []*resource
	heaps  []*resource
	// statesBindings says that some uniform has a [[vk::binding]].
	statesBindings bool
}

// resource is a resource or an array of them, with what it takes to describe it.
type resource struct {
	shader.Resource
	// t is the type of its object, or nil for a block.
	t      *types.Type
	block  *block
	layout *types.Layout
	handle *ir.Type
	// declaration is the ID of its variable or cbuffer. One in a struct has the number of its cbuffer in owner, or 1 outside any.
	declaration, owner, inStruct int
	// first is the handle of its first element, once there is one.
	first *ir.Value
}

// block is a cbuffer or tbuffer, or a struct of push constants.
type block struct {
	declared *tree.Buffer
	members  []*tree.Variable
	// offsets and resource are nil until a member is used.
	offsets  map[*tree.Variable]int
	resource *resource
}

func (e *emitter) declareUniforms() {
	e.inRows = types.Layout{InRows: true, Default: e.Order, TakesOffsets: true}
	e.packed = types.Layout{Default: e.Order, TakesOffsets: true}
	e.blocks = map[*tree.Buffer]*block{}
	for _, v := range e.program.Uniforms {
		e.statesBindings = e.statesBindings || v.Binding != nil
		if v.ConstantID != nil || v.IsPacked() || v.Type.Innermost().Kind == types.ObjectKind {
			continue
		}
		if e.blocks[v.Buffer] == nil {
			e.blocks[v.Buffer] = &block{declared: cmp.Or(v.Buffer, &tree.Buffer{Name: "$Globals", ID: -1})}
		}
		e.blocks[v.Buffer].members = append(e.blocks[v.Buffer].members, v)
	}
}

// uniform returns the place of a global that the application supplies.
func (e *emitter) uniform(v *tree.Variable) place {
	inner := v.Type.Innermost()
	switch {
	case inner.Kind == types.StringKind:
		return e.placeOf(e.zero(v.Type), v.Type)
	case v.ConstantID != nil:
		return e.placeOf(of(e.specConstant(v)), v.Type)
	case v.IsPacked() && inner.Kind == types.StructKind:
		buffer := &types.Type{Kind: types.ObjectKind, Object: types.Objects()["ConstantBuffer"], Elem: v.Type}
		r := e.newResource(v.Name, v.ID, v.Placement, buffer)
		return &inBuffer{t: v.Type, layout: &e.packed, kind: handle.CBuffer, handle: func() *ir.Value { return e.handleOf(r, nil) }}
	case inner.Kind == types.ObjectKind:
		return &bound{t: v.Type, objects: e.bindObjects(v)}
	case e.blocks[v.Buffer] == nil:
		e.failf("'%s' is no data that a shader can read", v.Name)
	}
	b := e.blocks[v.Buffer]
	if b.resource == nil {
		e.layOut(b)
	}
	data := &inBuffer{t: v.Type, layout: &e.inRows, kind: b.resource.Kind, offset: b.offsets[v]}
	data.handle = func() *ir.Value { return e.handleOf(b.resource, nil) }
	if v.Type.HoldsObjects() {
		return &bound{t: v.Type, data: data, objects: e.bindObjects(v)}
	}
	return data
}

// specConstant calls the function that clang does, whose name has the sign of the type.
func (e *emitter) specConstant(v *tree.Variable) *ir.Value {
	s := v.Type.Scalar.Stored()
	if v.Type.Scalar == types.Bool {
		s = types.Bool
	}
	mangled := map[types.Scalar]string{
		types.Bool: "b", types.Int16: "s", types.Uint16: "t", types.Int: "i", types.Uint: "j", types.Int64: "l", types.Uint64: "m",
		types.Float16: "Dh", types.Half: "f", types.Float: "f", types.Double: "d",
	}
	f := e.m.Declare("_Z20__spirv_SpecConstanti"+mangled[s], e.m.FunctionOf(s.IR(), []*ir.Type{ir.I32, s.IR()}, false), ir.PureAttrs)
	var result *ir.Value
	e.atStart(func() {
		call := ir.Named(v.Name, e.b.Call(f, e.m.I32(*v.ConstantID), e.constant(v.Init.Bits, v.Type.Scalar, s)))
		result = e.convertLanes(call, s, v.Type.Scalar)
	})
	return result
}

// atStart builds what is used from anywhere, in the block before all others.
func (e *emitter) atStart(build func()) {
	current := e.block
	e.resume(e.f.Entry())
	build()
	e.resume(current)
}

// layOut places the members of a block. Those that state no offset follow all that do.
func (e *emitter) layOut(b *block) {
	b.offsets = make(map[*tree.Variable]int, len(b.members))
	size := 0
	var stated []*tree.Variable
	for _, v := range b.members {
		if v.Offset != nil {
			b.offsets[v], size, stated = *v.Offset, max(size, *v.Offset+e.inRows.Size(v.Type)), append(stated, v)
		}
	}
	e.refuseOverlaps(stated)
	// Numbers of minimum precision do not share a row with others.
	rowIsMinimum := false
	for _, v := range b.members {
		if v.Offset != nil || e.inRows.Size(v.Type) == 0 {
			continue
		}
		if v.Type.Kind != types.ArrayKind && v.Type.Scalar.IsMinimum() != rowIsMinimum {
			size, rowIsMinimum = ir.AlignUp(size, handle.RowBytes), !rowIsMinimum
		}
		b.offsets[v] = e.inRows.Place(v.Type, size)
		size = b.offsets[v] + e.inRows.Size(v.Type)
	}
	object := "ConstantBuffer"
	if b.declared.IsTexture {
		object = "TextureBuffer"
	}
	b.resource = e.describe(b.declared.Name, b.declared.ID, &b.declared.Placement, types.Objects()[object].Handle, size)
	b.resource.block = b
}

func (e *emitter) refuseOverlaps(members []*tree.Variable) {
	slices.SortStableFunc(members, func(a, b *tree.Variable) int { return *a.Offset - *b.Offset })
	for i := 1; i < len(members); i++ {
		before, v := members[i-1], members[i]
		if *before.Offset+e.inRows.Size(before.Type) > *v.Offset {
			e.Log.Errorf(v.Pos, "the offset of '%s' makes it overlap '%s'", v.Name, before.Name).Notef(before.Pos, "that is declared here")
		}
	}
}
