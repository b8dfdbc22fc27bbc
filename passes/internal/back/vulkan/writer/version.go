package writer

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/pass"
)

// Versions are those that a module is written for.
type Versions struct {
	// Vulkan is the oldest that must take the module, such as "1.1". Such strings compare as their versions do.
	Vulkan string
	SPIRV  spirv.Version
}

// NewestSPIRV returns the newest that a version of Vulkan takes, or 0 if that version cannot be served.
func NewestSPIRV(vulkan string) spirv.Version {
	switch vulkan {
	case "1.1":
		return spirv.V13
	case "1.2":
		return spirv.V15
	case "1.3", "1.4":
		return spirv.V16
	}
	return 0
}

// VersionsFor follows the caller's option, or else the module's triple.
func VersionsFor(c *pass.Context) Versions {
	if c.VulkanVersion != "" {
		return Versions{c.VulkanVersion, NewestSPIRV(c.VulkanVersion)}
	}
	return versionsOfTriple(c.Module.Triple)
}

// versionsOfTriple reads one such as spirv1.6-unknown-vulkan1.3-compute. It takes the newest SPIR-V that both of its versions allow.
func versionsOfTriple(triple string) Versions {
	arch, _, _ := strings.Cut(triple, "-")
	_, vulkan, _ := strings.Cut(triple, "-vulkan")
	vulkan, _, _ = strings.Cut(vulkan, "-")
	asked := spirv.Version(0)
	if minor, ok := strings.CutPrefix(strings.TrimPrefix(arch[len("spirv"):], "v"), "1."); ok {
		n, err := strconv.Atoi(minor)
		if err != nil || n < 3 || n > 6 {
			diag.Failf(diag.Pos{}, "the triple %q asks for SPIR-V 1.%s; only 1.3 to 1.6 can be written", triple, minor)
		}
		asked = spirv.V10 + spirv.Version(n)<<8
	}
	vulkan = cmp.Or(vulkan, oldestVulkan(cmp.Or(asked, spirv.V15)))
	newest := NewestSPIRV(vulkan)
	if newest == 0 {
		diag.Failf(diag.Pos{}, "the triple %q asks for Vulkan %s; only 1.1 to 1.4 can be served", triple, vulkan)
	}
	return Versions{vulkan, min(cmp.Or(asked, newest), newest)}
}

func oldestVulkan(version spirv.Version) string {
	switch version {
	case spirv.V13:
		return "1.1"
	case spirv.V16:
		return "1.3"
	}
	return "1.2"
}
