// Package mesabin parses the pipeline binaries (VK_KHR_pipeline_binary) of Mesa's RADV and ANV drivers.
// Their format is private and changes between releases, so each supported release has an entry in a table,
// and the extracted code is checked against the driver's own listing.
package mesabin

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
)

// Layout describes the pipeline binaries of one Mesa release on x86-64.
type Layout struct {
	anv  anvLayout
	radv radvLayout
}

// layoutsByRelease is keyed by major and minor version.
var layoutsByRelease = map[string]*Layout{
	"26.1": {anv: anvLayout{
		commonDataBytes: 80, statisticsBytes: 72, sourceDepthOffset: 114, barycentricModesOffset: 160, firstVertexOffset: 387,
		groupCountsOffset: 596, subgroupIDOffset: 612, fragmentConfigOffset: 584, boundSizesOffset: 592,
		sampledFormat: abi.SampledImageFormat, storageFormat: abi.StorageImageFormat,
	}, radv: radvLayout{
		outputsOffset: 244, vertexMasksOffset: 344, vertexFlagsOffset: 358, fragmentInfoOffset: 404, pointCoordBit: 2, fragmentStateWord: 0xbfffc1,
	}},
	"26.3": {anv: anvLayout{
		commonDataBytes: 88, statisticsBytes: 80, sourceDepthOffset: 123, barycentricModesOffset: 156, firstVertexOffset: 386,
		groupCountsOffset: 264, subgroupIDOffset: 624, fragmentConfigOffset: 264, boundSizesOffset: 280,
		sampledFormat: abi.SizedImageFormat, storageFormat: abi.SizedImageFormat,
	}, radv: radvLayout{
		outputsOffset: 248, vertexMasksOffset: 352, vertexFlagsOffset: 362, fragmentInfoOffset: 408, pointCoordBit: 1, fragmentStateWord: 0x2801fe1, hasComputeState: true,
	}},
}

var releasePattern = regexp.MustCompile(`^Mesa (\d+\.\d+)`)

// FindLayout returns the layout for a driver's version string, such as "Mesa 26.3.3-1".
func FindLayout(version string) (*Layout, error) {
	if match := releasePattern.FindStringSubmatch(version); match != nil && layoutsByRelease[match[1]] != nil {
		return layoutsByRelease[match[1]], nil
	}
	return nil, fmt.Errorf("the pipeline binary layout of %q is unknown; code is simulated only for Mesa %s",
		version, strings.Join(slices.Sorted(maps.Keys(layoutsByRelease)), ", "))
}

func newDescriptorTypeError(b vulkan.Binding) error {
	return fmt.Errorf("descriptor type %d at set %d, binding %d is not simulated", b.Type, b.Set, b.Binding)
}
