package lanes

import "unsafe"

// A Sequence is a list of operations on whole arrays, which runs faster than a call for each.
// The arrays lie in two files that are given when it runs: one private to a wave, and one that all waves share.
type Sequence struct {
	ops []sequenceOp
	// arrayCounts is the minimum length of the private and the shared file.
	arrayCounts [2]uint32
}

// ArraySlot is an array of a Sequence: a byte offset, plus 1 in the shared file.
type ArraySlot uint32

const arrayBytes = ArraySlot(unsafe.Sizeof(Array{}))

// NewPrivateSlot returns the slot at index in the wave's private file.
func NewPrivateSlot(index int) ArraySlot { return ArraySlot(index) * arrayBytes }

// NewSharedSlot returns the slot at index in the shared file.
func NewSharedSlot(index int) ArraySlot { return ArraySlot(index)*arrayBytes + 1 }

// Index returns the slot's index in its file.
func (s ArraySlot) Index() int { return int(s / arrayBytes) }

type sequenceOp struct {
	dst, a, b, c ArraySlot
	op           Op
}

// Append adds dst = op(a, b, c) to the end.
func (s *Sequence) Append(op Op, dst, a, b, c ArraySlot) {
	if op >= opCount {
		panic("lanes: Sequence.Append: invalid op")
	}
	s.ops = append(s.ops, sequenceOp{dst, a, b, c, op})
	for _, slot := range [...]ArraySlot{dst, a, b, c} {
		s.arrayCounts[slot&1] = max(s.arrayCounts[slot&1], uint32(slot.Index()+1))
	}
}

// Len returns the number of operations.
func (s *Sequence) Len() int { return len(s.ops) }

// Reset removes every operation.
func (s *Sequence) Reset() { *s = Sequence{ops: s.ops[:0]} }

// Run executes the operations from first to end, all under one mask.
func (s *Sequence) Run(first, end int, private, shared []Array, mask uint64) {
	if ops := s.ops[first:end]; isVectorized && first < end && len(private) >= int(s.arrayCounts[0]) && len(shared) >= int(s.arrayCounts[1]) {
		runSequence(ops, unsafe.SliceData(private), unsafe.SliceData(shared), mask)
	} else {
		runSequencePortable(ops, private, shared, mask)
	}
}

func runSequencePortable(ops []sequenceOp, private, shared []Array, mask uint64) {
	offset := func(s ArraySlot) *Array { return &[...][]Array{private, shared}[s&1][s.Index()] }
	for _, s := range ops {
		portableRun(s.op, offset(s.dst), offset(s.a), offset(s.b), offset(s.c), mask)
	}
}
