package exec

import (
	"maps"
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
)

// Known lists the names of all intrinsics and builtins, and the opcodes of DXIL.
func Known() (names []string, opcodes []dxil.Code) {
	intrinsics.once.Do(buildTables)
	for prefix, t := range map[string]table{"llvm.": intrinsics.llvm, "llvm.dx.": intrinsics.shader, "llvm.genx.GenISA.": intrinsics.intel, "": intrinsics.openCL} {
		for name := range t {
			names = append(names, prefix+name)
		}
	}
	return slices.Sorted(slices.Values(names)), slices.Sorted(maps.Keys(intrinsics.dxil))
}
