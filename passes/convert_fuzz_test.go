package passes_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// convertAll converts a shader to each format. It may be refused, but never through a bug of ours.
func convertAll(t *testing.T, input []byte) (spirv *passes.Result) {
	for _, emit := range []string{"dxil", "wgsl", "spirv"} {
		var err error
		spirv, err = passes.Lower(t.Context(), input, passes.Options{Emit: emit, VerifyEach: true, SampleCount: 4, Limits: smallLimits})
		if errors.Is(err, passes.ErrInternal) {
			t.Fatalf("to %s: %v", emit, err)
		}
	}
	return spirv
}

// convertMutant only unsigns a container for seed 0, so that changed bytes get past its digest.
// Other seeds change its module, which gets past the reader more often than changed bytes do.
func convertMutant(t *testing.T, file []byte, seed uint64) *passes.Result {
	if seed == 0 {
		return convertAll(t, withDigest(file, 0))
	}
	var text string
	if diag.Catch(func() {
		u := mutator{rand.New(rand.NewPCG(seed, 15)), bitcode.Read(file, limit.NewMeter(smallLimits, t.Context().Err))}
		defer u.m.Release()
		if seed%3 != 0 {
			u.mutate()
		}
		text = irtext.Print(u.m, "", 0)
		if seed%3 != 1 {
			text = reword(u.Rand, text)
		}
	}) != nil {
		return nil
	}
	defer func() {
		if t.Failed() {
			t.Log("the mutant was\n" + text)
		}
	}()
	return convertAll(t, []byte(text))
}

// FuzzConversion starts from the project's own DXIL, and from the files that the pattern in DXIL_SEEDS names.
func FuzzConversion(f *testing.F) {
	own := []string{"../examples/shaders/*.dxil", "testdata/dxil/*.dxil", "testdata/stages/*.dxil"}
	for _, pattern := range append(own, os.Getenv("DXIL_SEEDS")) {
		paths, _ := filepath.Glob(pattern)
		for i, path := range paths {
			f.Add(testkit.Read(f, path), uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte, seed uint64) { convertMutant(t, file, seed) })
}

// MUTANTS=n tries n mutants of each case.
func TestConvertedMutants(t *testing.T) {
	rounds, written := 1, 0
	if n, err := strconv.Atoi(os.Getenv("MUTANTS")); err == nil {
		rounds = n
	}
	own, _ := filepath.Glob("testdata/stages/*.dxil")
	paths := slices.Concat(testkit.Corpus(t, "../suite/*/dxc.dxil"), testkit.Corpus(t, "../stages/*/dxc.dxil"), own)
	for i, path := range paths {
		for round := range rounds {
			seed := uint64(1 + i + 7919*round)
			t.Run(fmt.Sprint(filepath.Base(filepath.Dir(path)), "/", seed), func(t *testing.T) {
				if convertMutant(t, testkit.Read(t, path), seed) != nil {
					written++
				}
			})
		}
	}
	if written < len(paths)*rounds/8 {
		t.Errorf("only %d mutants get through, which tests too little", written)
	}
}
