package gen12

import isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"

// foldComparisons moves a comparison with zero into the instruction that makes the value:
//
//	and r2 r4 1                 and (ne)f0.0 r2 r4 1
//	cmp (ne)f0.0 null r2 0
func foldComparisons(code []machineInstr) []machineInstr {
	kept := 0
	for i := range code {
		if s := &code[i]; s.Op == isa.Cmp && foldComparison(code[:kept], s) {
			continue
		}
		if kept != i {
			code[kept] = code[i]
		}
		kept++
	}
	return code[:kept]
}

func foldComparison(output []machineInstr, cmp *machineInstr) bool {
	const searchWindow = 12
	x := &cmp.Src[0]
	if !cmp.Dst.IsNull() || cmp.Pred != isa.PredNone || cmp.Src[1].File != isa.Imm || cmp.Src[1].Imm != 0 ||
		x.Mod != 0 || x.Region != isa.Packed || x.Type != isa.F && (x.Type.Size() != 4 || cmp.Cond > isa.CondNE) {
		return false
	}
	read := cmp.computeOperandRegisters(x)
	for i := len(output) - 1; i >= max(0, len(output)-searchWindow); i-- {
		s := &output[i]
		if _, writes := s.computeFootprint(); writes.intersects(read) {
			if s.accessesFlags() || !supportsConditionModifier(s, x.Type) || s.Dst.Offset() != x.Offset() || s.Dst.HStride != 1 ||
				s.ExecSize != cmp.ExecSize || s.NoMask != cmp.NoMask {
				return false
			}
			s.Cond, s.Flag = cmp.Cond, cmp.Flag
			return true
		}
		if s.isControlFlow() || s.accessesFlags() && (s.Flag == cmp.Flag || s.Op == isa.Mov || s.Op == isa.Not) {
			break
		}
	}
	return false
}

// supportsConditionModifier reports whether a conditional modifier on s tests exactly its result as a type.
// Integer arithmetic does not: it tests a wider result.
func supportsConditionModifier(s *machineInstr, t isa.Type) bool {
	if t == isa.F {
		return s.Dst.Type == isa.F && !s.Saturate && (s.Op == isa.Add || s.Op == isa.Mul || s.Op == isa.Mad || s.Op >= isa.Frc && s.Op <= isa.Rndz)
	}
	return s.Dst.Type.Size() == 4 && (s.Op.IsLogic() || s.Op == isa.Shr)
}
