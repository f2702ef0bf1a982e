package gen12

// Instruction lengths in bytes.
const (
	NativeInstructionBytes  = 16
	CompactInstructionBytes = 8
)

// Predicate says how an instruction's flag enables its channels.
type Predicate uint8

// The predicates. The any and all forms combine aligned groups of flag bits.
const (
	PredNone Predicate = iota
	PredNormal
	PredAnyV
	PredAllV
	PredAny2
	PredAll2
	PredAny4
	PredAll4
	PredAny8
	PredAll8
	PredAny16
	PredAll16
	PredAny32
	PredAll32
)

// Condition is a conditional modifier: the comparison whose result is written to the flag.
// On sel and csel it selects the source and does not write the flag.
type Condition uint8

// The conditions.
const (
	CondNone Condition = iota
	CondEQ
	CondNE
	CondGT
	CondGE
	CondLT
	CondLE
	_
	CondOverflow
	CondUnordered
)

// TokenCount is the number of scoreboard tokens.
const TokenCount = 16

// MaxRegisterDistance is the furthest in-order instruction that an SWSB annotation can name.
const MaxRegisterDistance = 7

// TokenMode says what an instruction does with its scoreboard token.
type TokenMode uint8

// The token modes.
const (
	TokenNone TokenMode = iota
	TokenSet            // an out-of-order instruction allocates the token
	TokenDst            // wait until the token's instruction has written its result
	TokenSrc            // wait until the token's instruction has read its sources
)

// SWSB is an instruction's software scoreboard annotation. Together with a Distance, only TokenSet (on an out-of-order
// instruction) or TokenDst (on any other) can be encoded.
type SWSB struct {
	Distance uint8 // wait for the in-order instruction this far back; 0 for none
	Mode     TokenMode
	Token    uint8
}

// Inst is one instruction. Fields that its format lacks are zero.
type Inst struct {
	Op       Op
	Function Function // of math, sync and send
	ExecSize uint8    // channels: 1 to 32
	Channel  uint8    // the first channel, a multiple of 4
	Pred     Predicate
	Cond     Condition
	Flag     uint8 // 16-bit flag for Pred and Cond: f0.0, f0.1, f1.0, f1.1
	SWSB     SWSB

	PredInvert bool
	NoMask     bool // ignore the execution mask
	Saturate   bool
	AccWrite   bool
	IsAtomic   bool
	Compacted  bool // set by Decode; ignored by Encode
	EOT        bool // a send that ends the thread
	DescInA0   bool // the descriptor is a0.0:ud
	ExDescInA0 bool // the extended descriptor is dword ExDesc of a0

	Dst Operand
	Src [3]Operand // the operands of a send have only File and Num

	Desc     Descriptor
	ExDesc   uint32 // bits 6-10 are the length of Src[1]
	JIP, UIP int32  // bytes from the start of this instruction
}

// Size returns the length in bytes of a decoded instruction.
func (in *Inst) Size() int {
	if in.Compacted {
		return CompactInstructionBytes
	}
	return NativeInstructionBytes
}

// SourceCount returns the number of source operands.
func (in *Inst) SourceCount() int {
	switch {
	case in.Op == Math && in.Function < MathDivide:
		return 1
	case in.Op.Format() == FormatBranch:
		return 0
	}
	return int(opTable[in.Op].sourceCount)
}

// IsOutOfOrder reports whether the instruction is tracked by a token and not by distance.
func (in *Inst) IsOutOfOrder() bool { return in.Op == Send || in.Op == Sendc || in.Op == Math }

// EncodeExLength returns the register count of a send's second source. It is invalid if ExDescInA0 is set.
func (in *Inst) ExLength() int { return int(in.ExDesc >> exLengthShift & 31) }
