package mir

import "github.com/shaderbench/shaderbench/internal/reuse"

// spiller lowers the pressure in one file by Belady's algorithm. It visits the blocks in layout order and, when
// the file is full, evicts the value whose next use is furthest away. An evicted value is stored at its
// definition. A reload is a new value that is available in the blocks it dominates. A phi that is evicted before
// its first use becomes a memory phi.
//
// Evicting inside a loop frees nothing if an earlier part of that loop reads the register. The value is then
// evicted at the loop header, and the spiller runs another iteration.
type spiller struct {
	function      *Func
	cfg           *controlFlowGraph
	liveness      *liveness
	file          FileID
	pressureLimit int
	isRematOnly   bool // evict only rematerializable values, including those with operands

	values                []spillValue // indexed by the values that existed before spilling
	nextUses              nextUseTable
	loopSpillHeads        []int32 // for each loop header, a list in loopSpills of the values to evict there
	loopSpills            []listNode
	shouldSpillAllAtLoops bool
	needsIteration        bool
	residentValues        []residentValue // those in registers that could be evicted
	currentPressure       int
	peakPressure          int // of currentPressure
	reloads               []reloadRecord
	operandVersions       []int32 // for each operand, the version of the value that it reads
	dominators            [2]dominatorTracker
	narrowedInstr         Instr

	block    BlockID
	position int32
}

// A version is a reload, numbered from one, or one of these.
const (
	originalDef   = 0
	notInRegister = -1
)

type spillValue struct {
	defIndex            int32   // its instruction
	version             int32   // the current version
	versionBlock        BlockID // where that version was defined
	lastUse             int32   // that version's latest use, or none
	residentIndex       int32   // one more than its index in residents
	slot                Value
	needsStore          bool
	isMemoryPhi         bool // a phi of spill slots
	isUnspillable       bool
	isRematerializable  bool
	rematDependentCount int32 // the values that could be rematerialized from it
}

type residentValue struct {
	value       Value
	spillWeight int32 // multiplies the next-use distance; zero until computed
	nextUse     int64 // the position of its next use
}

type reloadRecord struct {
	value, reloadedValue Value
	block                BlockID
	insertIndex          int32
}

// maxSpillIterationCount is the number of iterations after which every value is evicted at loop headers.
const maxSpillIterationCount = 6

// run reports whether it changed anything.
func (s *spiller) run(f *Func, g *controlFlowGraph, l *liveness, insertions *insertionQueue, file FileID, limit int, rematOnly bool) bool {
	s.function, s.cfg, s.liveness, s.file, s.pressureLimit = f, g, l, file, limit
	s.values, s.isRematOnly = reuse.ResizeZeroed(s.values, len(f.Values)), rematOnly
	s.markUnspillableValues()
	if !s.findRematerializableValues() && rematOnly {
		return false
	}
	s.loopSpillHeads, s.loopSpills = reuse.ResizeFilled(s.loopSpillHeads, len(f.Blocks), noIndex), s.loopSpills[:0]
	for iteration := 0; ; iteration++ {
		s.shouldSpillAllAtLoops, s.needsIteration, s.peakPressure = iteration == maxSpillIterationCount, false, 0
		s.nextUses.build(f, g, s.values)
		s.operandVersions, s.reloads = reuse.ResizeZeroed(s.operandVersions, len(f.Operands)), s.reloads[:0]
		for kind := range s.dominators {
			s.dominators[kind].reset(len(f.Blocks))
		}
		for b := range BlockID(len(f.Blocks)) {
			s.processBlock(b)
		}
		if !s.needsIteration || s.shouldSpillAllAtLoops {
			break
		}
	}
	if rematOnly && (len(s.reloads) == 0 || s.peakPressure >= int(l.peakPressure[file])) {
		return false
	}
	s.insertSpillCode(insertions)
	return true
}

func (s *spiller) isInFile(o Operand) bool {
	return o.IsValue() && s.function.Values[o.Value].File == s.file
}

func (s *spiller) processBlock(b BlockID) {
	f := s.function
	s.enterBlock(b)
	for s.position = f.Blocks[b].StartIndex; s.position < f.Blocks[b].EndIndex; s.position++ {
		in := &f.Instrs[s.position]
		if in.Op != OpPhi {
			s.processUses(in)
		}
		s.processDefs(in)
		s.peakPressure = max(s.peakPressure, s.currentPressure)
		if f.changesMaskInBody(in) {
			s.evictLaneReloads()
		}
	}
	s.cfg.forEachPhiUse(f, b, func(_ *Instr, operand int32) {
		if o := f.Operands[operand]; s.isInFile(o) {
			s.operandVersions[operand] = s.values[o.Value].version
			s.values[o.Value].lastUse = s.position
		}
	})
}

