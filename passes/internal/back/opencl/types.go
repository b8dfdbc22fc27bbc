package opencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// OpenCL's address spaces, and Intel's two kinds of global memory.
const (
	privateSpace = iota
	globalSpace
	constantSpace
	localSpace
	genericSpace
	deviceOnlySpace
	hostOnlySpace
)

var storageClasses = [...]uint32{
	privateSpace: spirv.StorageClassFunction, globalSpace: spirv.StorageClassCrossWorkgroup,
	constantSpace: spirv.StorageClassUniformConstant, localSpace: spirv.StorageClassWorkgroup, genericSpace: spirv.StorageClassGeneric,
	deviceOnlySpace: spirv.StorageClassDeviceOnlyINTEL, hostOnlySpace: spirv.StorageClassHostOnlyINTEL,
}

func (w *writer) storageClass(space int) uint32 {
	switch {
	case space >= len(storageClasses):
		w.Failf("OpenCL has no address space %d", space)
	case space == genericSpace:
		w.Require(spirv.CapabilityGenericPointer)
	case space >= deviceOnlySpace && !w.usmStorageClasses:
		space = globalSpace
	case space >= deviceOnlySpace:
		w.Extend("SPV_INTEL_usm_storage_classes")
		w.Require(spirv.CapabilityUSMStorageClassesINTEL)
	}
	return storageClasses[space]
}

func (w *writer) pointerType(space int, pointee *ir.Type) spirv.ID {
	if pointee == ir.Half {
		// A pointer to half needs no device that computes in half.
		w.Require(spirv.CapabilityFloat16Buffer)
		return w.PointerType(w.storageClass(space), w.DeclareType(spirv.OpTypeFloat, 16))
	}
	return w.PointerType(w.storageClass(space), w.Type(pointee))
}

// opaqueName returns the name of an image, sampler or event type, or "". Clang makes these
// target types; with typed pointers they are pointers to opaque structs.
func opaqueName(t *ir.Type) string {
	if t.Kind == ir.TargetKind {
		return t.Name
	}
	pointsAtOpaque := t.IsPointer() && t.Elem != nil && t.Elem.Opaque
	if pointsAtOpaque && (strings.HasPrefix(t.Elem.Name, "opencl.") || strings.HasPrefix(t.Elem.Name, "spirv.")) {
		return t.Elem.Name
	}
	return ""
}

func isAddress(t *ir.Type) bool { return t.IsPointer() && opaqueName(t) == "" }

func isSampler(t *ir.Type) bool {
	return opaqueName(t) == "spirv.Sampler" || opaqueName(t) == "opencl.sampler_t"
}

func isEvent(t *ir.Type) bool {
	return opaqueName(t) == "spirv.Event" || opaqueName(t) == "opencl.event_t"
}

// LowerType answers for all that the core does not know, or writes in another way.
func (w *writer) LowerType(t *ir.Type) spirv.ID {
	switch {
	case isAddress(t):
		return w.pointerType(t.AddrSpace, ir.I8)
	case isSampler(t):
		return w.DeclareType(spirv.OpTypeSampler)
	case isEvent(t):
		return w.DeclareType(spirv.OpTypeEvent)
	case imageOf(t) != nil:
		return w.imageType(imageOf(t))
	case isOddVector(t):
		w.Failf("SPIR-V has no type for %.80s", t)
	case t.IsVector() && t.Len > 4:
		w.Require(spirv.CapabilityVector16)
		return w.DeclareType(spirv.OpTypeVector, w.Type(t.Elem), uint32(t.Len))
	case t.Kind == ir.StructKind && !t.Opaque:
		return w.structType(t)
	}
	return 0
}

func (w *writer) structType(t *ir.Type) spirv.ID {
	fields := make([]spirv.ID, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = w.Type(field)
	}
	id := w.NewID()
	w.addLong(spirv.OpTypeStruct, spirv.OpTypeStructContinuedINTEL, append([]spirv.ID{id}, fields...))
	w.Name(id, t.Name)
	if t.Packed {
		w.Decorate(id, spirv.DecorationCPacked)
	}
	return id
}

// capabilityLongComposites is newer than the grammar that enums.go comes from.
const capabilityLongComposites = 6089

// addLong declares a struct or composite constant. The operands that its word count cannot hold go in further instructions.
func (w *writer) addLong(op, continued spirv.Op, operands []uint32) {
	if len(operands) >= spirv.MaxWords {
		w.Extend("SPV_INTEL_long_composites")
		w.Require(capabilityLongComposites)
	}
	for part := range slices.Chunk(operands, spirv.MaxWords-1) {
		w.Globals.Add(op, part...)
		op = continued
	}
}

// isStorable reports whether OpenCL lays t out as the module's data layout does.
func (w *writer) isStorable(t *ir.Type) bool {
	if missing := int(t.ID) + 1 - len(w.storable); missing > 0 {
		w.storable = append(w.storable, make([]uint8, missing)...)
	}
	if w.storable[t.ID] == 0 {
		w.storable[t.ID] = 1
		if w.hasOpenCLLayout(t) {
			w.storable[t.ID] = 2
		}
	}
	return w.storable[t.ID] == 2
}

func (w *writer) hasOpenCLLayout(t *ir.Type) bool {
	switch lane := t.Scalar(); {
	case t.Kind == ir.ArrayKind:
		return t.Len > 0 && w.isStorable(t.Elem)
	case t.Kind == ir.StructKind:
		return !t.Opaque && !slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return !w.isStorable(field) })
	case t.IsPointer():
		return w.layout.Size(t) == w.layout.Size(w.size)
	case isWord(lane) || lane == ir.Half || lane == ir.Float || lane == ir.Double:
		return !isOddVector(t) && w.layout.Align(t) == w.layout.Size(t)
	}
	return t.Kind == ir.TargetKind
}

// storageType returns t, or as many bytes if SPIR-V cannot keep t in memory.
func (w *writer) storageType(t *ir.Type) *ir.Type {
	switch size := w.layout.Size(t); {
	case w.isStorable(t):
		return t
	case size <= 1:
		return ir.I8
	default:
		return w.Module.ArrayOf(ir.I8, size)
	}
}

// basicType reads the name of a scalar or vector, such as uint4. It returns nil for any other.
func basicType(m *ir.Module, name string) *ir.Type {
	// Clang spells a base type's lanes as an attribute.
	name = strings.TrimSuffix(strings.Replace(name, " __attribute__((ext_vector_type(", "", 1), ")))")
	scalar := strings.TrimRight(name, "0123456789")
	plain := strings.TrimPrefix(strings.TrimPrefix(scalar, "atomic_"), "u")
	at := slices.Index([]string{"char", "short", "int", "long", "half", "float", "double"}, plain)
	if at < 0 {
		return nil
	}
	t := [...]*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double}[at]
	if lanes, err := strconv.ParseUint(name[len(scalar):], 10, 8); err == nil && lanes > 0 {
		return m.VectorOf(t, int(lanes))
	}
	return t
}
