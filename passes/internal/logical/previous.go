package logical

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// matchPreviousStage moves the inputs of a linked stage to where the stage before it has its outputs of the same semantics.
// Only so can a pixel shader tell which of them a mesh shader gives for each primitive.
func matchPreviousStage(c *pass.Context, entry *shader.Entry) {
	previous, m := c.PreviousStage, c.Module
	isScattered := func(v *shader.Variable) bool { return !v.Output && !isInOnePiece(previous, v) }
	if previous != nil && entry.Stage == shader.Pixel && slices.ContainsFunc(shader.Variables(m), isScattered) {
		SplitRows(m, false)
		PromoteSlots(entry.Function)
	}
	for _, v := range shader.Variables(m) {
		switch {
		case v.PerPrimitive && v.Output && v.BuiltIn == shader.None && !c.IsLinked:
			c.Warnf(&entry.Function.Value, "the pixel shader must mark %s as an attribute of the primitive, and read it at location %d; "+
				"link the two stages", v.Semantic, v.Location)
			return
		case previous == nil || v.Output:
		case v.BuiltIn == shader.None:
			matchInput(c, entry, v)
		default:
			isSource := func(output report.Variable) bool {
				return output.Per == "primitive" && shader.SameSemantic(output.Semantic, v.Semantic)
			}
			v.PerPrimitive = slices.ContainsFunc(previous.Outputs, isSource)
		}
	}
}

func matchInput(c *pass.Context, entry *shader.Entry, v *shader.Variable) {
	previous, row := c.PreviousStage, innermost(v.Type())
	name, index := shader.SplitSemantic(v.Semantic)
	var first report.Variable
	for i := range shader.LocationCount(v.Type()) {
		semantic := name + strconv.Itoa(index+i)
		output, isWritten := findOutput(previous, semantic, v.PerPatch)
		switch {
		case !isWritten && !shader.Of(c.Module).Rules.StagesLinkByRegister:
			return
		case !isWritten && !v.Global.HasUses():
			v.Global.Erase()
			return
		case !isWritten:
			ir.Failf(&entry.Function.Value, "this %s shader reads %s, which the %s shader does not write",
				entry.Stage, semantic, previous.Stage)
		case i == 0:
			first = output
		}
		written := parseRowType(c.Module, output)
		if written.Scalar() != row.Scalar() || written.Lanes() < row.Lanes() {
			ir.Failf(&entry.Function.Value, "this %s shader reads %s as %s, but the %s shader writes %s",
				entry.Stage, semantic, row, previous.Stage, written)
		}
		if written.Lanes() > row.Lanes() {
			c.Features = append(c.Features, "maintenance4")
		}
	}
	if !isInOnePiece(previous, v) {
		ir.Failf(&entry.Function.Value, "%s is an array here, so the %s shader must write it as one", v.Semantic, previous.Stage)
	}
	v.Location, v.Component, v.PerPrimitive = *first.Location, first.Component, first.Per == "primitive"
}

// isInOnePiece reports whether a stage writes the rows of an input one below the other, as far as it writes them.
func isInOnePiece(stage *report.Entry, v *shader.Variable) bool {
	name, index := shader.SplitSemantic(v.Semantic)
	first, hasFirst := findOutput(stage, v.Semantic, v.PerPatch)
	for i := 1; hasFirst && i < shader.LocationCount(v.Type()); i++ {
		row, found := findOutput(stage, name+strconv.Itoa(index+i), v.PerPatch)
		if found && (*row.Location != *first.Location+i || row.Component != first.Component || row.Per != first.Per) {
			return false
		}
	}
	return true
}

// findOutput returns one row of an output that has a location. Of a geometry shader's streams, the first that has it counts.
func findOutput(stage *report.Entry, semantic string, perPatch bool) (row report.Variable, found bool) {
	name, index := shader.SplitSemantic(semantic)
	for _, output := range stage.Outputs {
		own, first := shader.SplitSemantic(output.Semantic)
		hasRow := strings.EqualFold(own, name) && index >= first && index < first+max(output.Rows, 1)
		if hasRow && output.Location != nil && (output.Per == "patch") == perPatch {
			output.Location = new(*output.Location + index - first)
			return output, true
		}
	}
	return row, false
}
