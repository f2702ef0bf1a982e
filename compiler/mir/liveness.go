package mir

import (
	"fmt"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// registerPressure is the number of units in use in each file.
type registerPressure [fileAndSpillAreaCount]int32

// liveness computes the live-in set of each block by walking each value's CFG backward from its uses to its
// definition. The time is proportional to the total size of the sets.
type liveness struct {
	values        []valueLiveness
	useBlocks     []listNode   // blocks that use a value defined elsewhere
	liveInPairs   []liveInPair // in order of value
	liveInValues  []Value      // the same in order of block
	blockOffsets  []int32      // where each block's set starts in liveInValues, and the end
	visitedValues []Value

	generation      int32 // identifies the current block's backward walk
	currentPressure pressureCounters

	liveOutBlock      BlockID // the block whose live-out values have liveOutGeneration
	liveOutGeneration int32

	peakPressure          registerPressure
	wholeWavePeakPressure registerPressure // of whole-wave values alone
}

type valueLiveness struct {
	defBlock          BlockID
	firstUse          int32
	liveGeneration    int32 // equals liveness.stamp while the value is live
	pressureUnits     uint8
	counterIndex      uint8 // its index in pressureCounters
	liveOutGeneration int32 // equals liveness.liveOutGeneration if the value is live out
	isPhi             bool
	isMutable         bool // some use is ReadWrite
}

// isLiveAcrossBlocks reports whether the value is live on some edge.
func (v *valueLiveness) isLiveAcrossBlocks() bool { return v.firstUse != noIndex || v.isPhi }

// isOnGraph reports whether the value lives on the graph of an edge.
func (v *valueLiveness) isOnGraph(graph CFGMask) bool { return graph>>(v.counterIndex&1)&1 != 0 }

type liveInPair struct {
	value Value
	block BlockID
}

// listNode is a node of a linked list that is stored in a slice.
type listNode struct{ item, next int32 }

// maxLiveEntryCount bounds the total size of the live-in sets, and so the memory use.
const maxLiveEntryCount = 1 << 25

func (l *liveness) analyze(f *Func, g *controlFlowGraph) error {
	l.values, l.generation = reuse.ResizeZeroed(l.values, len(f.Values)), 0
	classes := f.Values
	values := l.values[:len(classes)]
	for i := range classes {
		v, class := &values[i], classes[i].Class
		v.defBlock, v.firstUse, v.pressureUnits, v.counterIndex = noIndex, noIndex, uint8(class.computePressureUnits()), uint8(2*int(class.File)+class.getCFGIndex())
	}
	l.blockOffsets = reuse.ResizeZeroed(l.blockOffsets, len(f.Blocks)+1)
	l.visitedValues = reuse.ResizeZeroed(l.visitedValues, len(f.Blocks))
	l.useBlocks, l.liveInPairs, l.liveOutBlock, l.liveOutGeneration = l.useBlocks[:0], l.liveInPairs[:0], noIndex, 0
	for b := range BlockID(len(f.Blocks)) {
		l.findUses(f, g, b)
	}
	for v := range values {
		if values[v].firstUse == noIndex {
			continue
		}
		l.propagateLiveIn(f, g, Value(v))
		if l.visitedValues[0] == Value(v) || l.values[v].defBlock == noIndex {
			return fmt.Errorf("%%%d is used on a path that does not define it", v)
		}
		if len(l.liveInPairs) > maxLiveEntryCount {
			return fmt.Errorf("%w: the live-in sets exceed the limit of %d entries", ErrTooLarge, maxLiveEntryCount)
		}
	}
	l.sortByBlock()
	l.computeKillFlags(f, g)
	return nil
}

// sortByBlock is a counting sort of liveInPairs. It turns the counts in blockOffsets into offsets.
func (l *liveness) sortByBlock() {
	for b := 1; b < len(l.blockOffsets); b++ {
		l.blockOffsets[b] += l.blockOffsets[b-1]
	}
	l.liveInValues = reuse.Resize(l.liveInValues, len(l.liveInPairs))
	for _, live := range l.liveInPairs {
		l.blockOffsets[live.block]--
		l.liveInValues[l.blockOffsets[live.block]] = live.value
	}
}

func (l *liveness) findUses(f *Func, g *controlFlowGraph, b BlockID) {
	code, values := f.BlockInstrs(b), l.values
	for i := range code {
		in := &code[i]
		operands := f.getOperands(in)
		if in.Op == OpPhi {
			values[operands[0].Value].defBlock, values[operands[0].Value].isPhi = b, true
			continue
		}
		for j := len(operands) - 1; j >= 0; j-- {
			switch o := &operands[j]; {
			case !o.IsValue():
			case j < int(in.DefCount):
				values[o.Value].defBlock = b
			case values[o.Value].defBlock != b || o.Flags&ReadWrite != 0:
				l.recordUse(*o, b)
			}
		}
	}
	g.forEachPhiUse(f, b, func(_ *Instr, operand int32) { l.recordUse(f.Operands[operand], b) })
}

func (l *liveness) recordUse(o Operand, b BlockID) {
	if !o.IsValue() {
		return
	}
	v := &l.values[o.Value]
	if o.Flags&ReadWrite != 0 {
		v.isMutable = true
	}
	if v.defBlock != b && (v.firstUse == noIndex || l.useBlocks[v.firstUse].item != int32(b)) {
		l.useBlocks = append(l.useBlocks, listNode{int32(b), v.firstUse})
		v.firstUse = int32(len(l.useBlocks) - 1)
	}
}

func (l *liveness) propagateLiveIn(f *Func, g *controlFlowGraph, v Value) {
	graph, defBlock, visited := f.Values[v].getCFGMask(), l.values[v].defBlock, l.visitedValues
	// The new entries of liveInPairs are also the worklist.
	pairs, next := l.liveInPairs, len(l.liveInPairs)
	for u := l.values[v].firstUse; u != noIndex; u = l.useBlocks[u].next {
		if b := BlockID(l.useBlocks[u].item); visited[b] != v {
			visited[b], pairs = v, append(pairs, liveInPair{v, b})
		}
	}
	for ; next < len(pairs); next++ {
		b := pairs[next].block
		l.blockOffsets[b]++
		for e := g.blocks[b].firstPred; e != noIndex; e = g.edges[e].nextPred {
			if edge := &f.Edges[e]; edge.GraphMask&graph != 0 && edge.From != defBlock && visited[edge.From] != v {
				visited[edge.From], pairs = v, append(pairs, liveInPair{v, edge.From})
			}
		}
	}
	l.liveInPairs = pairs
}

// getLiveInValues returns the values that are live into a block, without its phis.
func (l *liveness) getLiveInValues(b BlockID) []Value {
	return l.liveInValues[l.blockOffsets[b]:l.blockOffsets[b+1]]
}

// isKilledInBlock reports whether a value that is live in block b is dead at its end.
func (l *liveness) isKilledInBlock(f *Func, g *controlFlowGraph, v Value, b BlockID) bool {
	if l.liveOutBlock != b {
		l.liveOutBlock, l.liveOutGeneration = b, l.liveOutGeneration+1
		for e := g.blocks[b].firstSucc; e != noIndex; e = g.edges[e].nextSucc {
			for _, out := range l.getLiveInValues(f.Edges[e].To) {
				if liveRange := &l.values[out]; liveRange.isOnGraph(f.Edges[e].GraphMask) {
					liveRange.liveOutGeneration = l.liveOutGeneration
				}
			}
		}
		g.forEachPhiUse(f, b, func(_ *Instr, operand int32) {
			if o := f.Operands[operand]; o.IsValue() {
				l.values[o.Value].liveOutGeneration = l.liveOutGeneration
			}
		})
	}
	return l.values[v].liveOutGeneration != l.liveOutGeneration
}

// markLiveOut starts the backward walk of block b with the live-in values of its successors.
func (l *liveness) markLiveOut(f *Func, g *controlFlowGraph, b BlockID) {
	values, stamp := l.values, l.generation
	for e := g.blocks[b].firstSucc; e != noIndex; e = g.edges[e].nextSucc {
		graph := f.Edges[e].GraphMask
		for _, v := range l.getLiveInValues(f.Edges[e].To) {
			if liveRange := &values[v]; liveRange.liveGeneration != stamp && liveRange.isOnGraph(graph) {
				liveRange.liveGeneration = stamp
				l.currentPressure[liveRange.counterIndex&15] += int32(liveRange.pressureUnits)
			}
		}
	}
}

// pressureCounters is a running pressure, indexed by twice the file plus the kind.
type pressureCounters [16]int32

// computeKillFlags sets the Kill flags and measures the peak pressure. On a phi's use, Kill means that the value
// is not otherwise live into the phi's block.
func (l *liveness) computeKillFlags(f *Func, g *controlFlowGraph) {
	l.peakPressure, l.wholeWavePeakPressure = registerPressure{}, registerPressure{}
	for b := range BlockID(len(f.Blocks)) {
		l.generation++
		l.currentPressure = pressureCounters{}
		l.markLiveOut(f, g, b)
		g.forEachPhiUse(f, b, func(_ *Instr, operand int32) { l.markOperand(&f.Operands[operand], l.values, l.generation) })
		l.markKillsInBlock(f, f.BlockInstrs(b))
		for file := range uint8(fileAndSpillAreaCount) {
			l.updatePeak(file)
		}
	}
}

func (l *liveness) markKillsInBlock(f *Func, code []Instr) {
	values, generation := l.values, l.generation
	for i := len(code) - 1; i >= 0; i-- {
		in := &code[i]
		operands := f.getOperands(in)
		defs, uses := operands[:in.DefCount], operands[in.DefCount:]
		for j := 1; j < len(defs); j++ { // all results are live at once
			l.markOperand(&defs[j], values, generation)
		}
		for j := range defs {
			if o := &defs[j]; o.IsValue() {
				if j == 0 {
					l.markOperand(o, values, generation)
				}
				liveRange := &values[o.Value]
				l.updatePeak(liveRange.counterIndex / 2)
				l.currentPressure[liveRange.counterIndex&15] -= int32(liveRange.pressureUnits)
				liveRange.liveGeneration = 0
			}
		}
		if in.Op != OpPhi {
			for j := range uses {
				l.markOperand(&uses[j], values, generation)
			}
		}
	}
}

func (l *liveness) updatePeak(file uint8) {
	lanes, waves := l.currentPressure[2*file&15], l.currentPressure[(2*file+1)&15]
	l.peakPressure[file], l.wholeWavePeakPressure[file] = max(l.peakPressure[file], lanes+waves), max(l.wholeWavePeakPressure[file], waves)
}

// markOperand makes the value of o live in the backward walk, and sets Kill if it was not.
func (l *liveness) markOperand(o *Operand, values []valueLiveness, generation int32) {
	o.Flags &^= Kill
	if o.Kind != KindValue {
		return
	}
	if v := &values[o.Value]; v.liveGeneration != generation {
		v.liveGeneration = generation
		o.Flags |= Kill
		l.currentPressure[v.counterIndex&15] += int32(v.pressureUnits)
	}
}
