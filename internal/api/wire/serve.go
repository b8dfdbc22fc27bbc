package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gpulower/gpulower/passes"
)

// Serve answers a request, whose first part names the operation. include is passes.HLSLOptions.Include.
func Serve(ctx context.Context, request [][]byte, include func(path string) ([]byte, error)) Reply {
	if len(request) == 0 {
		return Refusal(errors.New("the request is empty; give it its parts with add_part before each call"))
	}
	s := server{ctx, include}
	operation, parts := string(request[0]), request[1:]
	var wanted string
	switch operation {
	case "lower":
		if len(parts) == 2 {
			return s.lower(parts[0], parts[1])
		}
		wanted = "two parts (the options and the input)"
	case "link":
		if len(parts)%2 == 1 {
			return s.link(parts[0], parts[1:])
		}
		wanted = "the options and two parts for each shader (its description and its input)"
	case "run":
		if len(parts) == 3 {
			return s.run(parts[0], parts[1], parts[2])
		}
		wanted = "three parts (the options, the shader and the job)"
	case "list":
		if len(parts) == 0 {
			return newReply(Done, Catalog{passes.List(), passes.Pipelines()}, nil)
		}
		wanted = "no part"
	case "version":
		if len(parts) == 0 {
			return newReply(Done, About{passes.Version}, nil)
		}
		wanted = "no part"
	default:
		return Refusal(fmt.Errorf("there is no operation %.40q; the first part must be lower, link, run, list or version", operation))
	}
	return Refusal(fmt.Errorf("%s takes %s after its name, and got %d", operation, wanted, len(parts)))
}

type server struct {
	ctx     context.Context
	include func(path string) ([]byte, error)
}

func (s server) lower(optionsJSON, input []byte) Reply {
	var options passes.Options
	if err := decode(optionsJSON, &options, "the options"); err != nil {
		return Refusal(err)
	}
	options.HLSL.Include = s.include
	result, err := passes.Lower(s.ctx, input, options)
	if err != nil {
		return Refusal(err)
	}
	code := takeCode(result)
	return newReply(Done, result, result.Diagnostics, code)
}

func (s server) link(optionsJSON []byte, pairs [][]byte) Reply {
	var options passes.Options
	if err := decode(optionsJSON, &options, "the options"); err != nil {
		return Refusal(err)
	}
	options.HLSL.Include = s.include
	shaders := make([]passes.Shader, len(pairs)/2)
	for i := range shaders {
		what := fmt.Sprintf("the description of shader %d", i+1)
		if err := decode(pairs[2*i], &shaders[i], what); err != nil {
			return Refusal(err)
		}
		if shaders[i].Input != nil {
			return Refusal(fmt.Errorf(`in %s, "input" is not allowed; the input is the next part`, what))
		}
		shaders[i].Input = pairs[2*i+1]
	}
	linked, err := passes.Link(s.ctx, shaders, options)
	if err != nil {
		return Refusal(err)
	}
	var code [][]byte
	for _, stage := range linked.Stages() {
		code = append(code, takeCode(stage))
	}
	return newReply(Done, linked, linked.Diagnostics, code...)
}

func (s server) run(optionsJSON, shader, job []byte) Reply {
	var options passes.RunOptions
	if err := decode(optionsJSON, &options, "the options"); err != nil {
		return Refusal(err)
	}
	options.HLSL.Include = s.include
	result, err := passes.Run(s.ctx, shader, job, options)
	if err != nil {
		return Refusal(err)
	}
	return newReply(Done, result, result.Diagnostics)
}

// Refusal is the reply for an error. One that is not from package passes is a fault of the request.
func Refusal(err error) Reply {
	status := Failed
	failure, isFromPasses := errors.AsType[*passes.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		status, failure = Cancelled, Failure("cancelled", "", "the call was cancelled")
	case !isFromPasses:
		failure = Failure("usage", "", err.Error())
	}
	return newReply(status, failure, failure.Diagnostics)
}

func newReply(status Status, value any, diagnostics []passes.Diagnostic, code ...[]byte) Reply {
	encoded, err := json.Marshal(value)
	if err != nil {
		return Refusal(Failure("internal", "", "internal error: "+err.Error()))
	}
	var messages []byte
	for _, d := range diagnostics {
		messages = append(append(messages, d.String()...), '\n')
	}
	return Reply{status, append([][]byte{encoded, messages}, code...)}
}
