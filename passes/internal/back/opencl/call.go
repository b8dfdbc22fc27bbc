package opencl

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

const spirvPrefix = "__spirv_"

// call is one call of a builtin.
type call struct {
	*writer
	v *ir.Value
	demangled
	args []*ir.Value
	// signature is the one that fits accepted, and generic the type that its F, I or G stood for.
	signature string
	generic   *ir.Type
}

// families each write the builtins that they know, and say whether the call was one.
var families = [...]func(*call) (spirv.ID, bool){
	(*call).workItem, (*call).tabled, (*call).extended, (*call).relational, (*call).conversion,
	(*call).vectorAccess, (*call).atomicBuiltin, (*call).collective,
}

func (w *writer) call(v *ir.Value) spirv.ID {
	f := v.CalledFunction()
	if f == nil && v.Callee().Op == ir.OpFunction {
		w.Failf("the call does not have the type of @%s", v.Callee().Name)
	} else if f == nil {
		w.Failf("OpenCL has no indirect calls or inline assembly")
	}
	known := w.calleeOf(f)
	if f.IsDeclaration() && !known.declared {
		if c := (call{writer: w, v: v, demangled: known.demangled, args: v.Args()}); f.Intrinsic != "" {
			return c.intrinsic(f.Intrinsic)
		} else if known.mangled || isUnmangledBuiltin(f.Name) {
			return c.builtin()
		}
		known.declared = true
		w.declare(f)
	}
	operands := append(make([]spirv.ID, 0, v.NumOperands()), w.Value(&f.Value))
	for i, pointee := range w.signature(f).pointees {
		if pointee != nil {
			operands = append(operands, w.pointerTo(pointee, v.Operand(i)))
		} else {
			operands = append(operands, w.Value(v.Operand(i)))
		}
	}
	return w.Emit(spirv.OpFunctionCall, w.Type(v.Type), operands...)
}

