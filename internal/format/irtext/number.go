package irtext

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// maxLiteralBits bounds wide literals, whose conversion takes quadratic time.
const maxLiteralBits = 4096

// integer reads the token, wrapping it to the type as LLVM does.
func (p *parser) integer(t *ir.Type) *ir.Value {
	if n, ok := smallInteger(p.name); ok && t.Bits <= 64 {
		return p.m.Int(t, n)
	}
	digits, negative := strings.CutPrefix(p.name, "-")
	words := p.digitsToWords(t, digits, 10)
	if negative {
		negate(words)
	}
	return p.fromWords(t, words)
}

// hexInteger reads u0x... or s0x..., whose highest set bit is its sign.
func (p *parser) hexInteger(t *ir.Type) *ir.Value {
	words := p.digitsToWords(t, p.name[3:], 16)
	for i := len(words) - 1; i >= 0 && p.name[0] == 's' && strings.Trim(p.name[3:], "0") != ""; i-- {
		word := words[i]
		if words[i] |= math.MaxUint64 << bits.Len64(word); word != 0 {
			break
		}
	}
	return p.fromWords(t, words)
}

func (p *parser) fromWords(t *ir.Type, words []uint64) *ir.Value {
	if t.Bits <= 64 {
		return p.m.Int(t, int64(words[0]))
	}
	return p.m.Wide(t, words)
}

func (p *parser) digitsToWords(t *ir.Type, digits string, base uint64) []uint64 {
	if t.Bits > maxLiteralBits {
		p.failf("a literal of more than %d bits is not supported", maxLiteralBits)
	}
	words := make([]uint64, (t.Bits+63)/64)
	for i := range len(digits) {
		carry, err := strconv.ParseUint(digits[i:i+1], int(base), 8)
		if err != nil {
			p.expected("a value of type " + t.String())
		}
		for j, word := range words {
			high, low := bits.Mul64(word, base)
			words[j], carry = bits.Add64(low, carry, 0)
			carry += high
		}
	}
	return words
}

func negate(words []uint64) {
	borrow := uint64(0)
	for i, word := range words {
		words[i], borrow = bits.Sub64(0, word, borrow)
	}
}

// hexPrefix is the letter after 0x for the types that are not spelled as a double.
func hexPrefix(t *ir.Type) string {
	switch t {
	case ir.Half:
		return "H"
	case ir.BFloat:
		return "R"
	case ir.FP80:
		return "K"
	case ir.FP128:
		return "L"
	case ir.PPCFP128:
		return "M"
	}
	return ""
}

// real reads a floating-point literal in the spelling of any LLVM. Since 23 a decimal need not be exact.
func (p *parser) real(t *ir.Type) *ir.Value {
	if digits, ok := strings.CutPrefix(p.name, "f0x"); ok && len(digits) == t.Bits/4 {
		return p.floatFromWords(t, p.digitsToWords(t, digits, 16))
	}
	digits, hex := strings.CutPrefix(p.name, "0x")
	if own, ok := strings.CutPrefix(digits, hexPrefix(t)); hex && ok && own != digits && own != "" && len(own) <= t.Bits/4 {
		words := p.digitsToWords(t, own, 16)
		if t.Bits == 128 {
			// LLVM writes the low word first.
			slices.Reverse(words)
		}
		return p.floatFromWords(t, words)
	}
	switch {
	case t.Bits > 64:
	case hex && !strings.Contains(digits, "."):
		return p.doublePattern(t, digits)
	case strings.HasSuffix(p.name, "inf") || strings.HasSuffix(p.name, "nan"):
		return p.nonFinite(t)
	case strings.Contains(p.name, ".") && !strings.Contains(p.name, "_"):
		if x, err := strconv.ParseFloat(p.name, max(t.Bits, 32)); err == nil {
			v := p.m.Float(t, x)
			if math.IsInf(v.Float64(), 0) {
				p.failf("%s is too large for %s", p.name, t)
			}
			return v
		}
	}
	p.expected("a value of type " + t.String())
	return nil
}

