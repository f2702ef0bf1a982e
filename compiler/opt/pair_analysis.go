package opt

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// maxPairDistance is the maximum distance between two operations that are paired.
const maxPairDistance = 12

// maxPhiPairCount bounds the compile time. No target has registers for more pairs.
const maxPhiPairCount = 256

// halfPairer finds pairs of 16-bit operations that one packed instruction can compute, as in superword-level
// parallelism. Pairs that feed each other form a group, which is packed if that saves instructions.
type halfPairer struct {
	function     *ir.Func
	values       []halfValue
	phiPairCount int
	// isPackable selects either float or integer operations.
	isPackable func(in *ir.Instr) bool
}

type halfValue struct {
	// pairedValue is the other value of the pair, and isHigh tells them apart.
	pairedValue ir.Value
	isHigh      bool
	// packedWith is the value with which an operand that is not in a pair shares a word.
	packedWith ir.Value
	// loopMarker is set in a phi of a loop header.
	loopMarker ir.Value
	// parent links the low value of a pair to its group, whose root holds the savedInstrCount.
	parent          ir.Value
	savedInstrCount int32
}

func (h *halfValue) hasPartner() bool { return h.pairedValue|h.packedWith != ir.None }

func isPackableFloat(in *ir.Instr) bool {
	switch in.Op {
	case ir.FAdd, ir.FMul, ir.FFma, ir.FMin, ir.FMax, ir.FSat, ir.Select:
		return in.Type == ir.B16
	}
	return false
}

// analyze reports whether any group is profitable.
func (p *halfPairer) analyze(r *ir.Rebuilder, isPackable func(in *ir.Instr) bool) (isProfitable bool) {
	f := r.OldFunc
	p.isPackable = isPackable
	p.function, p.values, p.phiPairCount = f, reuse.ResizeZeroed(p.values, len(f.Instrs)), 0
	loops := []ir.Value{ir.None}
	for v := range f.End() {
		switch in := f.At(v); {
		case in.Op == ir.Loop:
			loops = append(loops, v)
			for phi, end := f.Phis(v); phi < end && !f.EndsInJump(in.Link()); phi++ {
				if len(f.Args(phi)) == 2 {
					p.values[phi].loopMarker = v
				}
			}
		case in.Op == ir.EndLoop:
			loops = loops[:len(loops)-1]
			for phi, end := f.Phis(in.Link()); phi < end; phi++ {
				if high := p.values[phi].pairedValue; high != ir.None && !p.values[phi].isHigh {
					p.addOperands(phi, f.Args(phi)[1], f.Args(high)[1], in.Link())
				}
			}
		case in.Op == ir.Pack && p.isPair(in.Args[0], in.Args[1]):
			p.findGroup(in.Args[0]).savedInstrCount++
		case p.isPackable(in) && r.IsLive(v) && p.values[v].pairedValue == ir.None:
			if w := p.findPairedValue(r, v); w != ir.None {
				p.addOperationPair(v, w, loops[len(loops)-1])
			}
		}
	}
	for v := range f.End() {
		isProfitable = isProfitable || p.isPacked(v)
	}
	return isProfitable
}

// findPairedValue returns the next operation like v whose operands are available at v. One operand may be paired
// otherwise, as after a swizzle, if another is paired alike.
func (p *halfPairer) findPairedValue(r *ir.Rebuilder, v ir.Value) ir.Value {
	f, in := p.function, p.function.At(v)
	for w := v + 1; w < min(v+maxPairDistance, f.End()) && !changesActiveLanes(f.At(w).Op); w++ {
		other := f.At(w)
		matches := other.Op == in.Op && other.Type == ir.B16 && r.IsLive(w) && p.values[w].pairedValue == ir.None && haveSameControl(in, other)
		pairedCount, mismatchCount := 0, 0
		for i := 0; matches && i < in.Op.Arity(); i++ {
			switch x, y := p.getOperandPair(v, w, i); {
			case p.values[x].pairedValue == y: // y is emitted together with x
				pairedCount++
			case y >= v && f.At(y).Op != ir.Const:
				matches = false
			case x != y && p.values[x].packedWith != y && p.values[x].hasPartner() || x != y && p.values[y].packedWith != x && p.values[y].hasPartner():
				mismatchCount++
			}
		}
		if matches && mismatchCount <= min(pairedCount, 1) {
			return w
		}
	}
	return ir.None
}

func changesActiveLanes(op ir.Op) bool { return op.IsMarker() || op == ir.Kill || op == ir.Demote }

// haveSameControl reports whether two operations agree in what a pair must share: a condition, or the lane to read.
func haveSameControl(a, b *ir.Instr) bool {
	if a.Op == ir.Select {
		return a.Args[0] == b.Args[0]
	}
	return !a.Op.Has(ir.Convergent) || a.Imm == b.Imm && a.Args[1] == b.Args[1]
}

