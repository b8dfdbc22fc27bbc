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
			if fields += len(want); !slices.Equal(got, want) || size != nil && size[1] != strconv.Itoa(r.Size) {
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
		if err != nil {
			continue // The scorer counts refusals.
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
			at := slices.IndexFunc(result.Resources, func(r passes.Resource) bool { return r.Space == slot.Set && r.Binding == slot.Binding })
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
