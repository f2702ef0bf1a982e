package rdna2

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// maxFoldDistance limits how many instructions an operation may sink to its user. Sinking extends its operands' live ranges.
const maxFoldDistance = 48

// findSingleUser returns the only user of v if it is in the same block and within maxFoldDistance, or None.
func (s *selector) findSingleUser(v ir.Value) ir.Value {
	state := &s.valueStates[v]
	if state.useCount == 1 && state.lastUser-v < maxFoldDistance && s.valueStates[state.lastUser].blockMarker == state.blockMarker {
		return state.lastUser
	}
	return ir.None
}

// shouldDeferToUsers reports whether selection of v should be deferred, because its users can fold it.
func (s *selector) shouldDeferToUsers(v ir.Value, in *ir.Instr) bool {
	state := &s.valueStates[v]
	switch {
	case isSourceModifier(in):
		return true
	case in.Op == ir.Extract:
		o := s.getComponent(in)
		state.flags |= selectValue(isVGPR(o), flagVALU, 0)
		return getSubdwordShift(decodeSelectMods(o.Mods)) != 0
	case in.Op == ir.High && in.Type != ir.B32:
		return true
	case in.Op == ir.Pack && in.Type == ir.B64:
		return s.findSingleUser(v) != ir.None
	case in.Op.IsCompare() && state.flags&(flagVALU|flagNeedsLaneMask) == 0:
		return true
	case in.Op == ir.FConvert && in.From() == ir.B16:
		return in.Type == ir.B32 && state.flags&flagNeedsF32 == 0
	case in.Op == ir.Add && in.Type == ir.B64:
		_, _, split := s.matchBasePlusOffset(in)
		return split && s.irFunc.At(state.lastUser).Op.Has(ir.ReadsMemory|ir.Effect)
	}
	user := s.findSingleUser(v)
	if user == ir.None {
		return false
	}
	outer := s.irFunc.At(user)
	if m, ok := s.matchConditionalIncrement(outer); ok && m.foldedValue == v {
		return true
	}
	switch {
	case in.Op.IsCompare(), in.Op == ir.Any, in.Op == ir.All && outer.Op == ir.If:
		// A vote includes helper lanes, so it must not be deferred past the end of WQM.
		return outer.Op != ir.Phi && (in.Op.IsCompare() || outer.Op == ir.If && user == v+1 && v != s.funcAnalysis.lastWQMUse)
	case in.Type == ir.Bool && (in.Op == ir.And || in.Op == ir.Or) && in.Is(ir.Divergent) && s.isPartOfIfCondition(v):
		return true
	case isF32ToF16(in):
		return outer.Op == ir.Pack || outer.Op == ir.Store
	case in.Op == ir.FFma, (in.Op == ir.FAdd || in.Op == ir.FMul) && (s.isDeferredF16ToF32(in.Args[0]) || s.isDeferredF16ToF32(in.Args[1])):
		return isF32ToF16(outer) && outer.Args[0] == v
	case in.Op == ir.And && s.matchClassTest(outer, in) != 0 && state.flags&flagVALU != 0:
		return true
	case in.Op == ir.QuadSwizzle || in.Op == ir.Shuffle:
		return s.canFoldSwizzle(v, user)
	case state.flags&flagVALU != 0 && s.isSubdwordExtract(in):
		return true
	case in.Op == ir.And && in.Type == ir.B32 && state.flags&flagVALU == 0 && s.isCompareWithZero(outer):
		return true
	}
	return s.canFoldInto(in, outer) && !s.hasFoldedOperand(v, in)
}

// canFoldInto reports whether one instruction can compute both inner and its user outer.
func (s *selector) canFoldInto(inner, outer *ir.Instr) bool {
	_, _, field := s.matchShiftAndMask(outer, inner)
	_, _, _, funnel := s.matchFunnelShift(outer)
	return field || funnel || s.matchFusionPattern(outer, inner) != nil || inner.Op == ir.Not && (outer.Op == ir.And || outer.Op == ir.Or) ||
		inner.Op == ir.FFloor && inner.Type == ir.B32 && outer.Op == ir.FToS
}

