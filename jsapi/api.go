//go:build js

package jsapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"syscall/js"

	"github.com/gpulower/gpulower/internal/api/guest"
	"github.com/gpulower/gpulower/internal/api/wire"
	"github.com/gpulower/gpulower/passes"
)

// Connect sets the API as "gpulower" on the global object, which the npm package keeps private.
func Connect() {
	js.Global().Set("gpulower", map[string]any{
		"version":   passes.Version,
		"shapes":    shapes(),
		"lower":     function(lower),
		"link":      function(link),
		"run":       function(run),
		"passes":    function(func([]js.Value) (reply, error) { return reply{result: passes.List()}, nil }),
		"pipelines": function(func([]js.Value) (reply, error) { return reply{result: passes.Pipelines()}, nil }),
		"command":   function(runCommand),
	})
}

// reply is the answer to a call. What is large stands beside the result, and bypasses JSON.
type reply struct {
	result         any
	ir, wgsl, hlsl string
	binary         []byte
	// stageBinaries are those of a linked pipeline, by their stage.
	stageBinaries map[string]any
}

// failure is what a LowerError is made from.
type failure struct {
	Message     string              `json:"message"`
	Rendered    string              `json:"rendered"`
	Diagnostics []passes.Diagnostic `json:"diagnostics"`
	Includes    []string            `json:"includes,omitempty"`
}

// function makes a JavaScript function that returns {result} or {error}, as JSON, since Go cannot throw.
func function(call func(args []js.Value) (reply, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		r, err := call(args)
		if err != nil {
			return map[string]any{"error": asJSON(failureOf(err))}
		}
		object := js.ValueOf(map[string]any{"result": asJSON(r.result)})
		switch {
		case r.ir != "":
			object.Set("ir", r.ir)
		case r.wgsl != "":
			object.Set("wgsl", r.wgsl)
		case r.hlsl != "":
			object.Set("hlsl", r.hlsl)
		case r.binary != nil:
			object.Set("binary", uint8Array(r.binary))
		case r.stageBinaries != nil:
			object.Set("stageBinaries", r.stageBinaries)
		}
		return object
	})
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func failureOf(err error) failure {
	known, ok := errors.AsType[*passes.Error](err)
	if !ok {
		known = wire.Failure("usage", "", err.Error())
	}
	rendered := make([]string, len(known.Diagnostics))
	for i, d := range known.Diagnostics {
		rendered[i] = d.String()
	}
	return failure{Message: known.Error(), Rendered: strings.Join(rendered, "\n"), Diagnostics: known.Diagnostics, Includes: known.Includes}
}

var (
	jsObject     = js.Global().Get("Object")
	jsUint8Array = js.Global().Get("Uint8Array")

	readOptions    = optionsReader[passes.Options]()
	readShader     = optionsReader[passes.Shader]()
	readRunOptions = optionsReader[passes.RunOptions]()
)

// lower takes the options and the input.
func lower(args []js.Value) (reply, error) {
	options, err := readOptions(args[0])
	if err != nil {
		return reply{}, err
	}
	if err := wire.Admit(args[1].Length(), options.Filename, options.Limits); err != nil {
		return reply{}, err
	}
	result, err := passes.Lower(guest.Context(nil), bytesOf(args[1]), options)
	if err != nil {
		return reply{}, err
	}
	r := reply{result: result, ir: result.IR, wgsl: result.WGSL, hlsl: result.HLSL, binary: result.Binary}
	result.IR, result.WGSL, result.HLSL, result.Binary = "", "", "", nil
	return r, nil
}

// link takes the options, the shaders less their inputs, and those inputs.
func link(args []js.Value) (reply, error) {
	options, err := readOptions(args[0])
	if err != nil {
		return reply{}, err
	}
	shaders := make([]passes.Shader, args[1].Length())
	for i := range shaders {
		shaders[i], err = readShader(args[1].Index(i))
		if err != nil {
			return reply{}, err
		}
		input := args[2].Index(i)
		if err := wire.Admit(input.Length(), cmp.Or(shaders[i].Filename, options.Filename), options.Limits); err != nil {
			return reply{}, err
		}
		shaders[i].Input = bytesOf(input)
	}
	linked, err := passes.Link(guest.Context(nil), shaders, options)
	if err != nil {
		return reply{}, err
	}
	r := reply{result: linked, stageBinaries: map[string]any{}}
	for _, stage := range linked.Stages() {
		if stage.Binary != nil {
			r.stageBinaries[stage.Entries[0].Stage], stage.Binary = uint8Array(stage.Binary), nil
		}
	}
	return r, nil
}

// run takes the options, the shader and the job.
func run(args []js.Value) (reply, error) {
	options, err := readRunOptions(args[0])
	if err != nil {
		return reply{}, err
	}
	if err := wire.Admit(args[1].Length(), options.Filename, options.Limits); err != nil {
		return reply{}, err
	}
	if err := wire.Admit(args[2].Length(), options.JobFilename, options.Limits); err != nil {
		return reply{}, err
	}
	result, err := passes.Run(guest.Context(nil), bytesOf(args[1]), bytesOf(args[2]), options)
	return reply{result: result}, err
}

// attempt calls a method that, when it fails, returns the reason as a string.
func attempt(object js.Value, method string, args ...any) (js.Value, error) {
	result := object.Call(method, args...)
	if result.Type() == js.TypeString {
		return js.Undefined(), errors.New(result.String())
	}
	return result, nil
}

func bytesOf(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func uint8Array(data []byte) js.Value {
	array := jsUint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
