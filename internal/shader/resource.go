package shader

import (
	"cmp"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
)

// Resource is a buffer, texture, sampler or block of push constants, or an array of one of these.
type Resource struct {
	// ID counts from 1. Handles name the resource by it, so it stays the same wherever the resource is bound.
	ID int
	// Name is "" where the input has none.
	Name  string
	Role  Role
	Kind  handle.Kind
	Class handle.Class
	// ROV marks a rasterizer-ordered view, and Comparison a comparison sampler.
	ROV, Comparison bool
	// IsCoherent is globallycoherent, where the type of a handle does not say.
	IsCoherent bool
	// Count is the array size: 1 for a single resource, or Unbounded.
	Count int
	// Element is the index in the source's array, for a target that gives each element a binding.
	// Where a range of the root signature has become an array, it is the resource's first index in that.
	Element *int

	// Register is where the source has the resource, and Slot where the output has it. That is nil until place-bindings has run.
	Register Register
	Slot     *report.Slot
	Stated   Stated
	// Root is nil unless a parameter of the root signature has the resource.
	Root *RootPlace
	// Buffer is the ID of the buffer that a Counter counts for.
	Buffer int
	// Block is the variable of PushConstants, and Offset their place in it.
	Block  *ir.Global
	Offset int

	// Type and Size are those of one element or texel. Of a cbuffer or push constants, Size is the whole block's.
	Type    DataType
	Size    int
	Members []Member
	// Format is that of a storage texture or typed buffer, such as "rgba8unorm", where the output depends on one.
	Format string

	Use Use
	// Sampler is the state that the root signature gives a static sampler, and StaticSampler its index there, or Unassigned in a local one.
	Sampler       *report.StaticSampler
	StaticSampler int
	// LODRange is the least and greatest level that a sampler is taken to have, for a target that cannot ask.
	LODRange *[2]float64
	// Layout is how WebGPU binds the resource. It is nil for one that the WGSL does not declare.
	Layout *report.Layout
}

// RootPlace names a range of a root signature by its parameter and its index there.
type RootPlace struct {
	Parameter, Range int
	// TableOffset counts the descriptors in front of the resource in its table. It is nil for any other parameter.
	TableOffset *int
}

// Stated is what [[vk::...]] or the layout of the root signature says of a resource that has a register of Direct3D.
// Its pointers may be nil.
type Stated struct {
	Slot           *report.Slot
	CounterBinding *int
	IsPushConstant bool
	IsRecord       bool
	// Format is spelled as in GLSL.
	Format string
}

// Unbounded is the Count of an array without an end.
const Unbounded = -1

// Role tells the resources that a source declares from those that only a target has.
type Role uint8

const (
	// Declared is any resource with a register of its own.
	Declared Role = iota
	// Counter is the descriptor that holds a buffer's counter.
	Counter
	// PushConstants take no binding, but in WGSL.
	PushConstants
	// Heap is all descriptors of one type in one of Direct3D's heaps.
	Heap
	// InRecord is a resource that ray-tracing shaders reach only through their shader records. It takes no binding.
	InRecord
)

// TakesSlot reports whether a resource of this role is bound to a descriptor set.
func (r Role) TakesSlot() bool { return r != PushConstants && r != InRecord }

// Names lists the roles in their order.
func (Role) Names() []string {
	return []string{"declared", "counter", "push constants", "heap", "in record"}
}

// Register is a place in the source: a register of Direct3D, or a binding of Vulkan.
type Register struct {
	Direct3D bool
	Class    handle.Class
	// Space is the register space or descriptor set, and Index the first register or the binding. Each is Unassigned until it is known.
	Space, Index int
	// Order is that of the declaration, for a resource that leaves its Index to the compiler.
	Order int
}

// Unassigned stands for a number that is not known yet.
const Unassigned = -1

// String spells a register as HLSL and the options do: "t0", or "t0,space1".
func (r Register) String() string {
	text := r.Class.Register() + strconv.Itoa(r.Index)
	if r.Space != 0 {
		text += ",space" + strconv.Itoa(r.Space)
	}
	return text
}

