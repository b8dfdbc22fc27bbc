package structure_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func seededGraph(seed int) graph {
	r := rand.New(rand.NewPCG(uint64(seed), 6))
	return randomGraph(r, 3+r.IntN(10+seed%4*20), 2+r.IntN(8), float64(seed%3)/5)
}

func TestRandomGraphs(t *testing.T) {
	for seed := range 300 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := seededGraph(seed)
			if seed == 0 { g = unrolledSearch(200) }
			result, err := passes.Lower(t.Context(), g.shader(), passes.Options{Emit: "spirv", VerifyEach: true})
			if err != nil {
				t.Fatal(err)
			}
			testkit.Run(t, result.Binary, "spirv-val", "--target-env", "vulkan1.3", "-")
		})
	}
}
