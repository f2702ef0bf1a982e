package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// applyRename returns a shader's key after its file was renamed, and whether it was.
func applyRename(key bench.Key, renamed map[string]string) (bench.Key, bool) {
	isRenamed := findInPathTree(key.Shader, func(file string) bool {
		newPath, ok := renamed[file]
		if ok {
			key.Shader = newPath + key.Shader[len(file):]
		}
		return ok
	})
	return key, isRenamed
}

func compareKeys(a, b bench.Key) int {
	return cmp.Or(strings.Compare(a.Shader, b.Shader), strings.Compare(a.Stage, b.Stage))
}

type rowMatcher struct {
	base, head     []bench.Row
	baseRowIndices []int32
	isMatched      []bool
	matchedCount   int
}

// newRowMatcher pairs the rows whose keys are equal.
func newRowMatcher(base, head []bench.Row) *rowMatcher {
	m := &rowMatcher{base: base, head: head, baseRowIndices: make([]int32, len(head)), isMatched: make([]bool, len(base))}
	// Most often both sides list the same shaders in the same order.
	for h := range m.head {
		if m.baseRowIndices[h] = noRow; h < len(m.base) && m.base[h].Key == m.head[h].Key {
			m.pairRows(int32(h), h)
		}
	}
	if m.matchedCount == min(len(m.base), len(m.head)) {
		return m
	}
	index := bench.NewKeyIndex(len(m.base), func(b int) bench.Key { return base[b].Key })
	for b := range m.base {
		if !m.isMatched[b] {
			index.Add(m.base[b].Key, b)
		}
	}
	first := slices.Index(m.baseRowIndices, noRow)
	for offset, b := range index.FindRows(m.head[first:]) {
		if b >= 0 && !m.isMatched[b] && m.baseRowIndices[first+offset] == noRow {
			m.pairRows(b, first+offset)
		}
	}
	return m
}

func (m *rowMatcher) pairRows(baseRow int32, headRow int) {
	m.baseRowIndices[headRow], m.isMatched[baseRow] = baseRow, true
	m.matchedCount++
}

// matchRenamedRows pairs the remaining rows by their renamed files, their sources and their labels.
func (m *rowMatcher) matchRenamedRows(renamed map[string]string) {
	if len(renamed) > 0 {
		matchRowsByKey(m, func(r *bench.Row) (bench.Key, bool) { return applyRename(r.Key, renamed) }, func(r *bench.Row) (bench.Key, bool) { return r.Key, true })
	}
	type source struct {
		hash              bench.Hash
		stage, nameSuffix string
	}
	for _, hasSameSuffix := range []bool{true, false} {
		getSource := func(r *bench.Row) (source, bool) {
			identity := source{hash: r.SourceHash, stage: r.Stage}
			if hasSameSuffix {
				_, identity.nameSuffix, _ = strings.Cut(r.Shader, ":")
			}
			return identity, r.SourceHash != 0
		}
		matchRowsByKey(m, getSource, getSource)
	}
	m.matchRelabeledRows(renamed)
}

// matchRowsByKey pairs the rows still unpaired whose identities are equal, in the order that they come.
func matchRowsByKey[K comparable](m *rowMatcher, identifyBase, identifyHead func(*bench.Row) (K, bool)) {
	unpairedCount := len(m.base) - m.matchedCount
	if unpairedCount == 0 {
		return
	}
	// first holds one more than the first row of each identity, and next chains the rest in the same way.
	first, next := make(map[K]int32, unpairedCount), make([]int32, len(m.base))
	for b := len(m.base) - 1; b >= 0; b-- {
		if m.isMatched[b] {
			continue
		}
		if k, ok := identifyBase(&m.base[b]); ok {
			next[b], first[k] = first[k], int32(b+1)
		}
	}
	for h, b := range m.baseRowIndices {
		if b != noRow {
			continue
		}
		k, ok := identifyHead(&m.head[h])
		if b = first[k] - 1; ok && b != noRow {
			m.pairRows(b, h)
			first[k] = next[b]
		}
	}
}

