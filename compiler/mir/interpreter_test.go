package mir

import "slices"

// The test targets have four lanes and one kind of arithmetic: every result is a hash of the operands. A wrong
// register therefore changes the output.
const testLaneCount = 4

const (
	opHash Op = FirstTargetOp + iota
	opLoad
	opStore
	opConst
	opCompare // writes the condition code
	opSelect  // reads it
	opClobber // writes it with no reader
	opIf
	opElse
	opEnd
	opLoop
	opBreak
	opJump
	opJumpIfEmpty
	opJumpIfOdd
)

const (
	stateMask ImplicitState = 1 << iota
	stateCondition
	stateMemory
)

var testOps = []OpDescriptor{
	opHash:        {Name: "hash", Flags: Remat, Latency: 4},
	opLoad:        {Name: "load", Latency: 100, ReadStates: stateMemory},
	opStore:       {Name: "store", WrittenStates: stateMemory},
	opConst:       {Name: "const", Flags: Remat},
	opCompare:     {Name: "compare", WrittenStates: stateCondition},
	opSelect:      {Name: "choose", ReadStates: stateCondition},
	opClobber:     {Name: "clobber", WrittenStates: stateCondition},
	opIf:          {Name: "if", Flags: Epilogue, WrittenStates: stateMask},
	opElse:        {Name: "else", Flags: Prologue, WrittenStates: stateMask},
	opEnd:         {Name: "end", Flags: Prologue, WrittenStates: stateMask},
	opLoop:        {Name: "loop", Flags: Epilogue},
	opBreak:       {Name: "break", Flags: Epilogue, WrittenStates: stateMask},
	opJump:        {Name: "jump", Flags: Branch},
	opJumpIfEmpty: {Name: "jump.empty", Flags: Branch},
	opJumpIfOdd:   {Name: "jump.odd", Flags: Branch},
}

// newSplitFileTarget has separate scalar and vector register files, like RDNA2.
func newSplitFileTarget(scalars, vectors int) *Target {
	return &Target{Ops: testOps, ExecMaskState: stateMask, TransientState: stateCondition, Files: []RegisterFile{
		{Name: "s", UnitCount: scalars, HintOnlyUnitCount: 2, MaxMoveUnits: 2, SlotsPerHostUnit: 64, SpillHostFile: 1},
		{Name: "v", UnitCount: vectors, LaneUnitCount: 1, MaxMoveUnits: 1, ComputeUnitBudget: func(n int) int { return roundUp(n, 8) }},
	}}
}

// newUnifiedFileTarget packs scalars among its vectors, like Gen12.
func newUnifiedFileTarget(vectors int) *Target {
	return &Target{Ops: testOps, ExecMaskState: stateMask, TransientState: stateCondition, Files: []RegisterFile{
		{Name: "f", UnitCount: 16, MaxMoveUnits: 2, SlotsPerHostUnit: 16, SpillHostFile: 1},
		{Name: "r", UnitCount: vectors * testLaneCount, LaneUnitCount: testLaneCount, MaxMoveUnits: 4, IsRoundRobin: true, SpillReserveUnitCount: testLaneCount},
	}}
}

// interpreter runs a Func before or after allocation.
type interpreter struct {
	function       *Func
	cfg            controlFlowGraph
	isAllocated    bool
	wordsByAddress map[wordAddress]uint32

	execMask                  uint8
	maskStack                 []maskFrame
	conditionCode, memoryHash uint32
	outputWords               []uint32
}

type wordAddress struct{ space, wordIndex int }

type maskFrame struct {
	elseMask, entryMask uint8
	iterationCount      uint32 // zero for an if
}

func interpretFunc(f *Func, allocated bool) []uint32 {
	m := &interpreter{function: f, isAllocated: allocated, wordsByAddress: map[wordAddress]uint32{}, execMask: 1<<testLaneCount - 1}
	m.cfg.build(f)
	for file := range f.Target.Files {
		for word := range 16 {
			m.wordsByAddress[wordAddress{file, word}] = uint32(word)
		}
	}
	for b := BlockID(0); int(b) < len(f.Blocks); {
		b = m.executeBlock(b)
	}
	return m.outputWords
}

