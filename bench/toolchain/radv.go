package toolchain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/toolchain/mesabin"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

var radvBackend = &driverBackend{
	name: "radv", driverID: vulkan.RADV, fallbackFamily: "navi21",
	buildFamilyEnv: func(family string) []string {
		return []string{"RADV_FORCE_FAMILY=" + strings.ToLower(family), "AMDGPU_GPU_ID=" + strings.ToUpper(family)}
	},
	buildWidthEnv: buildRADVWidthEnv,
	listTargets:   listRADVTargets, addEmulatedTargets: addEmulatedRADVTargets, parseFamily: parseRADVFamily,
	metricNames: map[string]string{
		"code-size": bench.CodeBytes, "vgprs": bench.Registers, "spilled-vgprs": bench.Spills, "lds-size": bench.SharedBytes,
		"scratch-size": bench.ScratchBytes, "subgroups-per-simd": bench.Occupancy,
		// RADV reports the same SGPR count for every shader.
		"sgprs": "",
	},
	convertMetrics: func(b *Binary, d vulkan.DeviceDescription) {
		// RADV counts a wave of 64 lanes twice on GPUs that have waves of 32.
		if count, ok := b.Values[bench.Occupancy]; ok {
			b.Values[bench.Occupancy] = count * float64(d.MinSubgroupSize) / float64(b.Width)
		}
	},
	parsePipelineBinary: parseRADVBinary,
}

// buildRADVWidthEnv adds to the user's RADV_PERFTEST. By default, only shaders with ray queries have 32 lanes.
func buildRADVWidthEnv(width int, env []string) []string {
	const prefix = "RADV_PERFTEST="
	flags := map[int]string{32: "pswave32,gewave32", 64: "rtwave64"}[width]
	for _, variable := range slices.Backward(env) {
		if strings.HasPrefix(variable, prefix) {
			return []string{variable + "," + flags}
		}
	}
	return []string{prefix + flags}
}

var radvChipPattern = regexp.MustCompile(`RADV (\w+)`)

func parseRADVFamily(d vulkan.DeviceDescription) string {
	if m := radvChipPattern.FindStringSubmatch(d.Device); m != nil {
		return strings.ToLower(m[1])
	}
	return "amd"
}

func listRADVTargets(d vulkan.DeviceDescription) []Target {
	family := parseRADVFamily(d)
	if family == "navi21" {
		family = "rdna2"
	}
	if d.MinSubgroupSize == 64 {
		return buildTargets("%s-w%d", family, 64)
	}
	return buildTargets("%s-w%d", family, 32, 64)
}

// addEmulatedRADVTargets adds the simulated architectures. A configured family other than Navi 21 is the only one emulated.
func addEmulatedRADVTargets(deviceTargets []Target, family string) []Target {
	targets, deviceArchitecture := deviceTargets, deviceTargets[0].Architecture()
	for _, t := range listAMDTargets() {
		t.IsOptional = true
		switch architecture := t.Architecture(); {
		case architecture == gpu.ArchitectureRDNA2 && architecture == deviceArchitecture:
		case architecture == deviceArchitecture:
			t.IsAlias = true
			targets = append(targets, t)
		case family == "" || deviceArchitecture == gpu.ArchitectureRDNA2:
			t.emulatedFamily = compiler.AMDFamilies[architecture]
			targets = append(targets, t)
		}
	}
	return targets
}

func parseRADVBinary(b *Binary, p *compiledPipeline) error {
	if len(p.Binaries) == 0 {
		return errNoPipelineBinary
	}
	shader, err := p.layout.ParseRADV(p.Binaries, int(b.Values[bench.CodeBytes]), b.Listing)
	if err != nil {
		return err
	}
	shader.Generation = p.target.findGeneration()
	counts, err := shader.Generation.ComputeStatistics(shader.Code, b.Width)
	if err := b.setDriverCode(shader.Code, err); err != nil {
		return err
	}
	// The driver rounds its register counts up to the allocation granularity.
	b.Values[bench.Registers], b.Values[bench.ScalarRegisters] = float64(counts.VGPRCount), float64(counts.SGPRCount)
	b.Values[bench.Loops] = float64(counts.LoopCount)
	if p.stage == ir.Fragment && p.shader.Pipeline != nil && shader.ReadsSamplePositions() {
		return errors.New("the sample positions of a driver's code are not simulated")
	}
	if p.stage == ir.Vertex || p.stage == ir.Fragment {
		if err := p.checkInterface(shader, b.Width); err != nil {
			return err
		}
	}
	launch, err := shader.BuildLaunch(p.stage, b.Width, &p.State)
	if err == nil {
		b.Launch = Launch{RADV: launch, ConstData: shader.ConstData}
	}
	return err
}

// checkInterface fails if the code lacks an input or output that the reference has, or holds it in another form.
func (p *compiledPipeline) checkInterface(shader *mesabin.RADVShader, width int) error {
	declared, err := p.reflectInterface(width)
	if err != nil {
		return err
	}
	declaredCount := int(declared.ClipDistances + declared.CullDistances)
	if exportedCount := shader.CountClipCullDistances(); p.stage == ir.Vertex && exportedCount != declaredCount {
		return fmt.Errorf("the driver exports %d of the %d clip and cull distances", exportedCount, declaredCount)
	}
	varyings := declared.Outputs
	if p.stage == ir.Fragment {
		varyings = declared.Inputs
	}
	if slices.ContainsFunc(varyings, func(v ir.Varying) bool { return v.Is16Bit }) {
		return errors.New("the 16-bit varyings of RADV's code are not simulated")
	}
	if slices.ContainsFunc(declared.Outputs, func(v ir.Varying) bool { return v.Slot == ir.SlotSampleMask }) {
		return errors.New("with one sample, the driver does not export the sample mask")
	}
	return nil
}
