package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// selector turns IR into machine instructions on virtual registers.
//
// An operation that can be folded into its user, such as a negation or a comparison, is deferred: it is selected
// on first use, and again for a use in another arm.
type selector struct {
	irFunc  *ir.Func
	mirFunc *mir.Func
	launch  *abi.Launch
	compileStrategy
	simdWidth int // of an instruction, which in SIMD32 covers half of the subgroup
	registerLayout
	allLanesControl execControl // runs an instruction in every enabled channel
	err             error

	valueStates []valueState
	bounds      ir.BoundsAnalysis
	dwordPool   []mir.Operand

	scopes       mir.ScopeTracker
	regions      []controlFlowRegion
	loopDepth    int // among the regions
	pendingEdges []pendingEdge
	// Scratch space.
	incomingEdges      []pendingEdge
	scratchOperands    []mir.Operand
	accumulatedAddends []ir.Value

	constantCache       [256]mir.CachedOperand // by hash: constants that some instruction needed in a register
	lastVectorImmediate vectorImmediate
	lastSamplerHeader   mir.CachedOperand // the last sampler header
	lastShuffleOffsets  mir.CachedOperand // the byte offsets for the last shuffle
	lastShiftedFactor   mir.CachedOperand // a factor of the last 32-bit product, shifted left by 16
	flagCache           [2]flagValue      // the latest conditions of this block

	threadPayload
	discardState discardState
	outputValues [ir.NumSlots]ir.Value
}

func (s *selector) selectFunction(f *ir.Func, m *mir.Func, launch *abi.Launch, strategy compileStrategy) error {
	s.resetPayload()
	*s = selector{
		irFunc: f, mirFunc: m, launch: launch, compileStrategy: strategy, simdWidth: min(f.Width, maxExecSize), allLanesControl: encodeChannels(0, min(f.Width, maxExecSize)) | perChannel,
		valueStates: s.valueStates, bounds: s.bounds, dwordPool: append(s.dwordPool[:0], mir.NewUndefOperand()), scopes: s.scopes.NewRootScopes(),
		regions: s.regions[:0], pendingEdges: s.pendingEdges[:0], incomingEdges: s.incomingEdges, scratchOperands: s.scratchOperands, accumulatedAddends: s.accumulatedAddends, threadPayload: s.threadPayload,
	}
	s.analyzeFunction()
	s.layOutPayload()
	if s.err != nil {
		return s.err
	}
	initTarget(m.Target, &s.registerLayout, s.simdWidth, s.needsDiscardFlag())
	m.Reset(m.Target)
	m.Reserve(len(f.Instrs))
	m.StartBlock()
	s.emitPrologue()
	for v := ir.Value(1); v < f.End() && s.err == nil; v++ {
		m.Line = uint32(f.Lines[v])
		if in := f.At(v); !s.isDeferred(v, in) || s.exceedsDeferralDepth(v, in) {
			s.selectInstruction(v, in)
		}
	}
	if s.err == nil {
		s.emitEpilogue()
	}
	return s.err
}

func (s *selector) reportUnsupported(format string, args ...any) {
	if s.err == nil {
		s.err = ir.NewUnsupportedError(format, args...)
	}
}

func (s *selector) isDeferred(v ir.Value, in *ir.Instr) bool {
	switch in.Op {
	case ir.Nop, ir.Const, ir.Undef, ir.Vector, ir.Phi:
		return true
	case ir.FNeg, ir.FAbs, ir.Neg, ir.Abs, ir.Not:
		return in.Type != ir.B64
	case ir.FAdd, ir.FMul, ir.FFma:
		return s.valueStates[v].isAccumulated
	case ir.High:
		return in.From() != ir.B64
	case ir.And, ir.Or, ir.Mul, ir.Shl, ir.UShr, ir.SShr, ir.UConvert, ir.SConvert, ir.UBitExtract, ir.SBitExtract:
		return in.Type != ir.B64 && s.canFoldIntoUser(v) &&
			(in.Type == ir.Bool || s.irFunc.At(s.valueStates[v].lastUser).Op.Has(ir.Arithmetic) || s.isScalarAddress(v))
	case ir.Select:
		user := s.irFunc.At(s.valueStates[v].lastUser).Op
		return s.isBoolToInt(in) && s.canFoldIntoUser(v) && (user == ir.Add || user == ir.Sub)
	case ir.Add:
		return s.canFoldIntoUser(v) && s.isScalarAddress(v)
	}
	return in.Op.IsCompare() && in.From() != ir.B64
}

