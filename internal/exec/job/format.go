package job

import (
	"math"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// Format is the type of the values in a buffer.
type Format struct {
	Name string
	// Size is in bytes.
	Size   int
	Signed bool
	// Float is nil for integers.
	Float *ir.Type
}

// The first format is the default.
var formats = [...]Format{
	{Name: "UInt32", Size: 4}, {Name: "UInt8", Size: 1}, {Name: "UInt16", Size: 2}, {Name: "UInt64", Size: 8},
	{Name: "Hex8", Size: 1}, {Name: "Hex16", Size: 2}, {Name: "Hex32", Size: 4}, {Name: "Hex64", Size: 8},
	{Name: "Int8", Size: 1, Signed: true}, {Name: "Int16", Size: 2, Signed: true},
	{Name: "Int32", Size: 4, Signed: true}, {Name: "Int64", Size: 8, Signed: true},
	{Name: "Float16", Size: 2, Float: ir.Half}, {Name: "Float32", Size: 4, Float: ir.Float}, {Name: "Float64", Size: 8, Float: ir.Double},
	{Name: "Bool", Size: 4}, {Name: "Depth32", Size: 4, Float: ir.Float},
}

// Spell gives a value of the format as a job would.
func (f Format) Spell(bits uint64) string {
	switch {
	case f.Float != nil:
		return strconv.FormatFloat(ir.DecodeFloat(f.Float, bits), 'g', -1, max(32, f.Float.Bits))
	case f.Signed:
		return strconv.FormatInt(ir.SignExtend(bits, 8*f.Size), 10)
	case strings.HasPrefix(f.Name, "Hex"):
		return "0x" + strconv.FormatUint(bits, 16)
	}
	return strconv.FormatUint(bits, 10)
}

// Number is a number as the job spells it.
type Number string

// Bits encodes n as an integer of the given width, or as a float if that is not
// nil. A number that starts with 0x is the bit pattern in either case.
func (n Number) Bits(width int, float *ir.Type) (bits uint64, ok bool) {
	text := string(n)
	if digits, isPattern := strings.CutPrefix(text, "0x"); isPattern {
		bits, err := strconv.ParseUint(digits, 16, width)
		return bits, err == nil
	}
	if float != nil {
		x, err := strconv.ParseFloat(text, max(32, width))
		if math.IsNaN(x) {
			x = math.Float64frombits(0x7FF8 << 48)
		}
		return ir.EncodeFloat(float, x), err == nil
	}
	if negative, err := strconv.ParseInt(text, 10, width); err == nil {
		return uint64(negative) & (math.MaxUint64 >> (64 - width)), true
	}
	bits, err := strconv.ParseUint(text, 10, width)
	return bits, err == nil
}

// Word reads up to eight bytes, low end first.
func Word(data []byte) (bits uint64) {
	for i, b := range data {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

// PutWord fills data with the low bytes of bits.
func PutWord(data []byte, bits uint64) {
	for i := range data {
		data[i] = byte(bits >> (8 * i))
	}
}
