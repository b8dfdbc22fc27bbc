package resource

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// describer makes the records of the resources in clang's IR. Its tables are read on first use.
type describer struct {
	m *ir.Module
	// texelLanes counts the channels of each Vulkan handle type and name.
	texelLanes map[namedType]int
	// cbuffers has the nodes of !hlsl.cbs by handle type.
	cbuffers      map[*ir.Type][]CBuffer
	named         map[namedType]CBuffer
	buffers, rows *handle.Packing
}

type namedType struct {
	name string
	t    *ir.Type
}

func (d *describer) bufferPacking() *handle.Packing {
	if d.buffers == nil {
		d.buffers = new(handle.BufferPacking(d.m))
	}
	return d.buffers
}

func (d *describer) cbufferPacking(vulkan bool) *handle.Packing {
	packing := handle.CBufferPacking(d.m, vulkan)
	if d.rows == nil || d.rows.Rule != packing.Rule {
		d.rows = &packing
	}
	return d.rows
}

func (d *describer) readCBuffers() {
	d.cbuffers, d.named = map[*ir.Type][]CBuffer{}, map[namedType]CBuffer{}
	for _, buffer := range CBuffers(d.m) {
		d.cbuffers[buffer.Handle.ElemType] = append(d.cbuffers[buffer.Handle.ElemType], buffer)
		d.named[namedType{buffer.Name(), buffer.Handle.ElemType}] = buffer
	}
}

// readTexelLanes looks at the accesses, since a Vulkan image's type names only the scalar of its texels.
func (d *describer) readTexelLanes() {
	d.texelLanes = map[namedType]int{}
	for _, h := range handle.Calls(d.m) {
		if strings.HasSuffix(h.Type.Name, "Image") {
			binding, _ := handle.BindingOf(h)
			key := namedType{binding.Name, h.Type}
			lanes, _ := handle.TexelLanes(h)
			d.texelLanes[key] = max(d.texelLanes[key], lanes)
		}
	}
}

func (d *describer) resource(declaration declared) *shader.Resource {
	t, _ := handle.Describe(declaration.typ)
	r := shader.NewResource(declaration.Name, t)
	r.Register.Space, r.Register.Index, r.Register.Order = declaration.Space, declaration.Register, declaration.Order
	r.Count = declaration.Count
	switch {
	case t.Kind == handle.CBuffer:
		packing := d.cbufferPacking(t.Vulkan)
		r.Size, r.Members = packing.Size(t.Elem), membersOf(d.m, packing, t.Elem)
		d.nameMembers(r, declaration.typ)
	case t.Elem != nil && t.Kind != handle.RawBuffer:
		d.describeElement(r, t.Elem, t.Signed)
	}
	return r
}

func (d *describer) describeElement(r *shader.Resource, element *ir.Type, signed bool) {
	r.Type, r.Size, r.Members = dataType(element), d.bufferPacking().Size(element), membersOf(d.m, d.bufferPacking(), element)
	if r.Kind.IsTyped() {
		r.Type = shader.NumberType(element, signed)
	}
}

// widenTexel gives a texel the channels that its accesses show. Unoptimised code shows them only after inlining.
func (d *describer) widenTexel(r *shader.Resource, declaration declared) {
	if !r.Kind.IsTyped() || r.Register.Direct3D {
		return
	}
	if d.texelLanes == nil {
		d.readTexelLanes()
	}
	lanes := d.texelLanes[namedType{declaration.Name, declaration.typ}]
	t, _ := handle.Describe(declaration.typ)
	if lanes > max(r.Type.Lanes, 1) && t.Elem.Scalar() == t.Elem {
		d.describeElement(r, d.m.VectorOf(t.Elem, lanes), t.Signed)
	}
}

// nameMembers takes names from the cbuffer of that handle type. Of several, the resource's name picks one.
func (d *describer) nameMembers(r *shader.Resource, t *ir.Type) {
	if d.named == nil {
		d.readCBuffers()
	}
	buffer, found := d.named[namedType{r.Name, t}]
	if len(d.cbuffers[t]) == 1 {
		buffer, found = d.cbuffers[t][0], true
	}
	if !found {
		return
	}
	r.Name = cmp.Or(r.Name, buffer.Name())
	for i, at := range buffer.Members {
		if at.Global != nil && i < len(r.Members) {
			r.Members[i].Name = at.Name()
		}
	}
}

func (d *describer) pushConstants(block *ir.Global) *shader.Resource {
	t := block.ElemType
	if t.IsTarget("spirv.PushConstant") && len(t.Fields) == 1 {
		t = t.Fields[0]
	}
	r := shader.NewResource(demangle(block.Name), handle.Type{Kind: handle.CBuffer, Class: handle.CBV, Vulkan: true})
	r.Role, r.Block = shader.PushConstants, block
	r.Size, r.Members = d.bufferPacking().Size(t), membersOf(d.m, d.bufferPacking(), t)
	return r
}

// demangle turns the symbol of a variable in a namespace, _ZN1a1bE, into a::b.
func demangle(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_ZN")
	var path []string
	for mangled && rest != "E" {
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		mangled = err == nil && length < len(name)
		if mangled {
			path, rest = append(path, name[:length]), name[length:]
		}
	}
	if !mangled {
		return symbol
	}
	return strings.Join(path, "::")
}
