package reference

import (
	"fmt"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// wave is one subgroup.
type wave struct {
	*Interpreter
	indexInWorkgroup int // within its workgroup
	pc               int // the index of the next instruction
	state            workgroup.WaveState
	spinDetector     workgroup.SpinDetector

	execMask, liveMask, helperMask uint64
	controlFrames                  []controlFrame
	registers                      []register
	scratch, scratchShadow         []byte // scratchShadow is 1 for each initialized byte of scratch
}

type register struct {
	values     *sim.Lanes
	boolMask   uint64 // of a Bool
	poisonMask uint64 // the lanes whose value is undefined
}

// controlFrame holds the inactive lanes of one if or loop.
type controlFrame struct {
	pendingMask    uint64 // lanes waiting for the else branch or the next iteration
	reconvergeMask uint64 // lanes waiting for the end of the region
}

func newWave(it *Interpreter) *wave {
	w := &wave{Interpreter: it, controlFrames: make([]controlFrame, it.maxNestingDepth), registers: make([]register, it.registerCount)}
	words := make([]uint32, it.registerCount*it.waveSize+sim.MaxLanes)
	for i := range w.registers {
		w.registers[i].values = (*sim.Lanes)(words[i*it.waveSize:])
	}
	w.registers[undefinedRegister].poisonMask = ^uint64(0)
	for _, c := range it.constants {
		lanes.Fill(w.registerValues(c.register), c.bits, sim.MaskFirstLanes(it.waveSize))
		w.registers[c.register].boolMask = ^uint64(0)
	}
	w.scratch, w.scratchShadow = make([]byte, int(it.function.ScratchBytes)*it.waveSize), make([]byte, int(it.function.ScratchBytes)*it.waveSize)
	return w
}

func (w *wave) reset(count int, helpers uint64) {
	w.pc, w.execMask, w.liveMask, w.helperMask = 0, sim.MaskFirstLanes(count), sim.MaskFirstLanes(count), helpers
	w.spinDetector = workgroup.NewSpinDetector(w.hasAtomics)
	clear(w.scratch)
	clear(w.scratchShadow)
	w.stepCount += 1 + uint64(len(w.scratch))>>12 // so that the step limit also bounds empty shaders
}

// runUntilTermination runs a wave that belongs to no workgroup, and so has no other wave to yield to.
func (w *wave) runUntilTermination() (err error) {
	for w.state = workgroup.Running; err == nil && w.state != workgroup.Terminated; {
		err = w.run()
	}
	return err
}

// run executes until the wave reaches a barrier, spins or terminates.
func (w *wave) run() error {
	code, registers := w.code, w.registers
	remaining := int64(min(w.options.StepLimit(), 1<<62)) - int64(w.stepCount)
	initial := remaining
	for w.state = workgroup.Running; w.pc < len(code) && w.state == workgroup.Running && remaining >= 0; remaining-- {
		s := &code[w.pc]
		w.pc++
		if s.wasExecuted = true; s.handler != nil {
			s.handler(w, s)
			continue
		}
		d, a, b, c := &registers[s.dst], &registers[s.src0], &registers[s.src1], &registers[s.src2]
		d.poisonMask = a.poisonMask | b.poisonMask | c.poisonMask
		lanes.Run(s.op, d.values, a.values, b.values, c.values, w.execMask)
	}
	if w.stepCount += uint64(initial - remaining); w.state == workgroup.Running {
		w.state = workgroup.Terminated
	}
	if remaining < 0 {
		return sim.Faultf(sim.StepLimitExceeded, "the reference interpreter exceeded the limit of %d instructions", w.options.StepLimit())
	}
	return nil
}

func (w *wave) registerValues(c virtualRegister) *sim.Lanes { return w.registers[c].values }

// readLane returns one lane of any scalar.
func (w *wave) readLane(s scalarRegisters, lane int) uint64 {
	if s.typ == ir.Bool {
		return w.registers[s.lowRegister].boolMask >> lane & 1
	}
	return uint64(w.registerValues(s.lowRegister)[lane]) | uint64(w.registerValues(s.highRegister)[lane])<<32
}

func (w *wave) writeLane(s scalarRegisters, lane int, value uint64) {
	r := &w.registers[s.lowRegister]
	if s.typ == ir.Bool {
		r.boolMask = r.boolMask&^(1<<lane) | value<<lane
		return
	}
	r.values[lane] = uint32(value)
	if s.typ == ir.B64 {
		w.registerValues(s.highRegister)[lane] = uint32(value >> 32)
	}
}

// broadcastResult sets the first result to value in all active lanes.
func (w *wave) broadcastResult(s *decodedInstr, value uint64) {
	lanes.Fill(w.registerValues(s.dst), uint32(value), w.execMask)
	if s.instr.Type == ir.B64 {
		lanes.Fill(w.registerValues(s.results[0].highRegister), uint32(value>>32), w.execMask)
	}
	w.registers[s.dst].boolMask, w.registers[s.dst].poisonMask = -value, 0
}

// computePoisonMask returns the active lanes in which any scalar of list is poison.
func (w *wave) computePoisonMask(list []scalarRegisters) (mask uint64) {
	for _, s := range list {
		mask |= w.registers[s.lowRegister].poisonMask
	}
	return mask & w.execMask
}

// setPoisonMask sets the poison mask of all results of s.
func (w *wave) setPoisonMask(s *decodedInstr, poison uint64) {
	for _, result := range s.results {
		w.registers[result.lowRegister].poisonMask = poison
	}
}

// reportUndefinedBehavior records undefined behaviour, if it occurs in any lane.
func (w *wave) reportUndefinedBehavior(s *decodedInstr, laneMask uint64, description string) {
	if laneMask == 0 || w.undefinedBehavior != nil {
		return
	}
	if line := w.function.Lines[s.value].Number(); line != 0 {
		description += fmt.Sprintf(" at line %d", line)
	}
	w.undefinedBehavior = sim.Faultf(sim.UndefinedBehavior, "%s", description)
}

// iterateInStoreOrder yields the lanes of a mask in the order in which their writes take effect.
func (w *wave) iterateInStoreOrder(mask uint64) func(func(int) bool) {
	return func(yield func(int) bool) {
		for mask != 0 {
			lane := bits.TrailingZeros64(mask)
			if w.options.ShouldReverseOrder {
				lane = bits.Len64(mask) - 1
			}
			if mask &^= 1 << lane; !yield(lane) {
				return
			}
		}
	}
}
