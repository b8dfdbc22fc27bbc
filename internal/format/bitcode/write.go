package bitcode

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// writer numbers everything in a module, and then writes it. All constants
// stand at module level, so each is numbered and written once.
type writer struct {
	emitter
	m   *ir.Module
	ops []uint64

	// Each list of IDs is indexed by the IR's own ID, and holds one more than the number in the file.
	types       []*ir.Type
	typeIDs     []uint32
	symbols     []*ir.Value
	constants   []*ir.Value
	constantIDs []uint32
	metadata    metadataTable
	attrs       attrTable
	sections    []string

	// localIDs and blockIDs hold the numbers themselves, for the open function.
	localIDs, blockIDs []uint32
	nextID             uint32
}

// WriteDXIL returns m as the bitcode of LLVM 3.7, without the names of local
// values. It fails on anything that 3.7 cannot hold; dxprepare.Module removes that.
func WriteDXIL(m *ir.Module) []byte {
	w := &writer{m: m, typeIDs: make([]uint32, m.NumTypes()), constantIDs: make([]uint32, m.NumConstants())}
	instructions := w.number()
	w.out, w.width = append(make([]byte, 0, 2048+12*instructions), magic...), 2
	w.enter(blockModule)
	w.record(moduleVersion, 1)
	w.writeAttributes()
	w.writeTypes()
	w.writeText(moduleTriple, m.Triple)
	w.writeText(moduleDataLayout, m.DataLayout)
	w.writeText(moduleAsm, strings.Join(m.Asm, "\n"))
	w.writeSymbols()
	w.writeConstants()
	w.writeMetadata()
	w.writeNames()
	for _, f := range m.Definitions() {
		w.writeBody(f)
	}
	w.leave()
	return w.out
}

// lacks stops at a value that needs something newer than LLVM 3.7.
func lacks(v *ir.Value, what string) { ir.Failf(v, "DXIL's bitcode (LLVM 3.7) has no %s", what) }

// emit writes a record whose operands were appended to w.ops[:0], and keeps their memory.
func (w *writer) emit(code uint64, ops []uint64) {
	w.record(code, ops...)
	w.ops = ops
}

func (w *writer) writeText(code uint64, s string) {
	if s != "" {
		w.emit(code, appendText(w.ops[:0], s))
	}
}

// number fills the tables, and returns how many instructions there are.
func (w *writer) number() (instructions int) {
	for _, g := range w.m.Globals() {
		w.numberSymbol(&g.Value, &g.Symbol)
	}
	for _, f := range w.m.Functions() {
		w.numberSymbol(&f.Value, &f.Symbol)
	}
	for _, g := range w.m.Globals() {
		if value := g.Initializer(); value != nil {
			w.numberConstant(value, &g.Value)
		}
	}
	for _, named := range w.m.NamedMetadata {
		for _, node := range named.Nodes {
			w.numberMetadata(node, new(ir.Value))
		}
	}
	for _, f := range w.m.Functions() {
		w.numberAttributes(&f.Value)
		w.numberAttachments(&f.Value)
		for b := f.Entry(); b != nil; b = b.NextBlock() {
			for v := b.First(); v != nil; v = v.Next() {
				w.numberInstruction(v)
				instructions++
			}
		}
	}
	return instructions
}

func (w *writer) numberSymbol(v *ir.Value, s *ir.Symbol) {
	switch f := v.AsFunction(); {
	case s.UnnamedAddr == "local_unnamed_addr":
		lacks(v, s.UnnamedAddr)
	case s.Preemption == "dso_local":
		lacks(v, s.Preemption)
	case s.Partition != "":
		lacks(v, "partitions")
	case f != nil && (f.GC != "" || v.Type.AddrSpace != 0):
		lacks(v, "collector or address space for a function")
	case (f == nil && v.Attrs.Function() != nil) || (f == nil || f.IsDeclaration()) && len(v.Attached) > 0:
		lacks(v, "attributes on a variable, nor metadata on a variable or declaration")
	case s.Section != "" && !slices.Contains(w.sections, s.Section):
		w.sections = append(w.sections, s.Section)
	}
	w.numberType(v.Type, v)
	w.symbols = append(w.symbols, v)
	w.constantIDs[v.ID] = uint32(len(w.symbols))
}

