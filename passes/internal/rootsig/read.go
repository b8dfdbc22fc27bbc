package rootsig

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
)

var classNames = [...]string{handle.SRV: "SRV", handle.UAV: "UAV", handle.CBV: "CBV", handle.Sampler: "Sampler"}

// Read returns the root signatures in !dx.rootsignatures. Their shape is checked, but not their values.
func Read(m *ir.Module) []*Signature {
	var all []*Signature
	for _, node := range m.Named(DescribedKey) {
		entry, elements := node.At(0).Value(), node.At(1)
		version, isInt := node.At(2).Int()
		if node.Len() != 3 || !elements.IsNode() || !isInt || entry != nil && entry.Op != ir.OpFunction {
			diag.Failf(diag.Pos{}, "each node of !dx.rootsignatures must be {function, elements, version}")
		}
		if entry == nil {
			continue // its function was removed
		}
		s := &Signature{Entry: entry.AsFunction(), Version: uint32(version)}
		for _, element := range elements.Ops {
			m.Meter.Expand(element.Len())
			s.readElement(element)
		}
		all = append(all, s)
	}
	return all
}

func (s *Signature) readElement(node *ir.Metadata) {
	name := node.At(0).Str()
	switch name {
	case "RootFlags":
		s.Flags = s.fields(node, "i")[0]
	case "RootConstants":
		f := s.fields(node, "iiii")
		register := single(handle.CBV, f[1], f[2], 0)
		s.Parameters = append(s.Parameters, Parameter{Type: Constants, Visibility: f[0], Ranges: register, Words: f[3]})
	case "RootCBV":
		s.readDescriptor(node, RootCBV, handle.CBV)
	case "RootSRV":
		s.readDescriptor(node, RootSRV, handle.SRV)
	case "RootUAV":
		s.readDescriptor(node, RootUAV, handle.UAV)
	case "DescriptorTable":
		s.readTable(node)
	case "StaticSampler":
		// Flags came with version 1.2, and older metadata lacks them.
		shape := "iiiifiiiffiiii"
		if node.Len() == len(shape) {
			shape = shape[:samplerFlags]
		}
		var sampler StaticSampler
		copy(sampler[:], s.fields(node, shape))
		s.Samplers = append(s.Samplers, sampler)
	default:
		s.failf("%q is not a kind of element", name)
	}
}

func single(class handle.Class, register, space, flags uint32) []Range {
	return []Range{{Range: dxil.Range{Class: class, Space: space, First: register, Count: 1}, Flags: flags}}
}

func (s *Signature) readDescriptor(node *ir.Metadata, t ParameterType, class handle.Class) {
	f := s.fields(node, "iiii")
	s.Parameters = append(s.Parameters, Parameter{Type: t, Visibility: f[0], Ranges: single(class, f[1], f[2], f[3])})
}

func (s *Signature) readTable(node *ir.Metadata) {
	visibility, ok := node.At(1).Int()
	if !ok {
		s.failf("DescriptorTable must start with its visibility")
	}
	table := Parameter{Type: Table, Visibility: uint32(visibility)}
	for _, part := range node.Ops[2:] {
		class := slices.Index(classNames[:], part.At(0).Str())
		if class < 0 {
			s.failf("%q is not a kind of descriptor range", part.At(0).Str())
		}
		f := s.fields(part, "iiiii")
		registers := dxil.Range{Class: handle.Class(class), Count: f[0], First: f[1], Space: f[2]}
		table.Ranges = append(table.Ranges, Range{Range: registers, Offset: f[3], Flags: f[4]})
	}
	s.Parameters = append(s.Parameters, table)
}

// fields returns the numbers after the name of a node. shape has i or f for each.
func (s *Signature) fields(node *ir.Metadata, shape string) []uint32 {
	name := node.At(0).Str()
	if node.Len()-1 != len(shape) {
		s.failf("%s has %d fields, not %d", name, node.Len()-1, len(shape))
	}
	fields := make([]uint32, len(shape))
	for i := range fields {
		op, t := ir.OpInt, ir.I32
		if shape[i] == 'f' {
			op, t = ir.OpFloat, ir.Float
		}
		value := node.At(i + 1).Value()
		if value == nil || value.Op != op || value.Type != t {
			s.failf("field %d of %s must be a constant %s", i+1, name, t)
		}
		fields[i] = uint32(value.Bits)
	}
	return fields
}
