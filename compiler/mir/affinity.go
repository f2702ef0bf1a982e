package mir

// affinitySets is a union-find structure of the values that need no copy if their registers are at fixed offsets
// from each other: a phi and its operands, a tuple and its parts, a tied pair. A set is only a coalescing hint.
// Its members may interfere, and then they get different registers.
type affinitySets []affinitySet

type affinitySet struct {
	parent          Value // zero at a root
	unassignedCount int32 // at a root: members still without a register
	offset          uint8 // within the parent
	isTuplePart     bool  // this value is already part of a collected tuple

	// The rest is valid at a root.
	size, alignment    uint8
	isLiveAcrossBlocks bool // some member is live on an edge
	minRegister        Reg
	registerHints      [2]Reg // the set's preferred base register, and a second choice for members that interfere
}

// build merges the sets, each of which starts with one value. It also reports whether some block changes the mask in its body.
func (w affinitySets) build(f *Func) (hasMaskChange bool) {
	instrs, maskState := f.Instrs, f.Target.ExecMaskState
	for i := range instrs {
		in := &instrs[i]
		if in.WrittenStates&maskState != 0 && f.changesMaskInBody(in) {
			hasMaskChange = true
		}
		switch {
		case in.Op > OpSplit && in.Flags&hasTiedUse == 0:
		case in.Op == OpCollect:
			w.unionTupleParts(f, in)
		case in.Op == OpSplit:
			tuple, at := f.Uses(in)[0], 0
			for _, o := range f.Defs(in) {
				if o.IsValue() {
					w.union(f, tuple, o.Value, at)
				}
				at += int(o.Size)
			}
		case in.DefCount > 0 && f.Operands[in.FirstOperandIndex].IsValue():
			uses := f.Uses(in)
			for j := range uses {
				if o := &uses[j]; (o.Flags&(Tied|PreferTied) != 0 || in.Op == OpPhi) && o.Flags&Kill != 0 {
					w.union(f, *o, f.getResultValue(in), 0)
				}
			}
		}
	}
	return hasMaskChange
}

// unionTupleParts merges a tuple's set with those of its parts. A part that stays live can share its register with
// only one tuple.
func (w affinitySets) unionTupleParts(f *Func, in *Instr) {
	tuple, at := f.getResultValue(in), 0
	uses := f.Uses(in)
	for i, o := range uses {
		if o.IsValue() && !w[o.Value].isTuplePart && (o.Flags&Kill != 0 || len(uses) > 1) {
			w[o.Value].isTuplePart = w.union(f, o, tuple, -at) && len(uses) > 1
		}
		at += f.countCopiedUnits(f.Values[tuple].Class, &uses[i])
	}
}

// union records the hint that v begins distance units after o. One set must fit within the other, so that no set
// grows beyond its largest value.
func (w affinitySets) union(f *Func, o Operand, v Value, distance int) bool {
	if !o.IsValue() || !f.Values[o.Value].isCompatible(f.Values[v].Class) {
		return false
	}
	outer, outerAt := w.findRoot(o.Value)
	inner, innerAt := w.findRoot(v)
	at := outerAt + int(o.Offset) + distance - innerAt
	if w[inner].size > w[outer].size {
		outer, inner, at = inner, outer, -at
	}
	a, b := &w[outer], &w[inner]
	if outer == inner || at < 0 || at+int(b.size) > int(a.size) || at&int(b.alignment-1) != 0 {
		return false
	}
	b.parent, b.offset = outer, uint8(at)
	a.unassignedCount, a.isLiveAcrossBlocks = a.unassignedCount+b.unassignedCount, a.isLiveAcrossBlocks || b.isLiveAcrossBlocks
	a.alignment, a.minRegister = max(a.alignment, b.alignment), max(a.minRegister, b.minRegister)
	return true
}

// findRoot returns the root of v's set and v's offset in it.
func (w affinitySets) findRoot(v Value) (Value, int) {
	at := 0
	for set := &w[v]; set.parent != 0; set = &w[v] {
		if up := &w[set.parent]; up.parent != 0 {
			set.parent, set.offset = up.parent, set.offset+up.offset
		}
		at += int(set.offset)
		v = set.parent
	}
	return v, at
}
