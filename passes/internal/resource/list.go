package resource

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

const pushConstantKind = "PushConstant"

// List describes the resources of a module at any stage of lowering. It never fails.
func List(m *ir.Module) []report.Resource {
	l := lister{
		m:          m,
		structured: handle.BufferPacking(m), explicit: handle.CBufferPacking(m, false), recounted: handle.CBufferPacking(m, true),
	}
	var list []report.Resource
	if all := declarations(m); len(all) > 0 {
		l.readCBuffers(m)
		l.readTexelLanes(m)
		for _, d := range all {
			list = append(list, l.describe(d))
		}
	} else if m.Named("dx.resources") != nil {
		list = fromMetadata(m)
	}
	for _, g := range m.Globals() {
		if g.Type.AddrSpace == shader.PushConstantSpace && !g.Alias && isVulkan(m) {
			list = append(list, l.pushConstant(g))
		}
	}
	return list
}

func isVulkan(m *ir.Module) bool { return m.Triple == "" || strings.HasPrefix(m.Triple, "spirv") }

// Refresh lists the resources again, once more of their bindings are known.
// It keeps what lowering has removed from the module, such as member names.
func Refresh(c *pass.Context) {
	earlier := slices.DeleteFunc(c.Resources, func(r report.Resource) bool { return r.Size == 0 })
	byName := map[string][]report.Resource{}
	for _, old := range earlier {
		byName[old.Name] = append(byName[old.Name], old)
	}
	isUnnamed := func(r report.Resource) bool { return r.Name == "" || r.Kind == pushConstantKind }
	c.Resources = List(c.Module)
	for i := range c.Resources {
		r := &c.Resources[i]
		if r.Size == 0 {
			continue
		}
		candidates := byName[r.Name]
		if isUnnamed(*r) {
			candidates = earlier
		}
		at := slices.IndexFunc(candidates, func(old report.Resource) bool { return becomes(old, *r) })
		if at < 0 {
			c.Module.Meter.Search(len(candidates))
			continue
		}
		c.Module.Meter.Search(at)
		old := candidates[at]
		r.Name, r.Members, r.Size, r.Type, r.HLSLType = old.Name, old.Members, old.Size, old.Type, old.HLSLType
		// The lists are mostly in one order, so this keeps the next search short.
		if at == 0 && !isUnnamed(*r) && len(byName[r.Name]) > 1 {
			byName[r.Name] = byName[r.Name][1:]
		}
	}
}

// becomes reports whether r is old after lowering, which binds a cbuffer, may
// take its name, and renames a push-constant block.
func becomes(old, r report.Resource) bool {
	return old.Kind == r.Kind && (old.Size == r.Size || r.Members == nil && old.Size > r.Size) && len(old.Members) == len(r.Members) &&
		(old.Name == r.Name || r.Name == "" && r.Kind == "ConstantBuffer" || r.Kind == pushConstantKind) &&
		(old.Binding < 0 || old.Binding == r.Binding && old.Space == r.Space)
}

func isUntraced(r report.Resource) bool { return r.Binding < 0 && r.Kind != pushConstantKind }

type lister struct {
	m *ir.Module
	// texelLanes counts the channels of each Vulkan handle type and name.
	texelLanes                      map[namedType]int
	structured, explicit, recounted handle.Packing
	// cbuffers has the nodes of !hlsl.cbs by handle type.
	cbuffers map[*ir.Type][]cbuffer
	named    map[namedType]cbuffer
}

type namedType struct {
	name string
	t    *ir.Type
}

func (l *lister) readCBuffers(m *ir.Module) {
	l.cbuffers, l.named = map[*ir.Type][]cbuffer{}, map[namedType]cbuffer{}
	for _, node := range m.Named(cbufferList) {
		if buffer, _ := readCBuffer(node); buffer.layout != nil {
			l.cbuffers[buffer.handle.ElemType] = append(l.cbuffers[buffer.handle.ElemType], buffer)
			l.named[namedType{buffer.name(), buffer.handle.ElemType}] = buffer
		}
	}
}

// readTexelLanes looks at the accesses, since a Vulkan image's type names only the scalar of its texels.
func (l *lister) readTexelLanes(m *ir.Module) {
	l.texelLanes = map[namedType]int{}
	for _, h := range handle.Calls(m) {
		if strings.HasSuffix(h.Type.Name, "Image") {
			binding, _ := handle.BindingOf(h)
			key := namedType{binding.Name, h.Type}
			lanes, _ := handle.TexelLanes(h)
			l.texelLanes[key] = max(l.texelLanes[key], lanes)
		}
	}
}

func (l *lister) describe(d declared) report.Resource {
	t, _ := handle.Describe(d.typ)
	r := report.Resource{Name: d.Name, Kind: t.Name(), Space: d.Space, Binding: d.Register, Count: d.Count}
	if !t.Vulkan || shader.HasRegisters(l.m) && !t.Counter {
		r.Class = t.Class.String()
	}
	switch {
	case t.Kind == handle.CBuffer:
		packing := &l.explicit
		if t.Vulkan {
			packing = &l.recounted
		}
		r.Size, r.Members = packing.Size(t.Elem), membersOf(l.m, packing, t.Elem)
		l.nameMembers(&r, d.typ)
	case t.Elem != nil && t.Kind != handle.RawBuffer:
		elem := t.Elem
		if lanes := l.texelLanes[namedType{d.Name, d.typ}]; !elem.IsVector() && lanes > 1 {
			elem = l.m.VectorOf(elem, lanes)
		}
		r.Size, r.Members = l.structured.Size(elem), membersOf(l.m, &l.structured, elem)
		if r.Type, r.HLSLType = typeName(elem), hlslName(elem); t.Kind.IsTyped() {
			r.HLSLType = shader.TypeName(elem, t.Signed)
		}
	}
	return r
}

func (buffer cbuffer) name() string { return strings.TrimSuffix(buffer.handle.Name, ".cb") }

// nameMembers takes names from the cbuffer of that handle type. Of several, the resource's name picks one.
func (l *lister) nameMembers(r *report.Resource, t *ir.Type) {
	buffer, found := l.named[namedType{r.Name, t}]
	if candidates := l.cbuffers[t]; len(candidates) == 1 {
		buffer = candidates[0]
	} else if !found {
		return
	}
	r.Name = cmp.Or(r.Name, buffer.name())
	for i, at := range buffer.members {
		if at.global != nil && i < len(r.Members) {
			r.Members[i].Name = demangle(at.global.Name)
		}
	}
}

func (l *lister) pushConstant(g *ir.Global) report.Resource {
	t := g.ElemType
	if t.IsTarget("spirv.PushConstant") && len(t.Fields) == 1 {
		t = t.Fields[0]
	}
	return report.Resource{
		Name: demangle(g.Name), Kind: pushConstantKind, Binding: -1, Count: 1,
		Size: l.structured.Size(t), Members: membersOf(l.m, &l.structured, t),
	}
}

// demangle turns the symbol of a variable in a namespace, _ZN1a1bE, into a::b.
func demangle(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_ZN")
	var path []string
	for mangled && rest != "E" {
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		if mangled = err == nil && length < len(name); mangled {
			path, rest = append(path, name[:length]), name[length:]
		}
	}
	if !mangled {
		return symbol
	}
	return strings.Join(path, "::")
}
