package exec

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
)

// minimumPrecisionBuffer returns the structured or byte-address buffer in which a DXIL operation moves
// a t of minimum precision, or nil. There such a number takes 32 bits. From model 6.2 on, DXC widens it itself.
func (c *call) minimumPrecisionBuffer(t *ir.Type) *dxil.Resource {
	creation := dxil.Called(c.operand(0))
	if t.Bits != 16 || creation == nil || creation.Code != dxil.CreateHandle {
		return nil
	}
	if c.dxil == nil {
		c.dxil = dxil.ReadShader(c.module)
	}
	r := c.dxil.ResourceOf(c.operand(0))
	if c.dxil.Native16 || r == nil || !r.Type.Kind.HasElements() {
		return nil
	}
	return r
}

// wordFor returns the type of 32 bits that holds a t of minimum precision, and the cast back from it.
func wordFor(t *ir.Type) (word *ir.Type, narrowing ir.Op) {
	if t.IsFloat() {
		return ir.Float, ir.OpFPTrunc
	}
	return ir.I32, ir.OpTrunc
}

// loadMinimum reads n numbers of minimum precision.
func (c *call) loadMinimum(t *ir.Type, pointer reg, n int) []reg {
	word, narrowing := wordFor(t)
	words := c.loadLanes(word, pointer, n)
	return each(n, func(i int) reg { return c.cast(narrowing, word, t, words[i]) })
}

// storeMinimum stores argument i as a word.
func (c *call) storeMinimum(r *dxil.Resource, i int, pointer reg) {
	t, value := c.laneType(i), c.scalar(i)
	word, _ := wordFor(t)
	signed, known := r.MinimumSign()
	switch m := c.machine; {
	case t.IsFloat():
		value = c.cast(ir.OpFPExt, t, word, value)
	case signed:
		value = c.cast(ir.OpSExt, t, word, value)
	case !known:
		c.native(func(running *thread) {
			if int16(running.regs[value]) < 0 {
				m.failf(running, "%s", dxil.UnknownMinimumSign)
			}
		})
	}
	c.storeValue(word, pointer, []reg{value})
}
