package inputgen

import (
	"math"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// Launch selects the number of invocations, which does not depend on the workgroup size beyond rounding to whole workgroups.
type Launch uint8

// The launches.
const (
	// FullLaunch exceeds the lanes that are resident on a compute unit of any target, so that lost occupancy costs cycles.
	FullLaunch Launch = iota
	// ProbeLaunch is cheap enough to try many profiles with.
	ProbeLaunch
	// MinimalLaunch is one workgroup or one wave, for the longest-running shaders.
	MinimalLaunch
)

// fullInvocationCount is a multiple of 1,024 and of 3, and so of nearly all workgroup sizes in use.
const fullInvocationCount = 3072

var (
	launchNames            = [...]string{FullLaunch: bench.FullLaunchName, ProbeLaunch: "probe", MinimalLaunch: "minimal"}
	launchInvocationCounts = [...]int{FullLaunch: fullInvocationCount, ProbeLaunch: 256, MinimalLaunch: 1}
)

// CountInvocations returns the number of invocations in a launch, including helper invocations.
func (g *Generator) CountInvocations(launch Launch) int {
	// Vertices leave their last wave partly empty.
	const missingVertexCount = 6
	switch shader, count := g.function.Interface, max(launchInvocationCounts[launch], tileInvocationCount); shader.Stage {
	case ir.Compute:
		groups := g.computeGroupCount(launch)
		return int(groups[0]) * int(groups[1]) * int(groups[2]) * int(shader.Invocations())
	case ir.Vertex:
		return count - missingVertexCount
	default:
		return count
	}
}

// computeGroupCount arranges the workgroups along the axes that the shader uses, so that the invocations are closest to a square or a cube.
func (g *Generator) computeGroupCount(launch Launch) [3]uint32 {
	if g.HasDispatchSetting() && launch == FullLaunch {
		return g.groupCount
	}
	size, invocationCount := g.function.Interface.WorkgroupSize, g.function.Interface.Invocations()
	total := max((uint32(launchInvocationCounts[launch])+invocationCount/2)/invocationCount, 1)
	usesY, usesZ := g.usesGroupAxis[1], g.usesGroupAxis[2] && size[2] > 1
	best, bestExtentSum := [3]uint32{total, 1, 1}, uint32(math.MaxUint32)
	for z := uint32(1); z == 1 || usesZ && z <= total; z++ {
		for y := uint32(1); y == 1 || usesY && y*z <= total; y++ {
			// With a fixed product, the sum of the extents is least when they are equal.
			x := total / (y * z)
			if extentSum := x*size[0] + y*size[1] + z*size[2]; x*y*z == total && extentSum < bestExtentSum {
				best, bestExtentSum = [3]uint32{x, y, z}, extentSum
			}
		}
	}
	return best
}