// matchRelabeledRows pairs the remaining shaders of a file that differ in the names of their defines, or in their
// name within a script: those with the same code, and then those whose defines have the same values.
func (m *rowMatcher) matchRelabeledRows(renamed map[string]string) {
	type identity struct {
		file, stage, values string
		codeHash            bench.Hash
	}
	for _, isByCode := range []bool{true, false} {
		identify := func(key bench.Key, r *bench.Row) (identity, bool) {
			file, label, _ := strings.Cut(key.Shader, ":")
			if isByCode {
				return identity{file: file, stage: key.Stage, codeHash: r.CodeHash}, r.SourceHash != 0 && r.CodeHash != 0
			}
			values := strings.Split(label, ",")
			for i, define := range values {
				_, values[i], _ = strings.Cut(define, "=")
			}
			slices.Sort(values)
			return identity{file: file, stage: key.Stage, values: strings.Join(values, ",")}, r.SourceHash != 0 && label != ""
		}
		matchRowsByKey(m, func(r *bench.Row) (identity, bool) {
			key, _ := applyRename(r.Key, renamed)
			return identify(key, r)
		}, func(r *bench.Row) (identity, bool) { return identify(r.Key, r) })
	}
	for _, pattern := range entryPointPreferences {
		m.matchSoleEntryPoints(renamed, pattern)
	}
}

// entryPointPreferences match the keys with any entry point, then with main, and then with a name such as CSMain.
// A row does not record the name of a file's sole entry point, so the conventional names decide among several.
var entryPointPreferences = []lazyregexp.Regexp{
	lazyregexp.New(`^([^:]+):[\pL_][\pL\d_]*(:|$)`),
	lazyregexp.New(`^([^:]+):main(:|$)`),
	lazyregexp.New(`^([^:]+):(?i:(?:cs|vs|ps|fs|compute|vertex|pixel|fragment)_?main|main_?[cvpf]s)(:|$)`),
}

// matchSoleEntryPoints pairs a.hlsl with a.hlsl:main, as when a file gains or loses its second entry point,
// unless entryPointPattern matches several remaining entry points of that stage.
func (m *rowMatcher) matchSoleEntryPoints(renamed map[string]string, entryPointPattern lazyregexp.Regexp) {
	removeEntryPoint := func(key bench.Key) bench.Key {
		if !strings.Contains(key.Shader, ":") {
			return key
		}
		return bench.Key{Shader: entryPointPattern.ReplaceAllString(key.Shader, "$1$2"), Stage: key.Stage}
	}
	getBaseKey := func(r *bench.Row) bench.Key {
		key, _ := applyRename(r.Key, renamed)
		return key
	}
	candidateCounts := map[bench.Key]int{}
	for b := range m.base {
		if !m.isMatched[b] {
			candidateCounts[removeEntryPoint(getBaseKey(&m.base[b]))]++
		}
	}
	for h, b := range m.baseRowIndices {
		if b == noRow && len(candidateCounts) > 0 {
			candidateCounts[removeEntryPoint(m.head[h].Key)]++
		}
	}
	identify := func(key bench.Key, r *bench.Row, hasEntryPoint bool) (bench.Key, bool) {
		short := removeEntryPoint(key)
		return short, r.FrontEnd != "" && candidateCounts[short] == 2 && (short != key) == hasEntryPoint
	}
	for _, isNamedInBase := range []bool{true, false} {
		matchRowsByKey(m, func(r *bench.Row) (bench.Key, bool) { return identify(getBaseKey(r), r, isNamedInBase) },
			func(r *bench.Row) (bench.Key, bool) { return identify(r.Key, r, !isNamedInBase) })
	}
}

// findInPathTree calls lookup with each possible file of a shader, and then with its parent directories, until
// it returns true. Git reports a submodule that was deleted or moved as one path.
func findInPathTree(shader string, lookup func(path string) bool) bool {
	if bench.MatchShaderFile(shader, lookup) {
		return true
	}
	for end := strings.LastIndexByte(shader, '/'); end > 0; end = strings.LastIndexByte(shader[:end], '/') {
		if lookup(shader[:end]) {
			return true
		}
	}
	return false
}

// trimLastOption returns a permutation's key without its last define or constant.
func trimLastOption(key bench.Key) bench.Key {
	key.Shader = key.Shader[:max(strings.LastIndexAny(key.Shader, ":,"), 0)]
	return key
}

// dropOptionsOfBrokenShaders keeps a shader that broke from also counting as lost: without its SPIR-V, it has no
// constants to flip.
func (t *Table) dropOptionsOfBrokenShaders() {
	hasBroken := map[bench.Key]bool{}
	for _, e := range t.Events {
		if e.Kind == Broke && e.Pair.Base != noRow {
			hasBroken[t.baseRows.keyAt(e.Pair.Base)] = true
		}
	}
	t.Events = slices.DeleteFunc(t.Events, func(e Event) bool { return e.Kind == Lost && hasBroken[trimLastOption(e.Key)] })
}
