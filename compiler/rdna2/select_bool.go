package rdna2

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A Bool is a lane mask. Its bits for inactive lanes are undefined, unless it is known to be masked by EXEC.
// A uniform compare whose users all read SCC has no lane mask: each user repeats the compare.

var compareOps = [ir.NumOps]struct{ scalar, vector isa.Op }{
	ir.Eq:  {isa.SCmpEqU32, isa.VCmpEqU32},
	ir.Ne:  {isa.SCmpLgU32, isa.VCmpNeU32},
	ir.ULt: {isa.SCmpLtU32, isa.VCmpLtU32},
	ir.ULe: {isa.SCmpLeU32, isa.VCmpLeU32},
	ir.SLt: {isa.SCmpLtI32, isa.VCmpLtI32},
	ir.SLe: {isa.SCmpLeI32, isa.VCmpLeI32},
}

// laneMaskCondition is a Bool as a possibly negated lane mask.
type laneMaskCondition struct {
	mask         mir.Operand
	isNegated    bool // the Bool is the complement of the mask
	isExecMasked bool // the mask has no bit outside EXEC
}

// stripNots looks through Not.
func (s *selector) stripNots(v ir.Value, negated bool) (ir.Value, bool) {
	for s.irFunc.At(v).Op == ir.Not {
		v, negated = s.irFunc.At(v).Args[0], !negated
	}
	return v, negated
}

// getDeferredCompare returns a compare that its single user is free to invert, or nil.
func (s *selector) getDeferredCompare(v ir.Value) *ir.Instr {
	if in := s.getDeferredInstr(v); in != nil && in.Op.IsCompare() {
		return in
	}
	return nil
}

// selectCondition returns Bool v, or its complement if negated.
func (s *selector) selectCondition(v ir.Value, negated bool) laneMaskCondition {
	v, negated = s.stripNots(v, negated)
	if in := s.getDeferredCompare(v); in != nil {
		return laneMaskCondition{s.selectCompare(v, in, negated), false, s.hasFlag(v, flagVALU)}
	}
	mask := s.getOperand(v)
	return laneMaskCondition{mask, negated, s.valueStates[v].maskedByExecID == s.execID || mask == zeroConstant}
}

// emitAndExec returns the mask of the active lanes in which c is true.
func (s *selector) emitAndExec(c laneMaskCondition) mir.Operand {
	switch {
	case c.isNegated:
		return s.emitSALU(s.laneMaskOps.andn2, execRegister, c.mask)
	case c.isExecMasked || c.mask.IsValue() && s.isExecAllOnes():
		return c.mask
	case c.mask == allOnes:
		return s.emitSALU(s.laneMaskOps.mov, execRegister)
	}
	return s.emitSALU(s.laneMaskOps.and, c.mask, execRegister)
}

// materializeLaneMask returns a condition as a mask that is not negated.
func (s *selector) materializeLaneMask(c laneMaskCondition) mir.Operand {
	if c.isNegated {
		return s.emitSALU(s.laneMaskOps.not, c.mask)
	}
	return c.mask
}

func (s *selector) getVectorCompareOp(in *ir.Instr, negated bool) isa.Op {
	op := compareOps[in.Op].vector
	if t := s.irFunc.At(in.Args[0]).Type; op == 0 {
		op = floatOps[in.Op].getOpcode(t)
	} else if t == ir.B64 {
		op += isa.VCmpEqU64 - isa.VCmpEqU32
	} else if t != ir.B32 {
		s.reportUnsupported("%d-bit %s", t.Bits(), in.Op)
	}
	return selectValue(negated, variantsByOpcode[op].inverse, op)
}

func (s *selector) selectCompare(v ir.Value, in *ir.Instr, negated bool) mir.Operand {
	if s.hasFlag(v, flagVALU) {
		return s.selectVALU(s.getVectorCompareOp(in, negated), in.Args[0], in.Args[1])
	}
	return s.emitSCCToLaneMask(s.selectScalarCompare(in) != negated)
}

