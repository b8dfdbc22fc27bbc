package rootsig

import (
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

// Part returns the RTS0 part for the one entry point of a module, from its metadata or its interface, or "".
func Part(m *ir.Module) string {
	owned := shader.Of(m)
	if len(owned.Entries) != 1 {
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
		r.Root, r.Sampler = nil, nil
		registers, hasRegisters := registersOf(r)
		x := covering(slots, registers)
		switch {
		case !hasRegisters || x == nil:
		case x.isSampler:
			r.Sampler, r.StaticSampler = s.Samplers[x.index].describe(), x.index
		case s.Parameters[x.parameter].Type == Table:
			offset := s.Parameters[x.parameter].Ranges[x.index].start + int(registers.First-x.First)
			r.Root = &shader.RootPlace{Parameter: x.parameter, Range: x.index, TableOffset: &offset}
		default:
			r.Root = &shader.RootPlace{Parameter: x.parameter}
		}
	}
}

// registersOf takes an unbounded array for its first element, as Direct3D does.
func registersOf(r *shader.Resource) (registers dxil.Range, ok bool) {
	at := r.Register
	registers = dxil.Range{Class: at.Class, Space: uint32(at.Space), First: uint32(at.Index), Count: uint32(max(r.Count, 1))}
	return registers, at.Direct3D && at.Index != shader.Unassigned && r.Role != shader.Heap
}
