//go:build !purego

package lanes

import (
	"math"
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// Each function below jumps to its portable version unless isVectorized is set.
// Every processor with AVX2 and FMA also has the half conversions.
var isVectorized = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func run(op Op, dst, a, b, c *Array, mask uint64)

// runSequence needs isVectorized, and at least one operation.
//
//go:noescape
func runSequence(ops []sequenceOp, private, shared *Array, mask uint64)

//go:noescape
func runRoutine(operations []operation, file []uint32, mask uint32)

//go:noescape
func runVectorRoutine(operations []operation, file []uint32, mask uint32) //nolint:unused // runRoutine jumps to it.

//go:noescape
func fill(dst *Array, value uint32, mask uint64)

//go:noescape
func selectLanes(dst, ifClear, ifSet *Array, condition, mask uint64)

// The tests of compareVector. Those of floats follow, one for each relation without Unordered.
const (
	_ = iota // nothing
	testGreater
	testDelta
	testFloats = 8
)

// compareVector needs isVectorized. Its result may have lanes outside the mask.
//
//go:noescape
func compareVector(test int, bias uint32, a, b *Array, mask uint64) uint64

// comparisonEncoding is how one instruction tests for a relation, or for its negation.
type comparisonEncoding struct {
	bias                 uint32
	predicate            uint8
	isSwapped, isNegated bool
}

var comparisonEncodings = func() (all [Float + 1][2 * Unordered]comparisonEncoding) {
	for d := range Float + 1 {
		for relation := range 2 * Unordered {
			c, r := &all[d][relation], relation
			if d == Float && r&Unordered != 0 || d != Float && bits.OnesCount8(uint8(r&^Unordered)) > 1 {
				r, c.isNegated = ^r, true
			}
			r &= Less | Equal | Greater
			switch c.isSwapped = r&(Less|Greater) == Less; {
			case d == Float:
				c.predicate = testFloats + uint8(r)
			case r == Equal:
				c.predicate = testDelta
			case r != 0:
				c.predicate, c.bias = testGreater, uint32(d)<<31
			}
		}
	}
	return all
}()

func compare(d ComparisonDomain, r Relation, a, b *Array, mask uint64) uint64 {
	if !isVectorized {
		return comparePortable(d, r, a, b, mask)
	}
	c, first, second, negationMask := comparisonEncodings[d][r%(2*Unordered)], a, b, uint64(0)
	if c.isSwapped {
		first, second = b, a
	}
	if c.isNegated {
		negationMask = mask
	}
	return compareVector(int(c.predicate), c.bias, first, second, mask)&mask ^ negationMask
}

// hasUniformDeltaUnmasked is hasUniformDelta for all lanes, and needs isVectorized.
//
//go:noescape
func hasUniformDeltaUnmasked(a, b *Array, delta uint32) bool

func hasUniformDelta(a, b *Array, delta uint32, mask uint64) bool {
	switch {
	case !isVectorized:
		return hasUniformDeltaPortable(a, b, delta, mask)
	case mask == math.MaxUint64:
		return hasUniformDeltaUnmasked(a, b, delta)
	}
	return mask&^compareVector(testDelta, delta, a, b, mask) == 0
}

//go:noescape
func gather(dst *Array, data []byte, offsets *Array, mask uint64)

//go:noescape
func scatter(data []byte, offsets, values *Array, mask uint64)

//go:noescape
func gatherRows(dst []Array, data []byte, offsets *Array, mask uint64) (missed uint64)

//go:noescape
func scatterRows(data []byte, offsets *Array, values *[4]Array, count int) bool

type (
	wordVector    [8]uint32
	doubleVector  [4]float64
	seriesVectors [len(softfloat.PowerSeries{})]doubleVector
)

// constantTable holds the assembly's constants, each a whole vector.
type constantTable struct {
	One, Nibbles, NibbleBits, ByteOnes, PackOrder, LaneByteOffsets, Low5, Low16, ThirtyTwo wordVector
	ReversedNibbles, ByteSwap                                                              wordVector
	NaN, OneF, BelowOneF, Two16F, Two31F, Two32F, InfF, MinusInfF                          wordVector
	SignD, OneD, HalfD, QuarterD, Sqrt2D, LimitD, MinusLimitD                              doubleVector
	Two52D, Two52BiasD, TwiceBias                                                          doubleVector
	Exp2, Log2, Sine                                                                       seriesVectors
}

// Only the assembly reads the constants.
var _ = &constants

var constants = constantTable{
	LaneByteOffsets: wordVector{0, 4, 8, 12, 16, 20, 24, 28},
	One:             splatWord(1), Nibbles: splatWord(0x0f0f0f0f), ByteOnes: splatWord(0x01010101), PackOrder: wordVector{0, 4, 1, 5, 2, 6, 3, 7},
	NibbleBits:      wordVector{0x02010100, 0x03020201, 0x03020201, 0x04030302, 0x02010100, 0x03020201, 0x03020201, 0x04030302},
	ReversedNibbles: wordVector{0x0c040800, 0x0e060a02, 0x0d050901, 0x0f070b03, 0x0c040800, 0x0e060a02, 0x0d050901, 0x0f070b03},
	ByteSwap:        wordVector{0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f, 0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f},
	Low5:            splatWord(31), Low16: splatWord(0xffff), ThirtyTwo: splatWord(32),
	NaN: splatWord(softfloat.NaN32), OneF: splatFloat32(1), BelowOneF: splatFloat32(1 - 0x1p-24), Two16F: splatFloat32(0x1p16),
	Two31F: splatFloat32(0x1p31), Two32F: splatFloat32(0x1p32), InfF: splatFloat32(math.Inf(1)), MinusInfF: splatFloat32(math.Inf(-1)),
	SignD: splatFloat64(math.Copysign(0, -1)), OneD: splatFloat64(1), HalfD: splatFloat64(0.5), QuarterD: splatFloat64(0.25),
	Sqrt2D: splatFloat64(math.Sqrt2), LimitD: splatFloat64(200), MinusLimitD: splatFloat64(-200),
	Two52D: splatFloat64(0x1p52), Two52BiasD: splatFloat64(0x1p52 + 1023), TwiceBias: splatFloat64(math.Float64frombits(2046)),
	Exp2: splatSeries(softfloat.Exp2Series()), Log2: splatSeries(softfloat.Log2Series()), Sine: splatSeries(softfloat.SineSeries()),
}

// maskExpansions has, for each 8 bits of a mask, a byte of ones for each bit set.
var maskExpansions [256]uint64

func init() {
	for mask := range uint64(len(maskExpansions)) {
		for lane := range IterateMask(mask) {
			maskExpansions[mask] |= 0xff << (8 * lane)
		}
	}
}

func splatWord(v uint32) wordVector       { return wordVector{v, v, v, v, v, v, v, v} }
func splatFloat32(v float64) wordVector   { return splatWord(uint32(softfloat.F32.FromFloat64(v))) }
func splatFloat64(v float64) doubleVector { return doubleVector{v, v, v, v} }

func splatSeries(s softfloat.PowerSeries) (wide seriesVectors) {
	for i, c := range s {
		wide[i] = splatFloat64(c)
	}
	return wide
}