func (s *selector) emitSCCToLaneMask(sense bool) mir.Operand {
	mask := s.emitSALU(s.laneMaskOps.cselect, selectValue(sense, allOnes, zeroConstant), selectValue(sense, zeroConstant, allOnes))
	s.mirFunc.Values[mask.Value].Hint = mir.Reg(isa.VCC)
	return mask
}

// selectScalarCompare sets SCC for a compare, and reports its sense as emitBoolToSCC does.
func (s *selector) selectScalarCompare(in *ir.Instr) (sense bool) {
	if and := s.getDeferredInstr(in.Args[0]); and != nil && and.Op == ir.And && s.isCompareWithZero(in) {
		if mask, ok := s.irFunc.Constant(and.Args[1]); ok && bits.OnesCount64(mask) == 1 {
			s.emitSALU(isa.SBitcmp1B32, s.getSGPROperand(and.Args[0]), newConstant(bits.TrailingZeros64(mask)))
		} else {
			s.emitSALU(isa.SAndB32, s.getSGPROperand(and.Args[0]), s.getSGPROperand(and.Args[1]))
		}
		return in.Op == ir.Ne
	}
	op := compareOps[in.Op].scalar
	if t := s.irFunc.At(in.Args[0]).Type; t == ir.B64 && in.Op <= ir.Ne {
		op += isa.SCmpEqU64 - isa.SCmpEqU32
	} else if t != ir.B32 {
		s.reportUnsupported("%d-bit %s", t.Bits(), in.Op)
	}
	s.emitSALU(op, s.getSGPROperand(in.Args[0]), s.getSGPROperand(in.Args[1]))
	return true
}

func (s *selector) isCompareWithZero(in *ir.Instr) bool {
	return (in.Op == ir.Eq || in.Op == ir.Ne) && s.irFunc.At(in.Args[1]).Type == ir.B32 && s.valueStates[in.Args[1]].operand == zeroConstant
}

// emitBoolToSCC sets SCC from uniform Bool v. sense is true if SCC equals v, and false if it is the complement.
func (s *selector) emitBoolToSCC(v ir.Value) (sense bool) {
	v, negated := s.stripNots(v, false)
	in := s.irFunc.At(v)
	switch {
	case in.Op.IsCompare() && !s.hasFlag(v, flagVALU):
		return s.selectScalarCompare(in) != negated
	case (in.Op == ir.Any || in.Op == ir.All) && s.getDeferredInstr(v) != nil:
		return s.selectVote(in) != negated
	default:
		c := s.selectCondition(v, false)
		if !s.isSCCSetByMaskDef(c.mask) || !c.isExecMasked && s.hasFlag(v, flagVALU) {
			s.emitSALU(s.laneMaskOps.and, c.mask, execRegister)
		}
	}
	return !negated
}

// isSCCSetByMaskDef reports whether the last instruction defined mask and set SCC to mask != 0.
func (s *selector) isSCCSetByMaskDef(mask mir.Operand) bool {
	if len(s.mirFunc.BlockInstrs(s.mirFunc.CurrentBlock())) == 0 {
		return false
	}
	last := s.getLastInstr()
	return last.WrittenStates == stateSCC && last.DefCount == 1 && s.mirFunc.Defs(last)[0] == mask
}

// selectVote sets SCC for an Any or All, and reports its sense as emitBoolToSCC does.
func (s *selector) selectVote(in *ir.Instr) (sense bool) {
	c := s.selectCondition(in.Args[0], in.Op == ir.All)
	if c.isNegated || !c.isExecMasked || !s.isSCCSetByMaskDef(c.mask) {
		s.emitSALU(selectValue(c.isNegated, s.laneMaskOps.andn2, s.laneMaskOps.and), execRegister, c.mask)
	}
	return in.Op == ir.Any
}

