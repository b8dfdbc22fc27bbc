package directx

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// partOrder is that of DXC. Until it is written, each part is a global whose section is the part's name.
var partOrder = [...]string{"SFI0", "ISG1", "OSG1", "PSV0", "RTS0", "RDAT", "HASH", "DXIL"}

func partGlobal(name string) string { return "dx." + strings.ToLower(name) }

func setPart(m *ir.Module, name string, data []byte) {
	if taken := m.Lookup(partGlobal(name)); taken != nil {
		ir.Failf(taken, "@%s is the name of the container's %s part", taken.Name, name)
	}
	contents := m.ConstString(string(data))
	g := m.NewGlobal(partGlobal(name), contents.Type, 0)
	g.Linkage, g.ReadOnly, g.Section, g.Align = "private", true, name, 4
	g.SetInitializer(contents)
}

// part returns what setPart stored, or nil.
func part(m *ir.Module, name string) []byte {
	v := m.Lookup(partGlobal(name))
	if v == nil || v.Op != ir.OpGlobal || v.AsGlobal().Initializer() == nil {
		return nil
	}
	return []byte(v.AsGlobal().Initializer().Bytes())
}

// embed is dxil-embed.
func embed(c *pass.Context) {
	if !c.Module.TypedPointers {
		prepareModule(c)
	}
	// The root signature gets a part of its own.
	if c.Module.Named(rootsig.SerializedKey) != nil {
		shader.Of(c.Module).RootSignature = string(keep(c).rootSignaturePart)
		c.Module.SetNamed(rootsig.SerializedKey)
	}
	setPart(c.Module, "DXIL", bitcode.WriteDXIL(c.Module))
}

// addParts is dxil-globals.
func addParts(c *pass.Context) {
	m, s := c.Module, keep(c)
	setPart(m, "SFI0", s.FeaturePart())
	if s.Stage == shader.Library {
		setPart(m, "RDAT", s.RuntimePart(m, s.functionFlags))
	} else {
		s.addPipelineParts(c)
	}
	if program := part(m, "DXIL"); program != nil {
		const excludesSource = 0
		digest := container.MD5(program)
		setPart(m, "HASH", append(dxil.AppendWords(nil, excludesSource), digest[:]...))
	}
}

func (s *description) addPipelineParts(c *pass.Context) {
	m, entry := c.Module, s.soleEntry()
	setPart(m, "ISG1", s.SignaturePart(entry.Inputs, false))
	setPart(m, "OSG1", s.SignaturePart(entry.Outputs, true))
	setPart(m, "PSV0", s.PipelinePart(entry))
	if s.rootSignaturePart != nil {
		setPart(m, "RTS0", s.rootSignaturePart)
	}
}

func writeContainer(c *pass.Context) []byte {
	s := keep(c)
	var parts []container.Part
	for _, name := range partOrder {
		data := part(c.Module, name)
		switch {
		case name == "DXIL":
			parts = append(parts, container.Program{
				Stage: int(s.Stage), ModelMajor: 6, ModelMinor: int(s.Model), DXILMajor: 1, DXILMinor: int(s.Model), Bitcode: data,
			}.Part(name))
		case data != nil:
			parts = append(parts, container.Part{Name: name, Data: data})
		}
	}
	return container.Write(parts)
}
