// Package command is the gpulower command, apart from its operating system. The
// native command and the npm command both run it, so they cannot drift apart.
package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/gpulower/gpulower/internal/api/wire"
	"github.com/gpulower/gpulower/internal/strictjson"
	"github.com/gpulower/gpulower/passes"
)

// System is what the command needs of its surroundings. The path "-" is standard
// input or output. An error need not repeat the path. Several goroutines may use it at once.
type System interface {
	ReadFile(path string) ([]byte, error)
	// Kind says what a path leads to, behind any links.
	Kind(path string) FileKind
	// WriteFile replaces a file whole or not at all.
	WriteFile(path string, data []byte) error
	MakeDirectory(path string) error
	// ListFiles returns the files anywhere below a directory, relative to it. It returns nil for a path that is no directory.
	ListFiles(path string) ([]string, error)
	// Absolute resolves a path, and gives it with forward slashes.
	Absolute(path string) string
	// Log writes to standard error.
	Log(text string)
	IsTerminal(descriptor int) bool
	// Engine gives the engine of that name, or for "" the default.
	Engine(ctx context.Context, name string) (Engine, error)
}

// FileKind is what a path leads to. npm/src/cli.js has the same words.
type FileKind string

// The kinds of file. A folder or a device is Other.
const (
	Missing FileKind = "missing"
	Regular FileKind = "regular"
	Other   FileKind = "other"
)

// Engine does the work, natively or in a sandbox.
type Engine struct {
	Lower func(context.Context, []byte, passes.Options) (*passes.Result, error)
	Link  func(context.Context, []passes.Shader, passes.Options) (*passes.Linked, error)
	Run   func(context.Context, []byte, []byte, passes.RunOptions) (*passes.RunResult, error)
}

// InProcess is the engine that calls package passes.
var InProcess = Engine{Lower: passes.Lower, Link: passes.Link, Run: passes.Run}

// The exit statuses.
const (
	success = iota
	badInput
	badUsage
)

const (
	stdio                 = "-"
	stdin, stdout, stderr = 0, 1, 2
)

// session is one run of the command.
type session struct {
	*arguments
	system System
	engine Engine
	// progressShown says that the terminal's last line is ours to erase.
	progressShown bool
	// reflected holds the result for each input that was lowered, less its output.
	reflected map[string]*passes.Result
}

// usage marks a mistake on the command line.
func usage(err error) error { return wire.Failure("usage", "", err.Error()) }

// Main runs the command and returns its exit status.
func Main(ctx context.Context, words []string, system System) int {
	s := session{system: system, reflected: map[string]*passes.Result{}}
	if len(words) == 0 && system.IsTerminal(stdin) {
		s.log(helpText())
		return badUsage
	}
	if len(words) > 0 && words[0] == "batch" {
		s.arguments = new(arguments)
		return s.report(s.runBatch(ctx, words[1:]))
	}
	var err error
	if s.arguments, err = parse(words, system); err != nil {
		return s.report(usage(err))
	}
	return s.report(s.dispatch(ctx))
}

func (s *session) dispatch(ctx context.Context) (err error) {
	switch {
	case s.help:
		return s.write(stdio, []byte(helpText()))
	case s.version:
		return s.write(stdio, []byte("gpulower "+passes.Version+"\n"))
	case s.listPasses:
		return s.write(stdio, []byte(passList()))
	}
	if s.engine, err = s.system.Engine(ctx, s.arguments.engine); err != nil {
		return err
	}
	return s.work(ctx)
}

func (s *session) work(ctx context.Context) error {
	s.output, s.options.HLSL.Include = cmp.Or(s.output, stdio), s.include
	if s.run {
		return s.runJob(ctx)
	}
	if err := s.readOptionFiles(); err != nil {
		return err
	}
	if s.link {
		return s.linkStages(ctx)
	}
	if s.outdir != "" {
		return s.lowerAll(ctx)
	}
	if emit := s.options.Emit; (emit == "dxil" || emit == "spirv") && s.output == stdio && s.system.IsTerminal(stdout) {
		return usage(fmt.Errorf("-emit=%s is binary and will not go to a terminal; give -o OUT", emit))
	}
	if s.options.SourceMap && s.options.Emit == "wgsl" && s.output == stdio {
		return usage(errors.New("-source-map writes OUT.map, so it needs -o OUT"))
	}
	if files, _ := s.system.ListFiles(s.inputs[0]); files != nil {
		return usage(fmt.Errorf("%s is a folder, which needs -outdir=DIR", s.inputs[0]))
	}
	result, err := s.lower(ctx, s.inputs[0])
	if err != nil {
		return err
	}
	if err := s.writeCode(s.output, result); err != nil {
		return err
	}
	return s.writeReflection(s.reflected[s.inputs[0]])
}

