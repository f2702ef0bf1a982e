package gen12

import isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"

// rewriteAtBranches filters code in place. At each branch and label, visit may change the output so far, and
// returns whether to keep the current instruction.
func rewriteAtBranches(code []machineInstr, visit func(output []machineInstr, s *machineInstr) (_ []machineInstr, keep bool)) []machineInstr {
	output := code[:0]
	for i := range code {
		keep := true
		if code[i].isControlFlow() {
			output, keep = visit(output, &code[i])
		}
		switch {
		case !keep:
		case len(output) == i:
			output = output[:i+1]
		default:
			output = append(output, code[i])
		}
	}
	return output
}

// removeEmptyArms removes the arms that were created for phi copies which allocation then coalesced.
func removeEmptyArms(code []machineInstr) []machineInstr {
	return rewriteAtBranches(code, func(output []machineInstr, s *machineInstr) ([]machineInstr, bool) {
		if s.Op == isa.EndIf && output[len(output)-1].Op == isa.Else {
			output = output[:len(output)-1]
		}
		switch last := len(output) - 1; {
		case last < 0 || output[last].Op != isa.If:
		case s.Op == isa.Else:
			output[last].PredInvert = !output[last].PredInvert
			return output, false
		case s.Op == isa.EndIf:
			return output[:last], false
		}
		return output, true
	})
}

// predicateArms replaces an IF around a few instructions by predicates on them:
//
//	(f0.0) if                (f0.0) send.dc1 ...
//	       send.dc1 ...
//	       endif
func predicateArms(code []machineInstr) []machineInstr {
	const maxLength = 3
	return rewriteAtBranches(code, func(output []machineInstr, s *machineInstr) ([]machineInstr, bool) {
		start, short := findArmStart(output, isa.If, maxLength, canPredicate)
		if !short || s.Op != isa.EndIf && s.Op != isa.Else {
			return output, true
		}
		// An ELSE becomes the IF of the remaining arm.
		second := s.Op == isa.Else
		s.Inst = output[start].Inst
		s.PredInvert = !s.PredInvert
		return predicateArm(output, start), second
	})
}

func canPredicate(s *machineInstr) bool {
	return s.Op != isa.Sync && s.Op != isa.Sel && s.Op != isa.Csel
}

// findArmStart returns the index of branch, if at most maxCount instructions follow it and all can take its predicate.
func findArmStart(output []machineInstr, branch isa.Op, maxCount int, allowed func(*machineInstr) bool) (int, bool) {
	for i := len(output) - 1; i >= max(0, len(output)-1-maxCount); i-- {
		s := &output[i]
		if s.Op == branch {
			return i, true
		}
		if s.isControlFlow() || s.accessesFlags() || s.Src[0].File == isa.ARF || s.Dst.File == isa.ARF && !s.Dst.IsNull() ||
			s.NoMask && s.IsOutOfOrder() || !allowed(s) {
			break
		}
	}
	return 0, false
}

// predicateArm removes the branch at start and puts its predicate on what follows. NoMask instructions
// need none: no scalar that is written in an arm is read after it.
func predicateArm(output []machineInstr, start int) []machineInstr {
	guard := output[start].Inst
	output = append(output[:start], output[start+1:]...)
	for i := start; i < len(output); i++ {
		if s := &output[i]; !s.NoMask {
			s.Pred, s.PredInvert, s.Flag = guard.Pred, guard.PredInvert, guard.Flag
		}
	}
	return output
}
