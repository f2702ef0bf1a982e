// Package gen12 encodes, decodes and prints Intel Gen12 (Tiger Lake) machine code.
//
// One opcode table drives all three. The text is that of Intel's assembler, iga64.
package gen12

// Op is an opcode. Its value is the hardware's.
type Op uint8

// The opcodes of Tiger Lake that shaders use.
const (
	Sync  Op = 1
	Jmpi  Op = 32
	If    Op = 34
	Else  Op = 36
	EndIf Op = 37
	While Op = 39
	Break Op = 40
	Cont  Op = 41
	Halt  Op = 42
	Send  Op = 49
	Sendc Op = 50
	Math  Op = 56
	Add   Op = 64
	Mul   Op = 65
	Avg   Op = 66
	Frc   Op = 67
	Rndu  Op = 68
	Rndd  Op = 69
	Rnde  Op = 70
	Rndz  Op = 71
	Mac   Op = 72
	Mach  Op = 73
	Lzd   Op = 74
	Fbh   Op = 75
	Fbl   Op = 76
	Cbit  Op = 77
	Addc  Op = 78
	Subb  Op = 79
	Dp4a  Op = 88
	Mad   Op = 91 // src0 + src1*src2
	Nop   Op = 96
	Mov   Op = 97
	Sel   Op = 98
	Not   Op = 100
	And   Op = 101
	Or    Op = 102
	Xor   Op = 103
	Shr   Op = 104
	Shl   Op = 105
	Asr   Op = 108
	Ror   Op = 110
	Rol   Op = 111
	Cmp   Op = 112
	Cmpn  Op = 113
	Csel  Op = 114
	Bfrev Op = 119
	Bfe   Op = 120
	Bfi1  Op = 121
	Bfi2  Op = 122
)

// Format is the layout of an instruction's bits.
type Format uint8

// The formats. An opcode that is not in the table has FormatInvalid.
const (
	FormatInvalid Format = iota
	FormatBasic
	FormatTernary
	FormatSend
	FormatBranch
	FormatSync
	FormatNop
)

type opcodeProperties struct {
	name        string
	format      Format
	sourceCount uint8 // for a branch, its targets
	isLogic     bool  // negating a source inverts its bits
}

var opTable = [256]opcodeProperties{
	Sync:  {"sync", FormatSync, 1, false},
	Nop:   {"nop", FormatNop, 0, false},
	Jmpi:  {"jmpi", FormatBranch, 1, false},
	If:    {"if", FormatBranch, 2, false},
	Else:  {"else", FormatBranch, 2, false},
	EndIf: {"endif", FormatBranch, 1, false},
	While: {"while", FormatBranch, 1, false},
	Break: {"break", FormatBranch, 2, false},
	Cont:  {"cont", FormatBranch, 2, false},
	Halt:  {"halt", FormatBranch, 2, false},
	Send:  {"send", FormatSend, 2, false},
	Sendc: {"sendc", FormatSend, 2, false},
	Math:  {"math", FormatBasic, 2, false},
	Add:   {"add", FormatBasic, 2, false},
	Mul:   {"mul", FormatBasic, 2, false},
	Avg:   {"avg", FormatBasic, 2, false},
	Frc:   {"frc", FormatBasic, 1, false},
	Rndu:  {"rndu", FormatBasic, 1, false},
	Rndd:  {"rndd", FormatBasic, 1, false},
	Rnde:  {"rnde", FormatBasic, 1, false},
	Rndz:  {"rndz", FormatBasic, 1, false},
	Mac:   {"mac", FormatBasic, 2, false},
	Mach:  {"mach", FormatBasic, 2, false},
	Lzd:   {"lzd", FormatBasic, 1, false},
	Fbh:   {"fbh", FormatBasic, 1, false},
	Fbl:   {"fbl", FormatBasic, 1, false},
	Cbit:  {"cbit", FormatBasic, 1, false},
	Addc:  {"addc", FormatBasic, 2, false},
	Subb:  {"subb", FormatBasic, 2, false},
	Mov:   {"mov", FormatBasic, 1, false},
	Sel:   {"sel", FormatBasic, 2, false},
	Not:   {"not", FormatBasic, 1, true},
	And:   {"and", FormatBasic, 2, true},
	Or:    {"or", FormatBasic, 2, true},
	Xor:   {"xor", FormatBasic, 2, true},
	Shr:   {"shr", FormatBasic, 2, false},
	Shl:   {"shl", FormatBasic, 2, false},
	Asr:   {"asr", FormatBasic, 2, false},
	Ror:   {"ror", FormatBasic, 2, false},
	Rol:   {"rol", FormatBasic, 2, false},
	Cmp:   {"cmp", FormatBasic, 2, false},
	Cmpn:  {"cmpn", FormatBasic, 2, false},
	Bfrev: {"bfrev", FormatBasic, 1, false},
	Bfi1:  {"bfi1", FormatBasic, 2, false},
	Dp4a:  {"dp4a", FormatTernary, 3, false},
	Mad:   {"mad", FormatTernary, 3, false},
	Csel:  {"csel", FormatTernary, 3, false},
	Bfe:   {"bfe", FormatTernary, 3, false},
	Bfi2:  {"bfi2", FormatTernary, 3, false},
}

