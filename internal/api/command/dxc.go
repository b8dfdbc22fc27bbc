package command

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// dxcArguments are those of DXC's flags whose meaning depends on the others.
type dxcArguments struct {
	objectFile, preprocessedFile string
	targetEnvironment            string
	preprocess, columnMajor      bool
	noWarnings, waivesAWarning   bool
	shifts                       []dxcShift
}

// dxcFlags are the flags of DXC that have an effect here.
func dxcFlags() []flag {
	return []flag{
		{"T", "PROFILE", "the stage and shader model, such as ps_6_0", true,
			text(func(a *arguments) *string { return &a.options.HLSL.Profile })},
		{"E", "NAME", "the entry point", true, text(func(a *arguments) *string { return &a.options.HLSL.Entry })},
		{"D", "NAME[=TEXT]", "define a macro, by default as 1", true, addDefine},
		{"I", "DIR", "also look for includes in DIR", true, addIncludeDir},
		{"HV", "VERSION", "the language: 2016, 2017, 2018, 2021 (the default) or 202x", true,
			text(func(a *arguments) *string { return &a.options.HLSL.Version })},
		{"enable-16bit-types", "", "give half and the minimum precisions 16 bits", true,
			toggle(func(a *arguments) *bool { return &a.options.HLSL.Enable16BitTypes })},
		{"Zpr", "", "store matrices by rows", true, toggle(func(a *arguments) *bool { return &a.options.HLSL.RowMajor })},
		{"Zpc", "", "store matrices by columns, the default", true, toggle(func(a *arguments) *bool { return &a.dxc.columnMajor })},
		{"Gis", "", "make all arithmetic precise", true, toggle(func(a *arguments) *bool { return &a.options.HLSL.Strict })},
		{"denorm", "MODE", "any, preserve or ftz", true, text(func(a *arguments) *string { return &a.options.HLSL.Denorm })},
		{"rootsig-define", "MACRO", "take the root signature from this macro", true,
			text(func(a *arguments) *string { return &a.options.HLSL.RootSignatureDefine })},
		{"force-rootsig-ver", "VERSION", "rootsig_1_0, or rootsig_1_1 (the default)", true, setRootSignatureVersion},
		{"spirv", "", "make -Fo write SPIR-V, and honour [[vk::...]] in IR that is printed or run", true,
			toggle(func(a *arguments) *bool { return &a.options.HLSL.Vulkan })},
		{"Fo", "OUT", "as -o, but the default format is dxil", false, text(func(a *arguments) *string { return &a.dxc.objectFile })},
		{"P", "", "only preprocess, into IN with the extension .i", false, toggle(func(a *arguments) *bool { return &a.dxc.preprocess })},
		{"Fi", "OUT", "the file that -P writes", false, text(func(a *arguments) *string { return &a.dxc.preprocessedFile })},
		{"Po", "OUT", "as -P -Fi OUT", false, preprocessInto},
		{"WX", "", "make warnings errors", true, toggle(func(a *arguments) *bool { return &a.options.HLSL.WarningsAreErrors })},
		{"no-warnings", "", "print no warnings", true, toggle(func(a *arguments) *bool { return &a.dxc.noWarnings })},
		{"fspv-target-env", "ENV", "as -vulkan-version, such as vulkan1.1", true,
			text(func(a *arguments) *string { return &a.dxc.targetEnvironment })},
		{"fvk-b-shift", "N SPACE|all", "add N to the b registers", false, addDXCShift("b")},
		{"fvk-t-shift", "N SPACE|all", "add N to the t registers", false, addDXCShift("t")},
		{"fvk-u-shift", "N SPACE|all", "add N to the u registers", false, addDXCShift("u")},
		{"fvk-s-shift", "N SPACE|all", "add N to the s registers", false, addDXCShift("s")},
	}
}

