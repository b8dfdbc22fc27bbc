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
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/irtext"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// mutator changes a module in ways that mostly keep it well formed, which changed bytes seldom do.
type mutator struct {
	*rand.Rand
	m *ir.Module
}

func pick[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

func (u mutator) mutate() {
	var all []*ir.Value
	for _, f := range u.m.Functions() {
		for v := range f.Instructions() {
			all = append(all, v)
		}
	}
	if len(all) == 0 {
		return
	}
	v := pick(u.Rand, all...)
	switch choice := u.IntN(10); {
	case choice == 0 && !v.HasUses() && !v.Op.IsTerminator():
		v.Erase()
	case choice == 1 && v.Op != ir.OpPhi && !v.Op.IsTerminator():
		ir.After(v).Insert(u.m.Clone(v))
	case choice == 2 && v.Op == ir.OpGEP && !u.m.TypedPointers:
		v.ElemType = u.anyType()
	case choice < 5 && v.Op == ir.OpStore && !u.m.TypedPointers:
		v.SetOperand(0, ir.Before(v).Load(u.anyType(), u.valueBefore(v, v.Pointer().Type), 1))
	case v.Op != ir.OpPhi && v.NumOperands() > 0:
		if i := u.IntN(v.NumOperands()); v.Operand(i).Type.Kind > ir.TokenKind && v.Operand(i).Op != ir.OpFunction {
			v.SetOperand(i, u.operand(v, v.Operand(i)))
		}
	}
}

func (u mutator) anyType() *ir.Type {
	t := pick(u.Rand, ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double, u.m.IntType(24))
	return pick(u.Rand, t, t, u.m.VectorOf(t, 1+u.IntN(6)), u.m.ArrayOf(t, u.IntN(4)), u.m.StructOf(t, ir.I32), pick(u.Rand, u.m.Types()...))
}

// valueBefore finds a value of type t earlier in the block, or else makes a constant.
func (u mutator) valueBefore(at *ir.Value, t *ir.Type) *ir.Value {
	for v := at.Prev(); v != nil; v = v.Prev() {
		if v.Type == t && u.IntN(2) == 0 {
			return v
		}
	}
	for _, g := range u.m.Globals() {
		if g.Type == t && u.IntN(3) == 0 {
			return &g.Value
		}
	}
	if t.Scalar().IsInt() {
		return u.m.Int(t, pick[int64](u.Rand, 0, 1, 2, 3, 5, 16, 255, 1<<20, 1<<31, -1, -4))
	}
	return pick(u.Rand, u.m.Zero(t), u.m.Undef(t), u.m.Poison(t))
}

func (u mutator) operand(user, old *ir.Value) *ir.Value {
	b, other := ir.Before(user), u.valueBefore(user, old.Type)
	switch choice := u.IntN(4); {
	case choice == 0:
		return b.Select(b.Compare(ir.ULT, u.valueBefore(user, ir.I32), u.m.I32(2)), old, other)
	case choice == 1 && old.Type.IsPointer() && !u.m.TypedPointers:
		return b.GEP(pick(u.Rand, ir.I8, ir.I32), old, u.valueBefore(user, ir.I32))
	}
	return other
}

var smallLimits = passes.Limits{Values: 200_000}

// lowerMutant changes a module by seed and lowers it. Any input may be refused, but never through a bug of ours.
func lowerMutant(t *testing.T, source string, seed uint64) (text string, binary *passes.Result, triple string) {
	if diag.Catch(func() {
		u := mutator{rand.New(rand.NewPCG(seed, 9)), irtext.Parse(source, nil)}
		defer u.m.Release()
		for range seed % 4 {
			u.mutate()
		}
		text, triple = irtext.Print(u.m, "", 0), u.m.Triple
	}) != nil {
		return "", nil, ""
	}
	whole := passes.Options{VerifyEach: true, Limits: smallLimits}
	if strings.HasPrefix(triple, "dxil") {
		whole.Emit = "dxil"
	} else if strings.HasPrefix(triple, "spir") && !strings.Contains(text, "!IGCMetadata") {
		whole.Emit = "spirv"
	}
	all := passes.List()
	alone := passes.Options{Passes: []string{all[seed/4%uint64(len(all))].Name}, Limits: smallLimits}
	for _, options := range []passes.Options{alone, whole} {
		var err error
		if binary, err = passes.Lower(t.Context(), []byte(text), options); errors.Is(err, passes.ErrInternal) {
			t.Fatalf("%v\nwith %v %s, on\n%s", err, options.Passes, options.Emit, text)
		}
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
				if tried++; result == nil || result.Binary == nil {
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
	if t.Logf("%d of %d mutants were written", written, tried); written < tried/4 {
		t.Error("too few mutants get through to test anything")
	}
}
