package directx

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// translateMetadata is dxil-translate-metadata. It says in DXIL's metadata what
// the triple, attributes and binding calls say, and drops the metadata that DXIL lacks.
//
//	define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1"
//
//	!dx.entryPoints = !{!{ptr @main, !"main", null, null, !{i32 4, !{i32 8, i32 1, i32 1}}}}
func translateMetadata(c *pass.Context) {
	m := c.Module
	s := keep(c)
	m.NamedMetadata = slices.DeleteFunc(slices.Clone(m.NamedMetadata), func(named *ir.NamedMetadata) bool {
		switch named.Name {
		case "llvm.ident", "llvm.module.flags", "dx.rootsignatures":
			return false
		}
		return !strings.HasPrefix(named.Name, "llvm.dbg.")
	})
	s.writeMetadata(m)
	for _, f := range m.Definitions() {
		translateAttachments(f)
	}
}

// metadataWriter builds the nodes that describe a shader.
type metadataWriter struct {
	*description
	m *ir.Module
}

func (s *description) writeMetadata(m *ir.Module) {
	w := metadataWriter{s, m}
	m.SetNamed("dx.version", w.numbers(1, int(s.Model)))
	m.SetNamed("dx.valver", w.numbers(s.Validator.Major, s.Validator.Minor))
	m.SetNamed("dx.shaderModel", m.MDTuple(m.MDString(s.Stage.Profile()), m.MDInt(6), m.MDInt(int(s.Model))))
	s.writeTexelTypes(m)
	shader.Of(m).Variables = s.Variables(m)
	resources := w.resources()
	if resources != nil {
		m.SetNamed("dx.resources", resources)
	}
	var flags []*ir.Metadata
	if s.Flags != 0 {
		flags = append(flags, m.MDInt(dxil.TagFlags), w.sized(ir.I64, int(s.Flags)))
	}
	if s.Stage != shader.Library {
		entry := s.soleEntry()
		if len(entry.Dependencies)+entry.Outputs.Components() > 0 {
			m.SetNamed("dx.viewIdState", w.dependencies(entry))
		}
		m.SetNamed("dx.entryPoints", w.entry(entry, resources, flags))
		return
	}
	entries := []*ir.Metadata{m.MDTuple(nil, m.MDString(""), nil, resources, w.list(flags))}
	for _, entry := range s.Entries {
		entries = append(entries, w.entry(entry, nil, []*ir.Metadata{m.MDInt(dxil.TagStage), m.MDInt(int(entry.Stage))}))
	}
	m.SetNamed("dx.entryPoints", entries...)
}

func (w metadataWriter) sized(t *ir.Type, n int) *ir.Metadata {
	return w.m.MDValue(w.m.Int(t, int64(n)))
}

func (w metadataWriter) truth(set bool) *ir.Metadata { return w.m.MDValue(w.m.Bool(set)) }

func (w metadataWriter) numbers(values ...int) *ir.Metadata {
	ops := make([]*ir.Metadata, len(values))
	for i, n := range values {
		ops[i] = w.m.MDInt(n)
	}
	return w.list(ops)
}

// list makes a tuple, or null if it would be empty.
func (w metadataWriter) list(ops []*ir.Metadata) *ir.Metadata {
	if len(ops) == 0 {
		return nil
	}
	return w.m.MDTuple(ops...)
}

func (w metadataWriter) entry(entry *dxil.Entry, resources *ir.Metadata, properties []*ir.Metadata) *ir.Metadata {
	m, f := w.m, entry.Function
	if entry.Stage.HasThreadGroups() {
		properties = append(properties, m.MDInt(dxil.TagThreads), w.numbers(entry.Threads[:]...))
	}
	wave := entry.Wave
	switch {
	case wave == shader.WaveSize{}:
	case w.Model < 6:
		ir.Failf(&f.Value, "a wave size needs shader model 6.6, not %s", w.Model)
	case w.Model >= 8:
		properties = append(properties, m.MDInt(dxil.TagWaveRange), w.numbers(wave.Min, wave.Max, wave.Preferred))
	case wave.Max != 0 || wave.Preferred != 0:
		ir.Failf(&f.Value, "a range of wave sizes needs shader model 6.8, not %s", w.Model)
	default:
		properties = append(properties, m.MDInt(dxil.TagWaveSize), w.numbers(wave.Min))
	}
	var signatures *ir.Metadata
	if len(entry.Inputs)+len(entry.Outputs) > 0 {
		signatures = m.MDTuple(w.signature(entry.Inputs), w.signature(entry.Outputs), nil)
	}
	return m.MDTuple(m.MDValue(&f.Value), m.MDString(f.Name), signatures, resources, w.list(properties))
}

