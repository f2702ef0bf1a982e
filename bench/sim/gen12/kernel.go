package gen12

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// kernel is the fast form of an arithmetic instruction, in operations of package lanes.
// It gives the same bits as interpretArithmetic, which runs whatever has no kernel.
type kernel struct {
	operationKind    kernelKind
	op               lanes.Op
	comparisonDomain lanes.ComparisonDomain // of the comparison or condition
	inputs           [3]kernelInput
	// postOps converts and saturates the result.
	postOps     [2]lanes.Op
	postOpCount uint8
}

type kernelKind uint8

const (
	mapKernel kernelKind = iota
	compareKernel
	selectKernel
)

// kernelInput is a source of a kernel.
type kernelInput struct {
	*operand
	// isSubtrahend is set if the kernel's subtraction implements the source's negation.
	convertsFromHalf, isSubtrahend bool
}

// kernelTable has the lane operation of some opcodes, plus 1.
type kernelTable [256]lanes.Op

func newKernelTable(ops map[isa.Op]lanes.Op) (table kernelTable) {
	for opcode, op := range ops {
		table[opcode] = op + 1
	}
	return table
}

func (t *kernelTable) findOp(opcode isa.Op) (op lanes.Op, found bool) {
	return t[opcode] - 1, t[opcode] != 0
}

var (
	integerKernels = newKernelTable(map[isa.Op]lanes.Op{
		isa.Mov: lanes.Move, isa.Not: lanes.Not, isa.And: lanes.And, isa.Or: lanes.Or, isa.Xor: lanes.Xor,
		isa.Add: lanes.Add, isa.Mul: lanes.Mul, isa.Mad: lanes.Mad, isa.Shl: lanes.Shl, isa.Shr: lanes.ShrU,
		isa.Cbit: lanes.PopCount, isa.Bfrev: lanes.Reverse, isa.Lzd: lanes.LeadingZeros,
	})
	floatKernels = newKernelTable(map[isa.Op]lanes.Op{
		isa.Mov: lanes.Move, isa.Add: lanes.AddF, isa.Mul: lanes.MulF, isa.Mad: lanes.FmaF, isa.Frc: lanes.FractF,
		isa.Rndd: lanes.FloorF, isa.Rndu: lanes.CeilF, isa.Rnde: lanes.RoundEvenF, isa.Rndz: lanes.TruncF,
	})
	halfKernels = newKernelTable(map[isa.Op]lanes.Op{isa.Mov: lanes.Move, isa.Add: lanes.AddH, isa.Mul: lanes.MulH, isa.Mad: lanes.FmaH})
	mathKernels = [16]lanes.Op{
		isa.MathInv: lanes.RcpF, isa.MathSqrt: lanes.SqrtF, isa.MathRsqrt: lanes.RsqF, isa.MathLog: lanes.Log2F,
		isa.MathExp: lanes.Exp2F, isa.MathSin: lanes.SinTurnsF, isa.MathCos: lanes.CosTurnsF,
	}
)

var turnsPerRadian = operand{dataType: isa.F, layout: layoutImmediate, immediateValue: math.Float32bits(softfloat.InvTwoPi)}

func selectExtractOp(t isa.Type) lanes.Op {
	if t.IsSigned() {
		return lanes.ExtractS
	}
	return lanes.ExtractU
}

// appendPostOp adds an operation on the result.
func (k *kernel) appendPostOp(op lanes.Op) {
	k.postOps[k.postOpCount], k.postOpCount = op, k.postOpCount+1
}

// selectOps initializes a zero kernel, and reports whether the instruction has a kernel.
func (k *kernel) selectOps(in *instruction) bool {
	to := in.dst.dataType
	compares := in.Op == isa.Cmp
	if in.ExecSize > lanes.MaxRoutineLanes || in.writesAccumulator || in.needsRoundingCheck || in.Op == isa.Cmpn || in.Pred > isa.PredNormal ||
		in.Cond > isa.CondLE || in.setsFlag && (!compares && to.Size() < 4 || in.dst.layout != layoutPacked && in.Pred != isa.PredNone) {
		return false
	}
	for i := range in.SourceCount() {
		k.inputs[i].operand = &in.src[i]
	}
	switch {
	case compares:
		k.operationKind = compareKernel
	case in.Op == isa.Csel, in.Op == isa.Sel && in.Cond == isa.CondNone:
		k.operationKind = selectKernel
	case in.Op == isa.Sel && in.Cond != isa.CondLT && in.Cond != isa.CondGE:
		return false
	}
	if in.floatFormat == 0 && !k.selectIntegerOps(in) || in.floatFormat != 0 && !k.selectFloatOps(in) {
		return false
	}
	switch {
	case !in.setsFlag || compares:
	case to.IsFloat():
		k.comparisonDomain = lanes.Float
	case to.IsSigned():
		k.comparisonDomain = lanes.Signed
	default:
		k.comparisonDomain = lanes.Unsigned
	}
	switch a, b, c := k.inputs[0], k.inputs[1], k.inputs[2]; {
	case in.Op == isa.Mad:
		k.inputs = [3]kernelInput{b, c, a}
	case in.Op == isa.Bfe:
		k.inputs = [3]kernelInput{c, b, a}
	case k.op == lanes.Add && a.modifier == isa.Negate, k.op == lanes.AddF && a.modifier == isa.Negate:
		a.isSubtrahend = true
		k.op, k.inputs = toSubtractOp(k.op), [3]kernelInput{b, a, c}
	case k.op == lanes.Add && b.modifier == isa.Negate, k.op == lanes.AddF && b.modifier == isa.Negate:
		k.op, k.inputs[1].isSubtrahend = toSubtractOp(k.op), true
	}
	return true
}

