package corpus

import (
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// hlslFunction is the part of a function definition before its body.
type hlslFunction struct {
	attributes, returnType, name, parameters, returnSemantic string
	isConditional                                            bool
}

// hlslOutline holds the declarations of an HLSL or Slang file that tell its entry points.
type hlslOutline struct {
	functions []hlslFunction
	// structBodies holds the members of each struct, by its name.
	structBodies map[string]string
	// computeMacros are the macros that contain numthreads.
	computeMacros []string
}

var (
	signaturePattern    = lazyregexp.New(`(\w+|>)\s+(\w+)\s*(?:<[\w\s:,]*>\s*)?\((\s*)\)(?:\s*:\s*(\w+))?`)
	structPattern       = lazyregexp.New(`\bstruct\s+(\w+)[^(]*$`)
	computeMacroPattern = lazyregexp.New(`define[ \t]+(\w+).*\bnumthreads\b`)
	statementWords      = []string{"else", "return", "if", "for", "while", "switch"}
)

// conditionalMarker starts each line inside #if. It is white space to the patterns.
const conditionalMarker = '\f'

// removeDirectives removes the preprocessor's lines from code, and marks the lines that they make conditional.
func removeDirectives(code string) string {
	var result strings.Builder
	depth := 0
	for line := range strings.Lines(code) {
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		switch directive = strings.TrimSpace(directive); {
		case !isDirective:
			if depth > 0 {
				result.WriteByte(conditionalMarker)
			}
			result.WriteString(line)
		case strings.HasPrefix(directive, "if"):
			depth++
		case strings.HasPrefix(directive, "endif"):
			depth--
		}
	}
	return result.String()
}

// blankBrackets replaces attributes and the contents of parentheses by spaces, and keeps all offsets.
func blankBrackets(declaration string) string {
	blanked, depth := []byte(declaration), 0
	for i, c := range blanked {
		if c == ')' || c == ']' {
			depth = max(depth-1, 0)
		}
		if depth > 0 || c == '[' || c == ']' {
			blanked[i] = ' '
		}
		if c == '(' || c == '[' {
			depth++
		}
	}
	return string(blanked)
}

func scanHLSLOutline(text string) hlslOutline {
	code := strings.ReplaceAll(removeComments(text), "\\\n", "")
	outline := hlslOutline{structBodies: map[string]string{}}
	for _, match := range computeMacroPattern.FindAllStringSubmatch(code, -1) {
		outline.computeMacros = append(outline.computeMacros, match[1])
	}
	code = removeDirectives(code)
	for start, end := 0, 0; start < len(code); start = end + 1 {
		length := strings.IndexAny(code[start:], ";{}")
		if end = start + length; length < 0 {
			break
		} else if code[end] != '{' {
			continue
		}
		declaration := code[start:end]
		if match := structPattern.FindStringSubmatch(declaration); match != nil {
			outline.structBodies[match[1]], _, _ = strings.Cut(code[end:], "}")
		} else if function, isFunction := scanSignature(declaration); isFunction {
			outline.functions = append(outline.functions, function)
		}
	}
	return outline
}

func scanSignature(declaration string) (function hlslFunction, isFunction bool) {
	matches := signaturePattern.FindAllStringSubmatchIndex(blankBrackets(declaration), -1)
	if matches == nil {
		return function, false
	}
	// Earlier matches are macros, or other branches of an #if.
	match := matches[len(matches)-1]
	getGroup := func(index int) string { return declaration[max(match[2*index], 0):max(match[2*index+1], 0)] }
	function = hlslFunction{
		attributes: declaration[:match[0]], returnType: getGroup(1), name: getGroup(2), parameters: getGroup(3), returnSemantic: getGroup(4),
		isConditional: strings.ContainsRune(declaration[strings.LastIndexByte(declaration[:match[0]], '\n')+1:], conditionalMarker),
	}
	return function, !slices.Contains(statementWords, function.returnType) && !slices.Contains(statementWords, function.name)
}
