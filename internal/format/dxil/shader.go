// Package dxil holds the facts of Microsoft's DXIL: its operations, and what a
// container says about a shader's stage, resources, signatures and features.
package dxil

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Model is the minor number of a shader model 6.x, and of its DXIL version 1.x.
type Model int

// NewestModel is the last shader model that this package knows.
const NewestModel Model = 8

func (m Model) String() string { return "6." + strconv.Itoa(int(m)) }

// Version is that of a validator. It picks the layout of some container parts.
type Version struct{ Major, Minor int }

// Before reports whether v is older than 1.minor. Version 0.0 asks for no validation, and counts as new.
func (v Version) Before(minor int) bool { return v.Major == 1 && v.Minor < minor }

func (v Version) String() string { return strconv.Itoa(v.Major) + "." + strconv.Itoa(v.Minor) }

// Shader is what metadata and container parts say about a module.
type Shader struct {
	Stage     shader.Stage
	Model     Model
	Validator Version
	// Native16 says that 16-bit types are exact. Otherwise they are a minimum precision.
	Native16 bool
	Flags    Flags
	// Resources are sorted by class, space and register.
	Resources []*Resource
	// ByID finds one by the ID that it has in the module's interface, while handles name it so.
	ByID map[int]*Resource
	// Symbols finds a resource by its Symbol.
	Symbols map[*ir.Value]*Resource
	// Entries has at most one member, except in a library.
	Entries []*Entry
	entryOf map[*ir.Function]*Entry
	// unknownProfile is what !dx.shaderModel has in place of a stage that is known. Stage is then Library.
	unknownProfile string
}

// EntryOf returns the entry point that f is, or nil.
func (s *Shader) EntryOf(f *ir.Function) *Entry {
	if len(s.entryOf) != len(s.Entries) {
		s.entryOf = map[*ir.Function]*Entry{}
		for _, entry := range s.Entries {
			s.entryOf[entry.Function] = entry
		}
	}
	return s.entryOf[f]
}

// Entry is an entry point.
type Entry struct {
	shader.Entry
	Inputs, Outputs, Extras Signature
	// Dependencies has, for each input component, the output components that it can affect.
	Dependencies []ComponentSet
	// PerView has the outputs that depend on SV_ViewID. It is nil unless the entry reads that.
	PerView *ComponentSet
}

// Signatures returns the three by their Part.
func (e *Entry) Signatures() [NumParts]Signature {
	return [...]Signature{e.Inputs, e.Outputs, e.Extras}
}

// ComponentSet holds components of a signature, each numbered 4*row+column.
type ComponentSet [MaxRows * 4 / 32]uint32

// Add puts a component in the set.
func (s *ComponentSet) Add(component int) { s[component/32] |= 1 << (component % 32) }

// Has reports whether a component is in the set.
func (s *ComponentSet) Has(component int) bool { return s[component/32]>>(component%32)&1 != 0 }

// Join adds all of other, and reports whether s grew.
func (s *ComponentSet) Join(other *ComponentSet) bool {
	before := *s
	for i := range s {
		s[i] |= other[i]
	}
	return *s != before
}
