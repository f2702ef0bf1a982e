package toolchain_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
)

func writeTempFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func newConfig(t *testing.T, name string, settings config.Toolchain) *config.Config {
	t.Setenv("SHADERBENCH_CACHE", t.TempDir())
	cfg := config.NewDefault()
	cfg.Measure.Toolchain, cfg.Toolchains = name, map[string]config.Toolchain{name: settings}
	return cfg
}

func newPlan(t *testing.T, cfg *config.Config, request measure.Request) *measure.Plan {
	t.Helper()
	request.Verify = true
	plan, err := measure.NewPlan(t.Context(), cfg, request)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func runRequest(t *testing.T, cfg *config.Config, request measure.Request) []bench.Result {
	t.Helper()
	return runPlan(t, newPlan(t, cfg, request))
}

func runPlan(t *testing.T, plan *measure.Plan) (results []bench.Result) {
	t.Helper()
	set, err := plan.Run(t.Context())
	if err == nil {
		err = set.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range set.Tables {
		for i := range table.Rows {
			results = append(results, table.BuildResult(i))
		}
	}
	return results
}
