package mir

// parallelCopy holds copies that take effect at once, each of one register.
// They are emitted so that none overwrites the source of a later one, and the
// cycles that remain become swaps:
//
//	a, b, c = b, a, a    =>    move c, a; swap a, b
type parallelCopy struct {
	moves      []registerMove
	readyMoves []int32
	nodes      [fileAndSpillAreaCount][]copyNode // all zero between uses
}

type registerMove struct {
	destination, source Operand
	isEmitted           bool
}

// copyNode is a register that takes part in a parallel copy.
type copyNode struct {
	readerCount     int32
	writerMoveIndex int32 // one more than an index into moves
}

// addCopy queues a copy of operand from to the units of v that begin at register at.
func (l *copyLowerer) addCopy(v Value, at Reg, from Operand) {
	if from.IsValue() {
		from = l.resolveOperand(from)
	}
	if from.Kind != KindUndef {
		l.addMoves(v, at, from)
	}
}

// addMoves is addCopy for an operand that has its register.
func (l *copyLowerer) addMoves(v Value, at Reg, from Operand) {
	f := l.function
	class := f.Values[v].Class
	to := newPhysicalOperand(v, at, uint8(f.countUnitsPerRegister(class)))
	end := int(to.Reg) + f.countCopiedUnits(class, &from)
	stride := Reg(0)
	if from.IsValue() {
		source := f.Values[from.Value].Class
		from = newPhysicalOperand(from.Value, from.Reg, uint8(f.countUnitsPerRegister(source)))
		if source.isCompatible(class) && from.Reg == to.Reg {
			return
		}
		stride = Reg(from.Size)
	} else {
		// The target defines the meaning of a constant in a whole-wave move of several units.
		for class.Flags&WholeWave != 0 && int(to.Size) < f.Target.Files[class.File].MaxMoveUnits && (Reg(from.Size)|to.Reg)&Reg(to.Size) == 0 {
			to.Size *= 2
		}
		from.Size, from.Flags = to.Size, 0
	}
	for ; int(to.Reg) < end; to.Reg, from.Reg = to.Reg+Reg(to.Size), from.Reg+stride {
		l.copies.moves = append(l.copies.moves, registerMove{destination: to, source: from})
	}
}

func (l *copyLowerer) lookupCopyNode(o Operand) *copyNode {
	addresses := &l.copies.nodes[l.function.Values[o.Value].File]
	if missing := int(o.Reg) + 1 - len(*addresses); missing > 0 {
		*addresses = append(*addresses, make([]copyNode, missing)...)
	}
	return &(*addresses)[o.Reg]
}

// emitParallelCopy emits the copies added so far.
func (l *copyLowerer) emitParallelCopy() {
	p := &l.copies
	if len(p.moves) == 0 {
		return
	}
	start := len(l.outputInstrs)
	for i, m := range p.moves {
		if m.source.IsValue() {
			l.lookupCopyNode(m.source).readerCount++
			l.lookupCopyNode(m.destination).writerMoveIndex = int32(i + 1)
		}
	}
	p.readyMoves = p.readyMoves[:0]
	for i, m := range p.moves {
		if m.source.IsValue() && l.lookupCopyNode(m.destination).readerCount == 0 {
			p.readyMoves = append(p.readyMoves, int32(i))
		}
	}
	for next := 0; next < len(p.readyMoves); next++ {
		m := &p.moves[p.readyMoves[next]]
		m.isEmitted = true
		l.emitMove(m.destination, m.source)
		l.mergeAdjacentMoves(start)
		source := l.lookupCopyNode(m.source)
		if source.readerCount--; source.readerCount == 0 && source.writerMoveIndex != 0 {
			p.readyMoves = append(p.readyMoves, source.writerMoveIndex-1)
		}
	}
	for i := range p.moves {
		if m := &p.moves[i]; !m.isEmitted && m.source.IsValue() {
			l.emitCycle(m)
		}
	}
	for _, m := range p.moves {
		if m.source.IsValue() {
			*l.lookupCopyNode(m.source), *l.lookupCopyNode(m.destination) = copyNode{}, copyNode{}
		} else {
			l.emitMove(m.destination, m.source)
		}
	}
	p.moves = p.moves[:0]
}

// emitCycle emits the cycle that m is part of.
func (l *copyLowerer) emitCycle(m *registerMove) {
	for m.isEmitted = true; ; m.isEmitted = true {
		next := &l.copies.moves[l.lookupCopyNode(m.source).writerMoveIndex-1]
		if next.isEmitted {
			return
		}
		l.emitSwap(m.destination, m.source)
		m = next
	}
}

func (l *copyLowerer) emitSwap(a, b Operand) {
	file := l.function.Values[a.Value].File
	if file < MaxFileCount {
		l.emit(OpSwap, 2, a, b)
		return
	}
	available := a
	available.Reg = l.slotCopyTemps[file-MaxFileCount].tempSlot
	if class := l.function.Values[a.Value].Class; class.Flags&WholeWave != 0 {
		available.Reg += Reg(l.function.Target.Files[file-MaxFileCount].LaneUnitCount)
	}
	l.emitMove(available, a)
	l.emitMove(a, b)
	l.emitMove(b, available)
}

func (l *copyLowerer) emitMove(to, from Operand) {
	f := l.function
	switch class := f.Values[to.Value].Class; {
	case class.File >= MaxFileCount:
		class.File, class.Size = class.File-MaxFileCount, to.Size
		temp := newPhysicalOperand(f.NewValue(class), l.slotCopyTemps[class.File].reg, to.Size)
		l.emitSpillOrReload(OpReload, temp, from.Reg)
		l.emitSpillOrReload(OpSpill, temp, to.Reg)
	case from.IsValue() && f.Values[from.Value].File >= MaxFileCount:
		l.emitSpillOrReload(OpReload, to, from.Reg)
	default:
		l.emit(OpMove, 1, to, from)
	}
}

// mergeAdjacentMoves merges the last moves, none before start, while they are the halves of a wider one.
func (l *copyLowerer) mergeAdjacentMoves(start int) {
	f := l.function
	for n := len(l.outputInstrs); n-2 >= start && l.outputInstrs[n-1].Op == OpMove && l.outputInstrs[n-2].Op == OpMove; n-- {
		low, high := f.Operands[l.outputInstrs[n-2].FirstOperandIndex:][:2], f.Operands[l.outputInstrs[n-1].FirstOperandIndex:][:2]
		class, size := f.Values[low[0].Value].Class, low[0].Size
		if class.Flags&WholeWave == 0 || 2*int(size) > f.Target.Files[class.File].MaxMoveUnits {
			return
		}
		for i := range low {
			if !class.isCompatible(f.Values[low[i].Value].Class) || !class.isCompatible(f.Values[high[i].Value].Class) ||
				high[i].Size != size || high[i].Reg != low[i].Reg+Reg(size) || low[i].Reg%Reg(2*size) != 0 {
				return
			}
		}
		low[0].Size, low[1].Size = 2*size, 2*size
		l.outputInstrs = l.outputInstrs[:n-1]
	}
}
