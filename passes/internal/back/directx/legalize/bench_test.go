package legalize_test

import (
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/passes/internal/back/directx/legalize"
)

func BenchmarkPipeline(b *testing.B) {
	patterns := map[string]string{"large": "large/stages-1000/dx.ll", "optimised": "hlsl/*/dx.ll", "debug": "hlsl-debug/*/dx.ll"}
	for name, pattern := range patterns {
		var inputs [][]byte
		for _, path := range testkit.Corpus(b, pattern) {
			inputs = append(inputs, testkit.Read(b, path))
		}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, input := range inputs {
					if _, err := passes.Lower(b.Context(), input, passes.Options{Passes: legalize.Pipeline}); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
