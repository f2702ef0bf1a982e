package mir

import (
	"slices"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// preSpiller keeps compile time linear. The time of the later passes grows with the total size of the live sets,
// which is quadratic when thousands of values are live across thousands of blocks. Most of those would be spilled
// anyway, so the longest-lived get dedicated slots before liveness is computed, and a reload in each block that
// reads them.
type preSpiller struct {
	values         []preSpillValue
	candidates     []Value
	slotUnitCounts [MaxFileCount]int // units taken at the bottom of each spill area
}

type preSpillValue struct {
	firstBlock, lastBlock BlockID
	isUnspillable         bool
	slot                  int32 // one more than its slot, or zero if it is not pre-spilled
	reloadedValue         Value // its latest reload
	reloadRegion          int32 // the run of instructions with one execution mask in which that reload is valid
}

// The total size of the live sets is limited to liveEntriesPerInstr for each instruction, plus baseLiveEntryCount. A
// shader that fits in registers stays far below that.
const (
	liveEntriesPerInstr = 32
	baseLiveEntryCount  = 1 << 18
)

const maxPhiDistance = 16

func (e *preSpiller) run(f *Func, g *controlFlowGraph, insertions *insertionQueue) {
	e.slotUnitCounts = [MaxFileCount]int{}
	allowed := liveEntriesPerInstr*len(f.Instrs) + baseLiveEntryCount
	if len(f.Blocks)*len(f.Values) > allowed && e.selectValues(f, g, allowed) {
		e.insertSpillCode(f, insertions)
	}
}

// selectValues gives slots to the values that span the most blocks, until the total size of the live sets is within the limit.
func (e *preSpiller) selectValues(f *Func, g *controlFlowGraph, allowed int) bool {
	e.computeLiveIntervals(f, g)
	e.candidates = e.candidates[:0]
	span := func(v Value) int { return int(e.values[v].lastBlock - e.values[v].firstBlock) }
	total := 0
	for v := range Value(len(e.values)) {
		if total += span(v); span(v) > 0 && !e.values[v].isUnspillable && f.Values[v].Flags&NoSpill == 0 {
			e.candidates = append(e.candidates, v)
		}
	}
	if total <= allowed {
		return false
	}
	slices.SortStableFunc(e.candidates, func(a, b Value) int { return span(b) - span(a) })
	for _, v := range e.candidates {
		class := f.Values[v].Class
		available := maxSpillSlotCount / 2
		if file := &f.Target.Files[class.File]; file.SlotsPerHostUnit > 0 {
			available = file.SlotsPerHostUnit * f.Target.Files[file.SpillHostFile].UnitCount / 4
		}
		if at := roundUp(e.slotUnitCounts[class.File], f.computeAlignment(class)); total > allowed/2 && at+int(class.Size) <= available {
			e.values[v].slot, e.slotUnitCounts[class.File] = int32(at+1), at+int(class.Size)
			total -= span(v)
		}
	}
	return true
}

func (e *preSpiller) computeLiveIntervals(f *Func, g *controlFlowGraph) {
	e.values = reuse.ResizeZeroed(e.values, len(f.Values))
	for b := range BlockID(len(f.Blocks)) {
		read := func(o Operand) *preSpillValue {
			v := &e.values[o.getValueOrZero()]
			if !o.IsValue() {
				v.firstBlock = b
			}
			v.lastBlock, v.isUnspillable = b, v.isUnspillable || o.Flags&ReadWrite != 0
			for h := g.blocks[b].loopHeader; h > v.firstBlock; h = g.blocks[h].parentLoop {
				v.lastBlock = g.blocks[h].loopEnd
			}
			return v
		}
		for _, in := range f.BlockInstrs(b) {
			for _, o := range f.Defs(&in) {
				e.values[o.getValueOrZero()] = preSpillValue{firstBlock: b, lastBlock: b, isUnspillable: in.Flags&Branch != 0}
			}
			for i := 0; i < int(in.UseCount) && in.Op != OpPhi; i++ {
				read(f.Uses(&in)[i])
			}
		}
		g.forEachPhiUse(f, b, func(_ *Instr, operand int32) {
			// A phi reads the register, so pre-spilling does not shorten this live range.
			if v := read(f.Operands[operand]); b-v.firstBlock > maxPhiDistance {
				v.isUnspillable = true
			}
		})
	}
}

func (e *preSpiller) insertSpillCode(f *Func, insertions *insertionQueue) {
	maskRegion := int32(0)
	for b := range BlockID(len(f.Blocks)) {
		earliest := f.findSpillPoints(b)
		for at := f.Blocks[b].StartIndex; at < f.Blocks[b].EndIndex; at++ {
			in := &f.Instrs[at]
			for i := in.FirstOperandIndex + int32(in.DefCount+in.UseCount) - 1; i >= in.FirstOperandIndex; i-- {
				v := f.Operands[i].getValueOrZero()
				switch state := &e.values[v]; {
				case state.slot == 0:
				case i < in.FirstOperandIndex+int32(in.DefCount):
					store := insertions.add(f, b, max(at+1, earliest[f.Values[v].getCFGIndex()]), OpSpill, 0, NewVirtualOperand(v))
					store.Flags, store.Imm[0] = SideEffect, uint32(state.slot-1)
				case state.firstBlock != b && in.Op != OpPhi:
					if state.reloadRegion != maskRegion {
						state.reloadedValue, state.reloadRegion = f.NewValue(f.Values[v].Class), maskRegion
						load := insertions.add(f, b, at, OpReload, 1, NewVirtualOperand(state.reloadedValue))
						load.Flags, load.Imm[0] = Remat, uint32(state.slot-1)
					}
					f.Operands[i].Value = state.reloadedValue
				}
			}
			if f.changesMaskInBody(in) {
				maskRegion++
			}
		}
		maskRegion++
	}
	insertions.apply(f)
}
