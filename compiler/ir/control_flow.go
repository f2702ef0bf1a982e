package ir

import "slices"

// Var is a mutable variable of a Builder, which constructs SSA form by inserting phis where control flow joins.
type Var int32

// controlFlowState is the Builder's state for open regions and variables.
type controlFlowState struct {
	vars    []ssaVariable
	undoLog []undoEntry
	regions []controlFlowRegion
	// pendingPhis, loopVars, breakOperands and continueOperands are stacks. The innermost open region owns the top.
	pendingPhis                     []pendingPhi
	loopVars                        []Var
	breakOperands, continueOperands []Value
	// scopes lists the arms and loop bodies created so far. Scope 0 is the function.
	scopes            []scope
	currentScopeIndex int32
	// innermostLoopIndex is one more than the index in regions of the innermost loop.
	innermostLoopIndex int
	lastNonConst       Value
	isUnreachable      bool
}

type scope struct {
	// isOpen reports whether the scope's values are visible.
	isOpen bool
	// isDivergentArm marks an arm of a divergent If, which a wave rarely skips.
	isDivergentArm bool
	parentIndex    int32
	regionMarker   Value
}

type ssaVariable struct {
	value Value
	// undoLogScope is the scope whose part of the undo log has this variable.
	undoLogScope int32
	// lastJoinIf is the last If whose then arm assigned this variable.
	lastJoinIf Value
	valueType  Type
}

type undoEntry struct {
	variable     Var
	value        Value
	undoLogScope int32
}

type pendingPhi struct {
	variable             Var
	thenValue, elseValue Value
}

type regionState uint8

const (
	inThenArm regionState = iota
	inElseArm
	regionConstantTrue  // only the then arm is emitted, with no markers
	regionConstantFalse // only the else arm is emitted
	regionClosed        // nothing is left to emit: the region is unreachable, or its then arm ended in a jump
	inLoopBody
)

type controlFlowRegion struct {
	state                regionState
	isDivergent          bool
	hasElse              bool
	isThenEndUnreachable bool
	isThenEmpty          bool
	marker               Value
	outerScopeIndex      int32
	undoLogStart         int
	pendingPhiStart      int

	outerLoopIndex                               int
	loopVarStart, loopCarriedCount, liveOutCount int
	breakOperandStart, continueOperandStart      int
	breakCount, continueCount                    int
}

func (b *Builder) resetControlFlow() {
	b.controlFlowState = controlFlowState{vars: b.vars[:0], undoLog: b.undoLog[:0], regions: b.regions[:0], pendingPhis: b.pendingPhis[:0],
		loopVars: b.loopVars[:0], breakOperands: b.breakOperands[:0], continueOperands: b.continueOperands[:0], scopes: append(b.scopes[:0], scope{isOpen: true})}
}

// IsUnreachable reports whether no lane can reach the insertion point. Instructions and assignments are then discarded.
func (b *Builder) IsUnreachable() bool { return b.isUnreachable }

// RegionDepth returns the number of open regions.
func (b *Builder) RegionDepth() int { return len(b.regions) }

// IsInLoop reports whether a loop is open.
func (b *Builder) IsInLoop() bool { return b.innermostLoopIndex != 0 }

// NewVar creates an undefined variable. Variables are numbered consecutively.
func (b *Builder) NewVar(t Type) Var { return b.NewInitializedVar(b.GetUndef(t)) }

// NewInitializedVar creates a variable that is initialized to constant at function entry.
func (b *Builder) NewInitializedVar(constant Value) Var {
	b.vars = append(b.vars, ssaVariable{value: constant, valueType: b.TypeOf(constant)})
	return Var(len(b.vars) - 1)
}

// ReadVar returns a variable's value.
func (b *Builder) ReadVar(v Var) Value { return b.vars[v].value }

// WriteVar assigns to a variable.
func (b *Builder) WriteVar(v Var, value Value) {
	if b.isUnreachable {
		return
	}
	x := &b.vars[v]
	if x.undoLogScope != b.currentScopeIndex {
		b.undoLog = append(b.undoLog, undoEntry{v, x.value, x.undoLogScope})
		x.undoLogScope = b.currentScopeIndex
	}
	x.value = value
}

