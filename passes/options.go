package passes

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/vulkan"
)

// checkKeys refuses keys that no shader could match. A key that names no resource is ignored, so a slip would go unseen.
func (o *Options) checkKeys() {
	checkShiftKeys(o.Bindings.Shift)
	checkResourceKeys("bindings.map", o.Bindings.Map)
	checkResourceKeys("storageFormats", o.StorageFormats)
	checkResourceKey("pushConstants", o.PushConstants)
	if o.Bindings.FromRootSignature && (len(o.Bindings.Shift) > 0 || o.PushConstants != "") {
		diag.Raisef(diag.BadUsage, "bindings.fromRootSignature decides what bindings.shift and pushConstants would; give one or the other")
	}
	checkWGSLKeys(&o.WGSL)
	vulkan.CheckVersion(o.VulkanVersion)
	o.checkSamples()
	if len(o.StreamOutput) > 0 && (o.Emit == "wgsl" || o.Emit == "dxil" || len(o.StreamOutput) > shader.MostStreams) {
		diag.Raisef(diag.BadUsage, "streamOutput is for SPIR-V, and has at most %d buffers", shader.MostStreams)
	}
}

func (o *Options) checkSamples() {
	isNoPosition := func(xy []float64) bool { return len(xy) != 2 || !(max(math.Abs(xy[0]), math.Abs(xy[1])) <= 0.5) }
	switch {
	case !slices.Contains([]int{0, 1, 2, 4, 8, 16}, o.SampleCount):
		diag.Raisef(diag.BadUsage, "sampleCount must be 1, 2, 4, 8 or 16, not %d", o.SampleCount)
	case len(o.SamplePositions) > 0 && (len(o.SamplePositions) != o.SampleCount || slices.ContainsFunc(o.SamplePositions, isNoPosition)):
		diag.Raisef(diag.BadUsage, "samplePositions must have an x and a y from -0.5 to 0.5 for each of the sampleCount samples")
	}
}

func checkWGSLKeys(o *WGSLOptions) {
	checkResourceKeys("wgsl.sampleTypes", o.SampleTypes)
	for _, key := range sortedKeys(o.SampleTypes) {
		if !slices.Contains([]string{"float", "unfilterable-float", "depth"}, o.SampleTypes[key]) {
			diag.Raisef(diag.BadUsage, "wgsl.sampleTypes gives %q the type %q, which is not float, unfilterable-float or depth",
				key, o.SampleTypes[key])
		}
	}
	for _, key := range o.NonFilteringSamplers {
		checkResourceKey("wgsl.nonFilteringSamplers", key)
	}
	checkResourceKeys("wgsl.arrayLengths", o.ArrayLengths)
	for _, key := range sortedKeys(o.ArrayLengths) {
		if o.ArrayLengths[key] < 1 {
			diag.Raisef(diag.BadUsage, "wgsl.arrayLengths must give %q at least one element", key)
		}
	}
	for _, key := range sortedKeys(o.LODRanges) {
		checkResourceKey("wgsl.lodRanges", key)
		levels := o.LODRanges[key]
		if len(levels) != 2 || !(levels[0] <= levels[1]) {
			diag.Raisef(diag.BadUsage, "wgsl.lodRanges must give %q its least level and then its greatest", key)
		}
	}
}

// classLetters has each name of a register class, with its letter.
var classLetters = map[string]string{"b": "b", "t": "t", "u": "u", "s": "s", "cbv": "b", "srv": "t", "uav": "u", "sampler": "s"}

func checkShiftKeys(shifts map[string]int) {
	for _, class := range sortedKeys(shifts) {
		letter, isKnown := classLetters[class]
		lowerCase := strings.ToLower(class)
		byLetter, hasLetter := shifts[letter]
		switch {
		case !isKnown && classLetters[lowerCase] != "":
			diag.Raisef(diag.BadUsage, "bindings.shift has no register class %q; write it in lower case, as %q", class, lowerCase)
		case !isKnown:
			const classes = "b, t, u and s, or cbv, srv, uav and sampler"
			diag.Raisef(diag.BadUsage, "bindings.shift has no register class %q; the classes are %s", class, classes)
		case shifts[class] < 0:
			diag.Raisef(diag.BadUsage, "bindings.shift gives %q the negative shift %d", class, shifts[class])
		case hasLetter && byLetter != shifts[class]:
			diag.Raisef(diag.BadUsage, "bindings.shift gives one class two shifts, as %q and as %q", letter, class)
		}
	}
}

func checkResourceKeys[T comparable](option string, values map[string]T) {
	spellings := map[report.RegisterKey]string{}
	for _, text := range sortedKeys(values) {
		checkResourceKey(option, text)
		key, isRegister := report.ParseRegisterKey(text)
		if !isRegister {
			continue
		}
		other, isRepeated := spellings[key]
		if isRepeated && values[other] != values[text] {
			diag.Raisef(diag.BadUsage, "%s gives one register two values, as %q and as %q", option, other, text)
		}
		spellings[key] = text
	}
}

func checkResourceKey(option, text string) {
	_, isRegister := report.ParseRegisterKey(text)
	if !isRegister && strings.ContainsAny(text, ",( ") {
		diag.Raisef(diag.BadUsage, `%s has %q, which is neither a name nor a register such as "t0" or "t0,space1"`, option, text)
	}
}

func sortedKeys[T any](values map[string]T) []string {
	if len(values) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(values))
}
