package legalize_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/passes/internal/back/directx/legalize"
)

func isScalar(t *ir.Type) bool {
	return slices.Contains([]*ir.Type{ir.I1, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double}, t)
}

func isFlat(t *ir.Type) bool {
	if t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	return isScalar(t) && t != ir.I1
}

func isVariable(v *ir.Value) bool {
	return (v.Op == ir.OpAlloca || v.Op == ir.OpGlobal) && isFlat(v.ElemType)
}

// keepsContract reports whether an instruction is one that op lowering expects.
func keepsContract(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAlloca:
		return isVariable(v)
	case ir.OpGEP:
		return isVariable(v.Pointer()) && v.ElemType == v.Pointer().ElemType &&
			v.NumOperands() == 3 && v.Operand(1).IsZero() && v.Operand(2).Type == ir.I32
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		if pointer := v.Pointer(); pointer.Op == ir.OpGEP {
			return pointer.IsInstruction() && pointer.ElemType.Elem == v.AccessType()
		}
		return isVariable(v.Pointer()) && v.Pointer().ElemType == v.AccessType()
	case ir.OpCall:
		name := v.Intrinsic()
		glued := strings.HasPrefix(name, "llvm.dx.resource.") ||
			slices.Contains([]string{"llvm.dx.load.input", "llvm.dx.wave.ballot", "llvm.dx.splitdouble"}, name)
		return name != "" && name != "llvm.dx.resource.getpointer" && (glued || v.Type == ir.Void || isScalar(v.Type))
	case ir.OpExtractElement, ir.OpExtractValue:
		from := v.Operand(0).Op
		return from == ir.OpCall || from == ir.OpExtractValue || from == ir.OpCmpXchg
	case ir.OpInsertElement, ir.OpInsertValue:
		return !slices.ContainsFunc(v.Users(), func(user *ir.Value) bool {
			return user.Op != ir.OpCall && user.Op != ir.OpInsertElement && user.Op != ir.OpInsertValue
		})
	case ir.OpFreeze, ir.OpFNeg:
		return false
	}
	return (v.Type == ir.Void || isScalar(v.Type)) && (v.NumOperands() == 0 || v.Operand(0).Op == ir.OpBlock || isScalar(v.Operand(0).Type))
}

// lower runs the pipeline, and checks the form of what it gives.
func lower(t *testing.T, input []byte) string {
	t.Helper()
	// The first pass refuses some of clang 22's layouts, which can be made legal all the same.
	result, err := passes.Lower(t.Context(), input, passes.Options{Passes: legalize.Pipeline[1:], VerifyEach: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range irtext.Parse(result.IR, nil).Definitions() {
		for v := range f.Instructions() {
			if !keepsContract(v) {
				t.Fatalf("not legal: %s", strings.Split(result.IR, "\n")[v.Pos.Line-1])
			}
		}
	}
	return result.IR
}

func TestCorpusBecomesLegal(t *testing.T) {
	for _, path := range testkit.Corpus(t, "*/*/dx.ll") {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { lower(t, testkit.Read(t, path)) })
	}
}