func combineHash(a, b uint32) uint32 { return (a^b)*0x9e3779b1 + a>>13 + 1 }

// listAddresses returns the word addresses of an operand. Those of a lane value are in lane order.
func (m *interpreter) listAddresses(o Operand) []wordAddress {
	class := m.function.Values[o.Value].Class
	perUnit := 1
	if m.function.Target.Files[class.File].LaneUnitCount == 1 {
		perUnit = testLaneCount
	}
	first := wordAddress{fileAndSpillAreaCount + int(o.Value), int(o.Offset) * perUnit}
	if m.isAllocated {
		first = wordAddress{int(class.File), int(o.Reg) * perUnit}
	}
	addresses := make([]wordAddress, int(o.Size)*perUnit)
	for i := range addresses {
		addresses[i] = wordAddress{first.space, first.wordIndex + i}
	}
	return addresses
}

func (m *interpreter) isLaneOperand(o Operand) bool {
	return o.IsValue() && m.function.Values[o.Value].Flags&WholeWave == 0
}

func (m *interpreter) readWords(addresses []wordAddress) []uint32 {
	words := make([]uint32, len(addresses))
	for i, c := range addresses {
		words[i] = m.wordsByAddress[c]
	}
	return words
}

func (m *interpreter) writeWords(o Operand, addresses []wordAddress, words []uint32) {
	for i, c := range addresses {
		if !m.isLaneOperand(o) || m.execMask>>(i%testLaneCount)&1 != 0 {
			m.wordsByAddress[c] = words[i]
		}
	}
}

// readCopySource returns the words that a use gives to the definition to.
func (m *interpreter) readCopySource(to, from Operand) []uint32 {
	if !from.IsValue() {
		to.Size = from.Size
		return slices.Repeat([]uint32{from.Bits()}, len(m.listAddresses(to)))
	}
	words := m.readWords(m.listAddresses(from))
	if !m.isLaneOperand(to) || m.isLaneOperand(from) {
		return words
	}
	var broadcast []uint32
	for _, w := range words {
		broadcast = append(broadcast, slices.Repeat([]uint32{w}, testLaneCount)...)
	}
	return broadcast
}

func (m *interpreter) copyPhis(b BlockID, graph CFGMask) {
	var results []Operand
	var words [][]uint32
	m.cfg.forEachPhiUse(m.function, b, func(phi *Instr, operand int32) {
		if to := m.function.Defs(phi)[0]; m.function.Values[to.Value].getCFGMask() == graph {
			results, words = append(results, to), append(words, m.readCopySource(to, m.function.Operands[operand]))
		}
	})
	for i, to := range results {
		m.writeWords(to, m.listAddresses(to), words[i])
	}
}

func (m *interpreter) executeBlock(b BlockID) BlockID {
	next := b + 1
	for at := m.function.Blocks[b].StartIndex; at <= m.function.Blocks[b].EndIndex; at++ {
		for graph := LogicalCFG; graph <= LinearCFG; graph <<= 1 {
			if !m.isAllocated && at == m.function.findPhiCopyPoint(b, graph) {
				m.copyPhis(b, graph)
			}
		}
		if at == m.function.Blocks[b].EndIndex {
			break
		}
		if in := &m.function.Instrs[at]; in.Op < FirstTargetOp {
			m.executePseudo(in)
		} else if in.Op < opIf {
			m.executeALU(in)
		} else if m.executeControl(in) {
			next = BlockID(in.Imm[0])
		}
	}
	return next
}

