//go:build js

package jsapi

import (
	"context"
	"syscall/js"

	"github.com/norunners/vert"
	"github.com/gpulower/gpulower/internal/api/command"
	"github.com/gpulower/gpulower/internal/api/guest"
	"github.com/gpulower/gpulower/internal/api/wire"
)

// runCommand takes the command's arguments and a system, and gives the exit status.
func runCommand(args []js.Value) (reply, error) {
	var words []string
	if err := vert.ValueOf(args[0]).AssignTo(&words); err != nil {
		return reply{}, err
	}
	return reply{result: command.Main(guest.Context(nil), words, system{args[1]})}, nil
}

// system is Node's side of the command, in npm/src/cli.js.
type system struct{ object js.Value }

func (s system) ReadFile(path string) ([]byte, error) {
	array, err := attempt(s.object, "readFile", path)
	if err != nil {
		return nil, err
	}
	return bytesOf(array), nil
}

func (s system) Kind(path string) command.FileKind {
	return command.FileKind(s.object.Call("kind", path).String())
}

func (s system) WriteFile(path string, data []byte) error {
	_, err := attempt(s.object, "writeFile", path, uint8Array(data))
	return err
}

func (s system) MakeDirectory(path string) error {
	_, err := attempt(s.object, "makeDirectory", path)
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
	list, err := attempt(s.object, "listFiles", path)
	if err != nil || !list.Truthy() {
		return nil, err
	}
	files := make([]string, list.Length())
	for i := range files {
		files[i] = list.Index(i).String()
	}
	return files, nil
}
