package reference

import (
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// TrackSharedInitialization makes uninitialized shared memory read as poison instead of zero. It slows every shared
// memory access, so use it only to diagnose a mismatch. Call it before execution.
func (it *Interpreter) TrackSharedInitialization() {
	it.hasSharedShadow = true
	for i := range it.code {
		s := &it.code[i]
		if run, op := s.handler, s.instr.Op; op >= ir.Load && op <= ir.Atomic && s.instr.Access().Space == ir.Shared {
			s.handler = func(w *wave, s *decodedInstr) { w.execWithSharedShadow(s, run) }
		}
	}
}

func (w *wave) execWithSharedShadow(s *decodedInstr, run func(*wave, *decodedInstr)) {
	parts := s.results
	if s.instr.Op == ir.Store {
		parts = s.args[2:]
	}
	var uninitialized uint64
	for i, part := range parts {
		size := part.typ.Bytes()
		for lane := range lanes.IterateMask(w.execMask) {
			shadow := sim.SliceInBounds(w.sharedShadow, w.registerValues(s.src0)[lane]+s.instr.Access().Offset+uint32(i)*size, size)
			if readUint(shadow) != shadowInitialized&part.typ.Mask() {
				uninitialized |= 1 << lane
			}
			if s.instr.Op == ir.Store || s.instr.Combine() == ir.Exchange {
				writeUint(shadow, shadowInitialized)
			}
		}
	}
	run(w, s)
	for _, result := range s.results {
		w.registers[result.lowRegister].poisonMask |= uninitialized
	}
}
