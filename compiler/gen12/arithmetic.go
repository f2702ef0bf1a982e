package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// opcodeMapping maps an IR operation to a single instruction. Float operations take their type from the IR.
type opcodeMapping struct {
	op       isa.Op
	dataType isa.Type
	control  execControl
}

var opcodeMappings = [ir.NumOps]opcodeMapping{
	ir.Add:        {isa.Add, isa.D, 0},
	ir.UDiv:       {isa.Math, isa.UD, encodeFunction(isa.MathQuotient)},
	ir.SDiv:       {isa.Math, isa.D, encodeFunction(isa.MathQuotient)},
	ir.URem:       {isa.Math, isa.UD, encodeFunction(isa.MathRemainder)},
	ir.SRem:       {isa.Math, isa.D, encodeFunction(isa.MathRemainder)},
	ir.UMin:       {isa.Sel, isa.UD, encodeCondition(isa.CondLT)},
	ir.UMax:       {isa.Sel, isa.UD, encodeCondition(isa.CondGE)},
	ir.SMin:       {isa.Sel, isa.D, encodeCondition(isa.CondLT)},
	ir.SMax:       {isa.Sel, isa.D, encodeCondition(isa.CondGE)},
	ir.And:        {isa.And, isa.UD, 0},
	ir.Or:         {isa.Or, isa.UD, 0},
	ir.Xor:        {isa.Xor, isa.UD, 0},
	ir.Shl:        {isa.Shl, isa.UD, 0},
	ir.UShr:       {isa.Shr, isa.UD, 0},
	ir.SShr:       {isa.Asr, isa.D, 0},
	ir.BitReverse: {isa.Bfrev, isa.UD, 0},
	ir.BitCount:   {isa.Cbit, isa.UD, 0},
	ir.FindLSB:    {isa.Fbl, isa.UD, 0},
	ir.FAdd:       {op: isa.Add},
	ir.FMul:       {op: isa.Mul},
	ir.FMin:       {op: isa.Sel, control: encodeCondition(isa.CondLT)},
	ir.FMax:       {op: isa.Sel, control: encodeCondition(isa.CondGE)},
	ir.FSat:       {op: isa.Mov, control: saturate},
	ir.FRcp:       {op: isa.Math, control: encodeFunction(isa.MathInv)},
	ir.FRsq:       {op: isa.Math, control: encodeFunction(isa.MathRsqrt)},
	ir.FSqrt:      {op: isa.Math, control: encodeFunction(isa.MathSqrt)},
	ir.FExp2:      {op: isa.Math, control: encodeFunction(isa.MathExp)},
	ir.FLog2:      {op: isa.Math, control: encodeFunction(isa.MathLog)},
	ir.FSin:       {op: isa.Math, control: encodeFunction(isa.MathSin)},
	ir.FCos:       {op: isa.Math, control: encodeFunction(isa.MathCos)},
	ir.FFloor:     {op: isa.Rndd},
	ir.FCeil:      {op: isa.Rndu},
	ir.FTrunc:     {op: isa.Rndz},
	ir.FRound:     {op: isa.Rnde},
	ir.FFract:     {op: isa.Frc},
}

func toFloatType(t ir.Type) isa.Type {
	if t == ir.B16 {
		return isa.HF
	}
	return isa.F
}

func toUnsignedType(t ir.Type) isa.Type {
	switch t {
	case ir.B8:
		return isa.UB
	case ir.B16:
		return isa.UW
	}
	return isa.UD
}

func toSignedType(t isa.Type) isa.Type { return t | isa.B }

func (s *selector) selectArithmetic(v ir.Value, in *ir.Instr) {
	c := s.computeExecControl(v)
	switch {
	case in.Op == ir.Select:
		s.selectConditional(v, in, c)
	case in.Type == ir.B64 || in.Op.Has(ir.Converts) && in.From() == ir.B64:
		s.select64BitMove(v, in, c)
	case in.Op.IsCompare():
		s.defineValue(v, s.materializeMask(v))
	case in.Op >= ir.UConvert:
		s.defineValue(v, s.selectConversion(in, c))
	case in.Op.Has(ir.Float):
		s.defineValue(v, s.selectFloatOp(v, in, c))
	case in.Type == ir.B8 || in.Type == ir.B16:
		s.selectNarrowLogic(v, in, c)
	default:
		s.defineValue(v, s.selectIntegerOp(v, in, c))
	}
}

// selectNarrowLogic selects the 8-bit and 16-bit operations that tolerate undefined high bits.
func (s *selector) selectNarrowLogic(v ir.Value, in *ir.Instr, c execControl) {
	switch in.Op {
	case ir.And, ir.Or, ir.Xor:
		t := toUnsignedType(ir.B16)
		a, b := extractField(s.selectOperand(in.Args[0]), t, 0), extractField(s.selectOperand(in.Args[1]), t, 0)
		s.defineValue(v, s.emitCommutative(opcodeMappings[in.Op].op, c, t, a, b))
	default:
		s.reportUnsupported("%d-bit %v", in.Type.Bits(), in.Op)
	}
}