func toSubtractOp(add lanes.Op) lanes.Op {
	if add == lanes.AddF {
		return lanes.SubF
	}
	return lanes.Sub
}

// findIntegerDomain returns a domain in which 32 bits hold the exact value of each source.
func findIntegerDomain(sources []isa.Operand) (domain lanes.ComparisonDomain, found bool) {
	signed, unsigned := true, true
	for _, o := range sources {
		small := o.File == isa.Imm && o.Type != isa.V && int32(extendElement(o.Imm, o.Type)) >= 0
		signed = signed && (small || o.Type.Size() < 4 || o.Type == isa.D && o.Mod == 0)
		unsigned = unsigned && (small || !o.Type.IsSigned() && o.Mod == 0)
	}
	if signed {
		return lanes.Signed, true
	}
	return lanes.Unsigned, unsigned
}

func (k *kernel) selectIntegerOps(in *instruction) (ok bool) {
	sources := in.Src[:in.SourceCount()]
	for _, o := range sources {
		if o.Mod&isa.Abs != 0 || o.Mod != 0 && o.Type.IsSigned() && o.Type.Size() < 4 {
			return false
		}
	}
	byDomain := func(signed, unsigned lanes.Op, sources []isa.Operand) (lanes.Op, bool) {
		if k.comparisonDomain, ok = findIntegerDomain(sources); k.comparisonDomain == lanes.Signed {
			return signed, ok
		}
		return unsigned, ok
	}
	switch {
	case in.Saturate:
	case k.operationKind == compareKernel:
		k.comparisonDomain, ok = findIntegerDomain(sources)
	case in.Op == isa.Mov && in.dst.dataType == isa.F:
		k.op, ok = byDomain(lanes.SToF, lanes.UToF, sources)
	case in.dst.dataType.IsFloat():
	case in.Op == isa.Csel:
		k.comparisonDomain, ok = findIntegerDomain(sources[2:])
	case k.operationKind == selectKernel:
		ok = true
	case in.Op == isa.Sel && in.Cond == isa.CondLT:
		k.op, ok = byDomain(lanes.MinS, lanes.MinU, sources)
	case in.Op == isa.Sel:
		k.op, ok = byDomain(lanes.MaxS, lanes.MaxU, sources)
	case in.Op == isa.Asr:
		k.op, ok = byDomain(lanes.ShrS, lanes.ShrU, sources[:1])
	case in.Op == isa.Rol || in.Op == isa.Ror:
		k.op, ok = lanes.ShlOr, sources[0].Type.Size() == 4 && sources[0].Mod == 0
	case in.Op == isa.Bfe:
		k.op, ok = selectExtractOp(in.Dst.Type), true
	default:
		k.op, ok = integerKernels.findOp(in.Op)
	}
	return ok
}

func (k *kernel) selectFloatOps(in *instruction) bool {
	to, computeFormat, ok := in.dst.dataType, softfloat.F32, true
	k.comparisonDomain = lanes.Float
	switch {
	case k.operationKind == compareKernel:
	case in.Op == isa.Sel && in.Cond == isa.CondLT:
		k.op = lanes.MinF
	case in.Op == isa.Sel && in.Cond == isa.CondGE:
		k.op = lanes.MaxF
	case k.operationKind == selectKernel:
		computeFormat, ok = in.floatFormat, in.Op == isa.Sel || in.floatFormat == softfloat.F32
	case in.floatFormat == softfloat.F16:
		computeFormat = softfloat.F16
		k.op, ok = halfKernels.findOp(in.Op)
	case in.Op == isa.Math && in.Function >= isa.MathSin:
		k.op, k.inputs[1].operand = lanes.MulF, &turnsPerRadian
		k.appendPostOp(mathKernels[in.Function])
	case in.Op == isa.Math:
		k.op = mathKernels[in.Function]
	default:
		k.op, ok = floatKernels.findOp(in.Op)
	}
	for i := range in.SourceCount() {
		k.inputs[i].convertsFromHalf = computeFormat == softfloat.F32 && in.src[i].dataType == isa.HF
	}
	switch {
	case k.operationKind == compareKernel:
	case to == isa.HF && in.Saturate, !to.IsFloat() && to.Size() < 4, computeFormat == softfloat.F16 && to != isa.HF:
		return false
	case to == isa.D:
		k.appendPostOp(lanes.FToS)
	case to == isa.UD:
		k.appendPostOp(lanes.FToU)
	case to == isa.HF && computeFormat == softfloat.F32:
		k.appendPostOp(lanes.FToH)
	case in.Saturate:
		k.appendPostOp(lanes.SaturateF)
	}
	if k.operationKind == mapKernel && k.op == lanes.Move && k.postOpCount == 1 {
		k.op, k.postOpCount = k.postOps[0], 0
	}
	return ok
}
