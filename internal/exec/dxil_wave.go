package exec

import (
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// barrierIfAsked waits if the lowest of the flags says so. Fences alone mean nothing here.
func barrierIfAsked(c dxilCall) []reg {
	if c.number(operand.Flags)&1 != 0 {
		c.meetGroup(nil)
	}
	return nil
}

func readFirstLane(c dxilCall) []reg { return c.readFirst(c.arg(c.index(operand.Value))) }

func waveActiveOp(c dxilCall) []reg { return c.waveOp(total) }

func wavePrefixOp(c dxilCall) []reg { return c.waveOp(exclusive) }

func (c dxilCall) waveOp(over span) []reg {
	return waveScan(over, waveOperator(c.mode(4)), c.number(operand.Unsigned) != 0)(c.call)
}

func waveBitOp(c dxilCall) []reg {
	return waveScan(total, bitAnd+waveOperator(c.mode(3)), true)(c.call)
}

func multiPrefixOp(c dxilCall) []reg {
	operators := [...]waveOperator{sum, bitAnd, bitOr, bitXor, product}
	fold := c.folder(operators[c.mode(len(operators))], c.typeOf(operand.Value), true)
	return c.multiPrefix(fold, c.all(operand.LaneMask))
}

func multiPrefixBitCount(c dxilCall) []reg {
	return c.multiPrefix(c.folder(sum, ir.I32, true), c.all(operand.LaneMask))
}

func quadReadLane(c dxilCall) []reg { return c.fromQuad(0, c.one(operand.Lane)) }

func quadReadAcross(c dxilCall) []reg { return c.fromQuad(3, c.literal(c.mode(3)+1)) }

func quadVote(c dxilCall) []reg {
	c.one(operand.Condition) // refuses any but a scalar
	votes := each(4, func(lane int) reg { return c.fromQuad(0, c.literal(uint64(lane)))[0] })
	operations := [...]ir.RMW{ir.RMWOr, ir.RMWAnd}
	return []reg{c.fold(combiner(operations[c.mode(len(operations))]), ir.I1, votes)}
}
