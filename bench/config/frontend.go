package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// FrontEnd says how the files that match a glob become SPIR-V. When several match a file, each gives its own shaders.
type FrontEnd struct {
	// Match is the glob of the files that it compiles, and Exclude lists the globs of those that it leaves out.
	Match   string   `toml:"match"`
	Exclude []string `toml:"exclude"`
	// Format names the AmberScript shader format, such as HLSL, that it compiles.
	Format string `toml:"format"`
	// Name is appended to the names of its shaders.
	Name string `toml:"name"`
	// Language is the files' language, if their suffix does not tell.
	Language Language `toml:"language"`
	// Stage and EntryPoints replace those that are inferred from each file.
	Stage       string   `toml:"stage"`
	EntryPoints []string `toml:"entry-points"`
	// Defines gives the value of each macro. True defines it as 1; false leaves it undefined.
	Defines map[string]any `toml:"defines"`
	// Flags are added to the command of the language's preset.
	Flags []string `toml:"flags"`
	// ShaderModel is the HLSL shader model, such as 6.6.
	ShaderModel string `toml:"shader-model"`
	// Command replaces the preset. It is the program and its arguments, with the placeholders below.
	Command []string `toml:"command"`
}

// The placeholders of FrontEnd.Command. The last two must be whole arguments.
const (
	InputPlaceholder      = "{input}"
	OutputPlaceholder     = "{output}"
	OutputDirPlaceholder  = "{output-dir}"
	DepfilePlaceholder    = "{depfile}"
	StagePlaceholder      = "{stage}"
	EntryPointPlaceholder = "{entry-point}"
	ProfilePlaceholder    = "{profile}"
	DefinesPlaceholder    = "{defines}"
	IncludesPlaceholder   = "{includes}"
)

// HasPlaceholder reports whether any of arguments contains placeholder.
func HasPlaceholder(arguments []string, placeholder string) bool {
	return slices.ContainsFunc(arguments, func(argument string) bool { return strings.Contains(argument, placeholder) })
}

// Language is a source language that has a preset.
type Language string

// The languages.
const (
	GLSL  Language = "glsl"
	HLSL  Language = "hlsl"
	Slang Language = "slang"
	WGSL  Language = "wgsl"
)

// Languages lists the languages.
var Languages = []Language{GLSL, HLSL, Slang, WGSL}

// Stage holds the name that each tool has for a stage, and which front ends compile it.
type Stage struct {
	// Name is the stage in results.
	Name string
	// Suffix is glslang's file suffix, Attribute the argument of HLSL's shader attribute, and Profile the start of DXC's profile.
	Suffix, Attribute, Profile string
	// RequiresDXC is set if glslang cannot compile the stage from HLSL.
	RequiresDXC bool
}

var stages = []Stage{
	{"compute", "comp", "compute", "cs", false},
	{"vertex", "vert", "vertex", "vs", false},
	{"fragment", "frag", "pixel", "ps", false},
	{"geometry", "geom", "geometry", "gs", false},
	{"tessellation-control", "tesc", "hull", "hs", false},
	{"tessellation-evaluation", "tese", "domain", "ds", false},
	{"task", "task", "amplification", "as", true},
	{"mesh", "mesh", "mesh", "ms", true},
	{"ray-generation", "rgen", "raygeneration", libraryProfile, true},
	{"any-hit", "rahit", "anyhit", libraryProfile, true},
	{"closest-hit", "rchit", "closesthit", libraryProfile, true},
	{"miss", "rmiss", "miss", libraryProfile, true},
	{"intersection", "rint", "intersection", libraryProfile, true},
	{"callable", "rcall", "callable", libraryProfile, true},
}

// libraryProfile is the Profile that the ray tracing stages share.
const libraryProfile = "lib"

// LookupStage returns the stage that has name among its names, in any letter case, or the zero value.
func LookupStage(name string) Stage {
	name = strings.ToLower(name)
	for _, s := range stages {
		if name == s.Name || name == s.Suffix || name == s.Attribute || name == s.Profile && name != libraryProfile {
			return s
		}
	}
	return Stage{}
}

// BuildCombination returns the section's defines in the form of a permutation's.
func (f *FrontEnd) BuildCombination() Combination {
	var combination Combination
	for _, name := range slices.Sorted(maps.Keys(f.Defines)) {
		combination, _ = combination.addDefine(name, f.Defines[name]) // it cannot fail
	}
	return combination
}

var (
	shaderModelPattern = lazyregexp.New(`^6\.\d+$`)
	identifierPattern  = lazyregexp.New(`^[\pL_][\pL\d_]*$`)
)

func (c *Config) checkFrontEnds() error {
	for i := range c.Corpus.FrontEnds {
		frontEnd, key := &c.Corpus.FrontEnds[i], fmt.Sprintf("corpus.front-end.%d.", i)
		if frontEnd.Format == "" || frontEnd.Match != "" {
			if err := c.checkGlobs(key+"match", frontEnd.Match); err != nil {
				return err
			}
		}
		if err := c.checkGlobs(key+"exclude", frontEnd.Exclude...); err != nil {
			return err
		}
		frontEnd.Language = Language(strings.ToLower(string(frontEnd.Language)))
		if field, err := frontEnd.checkSettings(); err != nil {
			return c.Errorf(key+field, "%w", err)
		}
		if err := frontEnd.checkCommand(); err != nil {
			return c.Errorf(key+"command", "%w", err)
		}
	}
	return nil
}

// checkSettings returns the key of the first invalid value, and the error.
func (f *FrontEnd) checkSettings() (key string, err error) {
	switch {
	case f.Language != "" && !slices.Contains(Languages, f.Language):
		return "language", fmt.Errorf("unknown language %q; expected one of %q", f.Language, Languages)
	case f.Stage != "" && LookupStage(f.Stage).Name == "":
		return "stage", fmt.Errorf("unknown stage %q; expected a stage such as compute, vertex or fragment", f.Stage)
	case f.ShaderModel != "" && !shaderModelPattern.MatchString(f.ShaderModel):
		return "shader-model", fmt.Errorf(`shader-model %q is not a version such as "6.6"`, f.ShaderModel)
	case len(f.Flags) > 0 && len(f.Command) > 0:
		return "flags", errors.New("flags extend a preset, which command replaces; move them into command")
	}
	for _, name := range f.EntryPoints {
		if !identifierPattern.MatchString(name) {
			return "entry-points", fmt.Errorf("the entry point %q is not an identifier", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Defines)) {
		switch f.Defines[name].(type) {
		case bool, int64, float64, string:
		default:
			return "defines", fmt.Errorf("the define %s must have one value, not %v; a [[corpus.permutation]] takes several", name, f.Defines[name])
		}
	}
	return "", nil
}

func (f *FrontEnd) checkCommand() error {
	if f.Command == nil && f.Format == "" {
		return nil
	}
	if len(f.Defines) > 0 && !slices.Contains(f.Command, DefinesPlaceholder) {
		return fmt.Errorf("a front end's command must use %s to receive defines", DefinesPlaceholder)
	}
	if f.Format == "" && HasPlaceholder(f.Command, OutputDirPlaceholder) {
		return nil
	}
	for _, placeholder := range []string{InputPlaceholder, OutputPlaceholder} {
		if !HasPlaceholder(f.Command, placeholder) {
			return fmt.Errorf("a front end's command must use %s", placeholder)
		}
	}
	return nil
}
