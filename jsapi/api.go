//go:build js

package jsapi

import (
	"errors"
	"strings"
	"syscall/js"

	"github.com/norunners/vert"

	"github.com/gpulower/gpulower/internal/door/guest"
	"github.com/gpulower/gpulower/internal/door/wire"
	"github.com/gpulower/gpulower/passes"
)

// Connect sets the API as "gpulower" on the global object, which the npm package keeps private.
func Connect() {
	js.Global().Set("gpulower", map[string]any{
		"version":   passes.Version,
		"shapes":    shapes(),
		"lower":     function(lower),
		"run":       function(run),
		"passes":    function(func([]js.Value) (any, error) { return passes.List(), nil }),
		"pipelines": function(func([]js.Value) (any, error) { return passes.Pipelines(), nil }),
		"command":   function(runCommand),
	})
}

// function makes a JavaScript function that returns {result} or {error}, since Go cannot throw.
func function(call func(args []js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		result, err := call(args)
		if err == nil {
			return map[string]any{"result": vert.ValueOf(result).Value}
		}
		failure, ok := errors.AsType[*passes.Error](err)
		if !ok {
			failure = wire.Failure("usage", "", err.Error())
		}
		rendered := make([]string, len(failure.Diagnostics))
		for i, d := range failure.Diagnostics {
			rendered[i] = d.String()
		}
		return map[string]any{"error": vert.ValueOf(failure).Value, "message": failure.Error(), "rendered": strings.Join(rendered, "\n")}
	})
}

// lower takes the options and the input.
func lower(args []js.Value) (any, error) {
	var options passes.Options
	if err := vert.ValueOf(args[0]).AssignTo(&options); err != nil {
		return nil, err
	}
	if err := wire.Admit(args[1].Length(), options.Filename, options.Limits); err != nil {
		return nil, err
	}
	result, err := passes.Lower(guest.Context(nil), bytesOf(args[1]), options)
	if err != nil {
		return nil, err
	}
	binary := result.Binary
	result.Binary = nil
	object := vert.ValueOf(result).Value
	if binary != nil {
		object.Set("binary", uint8Array(binary))
	}
	return object, nil
}

// run takes the options, the shader and the job.
func run(args []js.Value) (any, error) {
	var options passes.RunOptions
	if err := vert.ValueOf(args[0]).AssignTo(&options); err != nil {
		return nil, err
	}
	if err := wire.Admit(args[1].Length(), options.Filename, options.Limits); err != nil {
		return nil, err
	}
	if err := wire.Admit(args[2].Length(), options.JobFilename, options.Limits); err != nil {
		return nil, err
	}
	return passes.Run(guest.Context(nil), bytesOf(args[1]), bytesOf(args[2]), options)
}

func bytesOf(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func uint8Array(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
