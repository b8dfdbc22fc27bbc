package dxil

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// defaultValidator is what clang assumes.
var defaultValidator = Version{Major: 1, Minor: 8}

// ReadTarget reads a triple such as dxilv1.5-unknown-shadermodel6.5-compute, !dx.valver and the flag for 16-bit types.
func ReadTarget(m *ir.Module) Shader {
	_, rest, _ := strings.Cut(m.Triple, "-shadermodel")
	version, environment, _ := strings.Cut(rest, "-")
	stage, isStage := shader.ParseStage(environment)
	if !strings.HasPrefix(m.Triple, "dxil") || !isStage {
		diag.Failf(diag.Pos{}, "the triple %q must name a shader model and a stage, as dxil-pc-shadermodel6.5-compute does", m.Triple)
	}
	s := Shader{Stage: stage, Validator: defaultValidator}
	for s.Model.String() != version && version != "6" {
		s.Model++
		if s.Model > NewestModel {
			diag.Failf(diag.Pos{}, "shader model %s is not supported; the models are 6.0 to %s", version, NewestModel)
		}
	}
	nodes := m.Named("dx.valver")
	if nodes != nil {
		major, hasMajor := nodes[0].At(0).Int()
		minor, hasMinor := nodes[0].At(1).Int()
		if !hasMajor || !hasMinor || min(major, minor) < 0 {
			diag.Failf(diag.Pos{}, "!dx.valver must hold a major and a minor version")
		}
		s.Validator = Version{Major: int(major), Minor: int(minor)}
	}
	s.Native16 = ModuleFlag(m, "dx.nativelowprec") && s.Model >= 2
	return s
}

// ModuleFlag reports whether a flag of !llvm.module.flags is set.
func ModuleFlag(m *ir.Module, name string) bool {
	return slices.ContainsFunc(m.Named("llvm.module.flags"), func(flag *ir.Metadata) bool {
		value, _ := flag.At(2).Int()
		return flag.At(1).Str() == name && value != 0
	})
}
