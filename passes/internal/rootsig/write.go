package rootsig

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
)

// WrittenVersion is the version of Bytes. Version 1.2 adds only the flags of static
// samplers, so without any it is written as 1.1, which every runtime and validator reads.
func (s *Signature) WrittenVersion() uint32 {
	if s.Version == Version12 && !slices.ContainsFunc(s.Samplers, func(x StaticSampler) bool { return x[samplerFlags] != 0 }) {
		return Version11
	}
	return s.Version
}

// Bytes returns the contents of the RTS0 part.
func (s *Signature) Bytes() []byte {
	const headerSize, parameterSize = 24, 12
	version := s.WrittenVersion()
	out := dxil.AppendWords(nil, version, uint32(len(s.Parameters)), headerSize, uint32(len(s.Samplers)), 0, s.Flags)
	pointHere := func(field int) { binary.LittleEndian.PutUint32(out[field:], uint32(len(out))) }
	for _, p := range s.Parameters {
		out = dxil.AppendWords(out, uint32(p.Type), p.Visibility, 0)
	}
	for i, p := range s.Parameters {
		pointHere(headerSize + parameterSize*(i+1) - 4)
		out = s.appendParameter(out, p)
	}
	pointHere(headerSize - 8)
	for _, sampler := range s.Samplers {
		out = dxil.AppendWords(out, sampler[:samplerFlags]...)
		if version == Version12 {
			out = dxil.AppendWords(out, sampler[samplerFlags])
		}
	}
	return out
}

func (s *Signature) appendParameter(out []byte, p Parameter) []byte {
	switch p.Type {
	case Constants:
		return dxil.AppendWords(out, p.Ranges[0].First, p.Ranges[0].Space, p.Words)
	case Table:
		out = dxil.AppendWords(out, len(p.Ranges), len(out)+8)
		for _, r := range p.Ranges {
			out = dxil.AppendWords(out, uint32(r.Class), r.Count, r.First, r.Space)
			out = s.appendFlags(out, r)
			out = dxil.AppendWords(out, r.Offset)
		}
		return out
	}
	return s.appendFlags(dxil.AppendWords(out, p.Ranges[0].First, p.Ranges[0].Space), p.Ranges[0])
}

var defaultFlags = [...]uint32{handle.SRV: dataStaticWhileSet, handle.UAV: dataVolatile, handle.CBV: dataStaticWhileSet, handle.Sampler: 0}

// appendFlags writes the default flags, which clang spells out, as none, which means the same and is what DXC writes.
func (s *Signature) appendFlags(out []byte, r Range) []byte {
	switch {
	case s.Version == Version10:
		return out
	case r.Flags == defaultFlags[r.Class]:
		return dxil.AppendWords(out, 0)
	}
	return dxil.AppendWords(out, r.Flags)
}

// String lists the signature, a line for each parameter, range and sampler.
func (s *Signature) String() string {
	var out strings.Builder
	if s.Entry != nil {
		fmt.Fprintf(&out, "Definition for '%s':\n", s.Entry.Name)
	}
	fmt.Fprintf(&out, "Flags: 0x%06x\nVersion: %d\nNumParameters: %d\n", s.Flags, s.Version, len(s.Parameters))
	for _, p := range s.Parameters {
		fmt.Fprintf(&out, "- Parameter Type: %s\n  Shader Visibility: %s\n", p.Type, visibilities[p.Visibility])
		if p.Type == Constants {
			fmt.Fprintf(&out, "  Num 32 Bit Values: %d\n", p.Words)
		}
		for _, r := range p.Ranges {
			fmt.Fprintf(&out, "  - %s %s, flags 0x%x", classNames[r.Class], r.Range, r.Flags)
			if p.Type == Table && r.Offset != appended {
				fmt.Fprintf(&out, ", offset %d", r.Offset)
			}
			out.WriteByte('\n')
		}
	}
	fmt.Fprintf(&out, "NumStaticSamplers: %d\n", len(s.Samplers))
	for _, sampler := range s.Samplers {
		out.WriteByte('-')
		for i, field := range samplerFields {
			if field.isFloat {
				fmt.Fprintf(&out, " %s=%g", field.name, math.Float32frombits(sampler[i]))
			} else {
				fmt.Fprintf(&out, " %s=%d", field.name, sampler[i])
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (t ParameterType) String() string {
	return [...]string{"DescriptorTable", "Constants32Bit", "CBV", "SRV", "UAV"}[t]
}
