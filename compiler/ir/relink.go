package ir

import (
	"fmt"
)

// Relink sets the links and edges of all markers from their order, after instructions have moved.
func (f *Func) Relink() error {
	type openLoop struct {
		marker                    Value
		breakCount, continueCount uint64
	}
	var open []Value
	var loops []openLoop
	for i := range f.Instrs {
		v, in := Value(i), &f.Instrs[i]
		if !in.Op.IsMarker() {
			continue
		}
		top := &f.Instrs[None]
		if len(open) > 0 {
			top = &f.Instrs[open[len(open)-1]]
		}
		switch {
		case in.Op == If:
			in.Imm, open = 0, append(open, v)
		case in.Op == Loop:
			open, loops = append(open, v), append(loops, openLoop{marker: v, continueCount: 1})
		case in.Op == Else && top.Op == If && top.Imm == 0:
			top.Imm = uint64(v)
		case in.Op == EndIf && top.Op == If && top.Imm != 0:
			f.Instrs[top.Link()].Imm, in.Imm, open = uint64(v), uint64(open[len(open)-1]), open[:len(open)-1]
		case in.Op == EndLoop && top.Op == Loop:
			loop := loops[len(loops)-1]
			top.Imm, in.Imm = uint64(v), uint64(loop.marker)|loop.continueCount<<32
			open, loops = open[:len(open)-1], loops[:len(loops)-1]
		case (in.Op == Break || in.Op == Continue) && len(loops) > 0:
			loop := &loops[len(loops)-1]
			edge := &loop.breakCount
			if in.Op == Continue {
				edge = &loop.continueCount
			}
			in.Imm = uint64(loop.marker) | *edge<<32
			*edge++
		default:
			return fmt.Errorf("instruction %d: misplaced %s", v, in.Op)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("instruction %d: %s is not closed", open[len(open)-1], f.Instrs[open[len(open)-1]].Op)
	}
	return nil
}
