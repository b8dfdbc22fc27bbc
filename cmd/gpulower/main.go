// Gpulower lowers GPU resource access in LLVM IR, and writes IR, DXIL or SPIR-V.
//
//	gpulower [-passes=a,b] [-emit=ll|dxil|spirv|json] [IN|-] [-o OUT]
//	gpulower run SHADER JOB.json
//
// "gpulower -help" lists every flag.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/gpulower/gpulower/internal/door/command"
)

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		// Most runs then end before the first collection.
		debug.SetGCPercent(1000)
		debug.SetMemoryLimit(2 << 30)
	}
	os.Exit(command.Main(context.Background(), os.Args[1:], system{}))
}
