//go:build js

//nolint:unused // The linter does not know go:wasmexport.
package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"unsafe"

	"github.com/gpulower/gpulower/internal/door/guest"
	"github.com/gpulower/gpulower/internal/door/wire"
	"github.com/gpulower/gpulower/passes"
)

//go:wasmimport gpulower receive
func hostReceive(into unsafe.Pointer)

//go:wasmimport gpulower send
func send(part string)

//go:wasmimport gpulower cancelled
func cancelled() bool

//go:wasmimport gpulower include
func hostInclude(path string) (size uint32)

//go:wasmexport version
func version() { send(passes.Version) }

//go:wasmexport list
func list() { sendJSON(wire.Catalog{Passes: passes.List(), Pipelines: passes.Pipelines()}) }

//go:wasmexport lower
func lower(optionsSize, inputSize uint32) {
	var options passes.Options
	err := json.Unmarshal(receive(optionsSize), &options)
	input := receive(inputSize)
	if err != nil {
		sendFailure(wire.Failure("usage", "", err.Error()))
		return
	}
	options.HLSL.Include = include
	result, err := passes.Lower(guest.Context(cancelled), input, options)
	if err != nil {
		sendFailure(err)
		return
	}
	text, binary := result.IR, result.Binary
	result.IR, result.Binary = "", nil
	sendJSON(wire.Reply[passes.Result]{Result: result})
	send(text)
	sendBytes(binary)
}

//go:wasmexport execute
func execute(optionsSize, shaderSize, jobSize uint32) {
	var options passes.RunOptions
	receiveJSON(optionsSize, &options)
	options.HLSL.Include = include
	result, err := passes.Run(guest.Context(cancelled), receive(shaderSize), receive(jobSize), options)
	if err != nil {
		sendFailure(err)
		return
	}
	sendJSON(wire.Reply[passes.RunResult]{Result: result})
}

func include(path string) ([]byte, error) {
	size := hostInclude(path)
	status := receive(1)[0]
	answer := receive(size)
	switch status {
	case wire.IncludeMissing:
		return nil, fs.ErrNotExist
	case wire.IncludeFailed:
		return nil, errors.New(string(answer))
	}
	return answer, nil
}

func receive(size uint32) []byte {
	part := make([]byte, size)
	hostReceive(unsafe.Pointer(unsafe.SliceData(part)))
	return part
}

func receiveJSON(size uint32, value any) {
	if err := json.Unmarshal(receive(size), value); err != nil {
		panic(err)
	}
}

func sendBytes(part []byte) { send(unsafe.String(unsafe.SliceData(part), len(part))) }

func sendJSON(value any) {
	part, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	sendBytes(part)
}

func sendFailure(err error) {
	failure, _ := errors.AsType[*passes.Error](err)
	sendJSON(wire.Reply[struct{}]{Error: failure})
}
