package text

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// Lane is a scalar, or the lane At of a vector.
type Lane struct {
	From *ir.Value
	At   int
}

// LanesOf traces each lane of a vector back through the inserts, shuffles and extracts that may be looked into.
func LanesOf(v *ir.Value, mayEnter func(*ir.Value) bool) []Lane {
	const longestWalk = 16
	m, lanes := v.Parent().Module, make([]Lane, v.Type.Len)
	for i := range lanes {
		lane := Lane{v, i}
		for step := 0; step < longestWalk && lane.From.IsInstruction() && (lane.From == v || mayEnter(lane.From)); step++ {
			lane = lane.before(m)
		}
		if lane.From.IsLiteral() && lane.From.Type.IsVector() {
			lane = Lane{From: m.Member(lane.From, lane.At)}
		}
		lanes[i] = lane
	}
	return lanes
}

// before returns where an instruction takes a lane from, or the lane itself if that is computed there.
func (l Lane) before(m *ir.Module) Lane {
	v := l.From
	if v.NumOperands() < 2 || !logical.IsNativeVector(v.Operand(0).Type) {
		return l
	}
	index, length := v.Operand(v.NumOperands()-1), v.Operand(0).Type.Len
	switch {
	case v.Op == ir.OpShuffleVector:
		at := int(m.Member(index, l.At).Bits) % (2 * length)
		return Lane{v.Operand(at / length), at % length}
	case index.Op != ir.OpInt || index.Bits >= uint64(length):
	case v.Op == ir.OpExtractElement:
		return Lane{v.Operand(0), int(index.Bits)}
	case v.Op == ir.OpInsertElement && int(index.Bits) == l.At:
		return Lane{From: v.Operand(1)}
	case v.Op == ir.OpInsertElement:
		return Lane{v.Operand(0), l.At}
	}
	return l
}

// vector writes inserts and shuffles as HLSL source would: as a swizzle, a splat, or a constructor with the fewest arguments.
func (w *writer) vector(v *ir.Value) expression {
	name, lanes := w.typeName(v.Type), LanesOf(v, w.IsExpanded)
	if lanes[0].From == v {
		return w.insert(v)
	}
	var args []expression
	sources := make([]expression, len(lanes))
	for i, lane := range lanes {
		isSame := func(other Lane) bool { return other.From == lane.From }
		if first := slices.IndexFunc(lanes, isSame); first < i {
			sources[i] = sources[first]
		} else {
			sources[i] = w.value(lane.From)
			if isSpelledAgain(lanes[i:]) || i > 0 && !lane.From.Type.IsVector() && slices.ContainsFunc(lanes[i+1:], isSame) {
				sources[i] = w.named(sources[i])
			}
		}
		arg := sources[i]
		if lane.From.Type.IsVector() {
			arg = arg.lane(lane.At, lane.From.Type.Len)
		}
		args = append(args, arg)
	}
	if !slices.ContainsFunc(args, func(arg expression) bool { return arg.text != args[0].text }) {
		return splatOf(name, args[0])
	}
	args = mergeLanes(args)
	if len(args) > 1 {
		return call(name, args...)
	}
	return args[0]
}

// isSpelledAgain reports whether the source of the first lane would stand in a constructor twice.
func isSpelledAgain(lanes []Lane) bool {
	from, run := lanes[0].From, 1
	for run < len(lanes) && lanes[run].From == from {
		run++
	}
	repeatsScalar := !from.Type.IsVector() && run > 1 && run < len(lanes)
	return repeatsScalar || slices.ContainsFunc(lanes[run:], func(other Lane) bool { return other.From == from })
}

func splatOf(typeName string, scalar expression) expression {
	e := call(typeName, scalar)
	e.part, e.isSplat, e.isFixed = scalar.operand(), true, scalar.isFixed || scalar.isName && scalar.isConstant
	e.isName = e.isFixed
	return e
}

// lane picks one of a vector's width.
func (e expression) lane(at, width int) expression {
	picked := e.swizzle(laneLetters[at:][:1])
	picked.part, picked.width, picked.partIsCompound = picked.text[:len(picked.text)-len(".x")], int8(width), e.isCompound
	if e.width > 0 && strings.HasPrefix(e.text[len(e.part):], ".") {
		picked = e
		picked.text, picked.signed = e.part+"."+e.picks()[at:][:1], ""
	} else if e.isFixed && e.signed != "" {
		picked.signed = e.signed + picked.text[len(picked.part):]
	}
	return picked
}

// picks returns the letters of a swizzle.
func (e expression) picks() string { return e.text[len(e.part)+1:] }

// mergeLanes makes one swizzle of neighbours that are lanes of one vector, and leaves it out if it picks them all in order.
func mergeLanes(args []expression) (merged []expression) {
	for _, arg := range args {
		if n := len(merged) - 1; n >= 0 && arg.width > 0 && arg.part == merged[n].part {
			merged[n].text, merged[n].signed = merged[n].text+arg.picks(), ""
		} else {
			merged = append(merged, arg)
		}
	}
	for i, arg := range merged {
		if arg.width > 0 && arg.picks() == laneLetters[:arg.width] {
			merged[i] = arg.whole()
		}
	}
	return merged
}

// whole returns the vector of a swizzle, or the matrix of a column.
func (e expression) whole() expression {
	if e.partIsCompound {
		e.part = e.part[1 : len(e.part)-1]
	}
	return expression{text: e.part, isCompound: e.partIsCompound, isName: e.isName, isConstant: e.isConstant, isFixed: e.isFixed}
}

// withScalar spells a splat as its scalar, which arithmetic takes beside a vector.
func withScalar(x, y expression) (_, _ expression) {
	if y.isSplat {
		y.text = y.part
	} else if x.isSplat {
		x.text = x.part
	}
	return x, y
}
