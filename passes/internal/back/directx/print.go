package directx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// comments builds lines for the top of text output.
type comments struct{ strings.Builder }

// add formats one or more lines. Each becomes a comment, whatever the names in it hold.
func (c *comments) add(format string, args ...any) {
	for line := range strings.SplitSeq(strings.ReplaceAll(fmt.Sprintf(format, args...), "\r", " "), "\n") {
		c.WriteString(strings.TrimRight("; "+line, " ") + "\n")
	}
}

// printMetadata is print<dxil-metadata>.
func printMetadata(c *pass.Context) {
	s := describe(c)
	var out comments
	out.add("Shader Model Version : %s\nDXIL Version : 1.%d", s.Model, int(s.Model))
	out.add("Target Shader Stage : %s\nValidator Version : %s", s.Stage, s.Validator)
	for _, entry := range s.Entries {
		out.add(" %s\n  Function Shader Stage : %s", entry.Function.Name, entry.Stage)
		out.add("  NumThreads: %d,%d,%d", entry.Threads[0], entry.Threads[1], entry.Threads[2])
		if wave := entry.Wave; wave.Min != 0 {
			out.add("  WaveSize: %d,%d,%d", wave.Min, wave.Max, wave.Preferred)
		}
	}
	c.Preamble += out.String()
}

// printFlags is print-dx-shader-flags.
func printFlags(c *pass.Context) {
	s := describe(c)
	s.updateFlags(c.Module)
	var out comments
	out.add("Combined Shader Flags for Module\nShader Flags Value: 0x%08x\n", uint64(s.Flags))
	out.features(s.Flags)
	if modes := s.Flags.Modes(); modes != nil {
		out.add("Note: extra DXIL module flags:\n      %s\n", strings.Join(modes, "\n      "))
	}
	c.Preamble += out.String()
}

// PrintRootSignatures is print<dxil-root-signature>.
func PrintRootSignatures(c *pass.Context) {
	var out comments
	out.add("Root Signature Definitions")
	for _, signature := range rootSignaturesOf(c) {
		out.add("%s", signature)
	}
	c.Preamble += out.String()
}

// rootSignaturesOf takes clang's metadata or, from finished DXIL of any stage, the bytes in its container or its metadata.
func rootSignaturesOf(c *pass.Context) []*rootsig.Signature {
	m := c.Module
	if m.Triple != shader.FinishedTriple || pass.Shared[description](c).rootSignatures != nil {
		signatures := describe(c).rootSignatures
		for _, signature := range signatures {
			signature.Check()
		}
		return signatures
	}
	finished := description{}
	finished.readRootSignature(m)
	if finished.rootSignaturePart == nil {
		return nil
	}
	signature, ok := rootsig.Parse(finished.rootSignaturePart)
	if !ok {
		c.Warnf(nil, "the root signature is malformed, so it is not printed")
		return nil
	}
	entries := dxil.ReadShader(m).Entries
	if len(entries) == 1 {
		signature.Entry = entries[0].Function
	}
	return []*rootsig.Signature{signature}
}

// printListing is dxil-pretty-printer. Its tables are those at the top of DXC's listings.
func printListing(c *pass.Context) {
	if c.IsOnlyBinary {
		return
	}
	s := describe(c)
	var out comments
	out.features(s.Flags)
	for _, entry := range s.Entries {
		out.signature("Input", entry.Inputs)
		out.signature("Output", entry.Outputs)
	}
	const row = "%-30s %10s %7s %11s %7s %14s %9s"
	out.table("Resource Bindings", row, "Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count")
	for _, class := range dxil.ListingOrder {
		for _, r := range s.Resources {
			if r.Class == class {
				out.add(row, resourceRow(r)...)
			}
		}
	}
	c.Preamble += out.String()
}

func (c *comments) features(flags dxil.Flags) {
	features := flags.Features()
	if features == nil {
		return
	}
	c.add("Note: shader requires additional functionality:")
	for _, feature := range features {
		c.add("      %s", feature.Description)
	}
	c.add("")
}

// table starts a table whose rows have the given format.
func (c *comments) table(title, row string, headings ...any) {
	var rules []string
	for column := range strings.FieldsSeq(row) {
		width, _ := strconv.Atoi(strings.Trim(column, "%-sv"))
		rules = append(rules, strings.Repeat("-", width))
	}
	c.add("%s:\n\n%s\n%s", title, fmt.Sprintf(row, headings...), strings.Join(rules, " "))
}

func (c *comments) signature(side string, signature dxil.Signature) {
	if len(signature) == 0 {
		return
	}
	const row = "%-26s %5v %6s %8v %4v %7v %6s %22v"
	c.table(side+" signature", row, "Name", "Index", "Mask", "Register", "Rows", "Format", "Used", "InterpMode")
	for _, e := range signature {
		var register any = e.Row
		if e.Row < 0 {
			register = "N/A"
		}
		used := columnLetters(e.Used << max(e.Column, 0))
		c.add(row, e.Name, e.Index, columnLetters(e.Mask()), register, e.Rows, e.Component, used, e.Interpolation)
	}
	c.add("")
}

func columnLetters(mask uint8) string {
	letters := []byte("xyzw")
	for i := range letters {
		if mask>>i&1 == 0 {
			letters[i] = ' '
		}
	}
	return string(letters)
}

func resourceRow(r *dxil.Resource) []any {
	format, dimension := "NA", "NA"
	kind := r.Type.Kind
	switch {
	case r.IsTyped():
		format = r.Component.String()
		dimension = [...]string{1: "1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray", "buf"}[kind]
	case kind == handle.RawBuffer || kind == handle.StructuredBuffer:
		format, dimension = "struct", "r/o"
		if kind == handle.RawBuffer {
			format = "byte"
		}
		if r.HasCounter {
			dimension = "r/w+cnt"
		} else if r.Class == handle.UAV {
			dimension = "r/w"
		}
	}
	prefix, count := [...]string{"t", "u", "cb", "s"}[r.Class], strconv.Itoa(int(r.Count))
	bind := prefix + strconv.Itoa(int(r.First))
	if r.Space != 0 {
		bind += ",space" + strconv.Itoa(int(r.Space))
	}
	if r.Count == dxil.Unbounded {
		count = "unbounded"
	}
	class := [...]string{"texture", "UAV", "cbuffer", "sampler"}[r.Class]
	return []any{r.Name, class, format, dimension, strings.ToUpper(prefix) + strconv.Itoa(r.ID), bind, count}
}
