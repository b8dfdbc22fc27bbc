package rootsig

import (
	"encoding/binary"
	"math"

	"github.com/gpulower/gpulower/internal/report"
)

// ReadSamplers reads the static samplers of an RTS0 part. ok is false if they run past its end.
func ReadSamplers(part []byte) (samplers []StaticSampler, ok bool) {
	const headerSize = 24
	if len(part) < headerSize {
		return nil, false
	}
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(part[at:]) }
	count, at, fields := int(word(12)), int(word(16)), samplerFlags
	if word(0) >= Version12 {
		fields++
	}
	if count > 0 && at+4*fields*count > len(part) {
		return nil, false
	}
	samplers = make([]StaticSampler, count)
	for i := range samplers {
		for field := range fields {
			samplers[i][field] = word(at + 4*(fields*i+field))
		}
	}
	return samplers, true
}

// Reflect returns the public record of a static sampler.
func (s *StaticSampler) Reflect() report.RootSampler {
	return report.RootSampler{
		Space: int(s[samplerSpace]), Register: int(s[samplerRegister]), Visibility: VisibilityName(s[samplerVisibility]),
		Sampler: *s.describe(),
	}
}

func (s *StaticSampler) describe() *report.StaticSampler {
	const filter, addressU, bias, anisotropy, comparison, border, minLOD, maxLOD = 0, 1, 4, 5, 6, 7, 8, 9
	const anisotropic, reductionShift, comparing = 0x40, 7, 1
	name := func(n uint32, names ...string) string { return names[min(int(n), len(names)-1)] }
	number := func(field int) float64 {
		if x := float64(math.Float32frombits(s[field])); !math.IsNaN(x) {
			return min(max(x, -math.MaxFloat32), math.MaxFloat32)
		}
		return 0
	}
	filterAt := func(shift int) string { return name(s[filter]>>shift&1, "nearest", "linear") }
	reduction := s[filter] >> reductionShift & 3
	state := &report.StaticSampler{
		MinFilter: filterAt(4), MagFilter: filterAt(2), MipFilter: filterAt(0), Reduction: name(reduction, "", "", "minimum", "maximum"),
		Border: name(s[border], "transparentBlack", "opaqueBlack", "opaqueWhite", "opaqueBlackUint", "opaqueWhiteUint"),
		MinLOD: number(minLOD), MaxLOD: number(maxLOD), Bias: number(bias),
	}
	for axis := range 3 {
		state.Address = append(state.Address, name(s[addressU+axis]-1, "repeat", "mirror", "clamp", "border", "mirroronce"))
	}
	if s[filter]&anisotropic != 0 {
		state.MaxAnisotropy = int(s[anisotropy])
	}
	if reduction == comparing {
		state.Compare = name(s[comparison]-1, "never", "less", "equal", "lessEqual", "greater", "notEqual", "greaterEqual", "always")
	}
	return state
}
