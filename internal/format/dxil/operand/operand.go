// Package operand names the operands of DXIL's operations. The table in package dxil says which ones an operation has,
// in what order, and of what types.
package operand

// Name stands for one operand, or for a run of operands that belong together, such as the coordinates of a sample.
type Name uint8

// The names.
const (
	// Of arithmetic.
	X Name = iota
	Y
	Z
	Accumulator // what the result is added to
	Width       // of a bit field, which starts at Offset
	Base        // what a bit field is inserted into

	// Of many kinds of operation.
	Value
	Values // the components of a vector, or the two words of a double
	Condition
	Mode // a constant that picks a variant of the operation
	Offset

	// Of inputs and outputs.
	Element // its index in the signature
	Row
	Column
	Vertex
	Axis // of a thread's or a group's ID

	// Of the operations that make handles.
	Class
	RangeID // the ID of a resource within its Class
	Binding // a constant struct: the first and last register, the space and the class
	Register
	NonUniform
	InSamplerHeap
	Symbol     // the variable that stands for a resource in a library
	Properties // a constant struct: the two words of Resource.Properties

	// Of accesses to resources.
	Handle
	Index // of an element, to which Offset adds bytes. That of a byte-address buffer counts bytes itself
	Mask  // a bit for each component that moves
	Alignment
	Step     // of a counter
	Status   // the last field of what a load gave
	Expected // what a compare-and-exchange must find

	// Of accesses to textures.
	Sampler
	Coordinates
	Offsets // one for each axis, in texels, or in sixteenths of a pixel where an input is interpolated
	Level   // an integer. A load from a multisampled texture has its sample here
	Sample
	LOD
	MinLOD
	Bias
	GradientX
	GradientY
	Reference // what texels are compared with
	Channel   // the one that a gather reads
	Clamped   // whether a computed LOD keeps to the levels that exist

	// Of wave operations and barriers.
	Lane
	LaneMask
	Unsigned
	Flags
	MemoryTypes

	// Of the further stages, and of rays.
	Stream
	Payload // a pointer to a struct that another shader gets
	Query
	Origin
	Direction
	TMin
	TMax // also the distance of a hit

	// Count is one more than the last name.
	Count
)
