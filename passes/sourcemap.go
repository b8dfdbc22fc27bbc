package passes

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// findSources lets a writer find the lines of its instructions, or warns that the input has none.
func (c *call) findSources() {
	if c.compilation != nil {
		c.Sources = c.sourcesOfHLSL()
		return
	}
	found := c.origins.found()
	// The reading of debug info gives up in silence, also when it is cancelled.
	c.meter.Poll()
	if found == nil || !found.hasLines {
		c.Warnf(nil, "there is no source map, since the input has no lines of source; "+
			"give the HLSL itself, or compile it with dxc -Zi -Qembed_debug or with clang -g")
		return
	}
	c.Sources = &sourcemap.Sources{Find: found.place, Declarations: found.declarations}
}

func (c *call) sourcesOfHLSL() *sourcemap.Sources {
	log, texts := &c.compilation.Log, map[*source.File]*sourcemap.Text{}
	find := func(pos diag.Pos) sourcemap.Place {
		if !log.Has(source.FromIR(pos)) {
			return sourcemap.Place{}
		}
		at := log.Place(source.FromIR(pos))
		if texts[at.In] == nil {
			texts[at.In] = sourcemap.NewText(at.In.Text)
		}
		return sourcemap.Place{
			File: cmp.Or(at.File, "<source>"), Line: at.Line, Column: at.Column, Text: texts[at.In], TextLine: at.LineIn,
			IsRenamed: at.Line != at.LineIn || at.File != at.In.Name,
		}
	}
	return &sourcemap.Sources{Find: find, Declarations: c.compilation.Declarations()}
}
