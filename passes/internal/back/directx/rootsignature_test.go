package directx_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// rootSignature attaches elements, given as the insides of their nodes, to @main.
func rootSignature(version int, elements ...string) string {
	return fmt.Sprintf("!dx.rootsignatures = !{!0}\n!0 = !{ptr @main, !{!{%s}}, i32 %d}", strings.Join(elements, "}, !{"), version)
}

func element(name string, fields ...int) string {
	text := "!" + strconv.Quote(name)
	for _, n := range fields {
		text += ", i32 " + strconv.Itoa(n)
	}
	return text
}

func table(visibility int, ranges ...string) string {
	return element("DescriptorTable", visibility) + ", !{" + strings.Join(ranges, "}, !{") + "}"
}

const staticSampler = `!"StaticSampler", i32 85, i32 1, i32 3, i32 1, float 0.5, i32 8, i32 4, i32 2, ` +
	`float 0.0, float 3.0, i32 1, i32 2, i32 5, i32 0`

func TestRootSignatureAgreesWithDXC(t *testing.T) {
	flagsOf := []string{rootsig.Version10: "", rootsig.Version11: ", flags=DATA_STATIC", rootsig.Version12: ", flags=DATA_STATIC"}
	for version, flags := range flagsOf {
		if version == 0 {
			continue
		}
		input := source{body: out + keep("%n"), top: rootSignature(version,
			element("RootFlags", 1), element("RootCBV", 0, 1, 2, 8), element("RootConstants", 1, 0, 0, 5), staticSampler,
			table(0, element("UAV", 2, 0, 0, -1, 2), element("SRV", -1, 3, 1, 7, 8)), table(5, element("Sampler", 1, 0, 0, -1, 0)),
			element("RootSRV", 0, 4, 0, 4))}.String()
		wantContains(t, lower(t, input, passes.Options{Passes: []string{"print<dxil-root-signature>"}}).IR,
			";   - SRV t3 and up, space1, flags 0x8, offset 7\n", "mipLODBias=0.5", "Num 32 Bit Values: 5")
		ours := compile(t, input, nil).Binary
		wantResumes(t, input)
		t.Run(strconv.Itoa(version), func(t *testing.T) {
			theirs := compileHLSL(t, `RWStructuredBuffer<uint> A;
[RootSignature("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b1, space=2`+flags+`),"
"RootConstants(num32BitConstants=5, b0, visibility=SHADER_VISIBILITY_VERTEX),"
"StaticSampler(s1, space=2, addressV=TEXTURE_ADDRESS_CLAMP, mipLODBias=0.5, maxAnisotropy=8, maxLOD=3, visibility=SHADER_VISIBILITY_PIXEL),"
"DescriptorTable(UAV(u0, numDescriptors=2), SRV(t3, space=1, numDescriptors=unbounded, offset=7`+flags+`)),"
"DescriptorTable(Sampler(s0), visibility=SHADER_VISIBILITY_PIXEL), SRV(t4)")]
[numthreads(4,1,1)] void main() { A[1] = A[0]; }`, "-T", "cs_6_5", "-force-rootsig-ver", "rootsig_1_"+strconv.Itoa(min(version-1, 1)))
			for what, how := range differences(ours, theirs) {
				t.Error(what, how)
			}
		})
	}
}

func TestRootSignatureOfAContainerIsPrinted(t *testing.T) {
	printing := passes.Options{Passes: []string{"print<dxil-root-signature>"}}
	for _, version := range []int{rootsig.Version10, rootsig.Version11} {
		// Version 1.0 has no flags.
		dataStatic := 8 * (version - rootsig.Version10)
		input := source{body: out + keep("%n"), top: rootSignature(version,
			element("RootFlags", 1), element("RootCBV", 0, 1, 2, dataStatic), element("RootConstants", 1, 0, 0, 5), staticSampler,
			table(0, element("UAV", 2, 0, 0, -1, 0), element("SRV", -1, 3, 1, 7, dataStatic)), element("RootSRV", 5, 4, 0, 0))}.String()
		want, _, _ := strings.Cut(lower(t, input, printing).IR, "target ")
		wantContains(t, want, "NumParameters: 4", "NumStaticSamplers: 1")
		file, text := string(compile(t, input, nil).Binary), lower(t, input, passes.Options{}).IR
		wantContains(t, lower(t, file, printing).IR, want)
		wantContains(t, lower(t, file, passes.Options{}).IR, want)
		wantContains(t, lower(t, text, printing).IR, want)
	}
}

