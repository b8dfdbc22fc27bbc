package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/gpulower/gpulower/host"
	"github.com/gpulower/gpulower/internal/api/command"
	"golang.org/x/term"
)

// system is the operating system, as the command sees it.
type system struct{}

func (system) ReadFile(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(os.Stdin)
	}
	data, err := os.ReadFile(path)
	if bytesRead.Add(int64(len(data))) > largeInput {
		prepareHeap()
	}
	return data, cause(err)
}

func (system) Kind(path string) command.FileKind {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return command.Missing
	case info.Mode().IsRegular():
		return command.Regular
	}
	return command.Other
}

// Once it has read this much, a run would spend much of its time in page faults.
const largeInput = 512 << 10

var (
	bytesRead   atomic.Int64
	prepareHeap = sync.OnceFunc(func() { adviseHugePages(64 << 20) })
)

func (system) WriteFile(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return cause(err)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Lstat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A device or pipe cannot be replaced.
		return cause(os.WriteFile(path, data, 0o666))
	}
	draft := path + "." + strconv.Itoa(os.Getpid()) + ".tmp"
	if err = os.WriteFile(draft, data, 0o666); err == nil && old != nil {
		err = os.Chmod(draft, old.Mode())
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		os.Remove(draft)
	}
	return cause(err)
}

func (system) MakeDirectory(path string) error { return cause(os.MkdirAll(path, 0o777)) }

func (system) Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.ToSlash(path)
}

func (system) Log(text string) { os.Stderr.WriteString(text) }

func (system) IsTerminal(descriptor int) bool {
	return term.IsTerminal(int([]*os.File{os.Stdin, os.Stdout, os.Stderr}[descriptor].Fd()))
}

func (system) Engine(ctx context.Context, name string) (command.Engine, error) {
	if name != "wasm" {
		return command.InProcess, nil
	}
	sandbox, err := host.New(ctx, host.Config{CacheDir: cacheDir()})
	if err != nil {
		return command.Engine{}, err
	}
	return command.Engine{Lower: sandbox.Lower, Link: sandbox.Link, Run: sandbox.Run}, nil
}

// cacheDir returns where compiled code is kept, or "" if the user has no such place.
func cacheDir() string {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "gpulower")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// cause drops the operation and path from a file error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func (system) ListFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		// Reading it as a file tells what is wrong with it.
		return nil, nil //nolint:nilerr
	}
	files := []string{}
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	return files, cause(err)
}
