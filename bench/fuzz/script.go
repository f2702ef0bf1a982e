package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// Script is a program's AmberScript workload. Its fields choose how the shader is written.
type Script struct {
	// Module is the shader's SPIR-V.
	Module []byte
	// ShaderFormat and ShaderText start as the hexadecimal form of Module. Amber's LLVM-IR format takes a kernel from TranslateToLLVM.
	ShaderFormat, ShaderText string
	// SubgroupSize, if not zero, is required of the pipeline of a program that uses subgroups.
	SubgroupSize int

	emitter *spirvEmitter
}

// BuildScript returns the program's workload.
func (p *Program) BuildScript() *Script {
	w := p.emitModule()
	text := strings.TrimSpace(amber.FormatHexModule(w.encodedModule)) // Amber needs END right after the last digit
	return &Script{Module: w.encodedModule, ShaderFormat: amber.SPIRVHex, ShaderText: text, emitter: w}
}

// FormatScript returns a complete AmberScript workload, with the program's tree as a comment.
func (p *Program) FormatScript() string {
	return p.BuildScript().Format(fmt.Sprintf("Seed %d\n%s", p.seed, p))
}

// UsesSubgroups reports whether the results can depend on the subgroup size.
func (s *Script) UsesSubgroups() bool {
	return s.emitter.isDeclared(capabilityKind, spv.CapabilityGroupNonUniform)
}

// Format returns the text of the script, which starts with a comment. It has no EXPECT commands.
func (s *Script) Format(comment string) string {
	var out strings.Builder
	out.WriteString("#!amber\n")
	for line := range strings.Lines(comment) {
		fmt.Fprintln(&out, strings.TrimRight("# "+line, " \n"))
	}
	stage, targetEnv := "compute", ""
	if s.emitter.isFragment {
		stage = "fragment"
	}
	if s.ShaderFormat != amber.LLVMIR {
		s.writeRequirements(&out, stage)
		targetEnv = " TARGET_ENV vulkan1.1"
	}
	fmt.Fprintf(&out, "\nSHADER %s shader %s%s\n%sEND\n\n", stage, s.ShaderFormat, targetEnv, s.ShaderText)
	bindings := s.writeBuffers(&out)
	if s.SubgroupSize != 0 && s.UsesSubgroups() {
		bindings += fmt.Sprintf("  SUBGROUP shader\n    REQUIRED_SIZE %d\n  END\n", s.SubgroupSize)
	}
	if s.emitter.isFragment {
		fmt.Fprintf(&out, drawCommandsTemplate, framebufferWidth, framebufferHeight, bindings)
	} else {
		fmt.Fprintf(&out, "\nPIPELINE compute pipeline\n  ATTACH shader\n%sEND\n\nRUN pipeline %d 1 1\n", bindings, s.emitter.workgroupCount)
	}
	return out.String()
}

// amberRequirements lists the commands that make Amber enable, or check for, each capability.
var amberRequirements = []struct {
	capability spirvID
	commands   string
}{
	{spv.CapabilityInt8, "DEVICE_FEATURE Float16Int8Features.shaderInt8"},
	{spv.CapabilityInt16, "DEVICE_FEATURE shaderInt16"},
	{spv.CapabilityInt64, "DEVICE_FEATURE shaderInt64"},
	{spv.CapabilityInt64Atomics, "DEVICE_EXTENSION VK_KHR_shader_atomic_int64"},
	{spv.CapabilityFloat16, "DEVICE_FEATURE Float16Int8Features.shaderFloat16"},
	{spv.CapabilityFloat64, "DEVICE_FEATURE shaderFloat64"},
	{spv.CapabilityDemoteToHelperInvocation, "DEVICE_EXTENSION VK_EXT_shader_demote_to_helper_invocation"},
	{spv.CapabilitySignedZeroInfNanPreserve, "DEVICE_EXTENSION VK_KHR_shader_float_controls"},
	{spv.CapabilityFloatControls2, "DEVICE_EXTENSION VK_KHR_shader_float_controls\nDEVICE_EXTENSION VK_KHR_shader_float_controls2"},
	{spv.CapabilityGroupNonUniform, "DEVICE_EXTENSION VK_KHR_shader_maximal_reconvergence\nDEVICE_FEATURE SubgroupSupportedOperations.basic\n" +
		"DEVICE_FEATURE ShaderSubgroupExtendedTypesFeatures.shaderSubgroupExtendedTypes"},
	{spv.CapabilityGroupNonUniformVote, "DEVICE_FEATURE SubgroupSupportedOperations.vote"},
	{spv.CapabilityGroupNonUniformArithmetic, "DEVICE_FEATURE SubgroupSupportedOperations.arithmetic"},
	{spv.CapabilityGroupNonUniformBallot, "DEVICE_FEATURE SubgroupSupportedOperations.ballot"},
	{spv.CapabilityGroupNonUniformShuffle, "DEVICE_FEATURE SubgroupSupportedOperations.shuffle"},
	{spv.CapabilityGroupNonUniformClustered, "DEVICE_FEATURE SubgroupSupportedOperations.clustered"},
	{spv.CapabilityGroupNonUniformQuad, "DEVICE_FEATURE SubgroupSupportedOperations.quad"},
}

