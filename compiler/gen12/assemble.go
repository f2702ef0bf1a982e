package gen12

import (
	"math/bits"
	"slices"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/object"
)

type assembler struct {
	controlStack  []controlFrame
	byteOffsets   []int32
	branchIndices []int32
	encodedBytes  []byte
	lines         []object.Line
}

// controlFrame is an IF or a loop that encloses the current instruction of resolveBranches.
type controlFrame struct {
	endIndex          int32 // its ENDIF or WHILE
	elseIndex         int32 // the start of an IF's second arm
	outerJoinIndex    int32 // this and outerLoopEndIndex are restored when the frame is popped
	outerLoopEndIndex int32
}

// resolveBranches sets each branch's JIP, the next point where any channels may reconverge, and its UIP, where the
// channels that take it do. A loop header gets its WHILE as JIP.
func (a *assembler) resolveBranches(code []machineInstr) {
	const none = -1
	join, loopEnd, haltEnd := int32(none), int32(none), int32(none)
	open := a.controlStack[:0]
	for i := int32(len(code)) - 1; i >= 0; i-- {
		switch s := &code[i]; {
		case !s.isControlFlow():
		case s.label == haltTarget:
			join, haltEnd = i, i
		case s.Op == isa.EndIf || s.Op == isa.While:
			open = append(open, controlFrame{i, i, join, loopEnd})
			if s.JIP = max(join, i+1); s.Op == isa.While {
				loopEnd = i
			}
			join = i
		case s.Op == isa.Else:
			e := &open[len(open)-1]
			s.JIP, s.UIP, e.elseIndex, join = e.endIndex, e.endIndex, i+1, i
		case s.Op == isa.If || s.label == loopHeader:
			e := open[len(open)-1]
			open, join, loopEnd = open[:len(open)-1], e.outerJoinIndex, e.outerLoopEndIndex
			s.JIP, s.UIP = e.elseIndex, e.endIndex
			if s.label == loopHeader {
				code[e.endIndex].JIP = i
			}
		default:
			if s.JIP, s.UIP = join, loopEnd; s.Op == isa.Halt {
				s.UIP = haltEnd
			}
			if s.Op == isa.Cont {
				code[loopEnd].hasContinue = true
			}
		}
	}
	a.controlStack = open
}

func (a *assembler) encode(code []machineInstr) object.Object {
	o := object.Object{Lines: a.lines[:0]}
	var counts isa.Statistics
	var used registerSet
	a.encodedBytes, a.byteOffsets, a.branchIndices = a.encodedBytes[:0], a.byteOffsets[:0], a.branchIndices[:0]
	add := func(in *isa.Inst) {
		start := len(a.encodedBytes)
		a.encodedBytes = isa.Encode(a.encodedBytes, in, true)
		counts.CountInstruction(in.Op, len(a.encodedBytes)-start == isa.CompactInstructionBytes)
	}
	for i := range code {
		s := &code[i]
		if a.byteOffsets = append(a.byteOffsets, int32(len(a.encodedBytes))); s.label != 0 {
			continue
		}
		o.Mark(len(a.encodedBytes), s.sourceLine)
		for sync := range s.forEachSync {
			add(&sync)
		}
		if add(&s.Inst); s.isControlFlow() {
			a.branchIndices = append(a.branchIndices, int32(i))
		}
		used = used.union(s.footprint.reads).union(s.footprint.writes)
	}
	for _, i := range a.branchIndices {
		at := a.byteOffsets[i]
		isa.SetBranchTargets(a.encodedBytes[at:], a.byteOffsets[code[i].JIP]-at, a.byteOffsets[code[i].UIP]-at)
	}
	o.Code = slices.Clone(a.encodedBytes)
	a.lines, o.Lines = o.Lines, append([]object.Line(nil), o.Lines...)
	o.Instructions, o.Branches, o.Loops = counts.InstructionCount, counts.BranchCount, counts.LoopCount
	o.Registers = bits.OnesCount64(used.low) + bits.OnesCount64(used.high)
	return o
}

// forEachSync yields the sync instructions that must precede s.
func (s *machineInstr) forEachSync(yield func(isa.Inst) bool) {
	if s.dstWaitTokenMask != 0 && !yield(newSyncInst(s.dstWaitTokenMask, isa.TokenDst, isa.SyncAllWrite)) {
		return
	}
	if s.srcWaitTokenMask != 0 {
		yield(newSyncInst(s.srcWaitTokenMask, isa.TokenSrc, isa.SyncAllRead))
	}
}

// newSyncInst returns an instruction that waits for tokens.
func newSyncInst(tokens uint16, mode isa.TokenMode, all isa.Function) isa.Inst {
	in := isa.Inst{Op: isa.Sync, ExecSize: 1, NoMask: true}
	if tokens&(tokens-1) == 0 {
		in.SWSB = isa.SWSB{Mode: mode, Token: uint8(bits.TrailingZeros16(tokens))}
	} else {
		in.Function, in.Src[0] = all, isa.NewImmediate(isa.UD, uint32(tokens))
	}
	return in
}