func (s *session) readOptionFiles() error {
	if s.check != "" {
		job, err := s.read(s.check)
		if err != nil {
			return err
		}
		if len(job) == 0 {
			return fmt.Errorf("the job %s is empty", displayName(s.check))
		}
		s.options.Check = string(job)
	}
	if s.rootSignature != "" {
		text, err := s.read(s.rootSignature)
		if err != nil {
			return err
		}
		s.options.RootSignature = strings.TrimPrefix(string(text), "\uFEFF")
	}
	if s.disassembly != "" {
		text, err := s.read(s.disassembly)
		if err != nil {
			return err
		}
		s.options.Disassembly = string(text)
	}
	var next passes.Result
	err := cmp.Or(
		s.readJSON(s.signature, "signature", &s.options.Signature),
		s.readJSON(s.bindings, "set of bindings", &s.options.Bindings),
		s.readJSON(s.nextStage, "reflection", &next),
	)
	if err == nil && s.nextStage != "" {
		if len(next.Entries) != 1 {
			return fmt.Errorf("%s must describe one entry point, not %d", displayName(s.nextStage), len(next.Entries))
		}
		s.options.NextStage = &next.Entries[0]
	}
	return err
}

// readJSON reads the file of an option, if the option was given.
func (s *session) readJSON(path, what string, into any) error {
	if path == "" {
		return nil
	}
	data, err := s.read(path)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	err = strictjson.Check(data, reflect.TypeOf(into))
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s is not a %s: %w", displayName(path), what, err)
	}
	return nil
}

func (s *session) lower(ctx context.Context, path string) (*passes.Result, error) {
	input, err := s.read(path)
	if err != nil {
		return nil, err
	}
	s.options.Filename = displayName(path)
	result, err := s.engine.Lower(ctx, input, s.options)
	if err != nil {
		return nil, err
	}
	if err := s.checkShiftedSpaces(result.Resources); err != nil {
		return nil, usage(err)
	}
	if s.reflect != "" {
		s.reflected[path] = withoutCode(result)
	}
	if s.options.Emit != "json" {
		s.logTrace(result.Trace)
		s.logDiagnostics(result.Diagnostics)
	}
	return result, nil
}

func (s *session) runJob(ctx context.Context) error {
	shader, err := s.read(s.inputs[0])
	if err != nil {
		return err
	}
	job, err := s.read(s.inputs[1])
	if err != nil {
		return err
	}
	options := passes.RunOptions{
		Filename: displayName(s.inputs[0]), JobFilename: displayName(s.inputs[1]), HLSL: s.options.HLSL, Limits: s.options.Limits,
	}
	result, err := s.engine.Run(ctx, shader, job, options)
	if err != nil {
		return err
	}
	s.logDiagnostics(result.Diagnostics)
	for _, mismatch := range result.Mismatches {
		// -no-warnings is about the shader, and does not hide these.
		s.log(passes.Diagnostic{Severity: "warning", File: options.JobFilename, Message: mismatch}.String() + "\n")
	}
	return s.writeJSON(s.output, result)
}

func displayName(path string) string {
	if path == stdio {
		return "<stdin>"
	}
	return path
}

func (s *session) read(path string) ([]byte, error) {
	data, err := s.system.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", displayName(path), err)
	}
	return data, nil
}

// include serves only regular files, since a source could name a device or a pipe that never ends.
func (s *session) include(path string) ([]byte, error) {
	if path == stdio {
		path = "./" + path
	}
	if s.system.Kind(path) != Regular {
		return nil, fs.ErrNotExist
	}
	return s.system.ReadFile(path)
}

// report prints err, if there is one, and returns the exit status.
func (s *session) report(err error) int {
	if err == nil {
		return success
	}
	if failure, ok := errors.AsType[*passes.Error](err); ok {
		s.logDiagnostics(failure.Diagnostics)
	} else {
		s.log("gpulower: error: " + err.Error() + "\n")
	}
	if errors.Is(err, passes.ErrUsage) {
		return badUsage
	}
	return badInput
}

func (s *session) logDiagnostics(list []passes.Diagnostic) {
	for _, d := range list {
		if d.Severity == "warning" && s.dxc.noWarnings {
			continue
		}
		if d.File == "" {
			d.File = "gpulower"
		}
		s.log(d.String() + "\n")
	}
}

func (s *session) logTrace(steps []passes.Step) {
	for _, step := range steps {
		note := ""
		if !step.Changed {
			note = ", no change"
		}
		s.log(fmt.Sprintf("; *** IR after %s (%.3f ms%s) ***\n%s", step.Pass, step.Milliseconds, note, step.IR))
	}
}

func (s *session) log(text string) {
	if s.progressShown {
		text, s.progressShown = "\r\x1b[K"+text, false
	}
	if text != "" {
		s.system.Log(text)
	}
}

// showProgress draws a line that the next message erases. It is kept short, since a wrapped line cannot be erased.
func (s *session) showProgress(done, total int, path string) {
	const longest = 56
	if name := []rune(strings.ToValidUTF8(path, "?")); len(name) > longest {
		path = "..." + string(name[len(name)-longest:])
	}
	s.log(fmt.Sprintf("[%d/%d] %s", done+1, total, path))
	s.progressShown = true
}
