package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// sourceAccess says how a command reaches its sources.
type sourceAccess int

const (
	// copiedSources runs it among a copy of the collected files, which are all that it can see.
	copiedSources sourceAccess = iota
	// originalSources runs it in the source's directory, where it can resolve includes that only it understands.
	originalSources
	// configuredAccess runs it in the configuration's directory, with absolute paths.
	configuredAccess
)

// frontEndCommand is a front end's command. Its arguments have the placeholders of config.FrontEnd.
type frontEndCommand struct {
	program   frontEndProgram
	arguments []string
	// dependencyArguments, if set, make a separate run write the dependency file.
	dependencyArguments []string
	access              sourceAccess
	// dialect is recorded after the version, if the program reads other than its usual language.
	dialect string
}

const defaultShaderModel = "6.6"

// registerShift moves one class of HLSL registers to bindings of its own, since Vulkan has one range for all.
type registerShift struct {
	register     string
	firstBinding int
	glslangFlags []string
}

// registerShifts leaves the bindings below 1000 to [[vk::binding]].
var registerShifts = []registerShift{
	{"b", 1000, []string{"--shift-cbuffer-binding"}},
	{"t", 2000, []string{"--shift-texture-binding", "--shift-ssbo-binding"}},
	{"s", 3000, []string{"--shift-sampler-binding"}},
	{"u", 4000, []string{"--shift-uav-binding", "--shift-image-binding"}},
}

var bindingFlagPattern = lazyregexp.New(`^-(?:fvk-[btsu]-shift|fvk-bind-register|vkbr)$`)

// listShiftFlags returns DXC's and slangc's flags for registerShifts, unless userFlags assign bindings themselves.
func listShiftFlags(userFlags []string) (flags []string) {
	for _, shift := range registerShifts {
		if !slices.ContainsFunc(userFlags, bindingFlagPattern.MatchString) {
			flags = append(flags, "-fvk-"+shift.register+"-shift", strconv.Itoa(shift.firstBinding), "all")
		}
	}
	return flags
}

func selectPresetProgram(language config.Language) frontEndProgram {
	switch language {
	case config.Slang:
		return slangProgram
	case config.WGSL:
		return nagaProgram
	case config.HLSL:
		if _, err := dxcProgram.findPath(); err == nil {
			return dxcProgram
		}
	}
	return glslangProgram
}

func newGlslangCommand(targetEnv string, flags ...string) frontEndCommand {
	arguments := []string{"-V", "-g", "-S", "{stage}", "{defines}", "{includes}", "--depfile", "{depfile}"}
	if version, ok := strings.CutPrefix(targetEnv, "spv"); ok {
		arguments = append(arguments, "--target-env", "vulkan1.1", "--target-env", "spirv"+version)
	} else if vulkan, version, ok := strings.Cut(targetEnv, "spv"); ok {
		arguments = append(arguments, "--target-env", vulkan, "--target-env", "spirv"+version)
	} else {
		arguments = append(arguments, "--target-env", targetEnv)
	}
	return frontEndCommand{program: glslangProgram, arguments: slices.Concat(arguments, flags, []string{"-o", "{output}", "{input}"})}
}

// newOpenGLCommand makes glslang accept default-block uniforms and assign bindings and locations.
func newOpenGLCommand(flags ...string) frontEndCommand {
	command := newGlslangCommand(bareTargetEnv, append([]string{"-R", "--amb", "--aml"}, flags...)...)
	command.dialect = "OpenGL"
	return command
}

func newGlslangHLSLCommand(targetEnv string, flags ...string) frontEndCommand {
	command := newGlslangCommand(targetEnv, append([]string{"-D", "-e", "{entry-point}"}, flags...)...)
	command.dialect = "HLSL"
	return command
}

// glslangFlagByDXCFlag has the DXC flags that glslang has under another name.
var glslangFlagByDXCFlag = map[string]string{
	"-enable-16bit-types": "--hlsl-enable-16bit-types", "-fvk-use-dx-position-w": "--hlsl-dx-position-w", "-fvk-invert-y": "--invert-y",
}

