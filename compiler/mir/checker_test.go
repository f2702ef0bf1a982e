package mir

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Every corruption of the allocator's copies that changes a program's output must fail the checker.
func TestCheckerRejectsCorruptedCopies(t *testing.T) {
	for _, op := range []Op{OpMove, OpSpill, OpReload} {
		rejectedCount := 0
		for seed := range uint64(60) {
			var a Allocator
			var f Func
			generateProgram(&f, []*Target{newSplitFileTarget(20, 24), newUnifiedFileTarget(28)}[seed%2], seed, 400, 60)
			expected := interpretFunc(fillOperandSizes(&f), false)
			a.Reset(&f, true)
			err := RunPasses(&a, allocatorPasses, true, func(pass string, _ fmt.Stringer) {
				start := int(seed) * len(f.Instrs) / 60
				if i := slices.IndexFunc(f.Instrs[start:], func(in Instr) bool { return in.Op == op }); pass == "lower-copies" && i >= 0 {
					f.Operands[f.Instrs[start+i].FirstOperandIndex].Reg = 0
				}
			})
			if err != nil && strings.Contains(err.Error(), "allocation checker") {
				rejectedCount++
			} else if err != nil || !slices.Equal(interpretFunc(&f, true), expected) {
				t.Errorf("seed %d: a corrupted %s changed the output, and the error is %v", seed, pseudoOps[op].Name, err)
			}
		}
		if rejectedCount < 10 {
			t.Errorf("only %d corruptions of %s were rejected", rejectedCount, pseudoOps[op].Name)
		}
	}
}
