package llir_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/passes/llir"
)

// copyKernel builds kernel void copy(global float *out, global float *in) { *out = *in; }.
func copyKernel() *ir.Module {
	buffer := &types.PointerType{ElemType: types.Float, AddrSpace: 1}
	out, in := ir.NewParam("out", buffer), ir.NewParam("in", buffer)
	m := ir.NewModule()
	kernel := m.NewFunc("copy", types.Void, out, in)
	kernel.CallingConv = enum.CallingConvSPIRKernel
	entry := kernel.NewBlock("entry")
	entry.NewStore(entry.NewLoad(types.Float, in), out)
	entry.NewRet(nil)
	return m
}

func Example() {
	options := passes.Options{Passes: []string{"igc-promote-stateless-to-bindless"}}
	result, err := llir.Lower(context.Background(), copyKernel(), options)
	if err != nil {
		log.Fatal(err)
	}
	for _, argument := range result.Arguments {
		fmt.Println(argument.Name, "has index", argument.Index)
	}
	for _, instruction := range result.Module.Funcs[0].Blocks[0].Insts {
		if call, ok := instruction.(*ir.InstCall); ok {
			fmt.Println(call.Callee.Ident())
		}
	}
	// Output:
	// out has index 1
	// in has index 0
	// @llvm.genx.GenISA.ldraw.indexed.f32.p2490368f32
	// @llvm.genx.GenISA.storeraw.indexed.p2490368f32.f32
}
