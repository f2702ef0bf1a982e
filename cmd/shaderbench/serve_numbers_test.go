//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/dashboard"
)

func decodeJSON[T any](t *testing.T, reader io.Reader) (value T) {
	t.Helper()
	if err := json.NewDecoder(reader).Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func fetchJSON[T any](t *testing.T, url string) T {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return decodeJSON[T](t, response.Body)
}

// The pages are rendered from the API's data, so this covers both.
func TestDashboardValuesMatchCLIOutput(t *testing.T) {
	t.Parallel()
	d := newCLIFixture(t)
	d.runShell("git init -q -b main")
	d.writeFile("shaderbench.toml", "[measure]\ntargets = ['rdna2-w32']\n")
	var commits []string
	for _, edit := range []func(){
		func() { d.writeShader("a.comp", "v[i] + 1"); d.writeShader("b.comp", "i") },
		func() { d.writeShader("a.comp", "v[i] * v[i] % (i + 3)"); d.writeShader("c.comp", "i * i") },
		func() { d.writeShader("b.comp", "typo") },
		func() { d.writeShader("b.comp", "i / 7"); d.runShell("git mv a.comp d.comp") },
	} {
		edit()
		commits = append(commits, d.createCommit("Edit"))
	}
	d.runShell("shaderbench run && git tag v1 HEAD~3")
	url := d.startServer("--no-runner") + "/api/v1/"

	for _, pair := range [][2]string{{"v1", "HEAD"}, {"HEAD~3", "HEAD~2"}, {"HEAD~2", "HEAD~1"}, {"HEAD~1", "HEAD"}} {
		report := decodeJSON[compare.Report](t, strings.NewReader(d.runShell("shaderbench compare --format json "+pair[0]+" "+pair[1])))
		page := fetchJSON[struct {
			Verdict bench.Verdict
			Metrics []*compare.MetricSummary
			Shaders []compare.Change
		}](t, url+"compare?metric=cycles&base="+pair[0]+"&head="+pair[1])
		expected := report.Tables[0]
		changes := expected.FindMetric(bench.Cycles).Changes
		for _, m := range slices.Concat(expected.Metrics, page.Metrics) {
			m.Changes = nil
		}
		if page.Verdict != report.Verdict || !reflect.DeepEqual(page.Metrics, expected.Metrics) || !reflect.DeepEqual(page.Shaders, changes) {
			t.Errorf("%v: the page has %+v, and the command %+v with %+v", pair, page, expected, changes)
		}
	}

	totals := fetchJSON[struct {
		Trends [][]struct{ Totals []float64 }
	}](t, url+"overview?metric=cycles").Trends[0][0].Totals
	for i, commit := range commits {
		set, err := format.Read(strings.NewReader(d.runShell("shaderbench export "+commit)), "export", format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		table := set.Tables[0]
		if expected := table.ComputeTotal(bench.Cycles); totals[i] != expected {
			t.Errorf("commit %d: the overview has %v cycles, and export %v", i, totals[i], expected)
		}
		for row := range table.Rows {
			expected := table.BuildResult(row)
			for _, actual := range fetchJSON[struct {
				Values []dashboard.MetricValue `json:"figures"`
			}](t, url+"shader?commit="+commit+"&shader="+expected.Shader).Values {
				if actual.Value != expected.Values[actual.Name] {
					t.Errorf("commit %d, %s: the page has %s %v, and export %v", i, expected.Shader, actual.Name, actual.Value, expected.Values[actual.Name])
				}
			}
		}
	}
}
