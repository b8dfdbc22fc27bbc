package bitcode

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

func (r *reader) typeAt(id uint64) *ir.Type {
	t := at(r.types, id)
	if t == nil {
		r.failf("type %d is not defined", id)
	}
	return t
}

// member checks that memory can hold a t.
func (r *reader) member(t *ir.Type) *ir.Type {
	if t.Kind < ir.IntKind || t.Kind == ir.FunctionKind {
		r.failf("%s cannot be stored", t)
	}
	return t
}

// readTypes makes the named structs first, since earlier types may point to them.
func (r *reader) readTypes() {
	if len(r.types) > 0 {
		r.failf("the module has two type tables")
	}

	name, unnamed := "", 0
	r.kept.reset()
	for r.enter(); r.nextRecord(); {
		r.meter.Expand(1)
		var t *ir.Type
		switch r.code {
		case typeCount:
			continue
		case typeName:
			name = r.text(r.ops)
			continue
		case typePointer:
			r.m.TypedPointers = true
		case typeOpaque, typeNamedStruct:
			t = r.newStruct(name, &unnamed)
		}
		r.kept.add(r.record)
		r.types, r.typeNames, name = append(r.types, t), append(r.typeNames, name), ""
	}
	depths := make([]int, len(r.types))
	for i, kept := range r.kept.records {
		r.record = kept
		depth := 0
		r.types[i] = r.readType(r.types[i], r.typeNames[i], func(id uint64) *ir.Type {
			depth = max(depth, at(depths, id)+1)
			r.meter.CheckNesting(depth, diag.Pos{})
			return r.typeAt(id)
		})
		if kept.code != typeNamedStruct {
			depths[i] = depth
		}
	}
}

// newStruct numbers a struct that has no name. In the IR a name of digits is such a number, so it gets a prefix.
func (r *reader) newStruct(name string, unnamed *int) *ir.Type {
	if name == "" {
		name = strconv.Itoa(*unnamed)
		*unnamed++
	} else if ir.IsNumber(name) {
		name = "struct." + name
	}
	known := len(r.m.Structs)
	t := r.m.NamedStruct(name)
	if len(r.m.Structs) == known {
		r.failf("the type %s is defined twice", t)
	}
	return t
}

// readType makes the type of the current record. named is its struct, if it is one with a name.
func (r *reader) readType(named *ir.Type, name string, part func(id uint64) *ir.Type) *ir.Type {
	parts := func(ids []uint64, valid func(*ir.Type) *ir.Type) []*ir.Type {
		r.meter.Expand(len(ids) / 4)
		r.parts = r.parts[:0]
		for _, id := range ids {
			r.parts = append(r.parts, valid(part(id)))
		}
		return r.parts
	}
	switch m := r.m; r.code {
	case typeInt:
		if r.op(0) == 0 {
			r.failf("an integer type has no bits")
		}
		return m.IntType(r.bounded(r.op(0), 1<<23, "an integer's width"))
	case typePointer:
		elem := part(r.op(0))
		if elem.Kind != ir.FunctionKind {
			r.member(elem)
		}
		return m.TypedPointer(elem, r.addressSpace(r.optional(1)))
	case typeOpaquePointer:
		if m.TypedPointers {
			r.failf("the module has both typed and opaque pointers")
		}
		return m.OpaquePointer(r.addressSpace(r.op(0)))
	case typeArray:
		return m.ArrayOf(r.member(part(r.op(1))), r.bounded(r.op(0), 1<<62, "an array's length"))
	case typeVector:
		return r.vectorType(part(r.op(1)))
	case typeStruct:
		if packed := r.take() != 0; packed {
			return m.PackedStructOf(parts(r.ops, r.member)...)
		}
		return m.StructOf(parts(r.ops, r.member)...)
	case typeNamedStruct:
		packed := r.take() != 0
		named.SetBody(parts(r.ops, r.member), packed)
		return named
	case typeOpaque:
		return named
	case typeFunction:
		if r.onlyMetadata {
			return m.FunctionOf(ir.Void, nil, false)
		}
		variadic, result := r.take() != 0, part(r.take())
		if result != ir.Void && result != ir.Token {
			r.member(result)
		}
		return m.FunctionOf(result, parts(r.ops, r.parameter), variadic)
	case typeTarget:
		types := parts(r.takeSome(r.take()), func(t *ir.Type) *ir.Type { return t })
		ints := make([]int, len(r.ops))
		for i, n := range r.ops {
			ints[i] = r.bounded(n, 1<<32-1, "a target type's parameter")
		}
		return m.TargetType(name, types, ints)
	}
	t := at(simpleTypes[:], r.code)
	if t == nil {
		r.failf("type record %d is not supported", r.code)
	}
	return t
}

func (r *reader) parameter(t *ir.Type) *ir.Type {
	if t == ir.MetadataType || t == ir.Token {
		return t
	}
	return r.member(t)
}

func (r *reader) vectorType(elem *ir.Type) *ir.Type {
	if r.optional(2) != 0 {
		r.failf("scalable vectors are not supported")
	}
	if r.op(0) == 0 || !slices.Contains([]ir.TypeKind{ir.IntKind, ir.FloatKind, ir.PointerKind, ir.TargetKind}, elem.Kind) {
		r.failf("there is no vector of %d %s", r.op(0), elem)
	}
	return r.m.VectorOf(elem, r.bounded(r.op(0), 1<<32-1, "a vector's length"))
}
