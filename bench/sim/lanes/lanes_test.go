package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var boundaryValues = []uint32{0, 1, 31, 32, 0x3c00, 0x7bff, 0x7c00, 0x7c01, 0x8000, 0x007fffff, 0x3e800000, 0x3f000000, 0x3f800000,
	0x477ff000, 0x4effffff, 0x4f000000, 0x4f7fffff, 0x4f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff}

type randomSource struct{ *rand.Rand }

func newRandomSource() randomSource { return randomSource{rand.New(rand.NewPCG(5, 6))} }

func (s randomSource) generateArray() *Array {
	var a Array
	for i := range a {
		switch s.IntN(4) {
		case 0:
			a[i] = boundaryValues[s.IntN(len(boundaryValues))] | s.Uint32()&(1<<31)
		case 1:
			a[i] = math.Float32bits(float32(math.Ldexp(s.NormFloat64(), s.IntN(16)-6)))
		case 2:
			a[i] = s.Uint32() &^ 31
		default:
			a[i] = s.Uint32() >> s.IntN(32)
		}
	}
	return &a
}

func (s randomSource) generateMask() uint64 {
	return [...]uint64{0, 0xff, 0xffff, 0xffffffff, 0xffff0000ffff, 1<<48 - 1, math.MaxUint64, s.Uint64(), s.Uint64() << 40, s.Uint64() | 0xffff}[s.IntN(10)]
}

func TestOperationsMatchScalarDefinitions(t *testing.T) {
	s := newRandomSource()
	for range 1500 {
		a, b, c, mask := s.generateArray(), s.generateArray(), s.generateArray(), s.generateMask()
		for op := range opCount {
			got, expected := *a, *a
			Run(op, &got, &got, b, c, mask)
			portableRun(op, &expected, a, b, c, mask)
			for i := range got {
				if got[i] != expected[i] {
					t.Fatalf("op %d of %#x, %#x, %#x = %#x, expected %#x", op, a[i], b[i], c[i], got[i], expected[i])
				}
			}
		}
	}
}

func TestSequenceMatchesSingleOperations(t *testing.T) {
	s := newRandomSource()
	for range 300 {
		got := [3]Array{*s.generateArray(), *s.generateArray(), *s.generateArray()}
		expected, mask := got, s.generateMask()
		var sequence Sequence
		slots := [...]ArraySlot{NewPrivateSlot(0), NewSharedSlot(0), NewSharedSlot(1)}
		for range s.IntN(8) {
			op, d, a := Op(s.IntN(int(opCount))), s.IntN(3), s.IntN(3)
			sequence.Append(op, slots[d], slots[a], slots[1], slots[2])
			portableRun(op, &expected[d], &expected[a], &expected[1], &expected[2], mask)
		}
		if sequence.Run(0, sequence.Len(), got[:1], got[1:], mask); got != expected {
			t.Fatalf("got %x, expected %x", got, expected)
		}
	}
}

func TestRoutineMatchesPortable(t *testing.T) {
	s := newRandomSource()
	for range 2000 {
		var got [2 * len(Array{})]uint32
		copy(got[:], s.generateArray()[:])
		expected, mask := got, uint32(s.generateMask())
		generateOperand := func(kinds int) Operand {
			return [...]Operand{NewArrayOperand(s.IntN(64)), NewScalarOperand(s.IntN(64)), NewImmediateOperand(s.Uint32())}[s.IntN(kinds)]
		}
		var routine Routine
		for range 1 + s.IntN(8) {
			all := [...]uint32{1, 0xf, 0xff, 0xffff}[s.IntN(4)]
			use := FlagMode(1<<s.IntN(4)>>1) | SetsFlag*FlagMode(s.IntN(2))
			control := LaneControl{all, all & uint32(s.generateMask()) & -s.Uint32N(2), uint16(8 * (4*s.IntN(64) + s.IntN(3))), uint8(8 * s.IntN(4)), use}
			routine.Append(Op(s.IntN(int(opCount))), control, generateOperand(1), generateOperand(3), generateOperand(3), generateOperand(3))
		}
		portableRunRoutine(routine.operations, expected[:], mask)
		if routine.Run(0, routine.Len(), got[:], mask); got != expected {
			t.Fatalf("got %x, expected %x", got, expected)
		}
	}
}

