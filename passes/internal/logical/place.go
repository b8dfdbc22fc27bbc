package logical

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// The default binding of a register is its number plus the base of its class, so that b0, t0, u0 and s0 differ.
// Registers from 128 on repeat the pattern in each further thousand. The set is the register's space.
const (
	registersPerBlock, bindingsPerBlock = 128, 1000
	UAVBase                             = 256
	// CounterBase is for the counter of a u register.
	CounterBase = 512
	// ReadViewBase is for the second view of a storage texture in WGSL.
	ReadViewBase = 640
	// HeapBase is for the descriptor heaps, in set 0.
	HeapBase = 768
	// SpareBase is for the bindings that no register stands for, and for those that must leave their own.
	SpareBase = 800
)

var classBases = [...]int{handle.CBV: 0, handle.SRV: 128, handle.UAV: UAVBase, handle.Sampler: 384}

// DefaultBinding places a register behind a base.
// The last registers of all, which engines reserve for themselves, count down from 900 in each thousand.
func DefaultBinding(base, register int) int {
	const highBase, highPerBlock = 900, 16
	if fromTop := math.MaxUint32 - register; fromTop < 1<<20 {
		return fromTop/highPerBlock*bindingsPerBlock + highBase + base/registersPerBlock*highPerBlock + fromTop%highPerBlock
	}
	return register/registersPerBlock*bindingsPerBlock + base + register%registersPerBlock
}

// placer is one run of place-bindings.
type placer struct {
	*pass.Context
	m *ir.Module
	// converted says that the bindings are Direct3D's registers.
	converted bool
	// listed finds the resources of the reflection by where they were.
	listed map[origin]int
	// heaps holds the descriptor types that each heap is used as.
	heaps map[int]bool
}

type origin struct {
	class           string
	space, register int
	kind            string
}

// placeBindings gives each resource its final set, binding and format, and says in the reflection where it went.
func placeBindings(c *pass.Context) {
	m := c.Module
	p := placer{Context: c, m: m, converted: shader.HasRegisters(m), listed: map[origin]int{}, heaps: map[int]bool{}}
	p.checkOptions()
	for i := range c.Resources {
		if r := &c.Resources[i]; r.Binding >= 0 && (r.Class != "") == p.converted {
			p.listed[p.originOf(r.Class, r.Space, r.Binding, r.Kind)] = i
			p.move(r)
		}
	}
	counters := m.CallsOf(intrinsic.CounterFromBinding, intrinsic.CounterFromImplicitBinding)
	for _, call := range counters {
		p.placeCounter(call)
	}
	for _, call := range handle.Calls(m) {
		p.placeResource(call)
	}
	for _, call := range m.CallsOf(intrinsic.HandleFromHeap) {
		p.placeHeap(call)
	}
	for _, f := range m.Functions() {
		if f.IntrinsicID != intrinsic.None && !f.HasUses() {
			f.Erase()
		}
	}
	if p.converted {
		shader.SetHasRegisters(m, false)
		shader.SetConverted(m)
	}
	c.Rebound = c.Rebound || p.converted
	p.warnOfCollisions()
}

// originOf keys a converted resource by its class, and one of Vulkan, where several may share a binding, by its kind.
func (p *placer) originOf(class string, space, register int, kind string) origin {
	if p.converted {
		return origin{class: class, space: space, register: register}
	}
	return origin{space: space, register: register, kind: kind}
}

func (p *placer) checkOptions() {
	for key, shift := range p.Bindings.Shift {
		if _, known := parseClass(key); !known || shift < 0 || shift > math.MaxInt32 {
			diag.Raisef(diag.BadUsage, "bindings.shift takes cbv, srv, uav and sampler, each with a number from 0 on, not %q: %d", key, shift)
		}
	}
	for key, slot := range p.Bindings.Map {
		if min(slot.Set, slot.Binding) < 0 || max(slot.Set, slot.Binding) > math.MaxInt32 {
			diag.Raisef(diag.BadUsage, "bindings.map gives %q the set %d and binding %d, which cannot be", key, slot.Set, slot.Binding)
		}
	}
	for name, format := range p.StorageFormats {
		if FormatCode(format) <= 0 && !slices.Contains(bufferFormats, format) {
			diag.Raisef(diag.BadUsage, "storageFormats gives %q the unknown format %q%s", name, format, diag.Suggest(format, formatNames[1:]))
		}
	}
}

func parseClass(key string) (handle.Class, bool) {
	for class := handle.SRV; class <= handle.Sampler; class++ {
		if key == class.String() || key == class.Register() {
			return class, true
		}
	}
	return 0, false
}

// classOf returns the register class that a resource has, or had in its HLSL source.
func classOf(r *report.Resource) handle.Class {
	switch class, known := parseClass(r.Class); {
	case known:
		return class
	case r.Kind == "ConstantBuffer":
		return handle.CBV
	case strings.HasPrefix(r.Kind, "Sampler"):
		return handle.Sampler
	case strings.HasPrefix(r.Kind, "RW") || strings.HasPrefix(r.Kind, "Rasterizer") || r.Kind == counterKind:
		return handle.UAV
	}
	return handle.SRV
}

