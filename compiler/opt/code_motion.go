package opt

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// The maximum register pressure that hoisting may add to a loop.
const (
	divergentHoistLimit = 12
	uniformHoistLimit   = 24
)

// maxSinkDistance bounds how far arithmetic sinks. Sinking a long chain would extend the live ranges of all its inputs.
// It sinks further into an arm that whole waves skip.
const maxSinkDistance, maxUniformSinkDistance = 48, 384

// codeMotion assigns each instruction a position: the unmoved instruction before which it is inserted.
type codeMotion struct {
	placements      []instrPlacement
	loops           []loopPressure
	imageReadGroups [16]imageReadGroup
	guarder         selectGuarder
}

type instrPlacement struct {
	// scopeMarker is the If, Else or Loop that opens the enclosing arm or loop body. A closing marker is inside its scope.
	scopeMarker  ir.Value
	nestingDepth int32
	// position is the instruction's position after hoisting, and latestPosition is the last one that dominates all its uses.
	position, latestPosition ir.Value
	// invariantPosition is the earliest position of a comparison in a loop. It is cheap to repeat, so it is hoisted only with a user.
	invariantPosition ir.Value
	// blockMarker is the last marker or barrier before the instruction.
	blockMarker ir.Value
	// firstMovedInstr is the head of the list of instructions moved to this position, and nextMovedInstr links that list.
	firstMovedInstr, nextMovedInstr ir.Value
	// prefetchedWordCount counts the result words of the loads that were hoisted across this instruction.
	prefetchedWordCount int32
	// isPinned marks an operand of a derivative, which must not sink to where some lanes of the quad may be inactive.
	isPinned bool
}

type loopPressure struct {
	marker                                       ir.Value
	divergentRegisterCount, uniformRegisterCount int
}

// MoveCode hoists loop invariants, issues loads early, and sinks values towards their uses: into the only arm that uses them, or
// to just before the first use if that frees a register. Last, it branches around the operands of selects that have much code.
func (o *Optimizer) MoveCode(f *ir.Func) *ir.Func {
	m := &o.codeMotion
	m.placements, m.loops = reuse.ResizeZeroed(m.placements, len(f.Instrs)), m.loops[:0]
	clear(m.imageReadGroups[:])
	o.hoistInstrs(f)
	m.sinkInstrs(f)
	order, placements := o.instrOrder[:0], m.placements
	for v := int(ir.Handle) + 1; v < len(placements); v++ {
		for moved := placements[v].firstMovedInstr; moved != ir.None; moved = placements[moved].nextMovedInstr {
			order = append(order, moved)
		}
		if placements[v].position == ir.Value(v) {
			order = append(order, ir.Value(v))
		}
	}
	o.instrOrder = order
	f = o.rebuilder.Reorder(f, o.instrOrder)
	if o.Options.Flatten && o.Features.HasScalarALU && f.MayContain(ir.Select) {
		return o.convertSelectsToIfs(f)
	}
	return f
}

func (o *Optimizer) hoistInstrs(f *ir.Func) {
	m := &o.codeMotion
	var scope, block ir.Value
	var depth int32
	analysed := false
	for v := range f.End() {
		in, p := f.At(v), &m.placements[v]
		p.scopeMarker, p.nestingDepth, p.position, p.blockMarker = scope, depth, v, block
		if in.Op.IsMarker() || in.Op == ir.Barrier {
			block = v
		}
		switch in.Op {
		case ir.Nop, ir.Const, ir.Undef:
		case ir.Loop:
			if !analysed {
				o.rebuilder.Analyze(f)
			}
			m.loops, analysed = append(m.loops, loopPressure{marker: v}), true
			fallthrough
		case ir.If:
			scope, depth = v, depth+1
		case ir.Else:
			scope = v
		case ir.EndLoop:
			m.loops = m.loops[:len(m.loops)-1]
			fallthrough
		case ir.EndIf:
			scope, depth = m.placements[in.Link()].scopeMarker, depth-1
		default:
			if len(m.loops) > 0 && (in.Type != ir.Bool || o.Features.HasScalarALU) && isSpeculatable(f, in) && (in.Op == ir.Load || in.Op == ir.Descriptor || !m.isInUniformArm(f, v)) {
				o.hoistLoopInvariant(f, v)
			}
			if in.Op == ir.Load && in.Is(ir.Divergent) && p.position == v && block > scope && isSpeculatable(f, in) {
				m.prefetchLoad(f, v)
			} else if in.Op.IsImage() && o.Features.HasScalarALU && f.Interface.Stage == ir.Compute && isPure(in) {
				m.groupImageRead(f, v)
			}
		}
	}
}

