package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

const (
	// The cost of the selects and of their operands' own instructions from which they become an If.
	minUniformGuardCost, minDivergentGuardCost = 7, 9
	guardedImageReadCost                       = 8
	// delayedReadCost is subtracted if a later read in the block could no longer be scheduled before the selects.
	delayedReadCost = 16
)

// maxOpenGuardCount bounds the groups that a select may join.
const maxOpenGuardCount = 4

// selectGuard is a group of selects on one condition, which may become the phis of an If.
type selectGuard struct {
	condition ir.Value
	// position is the last select.
	position ir.Value
	// firstMembers are the heads of three lists: the instructions that only the first operands need, those that only the
	// second operands need, and the selects.
	firstMembers [3]ir.Value
	cost         int
}

const selectListIndex = 2

// guardMember describes an instruction.
type guardMember struct {
	// owner is 1 + 3*index + list of the guard whose list has the instruction, or has the users seen so far. It is -1 if none can.
	owner      int32
	firstUser  ir.Value
	nextMember ir.Value
}

type selectGuarder struct {
	guards  []selectGuard
	members []guardMember
}

// convertSelectsToIfs is the reverse of if-conversion. Selects become the phis of an If if much code serves only one of their operands:
//
//	t = f(x); y = select(c, t, x)  =>  if c { t = f(x) }; y = phi(t, x)
func (o *Optimizer) convertSelectsToIfs(f *ir.Func) *ir.Func {
	g := &o.codeMotion.guarder
	g.collectGuards(f)
	isProfitable := func(guard selectGuard) bool {
		if f.At(guard.condition).Is(ir.Divergent) {
			return guard.cost >= minDivergentGuardCost
		}
		return guard.cost >= minUniformGuardCost
	}
	if !slices.ContainsFunc(g.guards, isProfitable) {
		return f
	}
	order := o.instrOrder[:0]
	for v := ir.Value(ir.Handle) + 1; int(v) < len(g.members); v++ {
		if owner := g.members[v].owner; owner <= 0 || !isProfitable(g.guards[(owner-1)/3]) {
			order = append(order, v)
		} else if guard := &g.guards[(owner-1)/3]; v == guard.position {
			order = g.appendIf(order, f, guard)
		}
	}
	o.instrOrder = order
	return o.rebuilder.Reorder(f, order)
}

// collectGuards walks f backwards, and gives each instruction the owner that all of its users have.
func (g *selectGuarder) collectGuards(f *ir.Func) {
	g.guards, g.members = g.guards[:0], reuse.ResizeZeroed(g.members, len(f.Instrs))
	firstOpenGuard := 0 // the earlier ones are in other blocks
	initialCost := 0
	for v := f.End() - 1; v > ir.Value(ir.Handle); v-- {
		in, m := f.At(v), &g.members[v]
		if in.Op.Has(ir.Effect) {
			if firstOpenGuard, initialCost = len(g.guards), 0; in.Op == ir.EndLoop {
				g.excludeBackEdgeValues(f, in.Link())
			}
		}
		if m.owner <= 0 || int(m.owner-1)/3 < firstOpenGuard || !canGuard(f, in, &g.guards[(m.owner-1)/3]) {
			m.owner = -1
		}
		if m.owner < 0 && in.Is(ir.Divergent) && (in.Op.IsImage() || in.Op == ir.Load) {
			initialCost = -delayedReadCost
		}
		isSelect := m.owner < 0 && in.Op == ir.Select && in.Type != ir.Bool && !in.Is(ir.PreferFlat)
		if isSelect {
			m.owner = 1 + 3*int32(g.findOrAddGuard(in.Args[0], v, max(firstOpenGuard, len(g.guards)-maxOpenGuardCount), initialCost)) + selectListIndex
		}
		if m.owner > 0 {
			guard := &g.guards[(m.owner-1)/3]
			m.nextMember, guard.firstMembers[(m.owner-1)%3] = guard.firstMembers[(m.owner-1)%3], v
			if isSelect {
				guard.cost++
			} else if in.Op.IsImage() {
				guard.cost += guardedImageReadCost
			} else if in.Is(ir.Divergent) && (in.Type != ir.Bool || in.Op.IsCompare()) || in.Op.Has(ir.Float) {
				guard.cost += estimateCost(in)
			}
		}
		for i, arg := range f.Args(v) {
			if arg > v {
				continue // on a back edge
			}
			owner, operand := m.owner, &g.members[arg]
			if isSelect {
				owner = [...]int32{-1, owner - 2, owner - 1}[i]
			}
			if operand.firstUser = v; operand.owner == 0 || operand.owner == owner {
				operand.owner = owner
			} else {
				operand.owner = -1
			}
		}
	}
}

// excludeBackEdgeValues keeps the operands of a loop's header phis out of arms, since the walk reaches those users too late.
func (g *selectGuarder) excludeBackEdgeValues(f *ir.Func, loop ir.Value) {
	for phi, end := f.Phis(loop); phi < end; phi++ {
		for _, arg := range f.Args(phi) {
			g.members[arg].owner = -1
		}
	}
}

// canGuard reports whether an instruction may move into an arm. A load stays, so that the branch does not add to its latency.
func canGuard(f *ir.Func, in *ir.Instr, guard *selectGuard) bool {
	if in.Op.IsImage() && !in.Op.Has(ir.Effect|ir.ReadsMemory) || in.Op == ir.Derivative {
		return !f.At(guard.condition).Is(ir.Divergent)
	}
	return isPure(in) && in.Op != ir.Load && in.Op != ir.Descriptor
}

// findOrAddGuard returns the index of a guard, from first on, to whose position the select v can sink.
func (g *selectGuarder) findOrAddGuard(condition, v ir.Value, first, initialCost int) int {
	for i := len(g.guards) - 1; i >= first; i-- {
		if guard := &g.guards[i]; guard.condition == condition && guard.position < g.members[v].firstUser {
			return i
		}
	}
	g.guards = append(g.guards, selectGuard{condition: condition, position: v, cost: initialCost})
	return len(g.guards) - 1
}

// appendIf appends the If of guard to order, and turns its selects into phis.
func (g *selectGuarder) appendIf(order []ir.Value, f *ir.Func, guard *selectGuard) []ir.Value {
	line, condition, divergence, first := f.Lines[guard.position], guard.condition, f.At(guard.condition).Flags&ir.Divergent, 0
	if guard.firstMembers[0] == ir.None { // only an else arm can be empty
		condition, first = f.Append(ir.Instr{Op: ir.Not, Type: ir.Bool, Flags: divergence, Args: [3]ir.Value{condition}}, line), 1
		order = append(order, condition)
	}
	start := f.End()
	markers := [...]ir.Instr{
		{Op: ir.If, Flags: divergence, Args: [3]ir.Value{condition}, Imm: uint64(start + 1)}, {Op: ir.Else, Imm: uint64(start + 2)}, {Op: ir.EndIf, Imm: uint64(start)},
	}
	for i, list := range [...]int{first, 1 - first, selectListIndex} {
		order = append(order, f.Append(markers[i], line))
		for v := guard.firstMembers[list]; v != ir.None; v = g.members[v].nextMember {
			if order = append(order, v); list == selectListIndex {
				in := *f.At(v)
				f.Lists = append(f.Lists, in.Args[1+first], in.Args[2-first])
				f.Replace(v, ir.Instr{Op: ir.Phi, Type: in.Type, Flags: in.Flags & ir.Divergent, Args: [3]ir.Value{ir.Value(len(f.Lists) - 2), 2}})
			}
		}
	}
	return order
}
