package exec

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// printed is an argument of printf.
type printed struct {
	t     *ir.Type
	lanes []reg
}

func printf(c *call) []reg {
	m, format := c.machine, c.pointer(0)
	var args []printed
	for i := 1; i < len(c.args); i++ {
		args = append(args, printed{c.laneType(i), c.vector(i)})
	}
	c.native(func(t *thread) {
		const steps = 200
		text := m.sprintf(t, m.cString(t, t.regs[format]), args)
		m.meter.Step(steps + len(text))
		m.reserve(len(text))
		m.output = append(m.output, text...)
	})
	return nothing(c)
}

func (m *machine) cString(t *thread, pointer uint64) string {
	var text []byte
	for b := m.load(t, pointer, 1); b != 0; b = m.load(t, pointer+uint64(len(text)), 1) {
		text = append(text, byte(b))
	}
	m.meter.Step(len(text))
	return string(text)
}

func (m *machine) sprintf(t *thread, format string, args []printed) (out []byte) {
	for {
		text, rest, found := strings.Cut(format, "%")
		out = append(out, text...)
		if !found {
			return out
		}
		end := strings.IndexAny(rest, "diouxXfFeEgGaAcsp%")
		if end < 0 || rest[end] != '%' && len(args) == 0 {
			m.failf(t, "the format of printf does not fit its arguments")
		}
		if format = rest[end+1:]; rest[end] == '%' {
			out = append(out, '%')
			continue
		}
		for i, lane := range args[0].lanes {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.appendFormatted(t, out, rest[:end], rest[end], args[0].t, t.regs[lane])
		}
		args = args[1:]
	}
}

// appendFormatted hands one lane to package fmt, whose flags are those of C.
func (m *machine) appendFormatted(t *thread, out []byte, modifiers string, verb byte, lane *ir.Type, bits uint64) []byte {
	length := strings.TrimLeft(modifiers, "-+ #0123456789.")
	spec, width := "%"+strings.TrimSuffix(modifiers, length), intWidth(lane)
	if strings.HasSuffix(length, "hh") {
		width = 8
	} else if strings.HasSuffix(length, "h") {
		width = 16
	}
	switch verb {
	case 'd', 'i':
		return fmt.Appendf(out, spec+"d", ir.SignExtend(bits, width))
	case 'u':
		return fmt.Appendf(out, spec+"d", bits&arith.Mask(width))
	case 'o', 'x', 'X':
		return fmt.Appendf(out, spec+string(verb), bits&arith.Mask(width))
	case 'p':
		return fmt.Appendf(out, spec+"s", "0x"+strconv.FormatUint(bits, 16))
	case 'c':
		return fmt.Appendf(out, spec+"s", []byte{byte(bits)})
	case 's':
		return fmt.Appendf(out, spec+"s", m.cString(t, bits))
	}
	if !lane.IsFloat() {
		m.failf(t, "printf has %%%c for an argument of type %s", verb, lane)
	}
	return appendFloat(out, spec, verb, arith.Decode(lane, bits))
}

func appendFloat(out []byte, spec string, verb byte, x float64) []byte {
	width, _, hasPrecision := strings.Cut(spec, ".")
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		word := strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(x, 'g', -1, 64)), "+")
		if verb < 'a' {
			word = strings.ToUpper(word)
		}
		return fmt.Appendf(out, width+"s", word)
	case verb == 'a' || verb == 'A':
		return appendHexFloat(out, spec, verb, x)
	case !hasPrecision:
		spec += ".6"
	}
	return fmt.Appendf(out, spec+string(verb), x)
}

// appendHexFloat is %a. Go's %x writes at least two digits of the exponent, and C as few as it can.
func appendHexFloat(out []byte, spec string, verb byte, x float64) []byte {
	format := string(verb + 'x' - 'a')
	bare := strings.TrimLeft(spec, "%-+ #0")
	flags := spec[:len(spec)-len(bare)]
	digits, precision, _ := strings.Cut(bare, ".")
	if precision != "" {
		format = "." + precision + format
	}
	plain := fmt.Sprintf("%"+format, x)
	for _, padded := range []string{"p+0", "p-0", "P+0", "P-0"} {
		if strings.Contains(plain, padded) {
			// The digit that goes must not count towards the width.
			width, _ := strconv.Atoi(digits)
			return append(out, strings.Replace(fmt.Sprintf(flags+strconv.Itoa(width+1)+format, x), padded, padded[:2], 1)...)
		}
	}
	return fmt.Appendf(out, flags+digits+format, x)
}
