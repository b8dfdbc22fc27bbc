package passes

import (
	"context"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/hlsl"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/pass"
)

// call is what every entry point shares: one module, its limits, and the way from a failure to an error.
type call struct {
	pass.Context
	stopped  func() error
	meter    *limit.Meter
	filename string
	// source is the text that positions refer to; "" for binary input.
	source  string
	lines   []string
	origins origins
	// compilation is nil unless the input is HLSL. Positions are then places in its log.
	compilation       *hlsl.Compilation
	warningsAreErrors bool
	// printsState says that printed IR needs the module's interface.
	printsState bool
	// progress is nil unless the module is part of the way through a pipeline.
	progress *progress
}

func newCall(ctx context.Context, filename string, limits Limits) *call {
	return &call{stopped: ctx.Err, filename: filename, meter: limit.NewMeter(limits, ctx.Err)}
}

var errorCodes = [...]string{
	diag.BadInput: "input", diag.BadUsage: "usage", diag.LimitReached: "limit", diag.Cancelled: "cancelled", diag.Internal: "internal",
}

// guard is attempt for a call that ends with it.
func (c *call) guard(work func()) error {
	defer c.release()
	return c.attempt(work)
}

// release frees the module.
func (c *call) release() {
	if c.Module != nil {
		c.Module.Release()
	}
}

// attempt runs work, and turns what stops it into an error.
func (c *call) attempt(work func()) error {
	failure := diag.Catch(func() {
		c.meter.Validate()
		c.meter.Poll()
		work()
	})
	if failure == nil {
		return nil
	}
	if failure.Class == diag.Cancelled {
		return c.stopped()
	}
	if failure == source.ErrLogged {
		return &Error{Diagnostics: endWithError(c.diagnostics()), Includes: c.includes()}
	}
	subject, _ := failure.Subject.(*ir.Value)
	d := c.locate(failure.Pos, subject)
	d.Severity, d.Code, d.Message = "error", errorCodes[failure.Class], failure.Message
	if failure.Class == diag.BadUsage {
		d.File = ""
	}
	if c.Running != nil {
		d.Pass = c.Running.Name
	}
	return &Error{Diagnostics: append(c.diagnostics(), d), Includes: c.includes()}
}

func (c *call) includes() []string {
	if c.compilation == nil {
		return nil
	}
	return c.compilation.Included
}

func (c *call) diagnostics() []Diagnostic {
	list := make([]Diagnostic, len(c.Remarks))
	for i, remark := range c.Remarks {
		var pos diag.Pos
		if remark.Subject != nil {
			pos = remark.Subject.SourcePos()
		}
		list[i] = c.locate(pos, remark.Subject)
		list[i].Severity, list[i].Message, list[i].Pass = remark.Severity, remark.Message, remark.Pass
	}
	return slices.Insert(list, 0, c.sourceDiagnostics()...)
}

func (c *call) locate(pos diag.Pos, subject *ir.Value) Diagnostic {
	if c.compilation != nil && c.source == "" {
		return c.locateInSource(source.FromIR(pos), nil)
	}
	d := Diagnostic{File: c.filename, Line: max(int(pos.Line), 0), Column: int(pos.Col), Origin: c.origins.describe(pos)}
	// Clang makes all handles at the start of the entry, on no line of their own.
	if subject != nil && handle.IsByID(subject) && subject.HasUses() {
		d.Origin = c.origins.describe(subject.Users()[0].SourcePos())
	}
	if subject != nil && subject.Op != ir.OpFunction && subject.Parent() != nil {
		d.Function = subject.Parent().Name
	}
	if c.lines == nil && d.Line > 0 {
		c.lines = strings.Split(c.source, "\n")
	}
	switch {
	case d.Line > 0 && d.Line <= len(c.lines):
		d.Source, d.SourceColumn = excerpt(c.lines[d.Line-1], d.Column)
	case subject != nil && subject.IsInstruction() && !subject.IsErased():
		// A module that failed may be past printing, and the message matters more.
		_ = diag.Catch(func() { d.Source, _ = excerpt(irtext.Instruction(subject), 1) })
	}
	return d
}

// excerpt makes a line fit for a terminal: short, and without control characters.
func excerpt(line string, column int) (string, int) {
	const reach = 160
	line = strings.TrimSuffix(line, "\r")
	at := min(max(column-1, 0), len(line))
	lead := printable(line[max(0, at-reach):at])
	return lead + printable(line[at:min(len(line), at+reach)]), len(lead) + 1
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' || r >= 0x7F && r < 0xA0 {
			return '\uFFFD'
		}
		return r
	}, text)
}
