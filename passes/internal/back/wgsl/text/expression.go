package text

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// expression is the text of a value.
type expression struct {
	text string
	// isCompound text needs parentheses within another operation. isName text may be repeated at no cost.
	isCompound, isName bool
	// isConstant text is evaluated by the browser, which refuses an overflow or a division by zero.
	isConstant bool
	// signed is the same as i32 where that is simpler than a conversion, and opposite the negation of a comparison.
	signed, opposite string
	// isFixed text is a name that has the same value anywhere in the function.
	isFixed bool
	// part is the scalar of a splat. Or it is the vector that a swizzle picks from, or the matrix of a column, which has width members.
	isSplat, partIsCompound bool
	width                   int8
	part                    string
}

func (e expression) operand() string {
	if e.isCompound {
		return "(" + e.text + ")"
	}
	return e.text
}

func (e expression) not() expression {
	if e.opposite != "" {
		return expression{text: e.opposite, opposite: e.text, isCompound: true, isConstant: e.isConstant}
	}
	return expression{text: "!" + e.operand(), isConstant: e.isConstant}
}

func infix(x expression, operator string, y expression) expression {
	return expression{text: x.operand() + " " + operator + " " + y.operand(), isCompound: true, isConstant: x.isConstant && y.isConstant}
}

func call(name string, args ...expression) expression {
	var text strings.Builder
	isConstant, size := true, len(name)+len("()")
	for i := range args {
		size += len(args[i].text) + len(", ")
	}
	text.Grow(size)
	text.WriteString(name)
	text.WriteByte('(')
	for i, arg := range args {
		if i > 0 {
			text.WriteString(", ")
		}
		// In f(a < b, c > d), WGSL would see the brackets of a template.
		isConstant = isConstant && arg.isConstant
		if arg.isCompound && i < len(args)-1 && strings.Contains(arg.text, " <") {
			text.WriteString(arg.operand())
		} else {
			text.WriteString(arg.text)
		}
	}
	text.WriteByte(')')
	return expression{text: text.String(), isConstant: isConstant}
}

// literal is text that is a constant, or is as cheap to repeat.
func literal(text string) expression { return expression{text: text, isName: true, isConstant: true} }

func (e expression) swizzle(lanes string) expression {
	return expression{text: e.operand() + "." + lanes, isName: e.isName, isConstant: e.isConstant, isFixed: e.isFixed}
}

const laneLetters = "xyzw"

// value returns the text for an operand.
func (w *writer) value(v *ir.Value) expression {
	switch {
	case v.IsLiteral() && IsMatrix(v.Type):
		return w.matrix(v)
	case v.IsConstant():
		return w.constant(v)
	case v.Op == ir.OpParam:
		return expression{text: w.values[v.ID].name, isName: true}
	case !v.IsInstruction():
		w.failf("WGSL cannot use a value of type %s here", v.Type)
	case w.values[v.ID].spelling != nil:
		return *w.values[v.ID].spelling
	case w.IsExpanded(v):
		user := w.current
		e := w.compute(v)
		w.current = user
		if w.Sources != nil && v.Op == ir.OpCall {
			w.noteCall(e, v.Pos)
		}
		return e
	}
	return expression{text: w.use(v), isName: true}
}

func (w *writer) operand(v *ir.Value, i int) expression { return w.value(v.Operand(i)) }

// asSigned gives integers as i32.
func (w *writer) asSigned(e expression, t *ir.Type) expression {
	if t.Scalar() == ir.I1 {
		w.failf("WGSL has no signed arithmetic on booleans")
	}
	if e.signed != "" {
		isCompound := strings.HasPrefix(e.signed, "-") || !e.isConstant && !e.isName
		return expression{text: e.signed, isCompound: isCompound, isName: e.isName, isConstant: e.isConstant}
	}
	return call(w.spellType(t, true), e)
}

func (w *writer) fromSigned(e expression, t *ir.Type) expression {
	unsigned := call(w.typeName(t), e)
	unsigned.signed = e.text
	if e.isFixed {
		unsigned.isName, unsigned.isFixed = true, true
	}
	return unsigned
}

func (w *writer) constant(v *ir.Value) expression {
	t := v.Type
	switch {
	case v.Op == ir.OpInt && t == ir.I1:
		return literal(strconv.FormatBool(v.Bits != 0))
	case v.Op == ir.OpInt && t == ir.I32:
		e := literal(strconv.FormatUint(v.Bits, 10) + "u")
		if v.Bits > 0xFFFF && v.Bits%1000 != 0 {
			e.text = "0x" + strconv.FormatUint(v.Bits, 16) + "u"
		}
		if v.Signed() != math.MinInt32 {
			e.signed = strconv.FormatInt(v.Signed(), 10) + "i"
		}
		return e
	case v.Op == ir.OpFloat && t.Bits <= 32:
		return w.real(t, v.Float64())
	case v.Op == ir.OpAggregate || v.Op == ir.OpString:
		return w.composite(v)
	case !v.IsUndefined() && v.Op != ir.OpZero && v.Op != ir.OpInt && v.Op != ir.OpFloat:
		w.failf("a constant %s cannot be written as WGSL", v.Op)
	case t == ir.I1 || t == ir.I32 || t == ir.Float:
		return w.constant(w.m.Zero(t))
	}
	return literal(w.typeName(t) + "()")
}