// Use is what the shader does with a resource.
type Use struct {
	Read, Written, Atomic bool
	// Coherent says that writes must reach other threads while the shader runs.
	Coherent bool
	Sampling Sampling
	// OnlyGathers says that a sampler serves nothing but gathers, to which its filters make no difference.
	OnlyGathers bool
}

// Sampling is the one way in which WebGPU lets a binding of a texture or sampler be sampled.
type Sampling uint8

// The ways. A sampler that is used in several keeps its own binding for the first.
const (
	Unsampled Sampling = iota
	Filtering
	Comparing
	NonFiltering
)

// Names spells the ways as WebGPU does the types of sampler.
func (Sampling) Names() []string { return []string{"", "filtering", "comparison", "non-filtering"} }

// NewResource describes a resource of a handle's type, whose Space and Index are Unassigned.
func NewResource(name string, t handle.Type) *Resource {
	r := &Resource{Name: name, Kind: t.Kind, Class: t.Class, ROV: t.ROV, Comparison: t.Comparison, Count: 1}
	r.Register = Register{Direct3D: !t.Vulkan, Class: t.Class, Space: Unassigned, Index: Unassigned}
	if t.Counter {
		r.Role = Counter
	}
	return r
}

// AddResource gives a resource its ID, and lists it last.
func (i *Interface) AddResource(r *Resource) *Resource {
	i.byID, i.Resources = append(i.byID, r), append(i.Resources, r)
	r.ID = len(i.byID)
	return r
}

// Resource returns the resource with an ID, or nil.
func (i *Interface) Resource(id int) *Resource {
	if id < 1 || id > len(i.byID) {
		return nil
	}
	return i.byID[id-1]
}

// ResourceOf returns the resource behind the handle that an instruction uses, and refuses a handle that does not name one by its ID.
func ResourceOf(user, h *ir.Value) *Resource {
	if h.IsUndefined() {
		ir.Failf(user, handle.Unbound)
	}
	if !handle.IsByID(h) {
		ir.Failf(user, "cannot tell which resource this uses")
	}
	r := Of(h.Parent().Module).Resource(int(h.Operand(0).Bits))
	if r == nil {
		ir.Failf(h, "the module's interface has no resource %d", h.Operand(0).Bits)
	}
	return r
}

// Handles returns the calls that make a handle from an ID.
func Handles(m *ir.Module) []*ir.Value { return m.CallsOf(intrinsic.HandleFromID) }

// KindName returns the HLSL type, such as "RWStructuredBuffer", or else the name of the role.
func (r *Resource) KindName() string {
	name := handle.Type{Kind: r.Kind, Class: r.Class, ROV: r.ROV, Comparison: r.Comparison}.Name()
	switch {
	case r.Role == Counter || r.Role == Heap && r.Kind == handle.StructuredBuffer:
		return "Counter"
	case r.Role == PushConstants:
		return "PushConstant"
	case r.Role == InRecord:
		return "ShaderRecord"
	case r.Role == Heap && r.Kind.IsTexture() && r.Class == handle.UAV:
		return "RWTexture"
	case r.Role == Heap && r.Kind.IsTexture():
		return "Texture"
	}
	return name
}

// Label names a resource for a message.
func (r *Resource) Label() string {
	switch {
	case r.Role == Counter:
		return "the counter of " + cmp.Or(r.Name, "a buffer")
	case r.Name == "" && r.Register.Direct3D:
		return r.Register.String()
	}
	return cmp.Or(r.Name, "an unnamed "+r.KindName())
}

// PushConstantsIn returns the resource whose Block is a variable, or nil.
func (i *Interface) PushConstantsIn(block *ir.Global) *Resource {
	block.Module.Meter.Search(len(i.Resources) / 4)
	for _, r := range i.Resources {
		if r.Block == block {
			return r
		}
	}
	return nil
}

// WasCBuffer reports whether push constants were a cbuffer in the source, whose packing they keep.
func (r *Resource) WasCBuffer() bool {
	return r.Role == PushConstants && r.Register.Space != Unassigned
}
