package opencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// cutRounding takes a suffix such as _rte off a name. The mode is -1 without one.
func cutRounding(name string) (rest string, mode int) {
	// These are in the order of SPIR-V's rounding modes.
	for mode, suffix := range [...]string{"_rte", "_rtz", "_rtp", "_rtn"} {
		if rest, found := strings.CutSuffix(name, suffix); found {
			return rest, mode
		}
	}
	return name, -1
}

// conversions are SPIR-V's, with the signs that their names imply.
var conversions = [...]struct {
	name                     string
	fromUnsigned, toUnsigned bool
}{
	{"ConvertFToU", false, true}, {"ConvertFToS", false, false}, {"ConvertSToF", false, false}, {"ConvertUToF", true, false},
	{"UConvert", true, true}, {"SConvert", false, false}, {"FConvert", false, false},
	{"SatConvertSToU", false, true}, {"SatConvertUToS", true, false},
}

// conversion writes convert_uchar4_sat_rte or __spirv_ConvertFToU_Ruchar4_sat_rte.
func (c *call) conversion() (spirv.ID, bool) {
	name, rounding := cutRounding(c.name)
	name, saturates := strings.CutSuffix(name, "_sat")
	if target, ok := strings.CutPrefix(name, "convert_"); ok && basicType(c.Module, target) != nil {
		c.expect("G:?")
		if basicType(c.Module, target) != c.v.Type {
			c.reject()
		}
		return c.convert(c.isUnsigned(0), target[0] == 'u', saturates, rounding), true
	}
	name, _, _ = strings.Cut(name, "_R")
	for _, row := range conversions {
		if name == spirvPrefix+row.name {
			c.expect("G:?")
			return c.convert(row.fromUnsigned, row.toUnsigned, saturates || strings.HasPrefix(row.name, "Sat"), rounding), true
		}
	}
	return 0, false
}

func (c *call) convert(fromUnsigned, toUnsigned, saturates bool, rounding int) spirv.ID {
	from, to := c.args[0].Type.Scalar(), c.v.Type.Scalar()
	if c.args[0].Type.Lanes() != c.v.Type.Lanes() || !from.IsFloat() && !isWord(from) || saturates && to.IsFloat() {
		c.reject()
	}
	pick := func(unsigned bool, ifUnsigned, ifSigned spirv.Op) spirv.Op {
		if unsigned {
			return ifUnsigned
		}
		return ifSigned
	}
	var op spirv.Op
	switch {
	case from.IsInt() && to.IsInt() && saturates && fromUnsigned != toUnsigned:
		return c.emit(pick(fromUnsigned, spirv.OpSatConvertUToS, spirv.OpSatConvertSToU), c.arg(0))
	case from == to:
		return c.arg(0)
	case from.IsInt() && to.IsInt():
		op, rounding = pick(fromUnsigned, spirv.OpUConvert, spirv.OpSConvert), -1
	case from.IsInt():
		op = pick(fromUnsigned, spirv.OpConvertUToF, spirv.OpConvertSToF)
	case to.IsInt():
		op = pick(toUnsigned, spirv.OpConvertFToU, spirv.OpConvertFToS)
	default:
		op = spirv.OpFConvert
	}
	id := c.emit(op, c.arg(0))
	if saturates {
		c.Decorate(id, spirv.DecorationSaturatedConversion)
	}
	if rounding >= 0 {
		c.Decorate(id, spirv.DecorationFPRoundingMode, uint32(rounding))
	}
	return id
}

// vectorAccesses are the stems of vload4, vstorea_half3_rtz and the like, with their
// instructions for a scalar and a vector. The next instruction after a store of halves takes a rounding mode.
var vectorAccesses = [...]vectorAccess{
	{"vload", 0, spirv.CLVloadn}, {"vstore", 0, spirv.CLVstoren},
	{"vload_half", spirv.CLVloadHalf, spirv.CLVloadHalfn}, {"vloada_half", spirv.CLVloadHalf, spirv.CLVloadaHalfn},
	{"vstore_half", spirv.CLVstoreHalf, spirv.CLVstoreHalfn}, {"vstorea_half", spirv.CLVstoreHalf, spirv.CLVstoreaHalfn},
}

type vectorAccess struct {
	stem           string
	scalar, vector uint32
}

func (c *call) vectorAccess() (spirv.ID, bool) {
	name, rounding := cutRounding(c.name)
	stem := strings.TrimRight(name, "0123456789")
	lanes := name[len(stem):]
	if rest, ok := strings.CutPrefix(c.name, spirvPrefix+"ocl_"); ok {
		// These names have n for the lanes, and end their arguments in the lanes or the rounding mode.
		rest, _, _ = strings.Cut(rest, "_R")
		rest, rounds := strings.CutSuffix(rest, "_r")
		stem, lanes = strings.TrimSuffix(rest, "n"), ""
		if last := len(c.args) - 1; rounds && last == 3 {
			rounding, c.args = int(c.literal(last)&3), c.args[:last]
		} else if c.v.Type != ir.Void && last == 2 {
			c.args = c.args[:last]
		}
	}
	at := slices.IndexFunc(vectorAccesses[:], func(row vectorAccess) bool { return row.stem == stem })
	if at < 0 {
		return 0, false
	}
	if strings.HasPrefix(stem, "vstore") {
		c.expect("v:Gzp")
	} else {
		c.expect("G:zp")
	}
	if lanes != "" && lanes != strconv.Itoa(c.generic.Lanes()) {
		c.reject()
	}
	return c.accessVector(vectorAccesses[at], rounding), true
}

func (c *call) accessVector(row vectorAccess, rounding int) spirv.ID {
	t, number, halves, stores := c.generic, row.scalar, row.scalar != 0, c.v.Type == ir.Void
	if t.IsVector() {
		number = row.vector
	}
	element := t.Scalar()
	if number == 0 || halves && element != ir.Float && (element != ir.Double || !stores) || rounding >= 0 && (!halves || !stores) {
		c.reject()
	} else if halves {
		element = ir.Half
	}
	index, address := c.args[len(c.args)-2], c.args[len(c.args)-1]
	offset := c.resize(spirv.OpUConvert, c.Value(index), index.Type, c.size)
	switch {
	case rounding >= 0:
		return c.emitExtended(number+1, c.arg(0), offset, c.writable(element, address), uint32(rounding))
	case stores:
		return c.emitExtended(number, c.arg(0), offset, c.writable(element, address))
	case t.IsVector():
		return c.emitExtended(number, offset, c.pointerTo(element, address), uint32(t.Len))
	}
	return c.emitExtended(number, offset, c.pointerTo(element, address))
}
