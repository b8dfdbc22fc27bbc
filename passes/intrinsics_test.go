package passes_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// Each intrinsic of the table, in each overload, is refused as input or gives a valid module.
func TestEveryIntrinsicIsValidInSPIRVOrRefused(t *testing.T) {
	written := 0
	for id := intrinsic.None + 1; id < intrinsic.Count; id++ {
		t.Run(id.Name(false), func(t *testing.T) {
			for signature := range id.Signatures() {
				for _, source := range callsOf(id.Name(false), signature.AppendWords(nil)) {
					result, err := passes.Lower(t.Context(), []byte(source), passes.Options{Emit: "spirv"})
					if err == nil {
						written++
						vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
					} else if !errors.Is(err, passes.ErrInput) {
						t.Errorf("%v\n%s", err, source)
					}
				}
			}
		})
	}
	if written < 300 {
		t.Errorf("only %d calls were written", written)
	}
}

var overloadLanes = map[intrinsic.Word][]string{
	intrinsic.Floats: {"half", "float"}, intrinsic.Ints: {"i32", "i64"},
	intrinsic.Numbers: {"float", "i32"}, intrinsic.Anything: {"float", "i32"},
}

// callsOf writes a shader for each overload of a signature whose words are all numbers.
func callsOf(name string, words []intrinsic.Word) (sources []string) {
	lanes := []string{"i32"}
	if at := slices.IndexFunc(words, func(w intrinsic.Word) bool { return overloadLanes[w] != nil }); at >= 0 {
		lanes = overloadLanes[words[at]]
	}
	for _, lane := range lanes {
		for _, shape := range []string{"%s", "<3 x %s>"} {
			var types []string
			for _, word := range words {
				if spelled := spell(word, lane, shape); spelled != "" {
					types = append(types, spelled)
				}
			}
			if len(types) == len(words) {
				sources = append(sources, shaderCalling(name, types))
			}
		}
	}
	return slices.Compact(sources)
}

func spell(word intrinsic.Word, lane, shape string) string {
	lanesOf := map[intrinsic.Word]string{
		intrinsic.BoolLanes: "i1", intrinsic.IntLanes: "i32", intrinsic.WordLanes: "i32", intrinsic.FloatLanes: "float",
	}
	switch {
	case overloadLanes[word] != nil:
		return fmt.Sprintf(shape, lane)
	case lanesOf[word] != "":
		return fmt.Sprintf(shape, lanesOf[word])
	case word == intrinsic.Lane:
		return lane
	case word == intrinsic.Void, word == intrinsic.Bool, word == intrinsic.I32, word == intrinsic.Float:
		return string(word)
	}
	return ""
}

// shaderCalling takes the operands from shared memory and leaves the result there, so that nothing folds.
func shaderCalling(name string, types []string) string {
	var top, body strings.Builder
	var arguments []string
	for i, t := range types {
		if t == "void" {
			continue
		}
		fmt.Fprintf(&top, "@g%d = addrspace(3) global %s undef\n", i, t)
		if i > 0 {
			fmt.Fprintf(&body, "%%a%d = load %s, ptr addrspace(3) @g%d\n", i, t, i)
			arguments = append(arguments, fmt.Sprintf("%s %%a%d", t, i))
		}
	}
	call := fmt.Sprintf("call %s @%s(%s)", types[0], name, strings.Join(arguments, ", "))
	if types[0] != "void" {
		call = fmt.Sprintf("%%r = %s\nstore %s %%r, ptr addrspace(3) @g0", call, types[0])
	}
	return fmt.Sprintf(`target triple = "spirv-unknown-vulkan1.3-compute"
%sdefine void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,2,1" {
%s%s
ret void
}`, &top, &body, call)
}
