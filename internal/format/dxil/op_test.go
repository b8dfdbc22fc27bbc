package dxil

import (
	"slices"
	"testing"

	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/shader"
)

func TestTableOfOperations(t *testing.T) {
	longest := 0
	for i := range ops {
		op := &ops[i]
		if Lookup(op.Code) != op {
			t.Errorf("the code of %s finds another row", op.Name)
		}
		next := 1
		for _, o := range op.Operands {
			if o.Count == 0 || op.Index(o.Name) != next {
				t.Errorf("%s has an empty operand, or two of one name, at argument %d", op.Name, next)
			}
			next += int(o.Count)
		}
		if op.NumArgs() != next {
			t.Errorf("%s has %d arguments, want %d", op.Name, op.NumArgs(), next)
		}
		longest = max(longest, next)
	}
	if longest != MaxArgs {
		t.Errorf("MaxArgs is %d, want %d", MaxArgs, longest)
	}
}

func TestEveryOperandOfASampleHasARole(t *testing.T) {
	for _, sample := range SampleOps {
		op := Lookup(sample.Code)
		if slices.ContainsFunc(op.Operands, func(o Operand) bool { return o.SampleRole() == sampleRoles[operand.X] }) {
			t.Errorf("sampleRoles lacks an operand of %s", op.Name)
		}
	}
}

func TestStageSetsAgreeWithTheStageTable(t *testing.T) {
	if want := anyStage.Where(shader.Stage.HasThreadGroups); withGroups != want {
		t.Errorf("withGroups must have %s", want.Join("and"))
	}
	if want := anyStage.Where(shader.Stage.HasQuads); withQuads != want|1<<shader.Library {
		t.Errorf("withQuads must have libraries, %s", want.Join("and"))
	}
	for stage := range shader.NumStages {
		if shader.Common.Has(stage) && stageInfo[stage] == nil {
			t.Errorf("stageInfo has no row for %s", stage)
		}
	}
}
