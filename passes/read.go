package passes

import (
	"bytes"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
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
		refuseOtherFiles(input)
		c.source = string(bytes.TrimPrefix(input, []byte("\uFEFF")))
		c.Module = irtext.Parse(c.source, c.meter)
	}
	c.origins = readOrigins(c.Module)
	for _, call := range verify.Module(c.Module) {
		c.Warnf(call, "%s", verify.DescribeMistyped(call))
	}
	return c.Module
}

func isUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\xFF\xFE")) || bytes.HasPrefix(text, []byte("\xFE\xFF"))
}

// refuseOtherFiles names the files that are often given by mistake, where the parser could only point at a byte.
func refuseOtherFiles(input []byte) {
	const takes = "gpulower reads LLVM text, LLVM bitcode and DXIL"
	text := bytes.TrimSpace(bytes.TrimPrefix(input, []byte("\uFEFF")))
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
	}
	switch {
	case startsWith("\x03\x02\x23\x07", "\x07\x23\x02\x03"):
		diag.Failf(diag.Pos{}, "this is SPIR-V, which is an output; %s", takes)
	case startsWith("\xFF\xFED\x00X\x00B\x00C\x00", "\xFF\xFEB\x00C\x00", "DXBC"):
		diag.Failf(diag.Pos{}, "this binary was rewritten as text, as PowerShell's > does; write it again with -o, or with dxc's -Fo")
	case startsWith("//", "#", "[", "cbuffer", "struct", "static ", "RW", "Texture", "Sampler", "Buffer<", "StructuredBuffer", "ByteAddress",
		"ConstantBuffer", "groupshared", "float", "uint", "void ", "kernel ", "__kernel "):
		diag.Failf(diag.Pos{}, "this looks like shader source; compile it first with dxc, or with clang and -emit-llvm, since %s", takes)
	}
}

// refuseEmptyFile is for a call that needs a shader. To named passes an empty text is an empty module.
func refuseEmptyFile(input []byte) {
	if len(bytes.TrimSpace(bytes.TrimPrefix(input, []byte("\uFEFF")))) == 0 {
		diag.Failf(diag.Pos{}, "the input is empty; check that the step that should write it succeeded")
	}
}
