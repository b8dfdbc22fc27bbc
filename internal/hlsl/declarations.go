package hlsl

import "github.com/gpulower/gpulower/internal/diag"

// Declarations returns the positions of the uniforms and cbuffers by their names, after Compile.
// A name that is declared twice, as in two namespaces, has no position.
func (c *Compilation) Declarations() map[string]diag.Pos {
	positions := map[string]diag.Pos{}
	add := func(name string, pos diag.Pos) {
		if known, isTaken := positions[name]; isTaken && known != pos {
			pos = diag.Pos{}
		}
		positions[name] = pos
	}
	for _, v := range c.uniforms {
		add(v.Name, v.Pos.ForIR())
	}
	// A cbuffer is what gets the binding, so it goes before a member of the same name.
	for _, v := range c.uniforms {
		if v.Buffer != nil {
			delete(positions, v.Buffer.Name)
		}
	}
	for _, v := range c.uniforms {
		if v.Buffer != nil {
			add(v.Buffer.Name, v.Buffer.Pos.ForIR())
		}
	}
	return positions
}
