package text

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
)

// The sizes past which Dawn refuses a shader.
const (
	deepestStatement = 127
	mostLabels       = 16383
	mostElements     = 65535
	mostInitializers = 32767
)

// checkDepth counts as Dawn does: a statement and its block are a level each, but a switch has no block of its own.
func (w *writer) checkDepth() {
	// A line may hold an if with its block and a statement.
	const withinLine = 3
	if 2*w.depth-1-w.switches+withinLine > deepestStatement {
		w.failf("this is nested in %d branches and loops, which is deeper than WebGPU allows", w.depth-1-w.switches)
	}
}

func (w *writer) checkLabels(s *statement.Statement) {
	labels := 0
	for _, a := range s.Arms {
		labels += max(len(a.Labels), 1)
	}
	if labels > mostLabels {
		w.failf("this switch has %d labels, and WebGPU allows %d", labels, mostLabels)
	}
}

func (w *writer) checkArray(t *ir.Type) {
	if t.Len > mostElements {
		w.failf("this array has %d elements, and WebGPU allows %d", t.Len, mostElements)
	}
}

func (w *writer) checkInitializer(t *ir.Type) {
	if t.Len > mostInitializers {
		w.failf("this array has %d initial values, and WebGPU allows %d", t.Len, mostInitializers)
	}
}