// hasFoldedOperand reports whether in folds one of its operands, and so cannot be folded into its user.
func (s *selector) hasFoldedOperand(v ir.Value, in *ir.Instr) bool {
	_, _, field := s.matchShiftAndMask(in, s.getDeferredInstr(in.Args[0]))
	_, _, _, funnel := s.matchFunnelShift(in)
	_, fused := s.findFusion(v, in)
	m, isIncrement := s.matchConditionalIncrement(in)
	return field || funnel || fused != nil || isIncrement && s.getDeferredInstr(m.foldedValue) != nil
}

// isSubdwordExtract reports whether in only extracts an aligned 8-bit or 16-bit field.
func (s *selector) isSubdwordExtract(in *ir.Instr) bool {
	_, _, ok := s.matchSDWASelect(in)
	return ok && s.getLoadExtension(in.Args[0]) != in.Op
}

// matchShiftAndMask matches (x >> offset) & (1<<width - 1) with constant offset and width.
func (s *selector) matchShiftAndMask(and, shift *ir.Instr) (offset, width uint64, ok bool) {
	mask, isConstant := s.irFunc.Constant(and.Args[1])
	if and.Op != ir.And || and.Type != ir.B32 || shift == nil || shift.Op != ir.UShr || !isConstant || mask&(mask+1) != 0 {
		return 0, 0, false
	}
	offset, ok = s.irFunc.Constant(shift.Args[1])
	return offset % 32, uint64(bits.Len64(mask)), ok
}

// matchSDWASelect returns the source value and the SDWA modifiers that are equivalent to in.
func (s *selector) matchSDWASelect(in *ir.Instr) (from ir.Value, mods uint16, ok bool) {
	if in.Type != ir.B32 {
		return 0, 0, false
	}
	from = in.Args[0]
	k, isConstant := s.irFunc.Constant(in.Args[1])
	var offset, width uint64
	switch in.Op {
	case ir.UConvert, ir.SConvert:
		width = uint64(in.From().Bits())
	case ir.And:
		if offset, width, ok = s.matchShiftAndMask(in, s.getDeferredInstr(from)); ok {
			from = s.irFunc.At(from).Args[0]
		} else if offset, width = 0, 0; isConstant && k&(k+1) == 0 {
			width = uint64(bits.Len64(k))
		}
	case ir.UShr, ir.SShr:
		if isConstant {
			offset, width = k, 32-k
		}
	case ir.UBitExtract, ir.SBitExtract:
		if n, ok := s.irFunc.Constant(in.Args[2]); ok && isConstant {
			offset, width = k, n
		}
	}
	if width != 8 && width != 16 || offset%width != 0 || offset >= 32 {
		return 0, 0, false
	}
	mods = encodeSelectMods(isa.SDWASelect(offset/width) + selectValue(width == 16, isa.Word0, isa.Byte0))
	if in.Op == ir.SConvert || in.Op == ir.SShr || in.Op == ir.SBitExtract {
		mods |= modSignExtend
	}
	return from, mods, true
}

// getSubdwordOperand returns the register and subdword select of an 8-bit or 16-bit value, without shifting it.
func (s *selector) getSubdwordOperand(v ir.Value) mir.Operand {
	switch in := s.irFunc.At(v); {
	case in.Op == ir.Extract:
		return s.getComponent(in)
	case in.Op == ir.High && s.getDeferredInstr(v) != nil:
		return s.getHighSubdword(in)
	case s.isPackedHigh(v):
		return s.getPackedResult(v)
	}
	return s.getOperand(v)
}

