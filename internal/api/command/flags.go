package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/passes"
)

// arguments is a command line, understood.
type arguments struct {
	run, link bool
	inputs    []string
	// folders are the inputs that stood for the files below them.
	folders                      []string
	output, outdir               string
	engine, check, signature     string
	reflect, bindings, nextStage string
	rootSignature, disassembly   string
	options                      passes.Options
	help, version, listPasses    bool
	dxc                          dxcArguments
}

// flag is one row of the help text. It takes a value for each word of its placeholder.
type flag struct {
	name, placeholder, help string
	// inRun says that "gpulower run" takes the flag too.
	inRun bool
	set   func(a *arguments, value string) error
}

func text(field func(*arguments) *string) func(*arguments, string) error {
	return func(a *arguments, value string) error {
		*field(a) = value
		return nil
	}
}

func toggle(field func(*arguments) *bool) func(*arguments, string) error {
	return func(a *arguments, value string) (err error) {
		if *field(a), err = strconv.ParseBool(value); err != nil {
			return fmt.Errorf("takes true or false, not %q", value)
		}
		return nil
	}
}

// nameList takes names between commas. A register in another space has a comma of its own, as in t0,space1.
func nameList(field func(*arguments) *[]string) func(*arguments, string) error {
	return func(a *arguments, value string) error {
		list := field(a)
		for name := range strings.SplitSeq(value, ",") {
			space, isSpace := strings.CutPrefix(strings.TrimSpace(name), "space")
			if _, err := strconv.Atoi(space); isSpace && err == nil && len(*list) > 0 {
				(*list)[len(*list)-1] += "," + name
			} else {
				*list = append(*list, name)
			}
		}
		return nil
	}
}

func choice(field func(*arguments) *string, choices ...string) func(*arguments, string) error {
	return func(a *arguments, value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("takes one of %s, not %q", strings.Join(choices, ", "), value)
		}
		*field(a) = value
		return nil
	}
}

