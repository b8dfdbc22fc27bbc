// Package clang is the front end for the IR that clang makes of HLSL, for DirectX or for Vulkan.
// It fills a module's interface, and mends or refuses what clang gets wrong.
package clang

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// Fill reads the module's interface from the attributes of its entries, its stage variables and its binding calls. It never fails.
// If the interface came with printed IR, what the IR states again takes its place, so that an edit to that counts.
// It reports whether the module has entries and resources in clang's form.
func Fill(m *ir.Module) (hasEntries, hasResources bool) {
	owned := shader.Of(m)
	for _, f := range m.Definitions() {
		if !shader.IsHLSLEntry(f) {
			continue
		}
		entry := shader.EntryOf(f)
		if entry == nil {
			entry = &shader.Entry{Function: f}
			owned.Entries = append(owned.Entries, entry)
		}
		readEntry(entry)
		hasEntries = true
	}
	if shader.IsVulkan(m) || m.Triple == "" {
		readVariables(m)
	}
	return hasEntries, resource.Survey(m)
}

func readEntry(e *shader.Entry) {
	name := e.Function.Attrs.Function().Get(shader.StageAttribute)
	stage, isKnown := shader.ParseStage(name)
	if !isKnown || stage == shader.Library {
		e.Fault = "hlsl.shader names the unknown stage " + strconv.Quote(name)
		return
	}
	e.Stage, e.Fault = stage, ""
	e.ReadModes()
	if stage.HasThreadGroups() {
		readNumbers(e, "hlsl.numthreads", &e.Threads[0], &e.Threads[1], &e.Threads[2])
	}
	readNumbers(e, shader.WaveSizeAttribute, &e.Wave.Min, &e.Wave.Max, &e.Wave.Preferred)
}

// readNumbers reads an attribute such as "8,8,1", if the entry has it.
func readNumbers(e *shader.Entry, key string, numbers ...*int) {
	attr := e.Function.Attrs.Function().Find(key)
	if attr == nil {
		return
	}
	fields := strings.Split(attr.Value, ",")
	for i, field := range fields {
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 31)
		if err != nil || len(fields) != len(numbers) {
			e.Fault = key + " must be three numbers between commas, not " + strconv.Quote(attr.Value)
			return
		}
		*numbers[i] = int(n)
	}
}

func readVariables(m *ir.Module) {
	for _, g := range m.Globals() {
		if !shader.IsStageVariable(g) {
			continue
		}
		v := shader.VariableOf(g)
		if v == nil {
			// Clang names the variable after its semantic, and LLVM adds a suffix if that is taken.
			semantic, _, _ := strings.Cut(g.Name, ".")
			v = shader.AddVariable(g, shader.Variable{Semantic: semantic, BuiltIn: shader.None, Location: shader.None})
		}
		v.ReadDecorations()
	}
}
