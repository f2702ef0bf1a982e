package mir

import (
	"math/rand/v2"
	"slices"
)

// programGenerator generates random structured programs for the test targets.
type programGenerator struct {
	*Func
	rng               *rand.Rand
	scalarClass       Class
	vectorClass       Class
	valuesInScope     []Value
	isMutable         map[Value]bool
	operandWindowSize int // how far back operands come from, which sets the pressure
	statementBudget   int
}

func generateProgram(f *Func, t *Target, seed uint64, size, window int) {
	f.Reset(t)
	w := &programGenerator{Func: f, rng: rand.New(rand.NewPCG(seed, 1)), isMutable: map[Value]bool{}, operandWindowSize: window, statementBudget: size}
	w.scalarClass, w.vectorClass = Class{Size: 1, Flags: WholeWave}, Class{File: 1, Size: uint8(t.Files[1].LaneUnitCount)}
	if w.vectorClass.Size > 1 {
		w.scalarClass.File = 1
	}
	f.StartBlock()
	w.valuesInScope = []Value{f.AddInput(w.scalarClass, 1), f.AddInput(w.vectorClass, Reg(w.vectorClass.Size))}
	for w.statementBudget > 0 {
		w.emitSequence(0)
	}
	for _, v := range w.valuesInScope[max(0, len(w.valuesInScope)-window):] {
		w.emitOp(opStore, 0, NewVirtualOperand(v))
	}
}

func (w *programGenerator) sampleBernoulli(n int) bool { return w.rng.IntN(n) == 0 }

func (w *programGenerator) emitOp(op Op, defs int, operands ...Operand) *Instr {
	w.statementBudget--
	in := w.Emit(op, defs, operands...)
	in.Mods = w.rng.Uint32()
	return in
}

// pickValue returns a recent value whose class satisfies accepts, or an input.
func (w *programGenerator) pickValue(accepts func(Class) bool) Value {
	for range 8 {
		if v := w.valuesInScope[len(w.valuesInScope)-1-w.rng.IntN(min(w.operandWindowSize, len(w.valuesInScope)))]; accepts(w.Values[v].Class) {
			return v
		}
	}
	return w.valuesInScope[0]
}

// pickSource returns an operand that may feed arithmetic of class c.
func (w *programGenerator) pickSource(c Class) Operand {
	return NewVirtualOperand(w.pickValue(func(from Class) bool { return from.getCFGIndex() >= c.getCFGIndex() }))
}

// pickCopySource returns a one-register operand that may be copied to class c.
func (w *programGenerator) pickCopySource(c Class) Operand {
	v := w.pickValue(func(from Class) bool { return from.isCompatible(c) || from.isCompatible(w.scalarClass) })
	from := w.Values[v].Class
	if w.sampleBernoulli(8) || !from.isCompatible(c) && c.getCFGIndex() == 1 {
		return NewConstOperand(w.rng.Uint32())
	}
	granularity := w.countUnitsPerRegister(from)
	return NewSubRegisterOperand(v, granularity*w.rng.IntN(int(from.Size)/granularity), granularity)
}

func (w *programGenerator) pickClass(wide bool) Class {
	c := []Class{w.vectorClass, w.vectorClass, w.vectorClass, w.vectorClass, w.scalarClass, w.scalarClass, {File: 1 - w.scalarClass.File, Size: 1, Flags: WholeWave}}[w.rng.IntN(7)]
	if wide && (c.isCompatible(w.vectorClass) || c.isCompatible(w.scalarClass)) {
		c.Size *= uint8(2 + w.rng.IntN(3))
		c.Align = uint8(c.getCFGIndex() * 2)
	}
	return c
}

func (w *programGenerator) emitSequence(depth int) {
	for n := w.rng.IntN(12); n > 0 && w.statementBudget > 0; n-- {
		switch choice := w.rng.IntN(24); {
		case choice > 2 || depth > 3:
			w.emitStatement()
		case choice == 0:
			w.emitLoop(depth + 1)
		default:
			w.emitIf(depth+1, choice == 1)
		}
	}
}

