package verify

import (
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/ir"
)

// intrinsicShapes gives, for each shape, the intrinsics that have it, without "llvm.".
// A shape is a letter for the result, a colon, and a letter for each parameter;
// "|" separates the forms that different versions of LLVM use.
//
//	F, I, N  the one floating-point, integer or numeric type of the call, scalar or vector
//	e        a lane of that type       b, j  i1 or any integer, with that type's lanes
//	v, 1, 4  void, i1, i32             n     any scalar integer
//	p, h     a pointer, a handle       s     a struct
//	A        the one type of any kind  ?     anything but void
var intrinsicShapes = [...]struct{ shape, names string }{
	{"F:F", `sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs floor ceil trunc rint
		nearbyint round roundeven canonicalize *.frac *.rsqrt *.saturate *.degrees *.radians *.normalize *.ddx.coarse
		*.ddy.coarse *.ddx.fine *.ddy.fine spv.ddx spv.ddy spv.fwidth`},
	{"F:FF", `pow atan2 minnum maxnum minimum maximum minimumnum maximumnum copysign *.step *.cross spv.reflect`},
	{"F:FFF", `fma fmuladd *.lerp *.nclamp spv.smoothstep spv.faceforward`},
	{"F:FFe|F:FFF", `spv.refract`},
	{"F:Fn|F:Fj", `powi ldexp`},
	{"b:F4", `is.fpclass`},
	{"b:F", `*.isinf *.isnan`},
	{"j:F", `fptosi.sat fptoui.sat lrint llrint lround llround`},
	{"s:F", `frexp modf sincos dx.splitdouble`},
	{"I:I", `ctpop bitreverse bswap`},
	{"I:I1", `abs`},
	{"I:I1|I:I", `ctlz cttz`},
	{"I:II", `smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat expect`},
	{"I:III", `fshl fshr *.sclamp *.uclamp dx.imad dx.umad`},
	{"j:II", `scmp ucmp`},
	{"j:I", `*.firstbitlow *.firstbituhigh *.firstbitshigh`},
	{"j:N", `*.sign`},
	{"s:II", `uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow umul.with.overflow smul.with.overflow`},
	{"e:I", `vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor vector.reduce.smax
		vector.reduce.smin vector.reduce.umax vector.reduce.umin`},
	{"e:F", `vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum spv.length`},
	{"e:eF", `vector.reduce.fadd vector.reduce.fmul`},
	{"e:FF", `*.fdot spv.distance`},
	{"e:II", `*.sdot *.udot`},
	{"F:FFFF", `dx.dot2`},
	{"F:FFFFFF", `dx.dot3`},
	{"F:FFFFFFFF", `dx.dot4`},
	{"?:?FFFF", `dx.dot2add`},
	{"4:444", `*.dot4add.i8packed *.dot4add.u8packed`},
	{"?:II", `dx.asdouble`},
	{"?:I", `dx.legacyf16tof32 spv.unpackhalf2x16`},
	{"1:N", `*.all *.any`},
	{"v:ppn1|v:ppn41", `memcpy memmove memcpy.inline`},
	{"v:pnn1|v:pnn41", `memset memset.inline`},
	{"v:p|v:np", `lifetime.start lifetime.end`},
	{"v:1", `assume dx.discard`},
	{"n:4", `*.thread.id *.group.id *.thread.id.in.group`},
	{"4:", `*.flattened.thread.id.in.group dx.wave.getlaneindex *.wave.get.lane.count`},
	{"v:", `*.group.memory.barrier.with.group.sync`},
	{"1:", `*.wave.is.first.lane`},
	{"1:1", `*.wave.all *.wave.any`},
	{"4:1", `*.wave.active.countbits`},
	{"?:1", `*.wave.ballot`},
	{"A:A4", `*.wave.readlane`},
	{"N:N", `*.wave.reduce.max *.wave.reduce.umax *.wave.reduce.min *.wave.reduce.umin *.wave.reduce.sum dx.wave.reduce.usum`},
	{"h:4444p|h:44441|h:44441p", `*.resource.handlefrombinding *.resource.handlefromimplicitbinding`},
	{"h:h44", `spv.resource.counterhandlefromimplicitbinding spv.resource.counterhandlefrombinding`},
	{"4:4", `*.resource.nonuniformindex`},
	{"p:h?", `*.resource.getpointer`},
	{"4:hn", `*.resource.updatecounter`},
	{"4:h", `*.resource.getdimensions.x`},
	{"s:h4", `dx.resource.load.typedbuffer dx.resource.load.cbufferrow.2 dx.resource.load.cbufferrow.4 dx.resource.load.cbufferrow.8`},
	{"s:h44", `dx.resource.load.rawbuffer`},
	{"v:h4?", `dx.resource.store.typedbuffer`},
	{"v:h44?", `dx.resource.store.rawbuffer`},
	{"N:h444N", `dx.resource.atomic.binop`},
	{"N:h44NN", `dx.resource.atomic.compare.exchange`},
	{"p:?", `spv.pushconstant.getpointer`},
	{"?:444n4", `dx.load.input`},
	{"v:444n4?", `dx.store.output`},
}

