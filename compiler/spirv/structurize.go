package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// structurizeFunction builds a function's tree from its merge instructions.
func (st *structurizer) structurizeFunction(f *structuredFunction) {
	f.regions.start = int32(len(st.regions))
	w := cfgWalker{st, st.newRegion(), f.blockRange}
	f.body = st.closeRegion(w.functionRegion, w.walkBlocks(f.entryLabel, 0, false))
	f.regions.end = int32(len(st.regions))
}

type cfgWalker struct {
	*structurizer
	functionRegion regionID
	functionBlocks indexRange
}

// checkLabel returns a label operand of the current instruction, which must name a block of this function.
func (w cfgWalker) checkLabel(label uint32) uint32 {
	if info := w.getID(label); info.kind != idLabel || info.index < w.functionBlocks.start || info.index >= w.functionBlocks.end {
		failMalformed("id %d is not a label of this function", label)
	}
	return label
}

// getBlockRegion returns the entry of blockRegions for a checked label.
func (w cfgWalker) getBlockRegion(label uint32) *regionID { return &w.blockRegions[w.ids[label].index] }

// walkBlocks follows the blocks from label up to stop. inLoop is set if the loop that label heads is already open.
func (w cfgWalker) walkBlocks(label, stop uint32, inLoop bool) (s nodeSequence) {
	w.incrementDepth()
	for {
		w.chargeBudget(16)
		b := w.getBlock(label)
		var merge spv.Operands
		if b.mergeOffset != 0 {
			op, in, _ := w.decodeInstruction(int(b.mergeOffset))
			w.checkLabel(in.Slice(0, 2).GetWord(0))
			if merge = in; op == spv.OpLoopMerge && inLoop {
				merge = nil
			} else if op == spv.OpLoopMerge {
				w.appendSequence(&s, w.buildLoop(label, in))
				label = in.GetWord(0)
				if s.isTerminated || w.appendJump(&s, label, stop) {
					break
				}
				continue
			}
		}
		inLoop = false
		w.appendBlock(&s, label)
		if label = w.appendTerminator(&s, label, merge, stop); label == 0 || s.isTerminated || w.appendJump(&s, label, stop) {
			break
		}
	}
	w.nestingDepth--
	return s
}

func (w cfgWalker) appendBlock(s *nodeSequence, label uint32) {
	if b := w.getBlock(label); !b.isEmpty || b.bodyOffset != b.startOffset {
		w.appendNode(s, controlFlowNode{kind: nodeBlock, operand0: label})
	}
}

func (w cfgWalker) appendPhiCopies(s *nodeSequence, from, to uint32) {
	if b := w.getBlock(to); b.bodyOffset != b.startOffset {
		w.appendNode(s, controlFlowNode{kind: nodePhiCopy, operand0: from, operand1: to})
	}
}

// appendTerminator appends a block's terminator, and returns the label of the next block, or 0.
func (w cfgWalker) appendTerminator(s *nodeSequence, label uint32, merge spv.Operands, stop uint32) uint32 {
	switch op, in, _ := w.decodeInstruction(int(w.getBlock(label).terminatorOffset)); op {
	case spv.OpBranch:
		w.appendPhiCopies(s, label, w.checkLabel(in.GetWord(0)))
		return in.GetWord(0)
	case spv.OpBranchConditional:
		return w.appendConditional(s, label, in, merge, stop)
	case spv.OpSwitch:
		if merge == nil {
			failMalformed("block %d has no OpSelectionMerge", label)
		}
		w.appendSequence(s, w.buildSwitch(label, in, merge.GetWord(0)))
		return merge.GetWord(0)
	case spv.OpKill, spv.OpTerminateInvocation:
		w.appendNode(s, controlFlowNode{kind: nodeKill, operand0: uint32(op)})
	case spv.OpReturnValue:
		w.appendNode(s, controlFlowNode{kind: nodeReturnValue, operand0: in.GetWord(0)})
		w.appendExit(s, w.functionRegion)
	case spv.OpReturn:
		w.appendExit(s, w.functionRegion)
	case spv.OpUnreachable:
	default:
		if !op.IsKnown() {
			w.failUnimplemented("opcode", uint32(op))
		}
		failMalformed("block %d has no terminator", label)
	}
	s.isTerminated = true
	return 0
}

func (w cfgWalker) appendExit(s *nodeSequence, id regionID) {
	w.regions[id].hasExit = true
	w.appendNode(s, controlFlowNode{kind: nodeExitRegion, region: id})
}