func (w metadataWriter) signature(signature dxil.Signature) *ir.Metadata {
	m := w.m
	var elements []*ir.Metadata
	for id, e := range signature {
		var extra *ir.Metadata
		if e.Used != 0 {
			extra = w.numbers(dxil.TagUsedColumns, int(e.Used))
		}
		elements = append(elements, m.MDTuple(
			m.MDInt(id), m.MDString(e.Name), w.sized(ir.I8, int(e.Component)), w.sized(ir.I8, e.Semantic.Kind),
			w.numbers(e.Indices()...), w.sized(ir.I8, int(e.Interpolation)),
			m.MDInt(e.Rows), w.sized(ir.I8, e.Columns), m.MDInt(e.Row), w.sized(ir.I8, e.Column), extra))
	}
	return w.list(elements)
}

func (w metadataWriter) dependencies(entry *dxil.Entry) *ir.Metadata {
	m := w.m
	words := []*ir.Value{m.I32(len(entry.Dependencies)), m.I32(entry.Outputs.Components())}
	sets := slices.Clone(entry.PerViewWords())
	for input := range entry.Dependencies {
		sets = append(sets, entry.Affected(input)...)
	}
	for _, word := range sets {
		words = append(words, m.I32(int(word)))
	}
	return m.MDTuple(m.MDValue(m.Aggregate(m.ArrayOf(ir.I32, len(words)), words)))
}

func (w metadataWriter) resources() *ir.Metadata {
	if len(w.Resources) == 0 {
		return nil
	}
	var classes [handle.Sampler + 1][]*ir.Metadata
	for _, r := range w.Resources {
		classes[r.Class] = append(classes[r.Class], w.resource(r))
	}
	var lists []*ir.Metadata
	for _, class := range classes {
		lists = append(lists, w.list(class))
	}
	return w.m.MDTuple(lists...)
}

func (w metadataWriter) resource(r *dxil.Resource) *ir.Metadata {
	m := w.m
	symbol := m.Undef(m.PointerTo(symbolType(m, r), 0))
	if r.Symbol != nil {
		symbol = &r.Symbol.Value
	}
	fields := []*ir.Metadata{
		m.MDInt(r.ID), m.MDValue(symbol), m.MDString(r.Name),
		m.MDInt(int(r.Space)), m.MDInt(int(r.First)), m.MDInt(int(r.Count)),
	}
	kind := m.MDInt(int(r.Type.Kind))
	switch r.Class {
	case handle.SRV:
		const samples = 0
		fields = append(fields, kind, m.MDInt(samples))
	case handle.UAV:
		fields = append(fields, kind, w.truth(r.Type.Coherent), w.truth(r.HasCounter), w.truth(r.Type.ROV))
	case handle.CBV:
		fields = append(fields, m.MDInt(r.Size))
	case handle.Sampler:
		fields = append(fields, m.MDInt(int(m.Bool(r.Type.Comparison).Bits)))
	}
	var extra []int
	if r.IsTyped() || r.Type.Kind == handle.TBuffer {
		extra = append(extra, dxil.TagComponent, int(r.Component))
	} else if r.Type.Kind == handle.StructuredBuffer {
		extra = append(extra, dxil.TagStride, r.Size)
	}
	if r.Atomic64 {
		extra = append(extra, dxil.TagAtomic64, 1)
	}
	return m.MDTuple(append(fields, w.numbers(extra...))...)
}

// symbolType stands for the HLSL type of a resource. The validator reads the
// lanes of a typed resource from it, and of any other only that it is a struct.
func symbolType(m *ir.Module, r *dxil.Resource) *ir.Type {
	name, holds := "class."+r.Type.Name(), ir.I32
	if r.IsTyped() {
		name, holds = ir.Mangle(name, r.Type.Elem), r.Type.Elem
	}
	t := m.DefineStruct(name, []*ir.Type{holds}, false)
	switch r.Count {
	case 1:
		return t
	case dxil.Unbounded:
		return m.ArrayOf(t, 0)
	}
	return m.ArrayOf(t, int(r.Count))
}
