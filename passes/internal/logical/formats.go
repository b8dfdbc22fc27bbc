package logical

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// formatNames is indexed by SPIR-V's number. The names are WebGPU's, or follow their pattern.
var formatNames = [...]string{
	"", "rgba32float", "rgba16float", "r32float", "rgba8unorm", "rgba8snorm", "rg32float", "rg16float", "rg11b10ufloat", "r16float",
	"rgba16unorm", "rgb10a2unorm", "rg16unorm", "rg8unorm", "r16unorm", "r8unorm", "rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm",
	"r8snorm",
	"rgba32sint", "rgba16sint", "rgba8sint", "r32sint", "rg32sint", "rg16sint", "rg8sint", "r16sint", "r8sint",
	"rgba32uint", "rgba16uint", "rgba8uint", "r32uint", "rgb10a2uint", "rg32uint", "rg16uint", "rg8uint", "r16uint", "r8uint",
	"r64uint", "r64sint",
}

// bufferFormats are those that only a typed buffer can have, and for which SPIR-V has no number.
var bufferFormats = []string{"rgb32float", "rgb32sint", "rgb32uint"}

// FormatName returns the name of a format that is numbered as in SPIR-V, or "".
func FormatName(code int) string {
	if code >= len(formatNames) {
		return ""
	}
	return formatNames[code]
}

// FormatCode is the reverse of FormatName. It returns -1 for a name that is unknown.
func FormatCode(name string) int { return slices.Index(formatNames[:], name) }

// FormatFromGLSL returns our name for one such as rgba16f, or "".
func FormatFromGLSL(name string) string {
	name = strings.NewReplacer("r11g11b10f", "rg11b10ufloat", "_", "").Replace(name)
	for _, ending := range [...][2]string{{"ui", "uint"}, {"i", "sint"}, {"f", "float"}, {"", ""}, {"", "unorm"}} {
		stem, found := strings.CutSuffix(name, ending[0])
		if found && FormatCode(stem+ending[1]) > 0 {
			return stem + ending[1]
		}
	}
	return ""
}

// Format is how a texel lies in memory.
type Format struct {
	// Bits has the width of each channel, from the lowest bits on.
	Bits []int
	// Kind is "float", "ufloat", "unorm", "snorm", "uint" or "sint".
	Kind string
}

// ParseFormat reads a name such as rgba8unorm or rg11b10ufloat, in which each width follows its channels.
func ParseFormat(name string) (f Format) {
	const digits = "0123456789"
	for strings.ContainsAny(name, digits) {
		channels := strings.IndexAny(name, digits)
		rest := strings.TrimLeft(name[channels:], digits)
		width, _ := strconv.Atoi(name[channels : len(name)-len(rest)])
		f.Bits, name = append(f.Bits, slices.Repeat([]int{width}, channels)...), rest
	}
	f.Kind = name
	return f
}

// Holds reports whether a shader that declares texels of this scalar can use the format.
func (f Format) Holds(scalar *ir.Type, signed bool) bool {
	if f.Kind == "uint" || f.Kind == "sint" {
		return f.Kind == FormatSuffix(scalar, signed)
	}
	return scalar.IsFloat()
}

// PlainFormat names the format whose channels are exactly these scalars.
func PlainFormat(scalar *ir.Type, lanes int, signed bool) string {
	return "rgba"[:lanes] + strconv.Itoa(scalar.Bits) + FormatSuffix(scalar, signed)
}

// FormatSuffix returns how the names of the formats end that hold a scalar exactly.
func FormatSuffix(scalar *ir.Type, signed bool) string {
	switch {
	case scalar.IsFloat():
		return "float"
	case signed:
		return "sint"
	}
	return "uint"
}

// SingleChannelFormat returns the format that atomics on a scalar need.
func SingleChannelFormat(scalar *ir.Type, signed bool) int {
	return max(FormatCode(PlainFormat(scalar, 1, signed)), 0)
}
