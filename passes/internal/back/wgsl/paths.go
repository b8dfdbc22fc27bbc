package wgsl

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/shape"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// A function that checks bounds serves all paths through the same fields, and has a parameter for each index into an array.

func fieldsKey(path logical.Path) (key string) {
	for _, step := range path.Steps {
		if step.In.Kind == ir.StructKind {
			key += "." + strconv.FormatUint(step.Index.Bits, 10)
		}
	}
	return key
}

func indexParameters(path logical.Path) (parameters []parameter) {
	for _, step := range path.Steps {
		if step.In.Kind != ir.StructKind {
			parameters = append(parameters, parameter{"index", ir.I32})
		}
	}
	return parameters
}

func appendIndices(b *ir.Builder, args []*ir.Value, path logical.Path) []*ir.Value {
	for _, step := range path.Steps {
		if step.In.Kind != ir.StructKind {
			args = append(args, b.Resize(step.Index, ir.I32, false))
		}
	}
	return args
}

// indicesFrom returns the steps of a path within its function, and the parameters that are left.
func indicesFrom(path logical.Path, params []*ir.Value) (indices, rest []*ir.Value) {
	for _, step := range path.Steps {
		if step.In.Kind != ir.StructKind {
			step.Index, params = params[0], params[1:]
		}
		indices = append(indices, step.Index)
	}
	return indices, params
}

// shapes has that of each buffer that has been asked for.
type shapes map[*shader.Resource]*shape.Shape

// nameOfPath joins the names of a buffer and of the fields on a path.
func (known shapes) nameOfPath(m *ir.Module, r *shader.Resource, path logical.Path) string {
	name := text.BindingName(r)
	if !hasMembers(path.Root) {
		return name
	}
	if known[r] == nil {
		known[r] = shape.Behind(m, r, describe(path.Root).Elem)
	}
	within := known[r]
	if within == nil {
		ir.Failf(path.Root, "the type of %s is not that of its members", r.Label())
	}
	for _, step := range path.Steps {
		if step.In.Kind == ir.StructKind {
			field := within.Fields[step.Index.Bits]
			within = field.Shape
			if field.Name != "" {
				name += "_" + field.Name
			}
		} else if within.Elem != nil {
			within = within.Elem
		}
	}
	return name
}
