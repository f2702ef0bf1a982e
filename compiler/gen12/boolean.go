package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A Bool has two forms. Its mask, 0 or all ones in a general register, is used for phis and long live ranges. Its
// flag is computed next to the instruction that it predicates, by one comparison or by a chain of predicated ones:
//
//	if a < b && c == 0          cmp (lt)f0.0 null a b
//	                     (f0.0) cmp (eq)f0.0 null c 0
//	                     (f0.0) if

// flagValue is a Bool in a flag register.
type flagValue struct {
	value                ir.Value
	operand              mir.Operand
	isInverted           bool // the flag holds the opposite
	isValidInAllChannels bool // valid in disabled channels too
	isDiscardFlag        bool // it is the discard flag, and has no operand
}

// toPredicate returns the control that predicates an instruction on the Bool.
func (f flagValue) toPredicate() execControl {
	c := encodePredicate(isa.PredNormal)
	if f.isInverted {
		c |= invertPredicate
	}
	if f.isDiscardFlag {
		c |= usesDiscardFlag
	}
	return c
}

func (f flagValue) invert() flagValue {
	f.isInverted = !f.isInverted
	return f
}

// comparisonTest is one comparison that gives a Bool or, if inverted, its opposite.
type comparisonTest struct {
	src0, src1 mir.Operand
	logicOp    isa.Op // if set, the condition is on its result
	cond       isa.Condition
	isInverted bool
}

var (
	invertedConditions = [...]isa.Condition{isa.CondEQ: isa.CondNE, isa.CondNE: isa.CondEQ,
		isa.CondGT: isa.CondLE, isa.CondGE: isa.CondLT, isa.CondLT: isa.CondGE, isa.CondLE: isa.CondGT}
	swappedConditions = [...]isa.Condition{isa.CondEQ: isa.CondEQ, isa.CondNE: isa.CondNE,
		isa.CondGT: isa.CondLT, isa.CondGE: isa.CondLE, isa.CondLT: isa.CondGT, isa.CondLE: isa.CondGE}

	comparisonEncodings = [ir.NumOps]struct {
		cond     isa.Condition
		dataType isa.Type
	}{
		ir.Eq: {isa.CondEQ, isa.D}, ir.Ne: {isa.CondNE, isa.D},
		ir.ULt: {isa.CondLT, isa.UD}, ir.ULe: {isa.CondLE, isa.UD},
		ir.SLt: {isa.CondLT, isa.D}, ir.SLe: {isa.CondLE, isa.D},
		ir.FEq: {isa.CondEQ, isa.F}, ir.FNe: {isa.CondNE, isa.F},
		ir.FLt: {isa.CondLT, isa.F}, ir.FLe: {isa.CondLE, isa.F},
	}
)

// trySetPolarity inverts the condition if needed to match inverted. It fails for ordered float comparisons, because of NaNs.
func (t *comparisonTest) trySetPolarity(inverted bool) bool {
	if t.isInverted != inverted && (!getOperandType(t.src0).IsFloat() || t.cond <= isa.CondNE) {
		t.cond, t.isInverted = invertedConditions[t.cond], inverted
	}
	return t.isInverted == inverted
}

func (s *selector) newMaskTest(v ir.Value) comparisonTest {
	return comparisonTest{src0: retypeOperand(s.selectOperand(v), isa.D), src1: newImmediate(isa.D, 0), cond: isa.CondNE}
}

