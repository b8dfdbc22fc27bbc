// Package wire is the protocol between package host and the module's plain exports.
//
// A request and a reply are each a list of byte strings. An export takes the sizes
// of the request's parts, fetches each in turn through the import "receive", and
// answers through "send". So the host holds no pointer into the module, and large
// texts bypass JSON.
//
//	export    request                    reply
//	version                              passes.Version
//	list                                 Catalog
//	lower     Options, input             Reply[Result], IR, Binary
//	execute   RunOptions, shader, job    Reply[RunResult]
//
// The module polls the import "cancelled" as it works.
//
// For an #include, it calls the import "include" with a path. That returns a size, and
// "receive" then gives two more parts: one byte, which is an IncludeStatus, and that many.
package wire

import "github.com/gpulower/gpulower/passes"

// Reply is the first part of an answer. With neither field set, the call was cancelled.
type Reply[R any] struct {
	Result *R            `json:"result,omitempty"`
	Error  *passes.Error `json:"error,omitempty"`
}

// IncludeStatus says what the host's answer to "include" holds.
type IncludeStatus = byte

// The answer is the file's text, nothing, or the reason why the file cannot be read.
const (
	IncludeFound IncludeStatus = iota
	IncludeMissing
	IncludeFailed
)

// Catalog lists what a module can do.
type Catalog struct {
	Passes    []passes.Info     `json:"passes"`
	Pipelines []passes.Pipeline `json:"pipelines"`
}