func TestMaskFunctionsMatchPortable(t *testing.T) {
	s := newRandomSource()
	data := make([]byte, 75)
	for i := range data {
		data[i] = byte(i + 1)
	}
	for round := range 3000 {
		a, b, mask, condition := s.generateArray(), s.generateArray(), s.generateMask(), s.Uint64()
		d, r := ComparisonDomain(round%3), Relation(round%16)
		if got, expected := Compare(d, r, a, b, mask), comparePortable(d, r, a, b, mask); got != expected {
			t.Fatalf("Compare(%d, %d) = %#x, expected %#x", d, r, got, expected)
		}
		for i := range 64 * (round % 2) {
			a[i] = uint32(round%80 + i%8*(round&4))
		}
		got, expected := [3]Array{*b, *b, *a}, [3]Array{*b, *b, *a}
		Fill(&got[0], a[0], mask)
		portableFill(&expected[0], a[0], mask)
		Select(&got[1], a, b, condition, mask)
		portableSelect(&expected[1], a, b, condition, mask)
		Gather(&got[2], data, &got[2], mask)
		portableGather(&expected[2], data, a, mask)
		if got != expected {
			t.Fatalf("Fill, Select and Gather give %x, expected %x", got, expected)
		}
		stored, expectedStored := slices.Clone(data), slices.Clone(data)
		Scatter(stored, a, b, mask)
		if portableScatter(expectedStored, a, b, mask); !slices.Equal(stored, expectedStored) {
			t.Fatalf("Scatter gives %x, expected %x", stored, expectedStored)
		}
		rows := [4]Array{*b, *b, *b, *b}
		GatherWords(rows[:1+round%7%4], data, a, mask)
		for word, row := range rows {
			expected, offsets := *b, *a
			if portableRun(Add, &offsets, a, (*Array)(slices.Repeat([]uint32{uint32(4 * word)}, 64)), a, mask); word <= round%7%4 {
				portableGather(&expected, data, &offsets, mask)
			}
			if row != expected {
				t.Fatalf("word %d of GatherWords is %x, expected %x", word, row, expected)
			}
		}
	}
}

// sumRelativeOffsets is a cost that depends on every lane.
func sumRelativeOffsets(offsets *Array, origin uint32, mask uint64) (sum int) {
	for lane := range IterateMask(mask) {
		sum += int(offsets[lane] - origin)
	}
	return sum
}

func TestPatternCostIgnoresPreviousAccesses(t *testing.T) {
	s, mask := newRandomSource(), uint64(0)
	var reused AccessPattern
	var offsets Array
	for range 3000 {
		if s.IntN(3) == 0 {
			mask, offsets[s.IntN(64)] = s.generateMask(), s.Uint32()
		}
		moved, delta := offsets, s.Uint32()
		for i := range moved {
			moved[i] += delta
		}
		if got, expected := reused.EstimateCost(&moved, mask, sumRelativeOffsets), new(AccessPattern).EstimateCost(&offsets, mask, sumRelativeOffsets); got != expected {
			t.Fatalf("got %d, expected %d", got, expected)
		}
	}
}

func BenchmarkFMA(b *testing.B) {
	var x, y Array
	for b.Loop() {
		Run(FmaF, &x, &x, &y, &y, math.MaxUint64)
	}
}

func TestScatterRowsMatchesScatter(t *testing.T) {
	s := newRandomSource()
	for round := range 400 {
		values, mask := [4]Array{*s.generateArray(), *s.generateArray(), *s.generateArray(), *s.generateArray()}, uint64(math.MaxUint64)>>(round%2*32)
		var offsets Array
		for i := range offsets {
			offsets[i] = 16*s.Uint32N(32) + 4
		}
		// Some rounds have a row that overlaps others in part, or that runs past the end.
		offsets[s.IntN(32)] += []uint32{0, 0, 4, 16, 1 << 31}[round%5]
		got, expected := make([]byte, 520), make([]byte, 520)
		if !ScatterRows(got, &offsets, &values, mask) {
			if isVectorized && round%5 < 2 {
				t.Fatalf("round %d: ScatterRows rejected the access", round)
			}
		} else {
			for word := range values {
				portableScatter(expected[4*word:], &offsets, &values[word], mask)
			}
		}
		if string(got) != string(expected) {
			t.Fatalf("round %d: got %x, expected %x", round, got, expected)
		}
	}
}

func TestGatherWordsMatchesPortableForUniformOffsets(t *testing.T) {
	s, data := newRandomSource(), make([]byte, 40)
	for i := range data {
		data[i] = byte(i + 1)
	}
	for round := range 600 {
		var offsets Array
		Fill(&offsets, s.Uint32N(44), math.MaxUint64)
		offsets[s.IntN(64)] += uint32(round % 2)
		got, expected, words := [4]Array{}, [4]Array{}, 2+round%3
		GatherWords(got[:words], data, &offsets, math.MaxUint64)
		for word := range words {
			portableGather(&expected[word], data[4*word:], &offsets, math.MaxUint64)
		}
		if got != expected {
			t.Fatalf("%d words at %v: got %x, expected %x", words, offsets, got, expected)
		}
	}
}

func TestContiguousCopyMatchesGather(t *testing.T) {
	s, data := newRandomSource(), make([]byte, 400)
	for i := range data {
		data[i] = byte(s.Uint32())
	}
	var pattern AccessPattern
	copies := 0
	for round := range 2000 {
		var offsets, got, expected Array
		Fill(&offsets, s.Uint32N(300)-8, math.MaxUint64)
		Run(Add, &offsets, &offsets, wordOffsets, &offsets, math.MaxUint64)
		offsets[s.IntN(64)] += uint32(round % 2)
		mask := []uint64{math.MaxUint64, math.MaxUint64 >> s.IntN(65), s.generateMask()}[round%3]
		pattern.EstimateCost(&offsets, mask, sumRelativeOffsets)
		if from, to := pattern.SliceContiguous(data, offsets[0], &got); from != nil {
			copy(to, from)
			if portableGather(&expected, data, &offsets, mask); got != expected {
				t.Fatalf("mask %#x at %v: got %x, expected %x", mask, offsets, got, expected)
			}
			copies++
		}
	}
	if isVectorized && copies < 100 {
		t.Errorf("only %d accesses were copies", copies)
	}
}
