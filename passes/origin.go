package passes

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
)

// origins remembers each instruction's place in the shader's source, since the pipelines drop debug info early.
// It goes by the instruction's Pos, which one that replaces it takes over.
type origins struct {
	byPos map[diag.Pos]*ir.Metadata
	// fromDebugPart, unless nil, describes the places of a container's instructions.
	fromDebugPart func() map[diag.Pos]string
}

// numberInstructions gives the instructions of binary input, which has no lines, negative numbers in their stead.
func numberInstructions(m *ir.Module) {
	line := int32(0)
	for v := range realInstructions(m) {
		line--
		v.Pos.Line = line
	}
}

// realInstructions yields the instructions that a module keeps when its debug info is stripped.
func realInstructions(m *ir.Module) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, f := range m.Definitions() {
			for v := range f.Instructions() {
				if !v.IntrinsicID().Has(intrinsic.Debug) && !yield(v) {
					return
				}
			}
		}
	}
}

func (c *call) readOrigins(input []byte) origins {
	m := c.Module
	if m.Named("llvm.dbg.cu") != nil {
		return origins{byPos: locationsOf(m)}
	}
	if !container.Is(input) {
		return origins{}
	}
	part := container.Find(container.Parse(input), "ILDB")
	if part == nil {
		return origins{}
	}
	// The part is several times the size of the shader, so it is read only once a message needs it.
	operations := operationsOf(m)
	return origins{fromDebugPart: sync.OnceValue(func() map[diag.Pos]string { return readDebugPart(part, operations, c.freshMeter()) })}
}

func locationsOf(m *ir.Module) map[diag.Pos]*ir.Metadata {
	locations := map[diag.Pos]*ir.Metadata{}
	for v := range realInstructions(m) {
		location := v.Metadata("dbg")
		if location != nil && v.Pos.Line != 0 {
			locations[v.Pos] = location
		}
	}
	return locations
}

func operationsOf(m *ir.Module) (operations []ir.Op) {
	for v := range realInstructions(m) {
		operations = append(operations, v.Op)
	}
	return operations
}

// readDebugPart reads DXC's second copy of the shader, which has the same instructions with their places.
// A part that is damaged, or holds other code, gives none: the shader is whole without it.
func readDebugPart(part *container.Part, operations []ir.Op, meter *limit.Meter) map[diag.Pos]string {
	places := map[diag.Pos]string{}
	_ = diag.Catch(func() {
		m := bitcode.Read(container.ParseProgram(part).Bitcode, meter)
		defer m.Release()
		if !slices.Equal(operationsOf(m), operations) {
			return
		}
		numberInstructions(m)
		for pos, location := range locationsOf(m) {
			places[pos] = describeLocation(location)
		}
	})
	return places
}

// describe gives "file:line:column", or "".
func (o origins) describe(pos diag.Pos) string {
	if o.fromDebugPart != nil && pos.Line != 0 {
		return o.fromDebugPart()[pos]
	}
	return describeLocation(o.byPos[pos])
}

// describeLocation lets a place in one of clang's headers give way to the call that led there.
func describeLocation(location *ir.Metadata) string {
	const deepest = 64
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
