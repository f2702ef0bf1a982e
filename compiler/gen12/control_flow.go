package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// The hardware tracks which channels run, so each marker of the IR becomes one instruction.
// The allocator is told that the thread may pass through every arm, and may skip any.

// controlFlowRegion is an If or Loop that encloses the current instruction.
type controlFlowRegion struct {
	outerScope       mir.Scope   // the scope around it
	headerBlock      mir.BlockID // the block that ends in IF, or the loop's header
	thenEndBlock     mir.BlockID // the last block of the first arm
	firstPendingEdge int         // an index into selector.pendingEdges
	firstPhiIndex    int         // the index of a loop's first phi instruction
}

// pendingEdge is a block from which lanes reach the phis after a marker.
type pendingEdge struct {
	sourceBlock mir.BlockID
	marker      ir.Value
	edgeIndex   int
}

func (s *selector) selectControlFlow(v ir.Value, in *ir.Instr) {
	switch in.Op {
	case ir.If:
		s.beginIf(v, in)
	case ir.Else:
		s.beginElse(v, in.Link())
	case ir.EndIf:
		s.endIf(v, in)
	case ir.Loop:
		s.beginLoop(v)
	case ir.EndLoop:
		s.endLoop(v, in)
	case ir.Break:
		s.addPendingEdge(s.irFunc.At(in.Link()).Link(), in.Edge())
		s.emitBranch(isa.Break)
	case ir.Continue:
		s.addPendingEdge(in.Link(), in.Edge())
		s.emitBranch(isa.Cont)
	}
}

func (s *selector) emitBranch(op isa.Op) { s.emit(toMachineOp(op), s.allLanesControl, 0) }

// startBlock starts a block that the thread reaches from the last one.
func (s *selector) startBlock(g mir.CFGMask) mir.BlockID {
	from := s.mirFunc.CurrentBlock()
	s.flagCache = [2]flagValue{}
	s.mirFunc.AddEdge(from, s.mirFunc.StartBlock(), g)
	return s.mirFunc.CurrentBlock()
}

func (s *selector) enterRegion(head mir.BlockID) {
	s.regions = append(s.regions, controlFlowRegion{outerScope: s.scopes.EnterScope(), headerBlock: head, firstPendingEdge: len(s.pendingEdges)})
}

func (s *selector) leaveRegion() controlFlowRegion {
	r := s.regions[len(s.regions)-1]
	s.regions = s.regions[:len(s.regions)-1]
	s.scopes.LeaveScope(r.outerScope)
	return r
}

// hasElse reports whether an If needs a second arm, for its own code or for the copies of its phis.
func (s *selector) hasElse(elseMarker ir.Value) bool {
	end := s.irFunc.At(elseMarker).Link()
	if first, last := s.irFunc.Phis(end); first != last {
		return true
	}
	return !s.isElseEmpty(elseMarker)
}

func (s *selector) isElseEmpty(elseMarker ir.Value) bool {
	v := elseMarker + 1
	for op := s.irFunc.At(v).Op; op == ir.Nop || op == ir.Const || op == ir.Undef; op = s.irFunc.At(v).Op {
		v++
	}
	return s.irFunc.At(v).Op == ir.EndIf
}

func (s *selector) beginIf(v ir.Value, in *ir.Instr) {
	if len(s.regions) == 0 {
		s.hoistConstants(v, s.irFunc.At(in.Link()).Link(), 2)
	}
	if elseMarker := in.Link(); s.isElseEmpty(elseMarker) {
		// Set the else arm's phi operands in all lanes before the IF, which avoids the ELSE.
		s.selectPhiOperands(s.irFunc.At(elseMarker).Link(), 1, true)
	}
	f := s.materializeFlag(in.Args[0], s.allLanesControl, false)
	s.emit(toMachineOp(isa.If), s.allLanesControl|f.toPredicate(), 0, f.operand)
	s.enterRegion(s.mirFunc.CurrentBlock())
	s.startBlock(mir.BothCFGs)
}