// getHighSubdword returns the register and subdword select of an 8-bit or 16-bit High.
func (s *selector) getHighSubdword(in *ir.Instr) mir.Operand {
	var o mir.Operand
	if in.Type == ir.B16 {
		o = s.getOperand(in.Args[0])
		o.Mods |= encodeSelectMods(isa.Word1)
		return o
	}
	o = s.getSubdwordOperand(in.Args[0])
	o.Mods = o.Mods&modVGPR | encodeSelectMods(isa.SDWASelect(getSubdwordShift(decodeSelectMods(o.Mods))/8+1))
	return o
}

// getSDWAOperand returns v as an operand that may have a subdword select.
func (s *selector) getSDWAOperand(v ir.Value, t isa.Type) mir.Operand {
	in := s.getDeferredInstr(v)
	switch {
	case in == nil:
		return s.getOperand(v)
	case in.Type < ir.B32:
		return s.getSubdwordOperand(v)
	}
	from, mods, ok := s.matchSDWASelect(in)
	if !ok || t.IsFloat() {
		return s.getOperand(v)
	}
	if in.Op != ir.UConvert && in.Op != ir.SConvert {
		o := s.getOperand(from)
		o.Mods |= mods
		return o
	}
	o := s.getSubdwordOperand(in.Args[0])
	if o.Mods&modSelect != 0 {
		mods &^= modSelect
	}
	o.Mods |= mods
	return o
}

// stripModifiers looks through FNeg and FAbs.
func (s *selector) stripModifiers(v ir.Value) (inner ir.Value, mods uint16) {
	for {
		switch in := s.irFunc.At(v); {
		case in.Op == ir.FAbs:
			mods |= modAbs
		case in.Op != ir.FNeg:
			return v, mods
		case mods&modAbs == 0:
			mods ^= modNeg
		}
		v = s.irFunc.At(v).Args[0]
	}
}

// selectSource returns v as an operand of type t, with modifiers and inline constants folded.
func (s *selector) selectSource(v ir.Value, t isa.Type, parts bool) mir.Operand {
	if state := &s.valueStates[v]; state.flags&flagDeferred == 0 {
		return state.operand
	}
	var mods uint16
	if t.IsFloat() {
		v, mods = s.stripModifiers(v)
	}
	var o mir.Operand
	if bits, ok := s.irFunc.Constant(v); ok && t == isa.F64 && uint32(bits) == 0 {
		o = newConstant(bits >> 32)
	} else if ok && t == isa.B64 && bits <= 64 {
		o = newConstant(bits)
	} else if parts {
		o = s.getSDWAOperand(v, t)
	} else {
		o = s.getOperand(v)
	}
	o.Mods |= mods
	return o
}

// selectSources fills in the operands of a VALU operation.
func (s *selector) selectSources(operands []mir.Operand, op isa.Op, args ...ir.Value) {
	info := op.Properties()
	var traits valueFlags
	for i, arg := range args {
		operands[i], traits = s.valueStates[arg].operand, traits|s.valueStates[arg].flags
	}
	if traits&flagDeferred == 0 {
		return
	}
	parts := info.HasTrait(isa.HasSDWA)
	for i, o := range operands[:len(args)] {
		parts = parts && (!isConst(o) || encodeConstant(o.Bits(), info.Src[i]) != isa.Literal)
	}
	for i, arg := range args {
		t := info.Src[i]
		operands[i] = s.selectSource(arg, t, parts || t == isa.F16 && info.HasTrait(isa.HasOpSel))
	}
	if !parts || (operands[0].Mods|operands[len(args)-1].Mods)&modSelect == 0 {
		return
	}
	for i, o := range operands[:len(args)] { // SDWA cannot encode a literal
		operands[i] = s.legalizeLiteral(o)
	}
}

// selectVALU emits a VALU operation on IR values.
func (s *selector) selectVALU(op isa.Op, args ...ir.Value) mir.Operand {
	var operands [3]mir.Operand
	s.selectSources(operands[:], op, args...)
	return s.emitVALU(op, operands[:len(args)]...)
}
