// Package wire is the protocol of the module's plain exports, which docs/reference/module.md describes.
// The module serves it, and package host is a client.
//
// A request and a reply are each a list of byte strings, so that shaders and code bypass JSON.
package wire

import "github.com/gpulower/gpulower/passes"

// Version rises with each change that would break a host.
const Version = 1

// Status says how a call ended.
type Status int32

// The first part of a reply holds a result, a passes.Error, or a passes.Error whose code is "cancelled".
const (
	Done Status = iota
	Failed
	Cancelled
)

// Reply is the answer to a request.
type Reply struct {
	Status Status
	Parts  [][]byte
}

// The parts of a reply. There is one of code for each result that it holds.
const (
	JSONPart = iota
	MessagesPart
	FirstCodePart
)

// IncludeStatus is what the import "include" returns.
type IncludeStatus int32

// The host has added no part, the file's text, or the reason why the file cannot be read.
const (
	IncludeMissing IncludeStatus = iota
	IncludeFound
	IncludeFailed
)

// About is the result of the operation "version".
type About struct {
	Version string `json:"version"`
}

// Catalog is the result of the operation "list".
type Catalog struct {
	Passes    []passes.Info     `json:"passes"`
	Pipelines []passes.Pipeline `json:"pipelines"`
}

// takeCode removes the code from a result, and returns it.
func takeCode(r *passes.Result) []byte {
	code := r.Binary
	if code == nil {
		code = []byte(r.IR + r.WGSL + r.HLSL)
	}
	r.IR, r.WGSL, r.HLSL, r.Binary = "", "", "", nil
	return code
}

// PutCode returns to a result the code that came as a part of its own. emit is the option.
func PutCode(r *passes.Result, emit string, code []byte) {
	switch emit {
	case "dxil", "spirv":
		r.Binary = code
	case "wgsl":
		r.WGSL = string(code)
	case "hlsl":
		r.HLSL = string(code)
	default:
		r.IR = string(code)
	}
}