// ReadAndClearVar returns a variable's value and makes it undefined, so that it needs no more phis.
func (b *Builder) ReadAndClearVar(v Var) Value {
	value := b.vars[v].value
	b.WriteVar(v, b.GetUndef(b.vars[v].valueType))
	return value
}

func (b *Builder) openScope(r *controlFlowRegion) {
	b.currentScopeIndex = int32(len(b.scopes))
	b.scopes = append(b.scopes, scope{true, r.isDivergent, r.outerScopeIndex, r.marker})
}

// closeScope hides the scope's values and undoes its assignments.
func (b *Builder) closeScope(r *controlFlowRegion) {
	for _, u := range b.undoLog[r.undoLogStart:] {
		b.vars[u.variable].value, b.vars[u.variable].undoLogScope = u.value, u.undoLogScope
	}
	b.undoLog = b.undoLog[:r.undoLogStart]
	b.scopes[b.currentScopeIndex].isOpen = false
	b.currentScopeIndex, b.isUnreachable = r.outerScopeIndex, false
}

func (b *Builder) emitMarker(in Instr) Value {
	b.lastMaskChange = b.appendInstr(&in)
	return b.lastMaskChange
}

// BeginIf opens a conditional region. Else is optional. The Divergent flag is a hint and is not stored.
func (b *Builder) BeginIf(condition Value, flags Flags) {
	if isUndef(condition) {
		condition = b.EmitBool(false)
	}
	r := controlFlowRegion{isDivergent: flags&Divergent != 0, outerScopeIndex: b.currentScopeIndex, undoLogStart: len(b.undoLog), pendingPhiStart: len(b.pendingPhis)}
	switch bits, constant := b.Constant(condition); {
	case b.isUnreachable:
		r.state = regionClosed
	case constant && b.IsFoldingEnabled && bits != 0:
		r.state = regionConstantTrue
	case constant && b.IsFoldingEnabled:
		r.state, b.isUnreachable = regionConstantFalse, true
	default:
		r.marker = b.emitMarker(Instr{Op: If, Flags: flags &^ Divergent, Args: [3]Value{condition}})
		b.openScope(&r)
	}
	b.regions = append(b.regions, r)
}

// BeginElse starts the else arm.
func (b *Builder) BeginElse() {
	r := &b.regions[len(b.regions)-1]
	r.hasElse = true
	switch r.state {
	case regionConstantTrue:
		r.isThenEndUnreachable, b.isUnreachable = b.isUnreachable, true
	case regionConstantFalse:
		b.isUnreachable = false
	case inThenArm:
		r.isThenEndUnreachable, r.isThenEmpty = b.isUnreachable, b.lastNonConst == r.marker
		if !r.isThenEndUnreachable {
			for _, u := range b.undoLog[r.undoLogStart:] {
				b.pendingPhis = append(b.pendingPhis, pendingPhi{variable: u.variable, thenValue: b.vars[u.variable].value})
			}
		}
		b.closeScope(r)
		at := b.emitMarker(Instr{Op: Else})
		b.Instrs[r.marker].Imm = uint64(at)
		if r.isThenEndUnreachable {
			b.closeIf(r)
			r.state = regionClosed
		} else {
			b.openScope(r)
			r.state = inElseArm
		}
	}
}

func (b *Builder) closeIf(r *controlFlowRegion) {
	at := b.emitMarker(Instr{Op: EndIf, Imm: uint64(r.marker)})
	b.Instrs[b.Instrs[r.marker].Link()].Imm = uint64(at)
}

// EndIf closes the region and inserts phis for the variables that its arms assigned.
func (b *Builder) EndIf() {
	r := &b.regions[len(b.regions)-1]
	if !r.hasElse {
		b.BeginElse()
	}
	switch r.state {
	case regionConstantTrue:
		b.isUnreachable = r.isThenEndUnreachable
	case inElseArm:
		b.joinArms(r)
	}
	b.regions = b.regions[:len(b.regions)-1]
}

