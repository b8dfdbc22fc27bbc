package passes

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// origins remembers each instruction's place in the shader's source, since the pipelines drop debug info early.
type origins struct {
	// An instruction that replaces another takes over its place in a text, but bitcode has no places.
	byPlace map[diag.Pos]*ir.Metadata
	byValue map[*ir.Value]*ir.Metadata
}

func readOrigins(m *ir.Module) (o origins) {
	if m.Named("llvm.dbg.cu") == nil {
		return o
	}
	o.byPlace, o.byValue = map[diag.Pos]*ir.Metadata{}, map[*ir.Value]*ir.Metadata{}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if location := v.Metadata("dbg"); location != nil && v.Pos.Line > 0 {
				o.byPlace[v.Pos] = location
			} else if location != nil {
				o.byValue[v] = location
			}
		}
	}
	return o
}

// describe gives "file:line:column", or "". A place in one of clang's headers gives way to the call that led there.
func (o origins) describe(pos diag.Pos, subject *ir.Value) string {
	const deepest = 64
	location := cmp.Or(o.byPlace[pos], o.byValue[subject])
	for depth := 0; location != nil && depth < deepest; depth, location = depth+1, location.Field("inlinedAt") {
		file := location.Field("scope").Field("file").Field("filename").Str()
		line, column := numberIn(location.Field("line")), numberIn(location.Field("column"))
		if line > 0 && file != "" && (!strings.HasSuffix(file, ".h") && file != "<stdin>" || location.Field("inlinedAt") == nil) {
			place, _ := excerpt(fmt.Sprintf("%s:%d:%d", file, line, column), 1)
			return place
		}
	}
	return ""
}

func numberIn(field *ir.Metadata) (n int) {
	if field != nil {
		n, _ = strconv.Atoi(field.Text)
	}
	return n
}
