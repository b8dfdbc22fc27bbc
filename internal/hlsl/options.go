package hlsl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/check"
	"github.com/gpulower/gpulower/internal/hlsl/preprocess"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// settings are the options, checked and with their defaults.
type settings struct {
	// profile and entry are "" until the source has shown them.
	profile, entry string
	model          dxil.Model
	version        int
	order          types.Order
	denormals      shader.Denormals
	rootVersion    int
	files          map[string]string
}

// defaultModel is for a source without a profile. It is the first with descriptor heaps.
const defaultModel dxil.Model = 6

var versions = map[string]int{"": 2021, "2016": 2016, "2017": 2017, "2018": 2018, "2021": 2021, "202x": check.Version202x}

func settle(o report.HLSLOptions) settings {
	s := settings{profile: o.Profile, entry: o.Entry, model: defaultModel, version: versions[o.Version], order: types.ColumnMajor}
	if o.Profile != "" {
		s.model = modelOf(o.Profile)
	}
	if o.RowMajor {
		s.order = types.RowMajor
	}
	denormals := slices.Index(s.denormals.Names(), cmp.Or(o.Denorm, "any"))
	s.denormals, s.rootVersion = shader.Denormals(denormals), slices.Index([]string{"1.0", "1.1"}, cmp.Or(o.RootSignatureVersion, "1.1"))+1
	switch {
	case s.version == 0:
		diag.Raisef(diag.BadUsage, "the version of HLSL (-HV) must be 2016, 2017, 2018, 2021 or 202x, not %q", o.Version)
	case denormals < 0:
		diag.Raisef(diag.BadUsage, "denorm must be any, preserve or ftz, not %q", o.Denorm)
	case s.rootVersion == 0:
		diag.Raisef(diag.BadUsage, "the version of the root signature must be 1.0 or 1.1, not %q", o.RootSignatureVersion)
	case s.model < 2 && (o.Enable16BitTypes || o.Denorm != ""):
		diag.Raisef(diag.BadUsage, "16-bit types and denorm need shader model 6.2 or later, not %s", s.model)
	case o.Enable16BitTypes && s.version < 2018:
		diag.Raisef(diag.BadUsage, "16-bit types need HLSL 2018 or later")
	}
	s.files = make(map[string]string, len(o.Files))
	for _, name := range slices.Sorted(maps.Keys(o.Files)) {
		s.files[preprocess.CleanPath(name)] = o.Files[name]
	}
	return s
}

// modelOf takes a model before 6 as 6.0, as DXC does.
func modelOf(profile string) dxil.Model {
	parts := strings.Split(profile, "_")
	_, isStage := shader.ParseProfile(parts[0])
	if len(parts) == 3 && isStage {
		minor, err := strconv.ParseUint(parts[2], 10, 8)
		switch {
		case profile == "lib_6_x":
			return dxil.NewestModel
		case err == nil && parts[1] == "6" && dxil.Model(minor) > dxil.NewestModel:
			diag.Raisef(diag.BadUsage, "shader model 6.%d is not supported; every stage can be written for the models 6.0 to %s",
				minor, dxil.NewestModel)
		case err == nil && (parts[1] == "4" || parts[1] == "5"):
			return 0
		case err == nil && parts[1] == "6":
			return dxil.Model(minor)
		}
	}
	diag.Raisef(diag.BadUsage, "a profile (-T) is cs, vs, ps, gs, hs, ds, as, ms or lib with a shader model, such as ps_6_0; %q is none",
		profile)
	return 0
}

// defines returns DXC's own macros, and then the caller's.
func (c *Compilation) defines() []preprocess.Define {
	var list []preprocess.Define
	define := func(name string, value int) {
		list = append(list, preprocess.Define{Name: name, Value: strconv.Itoa(value)})
	}
	define("__hlsl_dx_compiler", 1)
	define("__DXC_VERSION_MAJOR", 1)
	define("__DXC_VERSION_MINOR", 9)
	define("__DXC_VERSION_RELEASE", 0)
	define("__DXC_VERSION_COMMITS", 0)
	define("__HLSL_VERSION", c.version)
	if c.options.Enable16BitTypes {
		define("__HLSL_ENABLE_16_BIT", 1)
	}
	for stage := range shader.NumStages {
		if stage == shader.Library || stage.Profile() != "lib" {
			define("__SHADER_STAGE_"+strings.ToUpper(stage.String()), int(stage))
		}
	}
	stage, hasProfile := shader.ParseProfile(strings.Split(c.profile, "_")[0])
	if !hasProfile {
		stage = shader.Library
	}
	define(targetStage, int(stage))
	define("__SHADER_TARGET_MAJOR", 6)
	define("__SHADER_TARGET_MINOR", int(c.model))
	for _, name := range slices.Sorted(maps.Keys(c.options.Defines)) {
		list = append(list, preprocess.Define{Name: name, Value: c.options.Defines[name]})
	}
	return list
}

const targetStage = "__SHADER_TARGET_STAGE"
