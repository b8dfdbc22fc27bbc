package spirv

import "github.com/gpulower/gpulower/internal/diag"

// SPIR-V's universal limits, from section 2.17 of its specification.
const (
	maxIDBound     = 4194303
	maxGlobals     = 65535
	maxLocals      = 524287
	maxCases       = 16383
	maxMembers     = 16383
	maxStructDepth = 255
	maxParameters  = 255
	maxIndices     = 255
	// maxPhiSources follows from the length of an instruction.
	maxPhiSources = (MaxWords - 3) / 2
)

// atMost refuses a module that has more of something than SPIR-V allows.
func atMost(most, count int, what string) {
	if count > most {
		diag.Failf(diag.Pos{}, tooMany, most, what, count)
	}
}

const tooMany = "SPIR-V allows %d %s, and this needs %d"

// atMost refuses the current instruction or symbol if it has more of something than SPIR-V allows.
func (w *Writer) atMost(most, count int, what string) {
	if count > most {
		w.Failf(tooMany, most, what, count)
	}
}

// each calls visit with the operands of every instruction.
func (s Section) each(visit func(op Op, operands []uint32)) {
	for len(s) > 0 {
		visit(Op(s[0]), s[1:s[0]>>16])
		s = s[s[0]>>16:]
	}
}

// checkLimits covers the limits that concern the module as a whole, or a type.
func (b *Builder) checkLimits() {
	atMost(maxIDBound, int(b.bound)+1, "ids in a module")
	globals, depths := 0, map[ID]int{}
	b.Globals.each(func(op Op, operands []uint32) {
		switch op {
		case OpVariable:
			globals++
		case OpTypeStruct:
			atMost(maxMembers, len(operands)-1, "members in a struct")
			depth := 0
			for _, member := range operands[1:] {
				depth = max(depth, depths[member])
			}
			depths[operands[0]] = depth + 1
			atMost(maxStructDepth, depth+1, "structs within each other")
		case OpTypeFunction:
			atMost(maxParameters, len(operands)-2, "parameters of a function")
		}
	})
	atMost(maxGlobals, globals, "global variables")
}

// checkCode covers the limits on the code of the current function.
func (w *Writer) checkCode(code Section) {
	variables := 0
	code.each(func(op Op, operands []uint32) {
		switch op {
		case OpVariable:
			variables++
		case OpAccessChain, OpCompositeExtract:
			w.atMost(maxIndices, len(operands)-3, "indices in a row")
		case OpPtrAccessChain, OpInBoundsPtrAccessChain, OpCompositeInsert:
			w.atMost(maxIndices, len(operands)-4, "indices in a row")
		}
	})
	w.atMost(maxLocals, variables, "variables in a function")
}
