package bitcode

import "github.com/gpulower/gpulower/internal/ir"

// initializer is a reference to a constant, which comes after the globals.
type initializer struct {
	global *ir.Global
	value  uint64
	offset int
}

func (r *reader) tableString(start, size uint64) string {
	if start > uint64(len(r.stringTable)) || size > uint64(len(r.stringTable))-start {
		r.failf("a name lies outside the string table")
	}
	r.meter.Expand(int(size / 64))
	return r.stringTable[start : start+size]
}

// takeName removes a symbol's name from its record. Older files name symbols later.
func (r *reader) takeName() string {
	if !r.hasStringTable {
		return ""
	}
	return r.tableString(r.take(), r.take())
}

func (r *reader) freeName(name string) string {
	if r.m.Lookup(name) != nil {
		r.failf("@%s is defined twice", name)
	}
	return name
}

func (r *reader) readComdat() {
	name := r.takeName()
	kind := at(comdatKinds[:], r.take())
	if kind == "" {
		r.failf("a comdat has an unknown kind")
	}
	if !r.hasStringTable {
		name = r.text(r.takeSome(r.take()))
	}
	r.m.Comdats = append(r.m.Comdats, ir.Comdat{Name: name, Kind: kind})
}

// symbolFields says which operand of a record holds what all symbols have.
type symbolFields struct{ linkage, visibility, dllStorage, unnamedAddr, preemption, partition int }

func (r *reader) readSymbol(s *ir.Symbol, where symbolFields) {
	s.Linkage = entry(r, linkages[:], r.op(where.linkage), "linkage")
	s.UnnamedAddr = entry(r, unnamedAddrs[:], r.optional(where.unnamedAddr), "unnamed_addr")
	if !s.IsInternal() {
		s.Visibility = entry(r, visibilities[:], r.optional(where.visibility), "visibility")
		s.DLLStorage = entry(r, dllStorages[:], r.optional(where.dllStorage), "DLL storage")
	}
	implied := s.IsInternal() || s.Visibility != "" && s.Linkage != "extern_weak"
	if r.optional(where.preemption) != 0 && !implied {
		s.Preemption = "dso_local"
	}
	if size := r.optional(where.partition + 1); size != 0 {
		s.Partition = r.tableString(r.op(where.partition), size)
	}
}

func (r *reader) pointee(t *ir.Type) *ir.Type {
	if !t.IsPointer() || t.Elem == nil {
		r.failf("expected a typed pointer, found %s", t)
	}
	return t.Elem
}

func (r *reader) readVariable() {
	name := r.freeName(r.takeName())
	holds, flags := r.typeAt(r.op(0)), r.op(1)
	space := r.addressSpace(flags >> 2)
	if explicitType := flags&2 != 0; !explicitType {
		holds, space = r.pointee(holds), holds.AddrSpace
	}
	if r.onlyMetadata {
		r.values = append(r.values, r.m.Undef(r.m.PointerTo(r.member(holds), space)))
		return
	}
	g := r.m.NewGlobal(name, r.member(holds), space)
	r.readSymbol(&g.Symbol, symbolFields{linkage: 3, visibility: 6, unnamedAddr: 8, dllStorage: 10, preemption: 13, partition: 14})
	g.ReadOnly, g.Align, g.ExternallyInitialized = flags&1 != 0, r.alignment(r.op(4)), r.optional(9) != 0
	g.Section = optionalEntry(r, r.sections, r.op(5), "section")
	g.ThreadLocal = entry(r, threadModels[:], r.optional(7), "thread model")
	g.Comdat = optionalEntry(r, r.m.Comdats, r.optional(11), "comdat").Name
	g.Attrs = r.attributes(r.optional(12), 0, nil)
	if r.optional(16) != 0 || r.optional(17) != 0 {
		r.failf("the sanitizer flags or code model of @%s are not supported", name)
	}
	if value := r.op(2); value != 0 {
		r.initializers = append(r.initializers, initializer{g, value - 1, r.offset})
	}
	r.values = append(r.values, &g.Value)
}

func (r *reader) readAlias() {
	name := r.freeName(r.takeName())
	holds, space := r.typeAt(r.take()), 0
	if r.code == moduleAliasOld {
		holds, space = r.pointee(holds), holds.AddrSpace
	} else {
		space = r.addressSpace(r.take())
	}
	g := r.m.NewGlobal(name, holds, space)
	r.readSymbol(&g.Symbol, symbolFields{linkage: 1, visibility: 2, dllStorage: 3, unnamedAddr: 5, preemption: 6, partition: 7})
	g.Alias, g.ThreadLocal = true, entry(r, threadModels[:], r.optional(4), "thread model")
	r.initializers = append(r.initializers, initializer{g, r.op(0), r.offset})
	r.values = append(r.values, &g.Value)
}

func (r *reader) readFunction() {
	name := r.freeName(r.takeName())
	signature := r.typeAt(r.op(0))
	if signature.IsPointer() {
		signature = r.pointee(signature)
	}
	if signature.Kind != ir.FunctionKind {
		r.failf("a function has the type %s", signature)
	}
	if r.optional(10) != 0 || r.optional(13) != 0 || r.optional(14) != 0 {
		r.failf("the prologue, prefix or personality of a function is not supported")
	}
	if r.onlyMetadata {
		r.values = append(r.values, r.m.Undef(r.m.PointerTo(signature, 0)))
		return
	}
	f := r.m.NewFunction(name, signature)
	if space := r.addressSpace(r.optional(16)); space != 0 {
		f.Type = r.m.PointerTo(signature, space)
	}
	r.readSymbol(&f.Symbol, symbolFields{linkage: 3, visibility: 7, unnamedAddr: 9, dllStorage: 11, preemption: 15, partition: 17})
	f.Attrs, f.Align = r.attributes(r.op(4), r.op(1), signature), r.alignment(r.op(5))
	f.Section = optionalEntry(r, r.sections, r.op(6), "section")
	f.GC = optionalEntry(r, r.collectors, r.optional(8), "collector")
	f.Comdat = optionalEntry(r, r.m.Comdats, r.optional(12), "comdat").Name
	if isDeclaration := r.op(2) != 0; !isDeclaration {
		r.bodies = append(r.bodies, f)
	}
	r.values = append(r.values, &f.Value)
}

func (r *reader) setInitializers() {
	for _, init := range r.initializers {
		r.offset = init.offset
		want := init.global.ElemType
		if init.global.Alias {
			want = init.global.Type
		}
		init.global.SetInitializer(r.ofType(r.valueAt(init.value), want))
	}
}
