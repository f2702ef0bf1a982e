package bench_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

func TestMedianEqualsMiddleOfSortedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for length := 1; length < 400; length++ {
		values, distinctCount := make([]float64, length), 1+random.IntN(2*length)
		for i := range values {
			values[i] = float64(random.IntN(distinctCount) - 5)
		}
		original, sorted := slices.Clone(values), slices.Sorted(slices.Values(values))
		expected := (sorted[(length-1)/2] + sorted[length/2]) / 2
		if got := bench.ComputeMedian(values); got != expected || !slices.Equal(values, original) {
			t.Fatalf("ComputeMedian(%v) = %v and left %v; expected %v and no modification", original, got, values, expected)
		}
	}
}
