// Package hlsl compiles HLSL to LLVM IR, with DXC's meaning. Each phase has a package: preprocess, syntax, check and emit.
package hlsl

import (
	"io/fs"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/check"
	"github.com/gpulower/gpulower/internal/hlsl/emit"
	"github.com/gpulower/gpulower/internal/hlsl/preprocess"
	"github.com/gpulower/gpulower/internal/hlsl/prune"
	"github.com/gpulower/gpulower/internal/hlsl/rootsignature"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// Compilation is one run over a source. Its methods stop with source.ErrLogged if the Log has errors.
type Compilation struct {
	Log source.Log
	// Included lists the files that were read for an #include.
	Included []string
	// Serialize returns the root signature that a module describes, as an RTS0 part. A library may have several.
	Serialize func(*ir.Module) string

	name, text string
	options    report.HLSLOptions
	settings
	meter    *limit.Meter
	names    *token.Names
	isLinked bool
	// uniforms are those of the program that was compiled.
	uniforms []*tree.Variable
}

// New checks the options. The source's name is where its includes are looked for first.
func New(name, text string, options report.HLSLOptions, meter *limit.Meter) *Compilation {
	return &Compilation{name: name, text: text, options: options, settings: settle(options), meter: meter, names: token.NewNames()}
}

// Preprocess returns the source with its directives followed and its macros expanded.
func (c *Compilation) Preprocess() string {
	tokens, _ := c.preprocess()
	c.Log.StopIfFailed()
	text := preprocess.Print(tokens, &c.Log.Map)
	c.meter.CheckOutput(len(text))
	return text
}

func (c *Compilation) preprocess() ([]token.Token, *preprocess.Preprocessor) {
	p := preprocess.New(preprocess.Config{
		Defines: c.defines(), IncludeDirs: c.options.IncludeDirs, Open: c.open, Names: c.names, Log: &c.Log, Meter: c.meter,
	})
	defer func() { c.Included = p.Included }()
	return p.Run(c.name, c.text), p
}

// open looks among the files that were given before it asks the caller.
func (c *Compilation) open(name string) (string, error) {
	text, isGiven := c.files[name]
	if isGiven {
		return text, nil
	}
	if c.options.Include == nil {
		return "", fs.ErrNotExist
	}
	data, err := c.options.Include(name)
	return string(data), err
}

// Attributes says which of [[vk::...]] count.
type Attributes uint8

// With AllButPushConstants, the root signature decides what becomes push constants.
const (
	IgnoreVulkan Attributes = iota
	AllButPushConstants
	AllVulkan
)

// Compile fills an empty module.
func (c *Compilation) Compile(m *ir.Module, attributes Attributes) {
	program, p := c.analyze(attributes)
	if c.profile == "" && program.Stage != shader.Library && p.WasExpanded(targetStage) {
		// The source depends on its stage, which is known only now.
		c.profile, c.entry, c.Log = c.profileFor(program.Stage), program.Entries[0].Name, source.Log{}
		program, p = c.analyze(attributes)
	}
	c.uniforms = program.Uniforms
	emit.Module(m, program, emit.Config{
		Model: c.model, Native16: c.options.Enable16BitTypes, Order: c.order, IsStrict: c.options.Strict, Denormals: c.denormals,
		Log: &c.Log,
	})
	if program.Entries[0].Entry.Stage.TracesRays() || len(program.Entries) > 1 {
		c.addSubobjects(m, program.Subobjects)
	} else {
		c.addRootSignature(m, program.Entries[0], p)
	}
}

func (c *Compilation) addSubobjects(m *ir.Module, declared []tree.Subobject) {
	subobjects := make([]shader.Subobject, len(declared))
	for i, s := range declared {
		subobjects[i] = s.Subobject
		if s.Kind == shader.GlobalRootSignature || s.Kind == shader.LocalRootSignature {
			rootsignature.Add(m, token.ScanAll(c.names, s.Texts[0], s.Pos), c.rootVersion, s.Pos, &c.Log)
			subobjects[i].Texts = []string{c.Serialize(m)}
			m.SetNamed(rootsignature.Key)
		}
	}
	shader.Of(m).AddSubobjects(subobjects)
}

// analyze leaves out the functions of headers that a named entry cannot reach.
// After an error it starts again with all, since a message may name any of them.
func (c *Compilation) analyze(attributes Attributes) (program *tree.Program, p *preprocess.Preprocessor) {
	tokens, p := c.preprocess()
	if c.entry != "" && len(c.Included) > 0 && !strings.HasPrefix(c.profile, shader.Library.Profile()) {
		preprocessed := c.Log
		reached := prune.Reachable(tokens, c.entry, c.names, &c.Log.Map)
		err := diag.Catch(func() { program = check.Program(c.parse(reached, attributes)) })
		if err == nil {
			return program, p
		}
		if err != source.ErrLogged {
			panic(err)
		}
		c.Log = preprocessed
	}
	return check.Program(c.parse(tokens, attributes)), p
}

func (c *Compilation) parse(tokens []token.Token, attributes Attributes) (*syntax.File, check.Config) {
	parser := syntax.New(syntax.Config{Predeclared: check.Predeclared, Names: c.names, Log: &c.Log, Meter: c.meter})
	return parser.File(tokens), check.Config{
		Version: c.version, Native16: c.options.Enable16BitTypes, Entry: c.entry, Profile: c.profile, IsLinked: c.isLinked,
		ForVulkan: attributes != IgnoreVulkan, IgnoresPushConstants: attributes == AllButPushConstants,
		Parser: parser, Names: c.names, Log: &c.Log, Meter: c.meter,
	}
}

func (c *Compilation) addRootSignature(m *ir.Module, entry *tree.Function, p *preprocess.Preprocessor) {
	name := c.options.RootSignatureDefine
	if name == "" {
		if text := entry.RootSignature; text != nil {
			rootsignature.Add(m, token.ScanAll(c.names, *text, entry.RootSignaturePos), c.rootVersion, entry.RootSignaturePos, &c.Log)
		}
		return
	}
	body := p.Expand(name)
	if len(body) == 0 {
		c.Log.Fatalf(0, "there is no macro '%s' with the root signature", name)
	}
	var text strings.Builder
	for _, t := range body {
		if t.Kind == token.String {
			text.WriteString(token.Unquote(t))
		} else {
			text.WriteString(t.Text() + " ")
		}
	}
	rootsignature.Add(m, token.ScanAll(c.names, text.String(), body[0].Pos), c.rootVersion, body[0].Pos, &c.Log)
}
