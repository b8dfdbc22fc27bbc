package passes

import (
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/record"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/front/clang"
	"github.com/gpulower/gpulower/passes/internal/front/dxil"
)

// stateKey names the metadata that lets printed IR resume its pipeline. It is in a module only while that is printed.
const stateKey = ir.OwnPrefix + "state"

// state is what a call knows of a module beyond its IR.
type state struct {
	Interface *shader.Interface
	Progress  *progress
}

// readInterface gives the module its interface: the one that was printed with it, if any, and what the IR itself says.
func (c *call) readInterface() {
	m := c.Module
	if nodes := m.Named(stateKey); nodes != nil {
		c.restoreState(nodes[0])
		m.SetNamed(stateKey)
	}
	hasEntries, hasResources := clang.Fill(m)
	if isDeclared(m) {
		return
	}
	if !hasEntries && m.Named("dx.entryPoints") != nil {
		dxil.FillEntries(m)
	} else if m.Named("dx.entryPoints") != nil {
		dxil.FillSignatures(m)
	}
	if !hasResources && m.Named("dx.resources") != nil {
		dxil.FillResources(m)
	}
}

func (c *call) restoreState(node *ir.Metadata) {
	if node.At(0).Str() != stateKey {
		diag.Failf(diag.Pos{}, "!%s is malformed; it was edited, or printed by another version", stateKey)
	}
	var printed state
	record.Read(c.Module, stateKey, c.Module.MDTuple(node.Ops[1:]...), &printed)
	if printed.Interface != nil {
		shader.Restore(c.Module, printed.Interface)
	}
	c.printsState, c.progress = true, printed.Progress
	if c.progress != nil {
		c.progress.follow(c.progress.Pipeline)
	}
	restoreNames(c.Module)
}

// repeatMark lets us tell the numbers that the printer adds to repeated names, which would otherwise reach the output.
const repeatMark = "$"

func restoreNames(m *ir.Module) {
	restore := func(v *ir.Value) {
		name, number, _ := strings.Cut(v.Name, repeatMark)
		if name != "" && ir.IsNumber(number) {
			v.Name = name
		}
	}
	for _, f := range m.Definitions() {
		for block := range f.Blocks() {
			restore(&block.Value)
			for v := range block.Instructions() {
				restore(v)
			}
		}
	}
}

// withState prints a module with its interface, and how far its pipeline has come, which may be nil.
func withState(m *ir.Module, done *progress, text func() string) string {
	owned := shader.Of(m)
	owned.DropErased()
	node := record.Write(m, state{owned, done})
	node.Ops = append([]*ir.Metadata{m.MDString(stateKey)}, node.Ops...)
	// Microsoft's validator refuses any named metadata that it does not know.
	named := &ir.NamedMetadata{Name: stateKey, Nodes: []*ir.Metadata{node}, Unlisted: m.Triple == shader.FinishedTriple}
	m.NamedMetadata = append(m.NamedMetadata, named)
	m.RepeatMark = repeatMark
	defer m.SetNamed(stateKey)
	return text()
}
