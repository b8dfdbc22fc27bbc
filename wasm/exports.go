//go:build js

//nolint:unused // The linter does not know go:wasmexport.
package main

// The plain exports, as docs/reference/module.md describes them.

import (
	"errors"
	"io/fs"
	"unsafe"

	"github.com/gpulower/gpulower/internal/api/guest"
	"github.com/gpulower/gpulower/internal/api/wire"
)

//go:wasmimport gpulower cancelled
func cancelled() bool

//go:wasmimport gpulower include
func hostInclude(path string) wire.IncludeStatus

var (
	pending   inbox
	isCalling bool
	reply     wire.Reply
)

//go:wasmexport interface_version
func interfaceVersion() int32 { return wire.Version }

//go:wasmexport add_part
func addPart(size uint32) unsafe.Pointer { return addressOf(pending.add(size)) }

//go:wasmexport call
func call() wire.Status {
	request, err := pending.take()
	switch {
	case isCalling:
		reply = wire.Refusal(errors.New("an import used call while another call was running"))
	case err != nil:
		reply = wire.Refusal(err)
	default:
		reply, isCalling = wire.Reply{}, true
		reply = wire.Serve(guest.Context(cancelled), request, include)
		// What an import has left behind must not start the next request.
		pending, isCalling = inbox{}, false
	}
	return reply.Status
}

//go:wasmexport reply_address
func replyAddress(index uint32) unsafe.Pointer { return addressOf(replyPart(index)) }

//go:wasmexport reply_size
func replySize(index uint32) uint32 { return uint32(len(replyPart(index))) }

// replyPart returns nil only for a part that the reply lacks.
func replyPart(index uint32) []byte {
	if reply.Parts == nil {
		reply = wire.Refusal(errors.New("there is no reply before call has returned"))
	}
	switch {
	case int(index) >= len(reply.Parts):
		return nil
	case len(reply.Parts[index]) == 0:
		return []byte{}
	}
	return reply.Parts[index]
}

// addressOf gives 0 for nil, but not for an empty part.
func addressOf(part []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(part)) }

func include(path string) ([]byte, error) {
	pending = inbox{}
	status := hostInclude(path)
	parts, err := pending.take()
	switch {
	case err != nil:
		return nil, err
	case status == wire.IncludeMissing && len(parts) == 0:
		return nil, fs.ErrNotExist
	case status == wire.IncludeFound && len(parts) == 1:
		return parts[0], nil
	case status == wire.IncludeFailed && len(parts) == 1:
		return nil, errors.New(string(parts[0]))
	}
	return nil, errors.New("the import include must return 0 and add no part, or return 1 or 2 and add one")
}
