package store

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// generateValues returns integers of up to digitCount digits, with some fractions, negative numbers and NaNs.
func generateValues(random *rand.Rand, length, digitCount int) []float64 {
	values := make([]float64, length)
	for i := range values {
		values[i] = float64(random.Int64N(int64(math.Pow10(digitCount))))
		if random.IntN(100) == 0 {
			values[i] *= []float64{math.NaN(), -1, 0.1, 1e20}[random.IntN(4)]
		}
	}
	return values
}

func requireSameValues(t *testing.T, got, expected []float64) {
	t.Helper()
	if slices.Compare(got, expected) != 0 { // unlike Equal, it takes NaN to equal NaN
		t.Fatalf("decoded %v; expected %v", got, expected)
	}
}

func TestTimingPageRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 180 {
		expected, got := generateValues(random, slotsPerPage, i%18), make([]float64, slotsPerPage)
		parseValues(string(appendValues(nil, expected, ',')), got)
		requireSameValues(t, got, expected)
	}
}

func TestValueRunsRoundTrip(t *testing.T) {
	const slotCount = 300
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 120 {
		var previous cellMatrix
		var deltas [][]byte
		for range 3 {
			expected, cells := generateValues(random, slotCount, i%12), make([]uint64, slotCount)
			for slot, presentCount := 0, random.IntN(2*slotCount); slot < slotCount; slot++ {
				if slot >= presentCount || math.IsNaN(expected[slot]) {
					expected[slot] = math.NaN()
				} else {
					cells[slot] = encodeValue(expected[slot])
				}
			}
			deltas, previous = append(deltas, slices.Clip(cellMatrix{cells}.encodeDelta(previous, nil))), cellMatrix{cells}
			requireSameValues(t, decodeValueRuns(slotCount, deltas...), expected)
		}
	}
}
