package gen12

import "math/bits"

// compactionTable maps between an index in the compact form and the corresponding bits of the full form.
type compactionTable struct {
	indexField bitField
	mask       instructionBits
	patterns   [32]instructionBits
	hashSlots  [256]uint8 // open-addressed hash table of index+1
}

func newCompactionTable(index bitField, fields []bitField, values []uint64) *compactionTable {
	t := &compactionTable{indexField: index}
	t.mask.scatterBits(fields, ^uint64(0))
	for i, v := range values {
		t.patterns[i].scatterBits(fields, v)
		t.insert(i)
	}
	return t
}

func (t *compactionTable) insert(i int) {
	slot := t.patterns[i].computeHash()
	for t.hashSlots[slot] != 0 {
		slot++
	}
	t.hashSlots[slot] = uint8(i + 1)
}

// maskOutImmediate returns a copy of t for instructions whose top 32 bits hold an immediate.
func (t *compactionTable) maskOutImmediate() *compactionTable {
	const low = 1<<32 - 1
	masked := &compactionTable{indexField: t.indexField, mask: instructionBits{t.mask.lo, t.mask.hi & low}}
	for i, p := range t.patterns {
		masked.patterns[i] = instructionBits{p.lo, p.hi & low}
		masked.insert(i)
	}
	return masked
}

func (w instructionBits) computeHash() uint8 {
	return uint8((w.lo ^ bits.RotateLeft64(w.hi, 7)) * 0x9e3779b97f4a7c15 >> 56)
}

func (t *compactionTable) findIndex(w instructionBits) (uint32, bool) {
	key := instructionBits{w.lo & t.mask.lo, w.hi & t.mask.hi}
	for slot := key.computeHash(); t.hashSlots[slot] != 0; slot++ {
		if i := (t.hashSlots[slot] - 1) & 31; t.patterns[i] == key {
			return uint32(i), true
		}
	}
	return 0, false
}

// compactForm is one of the layouts of a compact instruction.
type compactForm struct {
	tables         []*compactionTable
	registerFields []registerField
}

// registerField is the position of a register number in the compact form and in the full form.
type registerField struct{ compactField, nativeField bitField }

const (
	fCompactImm    bitField = 52 + 12*fieldWidthMultiplier
	commonBitsMask          = 0xffff // opcode and SWSB
)

var (
	dstRegister  = registerField{16 + 8*fieldWidthMultiplier, 56 + 8*fieldWidthMultiplier}
	src0Register = registerField{40 + 8*fieldWidthMultiplier, 72 + 8*fieldWidthMultiplier}
	src1Register = registerField{56 + 8*fieldWidthMultiplier, 104 + 8*fieldWidthMultiplier}
	src2Register = registerField{48 + 8*fieldWidthMultiplier, 120 + 8*fieldWidthMultiplier}

	registerForm = compactForm{
		[]*compactionTable{controlTable, typeTable, subregisterTable, source0Table, source1Table},
		[]registerField{dstRegister, src0Register, src1Register},
	}
	immediateForm = compactForm{
		[]*compactionTable{controlTable, typeTable.maskOutImmediate(), subregisterTable.maskOutImmediate(), source0Table},
		[]registerField{dstRegister, src0Register},
	}
	ternaryForm = compactForm{
		[]*compactionTable{ternaryControlTable, ternarySourceTable, ternarySubregisterTable},
		[]registerField{dstRegister, src0Register, src1Register, src2Register},
	}
)

// decodeImmediateType returns the type of a basic instruction's immediate, if it has one.
func (w *instructionBits) decodeImmediateType() (Type, bool) {
	if w.isSet(fSrc0IsImm) {
		return Type(w.getField(fSrc0Type)), true
	}
	return Type(w.getField(fSrc1Type)), w.isSet(fSrc1IsImm)
}

// compactImmediate keeps the top 12 bits of a float and the low 12 of anything else.
func compactImmediate(t Type, imm uint32) uint32 {
	if t == F || t == HF {
		return imm >> 20
	}
	return imm & 0xfff
}

func expandImmediate(t Type, imm uint32) uint32 {
	switch t {
	case F, HF:
		imm <<= 20
		if t == HF {
			imm |= imm >> 16
		}
	case D, W:
		imm = uint32(int32(imm<<20) >> 20)
	}
	if t == W || t == UW {
		return imm & 0xffff * 0x10001
	}
	return imm
}

func (op Op) isCompactable() bool {
	f := op.Format()
	return f == FormatBasic && op != Math || f == FormatTernary || f == FormatSync
}

func (w *instructionBits) encodeCompact() (uint64, bool) {
	compacted := instructionBits{lo: w.lo & commonBitsMask}
	form := &registerForm
	switch op := Op(w.getField(fOpcode)); {
	case !op.isCompactable():
		return 0, false
	case op.Format() == FormatTernary:
		form = &ternaryForm
	default:
		if t, ok := w.decodeImmediateType(); ok {
			form = &immediateForm
			compacted.setField(fCompactImm, compactImmediate(t, w.getField(fImm)))
			if expandImmediate(t, compacted.getField(fCompactImm)) != w.getField(fImm) {
				return 0, false
			}
		}
	}
	for _, t := range form.tables {
		i, ok := t.findIndex(*w)
		if !ok {
			return 0, false
		}
		compacted.setField(t.indexField, i)
	}
	for _, r := range form.registerFields {
		compacted.setField(r.compactField, w.getField(r.nativeField))
	}
	compacted.setField(fCompacted, 1)
	return compacted.lo, true
}

func expandCompact(code uint64) instructionBits {
	compacted, w := instructionBits{lo: code}, instructionBits{lo: code & commonBitsMask}
	form := &registerForm
	if Op(compacted.getField(fOpcode)).Format() == FormatTernary {
		form = &ternaryForm
	} else if t, ok := typeTable.patterns[compacted.getField(typeTable.indexField)].decodeImmediateType(); ok {
		form = &immediateForm
		w.setField(fImm, expandImmediate(t, compacted.getField(fCompactImm)))
	}
	for _, t := range form.tables {
		p := t.patterns[compacted.getField(t.indexField)]
		w.lo, w.hi = w.lo|p.lo, w.hi|p.hi
	}
	for _, r := range form.registerFields {
		w.setField(r.nativeField, compacted.getField(r.compactField))
	}
	return w
}
