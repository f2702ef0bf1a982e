//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderbench/shaderbench/internal/testenv"
)

// cacheShellFunctions are available to the steps of testdata/cache/history.txt.
const cacheShellFunctions = gateShellFunctions + `
export PATH="$PWD/../bin:$PATH"
uncached() { SHADERBENCH_CACHE= shaderbench "$@" --db ../uncached.db; }
`

// newCacheFixture makes the repository of testdata/cache/history.txt, and returns its groups of steps.
func newCacheFixture(t *testing.T) (d cliFixture, groups [][]string) {
	d = newCLIFixture(t)
	testenv.RequireProgram(t, "spirv-as")
	archive, err := txtar.ParseFile(filepath.Join("testdata", "cache", "history.txt"))
	if err == nil {
		err = txtar.Write(archive, d.dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(archive.Comment)), "\n\n") {
		if steps := slices.DeleteFunc(strings.Split(paragraph, "\n"), func(line string) bool { return line[0] == '#' }); len(steps) > 0 {
			groups = append(groups, steps)
		}
	}
	d.dir = filepath.Join(d.dir, "repository")
	d.runShell(cacheShellFunctions + ". ../setup.sh")
	return d, groups
}

var noisyTextPattern = regexp.MustCompile(`,"(compile|simulate)-ns":[\d.e+]+|,?\{"name":"(compile|simulate)-ns"[^}]*\}|(?m)^.*\b(compile|simulate)-ns\b[^"\n]*\n`)

// stripNoisyMetrics returns the lines of a result file or a report without the noisy metrics.
func stripNoisyMetrics(output string) []string {
	return strings.Split(noisyTextPattern.ReplaceAllString(output, ""), "\n")
}

func (d cliFixture) expectSameLines(label string, cached, uncached []string) {
	d.Helper()
	for i := range max(len(cached), len(uncached)) {
		if i >= min(len(cached), len(uncached)) {
			d.Fatalf("%s: %d lines with the cache, and %d without", label, len(cached), len(uncached))
		} else if cached[i] != uncached[i] {
			d.Fatalf("%s: line %d differs\nwith the cache:    %s\nwithout the cache: %s", label, i+1, cached[i], uncached[i])
		}
	}
}

// TestCachedOutputEqualsUncached takes its seed from $SHADERBENCH_TEST_SEED, if that is set.
func TestCachedOutputEqualsUncached(t *testing.T) {
	t.Parallel()
	d, groups := newCacheFixture(t)
	var seed [32]byte
	copy(seed[:], cmp.Or(os.Getenv("SHADERBENCH_TEST_SEED"), "1"))
	random := rand.New(rand.NewChaCha8(seed))
	runShell := func(line string) string { return d.runShell(cacheShellFunctions + line) }
	var previous []string
	for step := "true"; ; {
		log := runShell(step + "\ncommit; shaderbench run HEAD --db ../cached.db; uncached run HEAD > /dev/null 2>&1")
		expected := stripNoisyMetrics(runShell("uncached export HEAD --format json"))
		d.expectSameLines("run after "+step, stripNoisyMetrics(runShell("shaderbench export HEAD --format json --db ../cached.db")), expected)
		if expected[0] = ""; slices.Equal(expected, previous) != strings.HasSuffix(step, "# no effect") {
			t.Fatalf("%s: the comment about its effect is wrong\n%s", step, log)
		}
		if previous = expected; step != "true" {
			const report = " compare HEAD~ HEAD --limit 0 --format markdown 2> /dev/null | grep -v -e '^$' -e 'extra is not in'" // only measuring warns
			d.expectSameLines("compare after "+step, stripNoisyMetrics(runShell("shaderbench"+report)), stripNoisyMetrics(runShell("uncached"+report)))
		}
		if groups = slices.DeleteFunc(groups, func(steps []string) bool { return len(steps) == 0 }); len(groups) == 0 {
			break
		}
		steps := &groups[random.IntN(len(groups))]
		step, *steps = (*steps)[0], (*steps)[1:]
	}
}

