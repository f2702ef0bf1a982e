package corpus

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus/amber"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// maxDetectedPathCount is the most directories that a detected configuration lists before it names their parents.
const maxDetectedPathCount = 8

// DetectLayout scans rootDir and returns the corpus settings that measure its shaders, and the count of files in each language.
// paths, if there are any, are kept as the corpus. ignoredPaths are the files and directories that a checkout lacks.
func DetectLayout(ctx context.Context, rootDir string, paths, ignoredPaths []string) (config.Corpus, map[string]int, error) {
	c := &Corpus{Corpus: config.Corpus{Paths: paths}, RootDir: rootDir, BaseDir: rootDir, Cache: filecache.OpenDefault()}
	if len(paths) == 0 {
		c.Paths = []string{"."}
	}
	items, err := c.FindItems()
	if err != nil && !errors.Is(err, ErrNoShaders) && !bench.IsEnvironmentError(err) {
		return config.Corpus{}, nil, err
	}
	isIgnored := map[string]bool{}
	for _, name := range ignoredPaths {
		isIgnored[path.Clean(name)] = true
	}
	items, ignoredItems := partitionItems(items, isIgnored)
	if len(paths) == 0 && len(items) > 0 {
		c.Paths = selectShaderDirs(items)
	}
	c.Exclude = c.listExclusions(items, ignoredItems, isIgnored)
	c.detectIncludeDirs(ctx, items, indexFilesByBaseName(rootDir, isIgnored))
	fileCounts := map[string]int{}
	for _, item := range items {
		fileCounts[item.describeLanguage()]++
	}
	return c.Corpus, fileCounts, ctx.Err()
}

func (item Item) describeLanguage() string {
	switch {
	case item.fileKind == presetSource && item.language == config.Slang:
		return "Slang"
	case item.fileKind == presetSource:
		return strings.ToUpper(string(item.language))
	case item.fileKind == spirvBinary || item.fileKind == spirvText:
		return "SPIR-V"
	}
	return strings.ToLower(path.Ext(item.path))
}

// findAncestor returns the outermost of name and its directories that satisfies isMatch, or "".
func findAncestor(name string, isMatch func(string) bool) string {
	for i, c := range name + "/" {
		if c == '/' && isMatch(name[:i]) {
			return name[:i]
		}
	}
	return ""
}

func partitionItems(items []Item, isIgnored map[string]bool) (trackedItems, ignoredItems []Item) {
	for _, item := range items {
		if findAncestor(item.Name, func(name string) bool { return isIgnored[name] }) == "" {
			trackedItems = append(trackedItems, item)
		} else {
			ignoredItems = append(ignoredItems, item)
		}
	}
	return trackedItems, ignoredItems
}

var globCharacterPattern = lazyregexp.New(`[*?\[\]{}]`)

func escapeGlob(name string) string { return globCharacterPattern.ReplaceAllString(name, `\$0`) }

// selectShaderDirs returns globs of the few directories that hold all items. Unlike a directory, a glob may match
// nothing in an older commit.
func selectShaderDirs(items []Item) (globs []string) {
	dirs := map[string]bool{}
	for _, item := range items {
		// The other directories under one such as "shaders" will get shaders too.
		dir := path.Dir(item.Name)
		dirs[cmp.Or(findAncestor(dir, func(name string) bool { return strings.Contains(strings.ToLower(path.Base(name)), "shader") }), dir)] = true
	}
	for !dirs["."] {
		maps.DeleteFunc(dirs, func(dir string, _ bool) bool {
			return findAncestor(path.Dir(dir), func(name string) bool { return dirs[name] }) != ""
		})
		names := slices.Sorted(maps.Keys(dirs))
		if len(names) <= maxDetectedPathCount {
			for _, dir := range names {
				globs = append(globs, escapeGlob(dir)+"/**")
			}
			return globs
		}
		deepest := slices.MaxFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		dirs[path.Dir(deepest)] = true
	}
	return []string{"."}
}