func (s *selector) selectComparisonTest(v ir.Value) comparisonTest {
	in := s.irFunc.At(v)
	switch {
	case in.Op == ir.Const || in.Op == ir.Undef:
		always := retypeOperand(extractDword(newFixedRegister(0), 0), isa.D)
		return comparisonTest{src0: always, src1: always, cond: isa.CondEQ, isInverted: in.Imm == 0}
	case in.Op == ir.Not:
		t := s.selectComparisonTest(in.Args[0])
		t.isInverted = !t.isInverted
		return t
	case !s.needsMaterialization(v):
	case in.Op == ir.System:
		return comparisonTest{src0: retypeOperand(extractDword(newFixedRegister(1), abi.Facing), isa.W), src1: newImmediate(isa.W, 0), cond: isa.CondGE}
	case in.Op == ir.Any || in.Op == ir.All:
		return comparisonTest{src0: retypeOperand(s.dwordPool[s.valueStates[v].partsIndex], isa.D), src1: newImmediate(isa.D, 0), cond: isa.CondNE, isInverted: in.Op == ir.All}
	case in.Op == ir.Elect:
		return comparisonTest{src0: retypeOperand(s.dwordPool[s.valueStates[v].partsIndex], isa.D), src1: s.laneIndices, cond: isa.CondEQ}
	case in.Op.IsCompare():
		return s.selectComparison(in)
	case in.Op == ir.And || in.Op == ir.Or:
		op := opcodeMappings[in.Op].op
		return comparisonTest{src0: s.selectIntegerSource(in.Args[0], op, isa.UD, true), src1: s.selectIntegerSource(in.Args[1], op, isa.UD, false), logicOp: op, cond: isa.CondNE}
	}
	return s.newMaskTest(v)
}

func (s *selector) selectComparison(in *ir.Instr) comparisonTest {
	kind := comparisonEncodings[in.Op]
	t := comparisonTest{cond: kind.cond}
	if x := in.Args[0]; (in.Op == ir.Eq || in.Op == ir.Ne) && in.From() == ir.B32 && s.irFunc.At(x).Op == ir.And && s.needsMaterialization(x) && s.isZero(in.Args[1]) {
		t.src0, t.src1, t.logicOp = s.selectOperand(s.irFunc.At(x).Args[0]), s.selectOperand(s.irFunc.At(x).Args[1]), isa.And
		return t
	}
	if kind.dataType == isa.F {
		t.src0, t.src1 = s.shareConstant(in.Args[0], s.selectFloatSource(in.Args[0])), s.shareConstant(in.Args[1], s.selectFloatSource(in.Args[1]))
	} else {
		dataType := toUnsignedType(in.From()) | kind.dataType&isa.B
		if dataType.Size() == 1 {
			s.reportUnsupported("8-bit %v", in.Op)
		}
		t.src0, t.src1 = retypeOperand(s.selectOperand(in.Args[0]), dataType), retypeOperand(s.selectOperand(in.Args[1]), dataType)
	}
	if isConstant(t.src0) {
		t.src0, t.src1, t.cond = s.materializeConstant(t.src1), t.src0, swappedConditions[t.cond]
	}
	return t
}

func (s *selector) isZero(v ir.Value) bool {
	k, ok := s.irFunc.Constant(v)
	return ok && k == 0
}

func (t *comparisonTest) selectMachineOp() mir.Op {
	if t.logicOp != 0 {
		return toMachineOp(t.logicOp)
	}
	return toMachineOp(isa.Cmp)
}

func (s *selector) newFlag() mir.Operand { return mir.NewVirtualOperand(s.mirFunc.NewValue(flagClass)) }

func (s *selector) cacheFlag(f flagValue) { s.flagCache[0], s.flagCache[1] = f, s.flagCache[0] }

// materializeMask computes the mask of a Bool that is a single test.
func (s *selector) materializeMask(v ir.Value) mir.Operand {
	c, t := s.computeExecControl(v), s.selectComparisonTest(v)
	if getOperandType(t.src0).Size() != 4 {
		return s.emitSel(c, s.materializeFlag(v, c, false), newImmediate(isa.D, allOnes), newImmediate(isa.D, 0))
	}
	if t.trySetPolarity(false); t.logicOp != 0 {
		t.src0, t.src1 = retypeOperand(s.emitBinary(t.logicOp, c, isa.UD, t.src0, t.src1), isa.D), newImmediate(isa.D, 0)
	}
	a, dst, f := s.materializeConstant(t.src0), s.newResult(c, getOperandType(t.src0)), s.newFlag()
	s.emit(toMachineOp(isa.Cmp), c|encodeCondition(t.cond), 2, dst, f, a, t.src1)
	if !c.hasFlag(noMask) {
		s.cacheFlag(flagValue{value: v, operand: f, isInverted: t.isInverted})
	}
	if t.isInverted {
		return s.emitBinary(isa.Xor, c, isa.D, retypeOperand(dst, isa.D), newImmediate(isa.D, allOnes))
	}
	return dst
}

