package bitcode

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// entered marks a named struct whose fields are being numbered.
const entered = ^uint32(0)

func (w *writer) typeID(t *ir.Type) uint64 { return uint64(w.typeIDs[t.ID] - 1) }

func (w *writer) numberType(t *ir.Type, user *ir.Value) { w.numberTypeAt(t, user, 0) }

// numberTypeAt numbers a type after its parts. Only a pointer back to a named struct refers forward.
func (w *writer) numberTypeAt(t *ir.Type, user *ir.Value, depth int) {
	if w.typeIDs[t.ID] != 0 {
		return
	}
	w.m.Meter.CheckNesting(depth, diag.Pos{})
	if t.Kind == ir.TargetKind || t == ir.Token || t == ir.BFloat || t.IsPointer() && t.Elem == nil {
		lacks(user, "type "+t.String())
	}
	if t.Name != "" {
		w.typeIDs[t.ID] = entered
	}
	if t.Elem != nil {
		w.numberTypeAt(t.Elem, user, depth+1)
	}
	for _, field := range t.Fields {
		w.numberTypeAt(field, user, depth+1)
	}
	if t.Name != "" || w.typeIDs[t.ID] == 0 {
		w.types = append(w.types, t)
		w.typeIDs[t.ID] = uint32(len(w.types))
	}
}

func (w *writer) writeTypes() {
	w.enter(blockTypes)
	w.record(typeCount, uint64(len(w.types)))
	for _, t := range w.types {
		switch t.Kind {
		case ir.IntKind:
			w.record(typeInt, uint64(t.Bits))
		case ir.PointerKind:
			w.record(typePointer, w.typeID(t.Elem), uint64(t.AddrSpace))
		case ir.ArrayKind:
			w.record(typeArray, uint64(t.Len), w.typeID(t.Elem))
		case ir.VectorKind:
			w.record(typeVector, uint64(t.Len), w.typeID(t.Elem))
		case ir.FunctionKind:
			w.writeFields(typeFunction, t, bit(t.Variadic), w.typeID(t.Elem))
		case ir.StructKind:
			w.writeStruct(t)
		default:
			w.record(uint64(slices.Index(simpleTypes[:], t)))
		}
	}
	w.leave()
}

func (w *writer) writeStruct(t *ir.Type) {
	if !ir.IsNumber(t.Name) {
		w.writeText(typeName, t.Name)
	}
	switch {
	case t.Name == "":
		w.writeFields(typeStruct, t, bit(t.Packed))
	case t.Opaque:
		w.record(typeOpaque, 0)
	default:
		w.writeFields(typeNamedStruct, t, bit(t.Packed))
	}
}

func (w *writer) writeFields(code uint64, t *ir.Type, first ...uint64) {
	ops := append(w.ops[:0], first...)
	for _, field := range t.Fields {
		ops = append(ops, w.typeID(field))
	}
	w.emit(code, ops)
}
