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
package wire

import "github.com/gpulower/gpulower/passes"

// Reply is the first part of an answer. With neither field set, the call was cancelled.
type Reply[R any] struct {
	Result *R            `json:"result,omitempty"`
	Error  *passes.Error `json:"error,omitempty"`
}

// Catalog lists what a module can do.
type Catalog struct {
	Passes    []passes.Info     `json:"passes"`
	Pipelines []passes.Pipeline `json:"pipelines"`
}
