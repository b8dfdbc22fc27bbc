// Package pass is what the runner and the passes agree on.
package pass

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// Pass is one row of the pass table. Run reports bad input through ir.Failf.
type Pass struct {
	Name        string
	Description string
	// After lists the passes that must run earlier than this one, if they run at all.
	After   []Rule
	Options []Option
	// KeepsBlocks says that block addresses, and so the marks of structured control flow, outlive the pass.
	KeepsBlocks bool
	// AtInput says that the pass mends the input. It runs before any that the caller adds, and a check starts from its result.
	AtInput bool
	// NeedsInterface says that the IR is not whole without the module's interface after this pass, so that is printed with it.
	NeedsInterface bool
	// ReadsOptions says that the result depends on the caller's options in the Context.
	ReadsOptions bool
	Run          func(*Context)
}

// Rule names a pass that must come earlier. Why completes "X must run after Y, because ...".
type Rule struct{ Pass, Why string }

// Option is a setting given as name<key=value;...>. A bare key means key=true.
type Option struct {
	Name        string
	Description string
	Default     string
	// Values lists the choices. Without any, the option takes an integer.
	Values []string
}

// Switch is the Values of an option that is on or off.
var Switch = []string{"false", "true"}

// Target is the pipeline and writer for one family of triples.
type Target struct {
	Name    string
	Matches func(*ir.Module) bool
	// Input names the kind of IR that Matches takes. Printed IR may go on in another pipeline with the same one.
	Input string
	// Passes is the pipeline for text output. Entries may have options.
	Passes []string
	// Format is the -emit value of the binary, or "" if there is none.
	Format string
	// Finish lists the passes that follow when the binary is asked for.
	Finish []string
	Write  func(*Context) []byte
	// Repeats says that the pipeline can run again on IR that it has lowered.
	Repeats bool
	// Features, unless nil, fills in the context's features and limits for output that is not the target's format.
	Features func(*Context)
}

// Context is one job, as the passes see it.
type Context struct {
	Module *ir.Module
	// Signature is the caller's, or nil.
	Signature *report.Signature
	// Bindings, PushConstants, StorageFormats, NextStage, DualSource, VulkanVersion and WGSL are the caller's options of those names.
	Bindings       report.Bindings
	PushConstants  string
	StorageFormats map[string]string
	NextStage      *report.Entry
	DualSource     bool
	VulkanVersion  string
	WGSL           report.WGSLOptions
	// SampleCount and SamplePositions are the options that describe the render target, and StreamOutput is that option.
	SampleCount     int
	SamplePositions [][]float64
	StreamOutput    []report.StreamOutput
	// PreviousStage is what a linked stage is fitted to, in a pipeline with more than a vertex and a pixel shader. It is nil for the first.
	PreviousStage *report.Entry
	// IsLinked says that the other stages of the pipeline are lowered with this one.
	IsLinked bool
	// SemanticsMustMatch says that NextStage may read only what this stage writes under the same semantic, as in Direct3D.
	SemanticsMustMatch bool
	// Sources is nil unless the writer is to give its code the lines of the source. One of text then leaves a SourceMap.
	Sources   *sourcemap.Sources
	SourceMap *report.SourceMap
	// Unrunnable says why the executor can no longer check the module, or is "".
	Unrunnable string
	Arguments  []report.Argument
	// Features names what a device needs in order to run the binary.
	Features []string
	// Limits has those of its limits that must be greater than every device's.
	Limits map[string]int
	// Preamble is comment lines for the top of text output.
	Preamble string
	// IsOnlyBinary says that no IR will be printed, so that a pass need not add to the Preamble.
	IsOnlyBinary bool
	Remarks      []Remark

	// Running and Settings are the current pass and its checked options.
	Running  *Pass
	Settings map[string]string
	shared   []any
	accepted []string
}

// Remark is a warning or note.
type Remark struct {
	Severity, Message, Pass string
	Subject                 *ir.Value
}

// Warnf adds a warning about subject, which may be nil.
func (c *Context) Warnf(subject *ir.Value, format string, args ...any) {
	c.remark("warning", subject, fmt.Sprintf(format, args...))
}

// Notef adds a note about subject, which may be nil.
func (c *Context) Notef(subject *ir.Value, format string, args ...any) {
	c.remark("note", subject, fmt.Sprintf(format, args...))
}

// maxRemarks keeps a fault that is repeated through a whole module from flooding the result.
const maxRemarks = 100

func (c *Context) remark(severity string, subject *ir.Value, message string) {
	if len(c.Remarks) > maxRemarks {
		return
	} else if len(c.Remarks) == maxRemarks {
		severity, subject, message = "note", nil, "further warnings and notes are left out"
	}
	remark := Remark{Severity: severity, Message: message, Subject: subject}
	if c.Running != nil {
		remark.Pass = c.Running.Name
	}
	c.Remarks = append(c.Remarks, remark)
}

// Option returns a setting of the current pass, or its default.
func (c *Context) Option(name string) string {
	if value, given := c.Settings[name]; given {
		return value
	}
	return c.Running.Options[slices.IndexFunc(c.Running.Options, func(o Option) bool { return o.Name == name })].Default
}

// BoolOption reads a Switch.
func (c *Context) BoolOption(name string) bool { return c.Option(name) == "true" }

// IntOption reads an integer option. ok is false if it has neither value nor default.
func (c *Context) IntOption(name string) (n int64, ok bool) {
	n, err := strconv.ParseInt(c.Option(name), 0, 64)
	return n, err == nil
}

// Shared returns the job's one T, zero at first, in which a pass leaves an analysis for later ones.
func Shared[T any](c *Context) *T {
	for _, state := range c.shared {
		if found, ok := state.(*T); ok {
			return found
		}
	}
	fresh := new(T)
	c.shared = append(c.shared, fresh)
	return fresh
}

// EachFunction makes a Run from work on one function body.
func EachFunction(work func(*ir.Function)) func(*Context) {
	return func(c *Context) {
		for _, f := range c.Module.Definitions() {
			work(f)
		}
	}
}
