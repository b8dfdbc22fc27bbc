package passes

import (
	"bytes"

	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/verify"
)

// read makes the call's module from its input, and verifies it.
func (c *call) read(input []byte) *ir.Module {
	c.meter.CheckInput(len(input))
	if bitcode.Is(input) {
		c.Module = bitcode.Read(input, c.meter)
	} else {
		c.source = string(bytes.TrimPrefix(input, []byte("\uFEFF")))
		c.Module = irtext.Parse(c.source, c.meter)
	}
	for _, call := range verify.Module(c.Module) {
		c.Warnf(call, "%s", verify.DescribeMistyped(call))
	}
	return c.Module
}
