package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// selector is the instruction selector. It translates one function to machine IR in one pass.
type selector struct {
	irFunc      *ir.Func
	opts        option.Set
	mirFunc     mir.Func
	target      mir.Target
	launch      *abi.Launch
	laneMaskOps *laneMaskOpcodes
	err         error

	valueStates        []valueState
	operandPool        []mir.Operand // components of tuples and operands of phis; see valueState.poolIndex
	funcAnalysis       functionAnalysis
	bounds             ir.BoundsAnalysis
	helperLaneWorklist []ir.Value

	operandCache
	controlFlowState
	liveMaskState
	inputState
	descriptorState

	// maskedBytes caches the words that trySelectFieldToFloat has masked.
	maskedBytes    [16]mir.CachedOperand
	shuffleIndices [7]shuffleIndex
	// isInWWM is set in whole wave mode, where a new VGPR value occupies all lanes of its register.
	isInWWM bool
}

// valueState holds the analysis results and the selected operand of an IR value.
type valueState struct {
	operand mir.Operand
	// scope is where a deferred value was last computed.
	scope mir.Scope
	// maskedByExecID identifies the EXEC value outside which a Bool has no bit set.
	maskedByExecID execMaskID
	poolIndex      int32 // of its operands in operandPool
	relatedIndex   int32 // a phi's machine instruction, a laneMaskPhi's initial IR value, or the partner of a flagPaired value
	phiKind        phiKind

	useCount          int32
	lastUser          ir.Value // looking through source modifiers
	blockMarker       ir.Value // the marker that starts its basic block
	flags             valueFlags
	usedComponentMask uint16 // mask of the tuple components that are used
}

type valueFlags uint16

const (
	// flagDeferred marks a value that its users emit or fold.
	flagDeferred valueFlags = 1 << iota
	// flagVALU marks a result of the VALU. A Bool without it is all zeros or all ones.
	flagVALU
	flagPrefersSGPR      // uniform, and used by an instruction that prefers SGPR operands
	flagNeedsLaneMask    // a Bool that is read other than through SCC
	flagNeedsF32         // a conversion from f16 that some user cannot fold
	flagNeedsWQM         // must be computed for helper lanes too
	flagFeedsHelperLanes // helper lanes use it for a derivative, a subgroup operation, control flow or an address
	flagClamped          // already saturated for its single user
	flagPaired           // an LDS access or f16 operation that is merged with valueState.relatedIndex, or a carry-out

	// Flags of If, Loop and jumps.
	flagWritesExec        // changes EXEC
	flagDivergentJump     // lanes jump out of the region
	flagHasDiscard        // the region contains a Kill or Demote
	flagDivergentContinue // a loop with a divergent Continue
	flagHasBreak          // a loop with a Break
	flagHasContinue       // a loop with a Continue
)

func (s *selector) hasFlag(v ir.Value, t valueFlags) bool { return s.valueStates[v].flags&t != 0 }

func (s *selector) reportUnsupported(format string, args ...any) mir.Operand {
	if s.err == nil {
		s.err = ir.NewUnsupportedError(format, args...)
	}
	return s.newVGPR(2)
}

func (s *selector) selectFunction(f *ir.Func, opts option.Set) error {
	s.irFunc, s.opts, s.err, s.isInWWM = f, opts, nil, false
	s.laneMaskOps = selectValue(f.Width == 32, &wave32MaskOps, &wave64MaskOps)
	s.mirFunc.Reset(&s.target)
	s.mirFunc.Reserve(len(f.Instrs))
	s.initTarget(0)
	s.valueStates, s.operandPool = reuse.ResizeZeroed(s.valueStates, len(f.Instrs)), s.operandPool[:0]
	s.resetOperandCache()
	clear(s.maskedBytes[:])
	clear(s.shuffleIndices[:])
	s.resetControlFlow()
	s.analyzeFunction()
	s.bindLabel(s.newLabel())
	if s.err != nil {
		return s.err
	}
	s.declareInputs()
	s.initLiveMask()
	for v := ir.Value(1); v < f.End() && s.err == nil; v++ {
		in := f.At(v)
		if s.valueStates[v].useCount == 0 && (!in.Op.Has(ir.Effect) || in.Op == ir.Clock) {
			continue
		}
		s.mirFunc.Line = uint32(f.Lines[v])
		if s.isInWQM {
			s.switchExecMode(v, in)
		}
		s.selectInstruction(v, in)
	}
	if s.err == nil {
		s.endProgram()
		s.resolveEdges()
	}
	return s.err
}

