package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// sourceFile is a text that a front end reads.
type sourceFile struct{ path, text string }

const whitespacePattern = `(?:\s|/\*(?s:.*?)\*/)*`

// includePattern matches an #include of a quoted name, a bracketed name or a macro, and Slang's imports of a file or a module.
var includePattern = lazyregexp.New(`#` + whitespacePattern + `include\b` + whitespacePattern + `(?:"([^"\n]*)"|<([^>\n]*)>|[A-Z_a-z])|` +
	`\b(?:import|__include)\s+(?:"([^"\n]*)"|([\w./-]+))\s*;`)

// computedIncludeName is the name of a file that is included through a macro.
const computedIncludeName = ""

// scanIncludes lists what a text may include or import, under any condition.
func scanIncludes(text string) []string {
	if !strings.Contains(text, "include") && !strings.Contains(text, "import") && !strings.Contains(text, "\\\n") {
		return nil
	}
	var names []string
	for _, m := range includePattern.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
		name := findFirstGroup(m)
		if m[3]+m[4] != "" && !strings.HasSuffix(name, slangSuffix) {
			name = m[3] + strings.ReplaceAll(m[4], ".", "/") + slangSuffix
		}
		names = append(names, name)
	}
	return names
}

// normalizeImport returns the second spelling that Slang tries for an imported file, and leaves other names alone.
func normalizeImport(name string) string {
	if strings.HasSuffix(name, slangSuffix) {
		return strings.ReplaceAll(name, "_", "-")
	}
	return name
}

func removeComments(text string) string { return commentPattern.ReplaceAllString(text, " ") }

var lineDirectivePattern = lazyregexp.New(`(?m)^[ \t]*#line[ \t]+\d+[ \t]*(?:\d+|"[^"\n]*")?`)

// removeLineDirectives returns files without their #line directives, so that errors and debug information have physical
// line numbers. It leaves files alone if their code can depend on the directives.
func removeLineDirectives(files []sourceFile) []sourceFile {
	files = slices.Clone(files)
	if !slices.ContainsFunc(files, func(f sourceFile) bool {
		return strings.Contains(f.text, "__LINE__") || strings.Contains(f.text, "__FILE__")
	}) {
		for i, file := range files {
			if strings.Contains(file.text, "#line") {
				files[i].text = lineDirectivePattern.ReplaceAllString(file.text, "")
			}
		}
	}
	return files
}

var (
	commentPattern     = lazyregexp.New(`//.*|/\*(?s:.*?)\*/`)
	conditionalPattern = lazyregexp.New(`#\s*if`)
)

// findIncludeCycle returns a file on an unconditional include cycle, or "". glslang does not terminate on one.
func findIncludeCycle(files []sourceFile) string {
	next := map[string][]string{}
	for _, file := range files {
		if !strings.Contains(file.text, "include") {
			continue
		}
		if code := removeComments(file.text); !conditionalPattern.MatchString(code) {
			for _, name := range scanIncludes(code) {
				next[file.path] = append(next[file.path], resolveRelativePath(file.path, name))
			}
		}
	}
	onStack := map[string]bool{}
	var visit func(file string) string
	visit = func(file string) (found string) {
		if onStack[file] {
			return path.Base(file)
		}
		included := next[file]
		onStack[file], next[file] = true, nil
		for _, other := range included {
			found = cmp.Or(found, visit(other))
		}
		onStack[file] = false
		return found
	}
	for _, file := range files {
		if found := visit(file.path); found != "" {
			return found
		}
	}
	return ""
}

// textMemo remembers a function of the text of headers, which many shaders share. It is safe for concurrent use.
type textMemo[T any] struct{ values sync.Map }

func (m *textMemo[T]) load(text string, compute func(string) T) T {
	value, isKnown := m.values.Load(text)
	if !isKnown {
		value, _ = m.values.LoadOrStore(text, sync.OnceValue(func() T { return compute(text) }))
	}
	return value.(func() T)()
}

// sourceSet is a source and what it may include.
type sourceSet struct {
	// files starts with the main source.
	files []sourceFile
	// absentFiles are the paths at which an include was searched for in vain.
	absentFiles []string
	// unresolvedNames are the includes that were not found anywhere.
	unresolvedNames []string
}

// includeResolver collects a source and its transitive includes.
type includeResolver struct {
	fileSystem  *fileSystem
	includeDirs []string
	// virtualFiles holds a script's VIRTUAL_FILEs by path. It is nil for bare shaders.
	virtualFiles map[string]string
	includeNames *textMemo[[]string]
	sourceSet
	// existsByPath tells for each path that was searched whether it has a file.
	existsByPath map[string]bool
}

// collectIncludes returns main and its includes or, with an error, main alone.
func (in *includeResolver) collectIncludes(main sourceFile) (sourceSet, error) {
	in.files, in.existsByPath = []sourceFile{main}, map[string]bool{main.path: true}
	for i, size := 0, 0; i < len(in.files); i++ {
		file, fileCount := in.files[i], len(in.files)
		if size += len(file.text); size > maxFileBytes || fileCount > maxIncludeCount {
			return sourceSet{files: in.files[:1]}, fmt.Errorf("the %d source files of at least %d bytes exceed the limit of %d files or %d MiB", fileCount, size, maxIncludeCount, maxFileBytes>>20)
		}
		var names []string
		if i == 0 {
			names = scanIncludes(file.text)
		} else {
			names = in.includeNames.load(file.text, scanIncludes)
		}
		dirs := append([]string{path.Dir(file.path), path.Dir(main.path)}, in.includeDirs...)
		for _, name := range names {
			isFound, err := in.resolveInclude(name, dirs)
			if !isFound && err == nil {
				isFound, err = in.resolveInclude(normalizeImport(name), dirs)
			}
			if err != nil {
				return sourceSet{files: in.files[:1]}, err
			} else if !isFound {
				in.unresolvedNames = append(in.unresolvedNames, name)
			}
		}
	}
	return in.sourceSet, nil
}

// resolveInclude adds an included file. A missing file is left for the front end to report, because the directive may be inactive.
func (in *includeResolver) resolveInclude(name string, dirs []string) (isFound bool, err error) {
	if name == computedIncludeName {
		return false, nil
	}
	for _, dir := range dirs {
		file := resolveRelativePath(dir+"/.", name)
		if escapesFileSystemRoot(dir, name) {
			return false, fmt.Errorf("#include %q: %w", name, errOutsideCorpus)
		}
		if _, isKnown := in.existsByPath[file]; !isKnown {
			if in.existsByPath[file], err = in.addFile(file); err != nil {
				return false, fmt.Errorf("#include %q: %w", name, err)
			}
		}
		if in.existsByPath[file] {
			return true, nil
		}
	}
	return false, nil
}

func (in *includeResolver) addFile(file string) (exists bool, err error) {
	text, exists := in.virtualFiles[file]
	if !exists {
		data, err := in.fileSystem.readFile(file, true)
		if errors.Is(err, errOutsideCorpus) && (in.virtualFiles != nil || isExistingFile(file)) {
			return false, err
		} else if err != nil {
			in.absentFiles = append(in.absentFiles, file)
			return false, nil
		}
		text = amber.DecodeText(data)
	}
	in.files = append(in.files, sourceFile{file, text})
	return true, nil
}

func isExistingFile(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// escapesFileSystemRoot reports whether name has more ".." than dir has parents. Front ends read a copy
// of the sources in a deeper directory, from where such a name would reach other files.
func escapesFileSystemRoot(dir, name string) bool {
	return strings.HasPrefix(path.Clean("./"+dir+"/"+strings.ReplaceAll(name, `\`, "/")), "../")
}
