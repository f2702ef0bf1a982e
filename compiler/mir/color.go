package mir

import "github.com/shaderbench/shaderbench/internal/reuse"

// colorer assigns a register to each value. It visits the definitions in layout order, so every value that is live
// at a definition already has its register.
type colorer struct {
	function   *Func
	cfg        *controlFlowGraph
	liveness   *liveness
	affinities affinitySets
	regs       []Reg
	fileStates [fileAndSpillAreaCount]registerFileState

	kindMasks              [fileAndSpillAreaCount]CFGMask // the kinds of value in each file
	interferingUses        []Operand                      // uses that the current definition must not overlap
	canReleaseReservations bool                           // no lane is inactive, so a released unit is free for either kind of value
	failedFile             int                            // the file in which a value found no free register, or none
	failedValueSize        int                            // the size of that value
	failedMinRegister      int                            // and its lowest allowed unit

	currentBlock          BlockID
	position              int32 // index of the current instruction
	lastMaskWrite         int32 // the last instruction that could have changed the mask
	hasMaskChangeInBody   bool  // some block changes the mask in its body
	liveRanges            []liveRange
	valuesAssignedInBlock []Value // values that have had a register in this block
	avoidedTuples         []avoidedTuple
	expiredTupleCount     int // the length of the expired prefix of avoidedTuples
	relocations           []relocation
	evictionCandidates    []evictionCandidate
	evictionCosts         []int32
	usesInFile            []Operand
}

type avoidedTuple struct {
	tuple          Value
	expiryPosition int32
}

type liveRange struct {
	allocRequest
	defPosition int32 // index of the defining instruction
	isAssigned  bool
	hasHint     bool
}

// run colors f and returns the file in which coloring failed, or none. The caller must reset c.files first.
func (c *colorer) run(f *Func, g *controlFlowGraph, l *liveness) int {
	c.function, c.cfg, c.liveness, c.failedFile = f, g, l, noIndex
	c.regs = reuse.ResizeFilled(c.regs, len(f.Values), NoReg)
	c.relocations, c.avoidedTuples, c.expiredTupleCount = c.relocations[:0], c.avoidedTuples[:0], 0
	c.initLiveRanges()
	c.hasMaskChangeInBody = c.affinities.build(f)
	for b := BlockID(0); int(b) < len(f.Blocks) && c.failedFile == noIndex; b++ {
		first := len(c.relocations)
		c.colorBlock(b)
		c.undoLocalRelocations(first)
	}
	c.restoreInitialRegisters()
	return c.failedFile
}

func (c *colorer) colorBlock(b BlockID) {
	for i := range c.fileStates {
		c.fileStates[i].clearLiveValues()
	}
	c.currentBlock, c.position, c.valuesAssignedInBlock = b, c.function.Blocks[b].StartIndex, c.valuesAssignedInBlock[:0]
	c.lastMaskWrite = c.position - 1
	for _, v := range c.liveness.getLiveInValues(b) {
		liveRange := &c.liveRanges[v]
		liveRange.isAssigned, c.valuesAssignedInBlock = true, append(c.valuesAssignedInBlock, v)
		c.fileStates[liveRange.file].markUnitsLive(&liveRange.allocRequest, int(c.regs[v]))
	}
	phis := c.function.getBlockPhis(b)
	c.allocatePhis(b, phis)
	c.canReleaseReservations = !c.cfg.blocks[b].hasInactiveLanes
	if c.canReleaseReservations {
		for i := range MaxFileCount {
			c.fileStates[i].leaveRegion(!c.cfg.blocks[b].isNested)
		}
	}
	c.releaseWholeWaveReservations()
	f, code := c.function, c.function.BlockInstrs(b)[len(phis):]
	c.position += int32(len(phis))
	for i := 0; i < len(code) && c.failedFile == noIndex; i, c.position = i+1, c.position+1 {
		in := &code[i]
		if in.Flags&(Epilogue|Branch) != 0 {
			c.canReleaseReservations = false // the phi copies precede this instruction
		}
		if c.expiredTupleCount < len(c.avoidedTuples) {
			c.expireAvoidedTuples()
		}
		operands := f.getOperands(in)
		var useFlags OperandFlags
		for j := int(in.DefCount); j < len(operands); j++ {
			o := &operands[j]
			if useFlags |= o.Flags; o.Flags&Kill != 0 {
				c.releaseValue(o.Value)
			}
		}
		if useFlags&Kill != 0 && in.Flags&ReadsLate != 0 {
			c.avoidKilledUses(f.Uses(in))
		}
		switch in.Op {
		case OpInput:
			c.assignRegister(operands[0].Value, int(f.Values[operands[0].Value].Hint))
		case OpCollect:
			c.allocateCollect(in)
		case OpSplit:
			c.allocateSplit(in)
		default:
			c.allocateDefs(in, operands, useFlags)
		}
		c.releaseUnusedDefs(operands[:in.DefCount])
		if in.WrittenStates&f.Target.ExecMaskState != 0 {
			c.lastMaskWrite = c.position
		}
	}
	for i := range MaxFileCount {
		c.fileStates[i].recordEdgeReservations()
	}
}