// listExclusions returns globs for the ignored items within the corpus, which are usually compiled copies of the others.
func (c *Corpus) listExclusions(items, ignoredItems []Item, isIgnored map[string]bool) []string {
	isTrackedSuffix, globs := map[string]bool{}, map[string]bool{}
	for _, item := range items {
		isTrackedSuffix[path.Ext(item.Name)] = true
	}
	for _, item := range ignoredItems {
		name := findAncestor(item.Name, func(name string) bool { return isIgnored[name] })
		switch suffix := path.Ext(name); {
		case len(items) == 0, !slices.Contains(c.Paths, ".") && !c.matchPathGlobs(c.Paths, item.path):
		case name == item.Name && !isTrackedSuffix[suffix]:
			globs["*"+escapeGlob(suffix)] = true
		default:
			globs[escapeGlob(name)] = true
		}
	}
	return slices.Sorted(maps.Keys(globs))
}

// indexFilesByBaseName lists the paths of the files under rootDir.
func indexFilesByBaseName(rootDir string, isIgnored map[string]bool) map[string][]string {
	index := map[string][]string{}
	// An unreadable directory holds no usable includes.
	_ = fs.WalkDir(os.DirFS(makeAbsolutePath("", rootDir)), ".", func(name string, entry fs.DirEntry, err error) error {
		isSkipped := err != nil || isIgnored[name] || name != "." && strings.HasPrefix(entry.Name(), ".")
		if isSkipped && entry != nil && entry.IsDir() {
			return fs.SkipDir
		} else if !isSkipped && !entry.IsDir() {
			index[entry.Name()] = append(index[entry.Name()], name)
		}
		return nil
	})
	return index
}

// hostHeaderSuffixes are those of headers that a file shared with C++ includes only for C++.
var hostHeaderSuffixes = []string{"", ".h", ".hh", ".hpp", ".inl"}

// detectIncludeDirs adds to c.Include the directories that resolve the items' includes.
func (c *Corpus) detectIncludeDirs(ctx context.Context, items []Item, filesByBaseName map[string][]string) {
	// isHostOnly holds the includes without which a shader compiled.
	isHostOnly := map[string]bool{}
	for _, item := range items {
		for item.fileKind == presetSource && ctx.Err() == nil {
			dir := c.findMissingIncludeDir(ctx, item, filesByBaseName, isHostOnly)
			if dir == "" {
				break
			}
			c.Include = append(c.Include, dir)
		}
	}
}

// findMissingIncludeDir returns a directory that resolves one more of an item's includes, or "".
func (c *Corpus) findMissingIncludeDir(ctx context.Context, item Item, filesByBaseName map[string][]string, isHostOnly map[string]bool) string {
	data, _ := item.files.readShaderFile(item.path)
	item.files = (&itemFinder{Corpus: c}).newFileSystem(makeAbsolutePath("", c.RootDir))
	job := c.collectSources(new(Shader), item, new(config.FrontEnd), sourceFile{item.path, amber.DecodeText(data)}, nil)
	for _, name := range job.unresolvedNames {
		dir := selectIncludeDir(item, strings.ReplaceAll(name, `\`, "/"), filesByBaseName)
		if dir == "" || slices.Contains(c.Include, dir) || isHostOnly[name] {
			continue
		}
		if !slices.Contains(hostHeaderSuffixes, strings.ToLower(path.Ext(name))) {
			return dir
		}
		unit, err := c.LoadItem(ctx, item)
		if err != nil || slices.ContainsFunc(unit.Shaders, func(s *Shader) bool { return s.Err != nil && strings.Contains(s.Err.Error(), name) }) {
			return dir
		}
		isHostOnly[name] = len(unit.Shaders) > 0 && unit.Shaders[0].Err == nil
	}
	return ""
}

// selectIncludeDir returns the directory nearest to item from which name reaches a file, or "".
func selectIncludeDir(item Item, name string, filesByBaseName map[string][]string) (bestDir string) {
	bestDistance := 0
	for _, spelling := range []string{path.Clean(name), path.Clean(normalizeImport(name))} {
		for _, file := range filesByBaseName[path.Base(spelling)] {
			if dir, isMatch := strings.CutSuffix("./"+file, "/"+spelling); isMatch {
				distance := strings.Count(makeRelativePath("/"+path.Dir(item.Name), path.Join("/", dir))+"/", "../")
				if bestDir == "" || distance < bestDistance {
					bestDir, bestDistance = path.Clean(dir), distance
				}
			}
		}
	}
	return bestDir
}
