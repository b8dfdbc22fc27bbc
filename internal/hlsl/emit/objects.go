package emit

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// bound is a part of a global that holds objects. Its numbers, if it has any, are in data.
type bound struct {
	elsewhere
	t       *types.Type
	data    place
	objects *objects
	// index counts through all the arrays that lead to the part of a resource array, or is nil.
	index *ir.Value
}

// objects is the resource of an object, or of an array of them; or else has those of each field or element.
type objects struct {
	resource *resource
	parts    []objects
}

// bindObjects makes the resources of a global. Those in a struct take the registers of their class in a row.
// As in DXC, each element of an array in a struct is a resource of its own, unless the source states Vulkan's bindings.
func (e *emitter) bindObjects(v *tree.Variable) *objects {
	var taken [handle.Sampler + 1]int
	made := 0
	var bind func(t *types.Type, name string) objects
	bind = func(t *types.Type, name string) objects {
		staysWhole := t.Innermost().Kind == types.ObjectKind && (t == v.Type || e.statesBindings)
		switch {
		case !t.HoldsObjects():
			return objects{}
		case t.IsAggregate() && !staysWhole:
			e.m.Meter.Expand(8 * t.NumParts())
			parts := make([]objects, t.NumParts())
			for i := range parts {
				parts[i] = bind(t.Part(i), partName(name, t, i))
			}
			return objects{parts: parts}
		}
		r := e.newResource(name, v.ID, v.Placement, t.Innermost())
		r.Count = t.Count()
		if t.Len == types.Unbounded {
			r.Count = shader.Unbounded
		}
		if r.Register.Index != shader.Unassigned {
			r.Register.Index += taken[r.Class]
		}
		if v.Binding != nil {
			r.Stated.Slot = &report.Slot{Set: v.Binding.Set, Binding: v.Binding.Binding + made}
		}
		taken[r.Class] += r.Count
		made++
		if t != v.Type {
			r.owner, r.inStruct = 2+e.blocks[v.Buffer].declared.ID, made
		}
		return objects{resource: r}
	}
	return new(bind(v.Type, v.Name))
}

func partName(whole string, t *types.Type, i int) string {
	if t.Kind == types.ArrayKind {
		return whole + "." + strconv.Itoa(i)
	}
	return strings.TrimSuffix(whole+"."+t.Record.Fields[i].Name, ".")
}

func (p *bound) part(e *emitter, index *ir.Value) place {
	inner := bound{t: p.t.Part(int(index.Bits)), objects: p.objects, index: index}
	if p.objects.resource != nil {
		if p.index != nil {
			inner.index = e.binary(ir.OpAdd, e.binary(ir.OpMul, p.index, e.m.I32(p.t.Len)), index)
		}
		return &inner
	}
	i, isKnown := constantIndex(index, p.t)
	if !isKnown {
		return &choice{base: p, t: p.t, index: index}
	}
	if inner.t.Innermost().Kind != types.ObjectKind {
		inner.data = p.data.part(e, index)
	}
	if !inner.t.HoldsObjects() {
		return inner.data
	}
	inner.objects, inner.index = &p.objects.parts[i], nil
	return &inner
}

func (p *bound) load(e *emitter) value {
	if p.t.IsAggregate() {
		return e.fromParts(p.t, func(i int) value { return p.part(e, e.m.I32(i)).load(e) })
	}
	return of(e.handleOf(p.objects.resource, p.index))
}