// releaseWholeWaveReservations lets lane values reuse the registers of dead whole-wave values, which outside loops are
// not written again.
func (c *colorer) releaseWholeWaveReservations() {
	if block := &c.cfg.blocks[c.currentBlock]; block.hasInactiveLanes && block.loopHeader == noIndex {
		for i := range MaxFileCount {
			c.fileStates[i].releaseWholeWaveReservations()
		}
	}
}

func (c *colorer) releaseUnusedDefs(defs []Operand) {
	for i := range defs {
		if defs[i].Flags&Kill != 0 {
			c.releaseValue(defs[i].Value)
		}
	}
}

func (c *colorer) releaseValue(v Value) {
	if c.failedFile != noIndex {
		return
	}
	liveRange, at := &c.liveRanges[v], int(c.regs[v])
	liveRange.isAssigned = false
	b, releaseReservation := &c.fileStates[liveRange.file], c.canReleaseReservations && liveRange.file < MaxFileCount
	if w, mask := &b.bitmapWords[at>>6], computeUnitMask(at, liveRange.size); at&63+int(liveRange.size) <= 64 && w.sharedMask&mask == 0 {
		w.releaseMask(liveRange.cfgIndex, mask, releaseReservation)
	} else {
		b.releaseUnits(&liveRange.allocRequest, at, releaseReservation)
	}
}

// findReusableRegister returns the register of use o if v has a compatible class, or none.
func (c *colorer) findReusableRegister(o *Operand, v Value) int {
	if !o.IsValue() || c.regs[o.Value] == NoReg || !c.function.Values[o.Value].isCompatible(c.function.Values[v].Class) {
		return noIndex
	}
	return int(c.regs[o.Value]) + int(o.Offset)
}

// allocatePhis first assigns the phis that can reuse the register of an operand.
func (c *colorer) allocatePhis(b BlockID, phis []Instr) {
	c.interferingUses = c.interferingUses[:0]
	for i := 0; i < MaxFileCount && len(phis) > 0; i++ {
		c.fileStates[i].applyEdgeReservations()
	}
	for i := range phis {
		v := c.function.getResultValue(&phis[i])
		if at := c.findMostCommonRegister(v, c.function.Uses(&phis[i])); at != noIndex {
			c.assignRegister(v, at)
		}
	}
	for i := range phis {
		v := c.function.getResultValue(&phis[i])
		if c.regs[v] == NoReg {
			c.allocateValue(v)
		}
		c.function.Operands[phis[i].FirstOperandIndex].Reg = c.regs[v] // the destination of the phi copies, even if v is relocated later
		if c.cfg.blocks[b].loopEnd != noIndex && c.failedFile == noIndex {
			c.preferLoopPhiRegister(v)
		}
	}
	c.canReleaseReservations = false
	for i := range phis {
		c.releaseUnusedDefs(c.function.Defs(&phis[i]))
	}
}

