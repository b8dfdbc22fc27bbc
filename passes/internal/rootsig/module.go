package rootsig

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// The names of the metadata in which clang describes root signatures, and in which DXC keeps the RTS0 part of a bare module.
const (
	DescribedKey  = "dx.rootsignatures"
	SerializedKey = "dx.rootSignature"
)

// Part returns the RTS0 part of a module's one entry point, or of its ray-tracing shaders. It is "" if there is none.
func Part(m *ir.Module) string {
	owned := shader.Of(m)
	if !HasOne(owned) {
		return ""
	}
	for _, s := range Read(m) {
		if s.Entry == owned.Entries[0].Function {
			s.Check()
			return string(s.Bytes())
		}
	}
	for _, node := range m.Named(SerializedKey) {
		bytes := node.At(0).Value()
		if bytes != nil && bytes.Op == ir.OpString {
			return bytes.Bytes()
		}
	}
	return owned.RootSignature
}

// HasOne reports whether one root signature serves all entry points.
func HasOne(owned *shader.Interface) bool {
	return len(owned.Entries) == 1 || slices.ContainsFunc(owned.Entries, func(e *shader.Entry) bool { return e.Stage.TracesRays() })
}

// LocalOf returns the local root signature of an entry point, or nil.
func LocalOf(entry *shader.Entry) *Signature {
	if entry.LocalRootSignature == "" {
		return nil
	}
	entry.Function.Module.Meter.Search(len(entry.LocalRootSignature))
	s, ok := Parse([]byte(entry.LocalRootSignature))
	if !ok {
		ir.Failf(&entry.Function.Value, "the local root signature of %s cannot be read", entry.Name())
	}
	s.Entry = entry.Function
	s.Check()
	return s
}

// RecordOffsets returns where each parameter of a local root signature lies in a shader record, behind the shader's identifier.
func (s *Signature) RecordOffsets() []int {
	offsets, end := make([]int, len(s.Parameters)), 0
	for i, p := range s.Parameters {
		size := 4 * int(p.Words)
		if p.Type != Constants {
			end, size = ir.AlignUp(end, 8), 8
		}
		offsets[i], end = end, end+size
	}
	return offsets
}

// Of returns the root signature of a module. It is nil if there is none, or if that is malformed.
func Of(m *ir.Module) *Signature {
	part := ""
	err := diag.Catch(func() { part = Part(m) })
	if err != nil && err.Class != diag.BadInput {
		panic(err)
	}
	s, ok := Parse([]byte(part))
	if !ok {
		return nil
	}
	s.Entry = shader.Of(m).Entries[0].Function
	return s
}

// Replace gives a module another root signature, which is kept in its interface alone.
func Replace(m *ir.Module, part string) {
	m.SetNamed(DescribedKey)
	m.SetNamed(SerializedKey)
	shader.Of(m).RootSignature = part
}

// Describe tells each resource of a module which parameter or static sampler gives it to a stage.
func (s *Signature) Describe(m *ir.Module, stage shader.Stage) {
	slots := s.visible(visibilityOf[stage])
	for _, r := range shader.Of(m).Resources {
		// A sampler keeps what a local root signature has said of it.
		if !stage.TracesRays() {
			r.Sampler = nil
		}
		r.Root = s.find(slots, r)
	}
}

// Find returns the parameter of a local root signature that has a resource, or nil. It gives a static sampler its state.
func (s *Signature) Find(m *ir.Module, r *shader.Resource) *shader.RootPlace {
	slots := s.visible(0)
	m.Meter.Search(8 * len(slots))
	before := r.Sampler
	place := s.find(slots, r)
	if r.Sampler != before {
		// It keeps the binding of its register, since it has no index in the global root signature.
		r.StaticSampler = shader.Unassigned
	}
	return place
}

func (s *Signature) find(slots []slot, r *shader.Resource) *shader.RootPlace {
	registers, hasRegisters := registersOf(r)
	x := covering(slots, registers)
	switch {
	case !hasRegisters || x == nil:
		return nil
	case x.isSampler:
		r.Sampler, r.StaticSampler = s.Samplers[x.index].describe(), x.index
		return nil
	case s.Parameters[x.parameter].Type == Table:
		offset := s.Parameters[x.parameter].Ranges[x.index].start + int(registers.First-x.First)
		return &shader.RootPlace{Parameter: x.parameter, Range: x.index, TableOffset: &offset}
	}
	return &shader.RootPlace{Parameter: x.parameter}
}

// registersOf takes an unbounded array for its first element, as Direct3D does.
func registersOf(r *shader.Resource) (registers dxil.Range, ok bool) {
	at := r.Register
	registers = dxil.Range{Class: at.Class, Space: uint32(at.Space), First: uint32(at.Index), Count: uint32(max(r.Count, 1))}
	return registers, at.Direct3D && at.Index != shader.Unassigned && r.Role != shader.Heap
}
