package passes

import (
	"bytes"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/internal/verify"
)

// read makes the call's module from its input, and verifies it.
func (c *call) read(input []byte) *ir.Module {
	c.meter.CheckInput(len(input))
	if container.Is(input) {
		container.CheckDigest(input)
		refuseOtherContainers(input)
	}
	if bitcode.Is(input) {
		c.Module = bitcode.Read(input, c.meter)
		numberInstructions(c.Module)
	} else {
		refuseOtherFiles(input)
		c.source = string(bytes.TrimPrefix(input, []byte("\uFEFF")))
		c.Module = irtext.Parse(c.source, c.meter)
	}
	c.origins = c.readOrigins(input)
	for _, call := range verify.Module(c.Module) {
		c.Warnf(call, "%s", verify.DescribeMistyped(call))
	}
	c.readInterface()
	return c.Module
}

func isUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\xFF\xFE")) || bytes.HasPrefix(text, []byte("\xFE\xFF"))
}

const giveTheShader = "give the shader itself, which -Fo writes"

func isByteArray(text []byte) bool {
	return bytes.Contains(text, []byte("const unsigned char ")) || bytes.Contains(text, []byte("const BYTE "))
}

// refuseOtherContainers names the containers without a shader that a compiler writes beside one.
func refuseOtherContainers(input []byte) {
	parts := container.Parse(input)
	has := func(name string) bool { return container.Find(parts, name) != nil }
	switch {
	case has("DXIL"):
	case has("SHEX") || has("SHDR"):
		diag.Failf(diag.Pos{}, "this is DXBC of a shader model before 6, as fxc writes; compile the shader with dxc")
	case has("ILDB") || has("SRCI") || has("PDBI"):
		diag.Failf(diag.Pos{}, "this container holds only debug info, as dxc's -Fd writes; %s", giveTheShader)
	case has("STAT") || has("RDAT"):
		diag.Failf(diag.Pos{}, "this container holds only reflection, as dxc's -Fre writes; %s", giveTheShader)
	case has("RTS0"):
		diag.Failf(diag.Pos{}, "this container holds only a root signature, as dxc's -Frs writes; %s", giveTheShader)
	}
}

// refuseNewerModel is for a call that must understand finished DXIL. Any model can be disassembled.
func refuseNewerModel(m *ir.Module) {
	model := dxil.ReadModel(m)
	if m.Triple == shader.FinishedTriple && model > dxil.NewestModel {
		diag.Failf(diag.Pos{}, "shader model %s is not supported; compile the shader for a model from 6.0 to %s", model, dxil.NewestModel)
	}
}

// refuseOtherFiles names the files that are often given by mistake, where the parser could only point at a byte.
func refuseOtherFiles(input []byte) {
	const takes = "gpulower reads HLSL, LLVM text, LLVM bitcode and DXIL"
	text := bytes.TrimSpace(bytes.TrimPrefix(input, []byte("\uFEFF")))
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
	}
	switch {
	case startsWith("\x03\x02\x23\x07", "\x07\x23\x02\x03"):
		diag.Failf(diag.Pos{}, "this is SPIR-V, which is an output; %s", takes)
	case startsWith("\xFF\xFED\x00X\x00B\x00C\x00", "\xFF\xFEB\x00C\x00", "DXBC"):
		diag.Failf(diag.Pos{}, "this binary was rewritten as text, as PowerShell's > does; write it again with -o, or with dxc's -Fo")
	case startsWith("Microsoft C/C++ MSF"):
		diag.Failf(diag.Pos{}, "this is a PDB of debug info, as dxc's -Fd writes; %s", giveTheShader)
	case startsWith("STAT", "RDAT"):
		diag.Failf(diag.Pos{}, "this is only the reflection of a shader, as dxc's -Fre writes; %s", giveTheShader)
	case startsWith("#if 0", "const ") && isByteArray(text):
		diag.Failf(diag.Pos{}, "this is a C header with the shader's bytes, as dxc's -Fh writes; %s", giveTheShader)
	case bytes.Contains(text, []byte("kernel void")) && startsWith("//", "/*", "#", "typedef", "struct", "kernel ", "__kernel "):
		diag.Failf(diag.Pos{}, "this looks like OpenCL C; compile it first with clang and -emit-llvm, since %s", takes)
	}
}

// refuseEmptyFile is for a call that needs a shader. To named passes an empty text is an empty module.
func refuseEmptyFile(input []byte) {
	if len(bytes.TrimSpace(bytes.TrimPrefix(input, []byte("\uFEFF")))) == 0 {
		diag.Failf(diag.Pos{}, "the input is empty; check that the step that should write it succeeded")
	}
}