// isUnmangledBuiltin knows the calls that clang makes itself. Any other plain name is imported.
func isUnmangledBuiltin(name string) bool {
	for _, prefix := range [...]string{spirvPrefix, "__to_", "__translate_sampler_", "__enqueue_kernel_", "__get_kernel_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return name == "printf" || strings.HasPrefix(name, "__") && strings.Contains(name, "_pipe")
}

func (c *call) builtin() spirv.ID {
	for _, family := range families {
		if id, known := family(c); known {
			return id
		}
	}
	c.Failf("unknown builtin %s", c.demangled)
	return 0
}

// fits checks the call against a signature: a letter for the result, a colon, and one for each argument.
//
//	F, I, G  the call's one float, integer or numeric type, scalar or vector
//	f, i     that type, or a lane that is spread over it     e  a lane of it
//	N        i32 with its lanes       n  the same, or an i32 that is spread
//	j        integers with its lanes  w  the same, and as wide     b  the same, or i1
//	V        a vector of its lanes    m  integers as wide, with the result's lanes
//	P, Q     an address, passed as a pointer to that type or to N
//	p        an address     z  a scalar integer     4  i32     1  i1     v  void
//	T, S, E  an image, sampler or event             ?  anything
func (c *call) fits(signature string) bool {
	if len(signature) != 2+len(c.args) {
		return false
	}
	typeAt := func(at int) *ir.Type {
		if at == 0 {
			return c.v.Type
		}
		return c.args[at-2].Type
	}
	c.signature, c.generic = signature, typeAt(max(strings.IndexAny(signature, "FIG"), 0))
	for at := range len(signature) {
		if at != 1 && !c.matches(signature[at], typeAt(at)) {
			return false
		}
	}
	return true
}

func (c *call) matches(letter byte, t *ir.Type) bool {
	g, lane := c.generic, t.Scalar()
	alike := t.Lanes() == g.Lanes()
	switch letter {
	case 'F', 'I', 'G':
		return t == g && (letter != 'I' && lane.IsFloat() || letter != 'F' && isWord(lane))
	case 'f', 'i':
		return t == g || t == g.Scalar()
	case 'e':
		return t == g.Scalar()
	case 'N', 'n':
		return lane == ir.I32 && alike || letter == 'n' && t == ir.I32
	case 'j', 'b':
		return alike && (isWord(lane) || letter == 'b' && lane == ir.I1)
	case 'w':
		return alike && isWord(lane) && lane.Bits == g.Scalar().Bits
	case 'V':
		return t.IsVector() && g.IsVector() && lane == g.Elem
	case 'm':
		return t.Lanes() == c.v.Type.Lanes() && isWord(lane) && lane.Bits == g.Scalar().Bits
	case 'P', 'Q', 'p':
		return isAddress(t)
	case 'z':
		return isWord(t)
	case '4':
		return t == ir.I32
	case '1':
		return t == ir.I1
	case 'v':
		return t == ir.Void
	case 'T':
		return imageOf(t) != nil
	case 'S':
		return isSampler(t)
	case 'E':
		return isEvent(t)
	}
	return true
}

// expect stops unless the call fits one of the signatures.
func (c *call) expect(signatures ...string) {
	for _, signature := range signatures {
		if c.fits(signature) {
			return
		}
	}
	c.reject()
}

func (c *call) reject() {
	c.Failf("the builtin %s cannot have the type %.200s", c.demangled, c.v.ElemType)
}

// arg returns argument i, spread or cast as its letter asks.
func (c *call) arg(i int) spirv.ID {
	v := c.args[i]
	switch c.signature[2+i] {
	case 'f', 'i', 'n':
		if !v.Type.IsVector() {
			return c.Splat(c.Module.WithScalar(c.generic, v.Type), c.Value(v))
		}
	case 'P':
		return c.pointerTo(c.generic, v)
	case 'Q':
		return c.pointerTo(c.Module.WithScalar(c.generic, ir.I32), v)
	}
	return c.plain(v)
}

func (c *call) operands() []spirv.ID {
	ids := make([]spirv.ID, len(c.args))
	for i := range ids {
		ids[i] = c.arg(i)
	}
	return ids
}

// emit writes an instruction with the call's result, if it has one.
func (c *call) emit(op spirv.Op, operands ...uint32) spirv.ID {
	if c.v.Type == ir.Void {
		c.Code.Add(op, operands...)
		return 0
	}
	return c.Emit(op, c.Type(c.v.Type), operands...)
}

func (c *call) emitExtended(number uint32, operands ...uint32) spirv.ID {
	return c.ExtInst(c.Import("OpenCL.std"), number, c.Type(c.v.Type), operands...)
}

// isUnsigned asks the mangled name about parameter i, since IR integers have no sign.
func (c *call) isUnsigned(i int) bool {
	if i >= len(c.params) {
		c.Failf("the name of the builtin %s does not say whether its arguments are signed", c.demangled)
	}
	return c.params[i].unsigned
}

// literal returns an argument that SPIR-V wants in the instruction itself.
func (c *call) literal(i int) uint32 {
	if c.args[i].Op != ir.OpInt {
		c.Failf("argument %d of the builtin %s must be a constant", i+1, c.demangled)
	}
	return uint32(c.args[i].Bits)
}

// truth gives a bool the call's result type. In OpenCL C a true lane of a vector is -1.
func (c *call) truth(id spirv.ID) spirv.ID {
	t, yes := c.v.Type, int64(1)
	if t.Scalar() == ir.I1 {
		return id
	} else if t.IsVector() && !strings.HasPrefix(c.name, spirvPrefix) {
		yes = -1
	}
	return c.emit(spirv.OpSelect, id, c.Int(t, yes), c.Int(t, 0))
}

func (w *writer) boolsLike(t *ir.Type) spirv.ID { return w.Type(w.Module.WithScalar(t, ir.I1)) }
