package dxil

import (
	"cmp"
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// The tags in lists of extra properties.
const (
	// Of an entry point.
	TagFlags         = 0
	TagGeometry      = 1
	TagDomain        = 2
	TagThreads       = 4
	TagPayload       = 6
	TagAttributes    = 7
	TagMesh          = 9
	TagAmplification = 10
	TagHull          = 3
	TagStage         = 8
	TagWaveSize      = 11
	TagWaveRange     = 23
	// Of a resource.
	TagComponent = 0
	TagStride    = 1
	TagAtomic64  = 3
	// Of a signature's element.
	TagStream      = 0
	TagUsedColumns = 3
)

// Tagged returns the value of a tag in a list of tags and values, or nil.
func Tagged(list *ir.Metadata, tag int) *ir.Metadata {
	const mostTags = 32
	for i := 0; i < min(list.Len(), 2*mostTags); i += 2 {
		if n, ok := list.At(i).Int(); ok && int(n) == tag {
			return list.At(i + 1)
		}
	}
	return nil
}

// Number reads an integer as unsigned. Anything else is 0.
func Number(md *ir.Metadata) int {
	n, _ := md.Int()
	return int(uint32(n))
}

// ReadShader reads the metadata of DXIL. It never fails: what is missing or malformed reads as zero.
func ReadShader(m *ir.Module) *Shader {
	s := ReadEntries(m)
	s.Resources = ReadResources(m)
	return s
}

// ReadEntries is ReadShader less the Resources.
func ReadEntries(m *ir.Module) *Shader {
	model, validator := firstOf(m, "dx.shaderModel"), firstOf(m, "dx.valver")
	s := &Shader{Model: ReadModel(m), Validator: Version{Number(validator.At(0)), Number(validator.At(1))}}
	profile := model.At(0).Str()
	stage, known := shader.ParseProfile(profile)
	s.Stage = stage
	if !known {
		s.Stage, s.unknownProfile = shader.Library, profile
	}
	for _, node := range m.Named("dx.entryPoints") {
		if flags, ok := Tagged(node.At(4), TagFlags).Int(); ok {
			s.Flags |= Flags(flags)
		}
		if v := node.At(0).Value(); v != nil && v.AsFunction() != nil {
			s.Entries = append(s.Entries, s.readEntry(v.AsFunction(), node))
		}
	}
	s.Native16 = s.Flags&UseNativeLowPrecision != 0
	return s
}

// ReadModel reads only the Model of ReadShader.
func ReadModel(m *ir.Module) Model { return Model(Number(firstOf(m, "dx.shaderModel").At(2))) }

func firstOf(m *ir.Module, name string) *ir.Metadata {
	if nodes := m.Named(name); len(nodes) > 0 {
		return nodes[0]
	}
	return nil
}

// ReadResources reads only the Resources of ReadShader.
func ReadResources(m *ir.Module) (resources []*Resource) {
	classes := firstOf(m, "dx.resources")
	for class := handle.SRV; class <= handle.Sampler; class++ {
		records := classes.At(int(class))
		for i := range records.Len() {
			resources = append(resources, readResource(m, class, records.At(i)))
		}
	}
	allotRegisters(m, resources)
	return resources
}

func (s *Shader) readEntry(f *ir.Function, node *ir.Metadata) *Entry {
	properties := node.At(4)
	e := &Entry{Entry: shader.Entry{Function: f, Stage: s.Stage, EarlyDepth: s.Flags&EarlyDepthStencil != 0}}
	e.ReadModes()
	e.QuadsInRows = s.Stage.HasThreadGroups() && s.Model < 6
	if stage := Tagged(properties, TagStage); stage != nil && Number(stage) < int(shader.NumStages) {
		e.Stage = shader.Stage(Number(stage))
	} else if stage != nil {
		e.Fault = "this is a node shader; work graphs are not supported, but all other stages can be written as SPIR-V"
	}
	e.readShape(properties)
	threads := cmp.Or(Tagged(properties, TagThreads), Tagged(properties, TagMesh).At(0), Tagged(properties, TagAmplification).At(0))
	for axis := range e.Threads {
		e.Threads[axis] = Number(threads.At(axis)) & math.MaxInt32
	}
	wave := cmp.Or(Tagged(properties, TagWaveRange), Tagged(properties, TagWaveSize))
	e.Wave = shader.WaveSize{Min: Number(wave.At(0)) & 0xFFFF, Max: Number(wave.At(1)) & 0xFFFF, Preferred: Number(wave.At(2)) & 0xFFFF}
	e.Inputs, e.Outputs = readSignature(f.Module, node.At(2).At(0)), readSignature(f.Module, node.At(2).At(1))
	e.Extras = readSignature(f.Module, node.At(2).At(2))
	return e
}

func readSignature(m *ir.Module, list *ir.Metadata) Signature {
	const name, component, kind, indices, interpolation, rows, columns, row, column, extra = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
	m.Meter.Expand(list.Len())
	signature := make(Signature, list.Len())
	elements := make([]Element, list.Len())
	for i := range signature {
		node, e := list.At(i), &elements[i]
		*e = Element{
			Name: node.At(name).Str(), Index: Number(node.At(indices).At(0)), Semantic: semanticOfKind(Number(node.At(kind))),
			Component: Component(Number(node.At(component))), Interpolation: Interpolation(Number(node.At(interpolation)) & 7),
			Row: int(int32(Number(node.At(row)))), Column: int(int32(Number(node.At(column)))),
			Used:   uint8(Number(Tagged(node.At(extra), TagUsedColumns))),
			Stream: Number(Tagged(node.At(extra), TagStream)) % shader.MostStreams,
		}
		e.Shape = Shape{e.Component.Scalar(), Number(node.At(rows)), Number(node.At(columns))}
		signature[i] = e
	}
	return signature
}

func semanticOfKind(kind int) *Semantic {
	for i := range semantics {
		if semantics[i].Kind == kind {
			return &semantics[i]
		}
	}
	return &Semantic{Kind: kind}
}

func readResource(m *ir.Module, class handle.Class, record *ir.Metadata) *Resource {
	// The fields of a record. What detail is depends on the class.
	const id, symbol, name, space, register, count, detail, coherent, counter, isROV = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
	field := func(i int) int { return Number(record.At(i)) }
	r := &Resource{
		Range: Range{class, uint32(field(space)), uint32(field(register)), uint32(field(count))},
		ID:    field(id), Name: record.At(name).Str(), Type: handle.Type{Class: class},
	}
	if v := record.At(symbol).Value(); v != nil {
		r.Declared, r.Symbol = v.Type.Elem, v.AsGlobal()
		if v.Op == ir.OpBitCast {
			r.Symbol = v.Operand(0).AsGlobal()
		}
	}
	for r.Declared != nil && r.Declared.Kind == ir.ArrayKind {
		r.Declared = r.Declared.Elem
	}
	tags := record.At(record.Len() - 1)
	switch {
	case class == handle.CBV:
		r.Type.Kind, r.Size = handle.CBuffer, field(detail)
	case class == handle.Sampler:
		r.Type.Kind, r.Type.Comparison = handle.SamplerState, field(detail) == 1
	case field(detail) < int(handle.NumKinds):
		r.Type.Kind = handle.Kind(field(detail))
		r.Size = Number(Tagged(tags, TagStride))
		r.Atomic64 = Number(Tagged(tags, TagAtomic64)) != 0
		if class == handle.UAV {
			r.Type.Coherent, r.HasCounter, r.Type.ROV = field(coherent) != 0, field(counter) != 0, field(isROV) != 0
		}
		if r.Type.Kind.IsTyped() {
			r.SetTexel(m, Component(Number(Tagged(tags, TagComponent))), r.declaredLanes())
		}
	}
	return r
}

// DeclaredElement returns the first field of Declared, which is the T of a Buffer<T>, or nil.
func (r *Resource) DeclaredElement() *ir.Type {
	if r.Declared == nil || r.Declared.Kind != ir.StructKind || len(r.Declared.Fields) == 0 {
		return nil
	}
	return r.Declared.Fields[0]
}

// declaredLanes counts the channels of a typed resource, where a 64-bit number takes two.
func (r *Resource) declaredLanes() int {
	texel := r.DeclaredElement()
	if texel == nil || texel.Scalar().Bits == 0 {
		return 4
	}
	return texel.Lanes() * max(texel.Scalar().Bits/32, 1)
}

// SetTexel describes the elements of a typed resource.
func (r *Resource) SetTexel(m *ir.Module, component Component, lanes int) {
	r.Component, r.Lanes, r.Type.Signed = component, min(max(lanes, 1), 4), component.IsSigned()
	r.Type.Norm = component.Normalization()
	r.Type.Elem = cmp.Or(component.Scalar(), ir.I32)
	if r.Lanes > 1 {
		r.Type.Elem = m.VectorOf(r.Type.Elem, r.Lanes)
	}
	r.Size = r.Lanes * r.Type.Elem.Scalar().Bits / 8
}

// FromProperties is the reverse of Resource.Properties.
func FromProperties(m *ir.Module, basic, detail uint32) *Resource {
	has := func(bit int) bool { return basic>>bit&1 != 0 }
	r := &Resource{Type: handle.Type{Kind: handle.Kind(basic), ROV: has(13), Coherent: has(14)}, Size: int(detail)}
	kind := r.Type.Kind
	switch {
	case kind >= handle.NumKinds:
		r.Type.Kind = handle.Invalid
	case kind == handle.CBuffer:
		r.Class = handle.CBV
	case kind == handle.SamplerState:
		r.Class, r.Type.Comparison = handle.Sampler, has(15)
	case has(12):
		r.Class, r.HasCounter = handle.UAV, has(15)
	}
	r.Type.Class = r.Class
	if r.Type.Kind.IsTyped() {
		r.SetTexel(m, Component(detail), int(uint8(detail>>8)))
	}
	return r
}
