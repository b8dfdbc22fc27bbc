package exec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/exec/layout"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// declaration is where a shader binds a resource.
type declaration struct {
	job.Binding
	class job.Class
	// implicit says that Slot is only the order of declaration.
	implicit bool
}

// binding is a resource as the shader sees it.
type binding struct {
	declaration
	name string
	// view lacks its buffer.
	view view
	// isCounter says that the view is of the buffer's counter.
	isCounter bool
	// lanes counts those of a typed buffer's element, if that is known.
	lanes int
}

// bindingsOf reads a call that makes a handle from a binding. Unoptimised code
// passes the operands through stack slots and parameters, so one call may serve several.
func (d *decoder) bindingsOf(call *ir.Value) (list []binding) {
	implicit := call.IntrinsicID() == intrinsic.HandleFromImplicitBinding
	if !implicit && call.IntrinsicID() != intrinsic.HandleFromBinding {
		return nil
	}
	d.eachOrigin([]*ir.Value{call.Operand(0), call.Operand(1), call.Operand(call.NumArgs() - 1)}, 0, func(operands []*ir.Value) {
		if operands[0].Op != ir.OpInt || operands[1].Op != ir.OpInt {
			return
		}
		var b binding
		b.Space, b.Slot, b.implicit = uint32(operands[0].Bits), uint32(operands[1].Bits), implicit
		if implicit {
			b.Space, b.Slot = b.Slot, b.Space
		}
		b.name, _ = ir.CString(operands[2])
		d.describeHandle(&b, call.Type)
		list = append(list, b)
	})
	return list
}

// eachOrigin follows values of one function back to where they come from, once for each chain of calls.
func (d *decoder) eachOrigin(values []*ir.Value, depth int, visit func([]*ir.Value)) {
	d.meter.Expand(1)
	var f *ir.Function
	for i := range values {
		if values[i] = storedValue(values[i]); values[i].Op == ir.OpParam {
			f = values[i].Parent()
		}
	}
	if f == nil || depth > d.meter.Nesting {
		visit(values)
		return
	}
	for _, call := range f.Calls() {
		passed := slices.Clone(values)
		for i, v := range values {
			if v.Op == ir.OpParam && int(v.ID) < call.NumArgs() {
				passed[i] = call.Operand(int(v.ID))
			}
		}
		d.eachOrigin(passed, depth+1, visit)
	}
}

// storedValue looks through loads from stack slots that are stored once.
func storedValue(v *ir.Value) *ir.Value {
	const longestChain = 16
	for range longestChain {
		if v.Op != ir.OpLoad || v.Pointer().Op != ir.OpAlloca {
			break
		}
		stores := slices.DeleteFunc(v.Pointer().Users(), func(user *ir.Value) bool { return user.Op != ir.OpStore })
		if len(stores) != 1 {
			break
		}
		v = stores[0].Operand(0)
	}
	return v
}

// handleFromBinding picks, among the bindings that the call may serve, the one that its operands name.
func handleFromBinding(c *call) []reg {
	list, index := c.bindingsOf(c.at), c.scalar(3)
	chosen := c.literal(c.absent("the space and register of this resource are not constant"))
	for _, b := range list {
		first, second := b.Space, b.Slot
		if b.implicit {
			first, second = second, first
		}
		chosen = c.choose(c.equals(c.scalar(0), uint64(first)), c.choose(c.equals(c.scalar(1), uint64(second)), c.handle(b, index)[0], chosen), chosen)
	}
	return []reg{chosen}
}

// describeHandle fills in what a handle's type says. The view of a kind that the executor lacks stays absent.
func (d *decoder) describeHandle(b *binding, t *ir.Type) {
	described, known := handle.Describe(t)
	b.class = job.Class(described.Class)
	switch kind := described.Kind; {
	case !known:
		b.class = job.AnyClass
	case kind == handle.CBuffer || kind == handle.SamplerState:
		b.view = view{kind: plain, stride: 1}
	case kind.HasElements():
		b.view = view{kind: plain, stride: max(1, d.elementShape(t).Size)}
	case kind.IsTyped():
		b.view, b.lanes = view{kind: texels, stride: texelSpan, lane: described.Elem.Scalar().Bits / 8}, described.Elem.Lanes()
	}
}

// elementShape returns the shape of the elements of a structured buffer, given its handle's type.
func (d *decoder) elementShape(t *ir.Type) *layout.Shape {
	elem := t.Fields[0]
	if t.Name == "spirv.VulkanBuffer" && elem.Kind == ir.ArrayKind {
		elem = elem.Elem
	}
	return d.layout.Shape(elem, layout.Structured)
}

// slotOf returns where the job binds a resource for this shader's API, or nil.
func (m *machine) slotOf(res *job.Resource) *job.Binding {
	if m.hasSets {
		return res.VK
	}
	return res.DX
}

func (m *machine) isIdle(b binding) bool {
	return m.touched != nil && !slices.Contains(m.touched, b.declaration)
}

func (m *machine) fits(res *job.Resource, b binding) bool {
	if m.hasSets && (res.Class == job.SamplerClass) == (b.class == job.SamplerClass) {
		return true
	}
	return res.Class == b.class || res.Class == job.AnyClass
}

