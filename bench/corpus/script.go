package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

func (c *Corpus) loadScript(ctx context.Context, item Item, data []byte) *Unit {
	contents := [][]byte{data}
	script, err := amber.Parse(data, func(name string) ([]byte, error) {
		data, err := item.readRelativeFile(name)
		contents = append(contents, data)
		return data, err
	})
	if parseErr, ok := errors.AsType[*amber.Error](err); ok && parseErr.IsUnsupported {
		err = ir.NewUnsupportedError("%s", parseErr.Message)
	}
	if err != nil {
		return &Unit{Shaders: []*Shader{{Err: err}}}
	}
	unit := &Unit{Workload: script.Workload, ScriptHash: filecache.ComputeKey(contents)}
	modules := map[*amber.Shader]*Shader{}
	for _, source := range script.Shaders {
		modules[source] = c.loadScriptShader(ctx, item, script, source)
	}
	for _, program := range script.Workload.Programs {
		source := script.Sources[program]
		s := *modules[source.Shader]
		s.optimizerFlags = source.OptimizerFlags
		s.Key = bench.Key{Shader: formatProgramName(script, program), Stage: program.Stage}
		s.Program, s.EntryPoint, s.SpecConstants = program, program.EntryPoint, program.SpecConstants
		if s.Err == nil && source.OptimizerFlags != nil {
			module := sourceFile{"/module.spv", string(s.SPIRV)}
			var optimized Shader
			c.compileSource(ctx, &optimized, newOptimizerCommand(source.OptimizerFlags), frontEndJob{sourceSet: sourceSet{files: []sourceFile{module}}, includeFiles: item.files})
			s.SPIRV, s.Err, s.FrontEnd = optimized.SPIRV, optimized.Err, strings.TrimPrefix(s.FrontEnd+", "+optimized.FrontEnd, ", ")
		}
		unit.Shaders = append(unit.Shaders, &s)
	}
	return unit
}

// readRelativeFile reads a file that a script names.
func (item Item) readRelativeFile(name string) ([]byte, error) {
	data, err := item.files.readFile(resolveRelativePath(item.path, name), true)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// formatProgramName appends to the shader's name the entry point, constants and passes that distinguish its programs.
func formatProgramName(script *amber.File, program *workload.Program) string {
	source := script.Sources[program]
	var entryVaries, constantsVary, passesVary bool
	for _, other := range script.Workload.Programs {
		if otherSource := script.Sources[other]; otherSource.Shader == source.Shader {
			entryVaries = entryVaries || other.EntryPoint != program.EntryPoint
			passesVary = passesVary || !slices.Equal(otherSource.OptimizerFlags, source.OptimizerFlags)
			constantsVary = constantsVary || !maps.Equal(other.SpecConstants, program.SpecConstants)
		}
	}
	name, separator := source.Shader.Name, ":"
	if entryVaries {
		name += ":" + program.EntryPoint
	}
	for _, id := range slices.Sorted(maps.Keys(program.SpecConstants)) {
		if constantsVary {
			name, separator = fmt.Sprintf("%s%s%d=%d", name, separator, id, program.SpecConstants[id]), ","
		}
	}
	if passesVary && source.OptimizerFlags != nil {
		name += separator + strings.Join(source.OptimizerFlags, ",")
	}
	return name
}

func (c *Corpus) loadScriptShader(ctx context.Context, item Item, script *amber.File, source *amber.Shader) *Shader {
	s := &Shader{Key: bench.Key{Stage: source.Stage}}
	main := sourceFile{resolveRelativePath(item.path, source.File), source.Source}
	data := []byte(source.Source)
	if source.File != "" && !source.IsVirtual {
		if data, s.Err = item.readRelativeFile(source.File); s.Err != nil {
			return s
		}
		main.text = amber.DecodeText(data)
	} else if source.File == "" {
		main.path = resolveRelativePath(item.path, nonWordPattern.ReplaceAllString(source.Name, "_")+".inline")
	}
	switch source.Format {
	case amber.Passthrough:
		s.SPIRV = passthroughShader
	case amber.SPIRVBinary:
		s.SPIRV = data
	case amber.SPIRVHex:
		s.SPIRV, s.Err = decodeHexModule(main.text)
	default:
		virtualFiles := map[string]string{}
		for name, text := range script.VirtualFiles {
			virtualFiles[resolveRelativePath(item.path, name)] = text
		}
		if (source.Format == amber.OpenCL || source.Format == amber.LLVMIR) && (c.ShouldFindKernels || c.findFrontEndForFormat(source.Format) == nil) {
			c.prepareKernel(s, source.Format, item, main, virtualFiles)
		} else if job := c.collectSources(s, item, cmp.Or(c.findFrontEndForFormat(source.Format), new(config.FrontEnd)), main, virtualFiles); s.Err == nil {
			c.compileScriptShader(ctx, s, item, source, job)
		}
	}
	return s
}

var nonWordPattern = lazyregexp.New(`\W+`)

func (c *Corpus) findFrontEndForFormat(format string) *config.FrontEnd {
	for i, frontEnd := range c.FrontEnds {
		if strings.EqualFold(frontEnd.Format, format) {
			return &c.FrontEnds[i]
		}
	}
	return nil
}

func (c *Corpus) compileScriptShader(ctx context.Context, s *Shader, item Item, source *amber.Shader, job frontEndJob) {
	if source.File != "" {
		if module, err := item.readRelativeFile(source.File + ".spv"); err == nil && (item.files.embeddedFS != nil || isBuiltFrom(module, job.files)) {
			s.SPIRV = module
			return
		}
	}
	targetEnv := cmp.Or(source.TargetEnv, scriptTargetEnv)
	job.entryPoint = defaultEntryPoint
	switch section := c.findFrontEndForFormat(source.Format); {
	case section != nil:
		c.compileSource(ctx, s, c.newConfiguredCommand(section), job)
	case source.Format == amber.GLSL:
		job.files = removeLineDirectives(job.files)
		c.compileGLSL(ctx, s, newGlslangCommand(targetEnv), job)
	case source.Format == amber.HLSL:
		// A script binds by register number, so registers are not shifted.
		job.files = removeLineDirectives(job.files)
		c.compileSource(ctx, s, newGlslangHLSLCommand(targetEnv), job)
	case source.Format == amber.SPIRVText:
		c.compileSource(ctx, s, newAssemblerCommand(targetEnv), job)
	default:
		s.Err = fmt.Errorf("line %d: no front end is configured for the format %.40q", source.Line, source.Format)
	}
}
