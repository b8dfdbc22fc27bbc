package directx

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// inferSemantics declares a side that the signature option leaves out. It guesses only if the caller has allowed that.
func inferSemantics(c *pass.Context, entry *ir.Function, elements []transfer, side dxil.Side) []string {
	semantics := semanticsFromNames(elements, side)
	doubt := doubtOfTypes(elements, semantics)
	if semantics == nil {
		semantics, doubt = guessSemantics(elements, side), "the semantics of the "+side.String()+"s"
	}
	if doubt == "" {
		return semantics
	}
	guess := strings.Join(semantics, ", ")
	if c.Signature == nil || !c.Signature.Guess {
		ir.Failf(&entry.Value, "the IR does not hold %s; declare the %ss in the signature option, "+
			"or accept the guess %s with -signature=guess (in the API, signature.guess)", doubt, side, guess)
	}
	c.Warnf(&entry.Value, "the IR does not hold %s, so the %ss are taken to be %s; give them in the signature option",
		doubt, side, guess)
	return semantics
}

// semanticsFromNames returns nil unless each value is named as clang names an input: after its semantic and index.
func semanticsFromNames(elements []transfer, side dxil.Side) []string {
	if side.IsOutput() {
		return nil
	}
	names := make([]string, len(elements))
	for i, x := range elements {
		name := x.call.Name
		if !dxil.IsSemantic(name) || !ir.IsNumber(name[len(name)-1:]) {
			return nil
		}
		names[i] = name
	}
	return names
}

// doubtOfTypes says what the IR lacks for the first input whose HLSL type it leaves open, or "".
// Interpolation is never in doubt, since clang takes no modifiers.
func doubtOfTypes(elements []transfer, semantics []string) string {
	const largestMatrix = 16
	for i, semantic := range semantics {
		shape := elements[i].shape
		isSystemValue := strings.HasPrefix(strings.ToUpper(semantic), "SV_")
		switch {
		case isSystemValue:
		case shape.Scalar.IsInt():
			return "the sign of " + semantic
		case shape.Columns == 1 && shape.Rows > 1 && shape.Rows <= largestMatrix:
			return "the shape of " + semantic + ", which may be an array or a matrix"
		}
	}
	return ""
}

// guessSemantics gives the most common semantics. Even a lone float4 may be SV_Target1, or a POSITION for a hull shader.
func guessSemantics(elements []transfer, side dxil.Side) []string {
	names := make([]string, len(elements))
	needsPosition, next := side.IsInterpolated(), 0
	for i, x := range elements {
		switch {
		case side.HoldsTargets():
			names[i] = "SV_Target" + strconv.Itoa(i)
		case needsPosition && x.shape == dxil.Shape{Scalar: ir.Float, Rows: 1, Columns: 4}:
			names[i], needsPosition = "SV_Position", false
		default:
			names[i] = "TEXCOORD" + strconv.Itoa(next)
			next += x.shape.Rows
		}
	}
	return names
}
