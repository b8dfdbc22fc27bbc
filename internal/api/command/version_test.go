package command

import (
	"strings"
	"testing"
)

func TestTargetEnvironmentSetsTheVulkanVersion(t *testing.T) {
	for flags, want := range map[string]string{
		"-fspv-target-env=vulkan1.1": "1.1", "-fspv-target-env=vulkan1.1spirv1.4": "1.1", "-fspv-target-env=universal1.5": "1.2",
		"-fspv-target-env=vulkan1.3": "1.3", "-vulkan-version=1.2 -fspv-target-env=vulkan1.0": "1.2",
		"-fspv-target-env=vulkan1.0 -emit=wgsl": "",
	} {
		got, err := parse(strings.Fields("a.hlsl -spirv -Fo a.out "+flags), newFake())
		if err != nil || got.options.VulkanVersion != want {
			t.Errorf("%s: got %+v, %v", flags, got, err)
		}
	}
	for _, flag := range []string{"-fspv-target-env=vulkan1.0", "-vulkan-version=1.0"} {
		f := newFake()
		if status := f.run(t, "-spirv -Fo a.spv "+flag); status != badUsage || !strings.Contains(f.log, "1.4, not") {
			t.Errorf("%s: status %d, logged %q", flag, status, f.log)
		}
	}
}
