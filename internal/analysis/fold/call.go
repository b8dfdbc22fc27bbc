package fold

import (
	"math"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// mostArguments are those of a dot product of four lanes.
const mostArguments = 8

// Call computes an intrinsic of arithmetic on constants. It returns nil for any other call.
func Call(m *ir.Module, call *ir.Value) *ir.Value {
	id := call.IntrinsicID()
	if id == intrinsic.None || call.NumArgs() == 0 || call.NumArgs() > mostArguments {
		return nil
	}
	args := make([]*ir.Value, 0, mostArguments)
	for i := range call.NumArgs() {
		if !call.Operand(i).IsLiteral() {
			return nil
		}
		args = append(args, call.Operand(i))
	}
	switch {
	case id == intrinsic.FDot:
		return foldDot(m, call.Type, append(lanesOf(m, args[0]), lanesOf(m, args[1])...))
	case id == intrinsic.Dot2 || id == intrinsic.Dot3 || id == intrinsic.Dot4:
		return foldDot(m, call.Type, args)
	case args[0].Type != call.Type || args[len(args)-1].Type != call.Type:
		return nil
	case !call.Type.IsVector():
		return foldLane(m, id, args[0], args[len(args)-1])
	}
	lanes := lanesOf(m, args[0])
	for i, x := range lanes {
		lanes[i] = foldLane(m, id, x, m.Member(args[len(args)-1], i))
		if lanes[i] == nil {
			return nil
		}
	}
	return m.Aggregate(call.Type, lanes)
}

func lanesOf(m *ir.Module, v *ir.Value) []*ir.Value {
	if !v.Type.IsVector() {
		return []*ir.Value{v}
	}
	m.Meter.Expand(v.Type.Len)
	lanes := make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		lanes[i] = m.Member(v, i)
	}
	return lanes
}

var exactFunctions = map[intrinsic.ID]func(float64) float64{
	intrinsic.FAbs: math.Abs, intrinsic.Saturate: func(x float64) float64 { return min(max(x, 0), 1) },
	intrinsic.Sqrt: math.Sqrt, intrinsic.Rsqrt: func(x float64) float64 { return 1 / math.Sqrt(x) },
	intrinsic.Floor: math.Floor, intrinsic.Ceil: math.Ceil, intrinsic.Trunc: math.Trunc, intrinsic.RoundEven: math.RoundToEven,
}

// The last bit of these may depend on the machine, so they serve only the types below double.
var nearFunctions = map[intrinsic.ID]func(float64) float64{
	intrinsic.Sin: math.Sin, intrinsic.Cos: math.Cos,
	intrinsic.Exp: math.Exp, intrinsic.Exp2: math.Exp2, intrinsic.Log: math.Log, intrinsic.Log2: math.Log2,
}

// foldLane takes the first and the last argument.
func foldLane(m *ir.Module, id intrinsic.ID, x, y *ir.Value) *ir.Value {
	switch {
	case !isNumber(x) || !isNumber(y):
		return nil
	case x.Type.IsInt():
		return foldExtreme(id, x, y)
	case !isOrdinary(x) || !isOrdinary(y):
		return nil
	}
	var result float64
	switch {
	case id == intrinsic.MinNum:
		result = min(x.Float64(), y.Float64())
	case id == intrinsic.MaxNum:
		result = max(x.Float64(), y.Float64())
	case exactFunctions[id] != nil:
		result = exactFunctions[id](x.Float64())
	case nearFunctions[id] != nil && x.Type.Bits < 64:
		result = nearFunctions[id](x.Float64())
	default:
		return nil
	}
	if folded := m.Float(x.Type, result); isOrdinary(folded) {
		return folded
	}
	return nil
}

func foldExtreme(id intrinsic.ID, x, y *ir.Value) *ir.Value {
	var firstWins ir.Predicate
	switch id {
	case intrinsic.SMin:
		firstWins = ir.SLT
	case intrinsic.SMax:
		firstWins = ir.SGT
	case intrinsic.UMin:
		firstWins = ir.ULT
	case intrinsic.UMax:
		firstWins = ir.UGT
	default:
		return nil
	}
	if ir.CompareInts(firstWins, x.Type.Bits, x.Bits, y.Bits) {
		return x
	}
	return y
}

// isOrdinary reports whether v is a float that every device treats alike: zero, or finite and not subnormal.
func isOrdinary(v *ir.Value) bool {
	if !isNumber(v) || v.Op != ir.OpFloat {
		return false
	}
	leastNormal := 0x1p-126
	if v.Type == ir.Half {
		leastNormal = 0x1p-14
	}
	size := math.Abs(v.Float64())
	return size == 0 || size >= leastNormal && size <= math.MaxFloat64
}

// foldDot takes the lanes of one vector and then of the other. It rounds each product and each sum, from the first lane on.
func foldDot(m *ir.Module, t *ir.Type, both []*ir.Value) (sum *ir.Value) {
	lanes := len(both) / 2
	for i := range lanes {
		if !isOrdinary(both[i]) || !isOrdinary(both[lanes+i]) {
			return nil
		}
		term := foldFloat(m, ir.OpFMul, t, both[i].Float64(), both[lanes+i].Float64())
		if sum != nil && isOrdinary(term) {
			term = foldFloat(m, ir.OpFAdd, t, sum.Float64(), term.Float64())
		}
		sum = term
		if !isOrdinary(sum) {
			return nil
		}
	}
	return sum
}