func flags() []flag {
	return []flag{
		{"passes", "A,B<K=V>", "run these passes, not the triple's pipeline", false, setPasses},
		{"emit", "FORMAT", "ll (the default), dxil, spirv, wgsl, hlsl to preprocess, entries to list them, or json for the result object", false,
			choice(func(a *arguments) *string { return &a.options.Emit }, "ll", "dxil", "spirv", "wgsl", "json", "hlsl", "entries")},
		{"S", "", "accepted as in opt; text is the default", false, func(*arguments, string) error { return nil }},
		{"o", "OUT", "write to OUT, not to standard output", true, text(func(a *arguments) *string { return &a.output })},
		{"outdir", "DIR", "write one file for each input below DIR", false, text(func(a *arguments) *string { return &a.outdir })},
		{"reflect", "FILE", "also write the reflection as JSON; with -outdir, one object with a key for each input", false, text(func(a *arguments) *string { return &a.reflect })},
		{"disassembly", "FILE.ll", "the edited text of a DXIL container, in place of its code", false,
			text(func(a *arguments) *string { return &a.disassembly })},
		{"trace", "", "print the IR and the time after each pass to standard error", false, toggle(func(a *arguments) *bool { return &a.options.Trace })},
		{"verify-each", "", "verify after each pass", false, toggle(func(a *arguments) *bool { return &a.options.VerifyEach })},
		{"check", "JOB.json", "run the job after each pass, and name the first that changes a result", false, text(func(a *arguments) *string { return &a.check })},
		{"signature", "FILE.json|guess", "the semantics of a DirectX vertex or pixel shader, or accept a guess", false, setSignature},
		{"bindings", "FILE.json", "place the resources of SPIR-V or WGSL, by shift and map", false, text(func(a *arguments) *string { return &a.bindings })},
		{"shift", "CLASS=N,...", "add N to the registers of the class b, t, u or s", false, setShifts},
		{"root-signature", "FILE", "the text of a root signature, in place of the shader's own", false,
			text(func(a *arguments) *string { return &a.rootSignature })},
		{"root-bindings", "", "make the bindings from the root signature", false,
			toggle(func(a *arguments) *bool { return &a.options.Bindings.FromRootSignature })},
		{"push-constants", "CBUFFER", "turn this cbuffer into push constants", false, text(func(a *arguments) *string { return &a.options.PushConstants })},
		{"storage-formats", "NAME=FORMAT,...", "the formats of storage textures and typed buffers", false,
			namedTexts(func(a *arguments) *map[string]string { return &a.options.StorageFormats })},
		{"next-stage", "FILE.json", "fit a vertex shader to the pixel shader whose reflection this is", false, text(func(a *arguments) *string { return &a.nextStage })},
		{"dual-source", "", "make SV_Target1 the second source of a blend", false,
			toggle(func(a *arguments) *bool { return &a.options.DualSource })},
		{"sample-count", "N", "the samples of the render target, for a shader that asks", false, setSampleCount},
		{"sample-positions", "X:Y,...", "their positions, in pixels from the centre", false, setSamplePositions},
		{"stream-output", "[STREAM:]SEMANTIC,...", "capture these outputs in a buffer; give it once for each buffer", false, addStreamOutput},
		{"local-root-signature", "NAME=TEXT", "the local root signature of a shader or hit group, or with * of all others", false,
			setLocalRootSignature},
		{"accept", "NAME,...", "accept these differences from Direct3D, such as earlyDepth", false,
			nameList(func(a *arguments) *[]string { return &a.options.Accept })},
		{"vulkan-version", "VERSION", "the oldest Vulkan that must take the SPIR-V, from 1.1", false,
			text(func(a *arguments) *string { return &a.options.VulkanVersion })},
		{"source-map", "", "give SPIR-V the lines of the HLSL, or write the source map of WGSL to OUT.map", false,
			toggle(func(a *arguments) *bool { return &a.options.SourceMap })},
		{"half-as-float", "", "in WGSL, compute half in f32", false, toggle(func(a *arguments) *bool { return &a.options.WGSL.HalfAsFloat })},
		{"split-storage-textures", "", "in WGSL, read a storage texture that is also written through a second binding", false, toggle(func(a *arguments) *bool { return &a.options.WGSL.SplitStorageTextures })},
		{"unchecked-bounds", "", "in WGSL, leave out the checks for accesses past the end of a resource", false, toggle(func(a *arguments) *bool { return &a.options.WGSL.UncheckedBounds })},
		{"draw-bases", "", "in WGSL, take a draw's first vertex and instance from the cbuffer DrawBases", false,
			toggle(func(a *arguments) *bool { return &a.options.WGSL.DrawBases })},
		{"sample-types", "NAME=TYPE,...", "in WGSL, what is bound at textures: float, unfilterable-float or depth", false,
			namedTexts(func(a *arguments) *map[string]string { return &a.options.WGSL.SampleTypes })},
		{"non-filtering-samplers", "NAME,...", "in WGSL, the samplers whose filters are all nearest", false,
			nameList(func(a *arguments) *[]string { return &a.options.WGSL.NonFilteringSamplers })},
		{"array-lengths", "NAME=N,...", "in WGSL, how many elements of resource arrays are in use", false, setArrayLengths},
		{"lod-ranges", "NAME=MIN:MAX,...", "in WGSL, the levels to which samplers are clamped", false, setLODRanges},
		{"limits", "NAME=N,...", "set " + strings.Join(limitNames(), ", "), true, setLimits},
		{"engine", "ENGINE", "native, or wasm for the sandboxed module", true, choice(func(a *arguments) *string { return &a.engine }, "native", "wasm")},
		{"list-passes", "", "list the passes and pipelines", false, toggle(func(a *arguments) *bool { return &a.listPasses })},
		{"version", "", "print the version", true, toggle(func(a *arguments) *bool { return &a.version })},
		{"help", "", "print this text", true, toggle(func(a *arguments) *bool { return &a.help })},
	}
}

// flagUse is a flag, and the value that stood in the same word.
type flagUse struct {
	flag
	value    string
	hasValue bool
}