// getOperandPair returns operand i of v and the corresponding operand of w. Packed arithmetic absorbs their negations.
func (p *halfPairer) getOperandPair(v, w ir.Value, i int) (x, y ir.Value) {
	a, b := p.function.At(v), p.function.At(w)
	switch {
	case a.Op == ir.Select:
		return a.Args[i], b.Args[i]
	case isShift(a.Op) && i == 1:
		return stripExtension(p.function, a.Args[i]), stripExtension(p.function, b.Args[i])
	case !a.Op.Has(ir.Float):
		return a.Args[i], b.Args[p.matchOperandIndex(v, w, i)]
	}
	return stripNegation(p.function, a.Args[i]), stripNegation(p.function, b.Args[p.matchOperandIndex(v, w, i)])
}

// matchOperandIndex returns the index in w of the operand that corresponds to operand i of v.
func (p *halfPairer) matchOperandIndex(v, w ir.Value, i int) int {
	f := p.function
	isCrossed := func(k int) bool {
		return p.areInSameRegister(stripNegation(f, f.At(v).Args[k]), stripNegation(f, f.At(w).Args[1-k]))
	}
	if i < 2 && f.At(v).Op.Has(ir.Commutative) && (isCrossed(0) || isCrossed(1)) {
		return 1 - i
	}
	return i
}

func stripNegation(f *ir.Func, v ir.Value) ir.Value {
	if in := f.At(v); in.Op == ir.FNeg {
		return in.Args[0]
	}
	return v
}

// areInSameRegister reports whether two operands need no instruction to pack them.
func (p *halfPairer) areInSameRegister(x, y ir.Value) bool {
	a, b := p.function.At(x), p.function.At(y)
	return x == y || p.values[x].pairedValue == y || a.Op == ir.Const && b.Op == ir.Const || areHalvesOfOneWord(a, b) || areHalvesOfOneWord(b, a) ||
		areLoadsOfOneWord(a, b)
}

func areHalvesOfOneWord(low, high *ir.Instr) bool {
	return low.Op == ir.UConvert && high.Op == ir.High && low.Args[0] == high.Args[0]
}

func (p *halfPairer) isPair(low, high ir.Value) bool {
	return p.values[low].pairedValue == high && p.values[high].isHigh
}

func (p *halfPairer) addPair(low, high ir.Value) {
	p.values[low].pairedValue, p.values[high].pairedValue, p.values[high].isHigh = high, low, true
}

func (p *halfPairer) addOperationPair(v, w, loop ir.Value) {
	p.addPair(v, w)
	p.values[v].savedInstrCount = countSavedInstrs(p.function.At(v).Op)
	for i := range p.function.At(v).Op.Arity() {
		x, y := p.getOperandPair(v, w, i)
		p.addOperands(v, x, y, loop)
	}
}

// addOperands joins the group of user with that of its operands x and y, or charges it for packing them.
func (p *halfPairer) addOperands(user, x, y, loop ir.Value) {
	a, b := &p.values[x], &p.values[y]
	if x != y && a.pairedValue|b.pairedValue == ir.None && !p.areInSameRegister(x, y) {
		if a.loopMarker != ir.None && a.loopMarker == b.loopMarker && p.phiPairCount < maxPhiPairCount {
			p.phiPairCount++
			p.addPair(x, y)
		} else if a.packedWith != y {
			if isInvariant := max(x, y) < loop; !isInvariant && p.function.At(y).Op != ir.FConvert { // a conversion can write a high half
				p.findGroup(user).savedInstrCount--
			}
			if p.function.At(x).Op != ir.Const && p.function.At(y).Op != ir.Const {
				a.packedWith, b.packedWith = y, x
			}
		}
	}
	if a.pairedValue == y {
		if root, other := p.findRoot(user), p.findRoot(x); root != other {
			p.values[root].parent = other
			p.values[other].savedInstrCount += p.values[root].savedInstrCount
		}
	} else if a.pairedValue|b.pairedValue != ir.None && x != y {
		p.findGroup(user).savedInstrCount--
	}
}

func (p *halfPairer) findRoot(v ir.Value) ir.Value {
	if p.values[v].isHigh {
		v = p.values[v].pairedValue
	}
	for parent := p.values[v].parent; parent != ir.None; v, parent = parent, p.values[parent].parent {
		if grandparent := p.values[parent].parent; grandparent != ir.None {
			p.values[v].parent = grandparent
		}
	}
	return v
}

func (p *halfPairer) findGroup(v ir.Value) *halfValue { return &p.values[p.findRoot(v)] }

// isPacked reports whether v is in a pair of a profitable group.
func (p *halfPairer) isPacked(v ir.Value) bool {
	return p.values[v].pairedValue != ir.None && p.findGroup(v).savedInstrCount > 0
}
