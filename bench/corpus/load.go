package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// Unit is a loaded Item: a workload with its shaders, or bare shaders.
type Unit struct {
	Shaders []*Shader
	// Workload is nil for bare shaders.
	Workload *workload.Workload
	// ScriptHash covers the script that Workload was parsed from, and its data files. It is zero without one.
	ScriptHash filecache.Key
}

// Shader is one entry point, ready for a toolchain.
type Shader struct {
	bench.Key
	SPIRV []byte
	// Language is amber.OpenCL or amber.LLVMIR for a source that has no SPIR-V, and Defines its macros.
	Language   string
	Defines    []string
	EntryPoint string
	// SpecConstants holds the bits of specialisation constants, by id.
	SpecConstants map[uint32]uint64
	// Pipeline and StageState are set for a stage of an archive's pipeline.
	Pipeline   *RecordedPipeline
	StageState vkstate.Stage
	// Program is the shader's program in the unit's workload, or nil.
	Program    *workload.Program
	SourceHash bench.Hash
	// Sources starts with the main file. It is empty when the input is SPIR-V.
	Sources []bench.SourceFile
	// FrontEnd is what made the SPIR-V, as bench.Row has it.
	FrontEnd     string
	Dependencies Dependencies
	// InputSections indexes the [[corpus.input]] sections that match the shader's file.
	InputSections []int
	// Err says why there is no SPIR-V.
	Err error
	// optimizerFlags are the flags that spirv-opt ran with.
	optimizerFlags []string
	// extraHashParts are what decides the SPIR-V besides Sources and the permutation.
	extraHashParts []string
}

// BuildCompilerInput returns the shader as input for the compiler.
func (s *Shader) BuildCompilerInput() compiler.Shader {
	return compiler.Shader{SPIRV: s.SPIRV, Entry: s.EntryPoint, Stage: ir.Stage(s.Stage), Constants: s.SpecConstants}
}

// StripNames returns a copy without the fields that only say where the shader came from, on which no metric depends.
func (s *Shader) StripNames() Shader {
	strip := func(s Shader) *Shader {
		s.Shader, s.SourceHash, s.FrontEnd, s.Dependencies, s.InputSections, s.Pipeline, s.extraHashParts = "", 0, "", Dependencies{}, nil, nil, nil
		return &s
	}
	stripped := strip(*s)
	if s.Pipeline != nil {
		stripped.Pipeline = new(*s.Pipeline)
		stripped.Pipeline.Shaders = nil
		for _, stage := range s.Pipeline.Shaders {
			stripped.Pipeline.Shaders = append(stripped.Pipeline.Shaders, strip(*stage))
		}
	}
	return *stripped
}

// FindSource returns a file that the shader's debug information names. The original
// text takes precedence over that in the module, which a front end may have changed.
func (s *Shader) FindSource(name, text string) bench.SourceFile {
	for _, source := range s.Sources {
		if path.Base(source.Name) == path.Base(name) && (text == "" || source.Name == path.Clean(name)) {
			return source
		}
	}
	return bench.SourceFile{Name: name, Text: text}
}

// The default target environments, and the stage of a shader that could not be loaded.
const (
	bareTargetEnv   = "vulkan1.3"
	scriptTargetEnv = "vulkan1.1"
	unknownStage    = "unknown"
)

var (
	stagePragmaPattern      = lazyregexp.New(`(?m)^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)`)
	shaderFilePattern       = lazyregexp.New(`(?m)^[ \t]*SHADER\s(?:[^#\n]|\\\r?\n)*\sFILE\s+"?([^\s#"]+)`)
	includeExtensionPattern = lazyregexp.New(`(?m)^[ \t]*#[ \t]*extension[ \t]+GL_\w+_include`)
	memoryModelPattern      = lazyregexp.New(`(?m)^[ \t]*OpMemoryModel[ \t]`)
	versionCommentPattern   = lazyregexp.New(`(?m)^; Version: (1\.[0-6])`)
)

