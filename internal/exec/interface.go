package exec

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/shader"
)

// handleFromID finds a resource where the source had it, so that one job serves before and after passes move it.
func handleFromID(c *call) []reg {
	owned := shader.Of(c.module)
	r := owned.Resource(int(c.constant(0)))
	if r == nil {
		c.failf("the module's interface has no resource %d", c.constant(0))
	}
	b := binding{isCounter: r.Role == shader.Counter}
	c.describeHandle(&b, c.returns)
	index := c.scalar(1)
	if r.Element != nil {
		index = c.literal(uint64(*r.Element))
	}
	switch {
	case r.Role == shader.Heap:
		return c.viewAs(b.view, c.heapElement(b.class == job.SamplerClass, index))
	case r.Role == shader.PushConstants || r.Stated.IsPushConstant:
		return []reg{c.literal(c.openPushConstants(r, b.view))}
	case r.Role == shader.Counter:
		r = owned.Resource(r.Buffer)
		if r == nil {
			c.failf("the module's interface does not say whose counter this is")
		}
	}
	b.name, b.declaration, b.view.inWords = r.Name, declarationOf(r), r.Layout != nil
	if r.Kind == handle.TypedBuffer && b.view.kind == plain {
		c.compareFormat(r, b)
	}
	return c.handle(b, index)
}

// compareFormat is for a typed buffer whose texels the shader now converts itself, from a format that need not be the job's.
func (m *machine) compareFormat(r *shader.Resource, b binding) {
	found, _ := m.find(b)
	if found < 0 {
		return
	}
	given := &m.buffers[found][0]
	isFloat := given.Format.Float != nil
	if given.texelSize() != b.view.stride || isFloat != strings.HasSuffix(r.Format, "float") || strings.HasSuffix(r.Format, "norm") {
		m.incomparable = r.Label() + " now holds " + r.Format + ", which is not its format in the job"
	}
}

func declarationOf(r *shader.Resource) declaration {
	source := r.Register
	return declaration{Binding: job.Binding{Space: uint32(source.Space), Slot: uint32(source.Index)}, class: job.Class(source.Class)}
}

// openPushConstants gives a view the job's push constants, or the cbuffer that a pass made them from. r may be nil.
func (m *machine) openPushConstants(r *shader.Resource, v view) uint64 {
	if r != nil && r.WasCBuffer() {
		found := slices.IndexFunc(m.job.Resources, func(res job.Resource) bool { return res.Name == r.Name })
		if r.Register.Index != shader.Unassigned {
			found, _ = m.find(binding{name: r.Name, declaration: declarationOf(r)})
		}
		if found >= 0 {
			v.buffer = &m.buffers[found][0]
			return m.open(v)
		}
	}
	if m.job.PushConstants == nil {
		return m.absent(`the shader reads push constants, but the job has no "pushConstants"`)
	}
	v.buffer = &buffer{Resource: new(job.Resource), data: slices.Clone(m.job.PushConstants)}
	return m.open(v)
}