func (p *parser) floatFromWords(t *ir.Type, words []uint64) *ir.Value {
	if t.Bits <= 64 {
		return p.m.FloatFromBits(t, words[0])
	}
	return p.m.Wide(t, words)
}

// doublePattern reads the bits of a double, which must fit t exactly.
func (p *parser) doublePattern(t *ir.Type, digits string) *ir.Value {
	pattern, err := strconv.ParseUint(digits, 16, 64)
	if err != nil {
		p.expected("a value of type " + t.String())
	}
	v := p.m.Float(t, math.Float64frombits(pattern))
	if math.Float64bits(v.Float64()) != pattern {
		p.failf("%s cannot hold %s exactly; the nearest is %s", t, p.name, appendReal(nil, v))
	}
	return v
}

// nonFinite reads +inf, +qnan, +nan(0x1) or +snan(0x1), or their negatives.
func (p *parser) nonFinite(t *ir.Type) *ir.Value {
	pattern := ir.EncodeFloat(t, math.Inf(1))
	quiet := pattern & -pattern >> 1
	switch p.name[0] {
	case '-':
		pattern |= 1 << (t.Bits - 1)
	case '+':
	default:
		p.expected("a value of type " + t.String())
	}
	switch p.name[1:] {
	case "inf":
	case "qnan":
		pattern |= quiet
	case "nan":
		pattern |= quiet | p.payload(quiet)
	case "snan":
		pattern |= p.payload(quiet)
	default:
		p.expected("a value of type " + t.String())
	}
	return p.m.FloatFromBits(t, pattern)
}

// payload reads the parentheses of a NaN, and stops on the closing one.
func (p *parser) payload(end uint64) uint64 {
	p.next()
	p.expect('(')
	n, err := strconv.ParseUint(p.name, 0, 64)
	if err != nil || n >= end {
		p.expected("the payload of a NaN")
	}
	if p.next(); p.tok != ')' {
		p.expected(`")"`)
	}
	return n
}

func appendInteger(out []byte, v *ir.Value) []byte {
	switch {
	case v.Type == ir.I1:
		return strconv.AppendBool(out, v.Bits != 0)
	case v.Type.Bits <= 64:
		return strconv.AppendInt(out, v.Signed(), 10)
	}
	words := slices.Clone(v.Words())
	top := &words[len(words)-1]
	if *top = uint64(ir.SignExtend(*top, (v.Type.Bits-1)%64+1)); int64(*top) < 0 {
		out = append(out, '-')
		negate(words)
	}
	start := len(out)
	for more := true; more; {
		more = false
		rest := uint64(0)
		for i := len(words) - 1; i >= 0; i-- {
			words[i], rest = bits.Div64(rest, words[i], 10)
			more = more || words[i] != 0
		}
		out = append(out, '0'+byte(rest))
	}
	slices.Reverse(out[start:])
	return out
}

func appendHex(out []byte, n uint64, digits int) []byte {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		out = append(out, "0123456789ABCDEF"[n>>shift&15])
	}
	return out
}

// appendReal uses decimal only where six digits give the number exactly, as LLVM does.
func appendReal(out []byte, v *ir.Value) []byte {
	if prefix := hexPrefix(v.Type); prefix != "" {
		out = append(append(out, "0x"...), prefix...)
		switch v.Type.Bits {
		case 16:
			return appendHex(out, v.Bits, 4)
		case 80:
			return appendHex(appendHex(out, v.Words()[1], 4), v.Bits, 16)
		}
		return appendHex(appendHex(out, v.Bits, 16), v.Words()[1], 16)
	}
	x := v.Float64()
	if !math.IsInf(x, 0) && !math.IsNaN(x) {
		var buffer [24]byte
		shortest := strconv.AppendFloat(buffer[:0], math.Abs(x), 'e', -1, 64)
		if slices.Index(shortest, 'e') <= len("1.23456") && (x == 0 || math.Abs(x) > 1e-300) {
			return strconv.AppendFloat(out, x, 'e', 6, 64)
		}
	}
	return appendHex(append(out, "0x"...), math.Float64bits(x), 16)
}