func (s *selector) beginElse(v, end ir.Value) {
	r := &s.regions[len(s.regions)-1]
	if !s.irFunc.EndsInJump(v) {
		s.addPendingEdge(end, 0)
	}
	r.thenEndBlock = s.mirFunc.CurrentBlock()
	if s.hasElse(v) {
		s.emitBranch(isa.Else)
		s.scopes.LeaveScope(r.outerScope)
		s.scopes.EnterScope()
		// One edge in both CFGs would tell the allocator that no lane is inactive during the first arm.
		s.mirFunc.AddEdge(r.headerBlock, s.startBlock(mir.LinearCFG), mir.LinearCFG)
		s.mirFunc.AddEdge(r.headerBlock, s.mirFunc.CurrentBlock(), mir.LogicalCFG)
	}
}

func (s *selector) endIf(v ir.Value, in *ir.Instr) {
	r := &s.regions[len(s.regions)-1]
	skipSource := r.thenEndBlock
	switch elseMarker := s.irFunc.At(in.Link()).Link(); {
	case !s.hasElse(elseMarker):
		skipSource = r.headerBlock
		s.pendingEdges = append(s.pendingEdges, pendingEdge{r.headerBlock, v, 1})
	case s.isElseEmpty(elseMarker):
		s.pendingEdges = append(s.pendingEdges, pendingEdge{s.mirFunc.CurrentBlock(), v, 1})
	case !s.irFunc.EndsInJump(v):
		s.addPendingEdge(v, 1)
	}
	first := s.leaveRegion().firstPendingEdge
	s.mirFunc.AddEdge(skipSource, s.startBlock(mir.LinearCFG), mir.LinearCFG)
	s.emitJoin(v, first, mir.LogicalCFG)
	s.mirFunc.Blocks[s.mirFunc.CurrentBlock()].Tag = tagEndIf
}

func (s *selector) beginLoop(v ir.Value) {
	if s.loopDepth == 0 {
		s.hoistConstants(v, s.irFunc.At(v).Link(), 1)
	}
	s.loopDepth++
	s.discardState.quadHaltScope = 0
	s.selectPhiOperands(v, 0, false)
	s.enterRegion(s.startBlock(mir.BothCFGs))
	s.regions[len(s.regions)-1].firstPhiIndex = len(s.mirFunc.Instrs)
	edges := 1 + int(s.valueStates[v].useCount)
	if !s.irFunc.EndsInJump(s.irFunc.At(v).Link()) {
		edges++
	}
	s.emitPhis(v, edges, nil)
	s.mirFunc.Blocks[s.mirFunc.CurrentBlock()].Tag = tagLoopHeader
}

func (s *selector) endLoop(v ir.Value, in *ir.Instr) {
	loop, latch := in.Link(), s.mirFunc.CurrentBlock()
	if !s.irFunc.EndsInJump(v) {
		s.addPendingEdge(loop, in.Edge())
	}
	s.emitBranch(isa.While)
	s.loopDepth--
	r := s.leaveRegion()
	s.mirFunc.AddEdge(latch, r.headerBlock, mir.LinearCFG)
	backEdges := s.popPendingEdges(loop, r.firstPendingEdge)
	for _, j := range backEdges {
		s.mirFunc.AddEdge(j.sourceBlock, r.headerBlock, mir.LogicalCFG)
	}
	s.patchPhis(loop, r.firstPhiIndex, backEdges)
	s.flagCache = [2]flagValue{}
	s.mirFunc.StartBlock()
	s.emitJoin(v, r.firstPendingEdge, mir.BothCFGs)
}

// addPendingEdge records an edge from the current block to the phis after marker.
func (s *selector) addPendingEdge(marker ir.Value, edge int) {
	s.selectPhiOperands(marker, edge, false)
	s.pendingEdges = append(s.pendingEdges, pendingEdge{s.mirFunc.CurrentBlock(), marker, edge})
}