const counterKind = "Counter"

// registerKey spells a register as the options do: "t0", or "t0,space1".
func registerKey(class handle.Class, space, register int) string {
	key := class.Register() + strconv.Itoa(register)
	if space != 0 {
		key += ",space" + strconv.Itoa(space)
	}
	return key
}

// lookUp finds the option for a resource by its name, or else by any spelling of its register.
func lookUp[T any](options map[string]T, r *report.Resource, space, register int) (option T, found bool) {
	if len(options) == 0 {
		return option, false
	}
	suffix := ""
	if r.Kind == counterKind {
		suffix = report.CounterSuffix
	}
	class := classOf(r)
	for _, key := range [...]string{r.Name, registerKey(class, space, register)} {
		option, found = options[key+suffix]
		if found {
			return option, true
		}
	}
	wanted := report.RegisterKey{Letter: class.Register()[0], Register: register, Space: space, IsCounter: suffix != ""}
	// The least of several spellings wins, so that the map's order does not matter.
	least := ""
	for text, value := range options {
		key, isRegister := report.ParseRegisterKey(text)
		if isRegister && key == wanted && (!found || text < least) {
			option, found, least = value, true, text
		}
	}
	return option, found
}

// LookUp finds the option for a resource that has been placed, by its name or else by the register that it had.
func LookUp[T any](options map[string]T, r *report.Resource) (option T, found bool) {
	space, register := r.Space, r.Binding
	if r.From != nil && r.From.Register != nil {
		space, register = *r.From.Space, *r.From.Register
	} else if r.From != nil && r.From.Binding != nil {
		space, register = *r.From.Set, *r.From.Binding
	}
	return lookUp(options, r, space, register)
}

// IsNamed is LookUp for an option that is a list.
func IsNamed(names []string, r *report.Resource) bool {
	options := make(map[string]bool, len(names))
	for _, name := range names {
		options[name] = true
	}
	named, _ := LookUp(options, r)
	return named
}

// move changes a resource of the reflection from where it was to where it goes.
func (p *placer) move(r *report.Resource) {
	class, space, register := classOf(r), r.Space, r.Binding
	shift, shifted := p.Bindings.Shift[class.String()]
	if !shifted {
		shift, shifted = p.Bindings.Shift[class.Register()]
	}
	slot, mapped := lookUp(p.Bindings.Map, r, space, register)
	switch {
	case mapped:
		r.Space, r.Binding = slot.Set, slot.Binding
	case p.converted && r.Kind == counterKind:
		r.Binding = DefaultBinding(CounterBase, register)
	case shifted:
		r.Binding += shift
	case p.converted:
		r.Binding = DefaultBinding(classBases[class], register)
	}
	if p.converted && !mapped && clashesWithNextStage(p.Context, r) {
		r.Binding = FreeSlot(p.Context, r.Space).Binding
	}
	if r.Binding > math.MaxUint32 {
		diag.Failf(diag.Pos{}, "the register %s has no default binding; give it one in the option bindings", registerKey(class, space, register))
	}
	if format, given := lookUp(p.StorageFormats, r, space, register); given && (class == handle.UAV || r.Kind == "Buffer") {
		r.Format = format
	}
	if p.converted {
		r.From = &report.Origin{Class: class.String(), Space: &space, Register: &register}
	} else if r.Space != space || r.Binding != register {
		r.From, p.Rebound = &report.Origin{Set: &space, Binding: &register}, true
	}
	r.Class = ""
}

// find returns the entry of the reflection for a binding call.
func (p *placer) find(call *ir.Value, b handle.Binding, known bool) *report.Resource {
	if !known || b.Implicit {
		ir.Failf(call, "the set, binding and count of a resource must be constants")
	}
	t, _ := handle.Describe(call.Type)
	key := p.originOf(t.Class.String(), b.Space, b.Register, t.Name())
	if _, listed := p.listed[key]; !listed {
		p.listed[key] = len(p.Resources)
		p.Resources = append(p.Resources, report.Resource{Name: b.Name, Kind: t.Name(), Class: key.class, Space: b.Space, Binding: b.Register, Count: b.Count})
		p.move(&p.Resources[p.listed[key]])
	}
	return &p.Resources[p.listed[key]]
}