// parse reads flags as opt does: anywhere, with one dash or two, the value after "=" or in the next word. It takes DXC's spellings too.
func parse(words []string, system System) (*arguments, error) {
	a, known := new(arguments), flags()
	lowerOnly := ""
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "--":
			a.inputs, words = append(a.inputs, words...), nil
		case (word == "run" || word == "link") && !a.run && !a.link && a.inputs == nil:
			a.run, a.link = word == "run", word == "link"
		case word == "batch" && a.inputs == nil && system.Kind(word) == Missing:
			return nil, errors.New("batch must come first: gpulower batch LIST [flags]")
		case word == "-" || !strings.HasPrefix(word, "-") && !isSlashFlag(word, system):
			a.inputs = append(a.inputs, word)
		default:
			use, err := findFlag(known, strings.TrimPrefix(word[1:], "-"))
			if err != nil {
				return nil, err
			}
			words, err = use.apply(a, words)
			if err != nil {
				return nil, fmt.Errorf("-%s %w", use.name, err)
			}
			if !use.inRun {
				lowerOnly = use.name
			}
		}
	}
	if a.help || a.version || a.listPasses {
		return a, nil
	}
	if a.run && lowerOnly != "" {
		return nil, fmt.Errorf("run does not take -%s", lowerOnly)
	}
	a.dropStrayWords(system)
	if err := a.applyDXCFlags(); err != nil {
		return nil, err
	}
	return a, a.checkFiles()
}

// apply takes the values that the flag still lacks from the words behind it, and returns the others.
func (use flagUse) apply(a *arguments, words []string) ([]string, error) {
	var values []string
	wanted := len(strings.Fields(use.placeholder))
	if use.hasValue {
		values = []string{use.value}
	} else if wanted == 0 {
		values = []string{"true"}
	}
	for len(values) < wanted && len(words) > 0 {
		values, words = append(values, words[0]), words[1:]
	}
	if len(values) == 0 || values[0] == "" {
		return nil, errors.New("needs a value")
	}
	return words, use.set(a, strings.Join(values, " "))
}

// isSlashFlag tells DXC's /Iinc from a path. It goes by the top folder, so that a typo in /Data/a.hlsl defines no macro.
func isSlashFlag(word string, system System) bool {
	name, hasSlash := strings.CutPrefix(word, "/")
	if !hasSlash {
		return false
	}
	top, _, _ := strings.Cut(name, "/")
	_, isFlag := findDXCFlag(name)
	return isFlag && system.Kind("/"+top) == Missing
}

// findFlag takes a word without its dashes.
func findFlag(known []flag, word string) (flagUse, error) {
	name, value, hasValue := strings.Cut(word, "=")
	for _, f := range known {
		if f.name == name || f.name == "help" && name == "h" {
			return flagUse{f, value, hasValue}, nil
		}
	}
	if use, ok := findDXCFlag(word); ok {
		return use, nil
	}
	if slices.ContainsFunc(passes.List(), func(p passes.Info) bool { return p.Name == name }) {
		return flagUse{}, fmt.Errorf("unknown flag -%s; to run that pass, write -passes=%[1]s", name)
	}
	var names []string
	for _, f := range slices.Concat(known, dxcFlags()) {
		if len(f.name) > 1 {
			names = append(names, "-"+f.name)
		}
	}
	return flagUse{}, fmt.Errorf("unknown flag -%s%s", name, diag.Suggest("-"+name, names))
}

func (a *arguments) filesToRead() []string {
	files := append([]string{a.check, a.signature, a.bindings, a.nextStage, a.rootSignature, a.disassembly}, a.inputs...)
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

func (a *arguments) checkFiles() error {
	if !a.run && a.inputs == nil {
		a.inputs = []string{stdio}
	}
	read := a.filesToRead()
	fromStdin := slices.Index(read, stdio)
	switch {
	case a.run && len(a.inputs) != 2:
		return errors.New("run takes a shader and a job: gpulower run SHADER JOB.json")
	case fromStdin >= 0 && slices.Contains(read[fromStdin+1:], stdio):
		return errors.New("only one file can come from standard input")
	case a.reflect != "" && (a.reflect == cmp.Or(a.output, stdio) && a.outdir == "" || slices.Contains(a.inputs, a.reflect) && a.reflect != stdio):
		return errors.New("-reflect needs a file of its own")
	case a.outdir != "" && a.output != "":
		return errors.New("give -o or -outdir, not both")
	case a.link:
	case a.outdir != "" && slices.Contains(a.inputs, stdio):
		return errors.New("-outdir needs input files to name its outputs after")
	case !a.run && len(a.inputs) > 1 && a.outdir == "":
		return errors.New("several inputs need -outdir=DIR")
	}
	return nil
}
