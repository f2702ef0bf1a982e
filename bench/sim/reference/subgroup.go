package reference

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// propagatePoisonToAllLanes poisons the result in all lanes if an operand is poison in any active lane.
func (w *wave) propagatePoisonToAllLanes(s *decodedInstr) {
	w.setPoisonMask(s, -min(w.computePoisonMask(s.args), 1)|w.computeAmbiguousExecPoison())
}

// computeAmbiguousExecPoison returns all ones if a Kill has left an active quad with only helper lanes.
// A Demote of no lanes may or may not terminate such a quad, so the exec mask is unspecified.
func (w *wave) computeAmbiguousExecPoison() uint64 {
	if w.hasDemote && w.execMask&^lanes.ExpandToQuads(w.liveMask&^w.helperMask) != 0 {
		return ^uint64(0)
	}
	return 0
}

func (w *wave) execVote(s *decodedInstr) {
	votes := w.registers[s.src0].boolMask & w.execMask
	switch s.instr.Op {
	case ir.Any:
		votes = min(votes, 1)
	case ir.All:
		votes = 1 - min(votes^w.execMask, 1)
	default:
	}
	w.broadcastResult(s, votes)
	w.propagatePoisonToAllLanes(s)
}

func (w *wave) execElect(s *decodedInstr) {
	w.registers[s.dst].boolMask, w.registers[s.dst].poisonMask = w.execMask&-w.execMask, w.computeAmbiguousExecPoison()
}

func (w *wave) execMaskedBitCount(s *decodedInstr) {
	for lane := range lanes.IterateMask(w.execMask) {
		w.registerValues(s.dst)[lane] = uint32(bits.OnesCount64(w.readLane(s.args[0], lane) & sim.MaskFirstLanes(lane)))
	}
	w.setPoisonMask(s, w.computePoisonMask(s.args))
}

// execPermute reads the operand from another lane. Reading an inactive lane gives poison.
func (w *wave) execPermute(s *decodedInstr) {
	readable, poison := w.execMask&^w.registers[s.src0].poisonMask, w.registers[s.src1].poisonMask|w.computeAmbiguousExecPoison()
	if s.instr.Op == ir.ReadLane && w.matchFirstLane(s.src1, w.execMask) != w.execMask {
		poison = w.execMask
	}
	for lane := range lanes.IterateMask(w.execMask) {
		source := int(w.registerValues(s.src1)[lane]) & (w.waveSize - 1)
		switch s.instr.Op {
		case ir.ReadFirst:
			source = bits.TrailingZeros64(w.execMask)
		case ir.QuadSwizzle:
			source = lane&^3 | int(s.instr.Imm>>(lane&3*2)&3)
		}
		value := w.readLane(s.args[0], source)
		if readable>>source&1 == 0 {
			value, poison = 0, poison|1<<lane
		}
		w.writeLane(s.results[0], lane, value)
	}
	w.setPoisonMask(s, poison)
}

func (w *wave) execDerivative(s *decodedInstr) {
	stride, keep := 1, 0
	if s.instr.Imm&ir.DerivativeY != 0 {
		stride = 2
	}
	if s.instr.Imm&ir.DerivativeFine != 0 {
		keep = 3 &^ stride
	}
	for lane := range lanes.IterateMask(w.execMask) {
		first := lane&^3 | lane&keep
		w.writeLane(s.results[0], lane, s.instr.Type.Format().Sub(w.readLane(s.args[0], first+stride), w.readLane(s.args[0], first)))
	}
	w.setPoisonMask(s, lanes.ExpandToQuads(^w.execMask|w.registers[s.src0].poisonMask))
}

// laneValues holds a value for every lane of the subgroup, active or not.
type laneValues [sim.MaxLanes]uint64

// readShiftedOperand returns the operand shifted up by shift lanes, with the identity for inactive lanes.
func (w *wave) readShiftedOperand(s *decodedInstr, shift int) (r laneValues) {
	identity := s.instr.Combine().Identity(s.instr.Type)
	for lane := range w.waveSize {
		if r[lane] = identity; w.execMask<<shift>>lane&1 != 0 {
			r[lane] = w.readLane(s.args[0], lane-shift)
		}
	}
	return r
}

func (w *wave) execReduce(s *decodedInstr) {
	r, op, cluster := w.readShiftedOperand(s, 0), ir.Instr{Op: s.instr.Combine().Op(), Type: s.instr.Type}, min(s.instr.Cluster(), w.waveSize)
	for distance := 1; distance < cluster; distance *= 2 {
		for lane := 0; lane < w.waveSize; lane += 2 * distance {
			r[lane] = ir.Eval(&op, r[lane], r[lane+distance], 0)
		}
	}
	for lane := range lanes.IterateMask(w.execMask) {
		w.writeLane(s.results[0], lane, r[lane&^(cluster-1)])
	}
	w.propagatePoisonToAllLanes(s)
}

// execScan combines in the order that ir.InclusiveScan specifies.
func (w *wave) execScan(s *decodedInstr) {
	const rowLanes = 16
	r, op, half := w.readShiftedOperand(s, int(s.instr.Op-ir.InclusiveScan)), ir.Instr{Op: s.instr.Combine().Op(), Type: s.instr.Type}, 1
	for ; w.waveSize > rowLanes && half < rowLanes; half *= 2 {
		for lane := w.waveSize - 1; lane > 0; lane-- {
			if lane%rowLanes >= half {
				r[lane] = ir.Eval(&op, r[lane], r[lane-half], 0)
			}
		}
	}
	for ; half < w.waveSize; half *= 2 {
		for lane := range w.waveSize {
			if lane&half != 0 {
				r[lane] = ir.Eval(&op, r[lane], r[lane&^(half-1)-1], 0)
			}
		}
	}
	for lane := range lanes.IterateMask(w.execMask) {
		w.writeLane(s.results[0], lane, r[lane])
	}
	w.propagatePoisonToAllLanes(s)
}