// selectPhiOperands finds the operands that one edge gives the phis after a marker.
func (s *selector) selectPhiOperands(marker ir.Value, edge int, broadcast bool) {
	for phi, end := s.irFunc.Phis(marker); phi < end; phi++ {
		if s.irFunc.At(phi).Op != ir.Phi {
			continue
		}
		args, words := s.irFunc.Args(phi), countDwords(s.irFunc.At(phi).Type)
		if s.valueStates[phi].phiOperandsIndex == 0 {
			s.valueStates[phi].phiOperandsIndex = int32(len(s.dwordPool))
			s.dwordPool = append(s.dwordPool, make([]mir.Operand, len(args)*words)...)
		}
		for i := range words {
			o := s.toCopySource(s.computeExecControl(phi), s.selectDword(args[edge], i))
			if broadcast && o.Kind != mir.KindUndef {
				o = s.collectParts(o)
			}
			*s.lookupPhiOperand(phi, edge, i) = o
		}
	}
}

func (s *selector) lookupPhiOperand(phi ir.Value, edge, word int) *mir.Operand {
	return &s.dwordPool[int(s.valueStates[phi].phiOperandsIndex)+edge*countDwords(s.irFunc.At(phi).Type)+word]
}

// popPendingEdges removes and returns the pending edges to marker, searching from index first.
func (s *selector) popPendingEdges(marker ir.Value, first int) []pendingEdge {
	s.incomingEdges = s.incomingEdges[:0]
	kept := s.pendingEdges[:first]
	for _, j := range s.pendingEdges[first:] {
		if j.marker == marker {
			s.incomingEdges = append(s.incomingEdges, j)
		} else {
			kept = append(kept, j)
		}
	}
	s.pendingEdges = kept
	return s.incomingEdges
}

// emitJoin adds the pending edges to marker as predecessors of the current block, and emits its phis.
func (s *selector) emitJoin(marker ir.Value, first int, g mir.CFGMask) {
	incomingEdges := s.popPendingEdges(marker, first)
	for _, j := range incomingEdges {
		s.mirFunc.AddEdge(j.sourceBlock, s.mirFunc.CurrentBlock(), g)
	}
	if len(incomingEdges) == 0 {
		// Only a discard exits this loop. The allocator still needs an edge to the code after it.
		s.mirFunc.AddEdge(s.mirFunc.CurrentBlock()-1, s.mirFunc.CurrentBlock(), g)
	}
	s.emitPhis(marker, len(incomingEdges), incomingEdges)
}

// emitPhis emits the phis after marker. If incomingEdges is nil, it fills in only the operand for a loop's entry.
func (s *selector) emitPhis(marker ir.Value, edges int, incomingEdges []pendingEdge) {
	for phi, end := s.irFunc.Phis(marker); phi < end; phi++ {
		if s.irFunc.At(phi).Op != ir.Phi {
			continue
		}
		s.defineEachDword(phi, func(word int) mir.Operand {
			if edges == 0 {
				return newImmediate(isa.UD, 0)
			}
			dst := s.newResult(s.computeExecControl(phi), isa.UD)
			s.scratchOperands = append(append(s.scratchOperands[:0], dst), make([]mir.Operand, edges)...)
			if incomingEdges == nil {
				s.scratchOperands[1] = *s.lookupPhiOperand(phi, 0, word)
			}
			for i, j := range incomingEdges {
				s.scratchOperands[1+i] = *s.lookupPhiOperand(phi, j.edgeIndex, word)
			}
			s.mirFunc.Emit(mir.OpPhi, 1, s.scratchOperands...)
			return dst
		})
	}
}

func (s *selector) patchPhis(loop ir.Value, instr int, backEdges []pendingEdge) {
	for phi, end := s.irFunc.Phis(loop); phi < end; phi++ {
		for word := 0; s.irFunc.At(phi).Op == ir.Phi && word < countDwords(s.irFunc.At(phi).Type); word++ {
			uses := s.mirFunc.Uses(&s.mirFunc.Instrs[instr])
			for i, j := range backEdges {
				uses[1+i] = *s.lookupPhiOperand(phi, j.edgeIndex, word)
			}
			instr++
		}
	}
}