// materializeFlag returns the flag of Bool v for an instruction with execution control c. It is inverted if
// preferInverted is set and that needs no extra instruction.
func (s *selector) materializeFlag(v ir.Value, c execControl, preferInverted bool) flagValue {
	in := s.irFunc.At(v)
	if in.Op == ir.Not {
		return s.materializeFlag(in.Args[0], c, !preferInverted).invert()
	}
	for _, f := range s.flagCache {
		if f.value == v && (f.isValidInAllChannels || !c.hasFlag(noMask)) {
			return f
		}
	}
	c = s.allLanesControl | c&noMask
	var f flagValue
	if s.isConditionChain(v) {
		first, rest := in.Args[0], in.Args[1]
		if s.isConditionChain(rest) {
			first, rest = rest, first
		}
		f = s.chainCondition(s.materializeFlag(first, c, preferInverted), in.Op, rest, c)
	} else {
		t := s.selectComparisonTest(v)
		t.trySetPolarity(preferInverted)
		a := s.materializeConstant(t.src0)
		f = flagValue{operand: s.newFlag(), isInverted: t.isInverted}
		s.emit(t.selectMachineOp(), c|encodeCondition(t.cond), 1, f.operand, a, t.src1)
	}
	f.value, f.isValidInAllChannels = v, c.hasFlag(noMask)
	s.cacheFlag(f)
	return f
}

// isConditionChain reports whether a Bool is a deferred And or Or with an operand that has no mask yet.
func (s *selector) isConditionChain(v ir.Value) bool {
	in := s.irFunc.At(v)
	return (in.Op == ir.And || in.Op == ir.Or) && s.needsMaterialization(v) && (s.needsMaterialization(in.Args[0]) || s.needsMaterialization(in.Args[1]))
}

// chainCondition returns f And v, or f Or v, by testing v only in the channels where f does not decide the result.
func (s *selector) chainCondition(f flagValue, op ir.Op, v ir.Value, c execControl) flagValue {
	if in := s.irFunc.At(v); in.Op == op && s.isConditionChain(v) {
		return s.chainCondition(s.chainCondition(f, op, in.Args[0], c), op, in.Args[1], c)
	}
	t := s.selectTestWithPolarity(v, f.isInverted)
	open := f
	if op == ir.Or {
		open = f.invert()
	}
	c |= open.toPredicate() | encodeCondition(t.cond)
	if f.isDiscardFlag {
		s.emit(t.selectMachineOp(), c, 0, t.src0, t.src1).WrittenStates |= stateDiscard
		return f
	}
	old := f.operand
	f.operand = s.newFlag()
	s.emit(t.selectMachineOp(), c, 1, f.operand, t.src0, t.src1, old.WithFlags(mir.Tied))
	for i := range s.flagCache {
		if s.flagCache[i].operand == old {
			s.flagCache[i] = flagValue{}
		}
	}
	return f
}

func (s *selector) selectTestWithPolarity(v ir.Value, inverted bool) comparisonTest {
	t := s.selectComparisonTest(v)
	if !t.trySetPolarity(inverted) {
		// The mask of the comparison itself can be tested either way.
		negated := false
		for ; s.irFunc.At(v).Op == ir.Not; v = s.irFunc.At(v).Args[0] {
			negated = !negated
		}
		t = s.newMaskTest(v)
		t.isInverted = negated
		t.trySetPolarity(inverted)
	}
	t.src0 = s.materializeConstant(t.src0)
	return t
}

// emitSel selects a where the flag's Bool holds and b elsewhere.
func (s *selector) emitSel(c execControl, f flagValue, a, b mir.Operand) mir.Operand {
	if isConstant(a) && !isConstant(b) || f.isInverted && isConstant(a) == isConstant(b) {
		a, b, f = b, a, f.invert()
	}
	a = s.materializeConstant(a)
	dst := s.newResult(c, getOperandType(a))
	s.emit(toMachineOp(isa.Sel), c|f.toPredicate(), 1, dst, a, b, f.operand)
	return dst
}