func (o *Optimizer) hoistLoopInvariant(f *ir.Func, v ir.Value) {
	m, in := &o.codeMotion, f.At(v)
	// earliest is the first position at which all operands are defined, and pressureDelta the registers that hoisting adds.
	earliest, pressureDelta := ir.None, countRegisters(in)
	for _, arg := range f.Args(v) {
		if p := &m.placements[arg]; p.invariantPosition != ir.None {
			earliest = max(earliest, p.invariantPosition)
		} else if p.position == arg {
			earliest = max(earliest, arg+1)
		} else {
			earliest = max(earliest, p.position)
		}
		if operand := f.At(arg); o.rebuilder.UseCount(arg) == 1 && operand.Is(ir.Divergent) == in.Is(ir.Divergent) {
			pressureDelta -= countRegisters(operand)
		}
	}
	if in.Type == ir.Bool && (in.Op.IsCompare() || in.Op == ir.Not) {
		m.placements[v].invariantPosition = earliest
		return
	}
	for i := len(m.loops) - 1; i >= 0 && m.loops[i].marker >= earliest; i-- {
		loop := &m.loops[i]
		live, limit := &loop.uniformRegisterCount, uniformHoistLimit
		if in.Is(ir.Divergent) {
			live, limit = &loop.divergentRegisterCount, divergentHoistLimit
		}
		if *live+pressureDelta > limit {
			return
		}
		*live += pressureDelta
		m.hoistWithOperands(f, v, loop.marker)
	}
}

// countRegisters returns the number of 32-bit registers that an instruction's result occupies.
func countRegisters(in *ir.Instr) int {
	switch in.Op {
	case ir.Nop, ir.Const, ir.Undef, ir.Extract, ir.FNeg, ir.FAbs, ir.System, ir.Barycentric:
		return 0
	case ir.Descriptor:
		return 4
	}
	return in.Components() * int(in.Type.Bits()+31) / 32
}

// findEnclosingRegion returns the If or Loop that contains position.
func (m *codeMotion) findEnclosingRegion(f *ir.Func, position ir.Value) ir.Value {
	scope := m.placements[position].scopeMarker
	if in := f.At(scope); in.Op == ir.Else {
		return f.At(in.Link()).Link()
	}
	return scope
}

// recordUse records a use of v at position.
func (m *codeMotion) recordUse(f *ir.Func, v, position ir.Value) {
	if f.At(v).Op <= ir.Phi {
		return
	}
	if other := m.placements[v].latestPosition; other != ir.None {
		for m.placements[position].scopeMarker != m.placements[other].scopeMarker {
			if m.placements[position].nestingDepth < m.placements[other].nestingDepth {
				position, other = other, position
			}
			position = m.findEnclosingRegion(f, position)
		}
		position = min(position, other)
	}
	m.placements[v].latestPosition = position
}

