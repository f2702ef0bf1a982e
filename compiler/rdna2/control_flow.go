package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// label identifies a block, which may not have been created yet.
type label int32

// exitLabel is the early exit that waves without live lanes share. It has no machine IR block.
const exitLabel label = 0

// execMaskID is a value number for EXEC. Zero is invalid.
type execMaskID int32

// controlFlowState is the state of the traversal of the region tree.
type controlFlowState struct {
	labelBlocks []mir.BlockID
	regions     []controlFlowRegion
	openRegions []openRegion
	execID      execMaskID
	lastExecID  execMaskID
	// isUnreachable is set after a jump, until the next join.
	isUnreachable bool
}

// controlFlowRegion is an open If or Loop. The first one is the function.
type controlFlowRegion struct {
	marker      ir.Value
	flags       valueFlags
	outerScope  mir.Scope
	outerExecID execMaskID
	// skipTarget is the branch target for a wave with EXEC zero, and skipSuccessor its successor in the linear CFG.
	skipTarget, skipSuccessor label
	loopIndex                 int // the index of the innermost loop

	elseOrHeaderLabel, endLabel label // an If's else arm or a Loop's header, and the block after the region
	// savedMask holds the lanes that are reactivated at the end of the region.
	savedMask mir.Operand
	saveMode  execSaveMode

	loopState
}

func (s *selector) resetControlFlow() {
	s.labelBlocks = append(s.labelBlocks[:0], -1)
	s.regions = append(s.regions[:0], controlFlowRegion{})
	s.execID, s.lastExecID, s.isUnreachable = 1, 1, false
}

func (s *selector) invalidateExecID() {
	s.lastExecID++
	s.execID = s.lastExecID
}

// isExecAllOnes reports whether EXEC is known to be all ones, so that it need not be saved.
func (s *selector) isExecAllOnes() bool {
	shaderInterface := s.irFunc.Interface
	return s.opts.MaskOpt && shaderInterface.Stage == ir.Compute && shaderInterface.Invocations()%uint32(s.irFunc.Width) == 0 && s.getCurrentRegion().skipTarget == exitLabel
}

func (s *selector) getCurrentRegion() *controlFlowRegion { return &s.regions[len(s.regions)-1] }

func (s *selector) pushRegion(marker ir.Value) *controlFlowRegion {
	outer := s.getCurrentRegion()
	s.regions = append(s.regions, controlFlowRegion{
		marker: marker, flags: s.valueStates[marker].flags, outerExecID: s.execID,
		skipTarget: outer.skipTarget, skipSuccessor: outer.skipSuccessor, loopIndex: outer.loopIndex,
		elseOrHeaderLabel: s.newLabel(), endLabel: s.newLabel(),
	})
	return s.getCurrentRegion()
}

// popRegion closes the region that an EndIf or EndLoop ends, after its phis have been emitted.
func (s *selector) popRegion(end ir.Value) {
	r := *s.getCurrentRegion()
	s.regions, s.isUnreachable = s.regions[:len(s.regions)-1], false
	removesLanes := r.flags&flagHasDiscard != 0 || r.flags&flagDivergentJump != 0 && s.irFunc.At(end).Op == ir.EndIf
	if removesLanes {
		s.invalidateExecID()
	} else {
		s.execID = r.outerExecID
	}
	if r.flags&(flagHasDiscard|flagWritesExec) == flagHasDiscard|flagWritesExec {
		s.disableDeadQuads()
	}
	s.finalizePhis(end)
	if removesLanes && r.flags&flagWritesExec != 0 {
		s.emitSkipToReconvergence(end)
	}
}

func (s *selector) newLabel() label {
	s.labelBlocks = append(s.labelBlocks, -1)
	return label(len(s.labelBlocks) - 1)
}

// bindLabel starts the block of a label.
func (s *selector) bindLabel(l label) {
	s.labelBlocks[l], s.cachedConstantCount = s.mirFunc.StartBlock(), 0
}

// addEdge adds an edge from the current block to a label. Until resolveEdges, the edge's To is the label.
func (s *selector) addEdge(to label, g mir.CFGMask) {
	s.mirFunc.AddEdge(s.mirFunc.CurrentBlock(), mir.BlockID(to), g)
}

func (s *selector) resolveEdges() {
	for i := range s.mirFunc.Edges {
		s.mirFunc.Edges[i].To = s.labelBlocks[s.mirFunc.Edges[i].To]
	}
}

// fallThroughToLabel ends the current block and starts the next one.
func (s *selector) fallThroughToLabel(l label, g mir.CFGMask) {
	s.addEdge(l, g)
	s.bindLabel(l)
}

func (s *selector) emitBranch(op isa.Op, to label, operands ...mir.Operand) *mir.Instr {
	in := s.emit(op, 0, operands...)
	in.Imm[0] = uint32(to)
	return in
}

// emitSkipBranch ends a block with s_cbranch_execz. The skip-branches pass may remove the instruction.
func (s *selector) emitSkipBranch(to, edge label) {
	setRole(s.emitBranch(isa.SCbranchExecz, to), roleSkipBranch)
	s.addEdge(edge, mir.LinearCFG)
}

// emitSkipToReconvergence follows an instruction that may clear EXEC, and branches to the reconvergence point.
func (s *selector) emitSkipToReconvergence(after ir.Value) {
	r := s.getCurrentRegion()
	if r.skipTarget == exitLabel {
		s.emitExitIfExecZero()
		return
	}
	if next := s.irFunc.At(s.findNextCodeInstr(after)).Op; r.flags&flagWritesExec != 0 && (next == ir.Else || next == ir.EndIf) {
		return
	}
	s.emitSkipBranch(r.skipTarget, r.skipSuccessor)
	s.fallThroughToLabel(s.newLabel(), mir.BothCFGs)
}

// findNextCodeInstr returns the first instruction after v that may need code, or None.
func (s *selector) findNextCodeInstr(v ir.Value) ir.Value {
	for v++; v < s.irFunc.End(); v++ {
		if op := s.irFunc.At(v).Op; op > ir.Phi {
			return v
		}
	}
	return ir.None
}

// isArmEmpty reports whether the arm that a marker opens has no instruction.
func (s *selector) isArmEmpty(marker ir.Value) bool {
	return s.findNextCodeInstr(marker) == s.irFunc.At(marker).Link()
}
