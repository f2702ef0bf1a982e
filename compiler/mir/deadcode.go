package mir

import "github.com/shaderbench/shaderbench/internal/reuse"

// deadCodeEliminator removes the instructions that no side effect depends on, including cycles of phis. It also
// fills in the Size of every operand, and sets hasTiedUse.
type deadCodeEliminator struct {
	values     []deadCodeValue
	isLive     []bool // by instruction
	sweepIndex int32  // the position of the backward sweep
	worklist   []int32
	deadCount  int
}

type deadCodeValue struct {
	defIndex int32 // zero until the sweep has passed the definition
	isUsed   bool
}

func (d *deadCodeEliminator) run(f *Func) {
	if d.markLiveInstrs(f); d.deadCount > 0 {
		d.removeDeadInstrs(f)
	}
}

// markLiveInstrs sweeps backward, so it reaches a definition after all its uses except those of loop phis.
func (d *deadCodeEliminator) markLiveInstrs(f *Func) {
	d.values, d.isLive, d.deadCount = reuse.ResizeZeroed(d.values, len(f.Values)), reuse.ResizeZeroed(d.isLive, len(f.Instrs)), 0
	instrs, classes, transientState := f.Instrs, f.Values, f.Target.TransientState
	values, isLive := d.values[:len(classes)], d.isLive[:len(instrs)]
	for at := len(instrs) - 1; at >= 0; at-- {
		in := &instrs[at]
		if in.Op == OpNop {
			d.deadCount++
			continue
		}
		var flags OperandFlags
		isNeeded := isLive[at] || in.Flags&(SideEffect|pinnedFlags) != 0 || in.WrittenStates&^transientState != 0
		operands := f.getOperands(in)
		for i := range operands {
			o := &operands[i]
			if flags |= o.Flags; !o.IsValue() {
				isNeeded = isNeeded || o.Kind == KindFixed && i < int(in.DefCount) && in.WrittenStates == 0
				if (in.Op < FirstTargetOp || o.Flags&Tied != 0) && o.Size == 0 {
					o.Size = f.computeCopiedConstantSize(in, o)
				}
				continue
			}
			v := &values[o.Value]
			if o.Size == 0 {
				o.Size = classes[o.Value].Size - o.Offset
			}
			if i < int(in.DefCount) {
				v.defIndex, isNeeded = int32(at), isNeeded || v.isUsed
			} else if isNeeded && in.Op != OpPhi {
				v.isUsed = true
			}
		}
		if flags&(Tied|PreferTied) != 0 {
			in.Flags |= hasTiedUse
		}
		switch isLive[at] = isNeeded || flags&ReadWrite != 0; {
		case !isLive[at]:
			d.deadCount++
		case !isNeeded || in.Op == OpPhi || in.ReadStates&transientState != 0:
			d.propagateWithWorklist(f, int32(at))
		}
	}
}

// propagateWithWorklist marks the dependencies of instruction i. Those of a loop phi include instructions that the
// backward sweep has already visited.
func (d *deadCodeEliminator) propagateWithWorklist(f *Func, i int32) {
	for d.sweepIndex = i; ; i, d.worklist = d.worklist[len(d.worklist)-1], d.worklist[:len(d.worklist)-1] {
		in := &f.Instrs[i]
		for _, o := range f.Uses(in) {
			v := &d.values[o.getValueOrZero()]
			if v.isUsed = true; v.defIndex > d.sweepIndex {
				d.markLive(v.defIndex)
			}
		}
		if state := in.ReadStates & f.Target.TransientState; state != 0 {
			d.markWriters(f, i, state)
		}
		if len(d.worklist) == 0 {
			return
		}
	}
}

func (d *deadCodeEliminator) removeDeadInstrs(f *Func) {
	instrs, isLive, n := f.Instrs, d.isLive, int32(0)
	for b := range f.Blocks {
		block := &f.Blocks[b]
		start := n
		for i := block.StartIndex; i < block.EndIndex; i++ {
			if isLive[i] {
				instrs[n] = instrs[i]
				n++
			}
		}
		block.StartIndex, block.EndIndex = start, n
	}
	f.Instrs = instrs[:n]
}

// computeCopiedConstantSize returns the default size of use o, which is not a value, if in copies it.
func (f *Func) computeCopiedConstantSize(in *Instr, o *Operand) uint8 {
	switch {
	case in.Op == OpCollect && in.UseCount > 1:
		return uint8(f.countUnitsPerRegister(f.Values[f.getResultValue(in)].Class))
	case in.Op == OpCollect || in.Op == OpPhi || o.Flags&Tied != 0:
		return f.Operands[in.FirstOperandIndex].Size
	}
	return 0
}

func (d *deadCodeEliminator) markLive(i int32) {
	if i > d.sweepIndex && !d.isLive[i] {
		d.worklist, d.deadCount = append(d.worklist, i), d.deadCount-1
	}
	d.isLive[i] = true
}

// markWriters marks as live the writers of the transient state that instruction i reads.
func (d *deadCodeEliminator) markWriters(f *Func, i int32, state ImplicitState) {
	for i--; i >= 0 && state != 0; i-- {
		in := &f.Instrs[i]
		if in.Op != OpNop && in.WrittenStates&state != 0 {
			d.markLive(i)
			state &^= in.WrittenStates
		} else if d.isLive[i] {
			state &^= in.ReadStates // that reader finds the same writer
		}
	}
}
