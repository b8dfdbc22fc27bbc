package passes

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/hlsl"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// isHLSL tells source by its options or its name, or else by how it starts.
func isHLSL(input []byte, filename string, o *HLSLOptions) bool {
	switch strings.ToLower(path.Ext(filename)) {
	case ".hlsl", ".hlsli", ".fx":
		return true
	case ".ll":
		return o.Profile != ""
	}
	return o.Profile != "" || o.Entry != "" || looksLikeHLSL(input)
}

func isCompiled(input []byte) bool { return container.Is(input) || bitcode.Is(input) }

func looksLikeHLSL(input []byte) bool {
	text := bytes.TrimSpace(bytes.TrimPrefix(input, []byte("\uFEFF")))
	starts := strings.Fields(`// /* # [ cbuffer tbuffer struct static const typedef template namespace enum uniform groupshared
		RW Texture Sampler Buffer StructuredBuffer ByteAddress ConstantBuffer Append Consume float half int uint void`)
	isOpenCL := bytes.Contains(text, []byte("kernel void"))
	startsWith := func(start string) bool { return bytes.HasPrefix(text, []byte(start)) }
	return !isOpenCL && !isByteArray(text) && slices.ContainsFunc(starts, startsWith)
}

func (c *call) startCompiling(input []byte, options HLSLOptions) {
	c.meter.CheckInput(len(input))
	if isCompiled(input) {
		diag.Failf(diag.Pos{}, "this file is compiled already, but its name or its options are those of HLSL source")
	}
	c.compilation = hlsl.New(c.filename, string(input), options, c.meter)
	c.compilation.Serialize = rootsig.Part
	c.warningsAreErrors = options.WarningsAreErrors
}

// compile makes the call's module from HLSL, after startCompiling.
func (c *call) compile(attributes hlsl.Attributes) {
	c.Module = ir.NewModule(c.meter)
	c.compilation.Compile(c.Module, attributes)
	if c.warningsAreErrors && len(c.compilation.Log.Messages) > 0 {
		panic(source.ErrLogged)
	}
	c.printsState = true
}

// sourceDiagnostics returns the messages of the front end.
func (c *call) sourceDiagnostics() (list []Diagnostic) {
	if c.compilation == nil {
		return nil
	}
	for _, m := range c.compilation.Log.Sorted() {
		d := c.locateInSource(m.Pos, m.Notes)
		d.Severity, d.Message = "warning", printable(m.Text)
		if m.IsError || c.warningsAreErrors {
			d.Severity, d.Code = "error", errorCodes[diag.BadInput]
		}
		list = append(list, d)
	}
	return list
}

// locateInSource adds notes on the macros and includes that lead to a place, behind the given ones.
func (c *call) locateInSource(pos source.Pos, notes []source.Note) Diagnostic {
	log := &c.compilation.Log
	place := func(pos source.Pos) Note {
		if !log.Has(pos) {
			return Note{}
		}
		at := log.Place(pos)
		text, column := excerpt(at.Text, at.Column)
		return Note{File: printable(at.File), Line: at.Line, Column: at.Column, Source: text, SourceColumn: column}
	}
	at := place(pos)
	d := Diagnostic{File: cmp.Or(at.File, c.filename), Line: at.Line, Column: at.Column, Source: at.Source, SourceColumn: at.SourceColumn}
	if log.Has(pos) {
		notes = slices.Concat(log.Chain(pos), notes)
	}
	for _, given := range notes {
		note := place(given.Pos)
		note.Message = printable(given.Text)
		d.Notes = append(d.Notes, note)
	}
	return d
}

// endWithError moves the warnings behind the last error in front of it, since callers look for it there.
func endWithError(list []Diagnostic) []Diagnostic {
	last := len(list) - 1
	for list[last].Severity != "error" {
		last--
	}
	failure := list[last]
	return append(slices.Delete(list, last, last+1), failure)
}
