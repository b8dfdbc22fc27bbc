package passes_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

var (
	listedBlock = regexp.MustCompile(`(?ms)^; (?:cbuffer|Resource bind info for) (\S+).*?^; \}$`)
	listedField = regexp.MustCompile(`(?m)^; +[^}\s].* (\w+)(?:\[\d+\])*; +; Offset: +(\d+)$`)
	listedSize  = regexp.MustCompile(`Size: +(\d+)`)
	listedRow   = regexp.MustCompile(`(?m)^; (\w+) .* (cb|t|u|s)(\d+)(?:,space(\d+))? *(\d+|unbounded)$`)
)

// leavesOf names each member that is no struct, with its offset in the block.
func leavesOf(members []passes.Member, base int) (leaves []string) {
	for _, m := range members {
		if m.Members == nil {
			leaves = append(leaves, fmt.Sprint(m.Name, "@", base+m.Offset))
		}
		leaves = append(leaves, leavesOf(m.Members, base+m.Offset)...)
	}
	return leaves
}

func TestReflectionAgreesWithDXC(t *testing.T) {
	dxc := os.Getenv("DXC")
	if dxc == "" {
		t.Skip("DXC does not name Microsoft's compiler")
	}
	letters, fields := map[string]string{"cbv": "cb", "srv": "t", "uav": "u", "sampler": "s"}, 0
	for _, path := range testkit.Corpus(t, "../suite/*/dxc.dxil") {
		listing := string(testkit.Run(t, nil, dxc, "-dumpbin", path))
		byName, ours, theirs := map[string]passes.Resource{}, []string{}, []string{}
		for _, r := range convert(t, path, passes.Options{Emit: "ll"}).Resources {
			byName[r.Name], ours = r, append(ours, fmt.Sprint(letters[r.Class], r.Binding, " ", r.Space, " ", r.Count))
		}
		for _, row := range listedRow.FindAllStringSubmatch(listing, -1) {
			theirs = append(theirs, row[2]+row[3]+" "+cmp.Or(row[4], "0")+" "+strings.Replace(row[5], "unbounded", "-1", 1))
		}
		if missing := slices.DeleteFunc(theirs, func(row string) bool { return slices.Contains(ours, row) }); len(missing) > 0 {
			t.Errorf("%s: %v lacks %v", path, ours, missing)
		}
		for _, block := range listedBlock.FindAllStringSubmatch(listing, -1) {
			r, want := byName[block[1]], []string(nil)
			for _, field := range listedField.FindAllStringSubmatch(block[0], -1) {
				want = append(want, field[1]+"@"+field[2])
			}
			got, size := leavesOf(r.Members, 0), listedSize.FindStringSubmatch(block[0])
			fields += len(want)
			if !slices.Equal(got, want) || size != nil && size[1] != strconv.Itoa(r.Size) {
				t.Errorf("%s: %s has %v in %d bytes, and DXC says %v, %v", path, block[1], got, r.Size, want, size)
			}
		}
	}
	t.Logf("%d fields", fields)
}

var decoration = regexp.MustCompile(`Op(?:Member)?Decorate %(\S+) (?:\d+ )?(DescriptorSet|Binding|Offset) (\d+)`)

func TestReflectionAgreesWithOurSPIRV(t *testing.T) {
	for _, path := range slices.Concat(testkit.Corpus(t, "../suite/*/dxc.dxil"), testkit.Corpus(t, "../suite/*/vk.ll")) {
		result, err := passes.Lower(t.Context(), testkit.Read(t, path), passes.Options{Emit: "spirv"})
		if err != nil && strings.Contains(err.Error(), "RayQuery") {
			continue // No other case of the suite may be refused.
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		slots, offsets := map[string]passes.Slot{}, map[int]bool{}
		for _, found := range decoration.FindAllStringSubmatch(string(testkit.Run(t, result.Binary, "spirv-dis", "--raw-id")), -1) {
			switch n, _ := strconv.Atoi(found[3]); found[2] {
			case "Offset":
				offsets[n] = true
			case "DescriptorSet":
				slots[found[1]] = passes.Slot{Set: n, Binding: slots[found[1]].Binding}
			case "Binding":
				slots[found[1]] = passes.Slot{Set: slots[found[1]].Set, Binding: n}
			}
		}
		for _, slot := range slots {
			at := slices.IndexFunc(result.Resources,
				func(r passes.Resource) bool { return r.Space == slot.Set && r.Binding == slot.Binding })
			if at < 0 {
				t.Errorf("%s: no resource is at %v", path, slot)
				continue
			}
			// A converted buffer is an array of words, which has no members.
			for _, m := range result.Resources[at].Members {
				if filepath.Ext(path) == ".ll" && m.Size > 0 && !offsets[m.Offset] {
					t.Errorf("%s: no member is at %d, as %s is", path, m.Offset, m.Name)
				}
			}
		}
	}
}

// DXC keeps a matrix as an array of vectors, or as one vector if it has only one row or column in memory.
func TestArraysOfMatricesAreReflected(t *testing.T) {
	const rowMajor, columnMajor = 1, 2
	for _, test := range []struct {
		hlsl, llvm               string
		rows, columns, majorness int
		want                     string
	}{
		{"row_major float1x3 m[3]", "[3 x <3 x float>]", 1, 3, rowMajor, "[3] 16 44"},
		{"float2x1 m[2][4]", "[2 x [4 x <2 x float>]]", 2, 1, columnMajor, "[2 4] 16 120"},
		{"float1x1 m[2]", "[2 x <1 x float>]", 1, 1, columnMajor, "[2] 16 20"},
		{"float1x3 m[2]", "[2 x [3 x <1 x float>]]", 1, 3, columnMajor, "[2] 48 84"},
		{"float2x2 m", "[2 x <2 x float>]", 2, 2, columnMajor, "[] 0 24"},
		{"row_major float1x3 m", "<3 x float>", 1, 3, rowMajor, "[] 0 12"},
	} {
		input := finishedDXIL(0, fmt.Sprintf(`%%C = type { %s }
!dx.resources = !{!{null, null, !{!{i32 0, %%C* undef, !"C", i32 0, i32 0, i32 1, i32 128, null}}, null}}
!dx.typeAnnotations = !{!{i32 0, %%C undef, !{i32 128, !{i32 6, !"m", i32 2, !{i32 %d, i32 %d, i32 %d}, i32 3, i32 0, i32 7, i32 9}}}}`,
			test.llvm, test.rows, test.columns, test.majorness), "")
		result, err := passes.Lower(t.Context(), []byte(input), passes.Options{})
		if err != nil {
			t.Fatal(err)
		}
		m := result.Resources[0].Members[0]
		got := fmt.Sprint(m.Dimensions, m.Stride, m.Size)
		if got != test.want {
			t.Errorf("%s: the dimensions, stride and size are %s, want %s", test.hlsl, got, test.want)
		}
	}
}
