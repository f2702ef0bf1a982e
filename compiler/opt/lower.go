package opt

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// Lower legalizes f for the target. Afterwards, integer arithmetic is on B32 and has no division, except as TargetFeatures
// allows, and the index of every Descriptor and ReadLane is uniform. Other sizes remain in floats, memory accesses, phis,
// selects and subgroup operations, and convert to and from B32 with UConvert, SConvert, Pack and High.
func (o *Optimizer) Lower(f *ir.Func) *ir.Func {
	hasDynamicIndex, hasNarrowAccess, hasPackableInteger, needsLowering := false, false, false, f.ScratchBytes > 0
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if in.Op <= ir.Extract || in.Type == ir.B32 && in.Op >= ir.FAdd && in.Op < ir.FLdexp {
			continue
		}
		hasDynamicIndex = hasDynamicIndex || in.Op == ir.Descriptor && f.At(in.Args[0]).Op != ir.Const || in.Op == ir.ReadLane
		hasPackableInteger = hasPackableInteger || in.Type == ir.B16 && in.Op != ir.Select && isPackableInteger(in)
		needsLowering = needsLowering || o.selectLowering(in) != nil || o.needsAtomicEmulation(in) || o.needsGlobalAtomic(in)
		if (in.Op == ir.Load || in.Op == ir.Store) && getAccessType(f, in) != ir.B32 {
			needsLowering, hasNarrowAccess = true, hasNarrowAccess || isNarrowType(getAccessType(f, in))
		}
	}
	if !hasDynamicIndex && !needsLowering || o.Features.CheckSupport(f) != nil && o.hasLiveFloat64(f) {
		return f
	}
	if hasPackableInteger && o.Features.HasPackedInt16 {
		f = o.pairOperations(f, isPackableInteger)
	}
	if hasDynamicIndex {
		o.AnalyzeUniformity(f)
		o.waterfalls.isGrouped = reuse.ResizeZeroed(o.waterfalls.isGrouped, len(f.Instrs))
	}
	if hasNarrowAccess {
		o.vectorizer.planNarrowPacking(f, o.Features.HasInt64)
	}
	o.startRebuild(f, o.lowerAccess, o.lowerInstr)
	return o.finishRebuild()
}

// hasLiveFloat64 reports whether f has a live 64-bit float operation.
func (o *Optimizer) hasLiveFloat64(f *ir.Func) bool {
	o.rebuilder.Analyze(f)
	for v := range f.End() {
		if o.rebuilder.IsLive(v) && isFloat64Op(f.At(v)) {
			return true
		}
	}
	return false
}

// CheckSupport returns an *ir.UnsupportedError if f needs a feature that the target lacks and Lower cannot emulate.
func (m *TargetFeatures) CheckSupport(f *ir.Func) error {
	if !m.HasFloat64 && f.MayHaveType(ir.B64) && containsInstr(f, isFloat64Op) {
		return ir.NewUnsupportedError("64-bit floats")
	}
	if !m.HasInterlock && f.Interface.Stage == ir.Fragment && containsInstr(f, func(in *ir.Instr) bool { return in.Op == ir.Barrier && in.Imm >= ir.BarrierEnterOrdered }) {
		return ir.NewUnsupportedError("fragment shader interlock")
	}
	return nil
}

func isFloat64Op(in *ir.Instr) bool {
	switch {
	case in.Type != ir.B64 && in.From() != ir.B64:
		return false
	case in.Op >= ir.Reduce || in.Op == ir.Atomic:
		return in.Type == ir.B64 && in.Combine().Op().Has(ir.Float)
	case in.Op == ir.UToF || in.Op == ir.SToF:
		return in.Type == ir.B64
	case in.Op.Has(ir.Converts):
		return in.Op.Has(ir.Float) && (in.From() == ir.B64 || in.Op == ir.FConvert && in.Type == ir.B64)
	}
	return in.Type == ir.B64 && in.Op.Has(ir.Float)
}

// lowerInstr also runs on the instructions that it emits, so an expansion may use operations that need lowering.
func (o *Optimizer) lowerInstr(b *ir.Builder, in *ir.Instr) ir.Value {
	if isMemoryAccess(in.Op) {
		return foldAddress(b, in)
	}
	if v := Simplify(b, in); v != ir.None {
		return v
	}
	if expand := o.selectLowering(in); expand != nil && !o.isNativeFaster(b, in) {
		return expand(emitter{b}, *in)
	}
	return ir.None
}

