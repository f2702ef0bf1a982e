package corpus

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
	"github.com/shaderbench/shaderbench/internal/subprocess"
)

// frontEndProgram is a program that makes SPIR-V.
type frontEndProgram struct {
	// names are alternative names of the program, or the absolute path of a configured one.
	names       []string
	installHint string
	// versionFlag makes it print its version. It is empty for a program that we do not know.
	versionFlag string
	// isInProject is set for a program that the configuration names by a relative path, and that a commit can change.
	isInProject bool
}

var (
	glslangProgram = frontEndProgram{
		names: []string{"glslang", "glslangValidator"}, versionFlag: "--version",
		installHint: "GLSL needs it, and so does HLSL without dxc: install glslang-tools (Debian, Ubuntu), glslang (Homebrew, conda-forge) or the Vulkan SDK",
	}
	dxcProgram       = frontEndProgram{names: []string{"dxc"}, versionFlag: "--version", installHint: "install the DirectX Shader Compiler or the Vulkan SDK"}
	slangProgram     = frontEndProgram{names: []string{"slangc"}, versionFlag: "-version", installHint: "install Slang or the Vulkan SDK"}
	nagaProgram      = frontEndProgram{names: []string{"naga"}, versionFlag: "--version", installHint: "install it with 'cargo install naga-cli'"}
	assemblerProgram = frontEndProgram{names: []string{"spirv-as"}, versionFlag: "--version", installHint: "SPIR-V text needs it: install spirv-tools or the Vulkan SDK"}
	optimizerProgram = frontEndProgram{names: []string{"spirv-opt"}, versionFlag: "--version", installHint: "SHADER_OPTIMIZATION needs it: install spirv-tools or the Vulkan SDK"}

	presetPrograms = []frontEndProgram{glslangProgram, dxcProgram, slangProgram, nagaProgram, assemblerProgram, optimizerProgram}
)

func (c *Corpus) newConfiguredProgram(name string) frontEndProgram {
	program := frontEndProgram{names: []string{name}, installHint: "the configuration names it as a front end"}
	if strings.ContainsAny(name, `/\`) {
		program.names, program.isInProject = []string{makeAbsolutePath(c.RootDir, name)}, !filepath.IsAbs(name)
	}
	for _, preset := range presetPrograms {
		if slices.Contains(preset.names, program.formatName()) {
			program.versionFlag = preset.versionFlag
		}
	}
	return program
}

func (p frontEndProgram) formatName() string {
	return strings.TrimSuffix(filepath.Base(p.names[0]), ".exe")
}

func (p frontEndProgram) findPath() (string, error) {
	for _, name := range p.names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", &bench.EnvironmentError{Err: fmt.Errorf("%s is not on the PATH; %s", p.names[0], p.installHint)}
}

// installedProgram is a frontEndProgram as found on this machine.
type installedProgram struct {
	path string
	// description is the name and the version. identity also tells builds of one version apart.
	description, buildIdentity string
	err                        error
}

// findProgram locates and identifies a program. It asks each build for its version only once.
func (c *Corpus) findProgram(ctx context.Context, p frontEndProgram) (*installedProgram, error) {
	path, err := p.findPath()
	if err != nil {
		return nil, err
	}
	fileHash, err := c.Cache.HashFile(path)
	if err != nil {
		return nil, &bench.EnvironmentError{Err: err}
	}
	identity := fmt.Sprintf("%x", fileHash)
	key := p.formatName() + " " + path + " " + identity
	program := c.programs.load(key, func(string) *installedProgram {
		// Other items wait for the result, so one item's timeout must not end the run.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), versionTimeout)
		defer cancel()
		buildHash, isComplete, _ := c.Cache.HashProgram(ctx, path, os.Environ()) // the file has just been hashed
		executableHash, err := c.Cache.HashExecutable()
		versionKey, version := filecache.ComputeKey("version", key, buildHash, executableHash), ""
		if isComplete = isComplete && err == nil; !isComplete || !c.Cache.Load(versionKey, &version) {
			if version, err = p.readVersion(ctx, path, identity); isComplete && cmp.Or(err, ctx.Err()) == nil {
				c.Cache.Store(versionKey, version)
			}
		}
		program := &installedProgram{path, p.formatName() + " " + version, fmt.Sprintf("%s %x %s", path, buildHash, version), err}
		if p.isInProject && err == nil {
			// Each checkout has its own copy, and an edit to a script is the commit's change.
			if program.buildIdentity = identity; p.versionFlag == "" {
				program.description = p.formatName()
			}
		}
		return program
	})
	if program.err != nil {
		c.programs.values.Delete(key)
	}
	return program, program.err
}

const versionTimeout = time.Minute

var (
	// versionOutputPattern matches the version in "Glslang Version: 11:16.6.0" and "libdxcompiler.so: 1.8(dev;4662-416fab6b); libdxil.so: 1.8".
	versionOutputPattern    = lazyregexp.New(`\d+\.\d+(?:[^;\s,]|;\S| - | \()*`)
	versionSeparatorPattern = lazyregexp.New(`[^\w.+]+`)
)

// readVersion returns the version that a program prints, or else the hash of its file.
func (p frontEndProgram) readVersion(ctx context.Context, path, fileHash string) (string, error) {
	if p.versionFlag != "" {
		cmd, log := subprocess.NewCommand(ctx, path, p.versionFlag), new(subprocess.PrefixBuffer)
		cmd.Stdout, cmd.Stderr = log, log
		err := cmd.Run()
		if fault := cmd.FindEnvironmentFault(err, log.String()); fault != nil {
			return "", &bench.EnvironmentError{Err: fmt.Errorf("%s: %w", p.formatName(), fault)}
		}
		if version := versionOutputPattern.FindString(log.String()); err == nil && version != "" {
			return fmt.Sprintf("%.60s", strings.Trim(versionSeparatorPattern.ReplaceAllString(version, "-"), "-")), nil
		}
	}
	return fmt.Sprintf("sha256:%.16s", fileHash), nil
}

// ProgramBuild is the file of a program, and text that also tells its shared libraries apart.
type ProgramBuild struct{ Path, Identity string }

// FindFrontEndPrograms maps the name and version of each installed preset and configured program to its build.
// It leaves out the programs that are part of the project.
func (c *Corpus) FindFrontEndPrograms(ctx context.Context) map[string]ProgramBuild {
	builds := map[string]ProgramBuild{}
	programs := slices.Clone(presetPrograms)
	for _, section := range c.FrontEnds {
		if len(section.Command) > 0 {
			programs = append(programs, c.newConfiguredProgram(section.Command[0]))
		}
	}
	for _, p := range programs {
		if installed, err := c.findProgram(ctx, p); err == nil && !p.isInProject {
			builds[installed.description] = ProgramBuild{installed.path, installed.buildIdentity}
		}
	}
	return builds
}
