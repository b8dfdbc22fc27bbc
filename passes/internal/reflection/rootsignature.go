package reflection

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// RootSignature describes that of a module, or returns nil.
func RootSignature(m *ir.Module) *report.RootSignature {
	s, target := rootsig.Of(m), shader.Of(m).RootLayout
	if s == nil {
		return nil
	}
	listed := describeRootSignature(s)
	if target != shader.NoRootLayout {
		addLayout(listed, s, target)
	}
	return listed
}

func localRootSignature(e *shader.Entry) *report.RootSignature {
	s := rootsig.LocalOf(e)
	if s == nil {
		return nil
	}
	// DXC adds this flag, which the text need not have.
	const isLocal = 0x80
	s.Flags |= isLocal
	listed := describeRootSignature(s)
	for i, offset := range s.RecordOffsets() {
		listed.Parameters[i].Offset = &offset
	}
	return listed
}

func describeRootSignature(s *rootsig.Signature) *report.RootSignature {
	listed := &report.RootSignature{
		Version: "1." + strconv.Itoa(int(s.Version-rootsig.Version10)), Flags: flagNames(s.Flags, dxil.RootFlagNames),
		Parameters: make([]report.RootParameter, len(s.Parameters)),
	}
	for i, p := range s.Parameters {
		listed.Parameters[i] = describeParameter(p)
	}
	for i := range s.Samplers {
		listed.StaticSamplers = append(listed.StaticSamplers, s.Samplers[i].Reflect())
	}
	return listed
}

var parameterTypes = [...]string{
	rootsig.Table: "table", rootsig.Constants: "constants", rootsig.RootCBV: "cbv", rootsig.RootSRV: "srv", rootsig.RootUAV: "uav",
}

func describeParameter(p rootsig.Parameter) report.RootParameter {
	listed := report.RootParameter{
		Type: parameterTypes[p.Type], Visibility: rootsig.VisibilityName(p.Visibility),
		Size: 4 * int(p.Words), Ranges: make([]report.RootRange, len(p.Ranges)),
	}
	for i, r := range p.Ranges {
		listed.Ranges[i] = report.RootRange{
			Class: r.Class.String(), Space: int(r.Space), Register: int(r.First), Count: r.Length(),
			Flags: flagNames(r.Flags, dxil.RangeFlagNames),
		}
		if p.Type == rootsig.Table {
			listed.Ranges[i].TableOffset = new(r.Start())
		}
	}
	return listed
}

func addLayout(listed *report.RootSignature, s *rootsig.Signature, target shader.RootLayout) {
	layout := s.Layout(target)
	for i, p := range s.Parameters {
		if p.Type == rootsig.Constants && target == shader.RootLayoutForVulkan {
			listed.Parameters[i].Offset = &layout.PushOffsets[i]
			continue
		}
		for j, place := range layout.Ranges[i] {
			r := &listed.Parameters[i].Ranges[j]
			r.Slot, r.Stride, r.IsArray = &place.Slot, place.Stride, place.IsArray
		}
	}
	for i := range s.Samplers {
		listed.StaticSamplers[i].Slot = new(s.SamplerSlot(i))
	}
}

func flagNames(flags uint32, names string) (set []string) {
	if flags == 0 {
		return nil
	}
	for bit, name := range strings.Fields(names) {
		if flags>>bit&1 != 0 && name != "-" {
			set = append(set, name)
		}
	}
	return set
}
