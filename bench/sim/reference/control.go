package reference

import (
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// setExecMask activates the live lanes of mask. If there are none, it jumps to the next marker that can reactivate lanes.
func (w *wave) setExecMask(s *decodedInstr, mask uint64) {
	if w.execMask = mask & w.liveMask; w.execMask == 0 {
		w.pc = int(s.skipTarget)
	}
}

func (w *wave) evaluateCondition(s *decodedInstr) uint64 {
	w.reportUndefinedBehavior(s, w.computePoisonMask(s.args), "a condition that depends on an undefined value")
	return w.registers[s.src0].boolMask & w.execMask
}

func (w *wave) execIf(s *decodedInstr) {
	taken := w.evaluateCondition(s)
	w.controlFrames[s.frameIndex].pendingMask = w.execMask &^ taken
	w.setExecMask(s, taken)
}

func (w *wave) execElse(s *decodedInstr) {
	w.controlFrames[s.frameIndex].reconvergeMask = w.execMask
	w.setExecMask(s, w.controlFrames[s.frameIndex].pendingMask)
}

func (w *wave) execEndIf(s *decodedInstr) {
	w.setExecMask(s, w.execMask|w.controlFrames[s.frameIndex].reconvergeMask)
}

func (w *wave) execLoop(s *decodedInstr) { w.controlFrames[s.frameIndex] = controlFrame{} }

func (w *wave) execBreak(s *decodedInstr) {
	w.controlFrames[s.frameIndex].reconvergeMask |= w.execMask
	w.setExecMask(s, 0)
}

func (w *wave) execContinue(s *decodedInstr) {
	w.controlFrames[s.frameIndex].pendingMask |= w.execMask
	w.setExecMask(s, 0)
}

func (w *wave) execEndLoop(s *decodedInstr) {
	f := &w.controlFrames[s.frameIndex]
	if w.execMask, f.pendingMask = (w.execMask|f.pendingMask)&w.liveMask, 0; w.execMask != 0 {
		if w.pc = int(s.jumpTarget) + 1; w.spinDetector.CountIteration() && w.spinDetector.ShouldYield(w.hashRegisters()) {
			w.state = workgroup.Spinning
		}
	} else {
		w.setExecMask(s, f.reconvergeMask)
	}
}

func (w *wave) hashRegisters() (hash workgroup.RegisterHash) {
	hash.AddWord(w.execMask)
	for i := range w.registers {
		hash.AddWord(w.registers[i].boolMask)
		hash.AddLanes(w.registers[i].values)
	}
	return hash
}

// execPhiCopies copies each phi's operand to its result in the active lanes.
func (w *wave) execPhiCopies(s *decodedInstr) {
	for i, result := range s.results {
		to, from := &w.registers[result.lowRegister], &w.registers[s.args[i].lowRegister]
		to.poisonMask ^= (to.poisonMask ^ from.poisonMask) & w.execMask
		if result.typ == ir.Bool {
			to.boolMask ^= (to.boolMask ^ from.boolMask) & w.execMask
			continue
		}
		copyLanes(to.values, from.values, w.execMask)
		if result.typ == ir.B64 {
			copyLanes(w.registerValues(result.highRegister), w.registerValues(s.args[i].highRegister), w.execMask)
		}
	}
}

func copyLanes(to, from *lanes.Array, mask uint64) { lanes.Run(lanes.Move, to, from, from, from, mask) }

func (w *wave) execKill(s *decodedInstr) {
	w.liveMask &^= w.evaluateCondition(s)
	w.setExecMask(s, w.execMask)
}

func (w *wave) execDemote(s *decodedInstr) {
	w.helperMask |= w.evaluateCondition(s)
	w.liveMask &= lanes.ExpandToQuads(w.liveMask &^ w.helperMask)
	w.setExecMask(s, w.execMask)
}

func (w *wave) execIsHelper(s *decodedInstr) {
	w.registers[s.dst].boolMask, w.registers[s.dst].poisonMask = w.helperMask, 0
}

func (w *wave) execBarrier(s *decodedInstr) {
	w.reportUndefinedBehavior(s, w.liveMask&^w.execMask, "a barrier that only some lanes reach")
	w.state = workgroup.AtBarrier
}
