package corpus

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// This file infers entry points from patterns in the text. It does not parse: the front end has the last word.

const defaultEntryPoint = "main"

// entryPoint is a function that a front end can compile. Its stage is empty if it is not known.
type entryPoint struct {
	name, stage string
	// hasAttribute is set if an attribute marks the function as an entry point.
	hasAttribute bool
	// isConditional is set if the preprocessor may remove the function.
	isConditional bool
	// isIncluded is set if an included file defines the function.
	isIncluded bool
}

var (
	// A stage in a file name is a delimited word (blur_ps, blur.comp), or is set off by its case (blurCS, PixelShader).
	stageWordPattern = lazyregexp.New(`(?i:(?:^|[._-])(vert(?:ex)?|frag(?:ment)?|pixel|comp(?:ute)?|geom(?:etry)?|[cvpfghdm]s)(?:[._-]|$)|[._-](as)$)|` +
		`([CVP]S)(?:[._\d-]|$)|[a-z\d]([FGHDMA]S)(?:[._\d-]|$)|^([CVP]S)[A-Z][a-z]|(Vertex|Fragment|Pixel|Compute|Geometry)Shader`)
	// entryNamePattern matches the conventional names of entry points, such as VSMain, main_ps and vertexMain.
	entryNamePattern = lazyregexp.New(`(?i)^(?:main_?)?(vert(?:ex)?|frag(?:ment)?|pixel|[vpf]s)(?:_?(?:main|shader(?:function)?))?$`)
)

// findFirstGroup returns the first group of a match that is not empty.
func findFirstGroup(match []string) string {
	if match == nil {
		return ""
	}
	return cmp.Or(match[1:]...)
}

func convertWordToStage(word string) string {
	if strings.EqualFold(word, "fs") {
		return "fragment"
	}
	return config.LookupStage(word).Name
}

// inferStageFromWords returns the stage that the last such word in a file's or function's name gives, or "".
func inferStageFromWords(name string) string {
	var stage string
	// Doubled delimiters let adjacent words both match.
	for _, match := range stageWordPattern.FindAllStringSubmatch(strings.NewReplacer("_", "__", ".", "..", "-", "--").Replace(name), -1) {
		stage = convertWordToStage(findFirstGroup(match))
	}
	return stage
}

// inferStageFromFileName returns the stage that a file name gives by any convention of HLSL, Slang or WGSL.
func inferStageFromFileName(file string) string {
	name := path.Base(file)
	suffix := strings.ToLower(path.Ext(name))
	return cmp.Or(inferStageFromSuffix(name), inferStageFromWords(strings.TrimSuffix(suffix, "h")), inferStageFromWords(name[:len(name)-len(suffix)]))
}

var lastWordPattern = lazyregexp.New(`[^._-]*\.[^.]*$`)

// inferStageFromNameEnd is inferStageFromFileName for the name's last word, which unlike vertex_utils or pixel_art leaves no doubt.
func inferStageFromNameEnd(file string) string {
	return inferStageFromFileName(lastWordPattern.FindString(path.Base(file)))
}

var wgslEntryPattern = lazyregexp.New(`@\s*(compute|vertex|fragment|task|mesh)\b[^;{}]*?\bfn\s+([\pL\d_]+)`)

func scanWGSLEntryPoints(text string) (entries []entryPoint) {
	for _, match := range wgslEntryPattern.FindAllStringSubmatch(removeComments(text), -1) {
		entries = append(entries, entryPoint{name: match[2], stage: match[1], hasAttribute: true})
	}
	return entries
}