func (w *writer) composite(v *ir.Value) expression {
	w.checkInitializer(v.Type)
	members := make([]expression, v.Type.NumMembers())
	w.m.Meter.Expand(len(members))
	isSplat := v.Type.IsVector()
	for i := range members {
		members[i] = w.constant(w.m.Member(v, i))
		isSplat = isSplat && members[i].text == members[0].text
	}
	if isSplat && w.keepsNames && members[0].isConstant {
		return splatOf(w.typeName(v.Type), members[0])
	} else if isSplat {
		members = members[:1]
	}
	e := call(w.typeName(v.Type), members...)
	e.isName = e.isConstant && v.Type.IsVector()
	return e
}

// real spells a float. WGSL has no constant that is infinite or NaN, so those come from their bits at run time.
func (w *writer) real(t *ir.Type, x float64) expression {
	name := w.typeName(t)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		e := expression{text: w.floatFromBits() + "(0x" + strconv.FormatUint(ir.EncodeFloat(ir.Float, x), 16) + "u)"}
		if t == ir.Half {
			e = call(name, e)
		}
		return e
	}
	text := strconv.FormatFloat(x, 'g', -1, 32)
	// The shortest decimal may lie past the largest float, which WGSL refuses.
	if math.Abs(x) > 3.4e38 {
		text = strconv.FormatFloat(x, 'x', -1, 32)
	} else if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	suffix := "f"
	if t == ir.Half {
		suffix = "h"
	}
	e := literal(text + suffix)
	e.isCompound = text[0] == '-'
	return e
}

// splat gives a scalar the lanes of t.
func (w *writer) splat(e expression, t *ir.Type) expression {
	if t.IsVector() {
		return call(w.typeName(t), e)
	}
	return e
}

// atRunTime keeps an operation on constants alone from being judged at compile time.
func (w *writer) atRunTime(operands []expression) []expression {
	if len(operands) > 0 && !slices.ContainsFunc(operands, func(e expression) bool { return !e.isConstant }) {
		operands[0] = w.let(operands[0])
	}
	return operands
}

// compute returns the text of an instruction. One that has written its own lines gives none.
func (w *writer) compute(v *ir.Value) expression {
	w.current = v
	switch op := v.Op; {
	case op.IsBinary():
		return w.binary(v)
	case op.IsCast():
		return w.cast(v)
	case op == ir.OpICmp || op == ir.OpFCmp:
		return w.compare(v)
	case logical.IsAccess(v):
		return w.access(v)
	}
	switch v.Op {
	case ir.OpCall:
		return w.call(v)
	case ir.OpFence:
		return w.barrier(true, true)
	case ir.OpFNeg:
		x := w.operand(v, 0)
		return expression{text: "-" + x.operand(), isCompound: true, isConstant: x.isConstant}
	case ir.OpFreeze:
		return w.operand(v, 0)
	case ir.OpExtractValue:
		if IsMatrix(v.Operand(0).Type) {
			return w.operand(v, 0).column(v.Indices()[0])
		}
		return w.exchangeResult(v)
	case ir.OpInsertValue:
		return w.matrix(v)
	case ir.OpSelect:
		return w.choose(v)
	case ir.OpExtractElement:
		return w.extract(v)
	case ir.OpInsertElement, ir.OpShuffleVector:
		if w.keepsNames && logical.IsNativeVector(v.Operand(0).Type) {
			return w.vector(v)
		} else if v.Op == ir.OpInsertElement {
			return w.insert(v)
		}
		return w.shuffle(v)
	}
	w.failf("%s cannot be written as WGSL", v.Op)
	return expression{}
}

var operators = [ir.NumOps]string{
	ir.OpAdd: "+", ir.OpSub: "-", ir.OpMul: "*", ir.OpUDiv: "/", ir.OpSDiv: "/", ir.OpURem: "%", ir.OpSRem: "%",
	ir.OpShl: "<<", ir.OpLShr: ">>", ir.OpAShr: ">>", ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^",
	ir.OpFAdd: "+", ir.OpFSub: "-", ir.OpFMul: "*", ir.OpFDiv: "/", ir.OpFRem: "%",
}

