// Package shader is the one model of a shader's interface: its entry points, the variables through which they meet
// other stages, and its resources.
//
// The module owns its [Interface]. A front end fills it once, passes change its records in place, and package
// reflection makes the public records from it at the end. It becomes metadata only in IR that is printed.
package shader

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
)

// Interface is all that a shader shares with the rest of a pipeline.
type Interface struct {
	Entries   []*Entry
	Variables []*Variable
	// Resources are in the order in which reflection lists them. Add one with AddResource.
	Resources []*Resource
	Rules     Rules
	// RootSignature is the RTS0 part of the container that the module came in, or is about to go in.
	RootSignature string
	// RootLayout says for which target the bindings were made from that.
	RootLayout RootLayout
	// RayTracing is nil but for a library with subobjects.
	RayTracing *report.RayTracing

	// byID has each resource at its ID less one.
	byID     []*Resource
	byGlobal map[*ir.Global]*Variable
}

// RootLayout is a way to make bindings from a root signature.
type RootLayout uint8

// With NoRootLayout, registers decide the bindings.
const (
	NoRootLayout RootLayout = iota
	RootLayoutForVulkan
	RootLayoutForWebGPU
)

// Names lists the layouts in their order.
func (RootLayout) Names() []string { return []string{"none", "vulkan", "webgpu"} }

// Rules say what holds in a module, beyond what its IR shows. The zero value is for clang's IR.
type Rules struct {
	// InterfaceIsDeclared says that DirectX IR has its signatures in Variables, and handles that name Resources by ID.
	InterfaceIsDeclared bool
	// NamesAreTheSources says that a value has a name only if a variable of the source held it.
	NamesAreTheSources bool
	// MatricesAreMended says that no load passes over the padding of a cbuffer's matrix, as some from clang 23 do.
	MatricesAreMended bool
	// IndicesAreClamped says that no index into a buffer wraps around to its start when it is multiplied by the stride.
	IndicesAreClamped bool
	// ArithmeticIsDefined says that large shifts, division by zero and conversions of NaN give Direct3D's results on any target.
	ArithmeticIsDefined bool
	// OffsetsAreExact says that an offset in the IR is the same in the buffer, so that nothing need be laid out again.
	OffsetsAreExact bool
	// TexelsAreDeclared says that the type of a handle has all the channels that the source gave its texels.
	TexelsAreDeclared bool
	// StagesLinkByRegister says that the locations of stage variables are the registers of Direct3D's signatures.
	StagesLinkByRegister bool
}

// Of returns the interface of a module. It is empty until a front end has filled it.
func Of(m *ir.Module) *Interface {
	if m.Interface == nil {
		m.Interface = new(Interface)
	}
	return m.Interface.(*Interface)
}
