package rdna2

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/object"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// asmInst is an entry of the assembler's list: an instruction, a label, or a deleted instruction.
type asmInst struct {
	isa.Inst
	role       instRole
	label      label // of a label or a jump
	sourceLine ir.Line
	// waitcnt is encoded before the instruction.
	waitcnt waitcnt
	// isLongJump is set if the target is out of range of the 16-bit offset, and needsNop if an s_nop must precede the instruction.
	isLongJump, needsNop bool
}

func (in *asmInst) isInstruction() bool { return in.role < roleLabel }

func (in *asmInst) isJump() bool {
	return in.Format == isa.SOPP && in.isInstruction() && in.Op.Properties().HasTrait(isa.IsBranch)
}

// assembler lowers register-allocated machine IR to machine code.
type assembler struct {
	mirFunc       *mir.Func
	opts          option.Set
	launch        *abi.Launch
	laneMaskOps   *laneMaskOpcodes
	registerUsage [mir.MaxFileCount]mir.RegisterUsage
	// labelBlocks gives the block of each of the selector's labels. The assembler's label for block b is b+1.
	labelBlocks []mir.BlockID
	// spillBaseOffset is where spilled VGPRs start in scratch memory.
	spillBaseOffset uint32

	code         []asmInst
	labelIndices []int32 // an index into code
	sourceLine   ir.Line
	byteOffsets  []int32 // byte offset of each entry, then the code size
	hasJumps     bool    // set by simplifyJumps, so that later passes can skip straight-line code

	object      object.Object
	lines       []object.Line
	literalUses []literalUse
	skipBranchState
	waitcntInserter
}

func (a *assembler) reset(s *selector, usage [mir.MaxFileCount]mir.RegisterUsage) {
	a.mirFunc, a.opts, a.launch, a.laneMaskOps, a.registerUsage, a.labelBlocks = &s.mirFunc, s.opts, s.launch, s.laneMaskOps, usage, s.labelBlocks
	a.code, a.labelIndices, a.sourceLine = slices.Grow(a.code[:0], len(s.mirFunc.Instrs)+len(s.mirFunc.Blocks)), reuse.ResizeZeroed(a.labelIndices, len(s.mirFunc.Blocks)+1), 0
	l := a.launch
	l.SGPRs, l.VGPRs = max(usage[scalarFile].UnitCount, len(l.Scalars)), max(usage[vectorFile].UnitCount, len(l.Vectors))
	if l.SharedVGPRs != 0 {
		l.VGPRs = alignUp(l.VGPRs, gpu.RDNA2.ComputeRegisterGranule(l.Wave))
	}
	if slots := usage[vectorFile].SlotCount; slots > 0 {
		a.spillBaseOffset = alignUp(l.ScratchBytes, 4)
		l.ScratchBytes = a.spillBaseOffset + 4*uint32(slots)
	}
}

func (a *assembler) appendInst(in isa.Inst) *asmInst {
	a.code = append(a.code, asmInst{Inst: in, sourceLine: a.sourceLine})
	return &a.code[len(a.code)-1]
}

func (a *assembler) bindLabel(l label) {
	a.labelIndices[l] = int32(len(a.code))
	a.code = append(a.code, asmInst{role: roleLabel, label: l})
}

// findPreviousInst returns the index of the instruction before entry i. The first entry is a label.
func (a *assembler) findPreviousInst(i int) int {
	for i > 0 {
		if i--; a.code[i].isInstruction() {
			break
		}
	}
	return i
}

// findNextInst returns the index of the first instruction at or after entry i. The last entry is an instruction.
func (a *assembler) findNextInst(i int) int {
	for !a.code[i].isInstruction() {
		i++
	}
	return i
}

func newInst(op isa.Op, dst, a, b isa.Operand) isa.Inst {
	return isa.Inst{Op: op, Format: op.Properties().Format, Dst: dst, Src: [4]isa.Operand{a, b}}
}

func newSOPP(op isa.Op, imm int32) isa.Inst { return isa.Inst{Op: op, Format: isa.SOPP, Imm: imm} }

// constDataAlignment is the alignment in bytes of the constant data after the code.
const constDataAlignment = 64

func (a *assembler) encode(constData []byte) object.Object {
	size := int(a.byteOffsets[len(a.code)])
	a.launch.ConstOffset = uint32(alignUp(size, constDataAlignment))
	a.object = object.Object{Code: make([]byte, 0, size), ConstData: slices.Clone(constData), Lines: a.lines[:0]}
	o := &a.object
	loopHeads := reuse.ResizeZeroed(a.isLoopHeader, len(a.labelIndices))
	for i := range a.code {
		in := &a.code[i]
		if !in.isInstruction() {
			continue
		}
		o.Mark(len(o.Code), in.sourceLine)
		if in.waitcnt != (waitcnt{}) {
			a.encodeWaitcnt(&in.waitcnt)
		}
		if in.needsNop {
			a.encodeInst(new(newSOPP(isa.SNop, 0)))
		}
		switch {
		case in.isJump():
			target := a.labelIndices[in.label]
			a.encodeJump(in, a.byteOffsets[target]-int32(len(o.Code)))
			if int(target) < i && !loopHeads[in.label] {
				loopHeads[in.label] = true
				o.Loops++
			}
			continue
		case in.role == roleWaitcntOnly:
			continue
		case in.role == roleConstOffset:
			in.Literal = a.launch.ConstOffset - uint32(len(o.Code))
		}
		a.encodeInst(&in.Inst)
	}
	a.isLoopHeader = loopHeads
	a.lines, o.Lines = o.Lines, append([]object.Line(nil), o.Lines...)
	scalar, vector := &a.registerUsage[scalarFile], &a.registerUsage[vectorFile]
	o.Registers, o.ScalarRegisters = a.launch.VGPRs, a.launch.SGPRs
	o.Spills, o.Fills = scalar.SpillCount+vector.SpillCount, scalar.ReloadCount+vector.ReloadCount
	o.ScratchBytes, o.SharedBytes = int(a.launch.ScratchBytes), int(a.launch.SharedBytes)
	return *o
}

func (a *assembler) encodeInst(in *isa.Inst) {
	a.object.Code = isa.Encode(a.object.Code, in)
	a.object.Instructions++
}