// appendJump reports whether a branch to a label ends the sequence, and adds the jump that it needs.
func (w cfgWalker) appendJump(s *nodeSequence, label, stop uint32) bool {
	id := *w.getBlockRegion(label)
	switch header := w.regions[id].continueHeader; {
	case label == stop:
	case id == 0:
		return false
	case header != 0:
		w.regions[id].hasExit = true
		w.appendBlock(s, label)
		w.appendPhiCopies(s, label, header)
		w.appendNode(s, controlFlowNode{kind: nodeContinue})
	default:
		w.appendExit(s, id)
	}
	return true
}

func (w cfgWalker) buildBranchArm(from, to, stop uint32) (s nodeSequence) {
	if w.appendPhiCopies(&s, from, to); !w.appendJump(&s, to, stop) {
		w.appendSequence(&s, w.walkBlocks(to, stop, false))
	}
	return s
}

// openRegion returns a new region that branches to label exit, unless they already exit an outer one.
func (w cfgWalker) openRegion(label uint32) regionID {
	id := w.newRegion()
	if region := w.getBlockRegion(label); *region == 0 {
		*region = id
	}
	return id
}

func (w cfgWalker) unbindRegion(label uint32, id regionID) {
	if region := w.getBlockRegion(label); *region == id {
		*region = 0
	}
}

// decodeControlHints reads the first two bits of a selection or loop control.
func decodeControlHints(control uint32) ir.Flags {
	return ir.Flags(control&1)*ir.PreferFlat | ir.Flags(control>>1&1)*ir.PreferBranch
}

func (w cfgWalker) appendConditional(s *nodeSequence, label uint32, in, merge spv.Operands, stop uint32) uint32 {
	w.checkOperand(in.GetWord(0), boolScalar)
	test, ifTrue, ifFalse := controlFlowNode{kind: nodeIf, operand0: in.GetWord(0), wordOffset: int32(w.wordOffset)}, w.checkLabel(in.GetWord(1)), w.checkLabel(in.GetWord(2))
	if w.isConstant(in.GetWord(0)) && w.evaluator.getLiteral(in.GetWord(0)) == 0 {
		ifTrue = ifFalse
	} else if w.isConstant(in.GetWord(0)) {
		ifFalse = ifTrue
	}
	if merge != nil {
		id, end := w.openRegion(merge.GetWord(0)), merge.GetWord(0)
		var body nodeSequence
		if test.controlHints = decodeControlHints(merge.GetWord(1)); ifTrue == ifFalse {
			body = w.buildBranchArm(label, ifTrue, end)
		} else {
			w.appendIf(&body, test, w.buildBranchArm(label, ifTrue, end), w.buildBranchArm(label, ifFalse, end))
		}
		w.unbindRegion(end, id)
		w.appendSequence(s, w.closeRegion(id, body))
		return end
	}
	exitsRegion := func(target uint32) bool { return target != stop && *w.getBlockRegion(target) != 0 }
	if exitsRegion(ifFalse) {
		ifTrue, ifFalse, test.isNegated = ifFalse, ifTrue, true
	}
	switch {
	case ifTrue == ifFalse:
	case exitsRegion(ifTrue):
		w.appendIf(s, test, w.buildBranchArm(label, ifTrue, stop), nodeSequence{})
	default:
		w.appendIf(s, test, w.buildBranchArm(label, ifTrue, stop), w.buildBranchArm(label, ifFalse, stop))
		return 0
	}
	w.appendPhiCopies(s, label, ifFalse)
	return ifFalse
}

func (w cfgWalker) buildLoop(header uint32, merge spv.Operands) (s nodeSequence) {
	end, continueTarget, hints := merge.GetWord(0), w.checkLabel(merge.GetWord(1)), decodeControlHints(merge.GetWord(2))
	loopRegion, bodyRegion := w.openRegion(end), w.openRegion(continueTarget)
	b := w.getBlock(continueTarget)
	if op, in, _ := w.decodeInstruction(int(b.terminatorOffset)); continueTarget != header && b.isEmpty && b.mergeOffset == 0 && op == spv.OpBranch && in.GetWord(0) == header {
		w.regions[bodyRegion].continueHeader = header
	}
	body := w.walkBlocks(header, continueTarget, true)
	w.unbindRegion(continueTarget, bodyRegion)
	continues := w.regions[bodyRegion].hasExit && w.regions[bodyRegion].continueHeader != 0
	if !continues {
		body = w.closeRegion(bodyRegion, body)
	}
	if continueTarget != header && !body.isTerminated {
		w.appendSequence(&body, w.walkBlocks(continueTarget, header, false))
	}
	w.unbindRegion(end, loopRegion)
	if body.isTerminated && !continues {
		return w.closeRegion(loopRegion, body)
	}
	w.appendNode(&s, controlFlowNode{kind: nodeLoop, firstChild: body, region: loopRegion, controlHints: hints})
	s.isTerminated = !w.regions[loopRegion].hasExit
	return s
}