func (s *selector) selectInstruction(v ir.Value, in *ir.Instr) {
	state := &s.valueStates[v]
	switch in.Op {
	case ir.Phi, ir.Vector, ir.Output: // selected with their regions or users
	case ir.If:
		s.beginIf(v, in)
	case ir.Else:
		s.beginElse(in)
	case ir.EndIf:
		s.endIf(v, in)
	case ir.Loop:
		s.beginLoop(v, in)
	case ir.EndLoop:
		s.endLoop(v, in)
	case ir.Break, ir.Continue:
		s.selectJump(v, in)
	case ir.Kill, ir.Demote:
		s.selectDiscard(v, in)
	case ir.Barrier:
		s.selectBarrier(in)
	case ir.Descriptor:
		s.selectDescriptor(v, in)
	case ir.Load, ir.Store:
		switch {
		case s.tryPairLDSAccess(v, in):
		case in.Op == ir.Load:
			s.selectLoad(v, in)
		default:
			s.selectStore(in)
		}
	case ir.Attribute:
		s.selectAttribute(v)
	case ir.Const, ir.Undef:
		// These have no scope, and initConstant has set their operands.
	default:
		if in.Op.IsImage() {
			s.selectImageOp(v, in)
			return
		}
		if in.Type == ir.B16 && packedOps[in.Op] != 0 && (s.hasFlag(v, flagPaired) || s.tryPackHalves(v, in)) {
			return
		}
		if in.Type == ir.Bool && (s.hasFlag(v, flagPaired) || s.trySelectQuadVote(v, in)) {
			return
		}
		if in.Op.Has(ir.Arithmetic) && !s.shouldUseSALU(v, in) || in.Op == ir.Shuffle {
			state.flags |= flagVALU
		}
		if (in.Op == ir.Add || in.Op == ir.Sub) && in.Type == ir.B32 && in.Is(ir.Divergent) && s.trySelectWithCarryOut(v, in) {
			return
		}
		if s.shouldDeferToUsers(v, in) {
			state.flags |= flagDeferred
			return
		}
		s.defineValue(v, s.selectOperation(v, in))
	}
}

// defineValue sets o as the result of v.
func (s *selector) defineValue(v ir.Value, o mir.Operand) {
	state := &s.valueStates[v]
	state.operand = o
	if s.irFunc.At(v).Type != ir.Bool {
		state.flags = state.flags&^flagVALU | selectValue(isVGPR(o), flagVALU, 0)
	}
}

// selectOperation emits the code for a scalar value.
func (s *selector) selectOperation(v ir.Value, in *ir.Instr) mir.Operand {
	if in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Select {
		if result, ok := s.trySelectConditionalIncrement(v, in); ok {
			return result
		}
	}
	switch op := in.Op; {
	case op == ir.Const:
		return s.emitCollect(false, newConstant(in.Imm), newConstant(in.Imm>>32))
	case op == ir.Extract:
		return s.shiftSubdwordToLow(s.getComponent(in))
	case in.Type == ir.Bool:
		return s.selectBoolOp(v, in)
	case op == ir.Select:
		return s.selectConditionalMove(v, in)
	case op >= ir.Add && op <= ir.SDot4:
		return s.selectIntegerOp(v, in)
	case op >= ir.FAdd && op <= ir.FExponent:
		return s.selectFloatOp(v, in)
	case op >= ir.UConvert && op <= ir.High:
		return s.selectConversion(in)
	case op >= ir.System && op <= ir.FlatInput:
		return s.selectInput(in)
	case op == ir.Clock:
		return s.selectClock(in)
	case op == ir.BufferSize:
		return s.selectBufferSize(in)
	case op == ir.Atomic:
		return s.selectAtomic(v, in)
	}
	return s.selectSubgroupOp(v, in)
}
