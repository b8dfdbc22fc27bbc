package resource

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// printResources is print<dxil-resources>.
func printResources(c *pass.Context) {
	var text strings.Builder
	line := func(label string, n int) { text.WriteString(";   " + label + ": " + strconv.Itoa(n) + "\n") }
	for i, r := range shader.Of(c.Module).Resources {
		text.WriteString("; Resource " + strconv.Itoa(i) + ":\n;   Name: " + printable(r.Name) + "\n")
		class := ""
		if r.Register.Direct3D {
			class = strings.ToUpper(r.Class.String())
		}
		text.WriteString(";   Class: " + class + "\n;   Kind: " + r.KindName() + "\n")
		line("Space", r.Register.Space)
		line("Lower Bound", r.Register.Index)
		line("Size", r.Count)
		if r.Size > 0 {
			line("Bytes", r.Size)
		}
		for _, member := range r.Members {
			line("Offset of "+printable(strings.TrimSpace(member.Type.IR+" "+member.Name)), member.Offset)
		}
	}
	c.Preamble += text.String()
}

// printable escapes what would end a comment.
func printable(text string) string {
	quoted := ir.AppendQuoted(nil, text)
	return string(quoted[1 : len(quoted)-1])
}