// exceedsDeferralDepth cuts chains of deferred operations, which keep all their operands alive to the end.
func (s *selector) exceedsDeferralDepth(v ir.Value, in *ir.Instr) bool {
	const maxLength = 8
	if !in.Op.Has(ir.Arithmetic) || in.Op.IsCompare() {
		return false
	}
	depth := 1 + max(s.valueStates[in.Args[0]].deferralDepth, s.valueStates[in.Args[1]].deferralDepth)
	if addend := &s.valueStates[in.Args[2]]; addend.isAccumulated {
		depth = max(depth, 1+addend.deferralDepth)
	}
	if s.valueStates[v].deferralDepth = depth % maxLength; depth == maxLength {
		s.valueStates[v].isAccumulated = false
	}
	return depth == maxLength
}

// canFoldIntoUser reports whether v has a single use, nearby in the same block.
func (s *selector) canFoldIntoUser(v ir.Value) bool {
	const maxDistance = 32
	info := &s.valueStates[v]
	return info.useCount == 1 && s.valueStates[info.lastUser].blockIndex == info.blockIndex && info.lastUser > v && info.lastUser-v < maxDistance
}

// isScalarAddress reports whether a value's last use is as the address of a load for the whole thread.
func (s *selector) isScalarAddress(v ir.Value) bool {
	user := s.valueStates[v].lastUser
	return s.irFunc.At(user).Op == ir.Load && s.valueStates[user].isScalar && s.irFunc.At(v).Op < ir.UConvert
}

// needsMaterialization reports whether a value is deferred and has no register here.
func (s *selector) needsMaterialization(v ir.Value) bool {
	return !s.scopes.IsOpen(s.valueStates[v].scope)
}

func (s *selector) selectInstruction(v ir.Value, in *ir.Instr) {
	if in.Op.Has(ir.Convergent) {
		s.haltDiscardedQuads()
	}
	switch op := in.Op; {
	case op.Has(ir.Arithmetic):
		first := len(s.mirFunc.Instrs)
		s.selectArithmetic(v, in)
		if (isAddressArithmetic(op) || s.rematerializesFloats && (op == ir.FAdd || op == ir.FMul || op == ir.FFma)) && len(s.mirFunc.Instrs) == first+1 {
			s.mirFunc.Instrs[first].Flags |= mir.Remat
		}
	case op == ir.Extract:
		s.selectExtract(v, in)
	case op.IsMarker():
		s.selectControlFlow(v, in)
	case op == ir.Kill || op == ir.Demote:
		s.selectDiscard(v, in)
	case op == ir.IsHelper:
		s.defineValue(v, s.emitSel(s.allLanesControl, flagValue{isDiscardFlag: true}, newImmediate(isa.D, allOnes), newImmediate(isa.D, 0)))
	case op == ir.Clock:
		if s.valueStates[v].useCount > 0 {
			s.selectClock(v)
		}
	case op == ir.Barrier:
		s.selectBarrier(in.Imm)
	case op >= ir.System && op <= ir.FlatInput:
		s.selectInput(v, in)
	case op == ir.Output:
		s.outputValues[in.Slot()] = in.Args[0]
	case op >= ir.Descriptor && op <= ir.Atomic:
		s.selectMemoryOp(v, in)
	case op.IsImage():
		s.selectImageOp(v, in)
	default:
		s.selectSubgroupOp(v, in)
	}
}

// isAddressArithmetic reports whether op is a cheap operation that is typical of address computations.
func isAddressArithmetic(op ir.Op) bool {
	return op == ir.Add || op == ir.Mul || op == ir.Shl || op == ir.Or
}

const allOnes = 1<<32 - 1

// computeExecControl returns the execution control for the instructions that compute v.
func (s *selector) computeExecControl(v ir.Value) execControl {
	switch {
	case !s.valueStates[v].isScalar:
		return s.allLanesControl
	case s.canAlignScalars() || !s.minimizePressure && s.canFoldIntoUser(v):
		return scalarExec
	}
	return scalarExec | packedScalar
}