// In these lists, a final * stands for any text.
const (
	// idleFlags tune DXC's optimizer, debug info or listings, or ask for what we always do.
	idleFlags = `O0 O1 O2 O3 Od Oconfig=* Zi Zs Zss Zsb Q* nologo Vd Ges Gfa Gfp Cc Lx Ni No H Vi v verbose
		all-resources-bound all_resources_bound res-may-alias res_may_alias pack-prefix-stable pack_prefix_stable
		enable-lifetime-markers disable-lifetime-markers enable-payload-qualifiers disable-payload-qualifiers
		ffinite-math-only fno-finite-math-only fdiagnostics-* fno-diagnostics-* fdisable-loc-tracking fnew-inlining-behavior
		fspv-extension=* fspv-debug=* fspv-reflect fspv-reduce-load-size fspv-use-emulated-heap
		fvk-use-dx-layout fvk-use-dx-position-w fvk-auto-shift-bindings fvk-support-nonzero-base-instance fvk-support-nonzero-base-vertex`
	idleFlagsWithValue = `validator-version Vn`
)

// refusedFlags are looked at last, so a * there stands for what no other list has.
var refusedFlags = []struct{ names, reason string }{
	{"Fre*", "-reflect=FILE writes the reflection as JSON"},
	{"Fc*", "-emit=ll writes a listing"},
	{"M MD MF*", "-reflect=FILE lists the included files"},
	{"Fd* Fe* Fh* Frs* Fsh* ftime-*", "gpulower cannot write that file"},
	{"fvk-bind-*", "-bindings=FILE.json places resources"},
	{"fvk-use-gl-layout fvk-use-scalar-layout", "buffers always have Direct3D's layout"},
	{"dumpbin extractrootsignature getprivate setprivate setrootsignature verifyrootsignature link recompile metal Odump",
		"gpulower has no such mode"},
	{`Gec flegacy-* pack-optimized pack_optimized auto-binding-space default-linkage exports export-shaders-only
		ignore-line-directives encoding fspv-* fvk-*`, "it would change the result"},
}

func isListed(list, word string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(name string) bool {
		start, isOpen := strings.CutSuffix(name, "*")
		return word == name || isOpen && strings.HasPrefix(word, start)
	})
}

// findDXCFlag takes a word without its dash or slash. As in DXC, a value may follow the name with nothing between.
func findDXCFlag(word string) (use flagUse, ok bool) {
	for _, f := range dxcFlags() {
		value, hasName := strings.CutPrefix(word, f.name)
		if hasName && (value == "" || f.placeholder != "") {
			return flagUse{f, strings.TrimPrefix(value, "="), value != ""}, true
		}
	}
	name, _, _ := strings.Cut(word, "=")
	use.flag = flag{name: name, inRun: true, set: func(*arguments, string) error { return nil }}
	switch {
	case strings.HasPrefix(word, "W"):
		use.set, use.value, use.hasValue = setWarning, word, true
		return use, true
	case isListed(idleFlags, word):
		return use, true
	case isListed(idleFlagsWithValue, word):
		use.placeholder = "VALUE"
		return use, true
	}
	for _, refused := range refusedFlags {
		if isListed(refused.names, word) {
			use.set = func(*arguments, string) error { return errors.New("of DXC is not supported: " + refused.reason) }
			return use, true
		}
	}
	return flagUse{}, false
}

func addDefine(a *arguments, definition string) error {
	name, value, hasValue := strings.Cut(definition, "=")
	if name == "" {
		return fmt.Errorf("takes NAME or NAME=TEXT, not %q", definition)
	}
	if !hasValue {
		value = "1"
	}
	if a.options.HLSL.Defines == nil {
		a.options.HLSL.Defines = map[string]string{}
	}
	a.options.HLSL.Defines[name] = value
	return nil
}

func addIncludeDir(a *arguments, folder string) error {
	a.options.HLSL.IncludeDirs = append(a.options.HLSL.IncludeDirs, folder)
	return nil
}

func setRootSignatureVersion(a *arguments, value string) error {
	version, ok := map[string]string{"rootsig_1_0": "1.0", "rootsig_1_1": "1.1"}[value]
	if !ok {
		return fmt.Errorf("takes rootsig_1_0 or rootsig_1_1, not %q", value)
	}
	a.options.HLSL.RootSignatureVersion = version
	return nil
}

func preprocessInto(a *arguments, file string) error {
	a.dxc.preprocess, a.dxc.preprocessedFile = true, file
	return nil
}

