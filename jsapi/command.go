//go:build js

package jsapi

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/norunners/vert"
	"github.com/gpulower/gpulower/internal/door/command"
	"github.com/gpulower/gpulower/internal/door/guest"
	"github.com/gpulower/gpulower/internal/door/wire"
)

// runCommand takes the command's arguments and a system, and gives the exit status.
func runCommand(args []js.Value) (reply, error) {
	var words []string
	if err := vert.ValueOf(args[0]).AssignTo(&words); err != nil {
		return reply{}, err
	}
	return reply{result: command.Main(guest.Context(nil), words, system{args[1]})}, nil
}

// system is Node's side of the command, in npm/cli.js. A file method that fails returns the reason as a string.
type system struct{ object js.Value }

func (s system) attempt(method string, args ...any) (js.Value, error) {
	result := s.object.Call(method, args...)
	if result.Type() == js.TypeString {
		return js.Undefined(), errors.New(result.String())
	}
	return result, nil
}

func (s system) ReadFile(path string) ([]byte, error) {
	array, err := s.attempt("readFile", path)
	if err != nil {
		return nil, err
	}
	return bytesOf(array), nil
}

func (s system) WriteFile(path string, data []byte) error {
	_, err := s.attempt("writeFile", path, uint8Array(data))
	return err
}

func (s system) MakeDirectory(path string) error {
	_, err := s.attempt("makeDirectory", path)
	return err
}

func (s system) Absolute(path string) string { return s.object.Call("absolute", path).String() }

func (s system) Log(text string) { s.object.Call("log", text) }

func (s system) IsTerminal(descriptor int) bool {
	return s.object.Call("isTerminal", descriptor).Bool()
}

func (s system) Engine(_ context.Context, name string) (command.Engine, error) {
	if name == "native" {
		return command.Engine{}, wire.Failure("usage", "", "the npm command has only -engine=wasm")
	}
	return command.InProcess, nil
}

func (s system) ListFiles(path string) ([]string, error) {
	list, err := s.attempt("listFiles", path)
	if err != nil || !list.Truthy() {
		return nil, err
	}
	files := make([]string, list.Length())
	for i := range files {
		files[i] = list.Index(i).String()
	}
	return files, nil
}
