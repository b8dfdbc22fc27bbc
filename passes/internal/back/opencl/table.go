// Package opencl writes OpenCL kernels as SPIR-V, in the Kernel flavour with physical addresses.
package opencl

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{Name: "opencl-data-layout", Description: "Give a module without a data layout that of its triple", Run: defaultLayout},
	{
		Name: "spirv-restore-signatures", Description: "Give functions the aggregate types that !spv.cloned_funcs records",
		Run: restoreSignatures,
	},
	{
		Name: "opencl-prepare", Description: "Rewrite the calls, variables and types that a SPIR-V kernel cannot have", Run: prepare,
		Options: []pass.Option{
			{
				Name: "usm-storage-classes", Default: "false", Values: pass.Switch,
				Description: "Keep address spaces 5 and 6 apart from global memory, with SPV_INTEL_usm_storage_classes",
			},
			{
				Name: "linkonce-odr", Default: "false", Values: pass.Switch,
				Description: "Keep linkonce_odr linkage, with SPV_KHR_linkonce_odr",
			},
		},
	},
}

// extensions are those that the caller allowed.
type extensions struct{ usmStorageClasses, linkOnceODR bool }

// extensionsKey names the metadata through which opencl-prepare tells the writer its options, also in a later call.
const extensionsKey = "gpulower.extensions"

func (e extensions) keepIn(m *ir.Module) {
	if e != (extensions{}) {
		m.SetNamed(extensionsKey, m.MDTuple(m.MDValue(m.Bool(e.usmStorageClasses)), m.MDValue(m.Bool(e.linkOnceODR))))
	}
}

func extensionsOf(m *ir.Module) (e extensions) {
	for _, node := range m.Named(extensionsKey) {
		e = extensions{node.At(0).Value() == m.Bool(true), node.At(1).Value() == m.Bool(true)}
	}
	return e
}

// Target is the OpenCL pipeline.
var Target = pass.Target{
	Name:    "opencl",
	Matches: func(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "spir") },
	Passes:  []string{"opencl-data-layout", "spirv-restore-signatures", "mem2reg", "lower-mem-intrinsics", "expand-intrinsics"},
	Format:  "spirv",
	Finish:  []string{"strip-debug", "strip-hints", "opencl-prepare", "legalize-integers<keep-i8>", "dce", "globaldce"},
	Write:   write,
}
