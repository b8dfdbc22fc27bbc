package directx

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/directx/check"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// description is the description of the module that the passes share. They erase
// what it was read from, so the first pass that changes the module keeps it. The metadata holds it for a later call.
type description struct {
	dxil.Shader
	rootSignatures []*rootsig.Signature
	// rootSignaturePart is the sole entry's root signature, once the module is finished.
	rootSignaturePart []byte
	// requested are the flags that come from options of the compiler, not from code.
	requested dxil.Flags
	mayAlias  bool
	// intended has, by the ID of an intrinsic, the operation that it will become.
	intended  []*dxil.Op
	isKept    bool
	isLowered bool
}

// describe returns the kept description, or else reads a new one, without signatures.
func describe(c *pass.Context) *description {
	s := pass.Shared[description](c)
	if s.isKept {
		return s
	}
	m := c.Module
	if hasOperations(m) {
		*s = resume(m)
		return s
	}
	*s = description{Shader: dxil.ReadTarget(m), rootSignatures: rootsig.Read(m), mayAlias: dxil.ModuleFlag(m, "dx.resmayalias")}
	if dxil.ModuleFlag(m, "dx.allresourcesbound") {
		s.requested |= dxil.AllResourcesBound
	}
	for _, entry := range shader.Entries(m) {
		s.Entries = append(s.Entries, &dxil.Entry{Entry: *entry})
		if entry.EarlyDepth {
			s.requested |= dxil.EarlyDepthStencil
		}
		if entry.Function.Attrs.Function().Has("optnone") {
			s.requested |= dxil.DisableOptimizations
		}
	}
	s.readResources(m)
	return s
}

// keep returns the whole description, and makes it the one that later passes get.
func keep(c *pass.Context) *description {
	s := describe(c)
	if !s.isKept {
		for _, entry := range s.Entries {
			s.readSignatures(c, entry)
		}
		s.isKept = true
		s.updateFlags(c.Module)
	}
	return s
}

func (s *description) raiseValidator(c *pass.Context, minor int, why string) {
	if s.Validator.Before(minor) {
		c.Notef(nil, "the validator version is raised from %s to 1.%d, %s", s.Validator, minor, why)
		s.Validator.Minor = minor
	}
}

// soleEntry returns the entry of a module that is not a library.
func (s *description) soleEntry() *dxil.Entry {
	switch {
	case len(s.Entries) == 0:
		diag.Failf(diag.Pos{}, "a %s shader needs an entry point: a function with the attribute \"hlsl.shader\"=\"%[1]s\"", s.Stage)
	case len(s.Entries) > 1:
		ir.Failf(&s.Entries[1].Function.Value, "only a library may have several entry points, and @%s is one already",
			s.Entries[0].Function.Name)
	case s.Entries[0].Stage != s.Stage:
		ir.Failf(&s.Entries[0].Function.Value, "the entry point is a %s shader, but the triple says %s", s.Entries[0].Stage, s.Stage)
	}
	return s.Entries[0]
}

// rootSignature returns that of an entry, checked, or nil.
func (s *description) rootSignature(entry *dxil.Entry) *rootsig.Signature {
	entry.Function.Module.Meter.Search(len(s.rootSignatures) / 4)
	for _, signature := range s.rootSignatures {
		if signature.Entry == entry.Function {
			signature.Check()
			return signature
		}
	}
	return nil
}

// lowerValidator lets the text of a newer DXC be put in a container, whose parts must be those of the version that it states.
func (s *description) lowerValidator(c *pass.Context) {
	if s.Validator.Major != 1 || s.Validator.Minor <= check.NewestValidator {
		return
	}
	c.Notef(nil, "the validator version is lowered from %s to 1.%d, the newest whose container is known",
		s.Validator, check.NewestValidator)
	s.Validator.Minor = check.NewestValidator
	m := c.Module
	m.SetNamed("dx.valver", m.MDTuple(m.MDInt(1), m.MDInt(check.NewestValidator)))
}