// newHLSLFallbackCommand compiles bare HLSL with glslang. Of dxcFlags it keeps those that glslang has an equivalent for.
func newHLSLFallbackCommand(targetEnv string, dxcFlags []string) frontEndCommand {
	flags := []string{"--hlsl-iomap", "--amb", "--aml"}
	for _, shift := range registerShifts {
		for _, flag := range shift.glslangFlags {
			flags = append(flags, flag, strconv.Itoa(shift.firstBinding))
		}
	}
	defines, otherFlags := extractFlagValues(dxcFlags, "-D")
	for _, define := range defines {
		flags = append(flags, "-D"+define)
	}
	for _, flag := range otherFlags {
		if glslangFlag := glslangFlagByDXCFlag[flag]; glslangFlag != "" {
			flags = append(flags, glslangFlag)
		}
	}
	return newGlslangHLSLCommand(targetEnv, flags...)
}

var dxcTargetEnvs = []string{"vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"}

func newDXCCommand(targetEnv string, flags []string) frontEndCommand {
	if targetEnv = strings.Replace(targetEnv, "spv", "spirv", 1); !slices.Contains(dxcTargetEnvs, targetEnv) {
		targetEnv = bareTargetEnv
	}
	arguments := slices.Concat(
		[]string{"-spirv", "-T", "{profile}", "-E", "{entry-point}", "-fspv-target-env=" + targetEnv, "-no-warnings"},
		listShiftFlags(flags), []string{"{defines}", "{includes}"}, flags)
	return frontEndCommand{
		program: dxcProgram, access: originalSources,
		arguments: slices.Concat(arguments, []string{"-fspv-debug=line", "-Fo", "{output}", "{input}"}),
		// With -MD, DXC only preprocesses, and it crashes if -fspv-debug is given too.
		dependencyArguments: slices.Concat(arguments, []string{"-MD", "-MF", "{depfile}", "{input}"}),
	}
}

func newSlangCommand(stage string, flags []string) frontEndCommand {
	if stage != "fragment" {
		stage = config.LookupStage(stage).Attribute
	}
	return frontEndCommand{program: slangProgram, access: originalSources, arguments: slices.Concat(
		[]string{"{input}", "-target", "spirv", "-entry", "{entry-point}", "-stage", stage, "-fvk-use-entrypoint-name"},
		listShiftFlags(flags), []string{"{defines}", "{includes}"}, flags, []string{"-depfile", "{depfile}", "-o", "{output}"})}
}

// newNagaCommand compiles all entry points at once. WGSL has no macros, so defines set its override constants.
func newNagaCommand(defines, flags []string) frontEndCommand {
	// wgpu flips the viewport instead of each vertex.
	arguments := []string{"--input-kind", "wgsl", "--keep-coordinate-space", "-g"}
	for _, define := range defines {
		arguments = append(arguments, "--override", define)
	}
	return frontEndCommand{program: nagaProgram, arguments: slices.Concat(arguments, flags, []string{"{input}", "{output}"})}
}

func newAssemblerCommand(targetEnv string) frontEndCommand {
	return frontEndCommand{program: assemblerProgram, arguments: []string{"--target-env", targetEnv, "-o", "{output}", "{input}"}}
}

func newOptimizerCommand(flags []string) frontEndCommand {
	return frontEndCommand{program: optimizerProgram, arguments: slices.Concat(flags, []string{"-o", "{output}", "{input}"})}
}

func (c *Corpus) newConfiguredCommand(section *config.FrontEnd) frontEndCommand {
	return frontEndCommand{program: c.newConfiguredProgram(section.Command[0]), arguments: section.Command[1:], access: configuredAccess}
}

// runsForEachEntryPoint reports whether a command compiles one entry point at a time.
func runsForEachEntryPoint(arguments []string) bool {
	return config.HasPlaceholder(arguments, config.EntryPointPlaceholder) || config.HasPlaceholder(arguments, config.ProfilePlaceholder)
}

// extractFlagValues separates the values of a flag such as -I, joined to it or following it, from the other arguments.
func extractFlagValues(arguments []string, flag string) (values, otherArguments []string) {
	for i := 0; i < len(arguments); i++ {
		value, isFlag := strings.CutPrefix(arguments[i], flag)
		if isFlag && value == "" && i+1 < len(arguments) {
			i++
			value = arguments[i]
		}
		if isFlag {
			values = append(values, value)
		} else {
			otherArguments = append(otherArguments, arguments[i])
		}
	}
	return values, otherArguments
}