// shapeOf maps a name to its shape. In a name, "*" stands for both dx and spv.
var shapeOf = sync.OnceValue(func() map[string]string {
	shapes := make(map[string]string, 200)
	for _, row := range intrinsicShapes {
		for name := range strings.FieldsSeq(row.names) {
			shapes[name] = row.shape
		}
	}
	return shapes
})

// checkIntrinsic checks the declaration of an intrinsic that the passes know, so that they can trust its calls.
func checkIntrinsic(f *ir.Function) {
	name, isLLVM := strings.CutPrefix(f.Intrinsic, "llvm.")
	if !isLLVM {
		return
	}
	if !f.IsDeclaration() {
		ir.Failf(&f.Value, "the intrinsic @%s cannot have a body", f.Name)
	}
	shapes := shapeOf()[name]
	if target, rest, _ := strings.Cut(name, "."); shapes == "" && (target == "dx" || target == "spv") {
		shapes = shapeOf()["*."+rest]
	}
	for shape := range strings.SplitSeq(shapes, "|") {
		if shape == "" || hasShape(f.ElemType, shape) {
			return
		}
	}
	ir.Failf(&f.Value, "the intrinsic %s cannot have the type %s", f.Intrinsic, f.ElemType)
}

func hasShape(signature *ir.Type, shape string) bool {
	letters := shape[:1] + shape[2:]
	types := append([]*ir.Type{signature.Elem}, signature.Fields...)
	if len(types) != len(letters) || signature.Variadic {
		return false
	}
	var overload *ir.Type
	if at := strings.IndexAny(letters, "FINA"); at >= 0 {
		overload = types[at]
	}
	for i, t := range types {
		if !fits(letters[i], t, overload) {
			return false
		}
	}
	return true
}

func fits(letter byte, t, overload *ir.Type) bool {
	switch lane := t.Scalar(); letter {
	case 'F':
		return t == overload && lane.IsFloat()
	case 'I':
		return t == overload && lane.IsInt()
	case 'N':
		return t == overload && lane.Bits > 0
	case 'A':
		return t == overload && t.Kind > ir.TokenKind
	case 'e':
		return t == overload.Scalar()
	case 'b', 'j':
		return lane.IsInt() && (letter == 'j' || lane == ir.I1) && t.Lanes() == overload.Lanes()
	case 'v':
		return t == ir.Void
	case '1':
		return t == ir.I1
	case '4':
		return t == ir.I32
	case 'n':
		return t.IsInt()
	case 'p':
		return t.IsPointer()
	case 'h':
		return t.Kind == ir.TargetKind
	case 's':
		return t.Kind == ir.StructKind && len(t.Fields) >= 2
	}
	return t.Kind > ir.TokenKind
}