func (w *programGenerator) emitStatement() {
	c := w.pickClass(w.sampleBernoulli(5))
	v := w.NewValue(c)
	a, b := w.pickSource(c), w.pickSource(c)
	if c.File == 0 && c.Size == 1 && w.Target.Files[0].HintOnlyUnitCount > 0 && w.sampleBernoulli(4) {
		w.Values[v].Hint = Reg(w.Target.Files[0].UnitCount - 2)
	}
	switch w.rng.IntN(14) {
	case 0:
		w.emitOp(opStore, 0, w.pickSource(w.vectorClass), a)
		return
	case 1:
		w.emitOp(opLoad, 1, NewVirtualOperand(v).WithFlags(EarlyClobber), a)
	case 2, 3:
		operands := []Operand{NewVirtualOperand(v)}
		for range int(c.Size) / w.countUnitsPerRegister(c) {
			operands = append(operands, w.pickCopySource(c))
		}
		w.emitOp(OpCollect, 1, operands...)
	case 4:
		w.emitSplit()
		return
	case 5:
		w.emitOp(opHash, 1, NewVirtualOperand(v), a, w.pickFullOperand(c).WithFlags(Tied))
	case 6:
		w.emitOp(opCompare, 0, w.pickSource(w.scalarClass))
		w.emitOp(opSelect, 1, NewVirtualOperand(v), a, b.WithFlags(LateKill))
	case 7:
		w.emitOp(opClobber, 1, NewVirtualOperand(v), a)
	case 8:
		w.emitOp(opConst, 1, NewVirtualOperand(v))
	case 9:
		if w.isMutable[a.Value] {
			w.emitOp(opHash, 0, a.WithFlags(ReadWrite), w.pickSource(w.Values[a.Value].Class))
		}
		w.emitOp(opHash, 1, NewVirtualOperand(v), b)
		w.isMutable[v] = true
	default:
		w.emitOp(opHash, 1, NewVirtualOperand(v), a, b.WithFlags(PreferTied))
	}
	w.valuesInScope = append(w.valuesInScope, v)
}

// pickFullOperand returns an operand of the full size of class c.
func (w *programGenerator) pickFullOperand(c Class) Operand {
	if int(c.Size) == w.countUnitsPerRegister(c) {
		return w.pickCopySource(c)
	}
	if v := w.pickValue(func(from Class) bool { return from == c }); w.Values[v].Class == c {
		return NewVirtualOperand(v)
	}
	return NewConstOperand(w.rng.Uint32())
}

func (w *programGenerator) emitSplit() {
	tuple := w.pickValue(func(c Class) bool { return int(c.Size) > w.countUnitsPerRegister(c) })
	part := w.Values[tuple].Class
	part.Size, part.Align = uint8(w.countUnitsPerRegister(part)), 0
	var operands []Operand
	for range w.Values[tuple].Size / part.Size {
		v := w.NewValue(part)
		operands, w.valuesInScope = append(operands, NewVirtualOperand(v)), append(w.valuesInScope, v)
	}
	w.emitOp(OpSplit, len(operands), append(operands, NewVirtualOperand(tuple))...)
}

func (w *programGenerator) pickPhiClasses(uniform bool) (classes []Class) {
	for range w.rng.IntN(2 + w.operandWindowSize/4) {
		if c := w.pickClass(w.sampleBernoulli(8)); uniform || c.getCFGIndex() == 0 {
			classes = append(classes, c)
		}
	}
	return classes
}

func (w *programGenerator) pickPhiOperands(classes []Class) (operands []Operand) {
	for _, c := range classes {
		operands = append(operands, w.pickFullOperand(c))
	}
	return operands
}