// recordPhiUses records the uses by the phis after join on one edge. It prevents sinking into an empty arm, into an arm that
// holds only a jump, or below a loop's final exit test.
func (m *codeMotion) recordPhiUses(f *ir.Func, marker, join ir.Value, edge int) {
	position := marker
	switch before := f.At(marker - 1); {
	case f.At(marker).Op == ir.Loop:
	case before.Op == ir.If || before.Op == ir.Else:
		position = m.findEnclosingRegion(f, marker)
	case f.At(marker).Op == ir.EndLoop && before.Op == ir.EndIf && f.At(marker-3).Op == ir.Break:
		position = before.Link()
	}
	for phi, end := f.Phis(join); phi < end; phi++ {
		m.recordUse(f, f.Args(phi)[edge], position)
	}
}

func (m *codeMotion) sinkInstrs(f *ir.Func) {
	for v := f.End() - 1; f.At(v).Op > ir.Undef; v-- {
		in, p := f.At(v), &m.placements[v]
		switch in.Op {
		case ir.Phi:
			continue
		case ir.Else:
			m.recordPhiUses(f, v, in.Link(), 0)
		case ir.EndIf:
			m.recordPhiUses(f, v, v, 1)
		case ir.Loop:
			m.recordPhiUses(f, v, v, 0)
		case ir.Continue, ir.EndLoop:
			m.recordPhiUses(f, v, in.Link(), in.Edge())
		case ir.Break:
			m.recordPhiUses(f, v, f.RegionEnd(in.Link()), in.Edge())
		}
		if p.latestPosition != ir.None && isPure(in) && (!p.isPinned || in.Op == ir.Vector) {
			p.position = m.chooseSinkPosition(f, v)
		}
		if p.position != v {
			p.nextMovedInstr, m.placements[p.position].firstMovedInstr = m.placements[p.position].firstMovedInstr, v
		}
		pinsOperands := in.Op == ir.Sample || in.Op == ir.QueryLod || in.Op == ir.Derivative || p.isPinned && in.Op == ir.Vector
		for _, arg := range f.Args(v) {
			if f.At(arg).Op > ir.Phi {
				m.recordUse(f, arg, p.position)
			}
			if pinsOperands && f.TypeOf(arg) != ir.Handle && (m.placements[arg].blockMarker != p.blockMarker || f.At(arg).Op == ir.Vector) {
				m.placements[arg].isPinned = true
			}
		}
	}
}

func (m *codeMotion) chooseSinkPosition(f *ir.Func, v ir.Value) ir.Value {
	in, current := f.At(v), m.placements[v].position
	// target is the latest position outside any inner loop, and outermost is its ancestor in the current scope.
	target := m.placements[v].latestPosition
	outermost := target
	for m.placements[outermost].nestingDepth > m.placements[current].nestingDepth {
		if outermost = m.findEnclosingRegion(f, outermost); f.At(outermost).Op == ir.Loop {
			target = outermost
		}
	}
	near := outermost-v <= maxSinkDistance && m.placements[outermost].blockMarker == m.placements[current].blockMarker
	if intoArm := target != outermost; shouldSinkToUse(f, v) || near && (intoArm || in.Type == ir.Bool) || intoArm && (in.Op == ir.Load || outermost-v < maxUniformSinkDistance && m.isInUniformArm(f, target)) {
		return target
	}
	return current
}

// shouldSinkToUse reports whether an instruction should sink as far as possible, because its result costs more registers
// than its operands.
func shouldSinkToUse(f *ir.Func, v ir.Value) bool {
	switch in := f.At(v); {
	case in.Op == ir.Load:
		return !in.Is(ir.Divergent)
	case in.Op.IsImage():
		return false
	case in.Op.Has(ir.Arithmetic):
		return in.Op.IsCompare() || in.Op == ir.Not && in.Type == ir.Bool || in.Op == ir.FNeg || in.Op == ir.FAbs
	}
	return true
}

// isInUniformArm reports whether the region around position is an If with a uniform condition, which a wave may never enter.
func (m *codeMotion) isInUniformArm(f *ir.Func, position ir.Value) bool {
	region := f.At(m.findEnclosingRegion(f, position))
	return region.Op == ir.If && !f.At(region.Args[0]).Is(ir.Divergent)
}