func (p *placer) placeResource(call *ir.Value) {
	b, known := handle.BindingOf(call)
	r := p.find(call, b, known)
	// Vulkan resources of one kind may share a binding, and an option may name each.
	if r.Name != b.Name && !p.converted {
		if at := slices.IndexFunc(p.Resources, func(other report.Resource) bool { return other.Name == b.Name && other.Kind == r.Kind }); at >= 0 && b.Name != "" {
			r = &p.Resources[at]
		}
	}
	call.SetOperand(0, p.m.I32(r.Space))
	call.SetOperand(1, p.m.I32(r.Binding))
	switch t, _ := handle.Describe(call.Type); {
	case !t.Kind.IsTyped():
		r.Format = ""
	case r.Format == "":
		r.Format = FormatName(t.Format)
	case FormatCode(r.Format) == t.Format:
	case !ParseFormat(r.Format).Holds(t.Elem.Scalar(), t.Signed):
		ir.Failf(call, "storageFormats gives %s the format %s, but the shader declares texels of %s",
			Label(r), r.Format, shader.TypeName(t.Elem, t.Signed))
	case t.Class == handle.UAV && FormatCode(r.Format) > 0:
		t.Format = FormatCode(r.Format)
		ReplaceHandle(call, Call(ir.Before(call), intrinsic.HandleFromBinding, t.VulkanType(p.m), call.Args()...))
	}
}

func (p *placer) placeCounter(call *ir.Value) {
	if !handle.IsCounterBinding(call) || !handle.IsBinding(call.Operand(0)) {
		ir.Failf(call, "only a buffer that has a register can have a counter, not one from a descriptor heap")
	}
	var r *report.Resource
	if p.converted {
		b, _ := handle.BindingOf(call.Operand(0))
		key := origin{space: b.Space, register: b.Register, kind: counterKind}
		if _, listed := p.listed[key]; !listed {
			p.listed[key] = len(p.Resources)
			p.Resources = append(p.Resources, report.Resource{Name: b.Name, Kind: counterKind, Space: b.Space, Binding: b.Register, Count: b.Count, Size: 4})
			p.move(&p.Resources[p.listed[key]])
		}
		r = &p.Resources[p.listed[key]]
	} else {
		b, known := handle.CounterBindingOf(call)
		r = p.find(call, b, known)
	}
	call.ReplaceWith(Call(ir.Before(call), intrinsic.CounterFromBinding, call.Type, call.Operand(0), p.m.I32(r.Space), p.m.I32(r.Binding)))
}

// descriptorType names what Vulkan needs a binding to hold, and numbers it among the heaps.
func descriptorType(t handle.Type) (kind string, number int) {
	switch writable := t.Class == handle.UAV; {
	case t.Kind == handle.SamplerState:
		return "SamplerState", 0
	case t.Kind == handle.CBuffer:
		return "ConstantBuffer", 1
	case t.Kind.HasElements():
		return "RWByteAddressBuffer", 2
	case t.Kind == handle.TypedBuffer && writable:
		return "RWBuffer", 4
	case t.Kind == handle.TypedBuffer:
		return "Buffer", 3
	case writable:
		return "RWTexture", 6
	}
	return "Texture", 5
}

// placeHeap makes a heap one unbounded array for each type of descriptor.
func (p *placer) placeHeap(call *ir.Value) {
	t, _ := handle.Describe(call.Type)
	kind, number := descriptorType(t)
	r := report.Resource{Name: "ResourceDescriptorHeap", Kind: kind, Binding: HeapBase + number, Count: -1, From: &report.Origin{Heap: "resource"}}
	if t.Class == handle.Sampler {
		r.Name, r.From.Heap = "SamplerDescriptorHeap", "sampler"
	}
	if slot, mapped := p.Bindings.Map[r.Name+"."+kind]; mapped {
		r.Space, r.Binding = slot.Set, slot.Binding
	} else if slot, mapped := p.Bindings.Map[r.Name]; mapped {
		r.Space, r.Binding = slot.Set, slot.Binding+number
	}
	if !p.heaps[number] {
		p.heaps[number], p.Resources = true, append(p.Resources, r)
	}
	m := p.m
	call.ReplaceWith(Call(ir.Before(call), intrinsic.HandleFromBinding, call.Type, m.I32(r.Space), m.I32(r.Binding), m.I32(-1), call.Operand(0), NameConstant(m, r.Name)))
}

// Label names a resource for a message.
func Label(r *report.Resource) string {
	switch {
	case r.Kind == counterKind:
		return "the counter of " + cmp.Or(r.Name, "a buffer")
	case r.Name == "" && r.From != nil && r.From.Register != nil:
		class, _ := parseClass(r.From.Class)
		return registerKey(class, *r.From.Space, *r.From.Register)
	}
	return cmp.Or(r.Name, "an unnamed "+r.Kind)
}

func (p *placer) warnOfCollisions() {
	owners := map[report.Slot]*report.Resource{}
	for i := range p.Resources {
		r := &p.Resources[i]
		slot := report.Slot{Set: r.Space, Binding: r.Binding}
		if other := owners[slot]; other != nil && r.Binding >= 0 {
			p.Warnf(nil, "%s and %s share set %d, binding %d; part them with the option bindings, by a shift for each register class or a map",
				Label(other), Label(r), r.Space, r.Binding)
		}
		owners[slot] = r
	}
}