func (w *writer) numberInstruction(v *ir.Value) {
	if w.typeIDs[v.Type.ID] == 0 {
		w.numberType(v.Type, v)
	}
	for i := range v.NumOperands() {
		if operand := v.Operand(i); operand.IsConstant() && w.constantIDs[operand.ID] == 0 {
			w.numberConstant(operand, v)
		}
	}
	switch {
	case v.DebugRecords() != nil:
		lacks(v, "debug records")
	case v.Op == ir.OpCall && v.Attrs != nil:
		w.numberAttributes(v)
	case v.Op == ir.OpAlloca && v.NumOperands() == 0:
		w.numberConstant(w.allocaCount(v), v)
	}
	if v.Attached != nil {
		w.numberAttachments(v)
	}
}

// code returns the number of a keyword in its table. Of two numbers, the later is the current one.
func code(v *ir.Value, table []string, keyword string) uint64 {
	for i, name := range slices.Backward(table) {
		if name == keyword && keyword != "" {
			return uint64(i)
		}
	}
	if keyword != "" {
		lacks(v, keyword)
	}
	return 0
}

func linkageCode(v *ir.Value, linkage string) uint64 {
	if linkage == "private" { // its later numbers are obsolete
		return uint64(slices.Index(linkages[:], linkage))
	}
	return code(v, linkages[:], linkage)
}

func conventionCode(v *ir.Value) uint64 {
	name := v.Attrs.Convention()
	if digits, ok := strings.CutPrefix(name, "cc "); ok {
		if n, err := strconv.ParseUint(digits, 10, 10); err == nil {
			return n
		}
	}
	return code(v, conventions[:], name)
}

func alignCode(v *ir.Value) uint64 {
	if v.Align > 1<<29 {
		lacks(v, "alignment this large")
	}
	return uint64(bits.Len(uint(v.Align)))
}

func (w *writer) writeSymbols() {
	comdats := map[string]uint64{}
	for i, comdat := range w.m.Comdats {
		comdats[comdat.Name] = uint64(i + 1)
		w.emit(moduleComdat, appendText(append(w.ops[:0], code(new(ir.Value), comdatKinds[:], comdat.Kind), uint64(len(comdat.Name))), comdat.Name))
	}
	for _, section := range w.sections {
		w.writeText(moduleSection, section)
	}
	for _, v := range w.symbols {
		if g := v.AsGlobal(); g != nil {
			w.writeSymbol(v, &g.Symbol, comdats)
		} else {
			w.writeSymbol(v, &v.AsFunction().Symbol, comdats)
		}
	}
}

func (w *writer) writeSymbol(v *ir.Value, s *ir.Symbol, comdats map[string]uint64) {
	linkage, visibility, dll := linkageCode(v, s.Linkage), code(v, visibilities[:], s.Visibility), code(v, dllStorages[:], s.DLLStorage)
	section, unnamed, comdat := uint64(slices.Index(w.sections, s.Section)+1), bit(s.UnnamedAddr != ""), comdats[s.Comdat]
	g := v.AsGlobal()
	if g == nil {
		w.record(moduleFunction, w.typeID(v.ElemType), conventionCode(v), bit(v.AsFunction().IsDeclaration()), linkage,
			w.attrs.listIDs[v.Attrs], alignCode(v), section, visibility, 0, unnamed, 0, dll, comdat, 0, 0)
		return
	}
	var value uint64
	if g.Initializer() != nil {
		value = w.constantID(g.Initializer()) + 1
	}
	if model := code(v, threadModels[:], g.ThreadLocal); g.Alias {
		w.record(moduleAliasOld, w.typeID(v.Type), value-1, linkage, visibility, dll, model, unnamed)
	} else {
		w.record(moduleVariable, w.typeID(v.ElemType), uint64(v.Type.AddrSpace)<<2|2|bit(g.ReadOnly), value, linkage,
			alignCode(v), section, visibility, model, unnamed, bit(g.ExternallyInitialized), dll, comdat)
	}
}

func (w *writer) writeNames() {
	w.enter(blockNames)
	for i, v := range w.symbols {
		if v.Name != "" {
			w.emit(nameOfValue, appendText(append(w.ops[:0], uint64(i)), v.Name))
		}
	}
	w.leave()
}
