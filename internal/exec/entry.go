package exec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// dxilEntry returns the node of !dx.entryPoints for f, or nil.
func dxilEntry(f *ir.Function) *ir.Metadata {
	for _, node := range f.Module.Named("dx.entryPoints") {
		if node.At(0).Value() == &f.Value {
			return node
		}
	}
	return nil
}

func isEntry(f *ir.Function) bool {
	// IGC adds an empty kernel that only carries its symbol table.
	return shader.IsHLSLEntry(f) || dxilEntry(f) != nil || shader.IsKernel(f) && f.Name != "Intel_Symbol_Table_Void_Program"
}

func findEntry(module *ir.Module, name string) *ir.Function {
	if f := module.Function(name); f != nil && !f.IsDeclaration() {
		return f
	}
	candidates := slices.Clone(module.Definitions())
	if slices.ContainsFunc(candidates, isEntry) {
		candidates = slices.DeleteFunc(candidates, func(f *ir.Function) bool { return !isEntry(f) })
	}
	var names []string
	for _, f := range candidates {
		names = append(names, f.Name)
	}
	switch {
	case name != "":
		diag.Raisef(diag.BadInput, "the job runs %.80q, which the shader does not define%s", name, diag.Suggest(name, names))
	case len(candidates) == 0:
		diag.Raisef(diag.BadInput, "the shader defines no function to run")
	case len(candidates) > 1:
		diag.Raisef(diag.BadInput, `the shader has several entry points (%.200s); name one as "entry" in the job`, strings.Join(names, ", "))
	}
	return candidates[0]
}

// The tags of a DXIL entry point's properties.
const (
	numThreadsTag    = 4
	waveSizeTag      = 11
	waveSizeRangeTag = 23
)

// tagged returns the value of a tag in a DXIL list of tags and values, or nil.
func tagged(list *ir.Metadata, tag int64) *ir.Metadata {
	for i := 0; i < list.Len(); i += 2 {
		if n, ok := list.At(i).Int(); ok && n == tag {
			return list.At(i + 1)
		}
	}
	return nil
}

func integerAt(node *ir.Metadata, i int) uint32 {
	n, _ := node.At(i).Int()
	return uint32(n)
}

// stated returns up to three numbers from an attribute of the entry point, or else from the first of nodes that exists.
func stated(entry *ir.Function, attribute string, nodes ...*ir.Metadata) (numbers [3]uint32) {
	fields := strings.Split(entry.Attrs.Function().Get(attribute)+",,", ",")
	for i := range numbers {
		n, _ := strconv.ParseUint(fields[i], 10, 32)
		numbers[i] = cmp.Or(uint32(n), integerAt(cmp.Or(nodes...), i))
	}
	return numbers
}

func numbers(n [3]int) [3]uint32 { return [3]uint32{uint32(n[0]), uint32(n[1]), uint32(n[2])} }

// hasQuadsInRows reports whether a shader is of a model before 6.6, before or after any pass.
func (m *machine) hasQuadsInRows(entry *ir.Function) bool {
	const squaresFrom = 6
	if models := entry.Module.Named("dx.shaderModel"); len(models) > 0 {
		return integerAt(models[0], 2) < squaresFrom
	}
	_, minor, found := strings.Cut(entry.Module.Triple, "shadermodel6.")
	if found {
		minor, _, _ = strings.Cut(minor, "-")
		n, _ := strconv.Atoi(minor)
		return n < squaresFrom
	}
	return m.described.QuadsInRows
}

func (m *machine) setSizes(entry *ir.Function) {
	stage := entry.Attrs.Function().Get("hlsl.shader")
	if models := m.module.Named("dx.shaderModel"); stage == "" && len(models) > 0 {
		stage = models[0].At(0).Str()
	}
	if !slices.Contains([]string{"", "compute", "cs", "lib"}, stage) {
		ir.Failf(&entry.Value, "only compute shaders and kernels can run; the stage of @%s is %.20s", entry.Name, stage)
	}
	properties := dxilEntry(entry).At(4)
	size := stated(entry, "hlsl.numthreads", tagged(properties, numThreadsTag), entry.Metadata("reqd_work_group_size"))
	size = cmp.Or(size, numbers(m.described.Threads))
	if given := m.job.LocalSize; given[0] != 0 && size[0] != 0 && given != size {
		ir.Failf(&entry.Value, "@%s needs groups of %v threads, but those of the job have %v", entry.Name, size, given)
	}
	m.setGroupSize(entry, cmp.Or(size, m.job.LocalSize))
	m.quadsInRows = m.hasQuadsInRows(entry)
	if m.described.ShufflesInQuads {
		m.formQuads()
	}

	// The least, greatest and preferred sizes.
	wave := stated(entry, "hlsl.wavesize", tagged(properties, waveSizeRangeTag), tagged(properties, waveSizeTag),
		entry.Metadata("intel_reqd_sub_group_size"))
	wave = cmp.Or(wave, numbers([3]int{m.described.Wave.Min, m.described.Wave.Max, m.described.Wave.Preferred}))
	wave[0] = cmp.Or(wave[0], uint32(max(0, number(functionInfo(entry), "sub_group_size"))))
	m.waveSize = cmp.Or(m.job.WaveSize, int(wave[2]), defaultWaveSize)
	if wave[0] != 0 {
		m.waveSize = min(max(m.waveSize, int(wave[0])), int(max(wave[0], wave[1])), maxWaveSize)
		if m.job.WaveSize != 0 && m.job.WaveSize != m.waveSize {
			ir.Failf(&entry.Value, "@%s does not allow the job's wave size of %d", entry.Name, m.job.WaveSize)
		}
	}
}
