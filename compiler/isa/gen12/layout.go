package gen12

// instructionBits is the 128 bits of a full instruction.
type instructionBits struct{ lo, hi uint64 }

// bitField is a bit range within one half of an instruction, encoded as lowest bit + width*fieldWidthMultiplier.
type bitField uint16

func (f bitField) width() uint { return uint(f >> 8) }

func (w *instructionBits) getField(f bitField) uint32 {
	half := w.lo
	if f&64 != 0 {
		half = w.hi
	}
	return uint32(half >> (f & 63) & (1<<f.width() - 1))
}

// setField sets a field that is still zero.
func (w *instructionBits) setField(f bitField, v uint32) {
	bits := uint64(v) & (1<<f.width() - 1) << (f & 63)
	if f&64 != 0 {
		w.hi |= bits
	} else {
		w.lo |= bits
	}
}

func (w *instructionBits) isSet(f bitField) bool { return w.getField(f) != 0 }

func (w *instructionBits) setFlag(f bitField, enabled bool) {
	if enabled {
		w.setField(f, 1)
	}
}

// scatterBits distributes the bits of v over fields, lowest bits first.
func (w *instructionBits) scatterBits(fields []bitField, v uint64) {
	for _, f := range fields {
		w.setField(f, uint32(v))
		v >>= f.width()
	}
}

// gatherBits is the inverse of scatterBits.
func (w *instructionBits) gatherBits(fields []bitField) (v uint32) {
	var shift uint
	for _, f := range fields {
		v |= w.getField(f) << shift
		shift += f.width()
	}
	return v
}

const fieldWidthMultiplier = 256

// Fields that the formats share.
const (
	fOpcode     bitField = 0 + 7*fieldWidthMultiplier
	fSWSB       bitField = 8 + 8*fieldWidthMultiplier
	fExecSize   bitField = 16 + 3*fieldWidthMultiplier
	fChannel    bitField = 19 + 3*fieldWidthMultiplier
	fFlag       bitField = 22 + 2*fieldWidthMultiplier
	fPred       bitField = 24 + 4*fieldWidthMultiplier
	fPredInvert bitField = 28 + 1*fieldWidthMultiplier
	fCompacted  bitField = 29 + 1*fieldWidthMultiplier
	fNoMask     bitField = 31 + 1*fieldWidthMultiplier
	fAtomic     bitField = 32 + 1*fieldWidthMultiplier
	fAccWrite   bitField = 33 + 1*fieldWidthMultiplier
	fSaturate   bitField = 34 + 1*fieldWidthMultiplier
	fCond       bitField = 92 + 4*fieldWidthMultiplier // or the Function
	fImm        bitField = 96 + 32*fieldWidthMultiplier
	fJIP        bitField = 96 + 32*fieldWidthMultiplier
	fUIP        bitField = 64 + 32*fieldWidthMultiplier

	fDstIndirect bitField = 35 + 1*fieldWidthMultiplier
	fDstType     bitField = 36 + 4*fieldWidthMultiplier
	fDst         bitField = 48 + 16*fieldWidthMultiplier
	fSrc0Type    bitField = 40 + 4*fieldWidthMultiplier
	fSrc0Mod     bitField = 44 + 2*fieldWidthMultiplier
	fSrc0IsImm   bitField = 46 + 1*fieldWidthMultiplier
	fSrc1IsImm   bitField = 47 + 1*fieldWidthMultiplier
	fSrc0        bitField = 64 + 24*fieldWidthMultiplier
	fSrc1Type    bitField = 88 + 4*fieldWidthMultiplier
	fSrc1        bitField = 96 + 24*fieldWidthMultiplier
	fSrc1Mod     bitField = 120 + 2*fieldWidthMultiplier
)

// Fields of the ternary format. Its operand types share one bit that selects float or integer.
const (
	fTernaryFloat   bitField = 39 + 1*fieldWidthMultiplier
	fTernaryDstType bitField = 36 + 3*fieldWidthMultiplier
)

var ternarySourceFields = [3]struct {
	register, dataType, mod bitField
	isImm                   bitField // 0 if the source cannot be an immediate
	vstride                 []bitField
}{
	{64 + 16*fieldWidthMultiplier, 40 + 3*fieldWidthMultiplier, 44 + 2*fieldWidthMultiplier, 46 + 1*fieldWidthMultiplier, []bitField{35 + 1*fieldWidthMultiplier, 43 + 1*fieldWidthMultiplier}},
	{96 + 16*fieldWidthMultiplier, 88 + 3*fieldWidthMultiplier, 86 + 2*fieldWidthMultiplier, 0, []bitField{83 + 1*fieldWidthMultiplier, 91 + 1*fieldWidthMultiplier}},
	{112 + 16*fieldWidthMultiplier, 80 + 3*fieldWidthMultiplier, 84 + 2*fieldWidthMultiplier, 47 + 1*fieldWidthMultiplier, nil},
}

var ternaryVStrides = [4]uint8{0, 2, 4, 8}

// Fields of the send format.
const (
	fEOT         bitField = 34 + 1*fieldWidthMultiplier
	fExDescDword bitField = 40 + 3*fieldWidthMultiplier
	fDescInA0    bitField = 48 + 1*fieldWidthMultiplier
	fExDescInA0  bitField = 49 + 1*fieldWidthMultiplier

	exLengthShift = 6
)

var (
	sendOperandFields = [3]struct{ file, registerNumber bitField }{
		{50 + 1*fieldWidthMultiplier, 56 + 8*fieldWidthMultiplier}, {66 + 1*fieldWidthMultiplier, 72 + 8*fieldWidthMultiplier}, {98 + 1*fieldWidthMultiplier, 104 + 8*fieldWidthMultiplier},
	}
	descFields   = []bitField{81 + 11*fieldWidthMultiplier, 113 + 9*fieldWidthMultiplier, 51 + 5*fieldWidthMultiplier, 67 + 5*fieldWidthMultiplier, 122 + 2*fieldWidthMultiplier}
	exDescFields = []bitField{99 + 5*fieldWidthMultiplier, 35 + 13*fieldWidthMultiplier, 64 + 2*fieldWidthMultiplier, 96 + 2*fieldWidthMultiplier, 124 + 4*fieldWidthMultiplier}
)

// The bits of an operand, from its lowest.
const (
	operandFileShift    = 2
	operandSubShift     = 3
	operandNumShift     = 8
	operandAddressShift = 12
	operandIndirect     = 1 << 16
	operandWidthShift   = 17
	operandVStrideShift = 20
	vxhEncoding         = 15
)
