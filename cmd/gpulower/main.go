// Gpulower turns HLSL, LLVM IR and DXIL into IR, DXIL, SPIR-V or WGSL.
//
//	gpulower SHADER.hlsl [-T ps_6_0] [-E main] -emit=dxil|spirv|wgsl [-o OUT]
//	gpulower [-passes=a,b] [-emit=ll|dxil|spirv|wgsl|json] [IN|-] [-o OUT]
//	gpulower run SHADER JOB.json
//
// "gpulower -help" lists every flag.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/gpulower/gpulower/internal/api/command"
)

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		// Most runs then end before the first collection.
		debug.SetGCPercent(1000)
		debug.SetMemoryLimit(2 << 30)
	}
	os.Exit(command.Main(context.Background(), os.Args[1:], system{}))
}