var (
	shaderAttributePattern = lazyregexp.New(`(?i)[\[,]\s*shader\s*\(\s*"(\w+)"`)
	attributePattern       = lazyregexp.New(`[\[,]\s*(\w+)`)
	// stageByAttribute starts with the most specific attributes, as mesh shaders also have numthreads and hull shaders a domain.
	stageByAttribute = [][2]string{
		{"patchconstantfunc", "tessellation-control"}, {"domain", "tessellation-evaluation"}, {"outputtopology", "mesh"},
		{"maxvertexcount", "geometry"}, {"numthreads", "compute"}, {"earlydepthstencil", "fragment"},
	}
	fragmentOutputPattern = lazyregexp.New(`(?i):\s*SV_(?:Target|Depth)`)
	colorOutputPattern    = lazyregexp.New(`(?i)^COLOR\d?$`)
	vertexOutputPattern   = lazyregexp.New(`(?i):\s*SV_Position`)
	computeInputPattern   = lazyregexp.New(`(?i):\s*SV_(?:DispatchThread|Group)`)
	effectPassPattern     = lazyregexp.New(`(?:\bcompile\s|\bCompileShader\b)[^;]*`)
	outParameterPattern   = lazyregexp.New(`\bout\s[^,]*`)
	semanticPattern       = lazyregexp.New(`[^:]:\s*\w`)
)

func (f hlslFunction) inferStageFromAttributes() string {
	if match := shaderAttributePattern.FindStringSubmatch(f.attributes); match != nil {
		return config.LookupStage(match[1]).Name
	}
	matches := attributePattern.FindAllStringSubmatch(f.attributes, -1)
	for _, row := range stageByAttribute {
		if row[1] == "compute" && f.returnType != "void" {
			continue // DXC ignores numthreads on a helper
		}
		if slices.ContainsFunc(matches, func(match []string) bool { return strings.EqualFold(match[1], row[0]) }) {
			return row[1]
		}
	}
	return ""
}

// hlslOutlines are the outlines of a source and then of its includes.
type hlslOutlines []hlslOutline

// expandStructs appends to declarations the members of each struct that they name.
func (o hlslOutlines) expandStructs(declarations string) string {
	parts := []string{declarations}
	for _, name := range identifierPattern.FindAllString(declarations, -1) {
		for _, outline := range o {
			parts = append(parts, outline.structBodies[name])
		}
	}
	return strings.Join(parts, " ")
}

func (o hlslOutlines) inferStageFromSemantics(f hlslFunction) string {
	outputs := o.expandStructs(f.returnType + " " + strings.Join(outParameterPattern.FindAllString(f.parameters, -1), ",") + " :" + f.returnSemantic)
	switch {
	case fragmentOutputPattern.MatchString(outputs), colorOutputPattern.MatchString(f.returnSemantic):
		return "fragment"
	case vertexOutputPattern.MatchString(outputs), strings.EqualFold(f.returnSemantic, "POSITION"):
		return "vertex"
	case f.returnType == "void" && computeInputPattern.MatchString(o.expandStructs(f.parameters)):
		return "compute"
	}
	return ""
}

func (o hlslOutlines) findFunctions(name string) (functions []hlslFunction) {
	for _, outline := range o {
		for _, f := range outline.functions {
			if f.name == name {
				functions = append(functions, f)
			}
		}
	}
	return functions
}

// inferEntryPoint returns what f would be as an entry point.
func (o hlslOutlines) inferEntryPoint(f hlslFunction) entryPoint {
	entry := entryPoint{name: f.name, stage: f.inferStageFromAttributes(), isConditional: f.isConditional}
	if entry.hasAttribute = entry.stage != ""; !entry.hasAttribute {
		entry.stage = cmp.Or(o.inferStageFromSemantics(f), convertWordToStage(findFirstGroup(entryNamePattern.FindStringSubmatch(f.name))))
	}
	return entry
}

// resolveEntryPoint infers the stage of a named function. fileStage, from the file's name, decides among
// several definitions, and holds unless all of them contradict it.
func (o hlslOutlines) resolveEntryPoint(name, fileStage string) entryPoint {
	var first entryPoint
	for _, f := range o.findFunctions(name) {
		stage := o.inferEntryPoint(f).stage
		// Task shaders have the same attributes as compute shaders.
		if stage == "" || stage == fileStage || stage == "compute" && fileStage == "task" {
			return entryPoint{name: name, stage: cmp.Or(fileStage, inferStageFromWords(name))}
		}
		first.stage = cmp.Or(first.stage, stage)
	}
	return entryPoint{name: name, stage: cmp.Or(first.stage, fileStage, inferStageFromWords(name))}
}