func (b *Builder) joinArms(r *controlFlowRegion) {
	for i := range b.pendingPhis[r.pendingPhiStart:] {
		j := &b.pendingPhis[r.pendingPhiStart+i]
		j.elseValue, b.vars[j.variable].lastJoinIf = b.vars[j.variable].value, r.marker
		if b.isUnreachable {
			j.elseValue = b.GetUndef(b.vars[j.variable].valueType)
		}
	}
	for _, u := range b.undoLog[r.undoLogStart:] {
		if !b.isUnreachable && b.vars[u.variable].lastJoinIf != r.marker {
			b.pendingPhis = append(b.pendingPhis, pendingPhi{u.variable, u.value, b.vars[u.variable].value})
		}
	}
	phis := b.pendingPhis[r.pendingPhiStart:]
	b.pendingPhis = b.pendingPhis[:r.pendingPhiStart]
	b.closeScope(r)

	condition, elseMarker := b.Instrs[r.marker].Args[0], b.Instrs[r.marker].Link()
	empty := b.IsFoldingEnabled && r.isThenEmpty && b.lastNonConst == elseMarker
	if empty {
		b.Instrs[r.marker], b.Instrs[elseMarker] = Instr{}, Instr{}
	} else {
		b.closeIf(r)
	}
	selects := phis[:0]
	for _, j := range phis {
		operands := [2]Value{j.thenValue, j.elseValue}
		if common := b.findCommonOuterValue(operands[:], 1, r.marker); common != None {
			b.WriteVar(j.variable, common)
		} else if t := b.vars[j.variable].valueType; empty || b.IsFoldingEnabled && t == Bool && b.Instrs[j.thenValue].Op == Const && b.Instrs[j.elseValue].Op == Const {
			selects = append(selects, j)
		} else {
			b.WriteVar(j.variable, b.emitPhi(t, operands[:], 1))
		}
	}
	for _, j := range selects {
		b.WriteVar(j.variable, b.EmitTernary(Select, condition, j.thenValue, j.elseValue))
	}
}

// findCommonOuterValue returns the one defined value among every stride-th operand, if it is visible
// outside the region that starts at a marker.
func (b *Builder) findCommonOuterValue(operands []Value, stride int, marker Value) Value {
	common := operands[0]
	for i := stride; i < len(operands); i += stride {
		if v := operands[i]; isUndef(common) {
			common = v
		} else if v != common && !isUndef(v) {
			return None
		}
	}
	if common > marker && b.Instrs[common].Op != Const {
		return None
	}
	return common
}

func (b *Builder) emitPhi(t Type, operands []Value, stride int) Value {
	start := len(b.Lists)
	for i := 0; i < len(operands); i += stride {
		b.Lists = append(b.Lists, operands[i])
	}
	// Equal phis mostly come from the components of one vector, so they are close together.
	for v := b.End() - 1; b.IsFoldingEnabled && b.Instrs[v].Op == Phi && b.End()-v <= 4; v-- {
		if slices.Equal(b.Args(v), b.Lists[start:]) {
			b.Lists = b.Lists[:start]
			return v
		}
	}
	return b.appendInstr(&Instr{Op: Phi, Type: t, Args: [3]Value{Value(start), Value(len(b.Lists) - start)}})
}

// BeginLoop opens a loop. Variables in carried keep their value across iterations, and those in liveOut keep it after the loop.
// At both points, any other variable reverts to its value at loop entry.
func (b *Builder) BeginLoop(carried, liveOut []Var, flags Flags) {
	r := controlFlowRegion{state: regionClosed, outerScopeIndex: b.currentScopeIndex, undoLogStart: len(b.undoLog), outerLoopIndex: b.innermostLoopIndex, loopVarStart: len(b.loopVars),
		loopCarriedCount: len(carried), liveOutCount: len(liveOut), breakOperandStart: len(b.breakOperands), continueOperandStart: len(b.continueOperands)}
	if !b.isUnreachable {
		r.state = inLoopBody
		b.loopVars = append(append(b.loopVars, carried...), liveOut...)
		r.marker = b.emitMarker(Instr{Op: Loop, Flags: flags})
		b.lastWrite[Buffer], b.lastWrite[Shared], b.lastWrite[Scratch] = r.marker, r.marker, r.marker
		b.recordHeaderEdge(&r)
		b.openScope(&r)
		for _, v := range carried {
			b.WriteVar(v, b.appendInstr(&Instr{Op: Phi, Type: b.vars[v].valueType}))
		}
	}
	b.regions = append(b.regions, r)
	b.innermostLoopIndex = len(b.regions)
}

