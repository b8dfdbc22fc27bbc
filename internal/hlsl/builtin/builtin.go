// Package builtin is the table of HLSL's built-in functions and of the methods of its objects, and matches calls against it.
package builtin

import (
	"slices"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
)

// Function is a row of the table.
//
// Its Signature is the result, a colon, and the parameters. Those behind a | may be left out, and one with & is an output.
// A word is the name of a number's type, or else one of these:
//
//	T, V, S         a number of any shape, a vector, and a scalar, all of the one scalar type that the arguments decide
//	S3, S2x2, Tt    that scalar type in a fixed shape, and T transposed
//	uint#           that scalar in the shape of T
//	dest            the variable or element that an atomic changes; its type is S
//	any, struct     whatever is given, and any struct
//	E, E4, F        the element of the object, four of its scalars, and the type in the method's angle brackets
//
// The words in roles name the arguments of textures.
type Function struct {
	Name      string
	Signature string
	// Takes has the scalar types that S may be.
	Takes Class
	Lowering
	// On has the objects that have the method, and is 0 for a function.
	On types.Family

	result   string
	params   []string
	required int
}

// Lowering says how a function is computed.
type Lowering struct {
	Form Form
	// IDs are the intrinsics for signed integers, unsigned ones and floats.
	IDs [3]intrinsic.ID
	// Body is HLSL. The parameters are a, b, c and so on, the result's type is R, and T and S are as in the signature.
	Body string
	Code dxil.Code
	Mode int
}

// Form is a way of computing functions.
type Form uint8

// The comment after a Form names the fields that it uses.
const (
	Intrinsic    Form = iota // IDs, on each vector of a matrix
	InHLSL                   // Body
	Operation                // Code, Mode, on each scalar
	Stage                    // Code, of the further stages and of rays; Mode is 1 for a transposed matrix
	Partitioning             // that of the hull shader, as a number
	Unwritable               // checked, but for a feature that no writer has
	Nothing
	Reinterpret
	FloatClass // Mode, the mask of llvm.is.fpclass
	Reduce     // IDs
	Bitwise    // Mode, an ir.Op
	Choose
	Multiply
	Transpose
	Power
	Discard
	Atomic // Mode, an ir.RMW or CompareExchange
	Barrier
	Evaluate // Code
	Sample   // IDs[0], Mode as the channel of a gather
	Load
	Dimensions
	LoadBytes
	StoreBytes
	Count // Mode, the step
	Append
	Consume
)

// CompareExchange is the Mode of an atomic that has no ir.RMW.
const CompareExchange = -1

// Class is a set of scalar types.
type Class struct {
	members uint32
	// Default is what any other becomes. Without one, any other is an error.
	Default types.Scalar
}

// Has reports whether s is in the class.
func (c Class) Has(s types.Scalar) bool { return c.members>>s&1 != 0 }

type key struct {
	name     string
	isMethod bool
}

var byName = sync.OnceValue(func() map[key][]*Function {
	rows := table()
	index := make(map[key][]*Function, len(rows))
	for i := range rows {
		f := &rows[i]
		result, params, _ := strings.Cut(f.Signature, ":")
		required, optional, _ := strings.Cut(params, "|")
		f.result, f.params = result, strings.Fields(required)
		f.required, f.params = len(f.params), append(f.params, strings.Fields(optional)...)
		index[key{f.Name, f.On != 0}] = append(index[key{f.Name, f.On != 0}], f)
	}
	return index
})

// Find returns the forms of a function, or of a method if object is not nil.
func Find(name string, object *types.Type) []*Function {
	found := byName()[key{name, object != nil}]
	if object == nil {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), func(f *Function) bool { return !f.appliesTo(object) })
}

// Names lists the functions, or the methods of an object.
func Names(object *types.Type) (names []string) {
	for k := range byName() {
		if !IsInternal(k.name) && len(Find(k.name, object)) > 0 {
			names = append(names, k.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsInternal reports whether a function is only for the bodies of others.
func IsInternal(name string) bool { return strings.HasPrefix(name, "__") }

// appliesTo knows the methods that only some shapes of texture have.
func (f *Function) appliesTo(object *types.Type) bool {
	kind := object.Object.Handle.Kind
	isGather := strings.HasPrefix(f.Name, "Gather")
	switch {
	case !object.Is(f.On):
		return false
	case f.Form == Load:
		return !kind.IsCube()
	case isGather && kind.IsCube():
		return !slices.Contains(f.params, "offsets") && f.Name != "GatherRaw"
	case isGather:
		return kind.Axes() == 2
	}
	return kind != handle.Texture3D || !slices.Contains(f.params, "comparison")
}
