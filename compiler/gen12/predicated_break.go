package gen12

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// predicateBreaks is the predicated-break pass. Its first step gives a lone BREAK or CONT the
// predicate of the IF around it. Its second folds such a BREAK into a WHILE that follows at once.
//
//	off                jump                while
//	(f0.0) if          (f0.0) break        (~f0.0) while
//	       break              while
//	       endif
//	       while
//
// A few phi copies may lie between the instructions of either step, and are predicated too.
// The second step is wrong in a loop with a CONT: those channels resume at the WHILE with a stale flag.
func predicateBreaks(code []machineInstr, mode option.PredicatedBreak) []machineInstr {
	if mode == option.BreakOff {
		return code
	}
	var storage [32]bool
	continues := storage[:0] // for each open loop, whether it has a CONT
	return rewriteAtBranches(code, func(output []machineInstr, s *machineInstr) ([]machineInstr, bool) {
		last := len(output) - 1
		switch {
		case s.label == loopHeader:
			continues = append(continues, false)
		case s.Op == isa.Cont:
			continues[len(continues)-1] = true
		case s.Op == isa.EndIf && (output[last].Op == isa.Break || output[last].Op == isa.Cont) && output[last].Pred == isa.PredNone:
			if start, ok := findArmStart(output[:last], isa.If, maxPredicatedCopyCount, isCopy); ok {
				return predicateArm(output, start), false
			}
		case s.Op == isa.While:
			hasCont := continues[len(continues)-1]
			continues = continues[:len(continues)-1]
			at, ok := findArmStart(output, isa.Break, maxPredicatedCopyCount/2, isCopy)
			if jump := &output[at]; ok && mode == option.BreakWhile && !hasCont && jump.Pred != isa.PredNone {
				jump.PredInvert = !jump.PredInvert
				s.Pred, s.PredInvert, s.Flag = jump.Pred, jump.PredInvert, jump.Flag
				output = predicateArm(output, at)
			}
		}
		return output, true
	})
}

const maxPredicatedCopyCount = 4

func isCopy(s *machineInstr) bool { return s.Op == isa.Mov }