func (s *selector) selectBoolOp(v ir.Value, in *ir.Instr) mir.Operand {
	var c laneMaskCondition
	switch in.Op {
	case ir.Not:
		c = s.selectCondition(v, false)
		c = laneMaskCondition{mask: s.materializeLaneMask(c), isExecMasked: c.isExecMasked && !c.isNegated}
	case ir.And, ir.Or, ir.Xor, ir.Eq, ir.Ne:
		if s.irFunc.At(in.Args[0]).Type == ir.Bool {
			c = s.emitLaneMaskLogic(in.Op, s.selectCondition(in.Args[0], false), s.selectCondition(in.Args[1], false))
			break
		}
		fallthrough
	case ir.ULt, ir.ULe, ir.SLt, ir.SLe, ir.FEq, ir.FNe, ir.FLt, ir.FLe:
		c = laneMaskCondition{mask: s.selectCompare(v, in, false), isExecMasked: s.hasFlag(v, flagVALU)}
	case ir.Select:
		predicate := s.selectCondition(in.Args[0], false)
		yes := s.emitLaneMaskLogic(ir.And, predicate, s.selectCondition(in.Args[1], false))
		predicate.isNegated = !predicate.isNegated
		c = s.emitLaneMaskLogic(ir.Or, yes, s.emitLaneMaskLogic(ir.And, predicate, s.selectCondition(in.Args[2], false)))
	case ir.Any, ir.All:
		c.mask = s.emitSCCToLaneMask(s.selectVote(in))
	default:
		s.valueStates[v].flags |= flagVALU
		c = s.selectLanePredicate(in)
	}
	s.valueStates[v].maskedByExecID = selectValue(c.isExecMasked, s.execID, 0)
	if state := &s.valueStates[v]; c.mask.IsValue() && !isSourceModifier(in) {
		// Only a mask with a short live range gets the VCC hint.
		isShortLived := state.lastUser-v < maxFoldDistance && (s.valueStates[state.lastUser].blockMarker == state.blockMarker || s.irFunc.At(state.lastUser).Op == ir.Phi)
		s.mirFunc.Values[c.mask.Value].Hint = selectValue(isShortLived, mir.Reg(isa.VCC), mir.NoReg)
	}
	return c.mask
}

// selectLanePredicate selects IsHelper, Elect and FrontFacing.
func (s *selector) selectLanePredicate(in *ir.Instr) laneMaskCondition {
	switch in.Op {
	case ir.IsHelper:
		return laneMaskCondition{mask: s.emitHelperLaneMask()}
	case ir.Elect:
		if s.isExecAllOnes() {
			return laneMaskCondition{mask: s.emitSALU(s.laneMaskOps.mov, newConstant(1)), isExecMasked: true}
		}
		first := s.emitSALU(s.laneMaskOps.ff1, execRegister)
		return laneMaskCondition{mask: s.emitSALU(selectValue(s.irFunc.Width == 32, isa.SLshlB32, isa.SLshlB64), newConstant(1), first)}
	}
	return laneMaskCondition{mask: s.selectFrontFacing(), isExecMasked: true}
}

func (s *selector) emitLaneMaskLogic(op ir.Op, a, b laneMaskCondition) laneMaskCondition {
	if a.isNegated && !b.isNegated {
		a, b = b, a
	}
	m, negations := s.laneMaskOps, selectValue(a.isNegated, 2, selectValue(b.isNegated, 1, 0))
	cleanA, cleanB := a.isExecMasked && !a.isNegated, b.isExecMasked && !b.isNegated
	switch op {
	case ir.And:
		return laneMaskCondition{mask: s.emitSALU([...]isa.Op{m.and, m.andn2, m.nor}[negations], a.mask, b.mask), isExecMasked: cleanA || cleanB}
	case ir.Or:
		return laneMaskCondition{mask: s.emitSALU([...]isa.Op{m.or, m.orn2, m.nand}[negations], a.mask, b.mask), isExecMasked: cleanA && cleanB}
	}
	flipped := (negations == 1) != (op == ir.Eq)
	return laneMaskCondition{mask: s.emitSALU(selectValue(flipped, m.xnor, m.xor), a.mask, b.mask), isExecMasked: !flipped && a.isExecMasked && b.isExecMasked}
}

