package dashboard

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/cputime"
	"github.com/shaderbench/shaderbench/store"
	"github.com/shaderbench/shaderbench/store/storetest"
)

var shouldRecordInBackground = flag.Bool("record", false, "record runs during BenchmarkPages, whose CPU times then include that")

// BenchmarkPages times every page and API call on generated histories, for random commits.
// Making the largest takes minutes: set SHADERBENCH_BENCH_DB to a file to keep it.
func BenchmarkPages(b *testing.B) {
	on := func(target, variant string) bench.Config {
		return bench.Config{Toolchain: bench.BuiltinToolchain, Target: target, Variant: variant}
	}
	targets := []bench.Config{on("rdna2-w32", bench.DefaultVariant), on("gen12-simd8", bench.DefaultVariant), on("gen12-simd16", bench.DefaultVariant)}
	variants := slices.Clone(targets)
	for _, c := range append(targets, storetest.Config) {
		variants = append(variants, on(c.Target, "second"), on(c.Target, "third"))
	}
	for _, h := range []historyParameters{
		{"Small", 5_000, 200, 1, nil},
		{"Large", 50_000, 2_000, 1, nil},
		{"Targets", 50_000, 50, 1, targets},
		{"Deep", 50_000, 40, 12, targets},
		{"Variants", 5_000, 50, 1, variants},
	} {
		b.Run(h.name, h.benchmarkPages)
	}
}

type historyParameters struct {
	name                                    string
	shaderCount, commitCount, mutationCount int
	extraConfigs                            []bench.Config
}

func (h historyParameters) benchmarkPages(b *testing.B) {
	file := cmp.Or(os.Getenv("SHADERBENCH_BENCH_DB"), filepath.Join(b.TempDir(), "large.db"))
	if h.name != "Large" {
		file = strings.TrimSuffix(file, ".db") + "-" + h.name + ".db"
	}
	s, random := openServerFixture(b, file), rand.New(rand.NewPCG(1, 2))
	corpus := must(storetest.RecordSampledHistory(b.Context(), s.Store, h.shaderCount, h.commitCount, h.mutationCount, h.extraConfigs...))
	rows := slices.Clone(corpus.Set.Tables[0].Rows)
	if *shouldRecordInBackground {
		defer startBackgroundImport(b, file, corpus, storetest.NewCommit(h.commitCount-1).ID)()
	}

	commit := func() string { return storetest.NewCommit(random.IntN(h.commitCount)).ID }
	key := func() bench.Key { return rows[random.IntN(len(rows))].Key }
	anyTwo := func() []any { return []any{"base", commit(), "head", commit()} }
	for _, test := range []struct {
		name, page, api string
		query           func() []any
	}{
		{"Overview", "/", "overview", func() []any { return nil }},
		{"OverviewOfAll", "/", "overview", func() []any { return []any{"range", 0} }},
		{"CompareWithParent", "/compare", "compare", func() []any { return []any{"head", commit()} }},
		{"CompareAnyTwo", "/compare", "compare", anyTwo},
		{"CompareAllByName", "/compare", "compare", func() []any { return append(anyTwo(), "show", "all", "sort", "name") }},
		{"CompareTimes", "/compare", "compare", func() []any { return append(anyTwo(), "show", "all", "metric", bench.CompileNS) }},
		{"Markdown", "/compare.md", "", anyTwo},
		{"Shader", "/shader", "shader", func() []any { return []any{key(), "range", 0} }},
		{"Diff", "/diff", "diff", func() []any { return append(anyTwo(), key()) }},
		{"Variants", "/variants", "variants", func() []any { return []any{"commit", commit()} }},
		{"Commits", "/commits", "commits", func() []any { return []any{"page", 1 + random.IntN(max(1, h.commitCount/commitsPerPage))} }},
		{"Run", "/run", "run", func() []any { return []any{"commit", commit()} }},
		{"Alerts", "/alerts", "alerts", func() []any { return nil }},
		{"Feed", "/alerts.atom", "", func() []any { return nil }},
		{"Search", "/search", "search", func() []any { return []any{"q", random.IntN(1000)} }},
		{"Results", "", "results", func() []any { return []any{"commit", commit()} }},
	} {
		run := func(kind, path string) {
			b.Run(test.name+"/"+kind, func(b *testing.B) {
				benchmarkRequests(b, s, func() string { return buildURL(path, test.query()...) })
			})
		}
		if test.page != "" {
			run("page", test.page)
		}
		if test.api != "" {
			run("api", apiPrefix+test.api)
		}
	}
}

// countingWriter is a response that counts its body and does not keep it.
type countingWriter struct {
	*httptest.ResponseRecorder
	byteCount int
}

func (s *countingWriter) Write(p []byte) (int, error) {
	s.byteCount += len(p)
	return len(p), nil
}

func benchmarkRequests(b *testing.B, s *serverFixture, address func() string) {
	var times []time.Duration
	largest, cpu := 0, cputime.ReadProcessTime()
	for b.Loop() {
		request, response := httptest.NewRequest(http.MethodGet, "http://localhost"+address()[1:], nil), countingWriter{ResponseRecorder: httptest.NewRecorder()}
		start := time.Now()
		if s.handler.ServeHTTP(&response, request); response.Code != http.StatusOK {
			b.Fatalf("%s: status %d", request.URL, response.Code)
		}
		times, largest = append(times, time.Since(start)), max(largest, response.byteCount)
	}
	slices.Sort(times)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(times[len(times)*95/100].Microseconds())/1000, "p95-ms")
	b.ReportMetric((cputime.ReadProcessTime()-cpu).Seconds()*1000/float64(len(times)), "cpu-ms/op")
	b.ReportMetric(float64(largest)/1000, "max-KB")
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
}

// startBackgroundImport records runs on a side line, at one config a second, until the function that it returns is called.
func startBackgroundImport(b *testing.B, file string, corpus *storetest.Corpus, parent string) (stop func()) {
	ctx, cancel := context.WithCancel(b.Context())
	writer, finished := must(store.Open(ctx, file, store.Options{})), make(chan error)
	go func() {
		for tick := time.Tick(time.Duration(len(corpus.Set.Tables)) * time.Second); ; <-tick {
			corpus.Mutate()
			commit := bench.Commit{ID: fmt.Sprint("import-", time.Now().UnixNano()), Parent: parent}
			if _, err := writer.Record(ctx, bench.Recording{Commit: commit, Set: corpus.Set}); err != nil {
				finished <- err
				return
			}
			parent = commit.ID
		}
	}()
	return func() {
		failed := ctx.Err()
		select {
		case failed = <-finished:
		default:
			cancel()
			<-finished
		}
		cancel()
		requireNoError(b, cmp.Or(failed, writer.Close()))
	}
}
