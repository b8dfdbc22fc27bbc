package ir

import "math"

// narrowFormat gives the exponent and fraction widths of half, bfloat and float.
func narrowFormat(t *Type) (exponentBits, fractionBits uint) {
	switch t {
	case Half:
		return 5, 10
	case BFloat:
		return 8, 7
	}
	return 8, 23
}

// DecodeFloat returns the value of a half, bfloat, float or double pattern. A NaN keeps its payload.
func DecodeFloat(t *Type, bits uint64) float64 {
	if t.Bits >= 64 {
		return math.Float64frombits(bits)
	}
	exponentBits, fractionBits := narrowFormat(t)
	sign := bits >> (exponentBits + fractionBits) << 63
	exponent, fraction := bits>>fractionBits&(1<<exponentBits-1), bits&(1<<fractionBits-1)
	bias := uint64(1)<<(exponentBits-1) - 1
	switch exponent {
	case 0:
		return math.Float64frombits(sign | math.Float64bits(math.Ldexp(float64(fraction), 1-int(bias)-int(fractionBits))))
	case 1<<exponentBits - 1:
		exponent = 0x7FF
	default:
		exponent += 1023 - bias
	}
	return math.Float64frombits(sign | exponent<<52 | fraction<<(52-fractionBits))
}

// EncodeFloat rounds x to the nearest half, bfloat, float or double, ties to even.
func EncodeFloat(t *Type, x float64) uint64 {
	wide := math.Float64bits(x)
	if t.Bits >= 64 {
		return wide
	}
	exponentBits, fractionBits := narrowFormat(t)
	sign := wide >> 63 << (exponentBits + fractionBits)
	infinity := (uint64(1)<<exponentBits - 1) << fractionBits
	fraction, dropped := wide&(1<<52-1), 52-fractionBits
	if math.IsNaN(x) {
		if fraction>>dropped == 0 {
			fraction = 1 << 51
		}
		return sign | infinity | fraction>>dropped
	}
	exponent := int(wide>>52&0x7FF) - 1023 + (1<<(exponentBits-1) - 1)
	if exponent < 1 {
		dropped, exponent = dropped+uint(1-exponent), 1
	}
	if dropped > 54 {
		return sign
	}
	significand := fraction | 1<<52
	rounded := (significand + (1<<(dropped-1) - 1) + significand>>dropped&1) >> dropped
	// The leading bit carries into the exponent, so subnormals and overflow need no case.
	return sign | min(uint64(exponent-1)<<fractionBits+rounded, infinity)
}
