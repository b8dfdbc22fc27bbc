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
	"rgba16unorm", "rgb10a2unorm", "rg16unorm", "rg8unorm", "r16unorm", "r8unorm", "rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm", "r8snorm",
	"rgba32sint", "rgba16sint", "rgba8sint", "r32sint", "rg32sint", "rg16sint", "rg8sint", "r16sint", "r8sint",
	"rgba32uint", "rgba16uint", "rgba8uint", "r32uint", "rgb10a2uint", "rg32uint", "rg16uint", "rg8uint", "r16uint", "r8uint",
	"r64uint", "r64sint",
}

// FormatName returns the name of a format that is numbered as in SPIR-V, or "".
func FormatName(code int) string {
	if code >= len(formatNames) {
		return ""
	}
	return formatNames[code]
}

// FormatCode is the reverse of FormatName. It returns -1 for a name that is unknown.
func FormatCode(name string) int { return slices.Index(formatNames[:], name) }

// FormatChannels counts the channels of a format.
func FormatChannels(name string) int {
	switch {
	case strings.HasPrefix(name, "rgb"):
		return 4
	case strings.HasPrefix(name, "rg11"):
		return 3
	case strings.HasPrefix(name, "rg"):
		return 2
	}
	return 1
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
	return max(FormatCode("r"+strconv.Itoa(scalar.Bits)+FormatSuffix(scalar, signed)), 0)
}