func (op Op) String() string { return opTable[op].name }

// Format returns the layout of the opcode's instructions.
func (op Op) Format() Format { return opTable[op].format }

// IsLogic reports whether the Negate modifier inverts the bits of a source.
func (op Op) IsLogic() bool { return opTable[op].isLogic }

// CanSaturate reports whether the opcode can clamp a float result.
func (op Op) CanSaturate() bool {
	return op == Mov || op == Sel || op == Math || op == Add || op == Mul || op == Mad || op >= Rndu && op <= Rndz
}

// HasUIP reports whether a branch has a second target.
func (op Op) HasUIP() bool { return opTable[op].format == FormatBranch && opTable[op].sourceCount == 2 }

// Function selects what a math or sync instruction does, or the unit that a send addresses.
type Function uint8

// The functions of math.
const (
	MathInv       Function = 1
	MathLog       Function = 2
	MathExp       Function = 3
	MathSqrt      Function = 4
	MathRsqrt     Function = 5
	MathSin       Function = 6 // of radians
	MathCos       Function = 7
	MathDivide    Function = 11 // integer quotient and remainder
	MathQuotient  Function = 12
	MathRemainder Function = 13
)

// The functions of sync.
const (
	SyncNop      Function = 0
	SyncAllRead  Function = 2 // waits for the tokens in an immediate source, or for all
	SyncAllWrite Function = 3
	SyncBarrier  Function = 14
)

// The shared units that a send can address.
const (
	UnitNull         Function = 0
	UnitSampler      Function = 2
	UnitGateway      Function = 3
	UnitData2        Function = 4
	UnitRender       Function = 5
	UnitURB          Function = 6
	UnitSpawner      Function = 7
	UnitConstant     Function = 9
	UnitData0        Function = 10
	UnitInterpolator Function = 11
	UnitData1        Function = 12
)

var (
	mathNames = [16]string{1: "inv", "log", "exp", "sqt", "rsqt", "sin", "cos", 11: "idiv", "iqot", "irem"}
	syncNames = [16]string{0: "nop", 2: "allrd", "allwr", 14: "bar"}
	unitNames = [16]string{0: "null", 2: "smpl", "gtwy", "dc2", "rc", "urb", "ts", 9: "dcro", "dc0", "pixi", "dc1"}
)

// lookupFunctionNames returns the names of op's functions, or nil if it has none.
func lookupFunctionNames(op Op) *[16]string {
	switch op {
	case Math:
		return &mathNames
	case Sync:
		return &syncNames
	case Send, Sendc:
		return &unitNames
	}
	return nil
}
