package passes

import (
	"context"
	"time"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/verify"
	"github.com/gpulower/gpulower/passes/internal/back/directx"
	"github.com/gpulower/gpulower/passes/internal/reflection"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// Lower reads LLVM text, LLVM bitcode or a DXIL container, verifies it, runs
// passes on it and writes it. A failure is an *Error, or the error of ctx.
func Lower(ctx context.Context, input []byte, options Options) (*Result, error) {
	l := lowering{call: newCall(ctx, options.Filename, options.Limits), options: options}
	if err := l.guard(func() { l.run(input) }); err != nil {
		return nil, err
	}
	return &l.result, nil
}

// lowering is one call of Lower.
type lowering struct {
	*call
	options Options
	result  Result
	// traced is the IR of the last step that changed it.
	traced  string
	started time.Time
}

func (l *lowering) run(input []byte) {
	format, named := binaryFormat(l.options.Emit), parseStages(l.options.Passes)
	checkOrder(named)
	l.options.checkKeys()
	l.startTiming()
	if len(named) == 0 {
		refuseEmptyFile(input)
	}
	m := l.read(input)
	stages, target := plan(m, named, format)
	l.Signature, l.Resources = l.options.Signature, resource.List(m)
	l.Bindings, l.PushConstants, l.StorageFormats = l.options.Bindings, l.options.PushConstants, l.options.StorageFormats
	l.NextStage, l.DualSource, l.WGSL = l.options.NextStage, l.options.DualSource, l.options.WGSL
	l.Accept(l.options.Accept)
	if container.Is(input) && format == "dxil" {
		diag.Failf(diag.Pos{}, "the file is a container of DXIL already; it can be disassembled, or converted to SPIR-V or WGSL")
	} else if container.Is(input) {
		reflection.AddFromContainer(&l.Context, input)
	}
	if target != nil {
		refuseNewerModel(m)
		resource.RefuseClang22Faults(&l.Context)
	} else {
		resource.WarnOfClang22Faults(&l.Context)
	}
	// A disassembly would otherwise lack the root signature, which is no part of the module.
	if len(stages) == 0 && l.RootSignature != nil {
		directx.PrintRootSignatures(&l.Context)
	}
	l.trace("input")

	recheck := l.startCheck(l.options.Check)
	unverified := false
	for _, s := range stages {
		l.meter.Poll()
		l.Running, l.Settings = s.Pass, s.settings
		l.startTiming()
		// Nothing has changed since reading, which verifies.
		if s.Name != "verify" || unverified {
			if m.BlockAddresses && !s.KeepsBlocks {
				cfg.DropMerges(m)
			}
			s.Run(&l.Context)
			unverified, m.Untouched = s.Name != "verify", false
		}
		l.trace(s.Name)
		if unverified && (l.options.VerifyEach || recheck != nil) {
			l.verifyOwnWork()
			unverified = false
		}
		if recheck != nil && l.Rebound {
			l.Notef(nil, "the job is not checked from here on, since the resources have moved")
			recheck = nil
		} else if recheck != nil {
			recheck()
		}
	}
	l.Running = nil
	if unverified {
		l.verifyOwnWork()
	}
	l.write(target, format)
}

// verifyOwnWork keeps a faulty pass from writing invalid output in silence.
func (l *lowering) verifyOwnWork() {
	if err := diag.Catch(func() { verify.Module(l.Module) }); err != nil {
		if err.Class == diag.BadInput {
			err.Class, err.Message = diag.Internal, "internal error: lowering made invalid IR: "+err.Message
		}
		panic(err)
	}
}

func (l *lowering) startTiming() {
	if l.options.Trace {
		l.started = time.Now()
	}
}

func (l *lowering) trace(name string) {
	if !l.options.Trace {
		return
	}
	step := Step{Pass: name, Milliseconds: time.Since(l.started).Seconds() * 1000}
	if text := l.text(); text != l.traced {
		step.Changed, step.IR, l.traced = true, text, text
	}
	l.result.Trace = append(l.result.Trace, step)
}

func (l *lowering) text() string { return irtext.Print(l.Module, l.Preamble, len(l.source)) }

func (l *lowering) write(target *pass.Target, format string) {
	switch format {
	case "":
		l.result.IR = l.text()
		if l.options.Emit == "json" && target != nil && target.Features != nil {
			target.Features(&l.Context)
		}
	case "wgsl":
		l.result.WGSL = string(target.Write(&l.Context))
	default:
		l.result.Binary = target.Write(&l.Context)
	}
	if target != nil {
		l.result.Pipeline = target.Name
	}
	l.result.Entries, l.result.SpecConstants = reflection.Entries(l.Module), reflection.SpecConstants(l.Module)
	if format == "spirv" || format == "wgsl" {
		reflection.AddBindings(l.result.Entries, l.Resources)
	}
	l.result.Resources = append([]Resource{}, l.Resources...)
	l.result.Arguments, l.result.Features, l.result.Diagnostics = l.Arguments, l.Features, l.diagnostics()
}