func setWarning(a *arguments, word string) error {
	a.options.HLSL.WarningsAreErrors = a.options.HLSL.WarningsAreErrors || word == "Werror"
	a.dxc.waivesAWarning = a.dxc.waivesAWarning || strings.HasPrefix(word, "Wno-")
	return nil
}

// applyDXCFlags turns what the flags say together into our own options.
func (a *arguments) applyDXCFlags() error {
	if a.options.HLSL.RowMajor && a.dxc.columnMajor {
		return errors.New("give -Zpr or -Zpc, not both")
	}
	// Our warnings have no names, so one that -Wno-... has waived could fail a build that DXC passes.
	if a.dxc.noWarnings || a.dxc.waivesAWarning {
		a.options.HLSL.WarningsAreErrors = false
	}
	if err := a.applyDXCShifts(); err != nil {
		return err
	}
	if a.dxc.preprocess {
		return a.choosePreprocessedFile()
	}
	if err := a.chooseObjectFile(); err != nil {
		return err
	}
	return a.chooseVulkanVersion()
}

// chooseVulkanVersion gives way to -vulkan-version. An environment that cannot be served is no error for the other formats.
func (a *arguments) chooseVulkanVersion() error {
	environment := a.dxc.targetEnvironment
	if environment == "" || a.options.VulkanVersion != "" {
		return nil
	}
	switch environment {
	case "vulkan1.1", "vulkan1.1spirv1.4":
		a.options.VulkanVersion = "1.1"
	case "vulkan1.2", "universal1.5":
		a.options.VulkanVersion = "1.2"
	case "vulkan1.3", "vulkan1.4":
		a.options.VulkanVersion = strings.TrimPrefix(environment, "vulkan")
	default:
		if a.options.Emit == "spirv" || a.options.Emit == "json" {
			return fmt.Errorf("-fspv-target-env takes vulkan1.1 to vulkan1.4, not %q", environment)
		}
	}
	return nil
}

func (a *arguments) chooseObjectFile() error {
	switch {
	case a.dxc.objectFile == "":
		return nil
	case a.output != "" || a.outdir != "":
		return errors.New("give only one of -Fo, -o and -outdir")
	case a.options.HLSL.Vulkan:
		a.options.Emit = cmp.Or(a.options.Emit, "spirv")
	default:
		a.options.Emit = cmp.Or(a.options.Emit, "dxil")
	}
	a.output = a.dxc.objectFile
	return nil
}

// choosePreprocessedFile leaves the file of -Fo alone, as DXC does.
func (a *arguments) choosePreprocessedFile() error {
	switch {
	case a.options.Emit != "" && a.options.Emit != "hlsl":
		return fmt.Errorf("-P only preprocesses, and cannot give -emit=%s", a.options.Emit)
	case a.dxc.preprocessedFile != "" && (a.output != "" || a.outdir != ""):
		return errors.New("give only one of -Fi, -o and -outdir")
	case len(a.inputs) > 1 && a.outdir == "":
		return errors.New("-P takes no value; name its output with -Fi OUT, or give several inputs -outdir=DIR")
	}
	a.options.Emit, a.output = "hlsl", cmp.Or(a.dxc.preprocessedFile, a.output)
	if a.output != "" || a.outdir != "" || a.inputs == nil || a.inputs[0] == stdio {
		return nil
	}
	input := a.inputs[0]
	a.output = strings.TrimSuffix(input, path.Ext(input)) + extension("hlsl")
	if a.output == input {
		return fmt.Errorf("-P would overwrite the input %s; give -Fi OUT", input)
	}
	return nil
}

// dropStrayWords serves a command line of dxc, which compiles one file and passes over any other word.
func (a *arguments) dropStrayWords(system System) {
	isStray := func(word string) bool { return word != stdio && system.Kind(word) == Missing }
	if a.options.HLSL.Profile == "" || a.run || a.link || a.outdir != "" || len(a.inputs) < 2 {
		return
	}
	files := slices.DeleteFunc(slices.Clone(a.inputs), isStray)
	if len(files) != 1 {
		return
	}
	stray := slices.DeleteFunc(a.inputs, func(word string) bool { return word == files[0] })
	system.Log(fmt.Sprintf("gpulower: warning: these are neither flags nor files, and are ignored: %q\n", stray))
	a.inputs = files
}
