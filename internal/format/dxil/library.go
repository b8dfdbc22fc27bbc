package dxil

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

const unset = math.MaxUint32

// LacksRegister reports whether a library names no register for the resource, and none was free.
func (r *Resource) LacksRegister() bool { return r.Symbol != nil && r.First == unset }

// allotRegisters gives the resources that a library leaves to the linker the lowest free registers, as DXC does for a shader.
func allotRegisters(m *ir.Module, resources []*Resource) {
	var open []*Resource
	for _, r := range resources {
		if r.LacksRegister() {
			open = append(open, r)
		}
	}
	// An unbounded array comes last, since it leaves no room behind it.
	slices.SortStableFunc(open, func(a, b *Resource) int { return bit(a.Count == Unbounded) - bit(b.Count == Unbounded) })
	for _, r := range open {
		r.takeLowestFree(m, resources)
	}
}

// takeLowestFree leaves the resource without a register if there is no room among the others.
func (r *Resource) takeLowestFree(m *ir.Module, resources []*Resource) {
	wanted := Range{r.Class, r.Space * uint32(bit(r.Space != unset)), 0, r.Count}
	isInTheWay := func(other *Resource) bool { return !other.LacksRegister() && other.Fits() && other.Overlaps(wanted) }
	for wanted.Fits() {
		m.Meter.Search(len(resources))
		at := slices.IndexFunc(resources, isInTheWay)
		if at < 0 {
			r.Range = wanted
			return
		}
		if resources[at].Last() == Unbounded {
			return
		}
		wanted.First = resources[at].Last() + 1
	}
}

// ReadSubobjects reads those of a library's RDAT part.
func ReadSubobjects(m *ir.Module, part []byte) (subobjects []shader.Subobject) {
	const stringsKind, listsKind, bytesKind, subobjectsKind, recordSize = 1, 2, 5, 6, 24
	check := func(holds bool) {
		if !holds {
			diag.Failf(diag.Pos{}, "the container's RDAT part, which has the library's hit groups and root signatures, is malformed")
		}
	}
	slice := func(data []byte, at, size int) []byte {
		check(at+size <= len(data))
		return data[at : at+size]
	}
	word := func(data []byte, i int) int { return int(binary.LittleEndian.Uint32(slice(data, 4*i, 4))) }
	sections := map[int][]byte{}
	for i := range word(part, 1) {
		at := word(part, 2+i)
		header := slice(part, at, 8)
		sections[word(header, 0)] = slice(part, at+8, word(header, 1))
	}
	table, lists, texts := sections[subobjectsKind], sections[listsKind], string(sections[stringsKind])
	text := func(at int) string {
		check(at <= len(texts))
		s, _, _ := strings.Cut(texts[at:], "\x00")
		m.Meter.Expand(1 + len(s)/64)
		return s
	}
	for i := 0; table != nil && i < word(table, 0); i++ {
		check(word(table, 1) >= recordSize)
		record := slice(table, 8+i*word(table, 1), recordSize)
		s := shader.Subobject{Kind: shader.SubobjectKind(word(record, 0)), Name: text(word(record, 1))}
		first, second := word(record, 2), word(record, 3)
		switch s.Kind {
		case shader.GlobalRootSignature, shader.LocalRootSignature:
			m.Meter.Expand(second / 64)
			s.Texts = []string{string(slice(sections[bytesKind], first, second))}
		case shader.Association:
			s.Texts = []string{text(first)}
			for j := 0; second != math.MaxUint32 && j < word(lists, second); j++ {
				s.Texts = append(s.Texts, shader.Unmangle(text(word(lists, second+1+j))))
			}
		case shader.HitGroup:
			s.Numbers[0], s.Texts = first, []string{text(second), text(word(record, 4)), text(word(record, 5))}
		case shader.ShaderConfig, shader.PipelineConfig1:
			s.Numbers = [2]int{first, second}
		default:
			s.Numbers[0] = first
		}
		subobjects = append(subobjects, s)
	}
	return subobjects
}
