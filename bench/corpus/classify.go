package corpus

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

type fileKind int

const (
	unknownFileKind fileKind = iota
	amberScript
	fossilizeArchive
	spirvBinary
	spirvText
	presetSource // compiled by the preset of its language
	shaderTest
	commandSource // compiled by a configured command
	kernelSource
)

var fileKindBySuffix = map[string]fileKind{
	".amber": amberScript, ".spv": spirvBinary, ".spirv": spirvBinary,
	".spvasm": spirvText, ".spvas": spirvText, ".shader_test": shaderTest, ".foz": fossilizeArchive,
}

const slangSuffix = ".slang"

var (
	languageBySuffix = map[string]config.Language{".hlsl": config.HLSL, slangSuffix: config.Slang, ".wgsl": config.WGSL}
	// ambiguousSuffixes are shared by several languages, or by shaders and other files, so the content decides.
	ambiguousSuffixes = []string{".glsl", ".vs", ".fs", ".ps", ".gs", ".vsh", ".fsh", ".psh", ".gsh", ".csh", ".fx", ".compute"}
	headerSuffixes    = []string{".hlsli", ".hlslh", ".fxh", ".slangh", ".glslh", ".glsli", ".ush"}
	// otherLanguageSuffixes are those of shaders that need an engine's or a platform's own compiler.
	otherLanguageSuffixes = []string{".metal", ".shader", ".usf", ".gdshader", ".cg", ".azsl", ".wesl", ".pssl", ".sksl", ".raytrace", ".dxil", ".dxbc"}
)

// The remedies for skipped files.
const (
	commandRemedy    = "add a [[corpus.front-end]] whose command compiles the language to SPIR-V"
	entryPointRemedy = "no entry point was found; set stage and entry-points in a [[corpus.front-end]], or exclude headers"
	languageRemedy   = "it has a .spv file and no #version, so it may not be GLSL; set language in a [[corpus.front-end]]"
	stageRemedy      = "the stage is unknown; set stage in a [[corpus.front-end]]"
)

// inferStageFromSuffix returns the stage that the last or second last suffix of a file names in glslang's way, or "".
func inferStageFromSuffix(name string) string {
	for range 2 {
		suffix := path.Ext(name)
		if stage := lookupStageSuffix(suffix); stage != "" {
			return stage
		}
		name = strings.TrimSuffix(name, suffix)
	}
	return ""
}

func lookupStageSuffix(suffix string) string {
	word := strings.TrimPrefix(suffix, ".")
	if stage := config.LookupStage(word); strings.EqualFold(stage.Suffix, word) {
		return stage.Name
	}
	return ""
}

// inferGLSLStage returns the stage that a GLSL file's suffix, pragma or name gives, or "".
func inferGLSLStage(file, text string) string {
	if stage := inferStageFromSuffix(file); stage != "" {
		return stage
	}
	if m := stagePragmaPattern.FindStringSubmatch(text); m != nil {
		return cmp.Or(map[string]string{"tesscontrol": "tessellation-control", "tesseval": "tessellation-evaluation"}[m[1]], m[1])
	}
	return inferStageFromNameEnd(file)
}

var (
	mainFunctionPattern = lazyregexp.New(`main\s*\(`)
	hlslSyntaxPattern   = lazyregexp.New(`:\s*(?i:SV_\w+|(?:TEXCOORD|POSITION|COLOR)\d*\s*[,;){]|register\s*\()|\[\s*(?:numthreads\s*\(|shader\s*\(|\[vk::)|\bcbuffer\s+\w`)
	glslSyntaxPattern   = lazyregexp.New(`\bgl_[A-Z]|\blayout\s*\(|\bvarying\s`)
)

// isHLSL tells HLSL from GLSL in a file whose suffix may be either.
func isHLSL(text string) bool {
	if versionPattern.MatchString(text) {
		return false
	}
	code := removeComments(text)
	return hlslSyntaxPattern.MatchString(code) && (strings.Contains(code, "SV_") || !glslSyntaxPattern.MatchString(code))
}

