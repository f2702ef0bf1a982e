package sim

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// RegisterSet has a bit for each vector register.
type RegisterSet [4]uint64

// Add adds the register with the given index.
func (s *RegisterSet) Add(index int) { s[index/64%len(s)] |= 1 << (index % 64) }

// RegisterUse describes one machine instruction for CountLiveRegisters.
type RegisterUse struct {
	Offset            uint32
	ReadSet, WriteSet RegisterSet
	// JumpIndex is the index of the instruction that this one may jump to, or -1.
	JumpIndex      int
	CanFallThrough bool
}

// CountLiveRegisters returns the number of registers that are live at each instruction, where that number changes.
// A write ends a live range even if only some lanes are active.
func CountLiveRegisters(code []RegisterUse) (counts []bench.LiveRegisterCount) {
	liveIn, liveOut := make([]RegisterSet, len(code)+1), make([]RegisterSet, len(code))
	for hasChanged := true; hasChanged; {
		hasChanged = false
		for i := range slices.Backward(code) {
			in := &code[i]
			for word := range in.ReadSet {
				if in.CanFallThrough {
					liveOut[i][word] |= liveIn[i+1][word]
				}
				if in.JumpIndex >= 0 {
					liveOut[i][word] |= liveIn[in.JumpIndex][word]
				}
				live := liveOut[i][word]&^in.WriteSet[word] | in.ReadSet[word]
				hasChanged, liveIn[i][word] = hasChanged || live != liveIn[i][word], live
			}
		}
	}
	for i := range code {
		before, after := 0, 0
		for word, written := range code[i].WriteSet {
			before, after = before+bits.OnesCount64(liveIn[i][word]), after+bits.OnesCount64(liveOut[i][word]|written)
		}
		if count := max(before, after); len(counts) == 0 || counts[len(counts)-1].Count != count {
			counts = append(counts, bench.LiveRegisterCount{Offset: code[i].Offset, Count: count})
		}
	}
	return counts
}