func (s *selector) selectConditionalMove(v ir.Value, in *ir.Instr) mir.Operand {
	yes, no := in.Args[1], in.Args[2]
	if !s.hasFlag(v, flagVALU) {
		a, b := s.getSGPROperand(yes), s.getSGPROperand(no)
		if isConst(a) && isConst(b) {
			b = selectValue(encodeConstant(a.Bits(), isa.B32) == isa.Literal, s.legalizeLiteral(b), b)
		}
		if !s.emitBoolToSCC(in.Args[0]) {
			a, b = b, a
		}
		return s.emitSALU(selectValue(in.Type == ir.B64, isa.SCselectB64, isa.SCselectB32), a, b)
	}
	var first, second [2]mir.Operand
	for i := range countDwords(in.Type) {
		if in.Type == ir.B32 {
			first[i], second[i] = s.selectSource(yes, isa.F32, false), s.selectSource(no, isa.F32, false)
		} else {
			first[i], second[i] = s.getDword(yes, i), s.getDword(no, i)
		}
	}
	// The VOP2 encoding needs the true operand in a VGPR.
	inner, _ := s.stripNots(in.Args[0], false)
	invert := !isVGPR(first[0]) && isVGPR(second[0]) && s.getDeferredCompare(inner) != nil
	c, isBitTest := s.trySelectBitTest(in.Args[0])
	if invert = invert && !isBitTest; !isBitTest {
		c = s.selectCondition(in.Args[0], invert)
	}
	if c.isNegated != invert {
		first, second = second, first
	}
	if isConst(c.mask) { // the instruction takes only a register
		c.mask = s.emitSALU(s.laneMaskOps.mov, c.mask)
	}
	return s.buildValuePerDword(in.Type, func(i int) mir.Operand { return s.emitVALU(isa.VCndmaskB32, second[i], first[i], c.mask) })
}

// floatClassRepresentatives has a float of each of the ten classes of v_cmp_class, inline where there is one.
var floatClassRepresentatives = [...]uint32{0x7f800001, 0xffffffff, 0xff800000, 0xbf800000, 0x80000001, 0x80000000, 0, 1, floatOne, 0x7f800000}

// matchClassTest matches a single-bit test that v_cmp_class can do, and returns the bit index plus one, or 0.
func (s *selector) matchClassTest(compare, and *ir.Instr) int {
	mask, ok := s.irFunc.Constant(and.Args[1])
	if !ok || and.Op != ir.And || !s.isCompareWithZero(compare) || bits.OnesCount64(mask) != 1 || mask >= 1<<len(floatClassRepresentatives) {
		return 0
	}
	return bits.Len64(mask)
}

// trySelectBitTest tests a low bit with one v_cmp_class, using the operand as the class mask and a constant of that class.
func (s *selector) trySelectBitTest(v ir.Value) (c laneMaskCondition, ok bool) {
	v, negated := s.stripNots(v, false)
	compare := s.getDeferredCompare(v)
	if compare == nil || !s.hasFlag(v, flagVALU) || s.getDeferredInstr(compare.Args[0]) == nil {
		return c, false
	}
	and := s.irFunc.At(compare.Args[0])
	class := s.matchClassTest(compare, and)
	if class == 0 {
		return c, false
	}
	mask := s.emitVALU(isa.VCmpClassF32, newConstant(floatClassRepresentatives[class-1]), s.getOperand(and.Args[0]))
	return laneMaskCondition{mask, negated != (compare.Op == ir.Eq), true}, true
}