// find returns the resource of the job that a binding means, or -1, and the element at which the binding starts.
func (m *machine) find(b binding) (resource, first int) {
	if b.implicit {
		return m.implicit[b.Slot] - 1, 0
	}
	resource = -1
	for i := range m.job.Resources {
		res := &m.job.Resources[i]
		switch slot := m.slotOf(res); {
		case slot == nil:
			if resource < 0 && res.Name == b.name {
				resource = i
			}
		case !m.fits(res, b) || slot.Space != b.Space:
		case slot.Slot == b.Slot:
			return i, 0
		case !m.hasSets && b.Slot > slot.Slot && int(b.Slot-slot.Slot) < len(res.Data):
			resource, first = i, int(b.Slot-slot.Slot)
		}
	}
	return resource, first
}

// assignImplicitBindings matches each implicit binding by name. The others take,
// in their order, the lowest registers of the job that nothing else has claimed.
func (d *decoder) assignImplicitBindings() {
	d.implicit = map[uint32]int{}
	claimed := make([]bool, len(d.job.Resources))
	var all, pending []binding
	for _, f := range d.module.Functions() {
		if f.IntrinsicID != intrinsic.HandleFromBinding && f.IntrinsicID != intrinsic.HandleFromImplicitBinding {
			continue
		}
		for _, call := range f.Calls() {
			all = append(all, d.bindingsOf(call)...)
		}
	}
	for _, b := range slices.DeleteFunc(all, d.isIdle) {
		d.meter.Step(len(claimed))
		i, _ := d.find(b)
		if b.implicit {
			i = slices.IndexFunc(d.job.Resources, func(res job.Resource) bool { return res.Name == b.name })
			d.implicit[b.Slot], pending = i+1, append(pending, b)
		}
		if i >= 0 {
			claimed[i] = true
		}
	}
	slices.SortStableFunc(pending, func(a, b binding) int { return cmp.Compare(a.Slot, b.Slot) })
	for _, b := range pending {
		if d.implicit[b.Slot] == 0 {
			d.implicit[b.Slot] = d.claimLowest(b, claimed) + 1
		}
	}
}

func (m *machine) claimLowest(b binding, claimed []bool) int {
	best := -1
	for i := range m.job.Resources {
		slot := m.slotOf(&m.job.Resources[i])
		if !claimed[i] && slot != nil && slot.Space == b.Space && m.fits(&m.job.Resources[i], b) &&
			(best < 0 || slot.Slot < m.slotOf(&m.job.Resources[best]).Slot) {
			best = i
		}
	}
	if best >= 0 {
		claimed[best] = true
	}
	return best
}

// handles are those of the elements of a resource array, and of any index past them.
type handles struct {
	elements []uint64
	beyond   uint64
}

func (h handles) at(index uint64) uint64 {
	if index < uint64(len(h.elements)) {
		return h.elements[index]
	}
	return h.beyond
}

// bind opens a binding. What the job lacks is an error only when a thread uses it.
func (m *machine) bind(b binding) handles {
	m.meter.Step(len(m.job.Resources))
	resource, first := m.find(b)
	switch {
	case b.view.kind == absent:
		return handles{beyond: m.absent("the executor does not have this kind of resource")}
	case resource < 0 || m.isIdle(b):
		missing := m.absent("the job has no resource for " + m.describe(b))
		if b.implicit || m.isIdle(b) {
			m.region(missing).unbound = &b.declaration
		}
		return handles{beyond: missing}
	case b.lanes > 1 && m.job.Resources[resource].Channels == 0:
		return handles{beyond: m.absent(fmt.Sprintf(`the elements of %s have %d lanes; give its "channels" in the job`, m.describe(b), b.lanes))}
	}
	h := handles{beyond: m.void}
	if m.job.Resources[resource].Sampler != nil {
		// One state serves every element of an array of samplers.
		b.view.buffer = &m.buffers[resource][0]
		return handles{beyond: m.open(b.view)}
	}
	m.meter.Expand(len(m.buffers[resource]) / 4)
	for i := first; i < len(m.buffers[resource]); i++ {
		b.view.buffer = &m.buffers[resource][i]
		if b.isCounter {
			b.view.buffer = b.view.buffer.counter
		}
		h.elements = append(h.elements, m.open(b.view))
	}
	return h
}

func (m *machine) describe(b binding) string {
	where := fmt.Sprintf("register %c%d, space %d", "tubs?"[b.class], b.Slot, b.Space)
	if b.implicit {
		where = "an implicit binding"
	} else if m.hasSets {
		where = fmt.Sprintf("set %d, binding %d", b.Space, b.Slot)
	}
	if b.name == "" {
		return where
	}
	return fmt.Sprintf("%.80q (%s)", b.name, where)
}

// handle returns element index of a binding.
func (d *decoder) handle(b binding, index reg) []reg {
	h := d.bind(b)
	return []reg{d.apply(func(index, _, _ uint64) uint64 { return h.at(index) }, index)}
}