func (w *writer) binary(v *ir.Value) expression {
	both := w.atRunTime([]expression{w.operand(v, 0), w.operand(v, 1)})
	x, y, t, right := both[0], both[1], v.Type, v.Operand(1)
	isDivision, isShift := v.Op >= ir.OpUDiv && v.Op <= ir.OpSRem, v.Op >= ir.OpShl && v.Op <= ir.OpAShr
	isDefined := func(n uint64) bool { return isDivision && n != 0 || isShift && n < 32 }
	switch {
	case t.Scalar() == ir.I1:
		return w.logic(v, x, y)
	case y.isConstant && (isDivision || isShift) && !logical.EveryLane(w.m, right, isDefined):
		y = w.let(y)
	case v.Op == ir.OpXor && right == w.m.Int(t, -1):
		return expression{text: "~" + x.operand()}
	case v.Op == ir.OpAdd && right.Op == ir.OpInt && right.Signed() < 0 && right.Signed() > -1<<16:
		return infix(x, "-", w.constant(w.m.I32(int(-right.Signed()))))
	}
	switch v.Op {
	case ir.OpSDiv, ir.OpSRem:
		return w.fromSigned(infix(w.asSigned(x, t), operators[v.Op], w.asSigned(y, t)), t)
	case ir.OpAShr:
		return w.fromSigned(infix(w.asSigned(x, t), ">>", y), t)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpURem, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		x, y = withScalar(x, y)
	}
	return infix(x, operators[v.Op], y)
}

// logic is arithmetic on one bit.
func (w *writer) logic(v *ir.Value, x, y expression) expression {
	and, or := "&&", "||"
	if v.Type.IsVector() {
		and, or = "&", "|"
	}
	switch v.Op {
	case ir.OpAnd, ir.OpMul:
		return infix(x, and, y)
	case ir.OpOr:
		return infix(x, or, y)
	case ir.OpXor, ir.OpAdd, ir.OpSub:
		if v.Operand(1) == w.m.Int(v.Type, 1) {
			return x.not()
		}
		return infix(x, "!=", y)
	case ir.OpURem, ir.OpSRem:
		return w.constant(w.m.Zero(v.Type))
	}
	// The only defined divisor is 1, and the only defined shift is 0.
	return x
}

// relations has the operator of each predicate, and for those on integers that of its opposite.
var relations = [...][2]string{
	ir.OEQ: {"==", "!="}, ir.OGT: {">"}, ir.OGE: {">="}, ir.OLT: {"<"}, ir.OLE: {"<="}, ir.UNE: {"!=", "=="},
	ir.EQ: {"==", "!="}, ir.NE: {"!=", "=="},
	ir.UGT: {">", "<="}, ir.UGE: {">=", "<"}, ir.ULT: {"<", ">="}, ir.ULE: {"<=", ">"},
	ir.SGT: {">", "<="}, ir.SGE: {">=", "<"}, ir.SLT: {"<", ">="}, ir.SLE: {"<=", ">"},
}

func (w *writer) compare(v *ir.Value) expression {
	x, y, t := w.operand(v, 0), w.operand(v, 1), v.Operand(0).Type
	if t.Scalar() == ir.I1 && v.Pred > ir.NE {
		// As a signed number, true is less than false.
		t = w.m.WithScalar(t, ir.I32)
		if v.Pred >= ir.SGT {
			x, y = y, x
		}
		x, y = call(w.typeName(t), x), call(w.typeName(t), y)
	}
	if v.Pred >= ir.SGT {
		x, y = w.asSigned(x, t), w.asSigned(y, t)
	}
	return w.relate(v.Pred, x, y, t)
}

func (w *writer) relate(predicate ir.Predicate, x, y expression, t *ir.Type) expression {
	switch relation := relations[predicate]; {
	case relation[0] != "":
		e := infix(x, relation[0], y)
		if relation[1] != "" {
			e.opposite = infix(x, relation[1], y).text
		}
		return e
	case predicate == ir.FalsePred:
		return w.constant(w.m.Zero(w.m.WithScalar(t, ir.I1)))
	case predicate == ir.ONE || predicate == ir.UNO:
		w.failf("WGSL has no operator for this comparison; run wgsl-operations first")
	}
	return w.relate(ir.TruePred-predicate, x, y, t).not()
}

