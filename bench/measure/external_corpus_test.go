package measure

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

var (
	runLinePattern      = regexp.MustCompile(`(?m)^\s*RUN\s`)
	graphicsLinePattern = regexp.MustCompile(`(?m)^\s*PIPELINE\s+graphics\s`)
)

// TestExternalCorpusMeetsExpectations runs third-party Amber tests, which carry their own expectations.
func TestExternalCorpusMeetsExpectations(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs glslang hundreds of times")
	}
	dir := testenv.RequireCorpus(t)
	testenv.RequireProgram(t, "glslang")
	testenv.RequireProgram(t, "spirv-as")
	testenv.RequireProgram(t, "spirv-opt")
	type fileOnTarget struct{ file, target string }
	worst := map[fileOnTarget]bench.Result{}
	results := runPlan(t, newPlan(t, Request{Dir: dir, Paths: []string{"."}, KeepDetail: true}))
	expectDecodersAgree(t, results)
	for _, r := range results {
		file, _, _ := strings.Cut(r.Shader, ":")
		key := fileOnTarget{file, r.Target}
		if old, ok := worst[key]; !ok || r.Status > old.Status {
			worst[key] = r
		}
	}
	type group struct{ kind, target string }
	passed, total := map[group]int{}, map[group]int{}
	for key, r := range worst {
		text, err := os.ReadFile(filepath.Join(dir, key.file))
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(key.file, "expect_fail") {
			if r.Status == bench.OK {
				t.Errorf("%s is ok on %s", key.file, key.target)
			}
			continue
		}
		if r.Status.IsFailure() {
			t.Errorf("%s is %s on %s: %s", r.Shader, r.Status, key.target, r.Reason)
		}
		if !runLinePattern.Match(text) || r.Status == bench.Unsupported && strings.HasPrefix(key.target, "gen12") && r.Reason == "64-bit floats" {
			continue
		}
		g := group{"compute", key.target}
		if graphicsLinePattern.Match(text) {
			g.kind = "graphics"
		}
		if total[g]++; r.Status == bench.OK {
			passed[g]++
		}
	}
	for g, n := range total {
		t.Logf("%s on %s: %d of %d files are ok", g.kind, g.target, passed[g], n)
		if minPercent := map[string]int{"compute": 95, "graphics": 80}[g.kind]; 100*passed[g] < minPercent*n {
			t.Errorf("%s on %s: expected at least %d%% ok", g.kind, g.target, minPercent)
		}
	}
}