// isEntryPointCandidate reports whether a function of the source has the signature of an entry point and is never called.
func (o hlslOutlines) isEntryPointCandidate(f hlslFunction, text string) bool {
	if f.returnSemantic == "" && !entryNamePattern.MatchString(f.name) && !semanticPattern.MatchString(o.expandStructs(f.parameters)) {
		return false
	}
	return !o[:1].isCalled(f.name, text)
}

// isCalled reports whether text, which the outlines describe, uses a function other than by defining it.
func (o hlslOutlines) isCalled(name, text string) bool {
	uses := regexp.MustCompile(`\b`+name+`\s*[("]`).FindAllStringIndex(effectPassPattern.ReplaceAllString(removeComments(text), ""), -1)
	return len(uses) > len(o.findFunctions(name))
}

// listIncludedEntryPoints returns the included functions that nothing in files calls, and that have a conventional name
// or a system value as their result. A struct with SV_Position is not enough, since helpers return those too.
func (o hlslOutlines) listIncludedEntryPoints(files []sourceFile, fileStage string) (entries []entryPoint) {
	joinTexts := sync.OnceValue(func() string {
		var text strings.Builder
		for _, file := range files {
			text.WriteString(file.text + "\n")
		}
		return text.String()
	})
	for _, outline := range o[1:] {
		for _, f := range outline.functions {
			result := ":" + f.returnSemantic
			if !entryNamePattern.MatchString(f.name) && !vertexOutputPattern.MatchString(result) && !fragmentOutputPattern.MatchString(o.expandStructs(f.returnType)+result) {
				continue
			}
			if stage := o.inferEntryPoint(f).stage; (fileStage == "" || stage == fileStage) && !o.isCalled(f.name, joinTexts()) {
				entries = appendEntryPoint(entries, entryPoint{name: f.name, stage: stage, isConditional: true, isIncluded: true})
			}
		}
	}
	return entries
}

// findConflictingStage returns the stage that attributes give a function, if no definition of it can have sectionStage.
func (o hlslOutlines) findConflictingStage(name, sectionStage string) (stage string) {
	for _, f := range o.findFunctions(name) {
		stage = f.inferStageFromAttributes()
		// Task and mesh shaders have numthreads too, and #if may choose among several signatures for one body.
		if stage == "" || stage == sectionStage || stage == "compute" && (sectionStage == "task" || sectionStage == "mesh") || strings.Contains(f.attributes, name+"(") {
			return ""
		}
	}
	return stage
}

// listEntryPoints returns the entry points that the source text defines or, if it has none, those that it includes.
func (o hlslOutlines) listEntryPoints(text, fileStage string) []entryPoint {
	var entries, guesses []entryPoint
	for i, outline := range o {
		for _, f := range outline.functions {
			// Headers are full of unused helpers, so only the source's own functions are judged by their signatures.
			if f.name != defaultEntryPoint && f.inferStageFromAttributes() == "" && (i > 0 || !o.isEntryPointCandidate(f, text)) {
				continue
			}
			entry := o.inferEntryPoint(f)
			switch {
			case f.name == defaultEntryPoint && (fileStage != "" || entry.stage == ""):
				entry = o.resolveEntryPoint(f.name, fileStage)
			case entry.stage == "compute" && !entry.hasAttribute && f.name != defaultEntryPoint && !o.hasComputeMacro(f.attributes):
				continue // without numthreads it is a helper
			case entry.stage == "" && f.returnType == "void" && inferStageFromWords(f.name) == "fragment":
				entry.stage = "fragment" // it only discards
			case entry.stage == "" && fileStage != "", !entry.hasAttribute && fileStage != "" && entry.stage != fileStage:
				guesses = append(guesses, entryPoint{name: f.name, stage: cmp.Or(entry.stage, fileStage)})
				continue
			}
			entry.isIncluded = i > 0
			entry.isConditional = (entry.isConditional || entry.isIncluded) && f.name != defaultEntryPoint
			// A header may serve several stages, of which the file's name picks one.
			isOtherStage := entry.isIncluded && fileStage != "" && entry.stage != fileStage && f.name != defaultEntryPoint
			if entry.stage != "" && !isOtherStage {
				entries = appendEntryPoint(entries, entry)
			}
		}
		if i == 0 && entries != nil {
			break
		}
	}
	switch {
	case entries != nil:
		return entries
	case guesses != nil:
		return guesses[len(guesses)-1:]
	case o.hasComputeMacroCall(text):
		return []entryPoint{{name: defaultEntryPoint, stage: "compute"}}
	}
	return nil
}

