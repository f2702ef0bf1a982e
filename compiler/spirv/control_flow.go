package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// inlinedCall is one inlined call.
type inlinedCall struct {
	*translator
	resultVar  ir.Var
	resultType *dataType
	loopDepth  int
	// loopVarCount is the number of variables that the innermost loop records at each jump.
	loopVarCount int
}

// inlineCall inlines a function and returns its result.
func (tr *translator) inlineCall(id uint32, arguments spv.Operands) []ir.Value {
	callOffset, line := tr.wordOffset, tr.Line
	f := tr.structurizer.analyzeFunction(id)
	if tr.wordOffset = callOffset; len(arguments) != f.parameterCount {
		failMalformed("function %d has %d parameters, but the call has %d arguments", id, f.parameterCount, len(arguments))
	}
	tr.incrementDepth()
	tr.callCount++
	caller, callee := tr.currentCallID, tr.callCount
	for position := f.startOffset; len(arguments) > 0; {
		op, in, next := tr.words.DecodeInstruction(position)
		if position = next; op == spv.OpFunctionParameter {
			tr.defineAlias(in.GetWord(1), in.GetWord(0), arguments.GetWord(0))
			tr.bindings[in.GetWord(1)].callID, arguments = callee, arguments.SliceFrom(1)
		}
	}
	t := tr.getType(f.resultType)
	c := inlinedCall{translator: tr, resultVar: tr.newVars(t), resultType: t}
	tr.currentCallID = callee
	outerLocalCount := len(tr.localVarRanges)
	for _, demoted := range tr.structurizer.demotedIDs[f.demotedIDs.start:f.demotedIDs.end] {
		e, t := &tr.bindings[demoted.id], tr.getTypeOf(demoted.id)
		first := tr.newVars(t)
		if tr.localVarRanges = append(tr.localVarRanges, varRange{first, t.countScalars()}); demoted.isPhi {
			e.phiVars = first
		} else {
			e.vars = first
		}
	}
	for len(tr.exitFlags) < int(f.regions.end) {
		tr.exitFlags = append(tr.exitFlags, 0)
	}
	for i := f.regions.start; i < f.regions.end; i++ {
		if tr.structurizer.regions[i].needsExitFlag {
			tr.exitFlags[i] = tr.NewVar(ir.Bool)
			tr.localVarRanges = append(tr.localVarRanges, varRange{tr.exitFlags[i], 1})
		}
	}
	c.emitSequence(f.body)
	for _, local := range tr.localVarRanges[outerLocalCount:] {
		for i := range local.varCount {
			tr.ReadAndClearVar(local.firstVar + ir.Var(i))
		}
	}
	tr.localVarRanges, tr.currentCallID = tr.localVarRanges[:outerLocalCount], caller
	tr.nestingDepth--
	if tr.wordOffset = callOffset; line != 0 {
		tr.Line = line
	}
	return tr.getAndClearVars(c.resultVar, c.resultType.countScalars())
}

func (c *inlinedCall) emitSequence(s nodeSequence) {
	for index := s.head; index != 0 && !c.IsUnreachable(); index = c.structurizer.nodes[index].next {
		n := c.structurizer.nodes[index]
		c.wordOffset = int(n.wordOffset)
		c.checkBudget(4)
		switch n.kind {
		case nodeBlock:
			c.emitBlock(n.operand0)
		case nodePhiCopy:
			c.visitPhis(n.operand1, n.operand0, func(id, value uint32) {
				if value != 0 && c.structurizer.idScopes[id].scope != 0 {
					c.setVars(c.bindings[id].phiVars, c.getTypedValue(value, c.getTypeOf(id)))
				}
			})
		case nodeReturnValue:
			c.setVars(c.resultVar, c.getTypedValue(n.operand0, c.resultType))
		case nodeIf, nodeIfCase, nodeIfFlag:
			c.emitIf(&n)
		case nodeLoop:
			vars, outer := c.collectLoopVars(&n), c.loopVarCount
			c.loopVarCount = len(vars)
			c.BeginLoop(vars, vars, n.controlHints)
			c.loopDepth++
			c.emitNestedSequence(n.firstChild)
			c.loopDepth--
			c.EndLoop()
			c.loopVarCount = outer
		case nodeExitRegion, nodeContinue:
			c.emitJump(n.kind)
		case nodeSetFlag:
			if c.structurizer.regions[n.region].needsExitFlag {
				c.WriteVar(c.exitFlags[n.region], c.EmitBool(!n.isNegated))
			}
		case nodeKill:
			c.emitKill(&n, c.EmitBool(true))
		}
	}
}

func (c *inlinedCall) emitJump(kind nodeKind) {
	if c.loopDepth == 0 {
		failMalformed("the branch is not a structured exit of its construct")
	}
	if c.chargeBudget(c.loopVarCount); kind == nodeContinue {
		c.EmitContinue()
	} else {
		c.EmitBreak()
	}
}

func (c *inlinedCall) emitNestedSequence(s nodeSequence) {
	c.incrementDepth()
	c.emitSequence(s)
	c.nestingDepth--
}

