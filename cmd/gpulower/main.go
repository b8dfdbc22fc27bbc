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

	"github.com/gpulower/gpulower/internal/door/command"
	"github.com/gpulower/gpulower/internal/door/heap"
)

func main() {
	if os.Getenv("GOGC") == "" {
		heap.CollectAbove(64 << 20)
	}
	os.Exit(command.Main(context.Background(), os.Args[1:], system{}))
}