// select64BitMove selects the operations that move the halves of a 64-bit value.
func (s *selector) select64BitMove(v ir.Value, in *ir.Instr, c execControl) {
	a := in.Args[0]
	switch {
	case in.Op == ir.Pack:
		s.defineEachDword(v, func(i int) mir.Operand { return s.selectOperand(in.Args[i]) })
	case in.Op == ir.High:
		s.defineValue(v, s.selectDwordOrZero(a, 1))
	case in.Op == ir.UConvert && in.Type != ir.B64:
		s.defineValue(v, s.selectDwordOrZero(a, 0))
	case in.Op == ir.UConvert:
		low := s.selectOperand(a)
		if in.From() != ir.B32 {
			low = s.emitUnary(isa.Mov, c, isa.UD, extractField(s.materializeConstant(low), toUnsignedType(in.From()), 0))
		}
		s.defineDwords(v, []mir.Operand{low, newImmediate(isa.UD, 0)})
	case in.Op.Has(ir.Float) || in.Op == ir.UToF || in.Op == ir.SToF:
		s.reportUnsupported("doubles")
	default:
		s.reportUnsupported("64-bit %v", in.Op)
	}
}

// selectTypedSource returns a value as a type of its size. The high half of a wider one is read in place.
func (s *selector) selectTypedSource(v ir.Value, t isa.Type) mir.Operand {
	if in := s.irFunc.At(v); in.Op == ir.High && in.From() != ir.B64 {
		return extractField(s.materializeConstant(s.selectOperand(in.Args[0])), t, t.Size())
	}
	o := s.selectOperand(v)
	if isConstant(o) && t.Size() == 1 {
		return extractField(o, t, 0)
	}
	return retypeOperand(o, t)
}

// selectFloatSource returns a float source, with negations and absolute values as its modifiers.
func (s *selector) selectFloatSource(v ir.Value) mir.Operand {
	in := s.irFunc.At(v)
	if in.Op != ir.FNeg && in.Op != ir.FAbs {
		return s.selectTypedSource(v, toFloatType(in.Type))
	}
	o := s.materializeConstant(s.selectFloatSource(in.Args[0]))
	if in.Op == ir.FAbs {
		return applyModifier(o, isa.Abs)
	}
	return applyModifier(o, isa.Negate)
}

// canFoldSaturate reports whether the instruction for v also does the work of the FSat that is its only use.
func (s *selector) canFoldSaturate(v ir.Value) bool {
	op := s.irFunc.At(v).Op
	return (op == ir.FFma || op == ir.Select && s.irFunc.At(v).Type == ir.B32 || op.Has(ir.Float) && op != ir.FSat && opcodeMappings[op].op.CanSaturate()) &&
		s.valueStates[v].useCount == 1 && s.irFunc.At(s.valueStates[v].lastUser).Op == ir.FSat
}

func (s *selector) selectFloatOp(v ir.Value, in *ir.Instr, c execControl) mir.Operand {
	t, d := toFloatType(in.Type), opcodeMappings[in.Op]
	if c |= d.control; s.canFoldSaturate(v) {
		c |= saturate
	}
	var storage [4]mir.Operand
	operands := storage[:1+in.Op.Arity()]
	switch {
	case in.Op == ir.FNeg || in.Op == ir.FAbs:
		d.op, operands[1] = isa.Mov, s.selectFloatSource(v)
	case in.Op == ir.FSat && s.canFoldSaturate(in.Args[0]):
		return s.selectOperand(in.Args[0])
	case in.Op == ir.FFma && s.valueStates[in.Args[2]].isAccumulated:
		d.op, operands = isa.Mac, operands[:3]
		operands[1], operands[2] = s.selectMultiplyAccumulateSources(in)
	case in.Op == ir.FFma:
		d.op = isa.Mad
		operands[1], operands[2], operands[3] = s.selectMultiplyAddSources(t, in.Args[0], in.Args[1], in.Args[2])
		s.alignScalarSources(operands[1:])
	case d.op == 0:
		s.reportUnsupported("%v", in.Op)
		return newImmediate(t, 0)
	case in.Op.Arity() == 2:
		x, y := s.selectFloatSource(in.Args[0]), s.shareConstant(in.Args[1], s.selectFloatSource(in.Args[1]))
		if isConstant(x) {
			x, y = y, x
		}
		operands[1], operands[2] = s.materializeConstant(x), y
	default:
		operands[1] = s.materializeConstant(s.selectFloatSource(in.Args[0]))
	}
	if d.op == isa.Math {
		c &^= packedScalar // the scoreboard would make accesses to the rest of its register wait
	}
	if s.valueStates[v].isAccumulated {
		operands[0] = newAccumulatorOperand()
		s.emit(toMachineOp(d.op), c, 1, operands...).WrittenStates |= stateAccumulator
	} else {
		operands[0] = s.newFloatResult(v, c, t)
		s.emitWithResult(d.op, c, operands...)
	}
	return operands[0]
}

// selectMultiplyAddSources returns the sources for a*b+d. At most one source can be an immediate, and it must be a half float: d, or b if t is HF.
func (s *selector) selectMultiplyAddSources(t isa.Type, a, b, d ir.Value) (addend, x, y mir.Operand) {
	x, y = s.materializeConstant(s.selectFloatSource(a)), s.selectFloatSource(b)
	if t == isa.F {
		y = s.materializeConstant(y)
		return s.selectAddend(d), x, y
	}
	if addend = s.selectFloatSource(d); isConstant(addend) {
		y = s.materializeConstant(y)
	}
	return addend, x, y
}
