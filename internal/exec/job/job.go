// Package job reads the description of one dispatch: its size, its buffers and
// the values expected of it. docs/reference/executor.md defines the format.
package job

import "github.com/gpulower/gpulower/internal/shader"

// Job is one dispatch of a shader or kernel.
type Job struct {
	// Entry names the function to run; "" is the only entry point.
	Entry  string
	Groups [3]uint32
	// LocalSize is the size of a kernel's work-group; zero is unstated.
	LocalSize    [3]uint32
	GlobalOffset [3]uint32
	// Dimensions is how many sizes a kernel's job gave.
	Dimensions int
	// WaveSize is 0 if unstated.
	WaveSize      int
	Resources     []Resource
	PushConstants []byte
	SpecConstants map[uint32]Value
	Arguments     []Argument
	RuntimeValues []Value
	Expect        []Expectation

	// unplaced waits for PlaceMembers.
	unplaced []func(declared []*shader.Resource)
}

// Class is the register class of a resource in Direct3D.
type Class uint8

// The classes, numbered as in DXIL.
const (
	SRV Class = iota
	UAV
	CBV
	SamplerClass
	// AnyClass belongs to a resource whose kind is unstated.
	AnyClass
)

// Binding is a register in a space, or a binding in a descriptor set.
type Binding struct{ Space, Slot uint32 }

// Resource is a buffer or an array of buffers.
type Resource struct {
	Name   string
	Class  Class
	Format Format
	// Channels counts the values in an element of a typed buffer; 0 is unstated.
	Channels int
	// DX and VK are nil if unstated.
	DX, VK *Binding
	// Heap is the first index in the descriptor heap, Surface an Intel bindless
	// handle, and AddressSpace the space whose pointers are offsets into the buffer.
	Heap, Surface, AddressSpace *uint32
	// Data has one entry for each element of a resource array.
	Data [][]byte
	// Counter is where the counters start.
	Counter    uint32
	HasCounter bool
	// Texture and Sampler are nil for a buffer.
	Texture *Texture
	Sampler *Sampler

	// declared is the shader's record of a resource that is given by its members.
	declared *shader.Resource
}

// Argument is an explicit argument of a kernel.
type Argument struct {
	// Buffer is an index into Job.Resources, or -1.
	Buffer int
	// LocalBytes is the size of a block of local memory, or 0.
	LocalBytes int
	Value      Value
}

// Value is raw bytes, or numbers whose type the shader decides.
type Value struct {
	Bytes   []byte
	Numbers []Number
}

// Expectation is what a buffer should hold after the run.
type Expectation struct {
	// Resource is an index into Job.Resources.
	Resource int
	// Data is nil if only the counter or some members matter.
	Data [][]byte
	// fields has those members, for each buffer.
	fields [][]field
	Rule
	Counter *uint32
}

// A 64-bit address is a region number above AddressBits, and below them an
// offset that starts at AddressBias. The bias keeps a small negative offset in
// its region, and keeps a truncated address from passing for an offset.
const (
	AddressBits = 40
	AddressBias = 1<<(AddressBits-1) | 1<<30
)

// Address returns where the first buffer of resource i starts.
func Address(i int) uint64 { return uint64(i+1)<<AddressBits | AddressBias }