// recordHeaderEdge records the operands of the header phis for one incoming edge, and returns the Imm of that edge's marker.
func (b *Builder) recordHeaderEdge(r *controlFlowRegion) uint64 {
	for _, v := range b.loopVars[r.loopVarStart : r.loopVarStart+r.loopCarriedCount] {
		b.continueOperands = append(b.continueOperands, b.vars[v].value)
	}
	r.continueCount++
	return uint64(r.marker) | uint64(r.continueCount-1)<<32
}

// EmitBreak leaves the innermost loop.
func (b *Builder) EmitBreak() {
	if b.isUnreachable {
		return
	}
	r := &b.regions[b.innermostLoopIndex-1]
	for _, v := range b.loopVars[r.loopVarStart+r.loopCarriedCount:][:r.liveOutCount] {
		b.breakOperands = append(b.breakOperands, b.vars[v].value)
	}
	b.emitMarker(Instr{Op: Break, Imm: uint64(r.marker) | uint64(r.breakCount)<<32})
	r.breakCount++
	b.isUnreachable = true
}

// EmitContinue starts the next iteration of the innermost loop.
func (b *Builder) EmitContinue() {
	if !b.isUnreachable {
		b.emitMarker(Instr{Op: Continue, Imm: b.recordHeaderEdge(&b.regions[b.innermostLoopIndex-1])})
		b.isUnreachable = true
	}
}

// EndLoop closes the loop.
func (b *Builder) EndLoop() {
	r := &b.regions[len(b.regions)-1]
	if r.state == inLoopBody {
		b.closeLoop(r)
	}
	b.innermostLoopIndex, b.regions = r.outerLoopIndex, b.regions[:len(b.regions)-1]
}

func (b *Builder) closeLoop(r *controlFlowRegion) {
	var link uint64
	if last := &b.Instrs[b.lastNonConst]; b.isUnreachable && last.Op == Continue {
		link, *last = last.Imm, Instr{}
	} else {
		if b.isUnreachable {
			for _, v := range b.loopVars[r.loopVarStart : r.loopVarStart+r.loopCarriedCount] {
				b.vars[v].value = b.GetUndef(b.vars[v].valueType)
			}
		}
		link = b.recordHeaderEdge(r)
	}
	b.closeScope(r)
	end := b.emitMarker(Instr{Op: EndLoop, Imm: link})
	b.Instrs[r.marker].Imm = uint64(end)
	for i := range r.loopCarriedCount {
		start := len(b.Lists)
		for at := r.continueOperandStart + i; at < len(b.continueOperands); at += r.loopCarriedCount {
			b.Lists = append(b.Lists, b.continueOperands[at])
		}
		b.Instrs[int(r.marker)+1+i].Args = [3]Value{Value(start), Value(r.continueCount)}
	}
	if r.breakCount > 0 {
		for i, v := range b.loopVars[r.loopVarStart+r.loopCarriedCount:] {
			operands := b.breakOperands[r.breakOperandStart+i:]
			value := b.findCommonOuterValue(operands, r.liveOutCount, r.marker)
			if value == None {
				value = b.emitPhi(b.vars[v].valueType, operands, r.liveOutCount)
			}
			b.WriteVar(v, value)
		}
	}
	b.isUnreachable = b.IsFoldingEnabled && r.breakCount == 0 && b.Interface.Stage == Compute // other stages must keep their outputs
	b.loopVars, b.breakOperands, b.continueOperands = b.loopVars[:r.loopVarStart], b.breakOperands[:r.breakOperandStart], b.continueOperands[:r.continueOperandStart]
}
