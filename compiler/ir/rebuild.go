package ir

import (
	"cmp"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// Rebuilder copies the live instructions of a function through a Builder, and a pass overrides the copy of some of them.
// Every rebuild therefore includes constant folding, value numbering and dead code elimination.
type Rebuilder struct {
	Builder
	// OldFunc is the function being copied, and Liveness describes it.
	OldFunc *Func
	Liveness

	rewrite  RewriteFunc
	valueMap []Value
	// phiVars holds the variable that represents each old phi.
	phiVars       []Var
	varStack      []Var
	operands      []Value
	instrOrder    []Value
	isOrdered     []bool
	outputBuffers [2]Func
}

// RewriteFunc is called for each live instruction other than constants, phis and closing markers. It returns false to request a
// plain copy. Otherwise it has emitted a replacement and called Define. For an If or Loop, it must replace the entire region
// and the phis after it.
type RewriteFunc func(v Value) bool

// Rebuild returns a copy of old. Output is double-buffered, so the copy survives only one more call. rewrite may be nil.
func (r *Rebuilder) Rebuild(old *Func, rewrite RewriteFunc) *Func {
	r.StartRebuild(old, rewrite)
	r.CopyRange(1, old.End())
	return r.FinishRebuild()
}

// StartRebuild analyzes old and begins an empty copy, for passes that run their own analysis before CopyRange.
func (r *Rebuilder) StartRebuild(old *Func, rewrite RewriteFunc) {
	r.OldFunc, r.rewrite = old, rewrite
	r.Analyze(old)
	r.valueMap, r.phiVars = reuse.ResizeZeroed(r.valueMap, len(old.Instrs)), reuse.ResizeZeroed(r.phiVars, len(old.Instrs))
	r.varStack = r.varStack[:0]
	r.BeginFunc(r.selectOutputBuffer(old), old)
	for t := Bool; t <= Handle; t++ {
		r.valueMap[r.GetUndef(t)] = r.GetUndef(t)
	}
	for _, v := range r.constants {
		if in := &old.Instrs[v]; r.valueStates[v].isLive {
			r.valueMap[v] = r.EmitConst(in.Type, in.Imm)
		}
	}
}

// MapValue returns the new value for an old one that is live.
func (r *Rebuilder) MapValue(old Value) Value { return r.valueMap[old] }

// DefineValue maps an old value to the new value v.
func (r *Rebuilder) DefineValue(old, v Value) { r.valueMap[old] = v }

// MapInstr returns a copy of a non-variadic old instruction with its operands remapped.
func (r *Rebuilder) MapInstr(old Value) Instr { return *r.mapToScratchInstr(r.OldFunc.At(old)) }

func (r *Rebuilder) mapToScratchInstr(from *Instr) *Instr {
	in, mapped := r.reserveScratchInstr(), r.valueMap
	*in = *from
	in.Flags = from.Flags &^ Divergent
	in.Args[0], in.Args[1], in.Args[2] = mapped[from.Args[0]], mapped[from.Args[1]], mapped[from.Args[2]]
	return in
}

// RegionEnd returns the EndIf or EndLoop of an If or Loop.
func (f *Func) RegionEnd(marker Value) Value {
	end := f.Instrs[marker].Link()
	if f.Instrs[marker].Op == If {
		end = f.Instrs[end].Link()
	}
	return end
}

// CopyRange copies a range that contains only complete regions, and skips leading phis. A range can be copied repeatedly.
func (r *Rebuilder) CopyRange(from, to Value) {
	for v := from; v < to && !r.isUnreachable; v++ {
		old := r.OldFunc
		in := &old.Instrs[v]
		if in.Op <= Phi {
			continue
		}
		if r.valueStates[v].isLive {
			r.Line = old.Lines[v]
			switch {
			case r.rewrite != nil && r.rewrite(v):
			case in.Op > Continue && !in.Op.IsVariadic():
				r.valueMap[v] = r.emit(r.mapToScratchInstr(in))
				continue
			default:
				r.CopyInstr(v)
			}
		}
		if in.Op == If || in.Op == Loop {
			v = r.OldFunc.RegionEnd(v)
		}
	}
}

// CopyInstr copies an instruction or region without calling the Rewrite for it.
func (r *Rebuilder) CopyInstr(v Value) {
	in := &r.OldFunc.Instrs[v]
	switch {
	case !in.Op.IsMarker() && !in.Op.IsVariadic():
		r.valueMap[v] = r.emit(r.mapToScratchInstr(in))
	case in.Op == If:
		r.copyIf(v)
	case in.Op == Loop:
		r.copyLoop(v)
	case in.Op == Break:
		r.SetPhiOperands(r.OldFunc.RegionEnd(in.Link()), in.Edge())
		r.EmitBreak()
	case in.Op == Continue:
		r.SetPhiOperands(in.Link(), in.Edge())
		r.EmitContinue()
	default:
		r.operands = r.operands[:0]
		for _, arg := range r.OldFunc.Args(v) {
			r.operands = append(r.operands, r.MapValue(arg))
		}
		copied := *in
		copied.Flags &^= Divergent
		r.valueMap[v] = r.EmitVariadic(copied, r.operands)
	}
}

// copyIf copies an If, and replaces its condition by a constant inside each arm.
func (r *Rebuilder) copyIf(v Value) {
	in := &r.OldFunc.Instrs[v]
	elseMarker, end := in.Link(), r.OldFunc.RegionEnd(v)
	r.DeclarePhis(end)
	condition := r.MapValue(in.Args[0])
	conditionInArm := [2]Value{condition, condition}
	if r.IsFoldingEnabled && r.valueStates[in.Args[0]].useCount > 1 && r.Instrs[condition].Op > Undef {
		conditionInArm = [2]Value{r.EmitBool(true), r.EmitBool(false)}
	}
	// An arm that holds only a jump becomes the then arm, and an empty arm the else arm. Side effects keep their order.
	arms, first := [2][2]Value{{v, elseMarker}, {elseMarker, end}}, 0
	if r.IsFoldingEnabled && elseMarker+1 != end && (elseMarker == v+1 || elseMarker+2 == end && r.OldFunc.EndsInJump(end)) && r.Instrs[condition].Op > Undef {
		first = 1
		r.BeginIf(r.EmitUnary(Not, condition), in.Flags)
	} else {
		r.BeginIf(condition, in.Flags)
	}
	for _, edge := range [2]int{first, 1 - first} {
		if edge != first {
			r.BeginElse()
		}
		r.valueMap[in.Args[0]] = conditionInArm[edge]
		if edge == 0 && r.IsFoldingEnabled && r.Interface.Stage == Compute {
			r.copyThenArm(v)
		} else {
			r.CopyRange(arms[edge][0]+1, arms[edge][1])
		}
		r.SetPhiOperands(end, edge)
	}
	r.valueMap[in.Args[0]] = condition
	r.Line = r.OldFunc.Lines[end]
	r.EndIf()
	r.ResolvePhis(end)
}

// copyThenArm copies the then arm of an If. Inside it, a value that its condition equates with a constant is that constant.
func (r *Rebuilder) copyThenArm(v Value) {
	const maxConditionDepth = 3
	in := &r.OldFunc.Instrs[v]
	equality := r.OldFunc.findImpliedEquality(in.Args[0], maxConditionDepth)
	if equality == nil || r.OldFunc.EndsInJump(in.Link()) {
		r.CopyRange(v+1, in.Link())
		return
	}
	mapped := r.valueMap[equality.Args[0]]
	r.valueMap[equality.Args[0]] = r.valueMap[equality.Args[1]]
	r.CopyRange(v+1, in.Link())
	r.valueMap[equality.Args[0]] = mapped
}

// findImpliedEquality returns a comparison of a value with a constant for equality that holds wherever condition does, or nil.
func (f *Func) findImpliedEquality(condition Value, depth int) *Instr {
	switch in := &f.Instrs[condition]; {
	case in.Op == Eq && f.Instrs[in.Args[1]].Op == Const:
		return in
	case depth == 0:
	case in.Op == And:
		return cmp.Or(f.findImpliedEquality(in.Args[0], depth-1), f.findImpliedEquality(in.Args[1], depth-1))
	case in.Op == Phi:
		if first := f.FindJoinCondition(condition); first != None { // a short-circuit conjunction is false on the else edge
			if bits, isConstant := f.Constant(f.Args(condition)[1]); isConstant && bits == 0 || f.Args(condition)[1] == first {
				return f.findImpliedEquality(first, depth-1)
			}
		}
	}
	return nil
}

// FindJoinCondition returns the condition of the If whose arms phi joins, or None if it belongs to a loop.
func (f *Func) FindJoinCondition(phi Value) Value {
	const maxSearchedPhiCount = 64
	for v := phi - 1; v > phi-maxSearchedPhiCount; v-- {
		switch in := &f.Instrs[v]; in.Op {
		case EndIf:
			return f.Instrs[in.Link()].Args[0]
		case Loop, EndLoop:
			return None
		}
	}
	return None
}

func (r *Rebuilder) copyLoop(v Value) {
	r.OpenLoop(v, nil)
	r.CopyBody(v)
	r.CloseLoop(v)
}

// OpenLoop starts the copy of a loop and defines its header's phis. The loop also carries the
// extra variables, which keep their values after it.
func (r *Rebuilder) OpenLoop(v Value, extra []Var) {
	carried := r.pushPhiVars(v)
	r.varStack = append(r.varStack, extra...)
	liveOut := r.pushPhiVars(r.OldFunc.RegionEnd(v))
	r.varStack = append(r.varStack, extra...)
	r.SetPhiOperands(v, 0)
	r.BeginLoop(r.varStack[carried:liveOut], r.varStack[liveOut:], r.OldFunc.Instrs[v].Flags&^Divergent)
	r.varStack = r.varStack[:carried]
	r.ResolvePhis(v)
}

// CopyBody copies the body of a loop, and sets the back-edge operands of the header phis.
func (r *Rebuilder) CopyBody(v Value) {
	end := r.OldFunc.RegionEnd(v)
	r.CopyRange(v+1, end)
	r.SetPhiOperands(v, r.OldFunc.Instrs[end].Edge())
}

// CloseLoop ends what OpenLoop started and defines the phis after the loop.
func (r *Rebuilder) CloseLoop(v Value) {
	end := r.OldFunc.RegionEnd(v)
	r.Line = r.OldFunc.Lines[end]
	r.EndLoop()
	r.ResolvePhis(end)
	for phi, last := r.OldFunc.Phis(v); phi < last; phi++ {
		if r.valueStates[phi].isLive {
			r.ReadAndClearVar(r.phiVars[phi])
		}
	}
}

// DeclarePhis creates the variables that represent the phis after an old EndIf.
func (r *Rebuilder) DeclarePhis(marker Value) {
	base := r.pushPhiVars(marker)
	r.varStack = r.varStack[:base]
}

// pushPhiVars pushes a variable for each live phi after a marker, and returns the index of the first in varStack.
func (r *Rebuilder) pushPhiVars(marker Value) int {
	base := len(r.varStack)
	for phi, end := r.OldFunc.Phis(marker); phi < end; phi++ {
		if r.valueStates[phi].isLive {
			r.phiVars[phi] = r.NewVar(r.OldFunc.Instrs[phi].Type)
			r.varStack = append(r.varStack, r.phiVars[phi])
		}
	}
	return base
}

// SetPhiOperands assigns the operands of one edge to the variables of the phis after an old marker.
func (r *Rebuilder) SetPhiOperands(marker Value, edge int) {
	if r.isUnreachable {
		return
	}
	for phi, end := r.OldFunc.Phis(marker); phi < end; phi++ {
		if r.valueStates[phi].isLive {
			r.WriteVar(r.phiVars[phi], r.MapValue(r.OldFunc.Args(phi)[edge]))
		}
	}
}

// ResolvePhis maps each phi after an old marker to the current value of its variable.
func (r *Rebuilder) ResolvePhis(marker Value) {
	for phi, end := r.OldFunc.Phis(marker); phi < end; phi++ {
		if r.valueStates[phi].isLive {
			r.valueMap[phi] = r.ReadAndClearVar(r.phiVars[phi])
		}
	}
}
