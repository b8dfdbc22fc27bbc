package passes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/rootsignature"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// takeRootSignature puts that of the option in place of the shader's own.
func (l *lowering) takeRootSignature() {
	m, owned := l.Module, shader.Of(l.Module)
	if l.options.RootSignature == "" {
		return
	}
	if !rootsig.HasOne(owned) {
		diag.Failf(diag.Pos{}, "the option rootSignature is for one entry point, and the input has %d", len(owned.Entries))
	}
	part := l.parseRootSignature("rootSignature", l.options.RootSignature)
	// DirectX's passes take the description, which they check against the shader. Any other IR has no place for it.
	if m.Triple == shader.FinishedTriple || !shader.IsDirectX(m) {
		rootsig.Replace(m, part)
	}
	if m.Triple == shader.FinishedTriple {
		rootsig.Of(m).Describe(m, owned.Entries[0].Stage)
	}
}

// parseRootSignature describes the text of an option in the module's metadata, and returns it as an RTS0 part.
func (l *lowering) parseRootSignature(option, text string) (part string) {
	l.meter.CheckInput(len(text))
	err := diag.Catch(func() {
		rootsignature.AddText(l.Module, text, l.options.HLSL.RootSignatureVersion == "1.0")
		part = rootsig.Part(l.Module)
	})
	if err != nil && err.Class == diag.BadInput {
		diag.Raisef(diag.BadUsage, "in the option %s: %s", option, strings.TrimPrefix(err.Message, "root signature: "))
	} else if err != nil {
		panic(err)
	}
	return part
}

// takeLocalRootSignatures puts those of the option in place of the library's own.
func (l *lowering) takeLocalRootSignatures() {
	m, owned, given := l.Module, shader.Of(l.Module), l.options.LocalRootSignatures
	tracesRays := func(e *shader.Entry) bool { return e.Stage.TracesRays() }
	if len(given) == 0 || !slices.ContainsFunc(owned.Entries, tracesRays) {
		return
	}
	global, parts := rootsig.Part(m), map[string]string{}
	for _, name := range sortedKeys(given) {
		parts[name] = l.parseRootSignature("localRootSignatures", given[name])
	}
	rootsig.Replace(m, global)
	names := []string{"*"}
	for _, entry := range slices.DeleteFunc(slices.Clone(owned.Entries), func(e *shader.Entry) bool { return !tracesRays(e) }) {
		entry.LocalRootSignature = cmp.Or(entry.LocalRootSignature, parts["*"])
		for _, name := range slices.Backward(owned.NamesOf(entry)) {
			entry.LocalRootSignature, names = cmp.Or(parts[name], entry.LocalRootSignature), append(names, name)
		}
	}
	for _, name := range sortedKeys(given) {
		l.meter.Search(len(names))
		if !slices.Contains(names, name) {
			l.Warnf(nil, "the option localRootSignatures names %q, but the library has no such shader or hit group%s",
				name, diag.Suggest(name, names))
		}
	}
}
