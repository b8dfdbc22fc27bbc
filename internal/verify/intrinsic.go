package verify

import (
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// checkIntrinsic checks a declaration against its row in the table, so that the passes can trust its calls.
func checkIntrinsic(f *ir.Function) {
	if strings.HasPrefix(f.Intrinsic, "llvm.") && !f.IsDeclaration() {
		ir.Failf(&f.Value, "the intrinsic @%s cannot have a body", f.Name)
	}
	fits := true
	for signature := range f.IntrinsicID.Signatures() {
		if fits = hasSignature(f.ElemType, signature); fits {
			break
		}
	}
	if !fits {
		ir.Failf(&f.Value, "the intrinsic %s cannot have the type %s", f.IntrinsicName(), f.ElemType)
	}
}

func hasSignature(function *ir.Type, signature intrinsic.Signature) bool {
	if len(function.Fields) != signature.NumParams() || function.Variadic {
		return false
	}
	typeAt := func(i int) *ir.Type {
		if i == 0 {
			return function.Elem
		}
		return function.Fields[i-1]
	}
	var buffer [12]intrinsic.Word
	words := signature.AppendWords(buffer[:0])
	var overload *ir.Type
	for i, word := range words {
		if word == intrinsic.Floats || word == intrinsic.Ints || word == intrinsic.Numbers || word == intrinsic.Anything {
			overload = typeAt(i)
			break
		}
	}
	for i, word := range words {
		if !fitsWord(word, typeAt(i), overload) {
			return false
		}
	}
	return true
}

func fitsWord(word intrinsic.Word, t, overload *ir.Type) bool {
	switch lane := t.Scalar(); word {
	case intrinsic.Floats:
		return t == overload && lane.IsFloat()
	case intrinsic.Ints:
		return t == overload && lane.IsInt()
	case intrinsic.Numbers:
		return t == overload && (lane.IsInt() || lane.IsFloat())
	case intrinsic.Anything:
		return t == overload && t.Kind > ir.TokenKind
	case intrinsic.Lane:
		return t == overload.Scalar()
	case intrinsic.BoolLanes:
		return lane == ir.I1 && t.Lanes() == overload.Lanes()
	case intrinsic.IntLanes:
		return lane.IsInt() && t.Lanes() == overload.Lanes()
	case intrinsic.WordLanes:
		return lane == ir.I32 && t.Lanes() == overload.Lanes()
	case intrinsic.FloatLanes:
		return lane == ir.Float && t.Lanes() == overload.Lanes()
	case intrinsic.DoubleLanes:
		return lane == ir.Double && t.Lanes() == overload.Lanes()
	case intrinsic.Void:
		return t == ir.Void
	case intrinsic.Bool:
		return t == ir.I1
	case intrinsic.I32, intrinsic.Level, intrinsic.SampleIndex, intrinsic.Component:
		return t == ir.I32
	case intrinsic.Float, intrinsic.Bias, intrinsic.LOD, intrinsic.MinLOD, intrinsic.Reference:
		return t == ir.Float
	case intrinsic.Float2:
		return lane == ir.Float && t.Lanes() == 2
	case intrinsic.Float3:
		return lane == ir.Float && t.Lanes() == 3
	case intrinsic.Int:
		return t.IsInt()
	case intrinsic.IntVector:
		return lane.IsInt()
	case intrinsic.Vector:
		return lane.IsInt() || lane.IsFloat()
	case intrinsic.Coordinate, intrinsic.GradientX, intrinsic.GradientY:
		return lane == ir.Float && t.Lanes() <= 4
	case intrinsic.Texel, intrinsic.Offset:
		return lane == ir.I32 && t.Lanes() <= 3
	case intrinsic.Pointer:
		return t.IsPointer()
	case intrinsic.Handle, intrinsic.Image, intrinsic.Sampler:
		return t.Kind == ir.TargetKind
	case intrinsic.Struct:
		return t.Kind == ir.StructKind && len(t.Fields) >= 2
	case intrinsic.Token:
		return t == ir.Token
	case intrinsic.Value:
		return t.Kind > ir.TokenKind
	}
	return false
}
