// Package amber parses AmberScript, the format of Khronos's Vulkan tests, into a workload.
package amber

import "github.com/shaderbench/shaderbench/bench/workload"

// Limits on one script.
const (
	// MaxBufferBytes bounds all of a script's buffers together.
	MaxBufferBytes    = 256 << 20
	maxImageDimension = 16384
	maxElementBytes   = 64 << 10
	maxCommandCount   = 1 << 20 // after REPEAT is unrolled
	maxGridCellCount  = 1 << 18
	maxProgramCount   = 1024
	maxBindingCount   = 4096
	bytesPerField     = 24
)

// The formats of a shader's source.
const (
	GLSL        = "GLSL"
	HLSL        = "HLSL"
	SPIRVText   = "SPIRV-ASM"
	SPIRVHex    = "SPIRV-HEX"
	SPIRVBinary = "SPIRV-BIN"
	OpenCL      = "OPENCL-C"
	LLVMIR      = "LLVM-IR"
	// Passthrough is the vertex shader that copies location 0 to the position. It has no source.
	Passthrough = "PASSTHROUGH"
)

// Shader is the source of one module.
type Shader struct {
	Name, Stage, Format, TargetEnv string
	// File is relative to the script, or is a key of VirtualFiles if IsVirtual. If it is empty, Source is inline.
	File      string
	IsVirtual bool
	Source    string
	// Line is the line of the SHADER statement.
	Line int
}

// File is a parsed script.
type File struct {
	Workload *workload.Workload
	Shaders  []*Shader
	// Sources gives the source of each of the workload's programs.
	Sources map[*workload.Program]ProgramSource
	// VirtualFiles holds the text of each VIRTUAL_FILE.
	VirtualFiles map[string]string
}

// ProgramSource says how to build the module of a program.
type ProgramSource struct {
	Shader *Shader
	// OptimizerFlags are the flags for spirv-opt, or nil to skip it.
	OptimizerFlags []string
}
