package passes_test

import (
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// BenchmarkLower is for native profiles and allocation counts; ../bench has the ratios to the peers.
func BenchmarkLower(b *testing.B) {
	for _, folder := range []string{"hlsl/HLSLLib-clamp.32", "large/stages-100", "large/stages-1000"} {
		for _, target := range [][2]string{{"dxil", "/dx.ll"}, {"spirv", "/vk.ll"}} {
			b.Run(folder+"/"+target[0], func(b *testing.B) {
				input := testkit.Read(b, testkit.Corpus(b, folder+target[1])[0])
				b.ReportAllocs()
				for b.Loop() {
					if _, err := passes.Lower(b.Context(), input, passes.Options{Emit: target[0]}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