func (s *selector) selectConditional(v ir.Value, in *ir.Instr, c execControl) {
	cond, a, b := in.Args[0], in.Args[1], in.Args[2]
	if in.Type == ir.B64 {
		f := s.materializeFlag(cond, c, false)
		s.defineEachDword(v, func(i int) mir.Operand { return s.emitSel(c, f, s.selectDwordOrZero(a, i), s.selectDwordOrZero(b, i)) })
		return
	}
	var x, y mir.Operand
	if s.canFoldSaturate(v) {
		x, y = s.selectFloatSource(a), s.selectFloatSource(b)
		s.defineValue(v, s.emitSel(c|saturate, s.materializeFlag(cond, c, isConstant(x) && !isConstant(y)), x, y))
		return
	}
	if in.Type == ir.B32 && (s.isFloatModifier(a) || s.isFloatModifier(b)) {
		x, y = s.selectFloatSource(a), s.selectFloatSource(b)
	} else {
		x, y = s.selectOperand(a), s.selectOperand(b)
	}
	if isConstant(x) && isConstant(y) && (x.Bits() == 0 || y.Bits() == 0) && !s.isConditionChain(cond) {
		mask := s.materializeConstant(s.selectIntegerSource(cond, isa.And, isa.UD, true))
		if x.Bits() == 0 {
			x, mask = y, applyModifier(mask, isa.Negate)
		}
		if x.Bits() != allOnes || getOperandModifier(mask) != 0 {
			mask = s.emitBinary(isa.And, c, isa.UD, mask, x)
		}
		s.defineValue(v, mask)
		return
	}
	if test := s.irFunc.At(cond); test.Op >= ir.FEq && test.Op <= ir.FLe && test.From() == ir.B32 && s.valueStates[cond].useCount == 1 &&
		s.prefersRegister(a) && s.prefersRegister(b) && in.Type == ir.B32 && (s.isZero(test.Args[0]) || s.isZero(test.Args[1])) {
		t := s.selectComparison(test)
		s.defineValue(v, s.emitTernary(isa.Csel, c|encodeCondition(t.cond), isa.F, s.materializeConstant(retypeOperand(x, isa.F)), s.materializeConstant(retypeOperand(y, isa.F)), s.materializeConstant(t.src0)))
		return
	}
	f := s.materializeFlag(cond, c, isConstant(x) && !isConstant(y))
	if in.Type == ir.B32 && !c.hasFlag(noMask) && s.simdWidth == maxExecSize {
		x, y = s.shareSelectedConstant(a, x, !f.isInverted), s.shareSelectedConstant(b, y, f.isInverted)
	}
	s.defineValue(v, s.emitSel(c, f, x, y))
}

// shareSelectedConstant is shareConstant for a source of a sel. An immediate in the first source needs an inverted
// predicate, which does not compact.
func (s *selector) shareSelectedConstant(v ir.Value, o mir.Operand, isFirstSource bool) mir.Operand {
	if !isConstant(o) || s.irFunc.At(v).Op != ir.Const || !isFirstSource && (isCompactFloat(o.Bits()) || isCompactInteger(o.Bits())) {
		return o
	}
	return s.tryMaterializeConstant(v, o)
}

// prefersRegister reports whether v is in a register, or is a constant with enough uses to justify one.
func (s *selector) prefersRegister(v ir.Value) bool {
	const sharedUses = 4
	return s.irFunc.At(v).Op != ir.Const || s.valueStates[v].useCount >= sharedUses
}

// isBoolToInt reports whether an instruction turns a Bool into 0 or 1, which is its mask negated.
func (s *selector) isBoolToInt(in *ir.Instr) bool {
	one, ok := s.irFunc.Constant(in.Args[1])
	return in.Op == ir.Select && in.Type == ir.B32 && ok && one == 1 && s.isZero(in.Args[2])
}

func (s *selector) isFloatModifier(v ir.Value) bool {
	op := s.irFunc.At(v).Op
	return (op == ir.FNeg || op == ir.FAbs) && s.needsMaterialization(v)
}
