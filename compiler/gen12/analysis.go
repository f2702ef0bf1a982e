package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// valueState is the selector's state for one IR value.
type valueState struct {
	// operand holds the value while scope is open. A Bool is 0 or all ones, and a narrow value has undefined high bits.
	operand mir.Operand
	scope   mir.Scope
	// partsIndex is where the dwords of a tuple or 64-bit value start in selector.dwordPool.
	partsIndex int32
	// phiOperandsIndex is where a phi's operands start in selector.dwordPool, or 0.
	phiOperandsIndex int32

	useCount   int32    // for a Loop: the number of its Continues
	lastUser   ir.Value // in program order
	blockIndex int32    // counts the markers before the value
	readMask   uint16   // the components of a tuple that are extracted
	// For a constant: its uses that cannot take an immediate, and the bytes that the others save if it is in a register.
	registerUseCount, savedByteCount int32

	deferralDepth uint8 // the length of the chain of deferred operations that ends in it
	isScalar      bool  // computed once for the thread, whatever the execution mask
	isNonScalar   bool  // a header phi that turned out not to be scalar, or a Loop that can have none
	isAccumulated bool  // computed in the accumulator, just before its only user
	// needsDwordLayout marks a value with a user that cannot read packed half floats.
	needsDwordLayout bool
}

// analyzeFunction counts uses, finds scalars and records what the shader needs in its payload.
func (s *selector) analyzeFunction() {
	f := s.irFunc
	s.valueStates = reuse.ResizeZeroed(s.valueStates, len(f.Instrs))
	s.bounds.Reset(f)
	block, loops := int32(0), 0
	for v := ir.Value(1); v < f.End(); v++ {
		in, info := f.At(v), &s.valueStates[v]
		info.blockIndex = block
		for _, arg := range f.Args(v) {
			s.valueStates[arg].useCount++
			s.valueStates[arg].lastUser = v
			if constant := f.At(arg); constant.Op == ir.Const && constant.Type == ir.B32 {
				s.recordConstantUse(in, arg)
			}
			if f.TypeOf(arg) == ir.B16 && !supportsPackedHalves(in.Op) {
				s.requireDwordLayout(arg)
			}
		}
		if in.Op.IsMarker() {
			block++
		}
		switch in.Op {
		case ir.Extract:
			s.valueStates[in.Args[0]].readMask |= 1 << in.Imm
		case ir.Loop:
			loops++
		case ir.EndLoop:
			loops--
			s.valueStates[in.Link()].isNonScalar = s.valueStates[in.Link()].isNonScalar || f.EndsInJump(v)
		case ir.Continue:
			s.valueStates[in.Link()].isNonScalar = true
			s.valueStates[in.Link()].useCount++
		}
		if !in.Op.Has(ir.Arithmetic) {
			s.recordInput(v, in, loops > 0)
			s.discardState.recordInstr(v, in)
		}
	}
	const optimisticRounds = 3
	for round := 0; !s.findScalars(round < optimisticRounds); round++ {
	}
	s.findAccumulatedAddends()
}

// findScalars decides which values are scalars, and reports whether its optimistic assumptions about loop phis held.
//
// Fused execution units can run an arm with every channel disabled, and NoMask instructions still write there. So
// the only scalar phis are those in the header of a loop with a single back edge.
func (s *selector) findScalars(isOptimistic bool) (converged bool) {
	f := s.irFunc
	converged = true
	s.valueStates[ir.None].isScalar = true
	var marker ir.Value
	for v := ir.Value(1); v < f.End(); v++ {
		in, info := f.At(v), &s.valueStates[v]
		switch {
		case in.Op.Has(ir.Arithmetic):
			info.isScalar = s.valueStates[in.Args[0]].isScalar && s.valueStates[in.Args[1]].isScalar && s.valueStates[in.Args[2]].isScalar &&
				!s.isOnlyBroadcast(v)
		case in.Op == ir.Phi:
			info.isScalar = isOptimistic && f.At(marker).Op == ir.Loop && !s.valueStates[marker].isNonScalar &&
				!info.isNonScalar && !in.Is(ir.Divergent) && s.valueStates[f.Args(v)[0]].isScalar
		case in.Op.IsMarker():
			marker = v
			if in.Op == ir.EndLoop && !s.validateScalarPhis(in.Link()) {
				converged = false
			}
		default:
			info.isScalar = s.hasScalarResult(v, in)
		}
	}
	return converged
}

func (s *selector) validateScalarPhis(loop ir.Value) bool {
	isValid := true
	for phi, end := s.irFunc.Phis(loop); phi < end; phi++ {
		if info := &s.valueStates[phi]; info.isScalar && s.irFunc.At(phi).Op == ir.Phi && !s.valueStates[s.irFunc.Args(phi)[1]].isScalar {
			info.isNonScalar, isValid = true, false
		}
	}
	return isValid
}

// isOnlyBroadcast reports whether a value's one use needs it in every lane, so that it is best computed there.
func (s *selector) isOnlyBroadcast(v ir.Value) bool {
	info := &s.valueStates[v]
	if info.useCount != 1 || opcodeMappings[s.irFunc.At(v).Op].op == isa.Math { // the math unit is slow for each channel
		return false
	}
	switch s.irFunc.At(info.lastUser).Op {
	case ir.Vector, ir.Store, ir.Atomic:
		return true
	case ir.Phi:
		return info.lastUser > v && s.irFunc.At(info.lastUser).Is(ir.Divergent) || s.valueStates[info.lastUser].isNonScalar
	}
	return false
}

func (s *selector) hasScalarResult(v ir.Value, in *ir.Instr) bool {
	switch in.Op {
	case ir.Const, ir.Undef, ir.Clock, ir.FlatInput, ir.Ballot, ir.Any, ir.All, ir.ReadFirst, ir.ReadLane:
		return true
	case ir.Extract:
		if tuple := in.Args[0]; s.irFunc.At(tuple).Op == ir.Vector {
			return s.valueStates[s.irFunc.Component(tuple, int(in.Imm))].isScalar
		}
		return s.valueStates[in.Args[0]].isScalar
	case ir.Reduce:
		return in.Cluster() >= s.irFunc.Width
	case ir.System:
		b := in.Builtin()
		return b == ir.GroupID || b == ir.GroupCount || b == ir.SubgroupID || b == ir.FrontFacing
	case ir.Descriptor:
		// A NoMask message with an undefined descriptor can hang the GPU.
		return s.irFunc.At(in.Args[0]).Op == ir.Const || in.Args[0] == ir.None
	case ir.BufferSize, ir.BufferAddress:
		return s.valueStates[in.Args[0]].isScalar
	case ir.ImageSize:
		args := s.irFunc.ImageArgs(v)
		return s.valueStates[args.Image].isScalar && s.valueStates[args.Level].isScalar && !s.irFunc.Resource(args.Image).Image.Multisampled
	case ir.Load:
		space := in.Access().Space
		return space != ir.Scratch && space != ir.Global && s.valueStates[in.Args[0]].isScalar && s.valueStates[in.Args[1]].isScalar
	}
	return false
}
