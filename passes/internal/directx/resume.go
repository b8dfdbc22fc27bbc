package directx

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/directx/rootsig"
)

// hasOperations reports whether dxil-op-lower has run on the module, perhaps in an earlier call.
func hasOperations(m *ir.Module) bool {
	return m.Triple == shader.FinishedTriple ||
		slices.ContainsFunc(m.Functions(), func(f *ir.Function) bool { return strings.HasPrefix(f.Name, "dx.op.") && f.HasUses() })
}

// resume reads the description back from the metadata of a module that was printed after dxil-op-lower.
func resume(m *ir.Module) description {
	s := description{Shader: *dxil.ReadShader(m), rootSignatures: rootsig.Read(m), isKept: true, isLowered: true}
	switch {
	case len(s.Entries) == 0:
		diag.Failf(diag.Pos{}, "the module has DXIL operations but no !dx.entryPoints, so its bindings are gone; run dxil-translate-metadata before dxil-op-lower")
	case s.Stage != shader.Compute && s.Stage != shader.Vertex && s.Stage != shader.Pixel || len(s.Entries) > 1 || s.Model > dxil.NewestModel:
		diag.Failf(diag.Pos{}, "a library, or a shader of another stage than compute, vertex or pixel, cannot go on from its DXIL operations")
	}
	s.Check()
	s.readTexelTypes(m)
	// Errors about a resource need a place, and its binding call is gone.
	for _, r := range s.Resources {
		r.Site = &s.Entries[0].Function.Value
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if dxil.IsCall(v) {
				checkOperation(v, s.Entries[0])
			}
		}
	}
	s.intended = make([]*dxil.Op, m.NumConstants())
	traceInputs(s.Entries[0])
	return s
}

// checkOperation refuses the calls that dxil-op-lower would not have made, since later passes trust them.
func checkOperation(call *ir.Value, entry *dxil.Entry) {
	op := dxil.Called(call)
	if op == nil {
		ir.Failf(call, "this DXIL operation is not supported")
	}
	if _, fits := op.Accepts(call.CalledFunction().ElemType); !fits || call.NumArgs() != len(op.Shape) {
		ir.Failf(call, "this call does not have the type of the DXIL operation %s", op.Name)
	}
	signature := entry.Inputs
	if op.Code == dxil.StoreOutput {
		signature = entry.Outputs
	} else if op.Code != dxil.LoadInput {
		return
	}
	isBelow := func(i, end int) bool { return call.Operand(i).Op == ir.OpInt && call.Operand(i).Bits < uint64(end) }
	if !isBelow(1, len(signature)) || !isBelow(2, signature[call.Operand(1).Bits].Rows) || !isBelow(3, signature[call.Operand(1).Bits].Columns) {
		ir.Failf(call, "%s needs a constant element, row and column that the signature has", op.Name)
	}
}

// Resumed is the pipeline for the text of finished DXIL, which lacks only its container.
var Resumed = pass.Target{
	Name:    "dxil",
	Matches: func(m *ir.Module) bool { return m.Triple == shader.FinishedTriple },
	Passes:  []string{"dxil-check"},
	Format:  "dxil",
	Finish:  Target.Finish,
	Write:   writeContainer,
}

// texelTypes names the metadata that has a value of each typed resource's texel. Finished DXIL has that type behind a pointer.
const texelTypes = "gpulower.texels"

func (s *description) writeTexelTypes(m *ir.Module) {
	var nodes []*ir.Metadata
	for _, r := range s.Resources {
		if r.IsTyped() && s.isLowered && !m.TypedPointers {
			nodes = append(nodes, m.MDTuple(m.MDValue(m.Undef(r.Type.Elem))))
		}
	}
	m.SetNamed(texelTypes, nodes...)
}

// readTexelTypes gives each typed resource the texel that it declares, where ReadShader has the channels that a device sees.
func (s *description) readTexelTypes(m *ir.Module) {
	nodes := m.Named(texelTypes)
	for _, r := range s.Resources {
		if !r.IsTyped() {
			continue
		}
		texel := r.Type.Elem
		if len(nodes) > 0 && nodes[0].At(0).Value() != nil {
			texel, nodes = nodes[0].At(0).Value().Type, nodes[1:]
		} else if r.Declared != nil && r.Declared.Kind == ir.StructKind && len(r.Declared.Fields) > 0 {
			texel = r.Declared.Fields[0]
		}
		if texel.Scalar().Bits > 0 && texel.Lanes() <= 4 {
			r.Type.Elem, r.Lanes = texel, texel.Lanes()
		}
	}
}
