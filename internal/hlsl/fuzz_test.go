package hlsl_test

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/passes"
)

var (
	word  = regexp.MustCompile(`[\w.]*\d[\w.]*|\w+|\s+|[-+<>=!&|:]{2}|(?s:.)`)
	spare = strings.Fields(`float float3 int2 uint bool half double min16int uint64_t float2x3 float1x1 int1 void matrix Texture2D
		static const inout out groupshared precise row_major 0 1 -1 4 64 0.5 1e30 0x80000000 true this
		+ - * / % << & && < == = += ? , ++ ! break continue return discard mul abs asuint any transpose WaveActiveSum x xy zyx _m01`)
)

// mutate changes a few tokens, most often for others of their kind, so that many mutants get past the parser.
func mutate(source string, random *rand.Rand) string {
	words := word.FindAllString(source, -1)
	kindOf := func(w string) bool {
		return w[0] == '_' || w[0]|0x20 >= 'a' && w[0]|0x20 <= 'z' || w[0] >= '0' && w[0] <= '9'
	}
	for edits := 1 + random.IntN(2); edits > 0 && len(words) > 1; edits-- {
		at, other := random.IntN(len(words)), random.IntN(len(words))
		for tries := 0; tries < 20 && (strings.TrimSpace(words[at]) == "" || kindOf(words[at]) != kindOf(words[other])); tries++ {
			at, other = random.IntN(len(words)), random.IntN(len(words))
		}
		switch random.IntN(8) {
		case 0:
			words = slices.Delete(words, at, at+1)
		case 1:
			words = slices.Insert(words, at, slices.Clone(words[other:min(other+random.IntN(24), len(words))])...)
		case 2, 3, 4:
			words[at] = spare[random.IntN(len(spare))]
		default:
			words[at] = words[other]
		}
	}
	return strings.Join(words, "")
}

// compileMutant accepts any result or error but an internal one, and reports whether there was a result.
func compileMutant(t *testing.T, source, header string, seed uint64) bool {
	random := rand.New(rand.NewPCG(seed, 25))
	flags, _ := firstLine([]byte(source))
	options := passes.Options{
		Filename: "a.hlsl", HLSL: cases.Options(flags + " -"), Emit: []string{"dxil", "spirv", "wgsl"}[seed%3], VerifyEach: true,
		Limits: passes.Limits{Values: 200_000},
	}
	options.HLSL.Include, options.HLSL.Files = nil, map[string]string{"check.hlsli": header}
	mutant := mutate(source, random)
	_, err := passes.Lower(t.Context(), []byte(mutant), options)
	if errors.Is(err, passes.ErrInternal) {
		t.Fatalf("to %s: %v\n%s", options.Emit, err, mutant)
	}
	return err == nil
}

func seeds(t testing.TB) (sources []string, header string) {
	for _, pattern := range []string{"testdata/*/*.hlsl", "../../passes/internal/*/testdata/*.hlsl", os.Getenv("HLSL_SEEDS")} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			source, _, _ := strings.Cut(string(testkit.Read(t, path)), "/* [")
			sources = append(sources, source)
		}
	}
	// These start with a command of DXC's for each entry point.
	paths, _ := filepath.Glob("../../passes/testdata/stages/*.hlsl")
	for _, path := range paths {
		source := string(testkit.Read(t, path))
		for _, command := range regexp.MustCompile(`// dxc (-T \w+(?: -E \w+)?)`).FindAllStringSubmatch(source, -1) {
			sources = append(sources, "// "+command[1]+"\n"+source)
		}
	}
	return sources, string(testkit.Read(t, "testdata/values/check.hlsli"))
}

// FuzzSource starts from the project's own shaders, and from the files that the pattern in HLSL_SEEDS names.
func FuzzSource(f *testing.F) {
	sources, header := seeds(f)
	for i, source := range sources {
		f.Add(source, uint64(i))
	}
	f.Fuzz(func(t *testing.T, source string, seed uint64) { compileMutant(t, source, header, seed) })
}

func TestMutants(t *testing.T) {
	const rounds = 60
	sources, header := seeds(t)
	written := 0
	for _, source := range sources {
		for seed := range uint64(rounds) {
			if compileMutant(t, source, header, seed) {
				written++
			}
		}
	}
	if written < len(sources)*rounds/20 {
		t.Errorf("only %d mutants get through, which tests too little", written)
	}
}

// Each built-in function and method, with arguments of any kind, gives a result or an error of the user's.
// CALLS=n tries n lists of arguments for each.
func TestBuiltInsTakeAnyArguments(t *testing.T) {
	const globals = `float f; float3 v; float2x2 m; float1x1 one; int i; uint2 u; bool b; half h; double d; int64_t wide; int16_t4 narrow;
		struct Pair { float a; int b; } pair; enum E { A }; SamplerState s; SamplerComparisonState c; groupshared uint g;
		Texture2D t2; TextureCube<int> cube; Texture2DMS<uint> ms; RWTexture3D<uint> rw; Buffer<half2> typed; RWByteAddressBuffer raw;
		RWStructuredBuffer<Pair> list; AppendStructuredBuffer<float2x2> queue; RWStructuredBuffer<float> o;`
	values := strings.Fields(`1 -2 0.5 (b?1:2) (b?1.5:2) 1.xxxx 0.5.xx true A f v v.xy m one i u b h d wide narrow pair s c g x y n
		rw[1.xxx] list[0].b`)
	objects := map[string]string{
		"": "", "t2.": "Texture2D", "cube.": "TextureCube", "ms.": "Texture2DMS", "rw.": "RWTexture3D", "typed.": "Buffer",
		"raw.": "RWByteAddressBuffer", "list.": "RWStructuredBuffer", "queue.": "AppendStructuredBuffer",
	}
	rounds, _ := strconv.Atoi(cmp.Or(os.Getenv("CALLS"), "20"))
	random, written := rand.New(rand.NewPCG(25, 2)), 0
	for _, prefix := range slices.Sorted(maps.Keys(objects)) {
		var object *types.Type
		if prefix != "" {
			object = &types.Type{Kind: types.ObjectKind, Object: types.Objects()[objects[prefix]]}
		}
		for _, name := range slices.Repeat(builtin.Names(object), rounds) {
			args := make([]string, 1+random.IntN(1+random.IntN(5)))
			for i := range args {
				args[i] = values[random.IntN(len(values))]
			}
			if strings.HasPrefix(name, "Sample") || strings.HasPrefix(name, "Gather") || strings.HasPrefix(name, "Calculate") {
				args = slices.Insert(args, 0, []string{"s", "c"}[random.IntN(2)])
			}
			call := prefix + name + "(" + strings.Join(args, ", ") + ")"
			for _, statement := range []string{"o[0] = (float)" + call, call} {
				source := globals + "[numthreads(4, 1, 1)] void main() { float x; float3 y; uint n; " +
					statement + "; o[1] = x + y.z + n; }"
				_, err := passes.Lower(t.Context(), []byte(source), passes.Options{
					Emit: []string{"dxil", "spirv", "wgsl"}[random.IntN(3)], VerifyEach: true,
					HLSL: cases.Options("-T cs_6_8 -enable-16bit-types"),
				})
				if errors.Is(err, passes.ErrInternal) {
					t.Errorf("%s: %v", call, err)
				}
				if err == nil {
					written++
					break
				}
			}
		}
	}
	if written < 20*rounds {
		t.Errorf("only %d calls get through, which tests too little", written)
	}
}