// isNativeFaster reports whether the native instruction is faster than the expansion for these operands.
func (o *Optimizer) isNativeFaster(b *ir.Builder, in *ir.Instr) bool {
	if isDivision(in.Op) {
		return o.Features.HasIntegerDivide && in.Type == ir.B32 && b.At(in.Args[1]).Op != ir.Const
	}
	return o.Features.HasInt64 && isNativeInt64Faster(b, in)
}

func isDivision(op ir.Op) bool { return op >= ir.UDiv && op <= ir.SRem }

func isShift(op ir.Op) bool { return op >= ir.Shl && op <= ir.SShr }

// selectLowering returns the function that expands an instruction, or nil if the instruction is legal.
func (o *Optimizer) selectLowering(in *ir.Instr) func(emitter, ir.Instr) ir.Value {
	op, size := in.Op, in.Type
	if op.Has(ir.Converts) {
		size = in.From()
	}
	switch {
	case op < ir.Add || op > ir.High && op < ir.ReadFirst || op == ir.Select || op == ir.Derivative:
		return nil
	case op >= ir.ReadFirst:
		if floats := op >= ir.Reduce && in.Combine().Op().Has(ir.Float); !floats && size < ir.B32 {
			return emitter.lowerNarrowSubgroupOp
		} else if !floats && op >= ir.Reduce && size == ir.B64 && !o.Features.HasInt64Scans {
			return emitter.lowerInt64Scan
		}
	case op >= ir.UConvert:
		if !isNativeConversion(op, in.Type, size) {
			return emitter.lowerConversion
		}
	case op.Has(ir.Float):
		if op >= ir.FLdexp && !o.Features.HasExponentOps {
			return emitter.lowerExponentOp
		}
	case size == ir.B64:
		return emitter.lowerInt64
	case size == ir.B8 || size == ir.B16:
		return emitter.lowerNarrowInteger
	case isDivision(op):
		return emitter.lowerDivision
	}
	return nil
}

// emitter extends a Builder with helpers for expansions.
type emitter struct{ *ir.Builder }

// emitOpImm applies op to x and a constant of the same type, or a B32 constant for a shift.
func (e emitter) emitOpImm(op ir.Op, x ir.Value, constant uint64) ir.Value {
	t := e.TypeOf(x)
	if isShift(op) {
		t = ir.B32
	}
	return e.EmitBinary(op, x, e.EmitConst(t, constant))
}

func (e emitter) emitSelect(condition, x, y ir.Value) ir.Value {
	return e.EmitTernary(ir.Select, condition, x, y)
}

func (e emitter) emitBoolToInt(condition ir.Value) ir.Value {
	return e.emitSelect(condition, e.EmitU32(1), e.EmitU32(0))
}

// emitConditionalNegate negates x where sign is all ones, and keeps it where sign is zero.
func (e emitter) emitConditionalNegate(sign, x ir.Value) ir.Value {
	return e.EmitBinary(ir.Sub, e.EmitBinary(ir.Xor, x, sign), sign)
}

func (e emitter) emitSignMask(x ir.Value) ir.Value {
	return e.emitOpImm(ir.SShr, x, uint64(e.TypeOf(x).Bits()-1))
}

func (e emitter) emitClamp(x ir.Value, low, high int64) ir.Value {
	return e.emitOpImm(ir.SMin, e.emitOpImm(ir.SMax, x, uint64(low)), uint64(high))
}

// declareVariable creates a variable and assigns v to it.
func (e emitter) declareVariable(v ir.Value) ir.Var {
	variable := e.NewVar(e.TypeOf(v))
	e.WriteVar(variable, v)
	return variable
}

func (e emitter) emitBreakIf(condition ir.Value) {
	e.BeginIf(condition, 0)
	e.EmitBreak()
	e.EndIf()
}

// endLoop closes a loop and returns its result. It clears the variables, so that enclosing regions create no phis for them.
func (e emitter) endLoop(result ir.Var, others ...ir.Var) ir.Value {
	e.EndLoop()
	value := e.ReadAndClearVar(result)
	for _, v := range others {
		e.ReadAndClearVar(v)
	}
	return value
}
