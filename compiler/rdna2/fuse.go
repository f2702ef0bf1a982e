package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// fusionPattern replaces outer(inner(a, b), c) by op(a, b, c), which is bit-exact.
type fusionPattern struct {
	outerOp, innerOp ir.Op
	fusedOp          isa.Op
	// predicate is an additional condition, or nil.
	predicate func(s *selector, outer, inner *ir.Instr) bool
}

var fusionPatterns = []fusionPattern{
	{ir.Add, ir.Shl, isa.VLshlAddU32, nil},
	{ir.Add, ir.Mul, isa.VMadU32U24, func(s *selector, _, mul *ir.Instr) bool { return s.canUseMul24(mul) }},
	{ir.Add, ir.Add, isa.VAdd3U32, nil},
	{ir.Add, ir.Xor, isa.VXadU32, nil},
	{ir.PackedAdd, ir.PackedMul, isa.VPkMadU16, nil},
	{ir.Shl, ir.Add, isa.VAddLshlU32, nil},
	{ir.Or, ir.Shl, isa.VLshlOrB32, nil},
	{ir.Or, ir.And, isa.VAndOrB32, nil},
	{ir.Or, ir.Or, isa.VOr3B32, nil},
	{ir.Xor, ir.Xor, isa.VXor3B32, nil},
	{ir.UMin, ir.UMin, isa.VMin3U32, nil},
	{ir.UMax, ir.UMax, isa.VMax3U32, nil},
	{ir.SMin, ir.SMin, isa.VMin3I32, nil},
	{ir.SMax, ir.SMax, isa.VMax3I32, nil},
	{ir.FMin, ir.FMin, isa.VMin3F32, nil},
	{ir.FMax, ir.FMax, isa.VMax3F32, nil},
	{ir.UMin, ir.UMax, isa.VMed3U32, (*selector).isClamp},
	{ir.UMax, ir.UMin, isa.VMed3U32, (*selector).isClamp},
	{ir.SMin, ir.SMax, isa.VMed3I32, (*selector).isClamp},
	{ir.SMax, ir.SMin, isa.VMed3I32, (*selector).isClamp},
	{ir.FMin, ir.FMax, isa.VMed3F32, (*selector).isClamp},
}

// fusionPatternsByOuterOp indexes fusionPatterns by the outer operation.
var fusionPatternsByOuterOp = func() (rows [ir.NumOps][]fusionPattern) {
	for _, f := range fusionPatterns {
		rows[f.outerOp] = append(rows[f.outerOp], f)
	}
	return rows
}()

func (s *selector) canUseMul24(mul *ir.Instr) bool {
	return max(s.computeMaxActiveBits(mul.Args[0]), s.computeMaxActiveBits(mul.Args[1])) <= 24
}

// isClamp reports whether a minimum and a maximum have constant bounds that do not cross.
func (s *selector) isClamp(outer, inner *ir.Instr) bool {
	second, ok := s.irFunc.Constant(outer.Args[1])
	first, innerIsConstant := s.irFunc.Constant(inner.Args[1])
	return ok && innerIsConstant && first != second && ir.Eval(outer, first, second, 0) == first && ir.Eval(inner, first, second, 0) == second
}

func (s *selector) matchFusionPattern(outer, inner *ir.Instr) *fusionPattern {
	if outer.Type != ir.B32 {
		return nil
	}
	rows := fusionPatternsByOuterOp[outer.Op]
	for i := range rows {
		if f := &rows[i]; f.innerOp == inner.Op && (f.predicate == nil || f.predicate(s, outer, inner)) {
			return f
		}
	}
	return nil
}

// findFusion returns which operand of a VALU operation can be fused with it, and how.
func (s *selector) findFusion(v ir.Value, in *ir.Instr) (operand int, f *fusionPattern) {
	if fusionPatternsByOuterOp[in.Op] == nil || !s.hasFlag(v, flagVALU) {
		return 0, nil
	}
	for i := range selectValue(in.Op.Has(ir.Commutative), 2, 1) {
		if inner := s.getDeferredInstr(in.Args[i]); inner != nil {
			if f := s.matchFusionPattern(in, inner); f != nil && s.fitsConstantBus(inner.Args[0], inner.Args[1], in.Args[1-i]) {
				return i, f
			}
		}
	}
	return 0, nil
}

// fitsConstantBus reports whether args satisfy the constant bus limit of one instruction without a copy.
func (s *selector) fitsConstantBus(args ...ir.Value) bool {
	scalars, literals := 0, 0
	for _, arg := range args {
		if o := s.valueStates[arg].operand; !isConst(o) {
			scalars += selectValue(s.hasFlag(arg, flagVALU), 0, 1)
		} else if encodeConstant(o.Bits(), isa.B32) == isa.Literal {
			literals++
		}
	}
	return literals <= 1 && scalars+literals <= 2
}

// tryFuseOperand emits a VALU operation together with one of its operands, if it can.
func (s *selector) tryFuseOperand(v ir.Value, in *ir.Instr) (result mir.Operand, ok bool) {
	i, f := s.findFusion(v, in)
	if f == nil {
		return result, false
	}
	inner := s.irFunc.At(in.Args[i])
	return s.selectVALU(f.fusedOp, inner.Args[0], inner.Args[1], in.Args[1-i]), true
}

// matchFunnelShift recognises high<<(32-shift) | low>>shift, of which a rotation is one case.
func (s *selector) matchFunnelShift(in *ir.Instr) (high, low ir.Value, shift uint64, ok bool) {
	if in.Op != ir.Or || in.Type != ir.B32 {
		return 0, 0, 0, false
	}
	left, right := s.irFunc.At(in.Args[0]), s.irFunc.At(in.Args[1])
	if left.Op != ir.Shl {
		left, right = right, left
	}
	if left.Op != ir.Shl || right.Op != ir.UShr {
		return 0, 0, 0, false
	}
	up, isConstant := s.irFunc.Constant(left.Args[1])
	shift, ok = s.irFunc.Constant(right.Args[1])
	return left.Args[0], right.Args[0], shift % 32, ok && isConstant && up%32+shift%32 == 32
}
