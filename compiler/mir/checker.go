package mir

import (
	"fmt"
	"slices"
)

// allocationChecker proves, by abstract interpretation of the lowered code, that every operand holds the value that it named
// before spilling and allocation. It follows regalloc2's checker: moves, swaps, spills and reloads transfer symbols between
// locations, and a join keeps the symbols on which all its edges agree.
type allocationChecker struct {
	isEnabled bool
	symbolTable
	// definitions lists the pseudo-instruction results, which leave no instruction in the lowered code.
	definitions []loweredDefinition

	function *Func
	// fileOffsets holds the first location of each register file and spill area, and the location count.
	fileOffsets [fileAndSpillAreaCount + 1]int
	state       symbolicState
	entryStates []symbolicState
	// wholeWaveWrites holds, for each block, the locations that it overwrites in inactive lanes too.
	wholeWaveWrites [][]int
}

// symbolicState holds the symbol in each location, for lane values and for whole-wave values. It is nil for a CFG in which
// the position is unreachable.
type symbolicState [2][]symbol

// loweredDefinition says that destination holds its value from an instruction index on.
type loweredDefinition struct {
	block       BlockID
	instrIndex  int32
	destination Operand
	// phiOperandIndex, if not zero, makes this a check that destination holds that operand of the original function.
	phiOperandIndex int32
}

// enable records f as the code that the allocator's output must be equivalent to.
func (c *allocationChecker) enable(f *Func) {
	c.isEnabled, c.definitions = true, c.definitions[:0]
	c.buildSymbols(f)
}

func (c *allocationChecker) check(f *Func, g *controlFlowGraph, usage *[MaxFileCount]RegisterUsage) error {
	c.function = f
	for file := range fileAndSpillAreaCount {
		unitCount := usage[file%MaxFileCount].SlotCount
		if file < len(f.Target.Files) {
			unitCount = f.Target.Files[file].UnitCount
		}
		c.fileOffsets[file+1] = c.fileOffsets[file] + unitCount
	}
	c.collectWholeWaveWrites()
	locationCount := c.fileOffsets[fileAndSpillAreaCount]
	c.entryStates = make([]symbolicState, len(f.Blocks))
	c.entryStates[0] = symbolicState{make([]symbol, locationCount), make([]symbol, locationCount)}
	hasChanged := make([]bool, len(f.Blocks))
	for b := BlockID(0); int(b) < len(f.Blocks); b++ {
		c.state, hasChanged[b] = c.entryStates[b], false
		if g.blocks[b].loopEnd == noIndex {
			c.entryStates[b] = symbolicState{}
		} else {
			c.state = symbolicState{slices.Clone(c.state[0]), slices.Clone(c.state[1])}
		}
		if err := c.checkBlock(b); err != nil {
			return fmt.Errorf("allocation checker: block %d: %w", b, err)
		}
		for e := g.blocks[b].firstSucc; e != noIndex; e = g.edges[e].nextSucc {
			if c.propagateState(g, f.Edges[e]) {
				hasChanged[f.Edges[e].To] = true
			}
		}
		// States only lose symbols, so a mismatch before the fixed point is a mismatch at it too.
		for header := g.blocks[b].loopHeader; header != noIndex && g.blocks[header].loopEnd == b; header = g.blocks[header].parentLoop {
			if hasChanged[header] {
				b = header - 1
				break
			}
		}
	}
	return nil
}

func (c *allocationChecker) collectWholeWaveWrites() {
	f := c.function
	c.wholeWaveWrites = make([][]int, len(f.Blocks))
	for b := range BlockID(len(f.Blocks)) {
		for _, in := range f.BlockInstrs(b) {
			for i, o := range f.Operands[in.FirstOperandIndex:][:in.DefCount+in.UseCount] {
				isWritten := i < int(in.DefCount) || o.Flags&ReadWrite != 0 || in.Op == OpSpill
				if !isWritten || !o.IsValue() || c.getCFGIndex(o) == 0 || f.Target.Files[f.Values[o.Value].File].LaneUnitCount == 0 {
					continue
				}
				first := c.locateOperand(o)
				if in.Op == OpSpill {
					first = c.locateSlot(&in, o)
				}
				for unit := range int(o.Size) {
					c.wholeWaveWrites[b] = append(c.wholeWaveWrites[b], first+unit)
				}
			}
		}
	}
}

