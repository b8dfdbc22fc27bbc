package host

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/gpulower/gpulower/internal/api/wire"
	"github.com/gpulower/gpulower/passes"
)

// Lower is passes.Lower in the sandbox.
func (s *Sandbox) Lower(ctx context.Context, input []byte, options passes.Options) (*passes.Result, error) {
	if err := wire.Admit(len(input), options.Filename, options.Limits); err != nil {
		return nil, err
	}
	result, code, err := exchange[passes.Result](ctx, s, options.HLSL.Include, "lower", withFiniteLevels(options), input)
	if err != nil {
		return nil, err
	}
	wire.PutCode(result, options.Emit, code[0])
	return result, nil
}

// Link is passes.Link in the sandbox.
func (s *Sandbox) Link(ctx context.Context, shaders []passes.Shader, options passes.Options) (*passes.Linked, error) {
	arguments := []any{withFiniteLevels(options)}
	for _, shader := range shaders {
		input := shader.Input
		if err := wire.Admit(len(input), cmp.Or(shader.Filename, options.Filename), options.Limits); err != nil {
			return nil, err
		}
		shader.Input = nil
		arguments = append(arguments, shader, input)
	}
	linked, code, err := exchange[passes.Linked](ctx, s, options.HLSL.Include, "link", arguments...)
	if err != nil {
		return nil, err
	}
	for i, stage := range linked.Stages() {
		wire.PutCode(stage, options.Emit, code[i])
	}
	return linked, nil
}

// Run is passes.Run in the sandbox.
func (s *Sandbox) Run(ctx context.Context, shader, job []byte, options passes.RunOptions) (*passes.RunResult, error) {
	if err := wire.Admit(len(shader), options.Filename, options.Limits); err != nil {
		return nil, err
	}
	if err := wire.Admit(len(job), options.JobFilename, options.Limits); err != nil {
		return nil, err
	}
	result, _, err := exchange[passes.RunResult](ctx, s, options.HLSL.Include, "run", options, shader, job)
	return result, err
}

// List is passes.List in the sandbox.
func (s *Sandbox) List(ctx context.Context) ([]passes.Info, error) {
	catalog, _, err := exchange[wire.Catalog](ctx, s, nil, "list")
	if err != nil {
		return nil, err
	}
	return catalog.Passes, nil
}

// Pipelines is passes.Pipelines in the sandbox.
func (s *Sandbox) Pipelines(ctx context.Context) ([]passes.Pipeline, error) {
	catalog, _, err := exchange[wire.Catalog](ctx, s, nil, "list")
	if err != nil {
		return nil, err
	}
	return catalog.Pipelines, nil
}

// withFiniteLevels replaces the infinities of LODRanges, for which JSON has no word. Levels are clamped anyway.
func withFiniteLevels(options passes.Options) passes.Options {
	ranges := map[string][]float64{}
	for sampler, levels := range options.WGSL.LODRanges {
		ranges[sampler] = make([]float64, len(levels))
		for i, level := range levels {
			ranges[sampler][i] = min(max(level, -math.MaxFloat64), math.MaxFloat64)
		}
	}
	options.WGSL.LODRanges = ranges
	return options
}

// exchange makes one call, and returns its result and its parts of code.
func exchange[R any](ctx context.Context, s *Sandbox, include includeFunc, operation string, arguments ...any) (*R, [][]byte, error) {
	request, err := newRequest(operation, arguments)
	if err != nil {
		return nil, nil, err
	}
	reply, err := s.pool.call(ctx, request, include)
	if err != nil {
		return nil, nil, err
	}
	if reply.Status == wire.Cancelled {
		return nil, nil, cmp.Or(ctx.Err(), ErrClosed)
	}
	if reply.Status == wire.Failed {
		failure := new(passes.Error)
		return nil, nil, cmp.Or[error](decodeReply(reply, failure), failure)
	}
	result := new(R)
	if err := decodeReply(reply, result); err != nil {
		return nil, nil, err
	}
	return result, reply.Parts[wire.FirstCodePart:], nil
}

// newRequest takes bytes as they are, and any other argument as JSON.
func newRequest(operation string, arguments []any) ([][]byte, error) {
	request := [][]byte{[]byte(operation)}
	for _, argument := range arguments {
		part, isBytes := argument.([]byte)
		if !isBytes {
			var err error
			if part, err = json.Marshal(argument); err != nil {
				return nil, wire.Failure("usage", "", "the options cannot be sent to the sandbox: "+err.Error())
			}
		}
		request = append(request, part)
	}
	return request, nil
}

func decodeReply(reply wire.Reply, into any) error {
	if err := json.Unmarshal(reply.Parts[wire.JSONPart], into); err != nil {
		return internalError(err.Error())
	}
	return nil
}