// enterBlock finds the values that are in registers at the start of a block.
func (s *spiller) enterBlock(b BlockID) {
	s.block, s.position = b, s.function.Blocks[b].StartIndex
	for _, r := range s.residentValues {
		s.values[r.value].residentIndex = 0
	}
	s.residentValues, s.currentPressure = s.residentValues[:0], 0
	for kind := range s.dominators {
		s.dominators[kind].enterBlock(s.function, s.cfg, b, LogicalCFG<<kind)
	}
	for i := s.loopSpillHeads[b]; i != noIndex; i = s.loopSpills[i].next {
		s.values[s.loopSpills[i].item].version = notInRegister
	}
	spillsAll := s.shouldSpillAllAtLoops && s.cfg.blocks[b].loopEnd != noIndex
	for _, v := range s.liveness.getLiveInValues(b) {
		class, state := s.function.Values[v].Class, &s.values[v]
		switch {
		case class.File != s.file || state.version == notInRegister:
		case spillsAll && s.canEvict(state), state.version != originalDef && !s.isReloadAvailable(state, class):
			state.version = notInRegister
		default:
			s.addResident(v)
		}
	}
}

// isReloadAvailable reports whether an earlier reload can be used in the current block. The reload of a whole-wave
// value is valid only in its loop, because a target may also run the latch's copies when the loop exits.
func (s *spiller) isReloadAvailable(state *spillValue, class Class) bool {
	loop := s.cfg.blocks[state.versionBlock].loopHeader
	leftLoop := loop != noIndex && s.cfg.blocks[loop].loopEnd < s.block
	return s.dominators[class.getCFGIndex()].isDominator[state.versionBlock] && (class.Flags&WholeWave == 0 || !leftLoop)
}

// processUses reloads the uses of an instruction, and evicts values until its results fit.
func (s *spiller) processUses(in *Instr) {
	f := s.function
	uses := f.Uses(in)
	first := in.FirstOperandIndex + int32(in.DefCount)
	for i, o := range uses {
		if !s.isInFile(o) {
			continue
		}
		state := &s.values[o.Value]
		if state.version == notInRegister {
			s.reloads = append(s.reloads, reloadRecord{value: o.Value, block: s.block, insertIndex: s.position})
			state.version, state.versionBlock = int32(len(s.reloads)), s.block
			s.addResident(o.Value)
		}
		s.operandVersions[first+int32(i)], state.lastUse = state.version, s.position
		if state.residentIndex != 0 {
			s.residentValues[state.residentIndex-1].spillWeight = 0
		}
	}
	addedUnits := max(0, s.computePressureDelta(in))
	s.evictUntilFits(addedUnits)
	isFull := addedUnits > 0 && s.currentPressure+addedUnits > s.pressureLimit
	for _, o := range uses {
		if s.isInFile(o) && o.Flags&Kill != 0 {
			s.removeResident(o.Value)
		}
	}
	if isFull && !s.isRematOnly {
		s.evictUses(uses)
	}
}

// evictUses lets the results of an instruction overwrite its uses, when no other value is left to evict.
func (s *spiller) evictUses(uses []Operand) {
	for _, o := range uses {
		if s.isInFile(o) && o.Flags&(LateKill|ReadWrite) == 0 && s.values[o.Value].residentIndex != 0 {
			s.evictValue(o.Value)
		}
	}
}

// computePressureDelta returns the units that an instruction's results need beyond those of its killed uses.
func (s *spiller) computePressureDelta(in *Instr) int {
	units, early := 0, false
	for _, o := range s.function.Defs(in) {
		if s.isInFile(o) {
			units += s.function.Values[o.Value].computePressureUnits()
			early = early || o.Flags&EarlyClobber != 0
		}
	}
	uses := s.function.Uses(in)
	for _, o := range uses {
		early = early || o.Flags&(Tied|Kill) == Tied
	}
	for _, o := range uses {
		if s.isInFile(o) && o.Flags&(Kill|LateKill|ReadWrite) == Kill && (!early || o.Flags&Tied != 0) {
			units -= s.function.Values[o.Value].computePressureUnits()
		}
	}
	return units
}

func (s *spiller) processDefs(in *Instr) {
	for _, o := range s.function.Defs(in) {
		if !s.isInFile(o) {
			continue
		}
		state := &s.values[o.Value]
		state.defIndex, state.version, state.versionBlock, state.lastUse = s.position, originalDef, s.block, noIndex
		if state.isMemoryPhi {
			state.version = notInRegister
		} else if o.Flags&Kill == 0 {
			s.addResident(o.Value)
		}
	}
	if in.Op == OpPhi {
		s.evictUntilFits(0)
	}
}

// markUnspillableValues marks the values that must not be spilled, or that a branch writes: no store can follow it.
func (s *spiller) markUnspillableValues() {
	for v := range s.values {
		s.values[v].isUnspillable = s.function.Values[v].Flags&NoSpill != 0
	}
	for i := range s.function.Instrs {
		if in := &s.function.Instrs[i]; in.Flags&Branch != 0 {
			for n, o := range s.function.getOperands(in) {
				if n < int(in.DefCount) || o.Flags&ReadWrite != 0 {
					s.values[o.getValueOrZero()].isUnspillable = true
				}
			}
		}
	}
}

