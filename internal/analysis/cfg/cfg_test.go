package cfg_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
)

func randomFunction(r *rand.Rand) *ir.Function {
	m := ir.NewModule(nil)
	f := m.NewFunction("f", m.FunctionOf(ir.Void, []*ir.Type{ir.I1}, false))
	blocks := make([]*ir.Block, 2+r.IntN(14))
	for i := range blocks {
		blocks[i] = f.NewBlock("")
	}
	pick := func() *ir.Block { return blocks[1+r.IntN(len(blocks)-1)] }
	for i, b := range blocks {
		if i > 0 && r.IntN(5) == 0 {
			ir.AtEnd(b).Ret()
		} else {
			ir.AtEnd(b).CondBr(f.Params[0], pick(), pick())
		}
	}
	return f
}

// reaches searches from a block for one that passes a test, without entering avoided.
func reaches(from, avoided *ir.Block, wanted func(*ir.Block) bool) bool {
	seen := map[*ir.Block]bool{avoided: true}
	for work := []*ir.Block{from}; len(work) > 0; work = work[1:] {
		if b := work[0]; !seen[b] {
			seen[b] = true
			if wanted(b) {
				return true
			}
			work = slices.AppendSeq(work, b.Successors())
		}
	}
	return false
}

func TestDominanceMatchesItsDefinition(t *testing.T) {
	returns := func(b *ir.Block) bool { return b.Last().Op == ir.OpRet }
	for seed := range uint64(400) {
		f := randomFunction(rand.New(rand.NewPCG(seed, 1)))
		g := cfg.New(f)
		tree, post := g.Dominators(), g.PostDominators()
		frontiers := tree.Frontiers()
		for i, a := range g.Order {
			for j, b := range g.Order {
				if want := !reaches(f.Entry(), a, func(x *ir.Block) bool { return x == b }); tree.Dominates(a, b) != want {
					t.Fatalf("seed %d: block %d dominates %d: want %v", seed, a.ID, b.ID, want)
				}
				if want := !reaches(b, a, returns); reaches(b, nil, returns) && post.Dominates(a, b) != want {
					t.Fatalf("seed %d: block %d post-dominates %d: want %v", seed, a.ID, b.ID, want)
				}
				common := tree.CommonDominator(a, b)
				isAbove := func(at int32) bool { return tree.DominatesIndex(int(at), i) && tree.DominatesIndex(int(at), j) }
				if at := tree.Index(common); !isAbove(int32(at)) || slices.ContainsFunc(tree.Children(at), isAbove) {
					t.Fatalf("seed %d: block %d is not the nearest dominator of %d and %d", seed, common.ID, a.ID, b.ID)
				}
				entered := slices.ContainsFunc(g.Preds(j), func(from int32) bool { return tree.DominatesIndex(i, int(from)) })
				if want := entered && (a == b || !tree.Dominates(a, b)); slices.Contains(frontiers[i], int32(j)) != want {
					t.Fatalf("seed %d: block %d is on the frontier of %d: want %v", seed, b.ID, a.ID, want)
				}
			}
		}
	}
}

func TestLoopHoldsTheUsersOfItsToken(t *testing.T) {
	f := irtext.Parse(`
define void @f(i1 %c) convergent {
entry:
  %whole = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %whole) ]
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %leaving
leaving:
  call void @wave() [ "convergencectrl"(token %round) ]
  br label %after
after:
  ret void
}
declare void @wave() convergent`, nil).Function("f")
	tree := cfg.New(f).Dominators()
	var got []string
	for i, loop := range tree.Loops() {
		nest := tree.Order[i].Name
		for ; loop != nil; loop = loop.Parent {
			nest += "<" + tree.Order[loop.Header].Name
		}
		got = append(got, nest)
	}
	if want := []string{"entry", "outer<outer", "inner<inner<outer", "latch<outer", "leaving<outer", "after"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
