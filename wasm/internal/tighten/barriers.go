package main

// The module's collector stops the world (see wasm/build.sh), so no direct function runs while it marks,
// and none needs write barriers. The bridges trap if that should ever be untrue.

import (
	"log"
	"slices"
	"strings"
)

// barrierFlag returns the address of runtime.writeBarrier, which is the only variable that typedmemmove reads.
func (m *module) barrierFlag() int {
	var addresses []int
	code := m.bodyOf("runtime.typedmemmove").code
	for at, i := range code {
		if matches(code[at:], []byte{opI64Const, opI32WrapI64}) {
			addresses = append(addresses, i.n)
		}
	}
	if len(slices.Compact(addresses)) != 1 {
		log.Fatal("cannot tell where runtime.writeBarrier is")
	}
	return addresses[0]
}

func trapIfMarking(barrierFlag int) []instruction {
	return trapIf(constant(barrierFlag), access(opI32Load8U, 0))
}

// dropBarriers takes the flag for zero. The branches on it are then constant, and branchDirectly drops what they skip.
func (f *function) dropBarriers(barrierFlag int) {
	for _, load := range []byte{opI64Load8U, opI64Load32U} {
		f.rewrite([]byte{opI64Const, opI32WrapI64, load}, func(run []instruction) []instruction {
			return replaceIf(run[0].n == barrierFlag && run[2].n == 0, instruction{op: opI64Const})
		})
	}
	f.foldConstants()
	f.rewrite([]byte{opI32Const, opIf, opI32Const, opLocalSet, opBr, opEnd}, func(run []instruction) []instruction {
		if run[0].n == 0 {
			return []instruction{}
		}
		return run[2:5]
	})
	// One load of the flag may serve several barriers, through a variable.
	f.rewrite([]byte{opCall}, func(run []instruction) []instruction {
		return replaceIf(strings.HasPrefix(f.callees[run[0].n], "runtime.gcWriteBarrier"), plain(opUnreachable))
	})
}
