package mir

import (
	"cmp"
	"math"
	"slices"
)

// insertionQueue batches instructions to insert into a Func.
type insertionQueue struct {
	pendingInsertions []pendingInsertion
	outputInstrs      []Instr
}

type pendingInsertion struct {
	block          BlockID
	insertIndex    int32 // an index into Func.Instrs, or the block's End
	sequenceNumber int32
	instr          Instr
}

// add queues an instruction. Instructions with the same insertion index keep their order, except that spills go first,
// since they free the registers for the others.
func (s *insertionQueue) add(f *Func, b BlockID, before int32, op Op, defs int, operands ...Operand) *Instr {
	s.pendingInsertions = append(s.pendingInsertions, pendingInsertion{block: b, insertIndex: before, sequenceNumber: int32(len(s.pendingInsertions))})
	pending := &s.pendingInsertions[len(s.pendingInsertions)-1]
	if op == OpSpill {
		pending.sequenceNumber += math.MinInt32
	}
	in := &pending.instr
	for i, o := range operands {
		if o.IsValue() && o.Size == 0 {
			operands[i].Size = f.Values[o.Value].Size
		}
	}
	f.initInstr(in, op, defs, operands...)
	if block := f.Blocks[b]; block.StartIndex < block.EndIndex {
		in.Line = f.Instrs[min(before, block.EndIndex-1)].Line
	}
	return in
}

func (s *insertionQueue) apply(f *Func) {
	slices.SortFunc(s.pendingInsertions, func(a, b pendingInsertion) int {
		return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.insertIndex, b.insertIndex), cmp.Compare(a.sequenceNumber, b.sequenceNumber))
	})
	out, rest := s.outputInstrs[:0], s.pendingInsertions
	for b := range f.Blocks {
		block := &f.Blocks[b]
		start, copied := int32(len(out)), block.StartIndex
		for ; len(rest) > 0 && int(rest[0].block) == b; rest = rest[1:] {
			out = append(append(out, f.Instrs[copied:rest[0].insertIndex]...), rest[0].instr)
			copied = rest[0].insertIndex
		}
		out = append(out, f.Instrs[copied:block.EndIndex]...)
		block.StartIndex, block.EndIndex = start, int32(len(out))
	}
	f.Instrs, s.outputInstrs, s.pendingInsertions = out, f.Instrs, s.pendingInsertions[:0]
}

// findPhiCopyPoint returns the index in block b at which the phi copies of graph are inserted.
func (f *Func) findPhiCopyPoint(b BlockID, graph CFGMask) int32 {
	after := Branch
	if graph == LogicalCFG {
		after |= Epilogue
	}
	at := f.Blocks[b].StartIndex
	for at < f.Blocks[b].EndIndex && f.Instrs[at].Flags&after == 0 {
		at++
	}
	return at
}

// findSpillPoints returns, for each kind of value, the first index in block b at which it can be spilled.
func (f *Func) findSpillPoints(b BlockID) [2]int32 {
	points := [2]int32{f.Blocks[b].StartIndex, f.Blocks[b].StartIndex}
	for at := f.Blocks[b].StartIndex; at < f.Blocks[b].EndIndex; at++ {
		if in := &f.Instrs[at]; in.Op == OpPhi || in.Op == OpInput {
			points = [2]int32{at + 1, at + 1}
		} else if in.Flags&Prologue != 0 {
			points[0] = at + 1
		}
	}
	return points
}

// isolatePhis gives every phi operands of its own class, by copying constants
// and other operands at the end of the predecessor. A phi can then move to
// memory with all its operands.
func (s *insertionQueue) isolatePhis(f *Func, g *controlFlowGraph) {
	for b := range BlockID(len(f.Blocks)) {
		points := [2]int32{f.findPhiCopyPoint(b, LogicalCFG), f.findPhiCopyPoint(b, LinearCFG)}
		g.forEachPhiUse(f, b, func(phi *Instr, operand int32) {
			class, o := f.Values[f.getResultValue(phi)].Class, f.Operands[operand]
			if o.Kind == KindUndef || o.IsValue() && f.Values[o.Value].isCompatible(class) && f.Values[o.Value].Size == class.Size {
				return
			}
			v := f.NewValue(class)
			s.add(f, b, points[class.getCFGIndex()], OpCopy, 1, NewVirtualOperand(v), o)
			f.Operands[operand] = NewSubRegisterOperand(v, 0, int(class.Size))
		})
	}
	s.apply(f)
}