func TestDamagedRootSignaturesAreNotTrusted(t *testing.T) {
	input := source{body: out + keep("%n"), top: rootSignature(rootsig.Version11,
		table(0, element("UAV", 2, 0, 0, -1, 0)), element("RootSRV", 0, 4, 0, 0), staticSampler)}.String()
	part := partOf(compile(t, input, nil).Binary, "RTS0")
	for at := range part {
		_, ok := rootsig.Parse(part[:at])
		if ok {
			t.Errorf("the first %d bytes are taken for a whole", at)
		}
		damaged := slices.Clone(part)
		damaged[at] = 0xFF
		signature, ok := rootsig.Parse(damaged)
		if ok && signature.String() == "" {
			t.Errorf("damage at %d prints nothing", at)
		}
	}
}

func TestBadRootSignatures(t *testing.T) {
	uav := element("RootUAV", 0, 0, 0, 2)
	for want, elements := range map[string][]string{
		"that the compute stage sees covers A (u0)": {element("RootUAV", 5, 0, 0, 2)},
		"covers A (u0)":                                 {element("RootSRV", 0, 0, 0, 0), element("RootUAV", 0, 1, 0, 0)},
		"A (u0) has a format or a counter":              {uav},
		"u0-u3 in parameter 1 overlaps u0 in param":     {uav, table(1, element("UAV", 4, 0, 0, -1, 0))},
		"s1, space2 in static sampler 1 overlaps":       {staticSampler, staticSampler},
		"mixes samplers":                                {table(0, element("UAV", 1, 0, 0, -1, 0), element("Sampler", 1, 0, 0, -1, 0))},
		"after an unbounded one needs an offset":        {table(0, element("UAV", -1, 0, 0, -1, 0), element("SRV", 1, 0, 0, -1, 0))},
		"has an empty range":                            {table(0, element("UAV", 0, 0, 0, -1, 0))},
		"cannot have the flags 0x9":                     {table(0, element("UAV", 1, 0, 0, -1, 9))},
		"cannot have the flags 0x6":                     {element("RootUAV", 0, 0, 0, 6)},
		"reserved space":                                {element("RootUAV", 0, 0, -1, 0)},
		"unknown visibility 8":                          {element("RootUAV", 8, 0, 0, 0)},
		"unknown root flags":                            {element("RootFlags", 1<<12)},
		"cannot have maxAnisotropy=17":                  {strings.Replace(staticSampler, "i32 8,", "i32 17,", 1)},
		"cannot have filter=2":                          {strings.Replace(staticSampler, "i32 85", "i32 2", 1)},
		"field 5 of StaticSampler must be a constant f": {strings.Replace(staticSampler, "float 0.5", "i32 0", 1)},
		"RootUAV has 1 fields, not 4":                   {element("RootUAV", 0)},
		`"Root" is not a kind of element`:               {element("Root")},
		`"Tex" is not a kind of descriptor range`:       {table(0, element("Tex"))},
	} {
		input := source{top: rootSignature(rootsig.Version11, elements...), body: out + "%c = call i32 @res.updatecounter($RW %out, i8 1)"}
		wantError(t, input.String(), passes.Options{}, want)
	}
	denied := source{target: "6.0-pixel", top: rootSignature(rootsig.Version11, element("RootFlags", 0x20), uav), body: out + keep("%n")}
	wantError(t, denied.String(), passes.Options{}, "uses A (u0), but the root signature denies access to the pixel stage")
}