// propagateState meets the current state into the entry state of the edge's target, and reports whether that changed.
func (c *allocationChecker) propagateState(g *controlFlowGraph, edge Edge) (hasChanged bool) {
	for index, symbols := range c.state {
		if edge.GraphMask>>index&1 == 0 || symbols == nil {
			continue
		}
		symbols = slices.Clone(symbols)
		if edge.GraphMask == LogicalCFG {
			c.clobberInactiveLanes(g, edge, symbols)
		}
		entry := &c.entryStates[edge.To][index]
		if *entry == nil {
			*entry, hasChanged = symbols, true
		}
		for location, old := range *entry {
			if old != symbols[location] && old != unknownSymbol {
				(*entry)[location], hasChanged = unknownSymbol, true
			}
		}
	}
	return hasChanged
}

// clobberInactiveLanes applies the whole-wave writes that can run while a lane waits on a divergent edge.
func (c *allocationChecker) clobberInactiveLanes(g *controlFlowGraph, edge Edge, symbols []symbol) {
	first, end := edge.From+1, edge.To
	if edge.To <= edge.From {
		end = g.blocks[edge.To].loopEnd + 1
	}
	for header := g.blocks[edge.From].loopHeader; header != noIndex && g.blocks[header].loopEnd < edge.To; header = g.blocks[header].parentLoop {
		first = header
	}
	for b := first; b < end; b++ {
		for _, location := range c.wholeWaveWrites[b] {
			symbols[location] = unknownSymbol
		}
	}
}

func (c *allocationChecker) checkBlock(b BlockID) error {
	f, block := c.function, c.function.Blocks[b]
	next, _ := slices.BinarySearchFunc(c.definitions, b, func(d loweredDefinition, b BlockID) int { return int(d.block - b) })
	for index := block.StartIndex; ; index++ {
		for ; next < len(c.definitions) && c.definitions[next].block == b && c.definitions[next].instrIndex == index; next++ {
			if err := c.applyDefinition(&c.definitions[next]); err != nil {
				return fmt.Errorf("copy before instruction %d: %w", index-block.StartIndex, err)
			}
		}
		if index == block.EndIndex {
			return nil
		}
		if in := &f.Instrs[index]; in.Op < FirstTargetOp {
			c.applyCopy(in)
		} else if err := c.applyTargetInstr(in); err != nil {
			return fmt.Errorf("%s: %w", f.formatInstr(in, f.formatPhysicalOperand), err)
		}
	}
}

func (c *allocationChecker) applyDefinition(d *loweredDefinition) error {
	if d.phiOperandIndex != 0 {
		return c.expectOperand(d.destination, c.originalFunc.Operands[d.phiOperandIndex])
	}
	v, symbols := c.function.Values[d.destination.Value].originalValue, c.state[c.getCFGIndex(d.destination)]
	if v == 0 || symbols == nil {
		return nil
	}
	first := c.locateOperand(d.destination)
	for unit, s := range c.getUnits(v) {
		if err := c.expectSymbol(d.destination, unit, s.source); err != nil {
			return err
		}
		if s.name != unknownSymbol {
			symbols[first+unit] = s.name
		}
	}
	return nil
}

// applyCopy interprets an OpMove, OpSwap, OpSpill or OpReload.
func (c *allocationChecker) applyCopy(in *Instr) {
	operands := c.function.Operands[in.FirstOperandIndex:]
	o := operands[0]
	index, register := c.getCFGIndex(o), c.locateOperand(o)
	for unit := range int(o.Size) {
		switch in.Op {
		case OpSpill:
			c.writeLocation(index, c.locateSlot(in, o)+unit, c.readLocation(index, register+unit))
		case OpReload:
			c.writeLocation(index, register+unit, c.readLocation(index, c.locateSlot(in, o)+unit))
		case OpSwap:
			other := c.locateOperand(operands[1]) + unit
			saved := c.readLocation(index, other)
			c.writeLocation(index, other, c.readLocation(index, register+unit))
			c.writeLocation(index, register+unit, saved)
		default:
			c.writeLocation(index, register+unit, c.readMoveSource(operands[1], unit*int(operands[1].Size)/int(o.Size)))
		}
	}
}

