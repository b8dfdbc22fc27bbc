package passes

import (
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// debugInfo is what the input's debug info says of its source. It outlives the module that it was read from.
type debugInfo struct {
	// byPos has nil for a value without an origin.
	byPos    map[diag.Pos]*origin
	hasLines bool
	// declarations has a position in byPos for each global variable of the source, which the module may have lost.
	declarations map[string]diag.Pos
}

// origin is a place in the user's source. Its column may be 0.
type origin struct {
	file         *debugFile
	line, column int
}

// debugFile is a DIFile.
type debugFile struct {
	// name is as the compiler was given it, and path has the compiler's folder in front where the input tells that.
	name, path string
	// text is nil unless the input embeds it.
	text      *sourcemap.Text
	isBuiltIn bool
}

// String gives "file:line:column" for a message.
func (o *origin) String() string {
	// The end of a long path says more than its start.
	const longestPath = 120
	text := o.file.name
	if len(text) > longestPath {
		text = "..." + text[len(text)-longestPath:]
	}
	text += ":" + strconv.Itoa(o.line)
	if o.column > 0 {
		text += ":" + strconv.Itoa(o.column)
	}
	text, _ = excerpt(text, 1)
	return text
}

func (d *debugInfo) place(pos diag.Pos) sourcemap.Place {
	o := d.byPos[pos]
	if o == nil || pos.Line == 0 {
		return sourcemap.Place{}
	}
	return sourcemap.Place{File: o.file.path, Line: o.line, Column: o.column, Text: o.file.text, TextLine: o.line}
}

// declare gives a name a position that no value has. A name that is declared twice, as in two namespaces, gets none.
func (d *debugInfo) declare(name string, at *origin) {
	known, isTaken := d.declarations[name]
	if !isTaken {
		pos := diag.Pos{Line: math.MinInt32, Col: int32(len(d.declarations))}
		d.declarations[name], d.byPos[pos] = pos, at
	} else if other := d.byPos[known]; other == nil || *other != *at {
		d.declarations[name] = diag.Pos{}
	}
}

// embeddedTexts returns the sources that DXC has put in a module, by their clean paths.
func embeddedTexts(m *ir.Module) map[string]*sourcemap.Text {
	texts := map[string]*sourcemap.Text{}
	for _, entry := range m.Named("dx.source.contents") {
		texts[cleanPath(entry.At(0).Str())] = sourcemap.NewText(entry.At(1).Str())
	}
	return texts
}

func newDebugFile(node *ir.Metadata, embedded map[string]*sourcemap.Text) *debugFile {
	name := node.Field("filename").Str()
	f := &debugFile{name: name, path: cleanPath(name), isBuiltIn: name == "" || isBuiltInHeader(name)}
	f.text = embedded[f.path]
	if text := node.Field("source").Str(); text != "" {
		f.text = sourcemap.NewText(text)
	}
	// A colon ends the letter of a drive, and brackets hold a name that is no path.
	if !path.IsAbs(f.path) && !strings.ContainsAny(f.path, ":<") {
		f.path = path.Join(cleanPath(node.Field("directory").Str()), f.path)
	}
	return f
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// isBuiltInHeader knows the headers that clang includes by itself: hlsl.h, hlsl_intrinsics.h, opencl-c.h and the like.
func isBuiltInHeader(file string) bool {
	name := file[strings.LastIndexAny(file, `/\`)+1:]
	isHLSL := name == "hlsl.h" || strings.HasPrefix(name, "hlsl_") && strings.HasSuffix(name, ".h")
	return isHLSL || name == "opencl-c.h" || name == "opencl-c-base.h"
}