func (w *programGenerator) emitPhis(classes []Class, edges ...[]Operand) {
	for i, c := range classes {
		v := w.NewValue(c)
		operands := []Operand{NewVirtualOperand(v)}
		for _, edge := range edges {
			operands = append(operands, edge[i])
		}
		w.emitOp(OpPhi, 1, operands...)
		w.valuesInScope = append(w.valuesInScope, v)
	}
}

// emitArm emits the body of an arm, and returns its phi operands and its last block.
func (w *programGenerator) emitArm(depth int, classes []Class) ([]Operand, BlockID) {
	scope := len(w.valuesInScope)
	w.emitSequence(depth)
	operands := w.pickPhiOperands(classes)
	w.valuesInScope = w.valuesInScope[:scope]
	return operands, w.CurrentBlock()
}

func (w *programGenerator) emitIf(depth int, uniform bool) {
	classes, head, graph := w.pickPhiClasses(uniform), w.CurrentBlock(), LogicalCFG
	if uniform {
		graph = BothCFGs
		w.emitOp(opJumpIfOdd, 0, w.pickSource(w.scalarClass))
	} else {
		w.emitOp(opIf, 0, w.pickSource(w.vectorClass))
	}
	split := len(w.Instrs) - 1
	w.AddEdge(head, w.StartBlock(), BothCFGs)
	first, firstEnd := w.emitArm(depth, classes)
	if uniform {
		w.emitOp(opJump, 0)
	}
	jump, other := len(w.Instrs)-1, w.StartBlock()
	w.AddEdge(head, other, graph)
	if !uniform {
		w.AddEdge(firstEnd, other, LinearCFG)
		w.emitOp(opElse, 0)
	}
	second, secondEnd := w.emitArm(depth, classes)
	join := w.StartBlock()
	w.AddEdge(firstEnd, join, graph)
	w.AddEdge(secondEnd, join, BothCFGs)
	w.emitPhis(classes, first, second)
	if uniform {
		w.Instrs[split].Imm[0], w.Instrs[jump].Imm[0] = uint32(other), uint32(join)
	} else {
		w.emitOp(opEnd, 0)
	}
}

func (w *programGenerator) emitLoop(depth int) {
	carried, results, scope := w.pickPhiClasses(true), w.pickPhiClasses(false), len(w.valuesInScope)
	initial := w.pickPhiOperands(carried)
	w.emitOp(opLoop, 0)
	header, firstPhi := w.StartBlock(), len(w.Instrs)
	w.AddEdge(header-1, header, BothCFGs)
	w.emitPhis(carried, initial, initial)
	var exits [][]Operand
	var breaks []BlockID
	for range 1 + w.rng.IntN(2) {
		w.emitSequence(depth)
		w.emitOp(opIf, 0, w.pickSource(w.vectorClass)).Imm[0] = 1
		head := w.CurrentBlock()
		w.AddEdge(head, w.StartBlock(), BothCFGs)
		operands, end := w.emitArm(depth+1, results)
		exits, breaks = append(exits, operands), append(breaks, end)
		w.emitOp(opBreak, 0)
		w.AddEdge(head, w.StartBlock(), BothCFGs)
		w.AddEdge(end, w.CurrentBlock(), LinearCFG)
		w.emitOp(opEnd, 0)
	}
	w.emitSequence(depth)
	w.emitOp(opJumpIfEmpty, 0).Imm[0] = uint32(w.CurrentBlock() + 2)
	latch := w.StartBlock()
	for i, o := range w.pickPhiOperands(carried) {
		w.Uses(&w.Instrs[firstPhi+i])[1] = o
	}
	w.emitOp(opJump, 0).Imm[0] = uint32(header)
	w.AddEdge(latch-1, latch, BothCFGs)
	w.AddEdge(latch, header, BothCFGs)
	w.AddEdge(latch-1, w.StartBlock(), LinearCFG)
	for _, b := range breaks {
		w.AddEdge(b, w.CurrentBlock(), LogicalCFG)
	}
	w.valuesInScope = slices.Clip(w.valuesInScope[:scope])
	w.emitPhis(results, exits...)
	w.emitOp(opEnd, 0)
}
