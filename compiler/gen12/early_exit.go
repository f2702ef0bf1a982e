package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// A discard marks its channels in the discard flag, which predicates every store and the render target
// writes. The early-exit pass adds a HALT, which disables them until those writes:
//
//	(~f1.1) cmp (lt)f1.1 null r4 0.5         (~f1.1) cmp (lt)f1.1 null r4 0.5
//	        send.smpl ...               (f1.1.all4h) halt L1 L1
//	(~f1.1) sendc.rc ...                             send.smpl ...
//	                                                 halt L1 L1
//	                                     L1: (~f1.1) sendc.rc ...
//
// If a loop or a subgroup operation follows, discarded channels would affect the result, so the HALT is required.

// discardState holds the last instruction of each kind that affects how a discard is selected, or None.
type discardState struct {
	lastDiscard, lastHelperQuery, lastStore ir.Value
	lastLoopEnd, lastSubgroupOp, lastQuadOp ir.Value
	lastMessageInstr                        ir.Value
	nestingDepth                            int
	// hasDemoteInArm means that a quad can lose its last live lane while its helpers are inactive.
	hasDemoteInArm bool
	hasHalt        bool
	// hasPartialQuads means that a HALT in an arm has stopped parts of quads. Within quadHaltScope, the rest are halted too.
	hasPartialQuads bool
	quadHaltScope   mir.Scope
}

func (d *discardState) recordInstr(v ir.Value, in *ir.Instr) {
	switch op := in.Op; {
	case op == ir.Kill || op == ir.Demote:
		d.lastDiscard = v
		d.hasDemoteInArm = d.hasDemoteInArm || op == ir.Demote && d.nestingDepth > 0
	case op == ir.If || op == ir.Loop:
		d.nestingDepth++
	case op == ir.EndIf:
		d.nestingDepth--
	case op == ir.IsHelper:
		d.lastHelperQuery = v
	case op == ir.EndLoop:
		d.lastLoopEnd = v
		d.nestingDepth--
	case op == ir.Sample || op == ir.QueryLod:
		d.lastQuadOp, d.lastMessageInstr = v, v
	case op == ir.Derivative || op == ir.QuadSwizzle:
		d.lastQuadOp = v
	case op.Has(ir.Convergent):
		d.lastSubgroupOp = v
	case op == ir.ImageStore || op == ir.ImageAtomic || (op == ir.Store || op == ir.Atomic) && in.Access().Space != ir.Scratch:
		d.lastStore, d.lastMessageInstr = v, v
	case op.IsImage() || op == ir.Load && !in.Is(ir.ReadOnly):
		d.lastMessageInstr = v
	}
}

func (s *selector) needsDiscardFlag() bool {
	d := &s.discardState
	return s.irFunc.Interface.Stage == ir.Fragment && d.lastDiscard|d.lastHelperQuery|d.lastStore != ir.None
}

// predicateOnLiveChannels returns the control that keeps helpers from writing.
func (s *selector) predicateOnLiveChannels() execControl {
	if !s.needsDiscardFlag() {
		return 0
	}
	return flagValue{isDiscardFlag: true}.invert().toPredicate()
}

func (s *selector) initDiscardFlag() {
	for half := range max(1, s.irFunc.Width/maxExecSize) {
		covered := retypeOperand(extractDword(newFixedRegister(1+half), abi.PixelMask), isa.UW)
		s.emitPartialWrite(isa.Not, scalarExec, retypeOperand(mir.NewFixedOperand(fixedDiscardFlag+mir.Reg(half)), isa.UW), covered, mir.NewUndefOperand())
		s.mirFunc.Instrs[len(s.mirFunc.Instrs)-1].WrittenStates |= stateDiscard
	}
}

func (s *selector) selectDiscard(v ir.Value, in *ir.Instr) {
	d := &s.discardState
	// In a loop, an earlier instruction also runs after the discard, in the next iteration.
	since := v
	if s.loopDepth > 0 {
		since = ir.None
	}
	required := d.lastLoopEnd > v || d.lastSubgroupOp > v
	needsHelpers := d.lastQuadOp > since || d.lastSubgroupOp > since || d.lastHelperQuery > since
	f := flagValue{isDiscardFlag: true}
	s.chainCondition(f, ir.Or, in.Args[0], s.allLanesControl)
	guard := f.toPredicate()
	switch {
	case !required && !s.shouldExitEarly(v):
		return
	case required && needsHelpers && in.Op == ir.Kill:
		f = s.materializeFlag(in.Args[0], s.allLanesControl, false)
		guard = f.toPredicate()
	case needsHelpers:
		guard = encodePredicate(isa.PredAll4) | usesDiscardFlag
		d.hasPartialQuads, d.quadHaltScope = len(s.regions) > 0, 0
	}
	s.emit(toMachineOp(isa.Halt), s.allLanesControl|guard, 0, f.operand)
	d.hasHalt = true
}

// haltDiscardedQuads halts, before a cross-lane operation, the lanes that were inactive when their quad was fully discarded.
func (s *selector) haltDiscardedQuads() {
	if d := &s.discardState; (d.hasPartialQuads || d.hasDemoteInArm && s.loopDepth > 0) && !s.scopes.IsOpen(d.quadHaltScope) {
		s.emit(toMachineOp(isa.Halt), s.allLanesControl|encodePredicate(isa.PredAll4)|usesDiscardFlag, 0, mir.NewUndefOperand())
		d.hasHalt, d.quadHaltScope = true, s.scopes.CurrentScope
	}
}

// shouldExitEarly reports whether an optional HALT after discard v is enabled and profitable.
func (s *selector) shouldExitEarly(v ir.Value) bool {
	const minSkippedInstrs = 40 // IR instructions, constants and outputs among them
	if mode := s.options.EarlyExit; mode == option.EarlyExitOff || mode == option.EarlyExitTopLevel && len(s.regions) > 0 {
		return false
	}
	return s.discardState.lastMessageInstr > v || s.irFunc.End()-v > minSkippedInstrs
}
