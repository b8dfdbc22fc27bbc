package command

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

const synopsis = `gpulower turns HLSL, clang's LLVM IR and DXC's DXIL into DXIL, SPIR-V or WGSL.

Usage:
  gpulower [flags] [IN|-] [-o OUT]     compile HLSL, or lower LLVM text, bitcode or DXIL
  gpulower [flags] IN... -outdir=DIR   lower many files or folders
  gpulower batch LIST [flags]          compile the lines of LIST, each with its own flags
  gpulower link IN... -outdir=DIR      lower the stages of one pipeline together
  gpulower run SHADER JOB.json         run a compute shader and print its buffers

Flags stand before or after the input, with one dash or two:
`

func helpText() string {
	var b strings.Builder
	b.WriteString(synopsis)
	for _, f := range flags() {
		fmt.Fprintf(&b, "  -%-31s %s\n", strings.TrimSuffix(f.name+"="+f.placeholder, "="), f.help)
	}
	b.WriteString("\nHLSL takes DXC's flags, also as -Tps_6_0 or /T ps_6_0:\n")
	for _, f := range dxcFlags() {
		fmt.Fprintf(&b, "  -%-31s %s\n", f.name+" "+f.placeholder, f.help)
	}
	b.WriteString("DXC's flags that do not change the meaning, such as -O3, -Zi, -Q... and -W..., are accepted.\n")
	b.WriteString("\nThe exit status is 0, 1 for bad input, or 2 for bad usage.\n")
	return b.String()
}

func passList() string {
	var b strings.Builder
	list, width := passes.List(), 0
	for _, p := range list {
		width = max(width, len(p.Name))
	}
	b.WriteString("Passes:\n")
	for _, p := range list {
		fmt.Fprintf(&b, "  %-*s  %s\n", width, p.Name, p.Description)
		for _, o := range p.Options {
			fmt.Fprintf(&b, "      <%s=%s>  %s", o.Name, cmp.Or(strings.Join(o.Values, "|"), "N"), o.Description)
			if o.Default != "" {
				fmt.Fprintf(&b, " (default %s)", o.Default)
			}
			b.WriteByte('\n')
		}
	}
	b.WriteString("\nPipelines:\n")
	for _, p := range passes.Pipelines() {
		fmt.Fprintf(&b, "  %s: %s\n", p.Name, strings.Join(p.Passes, ","))
	}
	return b.String()
}
