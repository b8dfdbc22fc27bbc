package directx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// hasOperations reports whether dxil-op-lower has run on the module, perhaps in an earlier call.
func hasOperations(m *ir.Module) bool {
	return m.Triple == shader.FinishedTriple || !shader.Of(m).Rules.InterfaceIsDeclared &&
		slices.ContainsFunc(m.Functions(), func(f *ir.Function) bool { return strings.HasPrefix(f.Name, "dx.op.") && f.HasUses() })
}

// resume reads the description back from the metadata of a module that was printed after dxil-op-lower.
func resume(m *ir.Module) description {
	s := description{Shader: *dxil.ReadShader(m), rootSignatures: rootsig.Read(m), isKept: true, isLowered: true}
	s.requested = s.Flags & (dxil.AllResourcesBound | dxil.DisableOptimizations | dxil.EarlyDepthStencil)
	s.mayAlias = dxil.ModuleFlag(m, "dx.resmayalias")
	s.CheckStage()
	s.checkEntries(m)
	s.Check()
	s.readTexelTypes(m)
	s.readRootSignature(m)
	if s.Stage == shader.Library && m.Triple == shader.FinishedTriple {
		s.readSymbols()
	}
	for _, r := range s.Resources {
		if s.Symbols == nil {
			r.Symbol = nil
		}
	}
	for _, f := range m.Definitions() {
		entry := s.EntryOf(f)
		for v := range f.Instructions() {
			if dxil.IsCall(v) {
				s.checkOperation(v, entry)
			}
		}
	}
	s.findSites(m)
	s.intended = make([]*dxil.Op, m.NumConstants())
	for _, entry := range s.Entries {
		traceInputs(entry)
	}
	return s
}

// findSites gives each resource a place for errors: the first call that makes its handle, or else the first function.
func (s *description) findSites(m *ir.Module) {
	fallback := new(ir.Value)
	defined := m.Definitions()
	if len(defined) > 0 {
		fallback = &defined[0].Value
	}
	for _, f := range defined {
		for v := range f.Instructions() {
			op := dxil.Called(v)
			if op == nil || !op.MakesHandle() {
				continue
			}
			r := s.ResourceOf(v)
			if r != nil && r.Site == nil {
				r.Site = v
			}
		}
	}
	for _, r := range s.Resources {
		r.Site = cmp.Or(r.Site, fallback)
	}
}

func (s *description) checkEntries(m *ir.Module) {
	isLibrary := s.Stage == shader.Library
	switch {
	case m.Named("dx.entryPoints") == nil || len(s.Entries) == 0 && !isLibrary:
		diag.Failf(diag.Pos{}, "the module has DXIL operations but no !dx.entryPoints, so its bindings are gone; "+
			"run dxil-translate-metadata before dxil-op-lower")
	case s.Model > dxil.NewestModel:
		diag.Failf(diag.Pos{}, "shader model %s is not supported; the models are 6.0 to %s", s.Model, dxil.NewestModel)
	case s.Flags.Unknown() != 0:
		diag.Failf(diag.Pos{}, "the shader flags %#x ask for a feature that cannot be written to a container", uint64(s.Flags.Unknown()))
	case isLibrary && m.Named("dx.typeAnnotations") != nil:
		diag.Failf(diag.Pos{}, "this is the text of a library from DXC, whose runtime data cannot be written; assemble it with dxa")
	case !isLibrary:
		s.soleEntry()
	}
	for _, entry := range s.Entries {
		if !shader.Common.Has(entry.Stage) {
			ir.Failf(&entry.Function.Value, "only a %s shader can go on from its DXIL operations", shader.Common.Join("or"))
		}
	}
}

func (s *description) readSymbols() {
	s.Symbols = map[*ir.Value]*dxil.Resource{}
	for _, r := range s.Resources {
		if r.Symbol == nil {
			diag.Failf(diag.Pos{}, "the resource %q of a library needs a variable in !dx.resources", r.Name)
		}
		s.Symbols[&r.Symbol.Value] = r
	}
}

// checkOperation refuses the calls that the pipeline would not have made, since later passes trust them.
// entry is nil in a library's other functions.
func (s *description) checkOperation(call *ir.Value, entry *dxil.Entry) {
	op := dxil.Called(call)
	if op == nil {
		ir.Failf(call, "this DXIL operation is not supported")
	}
	_, fits := op.Accepts(call.CalledFunction().ElemType)
	if op.Code == dxil.CreateHandleForLib {
		fits = call.NumArgs() == op.NumArgs() && op.Arg(call, operand.Symbol).Op == ir.OpLoad
	}
	if !fits || call.NumArgs() != op.NumArgs() {
		ir.Failf(call, "this call does not have the type of the DXIL operation %s", op.Name)
	}
	isCreation := op.Has(operand.Register)
	name := call.CalledFunction().Name
	switch {
	case op.Code == dxil.CreateHandleForLib || isCreation && s.Stage == shader.Library:
		if s.ResourceOf(call) == nil {
			ir.Failf(call, "this handle names no resource of !dx.resources")
		}
	case name == "dx.op.createHandle" && !isCreation, name == "dx.op.createHandleFromBinding" && !isCreation:
		ir.Failf(call, "@%s cannot be the DXIL operation %s", name, op.Name)
	case op.Code != dxil.LoadInput && op.Code != dxil.StoreOutput:
	case entry == nil:
		ir.Failf(call, "only an entry point has a signature for %s", op.Name)
	case op.Code == dxil.LoadInput:
		checkElement(call, op, entry.Inputs)
	default:
		checkElement(call, op, entry.Outputs)
	}
}

func checkElement(call *ir.Value, op *dxil.Op, signature dxil.Signature) {
	id := op.Arg(call, operand.Element)
	exists := isBelow(id, len(signature))
	if exists {
		e := signature[id.Bits]
		exists = isBelow(op.Arg(call, operand.Row), e.Rows) && isBelow(op.Arg(call, operand.Column), e.Columns)
	}
	if !exists {
		ir.Failf(call, "%s needs a constant element, row and column that the signature has", op.Name)
	}
}

// Resumed is the pipeline for the text of finished DXIL, which lacks only its container.
var Resumed = pass.Target{
	Name:    "dxil",
	Input:   "dxil",
	Matches: func(m *ir.Module) bool { return m.Triple == shader.FinishedTriple },
	Passes:  []string{"strip-hints", "dce", "globaldce", "dxil-check"},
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
		} else if r.DeclaredElement() != nil {
			texel = r.DeclaredElement()
		}
		if texel.Scalar().Bits > 0 && texel.Lanes() <= 4 {
			r.Type.Elem, r.Lanes = texel, texel.Lanes()
		}
	}
}
