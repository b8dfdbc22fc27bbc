// Package intrinsic is the one table of the intrinsics that gpulower knows.
//
// A function's name is resolved to an ID once, when the function is made. The verifier
// checks its type against the row, so passes, writers and the executor switch on the ID
// and trust the operands. To add one, write its row in table.go and run go generate.
package intrinsic

//go:generate go run ./gen

import (
	"strings"
	"sync"
)

// ID names an intrinsic, whatever its overload, target or LLVM version.
type ID uint16

// Traits say what a pass may assume about a call.
type Traits uint16

// The traits. A call that is neither Pure, Reads nor Hint may have side effects.
const (
	// Pure calls depend on their operands alone.
	Pure Traits = 1 << iota
	// Reads calls depend on memory too, and change none.
	Reads
	// Elementwise calls treat each lane of their vectors on its own.
	Elementwise
	// Convergent calls work with other threads, so they must stay under the conditions that they have.
	Convergent
	// Derivative calls compare the threads of a quad, as ddx and Sample do.
	Derivative
	// Hint calls only tell an optimiser something.
	Hint
	// Debug calls carry debug info.
	Debug
	// Texture calls are read with handle.TextureAccessOf.
	Texture
)

type row struct {
	// names lack "llvm.", and "*" stands for both dx and spv. The first is the one that passes write.
	names string
	// forms has the signatures, as signature.go describes.
	forms  string
	traits Traits
}

var byName = sync.OnceValue(func() map[string]ID {
	ids := make(map[string]ID, len(table)+len(table)/4)
	for id := range table {
		for name := range strings.FieldsSeq(table[id].names) {
			ids[name] = ID(id)
		}
	}
	return ids
})

// Lookup resolves a name that has no overload suffix, such as "llvm.dx.lerp". It returns None for any other.
func Lookup(name string) ID {
	name, isLLVM := strings.CutPrefix(name, "llvm.")
	if !isLLVM {
		return None
	}
	if id := byName()[name]; id != None {
		return id
	}
	if target, rest, _ := strings.Cut(name, "."); target == "dx" || target == "spv" {
		return byName()["*."+rest]
	}
	return None
}

// LookupFunction resolves the ordinary functions that clang calls in place of an intrinsic.
func LookupFunction(name string) ID {
	switch {
	case name == "__hlsl_wave_get_lane_index":
		return WaveLaneIndex
	case strings.HasPrefix(name, "_Z20__spirv_SpecConstant"):
		return SpecConstant
	}
	return None
}

// Has reports whether the intrinsic has any of the traits.
func (id ID) Has(traits Traits) bool { return table[id].traits&traits != 0 }

// Name spells the intrinsic for DirectX IR, or else for SPIR-V's. One that a single target has keeps its name.
func (id ID) Name(directX bool) string {
	prefix := "spv."
	if directX {
		prefix = "dx."
	}
	first, _, _ := strings.Cut(table[id].names, " ")
	for name := range strings.FieldsSeq(table[id].names) {
		if rest, isShared := strings.CutPrefix(name, "*."); isShared {
			return "llvm." + prefix + rest
		}
		if strings.HasPrefix(name, prefix) {
			return "llvm." + name
		}
	}
	return "llvm." + first
}

// Unknown is the message for a call of an intrinsic that has no row.
func Unknown(name string) string {
	return "the intrinsic " + name + " is not supported; gpulower reads the IR of LLVM 3.7 to 23"
}
