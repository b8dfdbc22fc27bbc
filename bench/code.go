package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

// codeRows compares our DXIL with DXC's: that of the sources, and that of clang's IR for the cases of the suite.
func codeRows(r *rig) {
	ratios := each(shadersBeside(r.containers, "dxil"), func(s shader) float64 {
		return countInstructions(lower(s.path, s.to("dxil")).Binary) / countInstructions(read(s.container))
	})
	countRow("HLSL shaders, median", ratios, 50, 1.05)
	countRow("HLSL shaders, 90th percentile", ratios, 90, 1.25)

	paths, err := filepath.Glob(r.path("../suite/*/dxc.dxil"))
	check(err)
	ratios = nil
	for _, theirs := range paths {
		ours := filepath.Join(filepath.Dir(theirs), "dx.ll")
		if _, err := os.Stat(ours); err == nil && lowers(ours, toDXIL) {
			ratios = append(ratios, countInstructions(lower(ours, toDXIL).Binary)/countInstructions(read(theirs)))
		}
	}
	countRow("cases from clang, median", ratios, 50, 1)
	countRow("cases from clang, 90th percentile", ratios, 90, 1.1)
	countRow("cases from clang, worst", ratios, 100, 2)
}

func countRow(work string, ratios []float64, percent int, most float64) {
	ratio := percentile(ratios, percent)
	work = fmt.Sprintf("instructions in the DXIL of %d %s", len(ratios), work)
	row(work, "", "DXC", fmt.Sprintf("%.2f× as many", ratio), fmt.Sprintf("at most %g×", most), ratio <= most)
}

// countInstructions relies on the printer, which indents nothing else by two spaces.
func countInstructions(container []byte) float64 {
	result, err := passes.Lower(context.Background(), container, verify)
	check(err)
	return float64(strings.Count(result.IR, "\n  ") - strings.Count(result.IR, "\n   "))
}
