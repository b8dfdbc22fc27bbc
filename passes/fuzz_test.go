package passes_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

var smallLimits = passes.Limits{Values: 200_000, Steps: 100_000, MemoryBytes: 1 << 20}

// lowerMutant changes a module by seed and lowers it. Any input may be refused, but never through a bug of ours.
func lowerMutant(t *testing.T, source string, seed uint64) (text string, binary *passes.Result, triple string) {
	if diag.Catch(func() {
		u := mutator{rand.New(rand.NewPCG(seed, 9)), irtext.Parse(source, nil)}
		defer u.m.Release()
		rewordings := 0
		for range seed % 4 {
			if u.IntN(2) == 0 {
				u.mutate()
			} else {
				rewordings++
			}
		}
		text = irtext.Print(u.m, "", 0)
		for range rewordings {
			text = reword(u.Rand, text)
		}
		_, triple, _ = strings.Cut(text, "target triple = \"")
		triple, _, _ = strings.Cut(triple, "\"")
	}) != nil {
		return "", nil, ""
	}
	whole := passes.Options{VerifyEach: true, Limits: smallLimits, Signature: &passes.Signature{Guess: true}}
	if strings.HasPrefix(triple, "dxil") {
		whole.Emit = "dxil"
	} else if strings.HasPrefix(triple, "spir") && !strings.Contains(text, "!IGCMetadata") {
		whole.Emit = "spirv"
	}
	all := passes.List()
	alone := passes.Options{Passes: []string{all[seed/4%uint64(len(all))].Name}, Limits: smallLimits}
	for _, options := range []passes.Options{alone, whole} {
		var err error
		binary, err = passes.Lower(t.Context(), []byte(text), options)
		if errors.Is(err, passes.ErrInternal) {
			t.Fatalf("%v\nwith %v %s, on\n%s", err, options.Passes, options.Emit, text)
		}
	}
	job := []byte(`{ "resources": [{"name": "O", "dx": {"register": 0}, "vk": {"binding": 0}, "count": 64}]}`)
	if _, err := passes.Run(t.Context(), []byte(text), job, passes.RunOptions{Limits: smallLimits}); errors.Is(err, passes.ErrInternal) {
		t.Fatalf("%v\nwhen running\n%s", err, text)
	}
	return text, binary, triple
}

// ownShaders returns the IR files of every testdata and examples folder.
func ownShaders(t testing.TB) (sources []string) {
	root := testkit.Root(t)
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && (entry.Name() == "node_modules" || path != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(path, ".ll"):
			sources = append(sources, string(testkit.Read(t, filepath.Join(root, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func FuzzPipelines(f *testing.F) {
	for i, source := range ownShaders(f) {
		f.Add(source, uint64(i))
	}
	f.Fuzz(func(t *testing.T, source string, seed uint64) { lowerMutant(t, source, seed) })
}

// TestCorpusMutants also has the outside validators judge what comes out. MUTANTS=n tries n mutants of each case.
func TestCorpusMutants(t *testing.T) {
	rounds, every, tried, written := 1, 8, 0, 0
	if n, err := strconv.Atoi(os.Getenv("MUTANTS")); err == nil {
		rounds, every = n, 1
	}
	for i, path := range testkit.Corpus(t, "[^l]*/*/*.ll") {
		source := string(testkit.Read(t, path))
		for round := 0; round < rounds && i%every == 0; round++ {
			seed := uint64(4*(i+7919*round) + 1 + round%3)
			t.Run(fmt.Sprint(filepath.Base(filepath.Dir(path)), "/", seed), func(t *testing.T) {
				text, result, triple := lowerMutant(t, source, seed)
				defer func() {
					if t.Failed() {
						t.Log("the mutant was\n" + text)
					}
				}()
				tried++
				if result == nil || result.Binary == nil {
					return
				}
				written++
				switch dxv := os.Getenv("DXV"); {
				case strings.Contains(triple, "vulkan"):
					vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
				case strings.HasPrefix(triple, "spir"):
					testkit.Run(t, result.Binary, "spirv-val", "-")
				case dxv != "":
					testkit.Run(t, nil, dxv, testkit.TempFile(t, "mutant.dxil", result.Binary))
				}
			})
		}
	}
	t.Logf("%d of %d mutants were written", written, tried)
	if written < tried/4 {
		t.Error("too few mutants get through to test anything")
	}
}