func (w *writer) cast(v *ir.Value) expression {
	from, to, x := v.Operand(0).Type, v.Type, w.atRunTime([]expression{w.operand(v, 0)})[0]
	name := w.typeName(to)
	w.requireType(from)
	switch {
	case v.Op == ir.OpBitCast && (from.Scalar() == ir.I1 || to.Scalar() == ir.I1):
		w.failf("WGSL cannot reinterpret %s as %s", from, to)
	case v.Op == ir.OpBitCast:
		return call("bitcast<"+name+">", x)
	case v.Op == ir.OpTrunc:
		return infix(infix(x, "&", w.constant(w.m.Int(from, 1))), "!=", w.constant(w.m.Zero(from)))
	case from.Scalar() == ir.I1 && v.Op == ir.OpSExt:
		return call("select", w.constant(w.m.Zero(to)), w.constant(w.m.Int(to, -1)), x)
	case from.Scalar() == ir.I1 && v.Op == ir.OpSIToFP:
		return call("select", w.constant(w.m.Zero(to)), w.constant(w.m.Float(to, -1)), x)
	case v.Op == ir.OpSIToFP:
		x = w.asSigned(x, from)
	case v.Op == ir.OpFPToSI && to.Scalar() != ir.I1:
		return w.fromSigned(call(w.spellType(to, true), x), to)
	}
	return call(name, x)
}

func (w *writer) choose(v *ir.Value) expression {
	condition := w.operand(v, 0)
	w.requireType(v.Type)
	switch {
	case v.Type == ir.I1 && v.Operand(2) == w.m.Bool(false):
		return infix(condition, "&&", w.operand(v, 1))
	case v.Type == ir.I1 && v.Operand(1) == w.m.Bool(true):
		return infix(condition, "||", w.operand(v, 2))
	}
	return call("select", w.operand(v, 2), w.operand(v, 1), condition)
}

// index returns the text of an index, which a browser refuses if it is constant and out of range.
func (w *writer) index(v *ir.Value, length int) string {
	e := w.value(v)
	switch {
	case v.Op == ir.OpInt && (length == 0 && v.Signed() >= 0 || v.Bits < uint64(length)):
		return strconv.FormatUint(v.Bits, 10)
	case v.Type == ir.I1:
		e = call("u32", e)
	}
	if e.isConstant {
		e = w.let(e)
	}
	return e.text
}

func (w *writer) extract(v *ir.Value) expression {
	vector, index := w.operand(v, 0), v.Operand(1)
	if index.Op == ir.OpInt && index.Bits < uint64(v.Operand(0).Type.Len) && index.Bits < 4 {
		return vector.lane(int(index.Bits), v.Operand(0).Type.Len)
	}
	return expression{text: vector.operand() + "[" + w.index(index, v.Operand(0).Type.Len) + "]"}
}

// insert writes a row of inserts as one constructor.
func (w *writer) insert(v *ir.Value) expression {
	name, lanes := w.typeName(v.Type), make([]*ir.Value, v.Type.Len)
	if v.Operand(2).Op != ir.OpInt {
		words, numbers := w.m.WithScalar(v.Type, ir.I32), make([]*ir.Value, len(lanes))
		for i := range numbers {
			numbers[i] = w.m.I32(i)
		}
		isChosen := infix(w.constant(w.m.Aggregate(words, numbers)), "==", call(w.typeName(words), call("u32", w.operand(v, 2))))
		return call("select", w.operand(v, 0), call(name, w.operand(v, 1)), isChosen)
	}
	base := v
	isPart := func(step *ir.Value) bool {
		setsKnownLane := step.Op == ir.OpInsertElement && step.Operand(2).Op == ir.OpInt
		return setsKnownLane && (step == v || step.IsInstruction() && w.IsInline(step))
	}
	for ; isPart(base); base = base.Operand(0) {
		if i := base.Operand(2).Bits; i < uint64(len(lanes)) && lanes[i] == nil {
			lanes[i] = base.Operand(1)
		}
	}
	var rest expression
	if slices.Contains(lanes, nil) && !base.IsLiteral() {
		rest = w.named(w.value(base))
	}
	texts := make([]expression, len(lanes))
	for i, lane := range lanes {
		switch {
		case lane != nil:
			texts[i] = w.value(lane)
		case base.IsLiteral():
			texts[i] = w.constant(w.m.Member(base, i))
		default:
			texts[i] = rest.swizzle(laneLetters[i : i+1])
		}
	}
	return call(name, texts...)
}

func (w *writer) shuffle(v *ir.Value) expression {
	name, n := w.typeName(v.Type), v.Operand(0).Type.Len
	w.requireType(v.Operand(0).Type)
	var sides [2][]int
	letters := make([]byte, v.Type.Len)
	for i := range letters {
		at := int(w.m.Member(v.Operand(2), i).Bits) % (2 * n)
		letters[i], sides[at/n] = laneLetters[at%n], append(sides[at/n], i)
	}
	lanes := make([]expression, len(letters))
	for side, picks := range sides {
		if len(picks) == len(letters) {
			return w.operand(v, side).swizzle(string(letters))
		} else if len(picks) > 0 {
			source := w.named(w.operand(v, side))
			for _, i := range picks {
				lanes[i] = source.swizzle(string(letters[i]))
			}
		}
	}
	return call(name, lanes...)
}
