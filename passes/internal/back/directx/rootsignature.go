package directx

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// serializeRootSignature replaces clang's description of root signatures, which DXIL may not hold.
func (s *description) serializeRootSignature(c *pass.Context) {
	m := c.Module
	m.SetNamed(rootsig.DescribedKey)
	if s.Stage == shader.Library {
		return
	}
	entry := s.soleEntry()
	signature := s.rootSignature(entry)
	if signature == nil {
		return
	}
	if signature.WrittenVersion() == rootsig.Version12 {
		c.Warnf(&entry.Function.Value, "the flags of a static sampler need root signature 1.2, which Microsoft's validator does not read")
	}
	s.rootSignaturePart = signature.Bytes()
	m.SetNamed(rootsig.SerializedKey, m.MDTuple(m.MDValue(m.ConstString(string(s.rootSignaturePart)))))
}

func (s *description) readRootSignature(m *ir.Module) {
	if fromContainer := shader.Of(m).RootSignature; fromContainer != "" {
		s.rootSignaturePart = []byte(fromContainer)
	}
	for _, node := range m.Named(rootsig.SerializedKey) {
		if bytes := node.At(0).Value(); bytes != nil && bytes.Op == ir.OpString {
			s.rootSignaturePart = []byte(bytes.Bytes())
		}
		if _, ok := rootsig.ReadSamplers(s.rootSignaturePart); !ok {
			diag.Failf(diag.Pos{}, "!%s must hold the bytes of a root signature", rootsig.SerializedKey)
		}
	}
}
