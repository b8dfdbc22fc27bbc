package passes

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// giveWriterSources lets a writer find the lines of its instructions, or warns that the input has none.
func (c *call) giveWriterSources() {
	c.Sources = c.findSources()
	if c.Sources == nil {
		c.Warnf(nil, "there is no source map, since the input has no lines of source; "+
			"give the HLSL itself, or compile it with dxc -Zi -Qembed_debug or with clang -g")
	}
}

// mappedText prints the module for a trace, with a map if the options ask for one and the input has lines.
func (l *lowering) mappedText() (string, *SourceMap) {
	if !l.options.SourceMap {
		return l.text(nil), nil
	}
	var positions []diag.Pos
	text, sources := l.text(&positions), l.findSources()
	if sources == nil {
		return text, nil
	}
	segments := make([]sourcemap.Segment, len(positions))
	for line, pos := range positions {
		segments[line] = sourcemap.Segment{Line: line, Pos: pos}
	}
	encoded := sources.Encode(segments)
	// Each step would repeat the text.
	encoded.SourcesContent = nil
	return text, encoded
}

func (c *call) findSources() *sourcemap.Sources {
	if c.compilation != nil {
		return c.sourcesOfHLSL()
	}
	found := c.origins.found()
	// The reading of debug info gives up in silence, also when it is cancelled.
	c.meter.Poll()
	if found == nil || !found.hasLines {
		return nil
	}
	return &sourcemap.Sources{Find: found.place, Declarations: found.declarations}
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
