package vulkan

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// captureOutputs is stream-output. Direct3D takes the layout of the buffers with the pipeline, and Vulkan from the shader.
func captureOutputs(c *pass.Context) {
	entries := shader.Entries(c.Module)
	if len(c.StreamOutput) == 0 || len(entries) == 0 {
		return
	}
	stage := entries[0].Stage
	if !stage.Interpolates(true) || stage == shader.Mesh {
		diag.Raisef(diag.BadUsage, "streamOutput is for a vertex, domain or geometry shader, not for a %s shader", stage)
	}
	variables := shader.Variables(c.Module)
	for _, v := range variables {
		v.Capture = nil
	}
	for i, buffer := range c.StreamOutput {
		var captures []*shader.Capture
		size := 0
		for _, semantic := range buffer.Semantics {
			at := slices.IndexFunc(variables, func(v *shader.Variable) bool {
				return v.Output && v.Stream == buffer.Stream && v.Capture == nil && shader.SameSemantic(v.Semantic, semantic)
			})
			if at < 0 {
				diag.Raisef(diag.BadUsage, "streamOutput names %q, but stream %d has no such output that is not captured yet",
					semantic, buffer.Stream)
			}
			v := variables[at]
			v.Capture = &shader.Capture{Buffer: i, Offset: size}
			captures, size = append(captures, v.Capture), size+c.Module.Layout().Size(v.Type())
		}
		stride := cmp.Or(buffer.Stride, size)
		const longest = 2048
		if stride < size || stride%4 != 0 || stride > longest {
			diag.Raisef(diag.BadUsage, "streamOutput gives buffer %d the stride %d; it must be a multiple of 4 from %d to %d",
				i, stride, size, longest)
		}
		for _, capture := range captures {
			capture.Stride = stride
		}
	}
}