// LoadItem reads an item and runs its front ends. An error in the item is stored in its shaders' Err;
// the error returned is a *bench.EnvironmentError.
func (c *Corpus) LoadItem(ctx context.Context, item Item) (*Unit, error) {
	unit, isNamed := new(Unit), false
	if item.SkippedFile != nil {
		return unit, nil
	} else if item.pipeline != nil {
		return c.loadPipeline(item)
	}
	data, err := item.files.readShaderFile(item.path)
	switch {
	case err != nil:
		unit.Shaders = []*Shader{{Key: bench.Key{Stage: inferStageFromSuffix(item.path)}, Err: err}}
	case item.fileKind == amberScript:
		unit = c.loadScript(ctx, item, data)
	case item.fileKind == kernelSource:
		unit.Shaders = c.loadKernels(kernelLanguageBySuffix[strings.ToLower(path.Ext(item.path))], item, amber.DecodeText(data))
	case item.fileKind == shaderTest:
		unit.Shaders = c.loadShaderTest(ctx, item, amber.DecodeText(data))
	case item.fileKind == spirvBinary:
		unit.Shaders = splitEntryPoints(&Shader{Key: bench.Key{Stage: inferStageFromSuffix(item.path)}, SPIRV: data})
	default:
		unit.Shaders, isNamed = c.loadSource(ctx, item, amber.DecodeText(data)), true
	}
	for _, s := range unit.Shaders {
		if fault, ok := errors.AsType[*bench.EnvironmentError](s.Err); ok {
			return nil, &bench.EnvironmentError{Err: fmt.Errorf("%s: %w", item.Name, fault.Err)}
		}
		if len(unit.Shaders) == 1 && !isNamed {
			s.Shader = ""
		}
		flags := item.permutation.Defines
		if s.Program != nil {
			flags = s.optimizerFlags
		} else if s.Err == nil && s.SPIRV != nil {
			s.SpecConstants, s.Err = encodeConstants(item.permutation, s.SPIRV)
		}
		s.Shader, s.Stage = joinNameParts(item.Name, s.Shader, item.permutation.FormatLabel()), cmp.Or(s.Stage, unknownStage)
		s.SourceHash = s.computeSourceHash(flags, data)
		s.InputSections = c.ListInputSections(item)
	}
	unit.Shaders = appendFlippedShaders(unit.Shaders, item.permutation, data)
	return unit, nil
}

func (s *Shader) computeSourceHash(flags []string, file []byte) bench.Hash {
	parts := [][]byte{fmt.Append(nil, s.Stage, s.EntryPoint, s.SpecConstants, flags)}
	for _, source := range s.Sources {
		parts = append(parts, []byte(source.Text))
	}
	for _, part := range s.extraHashParts {
		parts = append(parts, []byte(part))
	}
	switch {
	case s.Sources != nil && !s.Dependencies.IsPartial:
	case s.SPIRV != nil:
		parts = append(parts, s.SPIRV)
	default:
		parts = append(parts, file)
	}
	return bench.ComputeHash(parts...)
}

// splitEntryPoints makes a shader of each entry point of a module.
func splitEntryPoints(module *Shader) []*Shader {
	var entries []compiler.EntryPoint
	if module.Err == nil {
		entries, module.Err = compiler.EntryPoints(module.SPIRV)
	}
	if module.Err == nil && len(entries) == 0 {
		module.Err = ir.NewUnsupportedError("modules without an entry point")
	}
	if module.Err != nil {
		return []*Shader{module}
	}
	var list []*Shader
	seen := map[compiler.EntryPoint]bool{}
	for _, entry := range entries {
		if !seen[entry] {
			seen[entry] = true
			s := *module
			s.Shader, s.EntryPoint, s.Stage = strings.ToValidUTF8(entry.Name, "?"), entry.Name, string(entry.Stage)
			list = append(list, &s)
		}
	}
	return list
}

func (c *Corpus) loadShaderTest(ctx context.Context, item Item, text string) []*Shader {
	var list []*Shader
	for _, section := range parseShaderTest(removeLineDirectives([]sourceFile{{text: text}})[0].text) {
		s := &Shader{Key: bench.Key{Shader: section.stage, Stage: section.stage}, EntryPoint: "main"}
		job := c.collectSources(s, item, new(config.FrontEnd), sourceFile{item.path, section.text}, nil)
		if section.isAssembly {
			s.Err = ir.NewUnsupportedError("ARB assembly programs")
		}
		if s.Err == nil {
			s.Sources[0].Text = text
			c.compileGLSL(ctx, s, newOpenGLCommand(), job)
		}
		list = append(list, s)
	}
	if list == nil {
		return []*Shader{{Err: errors.New("the file has no shader section")}}
	}
	return list
}
