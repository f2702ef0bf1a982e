package mir

import (
	"math"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// scheduler is a list scheduler for the instructions between two fences. Among those whose operands are ready, it
// issues the one with the longest critical path. The original order is the baseline for pressure: an instruction
// is hoisted only if its results fit the budget at every position that it crosses.
type scheduler struct {
	function          *Func
	pressureBudget    [pressureSetCount]int32
	availableUnits    [pressureSetCount]int32 // the budget minus the pressure in the original order
	currentCycle      int32                   // runs through the blocks in layout order
	graph             dependenceGraph
	values            []scheduledValue
	pressureHeadrooms []packedPressure // the unused budget at each position of the original order
	readyNodes        []readyNode      // nodes whose predecessors are issued, within the window
	overBudgetMask    packedPressure   // all ones for the files over budget in this region; instructions that lower their pressure go first
	outputInstrs      []Instr
}

// readyNode holds all that ranks a node, so that the search for the best one reads consecutive memory.
type readyNode struct {
	priority                  int64 // the part of its rank that does not depend on the cycle
	index, earliestIssueCycle int32
	hoistLimit                int32 // one more than a position that it cannot move above without exceeding the budget
}

type scheduledValue struct {
	nodeIndex         int32 // one more than the position of its definition, or of a mutable value's latest use
	readyCycle        int32
	remainingUseCount int32 // uses in this region that are not issued
	regionKillCount   uint8 // 1 or 0
	pressureSet       uint8 // its file, or hintPressureSet
	size              uint8
	isMutable         bool
}

// There is a pressure set for each file and one for the hint-only registers, so that scheduling does not make two
// values with the same hint interfere.
const (
	hintPressureSet  = MaxFileCount
	pressureSetCount = MaxFileCount + 1
)

// packedPressure holds a 16-bit count for each pressure set.
type packedPressure uint64

const packedSignBits packedPressure = 0x8000_8000_8000_8000

const maxPackedCount = 0x1fff

// subtractSaturating subtracts each count, saturating at zero.
func (p packedPressure) subtractSaturating(q packedPressure) packedPressure {
	d := (p | packedSignBits) - q
	signs := d & packedSignBits
	return d & (signs - signs>>15)
}

func (v *scheduledValue) computePackedPressure() packedPressure {
	return packedPressure(v.size) << (16 * v.pressureSet & 63)
}

// The window bounds the work for each instruction: the lookahead from the oldest unissued instruction, and the
// number of candidates.
const (
	schedulingWindowSize = 256
	maxCandidateCount    = 16
	windowIndexBits      = 10 // enough for an index into the window
)

// A candidate's rank orders by the stall before it, its critical path, and its position in the original order. Positions
// within the window differ by too little to affect the field above them. The lowest bits hold the candidate's index.
const (
	criticalPathShift = 2 * windowIndexBits
	stallShift        = 44
)

func (s *scheduler) run(f *Func, l *liveness) {
	s.initBudgets(f, l)
	s.forEachRegion(l, s.scheduleRegion)
}

func (s *scheduler) initBudgets(f *Func, l *liveness) {
	s.function, s.pressureBudget, s.currentCycle = f, [pressureSetCount]int32{}, 0
	for i := range f.Target.Files {
		file := &f.Target.Files[i]
		units := file.computeBudget(int(l.peakPressure[i]))
		s.pressureBudget[i] = int32(units - units/8) // a margin for fragmentation
		if file.ComputeUnitBudget == nil && file.LaneUnitCount > 0 {
			s.pressureBudget[i] = int32(units - units/4) // a larger one, since here fragmentation causes spills
		}
		available := file.UnitCount - file.HintOnlyUnitCount
		s.pressureBudget[i] = max(s.pressureBudget[i], min(l.peakPressure[i], int32(available-available/8)))
		if file.MaxBudgetUnitCount != 0 {
			s.pressureBudget[i] = min(s.pressureBudget[i], int32(file.MaxBudgetUnitCount))
		}
		s.pressureBudget[hintPressureSet] += int32(min(file.HintOnlyUnitCount, 1))
	}
	constraints := f.Values
	s.values = reuse.ResizeZeroed(s.values, len(constraints))
	values, liveRanges := s.values[:len(constraints)], l.values[:len(constraints)]
	for v := range constraints {
		info := &constraints[v]
		values[v].pressureSet, values[v].size, values[v].isMutable = uint8(info.File), liveRanges[v].pressureUnits, liveRanges[v].isMutable
		if info.Hint != NoReg && v != 0 && f.Target.isHintOnly(info.File, int(info.Hint)) {
			values[v].pressureSet, values[v].size = hintPressureSet, 1
		}
	}
}

// forEachRegion yields the runs of instructions between fences, with headroom and overBudgetMask set for each.
func (s *scheduler) forEachRegion(l *liveness, yield func(start, end int32)) {
	f := s.function
	region := func(start, end int32) {
		if start < end {
			s.overBudgetMask = 0
			s.trackPressure(f.Instrs[start:end])
			yield(start, end)
		}
	}
	for b, block := range f.Blocks {
		if block.EndIndex-block.StartIndex < 3 {
			continue
		}
		s.availableUnits = s.pressureBudget
		for _, v := range l.getLiveInValues(BlockID(b)) {
			s.availableUnits[s.values[v].pressureSet] -= int32(s.values[v].size)
		}
		start, code, maskState := block.StartIndex, f.BlockInstrs(BlockID(b)), f.Target.ExecMaskState
		for i := range code {
			if in := &code[i]; in.Flags&pinnedFlags != 0 || in.WrittenStates&maskState != 0 || in.Op == OpPhi || in.Op == OpInput {
				region(start, block.StartIndex+int32(i))
				s.trackPressure(code[i : i+1])
				start = block.StartIndex + int32(i) + 1
			}
		}
		region(start, block.EndIndex)
	}
}

// trackPressure updates availableUnits for code in the original order, and records the headroom after each instruction.
func (s *scheduler) trackPressure(code []Instr) {
	s.pressureHeadrooms = reuse.Resize(s.pressureHeadrooms, len(code))
	f, values, headrooms := s.function, s.values, s.pressureHeadrooms[:len(code)]
	for i := range code {
		in := &code[i]
		operands := f.getOperands(in)
		if in.Op == OpPhi {
			operands = operands[:1]
		}
		for j := range operands {
			switch o := &operands[j]; {
			case j >= int(in.DefCount):
				if o.Flags&Kill != 0 {
					s.availableUnits[values[o.Value].pressureSet%pressureSetCount] += int32(values[o.Value].size)
				}
			case o.Flags&Kill == 0 && o.IsValue():
				s.availableUnits[values[o.Value].pressureSet%pressureSetCount] -= int32(values[o.Value].size)
			}
		}
		if a := &s.availableUnits; uint32(a[0]|a[1]|a[2]|a[3]) <= maxPackedCount {
			headrooms[i] = packedPressure(uint32(a[0]|a[1]<<16)) | packedPressure(uint32(a[2]|a[3]<<16))<<32
		} else {
			headrooms[i] = s.computeHeadroom()
		}
	}
}

// computeHeadroom packs availableUnits with saturation, and records the files that are over budget.
func (s *scheduler) computeHeadroom() packedPressure {
	var p packedPressure
	for lane, available := range s.availableUnits {
		if available >= 0 {
			p |= packedPressure(min(available, maxPackedCount)) << (16 * lane)
		} else if lane != hintPressureSet {
			s.overBudgetMask |= 0xffff << (16 * lane)
		}
	}
	return p
}

func (s *scheduler) scheduleRegion(start, end int32) {
	code := s.function.Instrs[start:end]
	s.graph.build(s.function, s.values, start, end, PreferOrder)
	nodes := s.graph.nodes
	s.outputInstrs, s.readyNodes = reuse.Resize(s.outputInstrs, len(code)), s.readyNodes[:0]
	var oldest, admitted int32
	output := s.outputInstrs
	for i := range output {
		for ; int(admitted) < len(code) && admitted < oldest+schedulingWindowSize && (len(s.readyNodes) < maxCandidateCount || admitted == oldest); admitted++ {
			if nodes[admitted].pendingPredCount == 0 {
				s.addCandidate(&nodes[admitted], admitted)
			}
		}
		n := s.selectCandidate(code, oldest, s.currentCycle)
		output[i] = code[n]
		s.currentCycle = s.issueInstr(&code[n], n, admitted, s.currentCycle)
		for int(oldest) < len(code) && nodes[oldest].pendingPredCount == noIndex {
			oldest++
		}
	}
	copy(code, s.outputInstrs)
}

// selectCandidate removes and returns the best ready node that fits the budget.
func (s *scheduler) selectCandidate(code []Instr, oldest, currentCycle int32) int32 {
	ready := s.readyNodes
	if len(ready) == 1 && ready[0].index == oldest {
		return s.removeCandidate(0)
	}
	for i := 0; s.overBudgetMask != 0 && i < len(ready); i++ {
		n := ready[i].index
		if ready[i].earliestIssueCycle > currentCycle && s.pressureHeadrooms[oldest]&s.overBudgetMask != 0 {
			continue // it would stall, and there is still headroom for other instructions
		}
		if _, freed := s.computePressureDelta(&code[n]); freed&s.overBudgetMask != 0 && s.tryHoist(&code[n], oldest, &ready[i]) {
			return s.removeCandidate(i)
		}
	}
	for {
		best := findBestCandidate(ready, oldest, currentCycle)
		if c := &ready[best]; c.index == oldest || s.tryHoist(&code[c.index], oldest, c) {
			return s.removeCandidate(best)
		}
	}
}

// findBestCandidate has no branches, since they would be unpredictable. Inlining it would spill its variables.
//
//go:noinline
func findBestCandidate(ready []readyNode, oldest, currentCycle int32) int {
	const blockedStall = 1<<(62-stallShift) - 1
	bestRank := int64(math.MinInt64)
	for i := range ready {
		c := &ready[i]
		stall := c.earliestIssueCycle - currentCycle
		stall = stall&^(stall>>31) | (oldest-c.hoistLimit)>>31&blockedStall
		bestRank = max(bestRank, c.priority-int64(stall)<<stallShift+int64(i))
	}
	return int(bestRank & (1<<windowIndexBits - 1))
}

func (s *scheduler) addCandidate(node *scheduleNode, n int32) {
	priority := int64(node.criticalPathLength)<<criticalPathShift - int64(n)<<windowIndexBits
	s.readyNodes = append(s.readyNodes, readyNode{priority, n, node.operandsReadyCycle * min(node.latency, 1), 0})
}

func (s *scheduler) removeCandidate(i int) int32 {
	n := s.readyNodes[i].index
	s.readyNodes[i] = s.readyNodes[len(s.readyNodes)-1]
	s.readyNodes = s.readyNodes[:len(s.readyNodes)-1]
	return n
}

// tryHoist updates the headroom at the positions from oldest up to c, for issuing c now. It fails if any has too little.
func (s *scheduler) tryHoist(in *Instr, oldest int32, c *readyNode) bool {
	added, freed := s.computePressureDelta(in)
	if added|freed == 0 {
		return true
	}
	available := s.pressureHeadrooms[oldest:c.index]
	if added != 0 {
		// A headroom has clear sign bits, so adding bias sets those of the counts that suffice.
		bias := packedSignBits - added
		for i := len(available) - 1; i >= 0; i-- {
			if ^(available[i]+bias)&packedSignBits != 0 {
				c.hoistLimit = oldest + int32(i) + 1
				return false
			}
		}
	}
	delta := freed - added
	for i := range available {
		available[i] = (available[i] + delta) &^ packedSignBits
	}
	return true
}

// computePressureDelta returns the net increase and decrease in pressure from issuing an instruction now.
func (s *scheduler) computePressureDelta(in *Instr) (added, freed packedPressure) {
	operands := s.function.getOperands(in)
	for i := range operands {
		o := &operands[i]
		if !o.IsValue() {
			continue
		}
		if v := &s.values[o.Value]; i < int(in.DefCount) {
			added += v.computePackedPressure() * packedPressure(1-o.getKillBit())
		} else if v.remainingUseCount == 1 {
			freed += v.computePackedPressure() * packedPressure(v.regionKillCount)
		}
	}
	return added.subtractSaturating(freed), freed.subtractSaturating(added)
}

// issueInstr updates the Kill flags and the successors of node n, and returns the next issue time.
func (s *scheduler) issueInstr(in *Instr, n, admitted, currentCycle int32) int32 {
	nodes, values := s.graph.nodes, s.values
	node := &nodes[n]
	node.pendingPredCount = noIndex
	done := node.operandsReadyCycle
	if in.Op != OpSplit {
		currentCycle = max(currentCycle, done) + 1
		done = currentCycle - 1 + node.latency
	}
	operands := s.function.getOperands(in)
	for i := range operands {
		o := &operands[i]
		if !o.IsValue() {
			continue
		}
		v := &values[o.Value]
		if i < int(in.DefCount) {
			v.readyCycle = done
			continue
		}
		o.Flags &^= Kill
		if v.remainingUseCount--; v.remainingUseCount == 0 {
			o.Flags, v.regionKillCount = o.Flags|Kill*OperandFlags(v.regionKillCount), 0
		}
	}
	for e, edges := node.firstEdge, s.graph.edges; e != noIndex; {
		edge := &edges[e]
		next := &nodes[edge.successorNode]
		next.operandsReadyCycle = max(next.operandsReadyCycle, done&edge.dataDependenceMask)
		if next.pendingPredCount--; next.pendingPredCount == 0 && edge.successorNode < admitted {
			s.addCandidate(next, edge.successorNode)
		}
		e = edge.nextEdgeIndex
	}
	return currentCycle
}