func (c *Corpus) matchFrontEndSection(section *config.FrontEnd, file string) bool {
	return section.Match != "" && c.matchGlob(section.Match, file) && !c.matchPathGlobs(section.Exclude, file)
}

// listSections returns the front-end sections that match a file.
func (c *Corpus) listSections(file string) (sections []*config.FrontEnd) {
	for i := range c.FrontEnds {
		if c.matchFrontEndSection(&c.FrontEnds[i], file) {
			sections = append(sections, &c.FrontEnds[i])
		}
	}
	return sections
}

// classifyItem sets the kind and language of an item, and notes the files that it uses. A file that an argument
// names is judged by its content whatever its suffix.
func (f *itemFinder) classifyItem(item *Item, isNamed bool) {
	suffix := strings.ToLower(path.Ext(item.path))
	var hasCommand, hasStage bool
	for _, section := range f.listSections(item.path) {
		hasCommand, hasStage = hasCommand || len(section.Command) > 0, hasStage || section.Stage != ""
		item.language = cmp.Or(item.language, section.Language)
	}
	isHeader := slices.Contains(headerSuffixes, suffix)
	if isHeader && !isNamed {
		item.language = ""
	}
	item.fileKind, item.language = fileKindBySuffix[suffix], cmp.Or(item.language, languageBySuffix[suffix])
	if kernelLanguageBySuffix[suffix] != "" && (f.ShouldFindKernels || !hasCommand) {
		item.fileKind = kernelSource
		return
	}
	isOtherLanguage := slices.Contains(otherLanguageSuffixes, suffix)
	mayBeSource := item.language != "" || isNamed || lookupStageSuffix(suffix) != "" || slices.Contains(ambiguousSuffixes, suffix)
	if item.fileKind == amberScript || item.fileKind == unknownFileKind && (mayBeSource || isHeader || hasCommand) {
		data, _ := item.files.readShaderFile(item.path)
		text := amber.DecodeText(data)
		if item.fileKind == unknownFileKind && mayBeSource {
			item.classifyByContent(data, text, hasStage, isNamed)
		}
		f.recordUsedFiles(item, text)
	}
	if hasCommand {
		item.fileKind, item.SkippedFile = commandSource, nil
	} else if isOtherLanguage && item.fileKind == unknownFileKind {
		item.markSkipped(commandRemedy)
	}
}

// classifyByContent settles a file that may be a source. hasStage says that the configuration gives its stage.
func (item *Item) classifyByContent(data []byte, text string, hasStage, isNamed bool) {
	suffix := strings.ToLower(path.Ext(item.path))
	hasGLSLSuffix := lookupStageSuffix(suffix) != "" || suffix == ".glsl" && inferStageFromSuffix(item.path) != ""
	hasMain := mainFunctionPattern.MatchString(text)
	switch {
	case item.language == config.Slang && versionPattern.MatchString(text) && !shaderAttributePattern.MatchString(text):
		item.markSkipped(commandRemedy) // libretro's format has the same suffix
		return
	case item.language != "":
	case !hasGLSLSuffix && spv.HasMagic(data):
		item.fileKind = spirvBinary
	case !hasGLSLSuffix && strings.HasPrefix(text, "#!amber"):
		item.fileKind = amberScript
	case suffix != ".glsl" && isHLSL(text):
		item.language = config.HLSL
	case hasGLSLSuffix && !isNamed && !versionPattern.MatchString(text) && item.files.hasFile(item.path+".spv"):
		item.markSkipped(languageRemedy)
	case hasGLSLSuffix, stagePragmaPattern.MatchString(text), hasMain && (hasStage || inferStageFromNameEnd(item.path) != "" && versionPattern.MatchString(text)):
		item.language = config.GLSL
	case hasMain && (suffix == ".glsl" || glslSyntaxPattern.MatchString(text)):
		item.markSkipped(stageRemedy)
	}
	if item.language != "" {
		item.fileKind = presetSource
	}
}

func (item *Item) markSkipped(remedy string) {
	data, _ := item.files.readShaderFile(item.path)
	item.SkippedFile = &bench.SkippedFile{Name: item.Name, SuggestedFix: remedy, ContentHash: bench.ComputeHash(data)}
}
