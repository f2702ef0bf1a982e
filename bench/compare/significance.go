package compare

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/perf/benchmath"
)

const confidenceLevel = 0.95

// Significance holds benchstat's statistics for a noisy value.
type Significance struct {
	// The ranges are the 95% intervals around the medians, such as "3%", or "∞" with too few samples.
	BaseRange       string  `json:"baseRange"`
	HeadRange       string  `json:"headRange"`
	BaseSampleCount int     `json:"baseSamples"`
	HeadSampleCount int     `json:"headSamples"`
	PValue          float64 `json:"p"`
	IsSignificant   bool    `json:"significant"`
}

// String gives the test's outcome as benchstat does: "p=0.008 n=5".
func (n *Significance) String() string {
	if n == nil {
		return ""
	}
	if n.BaseSampleCount == n.HeadSampleCount {
		return fmt.Sprintf("p=%.3f n=%d", n.PValue, n.BaseSampleCount)
	}
	return fmt.Sprintf("p=%.3f n=%d+%d", n.PValue, n.BaseSampleCount, n.HeadSampleCount)
}

// isSignificant is true of an exact value too, which has no Significance.
func (n *Significance) isSignificant() bool { return n == nil || n.IsSignificant }

func (n *Significance) formatPercent(d Delta) string {
	if !n.isSignificant() {
		return "~"
	}
	return d.FormatPercent()
}

// mannWhitneyCache runs Mann-Whitney tests. Without ties the p-value depends only on the sample sizes
// and the U statistic, so a corpus needs only a few distinct ones.
type mannWhitneyCache struct {
	mu      sync.Mutex
	pValues map[[3]int]float64
}

// maxRankedPairs bounds the quadratic count of U.
const maxRankedPairs = 2500

func (t *mannWhitneyCache) computePValue(base, head []float64) float64 {
	if len(base) < 2 || len(head) < 2 {
		return 1
	}
	test := func() float64 { return benchmath.AssumeNothing.Compare(newSample(base), newSample(head)).P }
	if len(base)*len(head) > maxRankedPairs || hasTies(base) || hasTies(head) {
		return test()
	}
	u := 0
	for _, b := range base {
		for _, h := range head {
			if b == h {
				return test()
			} else if b > h {
				u++
			}
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	key := [3]int{len(base), len(head), u}
	if _, ok := t.pValues[key]; !ok {
		if t.pValues == nil {
			t.pValues = map[[3]int]float64{}
		}
		t.pValues[key] = test()
	}
	return t.pValues[key]
}

func hasTies(values []float64) bool {
	for i, v := range values {
		if slices.Contains(values[:i], v) {
			return true
		}
	}
	return false
}

func (t *mannWhitneyCache) isSignificant(base, head []float64) bool {
	return t.computePValue(base, head) < benchmath.DefaultThresholds.CompareAlpha
}

func (t *mannWhitneyCache) computeSignificance(base, head []float64) *Significance {
	interval := func(values []float64) string {
		return benchmath.AssumeNothing.Summary(newSample(values), confidenceLevel).PctRangeString()
	}
	p := t.computePValue(base, head)
	return &Significance{interval(base), interval(head), len(base), len(head), p, p < benchmath.DefaultThresholds.CompareAlpha}
}

func newSample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}