func (s *Script) writeRequirements(out *strings.Builder, stage string) {
	for _, requirement := range amberRequirements {
		if s.emitter.isDeclared(capabilityKind, requirement.capability) {
			fmt.Fprintln(out, requirement.commands)
		}
	}
	if s.emitter.isFragment {
		out.WriteString("DEVICE_FEATURE fragmentStoresAndAtomics\n")
	}
	if s.UsesSubgroups() {
		fmt.Fprintf(out, "DEVICE_FEATURE SubgroupSupportedStages.%s\n", stage)
		if s.SubgroupSize != 0 {
			out.WriteString("DEVICE_FEATURE SubgroupSizeControl.subgroupSizeControl\n")
		}
	}
}

// bufferNames holds the name of each binding.
var bufferNames = [...]string{inputBinding: "inputs", resultBinding: "results", parameterBinding: "parameters", counterBinding: "counters", textureBinding: "picture"}

// IsOutputBuffer reports whether programs write to the buffer of a script that has the given name.
func IsOutputBuffer(name string) bool {
	return name == bufferNames[resultBinding] || name == bufferNames[counterBinding] || name == "frame"
}

// writeBuffers declares the buffers that the shader uses, and returns the commands that bind them.
func (s *Script) writeBuffers(out *strings.Builder) (bindings string) {
	w := s.emitter
	for index, name := range bufferNames {
		binding, usage := spirvID(index), "storage"
		if !w.isDeclared(bindingKind, binding) {
			continue
		}
		// Each buffer has its own sequence, so that its first values do not change during reduction.
		rng := rand.New(rand.NewPCG(w.seed, uint64(binding)+1))
		switch binding {
		case inputBinding:
			writeRandomData(out, "BUFFER inputs DATA_TYPE uint32", rng, w.countWords(binding), ^uint32(0))
		case parameterBinding:
			usage = "uniform"
			writeRandomData(out, "BUFFER parameters DATA_TYPE uint32", rng, parameterWordCount, ^uint32(0))
		case resultBinding:
			fmt.Fprintf(out, "BUFFER results DATA_TYPE uint32 SIZE %d FILL 0\n", w.countWords(binding))
		case counterBinding:
			fmt.Fprintf(out, "BUFFER counters DATA_TYPE uint32 SIZE %d FILL 4095\n", w.countWords(binding))
		case textureBinding:
			usage = "combined_image_sampler SAMPLER filters"
			writeRandomData(out, fmt.Sprintf("IMAGE picture FORMAT R8G8B8A8_UNORM DIM_2D WIDTH %d HEIGHT %[1]d", textureSize), rng, 4*textureSize*textureSize, 0xff)
			// The two filters differ, so that a wrong level of detail shows in an image of one level.
			out.WriteString("SAMPLER filters MAG_FILTER nearest MIN_FILTER linear MAX_LOD 4.0\n")
		}
		if s.ShaderFormat == amber.LLVMIR {
			bindings += fmt.Sprintf("  BIND BUFFER %s KERNEL ARG_NAME %[1]s\n", name)
		} else {
			bindings += fmt.Sprintf("  BIND BUFFER %s AS %s DESCRIPTOR_SET 0 BINDING %d\n", name, usage, binding)
		}
	}
	return bindings
}

func writeRandomData(out *strings.Builder, header string, rng *rand.Rand, count, mask uint32) {
	const valuesPerLine = 16
	text := append([]byte(header), " DATA"...)
	for i := range count {
		if i%valuesPerLine == 0 {
			text = append(text, "\n "...)
		}
		value := []uint32{rng.Uint32(), rng.Uint32(), rng.Uint32N(8), rng.Uint32N(1000)}[rng.IntN(4)] & mask
		text = strconv.AppendUint(append(text, ' '), uint64(value), 10)
	}
	out.Write(append(text, "\nEND\n"...))
}

const drawCommandsTemplate = `BUFFER frame FORMAT R32G32B32A32_UINT

SHADER vertex corners PASSTHROUGH

PIPELINE graphics pipeline
  ATTACH corners
  ATTACH shader
  FRAMEBUFFER_SIZE %[1]d %[2]d
  BIND BUFFER frame AS color LOCATION 0
%[3]sEND

CLEAR pipeline
RUN pipeline DRAW_RECT POS 0 0 SIZE %[1]d %[2]d
`