// findMostCommonRegister returns the free register that holds most of a phi's operands.
func (c *colorer) findMostCommonRegister(v Value, uses []Operand) int {
	const maxOperands = 8
	uses = uses[:min(len(uses), maxOperands)]
	root, offset := c.affinities.findRoot(v)
	best, bestScore := noIndex, 0
	for i := range uses {
		at := c.findReusableRegister(&uses[i], v)
		if at == best || !c.canAssign(v, at) {
			continue
		}
		score := 0
		if at == int(c.affinities[root].registerHints[0])+offset {
			score++
		}
		for j := i; j < len(uses); j++ {
			if c.findReusableRegister(&uses[j], v) == at {
				score += 2
			}
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	return best
}

// collectInterferingUses lists the uses that def may not overlap even if the instruction kills them.
func (c *colorer) collectInterferingUses(uses []Operand, def *Operand, all bool) {
	c.interferingUses = c.interferingUses[:0]
	result := &c.liveRanges[def.Value]
	for i := range uses {
		o := &uses[i]
		if !o.IsValue() {
			continue
		}
		if use := &c.liveRanges[o.Value]; use.file == result.file && (use.cfgIndex != result.cfgIndex || all && o.Flags&Tied == 0 || o.Flags&(LateKill|ReadWrite) != 0) {
			c.interferingUses = append(c.interferingUses, *o)
		}
	}
}

// allocateDefs assigns the definitions of a target instruction. useFlags is the union of the flags of its uses.
func (c *colorer) allocateDefs(in *Instr, operands []Operand, useFlags OperandFlags) {
	defs, uses := operands[:in.DefCount], operands[in.DefCount:]
	for i := range defs {
		def := &defs[i]
		if !def.IsValue() {
			continue
		}
		if def.Flags&EarlyClobber != 0 || useFlags&(LateKill|ReadWrite) != 0 || c.kindMasks[c.liveRanges[def.Value].file] == BothCFGs {
			c.collectInterferingUses(uses, def, def.Flags&EarlyClobber != 0)
		} else if c.interferingUses = c.interferingUses[:0]; useFlags&(Tied|PreferTied) == 0 && c.tryAllocateUnconstrained(def.Value) {
			continue
		}
		preferred := noIndex
		for j := 0; i == 0 && useFlags&(Tied|PreferTied) != 0 && j < len(uses); j++ {
			switch o := &uses[j]; {
			case o.Flags&(Tied|PreferTied) == 0:
			case o.Flags&Tied != 0 && c.canAssign(def.Value, c.findReusableRegister(o, def.Value)):
				c.assignRegister(def.Value, c.findReusableRegister(o, def.Value))
			case o.Flags&Tied != 0:
				c.collectInterferingUses(uses, def, true) // the copy comes before the other uses are read
			case o.Flags&PreferTied != 0 && !c.canAssign(def.Value, preferred):
				preferred = c.findReusableRegister(o, def.Value)
			}
		}
		if c.regs[def.Value] == NoReg {
			c.allocateWithPreference(def.Value, preferred)
		}
	}
}

// allocateCollect assigns a tuple the register that needs the fewest copies of its parts.
func (c *colorer) allocateCollect(in *Instr) {
	def := &c.function.Operands[in.FirstOperandIndex]
	v, uses := def.Value, c.function.Uses(in)
	info := &c.function.Values[v]
	c.collectInterferingUses(uses, def, false)
	if info.Hint != NoReg && c.canAssign(v, int(info.Hint)) {
		c.assignRegister(v, int(info.Hint))
		return
	}
	best, bestScore, offset := noIndex, 0, 0
	if root, _ := c.affinities.findRoot(v); len(uses) > 1 || uses[0].Flags&Kill != 0 || root == v && c.affinities[v].unassignedCount == 1 {
		for i := range uses {
			if at := c.findReusableRegister(&uses[i], v) - offset; at != best && c.canAssignShared(v, at) {
				if kept := c.countCoalescedUnits(v, uses, at); kept > bestScore {
					best, bestScore = at, kept
				}
			}
			offset += c.function.countCopiedUnits(info.Class, &uses[i])
		}
	}
	if best == noIndex {
		c.allocateValue(v)
	} else {
		c.assignRegister(v, best)
	}
}

// countCoalescedUnits counts the units of tuple v that need no copy if it starts at unit at. It returns zero if
// the remaining copies would overwrite a live value.
func (c *colorer) countCoalescedUnits(v Value, uses []Operand, at int) int {
	class := c.function.Values[v].Class
	kept := 0
	for i := range uses {
		o := &uses[i]
		r := allocRequest{cfgIndex: uint8(class.getCFGIndex()), size: uint8(c.function.countCopiedUnits(class, o))}
		inPlace := c.findReusableRegister(o, v) == at
		if inPlace {
			kept += int(r.size)
		}
		if (!inPlace || !c.canShareRegister(v, o.Value)) && !c.fileStates[class.File].isFree(&r, at) {
			return 0
		}
		at += int(r.size)
	}
	return kept
}

// canShareRegister reports whether a copy can use its source's register while both are live.
func (c *colorer) canShareRegister(a, b Value) bool {
	return !c.liveness.values[a].isMutable && !c.liveness.values[b].isMutable
}

// avoidTuple makes other values avoid the unused parts of tuple for some instructions. It is probably the result
// of a load, so overwriting a part would stall until the load completes.
func (c *colorer) avoidTuple(tuple Value) {
	const instructions = 48
	liveRange := &c.liveRanges[tuple]
	c.fileStates[liveRange.file].setHintedUnits(int(c.regs[tuple]), int(liveRange.size), true)
	c.avoidedTuples = append(c.avoidedTuples, avoidedTuple{tuple, c.position + instructions})
}

// avoidKilledUses makes other values avoid the registers that an instruction may still be reading.
func (c *colorer) avoidKilledUses(uses []Operand) {
	for _, o := range uses {
		if o.Flags&Kill != 0 && c.fileStates[c.liveRanges[o.Value].file].isRoundRobin {
			c.avoidTuple(o.Value)
		}
	}
}

func (c *colorer) expireAvoidedTuples() {
	for ; c.expiredTupleCount < len(c.avoidedTuples) && c.avoidedTuples[c.expiredTupleCount].expiryPosition < c.position; c.expiredTupleCount++ {
		tuple := c.avoidedTuples[c.expiredTupleCount].tuple
		c.fileStates[c.liveRanges[tuple].file].setHintedUnits(int(c.regs[tuple]), int(c.liveRanges[tuple].size), false)
	}
}

// allocateSplit coalesces the results of a split with its source where possible.
func (c *colorer) allocateSplit(in *Instr) {
	tuple, defs := &c.function.Uses(in)[0], c.function.Defs(in)
	c.interferingUses = c.interferingUses[:0]
	offset, taken := 0, 0
	for _, def := range defs {
		taken += int(def.Size) * int(1-def.getKillBit()) * int(min(def.getValueOrZero(), 1))
		if v := def.Value; def.IsValue() && c.findReusableRegister(tuple, v) != noIndex {
			if at := c.findReusableRegister(tuple, v) + offset; c.canAssign(v, at) || c.canShareRegister(v, tuple.Value) && c.canAssignShared(v, at) {
				c.assignRegister(v, at)
			}
		}
		offset += int(def.Size)
	}
	if tuple.IsValue() && taken < int(tuple.Size) {
		c.avoidTuple(tuple.Value)
	}
	for i := range defs {
		if def := &defs[i]; def.IsValue() && c.regs[def.Value] == NoReg {
			c.collectInterferingUses(c.function.Uses(in), def, false)
			c.allocateValue(def.Value)
		}
	}
}