func TestCommitMeasuresOnlyAffectedFiles(t *testing.T) {
	t.Parallel()
	d, _ := newCacheFixture(t)
	runShell := func(line string) string { return d.runShell(cacheShellFunctions + line) }
	// The configured command may read the submodule, which in a working tree can differ from any commit.
	runShell("git rm -q shaders/custom.asm; git commit -q --amend --no-edit; shaderbench run; rm -r ../work")
	// Only a shader that was compiled again has a compile time.
	listTimedShaders := func(step string) (names []string) {
		for line := range strings.Lines(runShell(step + "\ncommit; shaderbench run > /dev/null 2>&1; shaderbench export HEAD --format json")) {
			if _, name, _ := strings.Cut(line, `"shader":"`); strings.Contains(name, `"compile-ns":`) {
				names = append(names, name[:strings.IndexByte(name, '"')])
			}
		}
		return names
	}
	for _, c := range [][2]string{
		{"echo 'int main() {}' > shaders/main.cpp", "[]"},
		{"replace lib/scale.h 3 5", "[shaders/scale.comp]"},
		{"sed s/5/7/ lib/scale.h > lib/other.h; sed s/scale.h/other.h/ shaders/scale.comp > shaders/new.comp", "[shaders/new.comp]"},
		{"git mv shaders/new.comp shaders/renamed.comp", "[shaders/renamed.comp]"},
		{"replace lib/scale.h 5 3", "[]"},
	} {
		if got := fmt.Sprint(listTimedShaders(c[0])); got != c[1] {
			t.Errorf("%s: compiled %s, expected %s", c[0], got, c[1])
		}
	}
	report := runShell("replace lib/scale.h '3u' 'v[i] / 5u + v[9 * i]'; shaderbench compare HEAD . --db ../none.db")
	if !strings.Contains(report, "regressed") {
		t.Errorf("the working tree's edit was not seen:\n%s", report)
	}
	if files := runShell("ls ../work/*/checkout-0"); files != "" {
		t.Errorf("the commit was checked out: %s", files)
	}
	if timed := runShell("shaderbench run HEAD --force > /dev/null 2>&1; shaderbench export HEAD --format json | grep -c '\"compile-ns\":'"); timed != "5" {
		t.Errorf("--force timed %s results, expected 5", timed)
	}
}

func TestProcessesShareCacheAndRepairIt(t *testing.T) {
	t.Parallel()
	d, _ := newCacheFixture(t)
	const commands = `measure() { shaderbench measure shaders --format json 2> /dev/null; shaderbench compare main . --format markdown 2> /dev/null; }
		`
	runShell := func(line string) []string {
		return stripNoisyMetrics(d.runShell(cacheShellFunctions + commands + line))
	}
	expected := runShell("replace lib/scale.h '3u' 'v[i] / 5u + v[9 * i]'; touch shaders/skipped.metal; SHADERBENCH_CACHE= measure")
	d.expectSameLines("the first of two processes", runShell("measure > ../second & measure; wait"), expected)
	d.expectSameLines("the second of two processes", runShell("cat ../second"), expected)
	files, _ := filepath.Glob(filepath.Join(d.runShell(`echo "$SHADERBENCH_CACHE"`), "objects", "*", "*"))
	random := rand.New(rand.NewPCG(1, 1))
	for _, damagedPercent := range []int{10, 30, 100} {
		for _, file := range files {
			if data, _ := os.ReadFile(file); len(data) > 0 && random.IntN(100) < damagedPercent {
				data[random.IntN(len(data))]++
				if err := os.WriteFile(file, data[:len(data)-random.IntN(2)], 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		d.expectSameLines(fmt.Sprintf("%d%% of the files damaged", damagedPercent), runShell("measure"), expected)
	}
	if summary := d.runShell(cacheShellFunctions + "shaderbench measure shaders"); !strings.Contains(summary, "5 reused from the cache") {
		t.Errorf("the entries were not replaced:\n%s", summary)
	}
}

func TestDriverMeasuresOnlyAffectedFilesUntilItChanges(t *testing.T) {
	t.Parallel()
	d, wrapper := newCLIFixture(t), filepath.Join(t.TempDir(), "wrapper.sh")
	d.writeFile("shaderbench.toml", fmt.Sprintf("[measure]\ntoolchain = 'radv'\ntargets = ['rdna2-w32']\n[toolchain.radv]\nwrapper = ['sh', %q, %q, 'exec', 'aco']\n",
		wrapper, testenv.RequireEnv(t, "SHADERBENCH_TEST_PEERS")))
	d.writeShader("a.comp", "v[0] * 3u")
	d.writeShader("b.comp", "v[0] * 5u")
	const run = "git add *.comp *.toml; git commit -q --allow-empty -m edit; shaderbench run HEAD --db .git/runs.db > /dev/null 2>&1; "
	const export = "shaderbench export HEAD --db .git/runs.db --format json"
	d.runShell(`git init -q; echo 'exec "$@"' > ` + wrapper + "; " + run)
	d.writeShader("a.comp", "v[0] * 7u + v[1] * 7u")
	checkedOut := d.runShell("rm -r $SHADERBENCH_CACHE/repositories; " + run + "ls $SHADERBENCH_CACHE/repositories/*/checkout-0")
	if checkedOut != "" {
		t.Errorf("the commit was checked out: %s", checkedOut)
	}
	// The variable is in no setup, so only the driver's build hash shows the change.
	before := stripNoisyMetrics(d.runShell(export))
	cached := stripNoisyMetrics(d.runShell(`echo 'ACO_DEBUG=noopt exec "$@"' > ` + wrapper + "; echo > main.cpp; git add main.cpp; " + run + export))
	uncached := stripNoisyMetrics(d.runShell("rm .git/runs.db; export SHADERBENCH_CACHE=; " + run + export))
	if d.expectSameLines("run", cached[1:], uncached[1:]); slices.Equal(cached[1:], before[1:]) {
		t.Error("ACO_DEBUG=noopt changed no result")
	}
}