func (c *allocationChecker) readMoveSource(source Operand, unit int) symbol {
	switch source.Kind {
	case KindConst:
		return newConstantSymbol(source.Bits())
	case KindValue:
		return c.readLocation(c.getCFGIndex(source), c.locateOperand(source)+unit)
	}
	return unknownSymbol
}

func (c *allocationChecker) applyTargetInstr(in *Instr) error {
	f, original := c.function, *in
	if in.DefCount > 0 && int(in.FirstOperandIndex) >= len(c.originalFunc.Operands) {
		v := f.Values[f.getResultValue(in)].originalValue
		if original = c.findRematInstr(v); original.Op != in.Op || original.Mods != in.Mods || original.Imm != in.Imm || original.UseCount != in.UseCount {
			return fmt.Errorf("it does not rematerialize %%%d", v)
		}
	}
	for i, o := range f.Uses(in) {
		if expected := c.originalFunc.Uses(&original)[i]; o.IsValue() {
			if err := c.expectOperand(o, expected); err != nil {
				return err
			}
		}
	}
	for i, o := range f.Uses(in) {
		if o.IsValue() && o.Flags&ReadWrite != 0 {
			c.invalidateCopies(o, c.originalFunc.Uses(&original)[i])
		}
	}
	for _, o := range f.Defs(in) {
		if o.IsValue() {
			for unit, s := range c.getUnits(f.Values[o.Value].originalValue) {
				c.writeLocation(c.getCFGIndex(o), c.locateOperand(o)+unit, s.name)
			}
		}
	}
	return nil
}

// invalidateCopies leaves the symbols of an operand that is updated in place only in its registers.
func (c *allocationChecker) invalidateCopies(o, original Operand) {
	index, units := c.getCFGIndex(o), c.getUnits(original.Value)[original.Offset:][:o.Size]
	for location, s := range c.state[index] {
		if s >= units[0].name && s <= units[len(units)-1].name {
			c.state[index][location] = unknownSymbol
		}
	}
	for unit, s := range units {
		c.writeLocation(index, c.locateOperand(o)+unit, s.name)
	}
}

// expectOperand checks that the registers of o hold an operand of the original function.
func (c *allocationChecker) expectOperand(o, original Operand) error {
	for unit := range int(o.Size) {
		if err := c.expectSymbol(o, unit, c.getCopiedSymbol(c.function.Values[o.Value].Class, original, unit)); err != nil {
			return err
		}
	}
	return nil
}

func (c *allocationChecker) expectSymbol(o Operand, unit int, expected symbol) error {
	index := c.getCFGIndex(o)
	if actual := c.readLocation(index, c.locateOperand(o)+unit); expected != unknownSymbol && actual != expected && c.state[index] != nil {
		return fmt.Errorf("%s%d holds %s, expected %s", c.function.formatFileName(o.Value), int(o.Reg)+unit, actual, expected)
	}
	return nil
}

func (c *allocationChecker) getCFGIndex(o Operand) int {
	return c.function.Values[o.Value].getCFGIndex()
}

func (c *allocationChecker) locateOperand(o Operand) int {
	return c.fileOffsets[c.function.Values[o.Value].File] + int(o.Reg)
}

func (c *allocationChecker) locateSlot(in *Instr, register Operand) int {
	return c.fileOffsets[MaxFileCount+c.function.Values[register.Value].File] + int(in.Imm[0])
}

func (c *allocationChecker) readLocation(cfgIndex, location int) symbol {
	if c.state[cfgIndex] == nil {
		return unknownSymbol
	}
	return c.state[cfgIndex][location]
}

// writeLocation also destroys any value of the other kind in the location.
func (c *allocationChecker) writeLocation(cfgIndex, location int, s symbol) {
	if symbols := c.state[cfgIndex]; symbols != nil {
		symbols[location] = s
	}
	if symbols := c.state[1-cfgIndex]; symbols != nil {
		symbols[location] = unknownSymbol
	}
}
