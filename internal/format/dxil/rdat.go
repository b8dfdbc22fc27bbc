package dxil

import (
	"encoding/binary"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// RuntimePart returns the contents of RDAT, which tells the runtime and the linker
// what a finished library holds. flagsOf gives the flags of one function.
func (s *Shader) RuntimePart(m *ir.Module, flagsOf func(*ir.Function) Flags) []byte {
	t := runtimeTables{Shader: s, stringAt: map[string]int{}, listAt: map[string]int{}, resourceAt: map[*Resource]int{}}
	t.text("")
	for _, class := range ListingOrder {
		for _, r := range s.Resources {
			if r.Class == class {
				t.addResource(r)
			}
		}
	}
	for _, f := range m.Functions() {
		if f.IsDeclaration() && f.Intrinsic == "" && f.HasUses() {
			t.text(f.Name)
		}
	}
	for _, f := range m.Definitions() {
		t.addFunction(f, flagsOf(f))
	}
	return t.bytes()
}

// The sizes of the records in RDAT's tables, for validator 1.8.
const resourceRecordSize, functionRecordSize = 32, 52

// runtimeTables holds the sections of RDAT. Strings and lists are stored once each.
type runtimeTables struct {
	*Shader
	strings, resources, functions, lists []byte
	stringAt, listAt                     map[string]int
	resourceAt                           map[*Resource]int
}

func (t *runtimeTables) text(s string) int {
	if _, known := t.stringAt[s]; !known {
		t.stringAt[s] = len(t.strings)
		t.strings = append(append(t.strings, s...), 0)
	}
	return t.stringAt[s]
}

// list stores a set of numbers, and returns its offset in words, or -1 if it is empty.
func (t *runtimeTables) list(numbers []int) int {
	if len(numbers) == 0 {
		return -1
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	encoded := string(AppendWords(AppendWords(nil, len(numbers)), numbers...))
	if _, known := t.listAt[encoded]; !known {
		t.listAt[encoded] = len(t.lists) / 4
		t.lists = append(t.lists, encoded...)
	}
	return t.listAt[encoded]
}

func (t *runtimeTables) addResource(r *Resource) {
	t.resourceAt[r] = len(t.resourceAt)
	t.resources = AppendWords(t.resources, int(r.Class), int(r.Type.Kind), r.ID, int(r.Space), int(r.First), int(r.Last()),
		t.text(r.Name), bit(r.HasCounter)<<1|bit(r.Type.ROV)<<2|bit(r.Atomic64)<<4)
}

func (t *runtimeTables) addFunction(f *ir.Function, flags Flags) {
	needs := t.demandsOf(f)
	entry := t.EntryOf(f)
	if entry == nil {
		entry = &Entry{Entry: shader.Entry{Stage: shader.Library}}
	} else {
		needs.stages &= 1 << entry.Stage
	}
	const none, usesDerivatives, requiresGroup = -1, 40, 41
	features := flags.featureBits() | uint64(bit(needs.derivatives))<<usesDerivatives | uint64(bit(needs.group))<<requiresGroup
	name, wave := t.text(f.Name), entry.Wave
	t.functions = AppendWords(t.functions, name, name, t.list(needs.resources), t.list(needs.callees), int(entry.Stage), 0, 0)
	t.functions = AppendWords(binary.LittleEndian.AppendUint64(t.functions, features),
		int(needs.stages), int(entry.Stage)<<16|6<<4|int(needs.firstModel(entry, flags)), wave.Min|max(wave.Min, wave.Max)<<8, none)
}

// demands is what the code of a function asks of the shaders that it is linked into.
type demands struct {
	// resources are indices into the resource table, and callees offsets into the strings.
	resources, callees []int
	// stages are those that can run it.
	stages             shader.Stages
	model              Model
	derivatives, group bool
}

// nodeStage is the bit that RDAT has for work graphs, whose shaders have thread groups.
const nodeStage shader.Stages = 1 << 15

func (t *runtimeTables) demandsOf(f *ir.Function) demands {
	d := demands{stages: anyStage | nodeStage}
	for v := range f.Instructions() {
		if op := Called(v); op != nil {
			d.addOperation(op, v)
			if op.Code == CreateHandleForLib {
				d.resources = append(d.resources, t.resourceAt[t.ResourceOf(v)])
			}
		} else if callee := v.CalledFunction(); callee != nil {
			d.callees = append(d.callees, t.text(callee.Name))
		} else {
			for _, operand := range v.Operands() {
				d.group = d.group || operand.Type.AddrSpace == ir.GroupSharedSpace
			}
		}
	}
	return d
}

func (d *demands) addOperation(op *Op, call *ir.Value) {
	switch {
	case op.Traits&Derivative != 0:
		d.stages &= op.Stages | nodeStage
		d.derivatives = true
	case op.Code == Barrier && SynchronizesGroup(call):
		d.stages &= withGroups | nodeStage | 1<<shader.Library
		d.group = true
	}
	switch op.Code {
	case RawBufferLoad, RawBufferStore, CreateHandleForLib, AnnotateHandle:
		// The linker translates these for older models.
	case AtomicBinOp, AtomicCompareExchange:
		if call.Type == ir.I64 {
			d.model = max(d.model, 6)
		}
	default:
		d.model = max(d.model, op.Model)
	}
}

func (d *demands) firstModel(entry *Entry, flags Flags) Model {
	const native16 = LowPrecisionPresent | UseNativeLowPrecision
	switch {
	case entry.Wave.Max != 0:
		return 8
	case entry.Wave.Min != 0 || flags&Atomic64OnGroupShared != 0:
		return max(d.model, 6)
	case d.derivatives && entry.Stage.HasThreadGroups():
		return max(d.model, derivativesInGroups)
	case flags&ShadingRate != 0:
		return max(d.model, 4)
	case flags&native16 == native16:
		return max(d.model, 2)
	}
	return d.model
}

func (t *runtimeTables) bytes() []byte {
	const version, stringsKind, listsKind, resourcesKind, functionsKind = 0x10, 1, 2, 3, 4
	var offsets []int
	var body []byte
	add := func(kind, recordSize int, data []byte) {
		if len(data) == 0 {
			return
		}
		if recordSize > 0 {
			data = append(AppendWords(nil, len(data)/recordSize, recordSize), data...)
		}
		offsets = append(offsets, len(body))
		body = append(AppendWords(body, kind, len(data)), data...)
	}
	add(stringsKind, 0, padToWord(t.strings))
	add(resourcesKind, resourceRecordSize, t.resources)
	add(functionsKind, functionRecordSize, t.functions)
	add(listsKind, 0, t.lists)
	out := AppendWords(nil, version, len(offsets))
	for _, offset := range offsets {
		out = AppendWords(out, 4*(2+len(offsets))+offset)
	}
	return append(out, body...)
}
