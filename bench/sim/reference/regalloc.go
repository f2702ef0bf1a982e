package reference

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// liveRange is the inclusive range of instructions in which a register is live in some lane.
type liveRange struct{ firstIndex, lastIndex int32 }

// forEachRegister visits the instruction's result and operand registers.
func (s *decodedInstr) forEachRegister(visit func(*virtualRegister)) {
	for _, list := range [...][]scalarRegisters{s.results, s.args} {
		for i := range list {
			visit(&list[i].lowRegister)
			visit(&list[i].highRegister)
		}
	}
}

// computeLiveRanges returns each register's range from its first to its last reference,
// extended over every loop that contains only one of the two.
func (p *program) computeLiveRanges() []liveRange {
	liveRanges := slices.Repeat([]liveRange{{-1, -1}}, p.registerCount)
	for i := range int32(len(p.code)) {
		p.code[i].forEachRegister(func(c *virtualRegister) {
			if liveRanges[*c].firstIndex < 0 {
				liveRanges[*c].firstIndex = i
			}
			liveRanges[*c].lastIndex = i
		})
	}
	var loops []liveRange
	widened := slices.Clone(liveRanges)
	for i := range int32(len(p.code)) {
		s := &p.code[i]
		if len(loops) > 0 && loops[len(loops)-1].lastIndex < i {
			loops = loops[:len(loops)-1]
		}
		if s.instr.Op == ir.Loop && s.results == nil {
			loops = append(loops, liveRange{i, s.jumpTarget})
		}
		s.forEachRegister(func(c *virtualRegister) {
			live, wide := liveRanges[*c], &widened[*c]
			for n := len(loops) - 1; n >= 0 && (live.firstIndex < loops[n].firstIndex || live.lastIndex > loops[n].lastIndex); n-- {
				wide.firstIndex, wide.lastIndex = min(wide.firstIndex, loops[n].firstIndex), max(wide.lastIndex, loops[n].lastIndex)
			}
		})
	}
	return widened
}

// allocateRegisters renumbers the registers by linear scan, so that disjoint live ranges share one.
// This keeps a wave's state small enough for the CPU cache.
func (p *program) allocateRegisters() {
	liveRanges, renamed := p.computeLiveRanges(), make([]virtualRegister, p.registerCount)
	renamed[undefinedRegister], p.registerCount = undefinedRegister, int(undefinedRegister)+1
	for i, c := range p.constants {
		renamed[c.register], p.constants[i].register = virtualRegister(p.registerCount), virtualRegister(p.registerCount)
		p.registerCount++
	}
	// For each instruction, the lists of live ranges that begin and end there, linked through next.
	heads, next := make([][2]virtualRegister, len(p.code)), make([][2]virtualRegister, len(liveRanges))
	for c, live := range liveRanges {
		if c != int(zeroRegister) && renamed[c] == 0 && live.firstIndex >= 0 {
			next[c] = [2]virtualRegister{heads[live.firstIndex][0], heads[live.lastIndex][1]}
			heads[live.firstIndex][0], heads[live.lastIndex][1] = virtualRegister(c), virtualRegister(c)
		}
	}
	var free []virtualRegister
	for i := range p.code {
		for c := heads[i][0]; c != 0; c = next[c][0] {
			if len(free) == 0 {
				free = append(free, virtualRegister(p.registerCount))
				p.registerCount++
			}
			renamed[c], free = free[len(free)-1], free[:len(free)-1]
		}
		for c := heads[i][1]; c != 0; c = next[c][1] {
			free = append(free, renamed[c])
		}
		p.renameRegisters(&p.code[i], renamed)
	}
}

func (p *program) renameRegisters(s *decodedInstr, renamed []virtualRegister) {
	operands := append(append(p.allocateScalars(len(s.results)+len(s.args)), s.results...), s.args...) // copy: instructions share these slices
	s.results, s.args = operands[:len(s.results)], operands[len(s.results):]
	s.forEachRegister(func(c *virtualRegister) { *c = renamed[*c] })
	if len(s.results) > 0 {
		s.dst = s.results[0].lowRegister
	}
	for i, c := range [...]*virtualRegister{&s.src0, &s.src1, &s.src2} {
		if i < len(s.args) {
			*c = s.args[i].lowRegister
		}
	}
}