// emitKill terminates lanes. Shaders commonly take derivatives after OpKill, so as in the drivers it demotes
// instead, except in a loop, whose termination may depend on it, and where subgroup operations would see the helper lanes.
func (tr *translator) emitKill(n *controlFlowNode, condition ir.Value) {
	tr.requireStage(ir.Fragment)
	if spv.Op(n.operand0) == spv.OpKill && tr.usesDerivatives && !tr.usesSubgroups && !tr.IsInLoop() {
		tr.EmitUnary(ir.Demote, condition)
	} else {
		tr.EmitUnary(ir.Kill, condition)
	}
}

// emitCaseTest tests whether selector is among literals, with one comparison for each range of consecutive ones.
func (c *inlinedCall) emitCaseTest(selector ir.Value, literals []uint64) ir.Value {
	condition, t := c.EmitBool(false), c.TypeOf(selector)
	for first, end := 0, 0; first < len(literals); first = end {
		for end++; end < len(literals) && literals[end] == literals[end-1]+1; end++ {
		}
		var matches ir.Value
		if low := c.EmitConst(t, literals[first]); end-first == 1 {
			matches = c.EmitBinary(ir.Eq, selector, low)
		} else {
			matches = c.EmitBinary(ir.ULe, c.EmitBinary(ir.Sub, selector, low), c.EmitConst(t, uint64(end-first-1)))
		}
		if first > 0 {
			matches = c.EmitBinary(ir.Or, condition, matches)
		}
		condition = matches
	}
	return condition
}

func (c *inlinedCall) emitIf(n *controlFlowNode) {
	var condition ir.Value
	switch n.kind {
	case nodeIfFlag:
		condition = c.ReadVar(c.exitFlags[n.region])
	case nodeIfCase:
		condition = c.emitCaseTest(c.getScalar(n.operand0), c.structurizer.caseLiterals[n.listRange.start:n.listRange.end])
	default:
		condition = c.getScalar(n.operand0)
	}
	first, second, negate := n.firstChild, n.secondChild, n.isNegated
	if c.structurizer.isNoOp(first) {
		first, second, negate = second, first, !negate
	}
	if negate {
		condition = c.EmitUnary(ir.Not, condition)
	}
	if head := &c.structurizer.nodes[first.head]; head.kind == nodeKill && c.structurizer.isNoOp(second) {
		c.emitKill(head, condition)
		return
	}
	c.BeginIf(condition, n.controlHints)
	c.emitNestedSequence(first)
	c.BeginElse()
	c.emitNestedSequence(second)
	c.EndIf()
}

func (tr *translator) emitBlock(label uint32) {
	tr.visitPhis(label, 0, func(id, _ uint32) {
		tr.defineValue(id, tr.ids[id].typeID, tr.getAndClearVars(tr.bindings[id].phiVars, tr.getTypeOf(id).countScalars()))
	})
	b := tr.getBlock(label)
	for offset := int(b.bodyOffset); offset < int(b.endOffset); {
		op, in, next := tr.decodeInstruction(offset)
		tr.emitInstruction(op, in)
		tr.checkBudget(1)
		offset = next
	}
}

// collectLoopVars lists the variables that a loop must carry, once each. The list is valid until the next call.
func (c *inlinedCall) collectLoopVars(loop *controlFlowNode) []ir.Var {
	c.loopCount++
	c.assignedVarBuffer = c.assignedVarBuffer[:0]
	for _, w := range c.structurizer.assignments[loop.listRange.start:loop.listRange.end] {
		if c.chargeBudget(1); c.structurizer.isLoopLocal(w, loop) {
			continue
		}
		vars := c.getAssignedVars(w)
		for len(c.lastLoopOfVar) <= int(vars.firstVar) {
			c.lastLoopOfVar = append(c.lastLoopOfVar, 0)
		}
		if vars.varCount == 0 || c.lastLoopOfVar[vars.firstVar] == c.loopCount {
			continue
		}
		c.lastLoopOfVar[vars.firstVar] = c.loopCount
		c.chargeBudget(4 * vars.varCount)
		for i := range vars.varCount {
			c.assignedVarBuffer = append(c.assignedVarBuffer, vars.firstVar+ir.Var(i))
		}
	}
	return c.assignedVarBuffer
}

func (c *inlinedCall) getAssignedVars(w assignment) varRange {
	switch w.kind {
	case assignReturnValue:
		return varRange{c.resultVar, c.resultType.countScalars()}
	case assignPhi:
		if c.structurizer.idScopes[w.id].scope != 0 {
			return varRange{c.bindings[w.id].phiVars, c.getTypeOf(w.id).countScalars()}
		}
	case assignEscapingValue:
		return varRange{c.bindings[w.id].vars, c.getTypeOf(w.id).countScalars()}
	case assignExitFlag:
		if c.structurizer.regions[w.id].needsExitFlag {
			return varRange{c.exitFlags[w.id], 1}
		}
	case assignVariable:
		if b := &c.bindings[w.id]; b.kind == boundPointer && c.isVisible(b) || c.ids[w.id].kind == idGlobal {
			if p := c.getPointer(w.id); p.location == locationRegisters {
				return c.variables[p.variableIndex].vars
			}
		}
	}
	return varRange{}
}
