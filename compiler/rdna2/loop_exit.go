package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// With loop-exit=per-break, a break updates the loop's mask immediately, as loops.go shows. With
// loop-exit=latch it only sets its lanes in a boolean phi. All lanes of the iteration reconverge at the
// latch, where the loop's only conditional break tests that phi:
//
//	L0: s_mov done, 0
//	    ...
//	    s_or done, done, exec       in the arm of each break
//	    ...
//	    s_or exec, exec, done       the join
//	    s_or left, left, done       the break
//	    s_andn2 exec, exec, left
//	    s_cbranch_execnz L0

func (s *selector) beginLatchExit(r *controlFlowRegion) {
	if r.flags&flagWritesExec != 0 && s.opts.LoopExit == option.LoopExitLatch {
		r.breakMask = s.emitSALU(s.laneMaskOps.mov, zeroConstant)
	}
}

func (s *selector) emitLatchExit(r *controlFlowRegion) {
	if r.breakMask.IsValue() {
		s.setExec(s.laneMaskOps.or, execRegister, r.breakMask).Flags |= mir.Epilogue
		s.emitInPlaceUpdate(s.laneMaskOps.or, r.savedMask, r.breakMask).Flags |= mir.Epilogue
		s.setExec(s.laneMaskOps.andn2, execRegister, r.savedMask).Flags |= mir.Epilogue
	}
}
