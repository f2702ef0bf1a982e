package toolchain

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/toolchain/mesabin"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/gen12"
	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/spirv"
)

var anvBackend = &driverBackend{
	name: "anv", driverID: vulkan.ANV,
	buildFamilyEnv: func(family string) []string { return []string{"INTEL_STUB_GPU_PLATFORM=" + strings.ToLower(family)} },
	listTargets:    listANVTargets,
	checkShader:    checkANVWorkgroup,
	metricNames: map[string]string{
		"code-size": bench.CodeBytes, "instruction-count": bench.Instructions, "loop-count": bench.Loops, "send-count": "sends",
		"spill-count": bench.Spills, "fill-count": bench.Fills, "max-live-registers": bench.Registers,
		"workgroup-memory-size": bench.SharedBytes, "scratch-memory-size": bench.ScratchBytes,
		// The driver's static estimate is not the simulated cycle count.
		"cycles": "estimated-cycles", "cycle-count": "estimated-cycles",
	},
	dumpVariable: "INTEL_SHADER_BIN_DUMP_PATH", readDumpedCode: readANVDump,
	parsePipelineBinary: parseANVBinary,
}

var anvPlatformPattern = regexp.MustCompile(`\((\w+)[^()]*\)$`)

func listANVTargets(d vulkan.DeviceDescription) []Target {
	family := "intel"
	if m := anvPlatformPattern.FindStringSubmatch(d.Device); m != nil {
		family = strings.ToLower(m[1])
	}
	if family == "tgl" {
		return buildTargets("%s-simd%d", "gen12", 8, 16, 32)
	}
	return buildTargets("%s-simd%d", family, d.MinSubgroupSize, 2*d.MinSubgroupSize)
}

// checkANVWorkgroup applies Tiger Lake's limit on the threads of a workgroup, which ANV leaves to the application.
func checkANVWorkgroup(frontEnd *compiler.Compiler, shader *corpus.Shader, target Target) error {
	if _, err := compiler.TargetNamed(target.Name); err == nil && target.WaveWidth*gpu.Gen12.MaxWorkgroupWaveCount < spirv.MaxWorkgroupInvocations {
		if f, err := frontEnd.Reference(shader.BuildCompilerInput(), target.WaveWidth); err == nil {
			return gen12.CheckWorkgroup(f)
		}
	}
	return nil
}

// readANVDump takes the code from a source that does not depend on the Mesa release.
func readANVDump(b *Binary, p *compiledPipeline) error {
	code := mesabin.FindDumpedCode(p.DumpedCode, int(b.Values[bench.CodeBytes]), p.listing)
	if code == nil {
		return fmt.Errorf("none of the %d files of ANV's dump has the shader's code", len(p.DumpedCode))
	}
	counts, err := isa.ComputeStatistics(code)
	if err := b.setDriverCode(code, err); err != nil {
		return err
	}
	b.Values[bench.Branches] = float64(counts.BranchCount)
	return nil
}

// listOutputMasks returns the components that a graphics shader writes.
func (p *compiledPipeline) listOutputMasks(width int) (masks mesabin.OutputMasks, err error) {
	shader, err := p.reflectInterface(width)
	if err != nil {
		return masks, err
	}
	for _, output := range shader.Outputs {
		masks[output.Slot] |= output.Mask
	}
	if p.stage == ir.Vertex && p.shader.Pipeline != nil {
		copy(masks[:], bytes.Repeat([]byte{15}, ir.MaxLocations)) // linking moves varyings
	}
	return masks, nil
}

func parseANVBinary(b *Binary, p *compiledPipeline) error {
	if len(p.Binaries) == 0 {
		return errNoPipelineBinary
	}
	shader, err := p.layout.ParseANV(p.Binaries, mesabin.ANVExecutable{Stage: p.stage, Width: b.Width, CodeBytes: len(b.Code), Listing: p.listing})
	if err != nil {
		return err
	}
	if !bytes.Equal(shader.Code, b.Code) {
		return fmt.Errorf("the SIMD%d code of ANV's pipeline binary differs from that of its dump", b.Width)
	}
	var outputMasks mesabin.OutputMasks
	if p.stage != ir.Compute {
		if outputMasks, err = p.listOutputMasks(b.Width); err != nil {
			return err
		}
	}
	launch, launchErr := shader.BuildLaunch(p.State.Bindings, &outputMasks)
	relocations, relocationErr := shader.ResolveRelocations()
	if err := cmp.Or(launchErr, relocationErr); err != nil {
		return err
	}
	// The statistic can be 0 although the code uses scratch memory.
	b.Values[bench.ScratchBytes] = float64(launch.ScratchBytes) / float64(b.Width)
	size := launch.WorkgroupSize
	usage := gpu.ResourceUsage{WaveSize: b.Width, WorkgroupInvocationCount: int(size[0] * size[1] * size[2]), SharedMemoryBytes: int(launch.SharedBytes)}
	b.Values[bench.Occupancy] = gpu.Gen12.ComputeOccupancy(usage).WavesPerSIMD
	b.Launch = Launch{Gen12: launch, ConstData: shader.ConstData, Relocations: relocations}
	return nil
}
