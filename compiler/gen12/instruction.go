package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// machineInstr is one instruction after allocation, or a label.
type machineInstr struct {
	isa.Inst
	sourceLine ir.Line
	label      labelKind
	// hasContinue marks the WHILE of a loop with a CONT.
	hasContinue bool
	footprint   registerFootprint // set by the scoreboard pass
	// dstWaitTokenMask and srcWaitTokenMask are the tokens that sync instructions wait for first.
	dstWaitTokenMask, srcWaitTokenMask uint16
	// indirectRange is the register range that an indirect source may read.
	indirectRange struct{ firstRegister, registerCount uint8 }
	// source1RegisterCount is the number of registers in a send's second source.
	source1RegisterCount uint8
}

// labelKind marks a machineInstr that is a label and has no code. Until encoding, JIP and UIP are instruction indices.
type labelKind uint8

const (
	loopHeader labelKind = iota + 1
	haltTarget
)

// isControlFlow reports whether s is a label or a branch.
func (s *machineInstr) isControlFlow() bool { return s.label != 0 || s.Op.Format() == isa.FormatBranch }

// accessesFlags reports whether the instruction reads or writes any flag.
func (s *machineInstr) accessesFlags() bool {
	isFlag := func(o *isa.Operand) bool { return o.File == isa.ARF && o.Num&^15 == isa.RegFlag }
	return s.Pred != isa.PredNone || s.Cond != isa.CondNone && s.Op != isa.Sel && s.Op != isa.Csel || isFlag(&s.Dst) || isFlag(&s.Src[0])
}

// registerSet has a bit for each general register. The last one stands for a0 too.
type registerSet struct{ low, high uint64 }

const addressBit = isa.RegisterCount - 1

func newRegisterRange(first, count int) registerSet {
	run := uint64(1)<<count - 1
	if first >= 64 {
		return registerSet{0, run << (first - 64)}
	}
	return registerSet{run << first, run >> (64 - first)}
}

func (a registerSet) union(b registerSet) registerSet {
	return registerSet{a.low | b.low, a.high | b.high}
}

func (a registerSet) intersects(b registerSet) bool { return a.low&b.low|a.high&b.high != 0 }

func (s *machineInstr) computeOperandRegisters(o *isa.Operand) registerSet {
	switch {
	case o.File == isa.GRF:
		return newRegisterRange(int(o.Num), (int(o.Sub)+o.ComputeExtent(int(s.ExecSize))+isa.RegisterBytes-1)/isa.RegisterBytes)
	case o.File == isa.Indirect:
		return newRegisterRange(int(s.indirectRange.firstRegister), int(s.indirectRange.registerCount)).union(newRegisterRange(addressBit, 1))
	case o.File == isa.ARF && o.Num == isa.RegAddress:
		return newRegisterRange(addressBit, 1)
	}
	return registerSet{}
}

// computeFootprint returns the registers that s reads and writes, except for a descriptor in a0.
func (s *machineInstr) computeFootprint() (reads, writes registerSet) {
	if s.Op.Format() == isa.FormatSend {
		return newRegisterRange(int(s.Src[0].Num), s.Desc.MessageLength()).union(newRegisterRange(int(s.Src[1].Num), int(s.source1RegisterCount))),
			newRegisterRange(int(s.Dst.Num), s.Desc.ResponseLength())
	}
	return s.computeOperandRegisters(&s.Src[0]).union(s.computeOperandRegisters(&s.Src[1])).union(s.computeOperandRegisters(&s.Src[2])), s.computeOperandRegisters(&s.Dst)
}