func (s *spiller) canEvict(state *spillValue) bool {
	return !state.isUnspillable && (state.isRematerializable || !s.isRematOnly)
}

func (s *spiller) addResident(v Value) {
	s.currentPressure += s.function.Values[v].computePressureUnits()
	if s.canEvict(&s.values[v]) {
		s.residentValues = append(s.residentValues, residentValue{value: v})
		s.values[v].residentIndex = int32(len(s.residentValues))
	}
}

func (s *spiller) removeResident(v Value) {
	s.currentPressure -= s.function.Values[v].computePressureUnits()
	if index := s.values[v].residentIndex; index != 0 {
		last := s.residentValues[len(s.residentValues)-1]
		s.residentValues[index-1], s.values[last.value].residentIndex = last, index
		s.residentValues, s.values[v].residentIndex = s.residentValues[:len(s.residentValues)-1], 0
	}
}

// evictUntilFits evicts values until units more fit within the limit, or none is evictable.
func (s *spiller) evictUntilFits(units int) {
	for s.currentPressure+units > s.pressureLimit {
		victim, best := Value(0), int64(noIndex)
		for i := range s.residentValues {
			r := &s.residentValues[i]
			if r.spillWeight == 0 {
				if s.values[r.value].lastUse == s.position && s.function.Instrs[s.position].Op != OpPhi {
					continue
				}
				s.computeSpillWeight(r)
			}
			if s.isRematOnly && s.isPartialRegister(r.value) && r.nextUse-int64(s.position) < minPartialRematDistance {
				continue
			}
			if benefit := (r.nextUse - int64(s.position)) * int64(r.spillWeight); benefit > best {
				victim, best = r.value, benefit
			}
		}
		if victim == 0 {
			return
		}
		s.evictValue(victim)
	}
}

// minPartialRematDistance is the distance to its next use below which a value that frees only a part of a register is
// not worth rematerializing.
const minPartialRematDistance = 64

func (s *spiller) isPartialRegister(v Value) bool {
	return s.function.Values[v].computePressureUnits() < s.function.Target.Files[s.file].LaneUnitCount
}

// computeSpillWeight gives a higher weight to values that free more units and are cheaper to reload.
func (s *spiller) computeSpillWeight(r *residentValue) {
	state := &s.values[r.value]
	r.nextUse = int64(s.position) + s.nextUses.computeDistance(s.function, s.cfg, r.value, s.block, s.position, state.defIndex)
	r.spillWeight = int32(min(s.function.Values[r.value].computePressureUnits(), max(1, s.function.Target.Files[s.file].LaneUnitCount)))
	if state.isRematerializable && !s.isPartialRegister(r.value) {
		r.spillWeight *= 16
	} else if state.version != originalDef {
		r.spillWeight *= 2 // already stored
	}
}

func (s *spiller) evictValue(v Value) {
	state := &s.values[v]
	if state.version == originalDef && state.lastUse == noIndex && s.function.Instrs[state.defIndex].Op == OpPhi {
		state.isMemoryPhi, s.needsIteration = true, true
	}
	outermost := BlockID(noIndex)
	for h := s.cfg.blocks[s.block].loopHeader; h > state.versionBlock; h = s.cfg.blocks[h].parentLoop {
		outermost = h
	}
	if outermost != noIndex && state.lastUse >= s.function.Blocks[outermost].StartIndex {
		s.loopSpills = append(s.loopSpills, listNode{int32(v), s.loopSpillHeads[outermost]})
		s.loopSpillHeads[outermost], s.needsIteration = int32(len(s.loopSpills)-1), true
	}
	state.version = notInRegister
	s.removeResident(v)
}

// evictLaneReloads evicts the lane values that were reloaded under another mask.
func (s *spiller) evictLaneReloads() {
	for i := len(s.residentValues) - 1; i >= 0; i-- {
		if v := s.residentValues[i].value; s.values[v].version != originalDef && s.function.Values[v].Flags&WholeWave == 0 {
			s.evictValue(v)
		}
	}
}

// dominatorTracker tracks the dominators of the current block in layout order. A block stops being one once an edge skips it.
type dominatorTracker struct {
	isDominator []bool
	stack       []BlockID
}

func (d *dominatorTracker) reset(blocks int) {
	d.isDominator, d.stack = reuse.ResizeZeroed(d.isDominator, blocks), d.stack[:0]
}

func (d *dominatorTracker) enterBlock(f *Func, g *controlFlowGraph, b BlockID, graph CFGMask) {
	for e := g.blocks[b].firstPred; e != noIndex; e = g.edges[e].nextPred {
		for edge := f.Edges[e]; edge.GraphMask&graph != 0 && len(d.stack) > 0 && d.stack[len(d.stack)-1] > edge.From; {
			d.isDominator[d.stack[len(d.stack)-1]] = false
			d.stack = d.stack[:len(d.stack)-1]
		}
	}
	d.isDominator[b], d.stack = true, append(d.stack, b)
}