func (m *interpreter) executePseudo(in *Instr) {
	defs, uses := m.function.Defs(in), m.function.Uses(in)
	slot := func(o Operand) []wordAddress {
		o.Reg = Reg(in.Imm[0])
		addresses := m.listAddresses(o)
		for i := range addresses {
			addresses[i].space += MaxFileCount
		}
		return addresses
	}
	switch in.Op {
	case OpInput:
		addresses, info := m.listAddresses(defs[0]), m.function.Values[defs[0].Value]
		for i, c := range addresses {
			m.wordsByAddress[c] = uint32(int(info.Hint)*len(addresses)/int(info.Size) + i)
		}
	case OpCollect, OpMove, OpSplit:
		var words []uint32
		for _, o := range uses {
			words = append(words, m.readCopySource(defs[0], o)...)
		}
		for _, o := range defs {
			m.writeWords(o, m.listAddresses(o), words)
			words = words[len(m.listAddresses(o)):]
		}
	case OpSwap:
		a, b := m.readWords(m.listAddresses(defs[0])), m.readWords(m.listAddresses(defs[1]))
		m.writeWords(defs[0], m.listAddresses(defs[0]), b)
		m.writeWords(defs[1], m.listAddresses(defs[1]), a)
	case OpSpill:
		m.writeWords(uses[0], slot(uses[0]), m.readWords(m.listAddresses(uses[0])))
	case OpReload:
		m.writeWords(defs[0], m.listAddresses(defs[0]), m.readWords(slot(defs[0])))
	}
}

// hashUses hashes an instruction's uses for each lane.
func (m *interpreter) hashUses(in *Instr) (lanes [testLaneCount]uint32) {
	seed := in.Mods
	if in.ReadStates&stateCondition != 0 {
		seed = combineHash(seed, m.conditionCode)
	}
	if in.ReadStates&stateMemory != 0 {
		seed = combineHash(seed, m.memoryHash)
	}
	for lane := range lanes {
		lanes[lane] = seed
		for _, o := range m.function.Uses(in) {
			template := o
			if o.Flags&Tied != 0 {
				template = m.function.Defs(in)[0]
			}
			for i, w := range m.readCopySource(template, o) {
				if !m.isLaneOperand(template) || i%testLaneCount == lane {
					lanes[lane] = combineHash(lanes[lane], w)
				}
			}
		}
	}
	return lanes
}

func (m *interpreter) executeALU(in *Instr) {
	if in.DefCount > 0 && m.function.Defs(in)[0].Flags&EarlyClobber != 0 {
		def := m.function.Defs(in)[0]
		m.writeWords(def, m.listAddresses(def), make([]uint32, len(m.listAddresses(def))))
	}
	lanes := m.hashUses(in)
	for n, o := range m.function.Operands[in.FirstOperandIndex:][:in.DefCount+in.UseCount] {
		if n >= int(in.DefCount) && o.Flags&ReadWrite == 0 {
			continue
		}
		words := make([]uint32, len(m.listAddresses(o)))
		for i := range words {
			words[i] = combineHash(lanes[i%testLaneCount], uint32(i+n<<8))
		}
		m.writeWords(o, m.listAddresses(o), words)
	}
	if in.WrittenStates&stateCondition != 0 {
		m.conditionCode = lanes[0]
	}
	for lane, w := range lanes {
		if in.Op == opStore && m.execMask>>lane&1 != 0 {
			m.memoryHash, m.outputWords = combineHash(m.memoryHash, w), append(m.outputWords, w)
		}
	}
}

// executeControl runs a control instruction and reports whether it jumps.
func (m *interpreter) executeControl(in *Instr) bool {
	top := len(m.maskStack) - 1
	loop := top
	for loop >= 0 && m.maskStack[loop].iterationCount == 0 {
		loop--
	}
	switch in.Op {
	case opIf:
		var taken uint8
		for lane, w := range m.hashUses(in) {
			if w>>9&1 != 0 || in.Imm[0] != 0 && m.maskStack[loop].iterationCount > 2 {
				taken |= 1 << lane
			}
		}
		m.maskStack = append(m.maskStack, maskFrame{elseMask: m.execMask &^ taken, entryMask: m.execMask})
		m.execMask &= taken
	case opElse:
		m.execMask = m.maskStack[top].elseMask
	case opEnd:
		m.execMask, m.maskStack = m.maskStack[top].entryMask, m.maskStack[:top]
	case opLoop:
		m.maskStack = append(m.maskStack, maskFrame{entryMask: m.execMask, iterationCount: 1})
	case opBreak:
		for i := loop + 1; i <= top; i++ {
			m.maskStack[i].entryMask &^= m.execMask
		}
		m.execMask = 0
	case opJumpIfEmpty:
		m.maskStack[loop].iterationCount++
		return m.execMask == 0
	case opJumpIfOdd:
		return m.hashUses(in)[0]>>9&1 != 0
	}
	return in.Op == opJump
}