// canAlignScalars reports whether the shader is small enough to give a scalar a whole register, where it compacts best.
func (s *selector) canAlignScalars() bool {
	const maxSmallShaderInstrs = 800
	return !s.minimizePressure && s.irFunc.End() < maxSmallShaderInstrs
}

func (s *selector) defineValue(v ir.Value, operand mir.Operand) {
	operand.Flags = 0
	if operand.Kind != mir.KindUndef {
		operand = retypeOperand(operand, isa.UD)
	}
	s.valueStates[v].operand, s.valueStates[v].scope = operand, s.scopes.CurrentScope
}

// selectOperand returns a value of at most 32 bits, selecting it now if it was deferred.
func (s *selector) selectOperand(v ir.Value) mir.Operand {
	info := &s.valueStates[v]
	if s.scopes.IsOpen(info.scope) {
		return info.operand
	}
	switch in := s.irFunc.At(v); {
	case in.Op == ir.Const && in.Type == ir.Bool:
		return newImmediate(isa.UD, -uint32(in.Imm))
	case in.Op == ir.Const:
		return newImmediate(isa.UD, uint32(in.Imm))
	case in.Op == ir.Undef || in.Op == ir.Nop:
		return newImmediate(isa.UD, 0)
	case in.Type == ir.Bool && !in.Op.Has(ir.Arithmetic):
		s.defineValue(v, s.materializeMask(v))
	default:
		line := s.mirFunc.Line
		s.mirFunc.Line = uint32(s.irFunc.Lines[v])
		s.selectArithmetic(v, in)
		s.mirFunc.Line = line
	}
	return info.operand
}

// countDwords returns the dwords in a scalar of a type.
func countDwords(t ir.Type) int { return max(1, int(t.Bytes()/4)) }

// selectDword returns dword i of a scalar of any size. Unlike selectOperand, it leaves Undef undefined.
func (s *selector) selectDword(v ir.Value, i int) mir.Operand {
	switch in := s.irFunc.At(v); {
	case in.Op == ir.Undef || in.Op == ir.Nop:
		return mir.NewUndefOperand()
	case in.Type != ir.B64:
		return s.selectOperand(v)
	case in.Op == ir.Const:
		return newImmediate(isa.UD, uint32(in.Imm>>(32*i)))
	}
	return s.dwordPool[int(s.valueStates[v].partsIndex)+i]
}

// selectDwordOrZero is selectDword, but returns zero for Undef.
func (s *selector) selectDwordOrZero(v ir.Value, i int) mir.Operand {
	if o := s.selectDword(v, i); o.Kind != mir.KindUndef {
		return o
	}
	return newImmediate(isa.UD, 0)
}

// defineDwords gives a value of any shape its dwords.
func (s *selector) defineDwords(v ir.Value, words []mir.Operand) {
	if in := s.irFunc.At(v); in.Count == 0 && in.Type != ir.B64 {
		s.defineValue(v, words[0])
		return
	}
	s.defineParts(v, words...)
}

func (s *selector) defineParts(v ir.Value, words ...mir.Operand) {
	s.valueStates[v].partsIndex = int32(len(s.dwordPool))
	for _, o := range words {
		o.Flags = 0
		s.dwordPool = append(s.dwordPool, retypeOperand(o, isa.UD))
	}
}

// defineEachDword defines a scalar of any size dword by dword.
func (s *selector) defineEachDword(v ir.Value, compute func(i int) mir.Operand) {
	var words [2]mir.Operand
	n := countDwords(s.irFunc.At(v).Type)
	for i := range n {
		words[i] = compute(i)
	}
	s.defineDwords(v, words[:n])
}

func (s *selector) selectExtract(v ir.Value, in *ir.Instr) {
	tuple, component := in.Args[0], int(in.Imm)
	if from := s.irFunc.At(tuple); from.Op == ir.Vector || from.Count == 0 {
		s.defineEachDword(v, func(i int) mir.Operand { return s.selectDwordOrZero(s.irFunc.Component(tuple, component), i) })
		return
	}
	n := countDwords(in.Type)
	s.defineDwords(v, s.dwordPool[int(s.valueStates[tuple].partsIndex)+component*n:][:n])
}

// computeReadMask returns a bit for each component of v that is used.
func (s *selector) computeReadMask(v ir.Value) uint16 {
	if s.irFunc.At(v).Count == 0 {
		return 1
	}
	return s.valueStates[v].readMask
}
