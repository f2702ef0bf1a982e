// Package storetest generates synthetic results and histories of any size, for tests and benchmarks only.
package storetest

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

// Branch is the branch that RecordHistory writes.
const Branch = "main"

// Config is the first config of a generated corpus.
var Config = bench.Config{Toolchain: bench.BuiltinToolchain, Target: "rdna2-w64", Variant: bench.DefaultVariant}

// changedFraction is the fraction of shaders that each commit changes.
const changedFraction = 0.02

// Corpus is a seeded set of results that changes from commit to commit.
type Corpus struct {
	Set *bench.Set
	rng *rand.Rand
}

// NewCorpus generates a corpus with all built-in metrics, including timings.
func NewCorpus(shaders int) *Corpus {
	c := &Corpus{Set: &bench.Set{}, rng: rand.New(rand.NewPCG(1, 2))}
	t := c.Set.EnsureTable(Config)
	t.TimingModel = "1"
	for i := range shaders {
		t.Rows = append(t.Rows, bench.Row{
			Key:        bench.Key{Shader: fmt.Sprintf("shaders/app%03d/%d.shader_test", i/250, i), Stage: []string{"fragment", "vertex", "compute"}[i%3]},
			SourceHash: c.generateHash(), WorkloadHash: c.generateHash(), CodeHash: c.generateHash(),
		})
	}
	for _, m := range bench.ListBuiltinMetrics() {
		column, scale := t.AddColumn(m), generateMetricValue(m)
		for row := range shaders {
			column.SetValue(row, math.Floor(scale*math.Exp(c.rng.NormFloat64()/2)))
		}
	}
	return c
}

// AddConfigs shares the corpus's results with additional configs.
func (c *Corpus) AddConfigs(configs ...bench.Config) {
	for _, config := range configs {
		table := *c.Set.Tables[0]
		table.Config = config
		c.Set.Tables = append(c.Set.Tables, &table)
	}
}

func generateMetricValue(m bench.Metric) float64 {
	switch {
	case m.IsNoisy:
		return 80_000
	case m.Name == bench.Spills || m.Name == bench.Fills || m.Name == bench.Loops:
		return 0.6
	case m.Name == bench.CodeBytes || m.Name == bench.Cycles || m.Name == bench.ExecutedInstructions:
		return 3000
	case m.Name == bench.Instructions:
		return 400
	}
	return 12
}

func (c *Corpus) generateHash() bench.Hash { return bench.Hash(c.rng.Uint64()) }

// Mutate changes the metrics of 2% of the shaders by up to ±10%, and regenerates every timing.
func (c *Corpus) Mutate() {
	t := c.Set.Tables[0]
	for range int(math.Ceil(float64(len(t.Rows)) * changedFraction)) {
		row, factor := c.rng.IntN(len(t.Rows)), 0.9+0.2*c.rng.Float64()
		t.Rows[row].CodeHash = c.generateHash()
		for _, name := range []string{bench.CodeBytes, bench.Instructions, bench.Cycles, bench.ExecutedInstructions} {
			values := t.FindColumn(name).Values
			values[row] = max(1, math.Round(values[row]*factor))
		}
	}
	for _, column := range t.Columns {
		for row := 0; column.IsNoisy && row < len(column.Values); row++ {
			column.Values[row] = float64(70_000 + c.rng.IntN(20_000))
		}
	}
}

// WriteLog writes the corpus as a shader-db log from Intel's driver.
func (c *Corpus) WriteLog(w io.Writer) error {
	out, t := bufio.NewWriter(w), c.Set.Tables[0]
	for i := range t.Rows {
		readValue := func(metric string) int { return int(t.FindColumn(metric).Values[i]) }
		fmt.Fprintf(out, "%s - %s shader: %d inst, %d loops, %d cycles, %d:%d spills:fills, %d sends, "+
			"scheduled with mode top-down, Promoted 0 constants, compacted %d to %d bytes.\n",
			t.Rows[i].Shader, []string{"FS SIMD16", "VS SIMD8", "CS SIMD16"}[i%3], readValue(bench.Instructions), readValue(bench.Loops), readValue(bench.Cycles),
			readValue(bench.Spills), readValue(bench.Fills), readValue(bench.Branches), 16*readValue(bench.Instructions), readValue(bench.CodeBytes))
	}
	return out.Flush()
}

// UpdateLog updates results that were parsed from WriteLog's output, which is faster than parsing it again.
func (c *Corpus) UpdateLog(log *bench.Set) {
	from, to := c.Set.Tables[0], log.Tables[0]
	for _, name := range []string{bench.CodeBytes, bench.Instructions, bench.Cycles} {
		copy(to.FindColumn(name).Values, from.FindColumn(name).Values)
	}
	uncompacted := to.FindColumn("uncompacted-bytes")
	for row, instructions := range from.FindColumn(bench.Instructions).Values {
		uncompacted.SetValue(row, 16*instructions)
	}
}

// NewCommit returns commit number n, from 0, of the generated history.
func NewCommit(n int) bench.Commit {
	id := func(n int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n)))[:40] }
	c := bench.Commit{
		ID: id(n), Subject: fmt.Sprintf("Generated change %d", n), Author: "Generator",
		Time: time.Date(2020, 1, 1, n, 0, 0, 0, time.UTC),
	}
	if n > 0 {
		c.Parent = id(n - 1)
	}
	return c
}

// RecordHistory records a history on Branch, for Config and extraConfigs. It skips commits that are already recorded, so
// benchmarks can reuse a database file. It returns the corpus as of the last commit.
func RecordHistory(ctx context.Context, s *store.Store, shaders, commits int, extraConfigs ...bench.Config) (*Corpus, error) {
	return RecordSampledHistory(ctx, s, shaders, commits, 1, extraConfigs...)
}

// RecordSampledHistory is RecordHistory with mutationCount mutations in each commit. Its commits differ as much,
// and have as many checkpoints, as those of a history that is mutationCount times as long.
func RecordSampledHistory(ctx context.Context, s *store.Store, shaders, commits, mutationCount int, extraConfigs ...bench.Config) (*Corpus, error) {
	corpus := NewCorpus(shaders)
	corpus.AddConfigs(extraConfigs...)
	for n := range commits {
		for range mutationCount {
			corpus.Mutate()
		}
		if run, err := s.LoadRun(ctx, NewCommit(n).ID); err == nil && run.State == bench.Complete {
			continue
		}
		if _, err := s.Record(ctx, bench.Recording{Commit: NewCommit(n), Set: corpus.Set}); err != nil {
			return nil, err
		}
	}
	return corpus, s.SetBranch(ctx, Branch, NewCommit(commits-1).ID)
}
