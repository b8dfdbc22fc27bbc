package dxil

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// PipelinePart returns the contents of PSV0, with which the runtime validates a
// pipeline without reading bitcode. Newer validators expect longer records.
func (s *Shader) PipelinePart(entry *Entry) []byte {
	tables := psvTables{names: []byte{0}}
	for _, e := range slices.Concat(entry.Inputs, entry.Outputs) {
		tables.add(e)
	}
	info := s.runtimeInfo(entry)
	if !s.Validator.Before(8) {
		info = AppendWords(info, tables.name(entry.Function.Name))
	}
	out := s.appendBindings(append(AppendWords(nil, len(info)), info...))
	if s.Validator.Before(1) {
		return out
	}
	names := padToWord(tables.names)
	out = append(AppendWords(out, len(names)), names...)
	out = AppendWords(AppendWords(out, len(tables.indices)), tables.indices...)
	if len(tables.elements) > 0 {
		out = append(AppendWords(out, psvElementSize), tables.elements...)
	}
	out = AppendWords(out, entry.PerViewWords()...)
	for input := range 4 * entry.Inputs.Rows() {
		out = AppendWords(out, entry.Affected(input)...)
	}
	return out
}

// Affected returns the words of the ComponentSet of outputs that an input component can affect.
func (e *Entry) Affected(input int) []uint32 {
	var outputs ComponentSet
	if input < len(e.Dependencies) {
		outputs = e.Dependencies[input]
	}
	return outputs[:e.outputWords()]
}

// PerViewWords returns the words of PerView, or none.
func (e *Entry) PerViewWords() []uint32 {
	if e.PerView == nil {
		return nil
	}
	return e.PerView[:e.outputWords()]
}

func (e *Entry) outputWords() int { return (e.Outputs.Components() + 31) / 32 }

// stageInfo has, for each stage that can be written, what fills the bytes of PSV0 whose meaning depends on the stage.
var stageInfo = [shader.NumStages]func(entry *Entry, info []byte){
	shader.Compute: func(*Entry, []byte) {},
	shader.Vertex: func(entry *Entry, info []byte) {
		info[0] = byte(bit(entry.Outputs.Has(Position)))
	},
	shader.Pixel: func(entry *Entry, info []byte) {
		info[0] = byte(bit(slices.ContainsFunc(entry.Outputs, (*Element).IsDepth)))
		info[1] = byte(bit(entry.Inputs.runsPerSample()))
	},
}

func (s *Shader) runtimeInfo(entry *Entry) []byte {
	fill := stageInfo[s.Stage]
	if fill == nil {
		ir.Failf(&entry.Function.Value, "the PSV0 part of a %s shader cannot be written", s.Stage)
	}
	info := make([]byte, 16)
	fill(entry, info)
	wave := entry.Wave
	if wave.Min == 0 {
		info = AppendWords(info, 0, -1)
	} else {
		info = AppendWords(info, wave.Min, max(wave.Min, wave.Max))
	}
	if !s.Validator.Before(1) {
		info = append(info, byte(s.Stage), byte(bit(entry.PerView != nil)), 0, 0, byte(len(entry.Inputs)), byte(len(entry.Outputs)), 0,
			byte(entry.Inputs.Rows()), byte(entry.Outputs.Rows()), 0, 0, 0)
	}
	if !s.Validator.Before(6) {
		info = AppendWords(info, entry.Threads[:]...)
	}
	return info
}

// ListingOrder is the order of the classes in PSV0 and in listings.
var ListingOrder = [...]handle.Class{handle.CBV, handle.Sampler, handle.SRV, handle.UAV}

func (s *Shader) appendBindings(out []byte) []byte {
	words := 6
	if s.Validator.Before(6) {
		words = 4
	}
	out = AppendWords(out, len(s.Resources))
	if len(s.Resources) > 0 {
		out = AppendWords(out, 4*words)
	}
	for _, class := range ListingOrder {
		for _, r := range s.Resources {
			if r.Class == class {
				record := [...]uint32{r.bindingType(), r.Space, r.First, r.Last(), uint32(r.Type.Kind), uint32(bit(r.Atomic64))}
				out = AppendWords(out, record[:words]...)
			}
		}
	}
	return out
}

// bindingType counts typed, raw and structured views from the number of their class.
func (r *Resource) bindingType() uint32 {
	number := [...]uint32{handle.Sampler: 1, handle.CBV: 2, handle.SRV: 3, handle.UAV: 6}[r.Class]
	switch r.Type.Kind {
	case handle.RawBuffer:
		return number + 1
	case handle.StructuredBuffer:
		return number + 2 + uint32(bit(r.HasCounter))
	}
	return number
}

const psvElementSize = 16

// psvTables holds the signature elements, and the names and semantic indices that they point to.
type psvTables struct {
	names, elements []byte
	indices         []int
}

func (t *psvTables) name(text string) int {
	at := len(t.names)
	t.names = append(append(t.names, text...), 0)
	return at
}

// indexRun finds or appends the semantic indices of e's rows.
func (t *psvTables) indexRun(e *Element) int {
	run := e.Indices()
	for at := 0; at+len(run) <= len(t.indices); at++ {
		if slices.Equal(t.indices[at:at+len(run)], run) {
			return at
		}
	}
	t.indices = append(t.indices, run...)
	return len(t.indices) - len(run)
}

func (t *psvTables) add(e *Element) {
	name, row, columns := 0, 0, e.Columns
	if e.Semantic.Kind == Arbitrary {
		name = t.name(e.Name)
	}
	if e.Row >= 0 {
		const allocated = 1 << 6
		row, columns = e.Row, columns|e.Column<<4|allocated
	}
	t.elements = append(AppendWords(t.elements, name, t.indexRun(e)), byte(e.Rows), byte(row), byte(columns),
		byte(e.Semantic.Kind), byte(partComponent(e.Component)), byte(e.Interpolation), 0, 0)
}