// mainMacroCallPattern matches a macro that has main among its arguments.
var mainMacroCallPattern = lazyregexp.New(`(\w+)\s*\([^()]*\bmain\b`)

// hasComputeMacroCall reports whether text declares main through a macro that contains numthreads.
func (o hlslOutlines) hasComputeMacroCall(text string) bool {
	return slices.ContainsFunc(mainMacroCallPattern.FindAllStringSubmatch(text, -1), func(call []string) bool { return o.hasComputeMacro(call[1]) })
}

// hasComputeMacro reports whether code uses a macro that contains numthreads.
func (o hlslOutlines) hasComputeMacro(code string) bool {
	return slices.ContainsFunc(identifierPattern.FindAllString(code, -1), func(name string) bool {
		return slices.ContainsFunc(o, func(outline hlslOutline) bool { return slices.Contains(outline.computeMacros, name) })
	})
}

func appendEntryPoint(entries []entryPoint, entry entryPoint) []entryPoint {
	if slices.ContainsFunc(entries, func(e entryPoint) bool { return e.name == entry.name && e.stage == entry.stage }) {
		return entries
	}
	return append(entries, entry)
}

// findEntryPoints returns the entry points that section selects in files, which are a source and its includes.
func (c *Corpus) findEntryPoints(language config.Language, section *config.FrontEnd, files []sourceFile) (entries []entryPoint) {
	main, sectionStage := files[0], config.LookupStage(section.Stage).Name
	fileStage := cmp.Or(sectionStage, inferStageFromFileName(main.path))
	var outlines hlslOutlines
	if language == config.WGSL {
		entries = scanWGSLEntryPoints(main.text)
	} else {
		outlines = hlslOutlines{scanHLSLOutline(main.text)}
		for _, file := range files[1:] {
			outlines = append(outlines, c.outlines.load(file.text, scanHLSLOutline))
		}
		if entries = outlines.listEntryPoints(main.text, fileStage); entries == nil {
			entries = outlines.listIncludedEntryPoints(files, fileStage)
		}
	}
	if len(section.EntryPoints) == 0 {
		if sectionStage != "" && !slices.ContainsFunc(entries, func(entry entryPoint) bool { return entry.stage == sectionStage }) {
			// The section's stage selects nothing, so entry points with an attribute keep their own.
			return slices.DeleteFunc(entries, func(entry entryPoint) bool {
				return entry.isIncluded && entry.name != defaultEntryPoint || outlines.findConflictingStage(entry.name, sectionStage) == ""
			})
		}
		return slices.DeleteFunc(entries, func(entry entryPoint) bool {
			// Slang's imports do not export entry points.
			return sectionStage != "" && entry.stage != sectionStage || language == config.Slang && entry.isIncluded && fileStage == ""
		})
	}
	var named []entryPoint
	for _, name := range section.EntryPoints {
		entry := outlines.resolveEntryPoint(name, fileStage)
		if i := slices.IndexFunc(entries, func(e entryPoint) bool { return e.name == name }); i >= 0 {
			entry.stage = entries[i].stage
		}
		entry.isIncluded = !strings.Contains(main.text, name)
		if sectionStage != "" {
			entry.stage = cmp.Or(outlines.findConflictingStage(name, sectionStage), sectionStage)
		}
		named = appendEntryPoint(named, entry)
	}
	return named
}
