package ir

import "slices"

// Op is an operation. In the comments a, b and c are its operands.
type Op uint8

// The operations.
const (
	Nop     Op = iota
	Const      // Imm holds the bits, zero above the type's width
	Undef      // an arbitrary value; only phis and Vectors use it
	Phi        // variadic, in edge order
	Vector     // variadic: builds a tuple from scalars
	Extract    // component Imm of the tuple a

	// Control. Instr.Link gives the marker named here.
	If       // a is a Bool; links to its Else
	Else     // links to its EndIf
	EndIf    // links to its If
	Loop     // links to its EndLoop
	EndLoop  // links to its Loop; lanes that reach it start the next iteration
	Break    // links to its Loop; Instr.Edge is its operand of the phis after the loop
	Continue // links to its Loop; Instr.Edge is its operand of the phis in the header
	Kill     // terminates the lanes where a is true; if only helpers remain in a quad, a later Demote may or may not terminate them
	Demote   // demotes the lanes where a is true to helpers; a quad of four helpers terminates
	IsHelper
	Barrier // Imm is a set of BarrierFlags
	Clock   // B64: a nondeterministic counter; Imm is a ClockScope

	// Integers wrap. And, Or, Xor and Not also work on Bool.
	Add
	Sub
	Mul
	UMulHigh
	SMulHigh
	UDiv // a shader that divides by zero has no defined result
	SDiv
	URem
	SRem // has the sign of a
	Neg
	Abs
	UMin
	UMax
	SMin
	SMax
	And
	Or
	Xor
	Not
	Shl // b is B32, taken modulo the width of a
	UShr
	SShr
	BitSelect   // (a & b) | (^a & c)
	UBitExtract // B32 only: c%32 bits of a from bit b%32, or up to the top if fewer remain
	SBitExtract
	BitReverse
	BitCount // the result is B32, as for the three below, which give -1 when no bit is found
	FindLSB
	FindUMSB
	FindSMSB
	// These treat a B32 as two 16-bit integers, the shift counts too. Only lowering emits them.
	PackedAdd
	PackedSub
	PackedMul
	PackedUMin
	PackedUMax
	PackedSMin
	PackedSMax
	PackedShl
	PackedUShr
	PackedSShr
	UDot4 // c plus the products of the four bytes of a and b
	SDot4
	Select // a ? b : c

	// Comparisons return Bool. The other predicates are expressed by swapping operands, or with Not.
	Eq
	Ne
	ULt
	ULe
	SLt
	SLe
	FEq
	FNe // true if either is NaN; the other three are then false
	FLt
	FLe

	// Floats of 16, 32 and 64 bits, as package softfloat defines them.
	FAdd
	FMul
	FFma
	FDiv // the relax pass turns it into FMul and FRcp
	FNeg // flips the sign bit
	FAbs // clears the sign bit
	FMin
	FMax
	FSat // clamps to [0, 1]; NaN gives 0
	FRcp
	FRsq
	FSqrt
	FExp2
	FLog2
	FSin // of radians
	FCos
	FSinTurns // of turns; only the relax pass emits these two
	FCosTurns
	FFloor
	FCeil
	FTrunc
	FRound // to even
	FFract
	FLdexp    // b is B32
	FMantissa // in ±[0.5, 1)
	FExponent // B32

	// Conversions from Instr.From to Instr.Type.
	UConvert // zero-extends or truncates
	SConvert // sign-extends
	FConvert // rounds to even
	UToF
	SToF
	FToU // truncates and saturates; NaN gives 0
	FToS
	Pack // a is the low half and b the high half of a result twice as wide
	High // the high half of a; UConvert gives the low half

	// Inputs and outputs. All are B32, except that System gives a Bool for FrontFacing.
	System      // Instr.Builtin, Instr.Component
	Attribute   // the vertex attribute in Instr.Slot, converted from its format, as a tuple of 4
	Barycentric // Instr.Interpolation; Instr.Component is 0 for i and 1 for j
	Interpolate // Instr.Slot and Instr.Component at (a, b): fma(b, P2-P0, fma(a, P1-P0, P0))
	FlatInput   // Instr.Slot and Instr.Component at Instr.Vertex
	Output      // a is a Vector of 4 for Instr.Slot, with Undef where unwritten. Outputs end the function

	// Memory. The address is a plus Instr.Access().Offset: B64 in Global space, else B32, wrapping.
	// b is the Descriptor in Buffer space, else None. Type and Count describe the data. Out of
	// range, each component loads 0 and stores nothing. Helper lanes do not write, except to Scratch.
	Descriptor    // element a of Interface.Resources[Imm]
	BufferSize    // of the Descriptor a, in bytes
	BufferAddress // B64: of the Descriptor a. Only lowering emits it
	Load
	Store  // c is a scalar or a Vector of Count; Type is Void
	Atomic // gives the old value; c is the operand, or for CompareExchange Vector(new, expected)

	// Images: variadic, see ImageArgs. Texels are tuples of four B32, and a comparison is in component 0.
	// A read with a Count of 5 also returns a residency code.
	Sample     // level from derivatives; Level is an optional bias
	SampleLod  // Level is the float level
	SampleGrad // DX and DY
	Gather     // Instr.Component of the four texels at level 0
	Fetch      // integer coordinates; Level is the integer level, or the sample
	QueryLod   // a tuple of 2: the level accessed and the level computed
	ImageSize  // a tuple of 4 at the integer Level: as many sizes as the image has, layers last; then in 3 the levels or samples
	ImageLoad
	ImageStore
	ImageAtomic // Instr.Access().Combine

	// Subgroup operations include every active lane, helpers too. Their data operand is never Bool.
	Ballot      // of Func.BallotType
	Any         // Bool a is true in some lane
	All         // Bool a is true in every lane
	Elect       // true in the lowest lane
	CountBelow  // the bits of the ballot a that are below this lane
	ReadFirst   // a in the lowest lane
	ReadLane    // a in lane b modulo the width, where b is the same in all lanes
	Shuffle     // a in lane b modulo the width
	QuadSwizzle // lane k of each quad reads lane Imm>>2k&3
	Derivative  // Imm is a set of DerivativeFlags: right minus left, or bottom minus top
	// Reduce combines lanes 1, 2, 4... apart within each Instr.Cluster, with the identity in inactive lanes.
	Reduce
	// InclusiveScan associates floats in the order that is fastest on each target. In subgroups of 32 or 64, each lane first
	// adds the lanes 1, 2, 4 and 8 below it within its row of 16. Then the upper half of each block adds the last lane of
	// the lower half. Smaller subgroups use only the second step, starting from blocks of 2.
	InclusiveScan
	ExclusiveScan // the InclusiveScan of the operand moved up a lane, with the identity in lane 0

	NumOps
)

// Traits is a set of properties of an Op.
type Traits uint8

// The traits.
const (
	// Arithmetic operations depend on their operands alone, and Eval computes them.
	Arithmetic Traits = 1 << iota
	// Commutative operations allow the first two operands to swap.
	Commutative
	// Convergent operations depend on the set of active lanes, so they must not gain or lose a control dependence.
	Convergent
	// Effect operations have side effects: they are live even without uses, and keep their order.
	Effect
	// ReadsMemory operations must not cross a write or barrier unless they are ReadOnly.
	ReadsMemory
	// Converts marks operations whose first operand has the type Instr.From.
	Converts
	// Float operations read their operands as floats.
	Float
)

const variadicArity = -1

type opcodeDescriptor struct {
	name      string
	arity     int8
	traits    Traits
	immFields []immField
}

const (
	aluTraits         = Arithmetic
	commutativeTraits = Arithmetic | Commutative
	convertTraits     = Arithmetic | Converts
	floatTraits       = Arithmetic | Float
)

var opTable = [256]opcodeDescriptor{
	Nop:     {"nop", 0, 0, nil},
	Const:   {"const", 0, 0, nil},
	Undef:   {"undef", 0, 0, nil},
	Phi:     {"phi", variadicArity, 0, nil},
	Vector:  {"vector", variadicArity, 0, nil},
	Extract: {"extract", 1, 0, []immField{indexField}},

	If:       {"if", 1, Effect, nil},
	Else:     {"else", 0, Effect, nil},
	EndIf:    {"endif", 0, Effect, nil},
	Loop:     {"loop", 0, Effect, nil},
	EndLoop:  {"endloop", 0, Effect, nil},
	Break:    {"break", 0, Effect, nil},
	Continue: {"continue", 0, Effect, nil},
	Kill:     {"kill", 1, Effect, nil},
	Demote:   {"demote", 1, Effect, nil},
	IsHelper: {"ishelper", 0, Convergent, nil},
	Barrier:  {"barrier", 0, Effect | Convergent, []immField{kindField}},
	Clock:    {"clock", 0, Effect, []immField{kindField}},

	Add:         {"add", 2, commutativeTraits, nil},
	Sub:         {"sub", 2, aluTraits, nil},
	Mul:         {"mul", 2, commutativeTraits, nil},
	UMulHigh:    {"umulhigh", 2, commutativeTraits, nil},
	SMulHigh:    {"smulhigh", 2, commutativeTraits, nil},
	UDiv:        {"udiv", 2, aluTraits, nil},
	SDiv:        {"sdiv", 2, aluTraits, nil},
	URem:        {"urem", 2, aluTraits, nil},
	SRem:        {"srem", 2, aluTraits, nil},
	Neg:         {"neg", 1, aluTraits, nil},
	Abs:         {"abs", 1, aluTraits, nil},
	UMin:        {"umin", 2, commutativeTraits, nil},
	UMax:        {"umax", 2, commutativeTraits, nil},
	SMin:        {"smin", 2, commutativeTraits, nil},
	SMax:        {"smax", 2, commutativeTraits, nil},
	And:         {"and", 2, commutativeTraits, nil},
	Or:          {"or", 2, commutativeTraits, nil},
	Xor:         {"xor", 2, commutativeTraits, nil},
	Not:         {"not", 1, aluTraits, nil},
	Shl:         {"shl", 2, aluTraits, nil},
	UShr:        {"ushr", 2, aluTraits, nil},
	SShr:        {"sshr", 2, aluTraits, nil},
	BitSelect:   {"bitselect", 3, aluTraits, nil},
	UBitExtract: {"ubitextract", 3, aluTraits, nil},
	SBitExtract: {"sbitextract", 3, aluTraits, nil},
	BitReverse:  {"bitreverse", 1, aluTraits, nil},
	BitCount:    {"bitcount", 1, convertTraits, nil},
	FindLSB:     {"findlsb", 1, convertTraits, nil},
	FindUMSB:    {"findumsb", 1, convertTraits, nil},
	FindSMSB:    {"findsmsb", 1, convertTraits, nil},
	PackedAdd:   {"packedadd", 2, commutativeTraits, nil},
	PackedSub:   {"packedsub", 2, aluTraits, nil},
	PackedMul:   {"packedmul", 2, commutativeTraits, nil},
	PackedUMin:  {"packedumin", 2, commutativeTraits, nil},
	PackedUMax:  {"packedumax", 2, commutativeTraits, nil},
	PackedSMin:  {"packedsmin", 2, commutativeTraits, nil},
	PackedSMax:  {"packedsmax", 2, commutativeTraits, nil},
	PackedShl:   {"packedshl", 2, aluTraits, nil},
	PackedUShr:  {"packedushr", 2, aluTraits, nil},
	PackedSShr:  {"packedsshr", 2, aluTraits, nil},
	UDot4:       {"udot4", 3, commutativeTraits, nil},
	SDot4:       {"sdot4", 3, commutativeTraits, nil},
	Select:      {"select", 3, aluTraits, nil},

	Eq:  {"eq", 2, convertTraits | commutativeTraits, nil},
	Ne:  {"ne", 2, convertTraits | commutativeTraits, nil},
	ULt: {"ult", 2, convertTraits, nil},
	ULe: {"ule", 2, convertTraits, nil},
	SLt: {"slt", 2, convertTraits, nil},
	SLe: {"sle", 2, convertTraits, nil},
	FEq: {"feq", 2, convertTraits | floatTraits | commutativeTraits, nil},
	FNe: {"fne", 2, convertTraits | floatTraits | commutativeTraits, nil},
	FLt: {"flt", 2, convertTraits | floatTraits, nil},
	FLe: {"fle", 2, convertTraits | floatTraits, nil},

	FAdd:      {"fadd", 2, floatTraits | commutativeTraits, nil},
	FMul:      {"fmul", 2, floatTraits | commutativeTraits, nil},
	FFma:      {"ffma", 3, floatTraits | commutativeTraits, nil},
	FDiv:      {"fdiv", 2, floatTraits, nil},
	FNeg:      {"fneg", 1, floatTraits, nil},
	FAbs:      {"fabs", 1, floatTraits, nil},
	FMin:      {"fmin", 2, floatTraits | commutativeTraits, nil},
	FMax:      {"fmax", 2, floatTraits | commutativeTraits, nil},
	FSat:      {"fsat", 1, floatTraits, nil},
	FRcp:      {"frcp", 1, floatTraits, nil},
	FRsq:      {"frsq", 1, floatTraits, nil},
	FSqrt:     {"fsqrt", 1, floatTraits, nil},
	FExp2:     {"fexp2", 1, floatTraits, nil},
	FLog2:     {"flog2", 1, floatTraits, nil},
	FSin:      {"fsin", 1, floatTraits, nil},
	FCos:      {"fcos", 1, floatTraits, nil},
	FSinTurns: {"fsinturns", 1, floatTraits, nil},
	FCosTurns: {"fcosturns", 1, floatTraits, nil},
	FFloor:    {"ffloor", 1, floatTraits, nil},
	FCeil:     {"fceil", 1, floatTraits, nil},
	FTrunc:    {"ftrunc", 1, floatTraits, nil},
	FRound:    {"fround", 1, floatTraits, nil},
	FFract:    {"ffract", 1, floatTraits, nil},
	FLdexp:    {"fldexp", 2, floatTraits, nil},
	FMantissa: {"fmantissa", 1, floatTraits, nil},
	FExponent: {"fexponent", 1, convertTraits | floatTraits, nil},

	UConvert: {"uconvert", 1, convertTraits, nil},
	SConvert: {"sconvert", 1, convertTraits, nil},
	FConvert: {"fconvert", 1, convertTraits | floatTraits, nil},
	UToF:     {"utof", 1, convertTraits, nil},
	SToF:     {"stof", 1, convertTraits, nil},
	FToU:     {"ftou", 1, convertTraits | floatTraits, nil},
	FToS:     {"ftos", 1, convertTraits | floatTraits, nil},
	Pack:     {"pack", 2, convertTraits, nil},
	High:     {"high", 1, convertTraits, nil},

	System:      {"system", 0, 0, []immField{builtinField, componentField}},
	Attribute:   {"attribute", 0, 0, []immField{slotField}},
	Barycentric: {"barycentric", 0, 0, []immField{interpolationField, componentField}},
	Interpolate: {"interpolate", 2, 0, []immField{slotField, componentField}},
	FlatInput:   {"flatinput", 0, 0, []immField{slotField, componentField, vertexField}},
	Output:      {"output", 1, Effect, []immField{slotField}},

	Descriptor:    {"descriptor", 1, 0, []immField{resourceField}},
	BufferSize:    {"buffersize", 1, 0, nil},
	BufferAddress: {"bufferaddress", 1, 0, nil},
	Load:          {"load", 2, ReadsMemory, accessFields},
	Store:         {"store", 3, Effect, accessFields},
	Atomic:        {"atomic", 3, Effect | ReadsMemory, accessFields},

	Sample:      {"sample", variadicArity, Convergent, nil},
	SampleLod:   {"samplelod", variadicArity, 0, nil},
	SampleGrad:  {"samplegrad", variadicArity, 0, nil},
	Gather:      {"gather", variadicArity, 0, []immField{componentField}},
	Fetch:       {"fetch", variadicArity, 0, nil},
	QueryLod:    {"querylod", variadicArity, Convergent, nil},
	ImageSize:   {"imagesize", variadicArity, 0, nil},
	ImageLoad:   {"imageload", variadicArity, ReadsMemory, nil},
	ImageStore:  {"imagestore", variadicArity, Effect, nil},
	ImageAtomic: {"imageatomic", variadicArity, Effect | ReadsMemory, []immField{combineField}},

	Ballot:        {"ballot", 1, Convergent, nil},
	Any:           {"any", 1, Convergent, nil},
	All:           {"all", 1, Convergent, nil},
	Elect:         {"elect", 0, Convergent, nil},
	CountBelow:    {"countbelow", 1, 0, nil},
	ReadFirst:     {"readfirst", 1, Convergent, nil},
	ReadLane:      {"readlane", 2, Convergent, nil},
	Shuffle:       {"shuffle", 2, Convergent, nil},
	QuadSwizzle:   {"quadswizzle", 1, Convergent, []immField{patternField}},
	Derivative:    {"derivative", 1, Convergent | Float, []immField{kindField}},
	Reduce:        {"reduce", 1, Convergent, []immField{combineField, clusterField}},
	InclusiveScan: {"inclusivescan", 1, Convergent, []immField{combineField}},
	ExclusiveScan: {"exclusivescan", 1, Convergent, []immField{combineField}},
}

// opTraits and opArities are columns of opTable, packed to stay in the cache.
var opTraits, opArities = func() (traits [len(opTable)]Traits, args [len(opTable)]int8) {
	for op := range opTable {
		traits[op], args[op] = opTable[op].traits, opTable[op].arity
	}
	return traits, args
}()

func (op Op) String() string { return opTable[op].name }

// Has reports whether the operation has any of the traits.
func (op Op) Has(traits Traits) bool { return opTraits[op]&traits != 0 }

// IsVariadic reports whether the operands are in Func.Lists.
func (op Op) IsVariadic() bool { return opArities[op] == variadicArity }

// Arity returns the number of operands of an operation that is not variadic.
func (op Op) Arity() int { return int(opArities[op]) }

// IsMarker reports whether the operation is part of the region tree.
func (op Op) IsMarker() bool { return op >= If && op <= Continue }

// IsCompare reports whether the operation is a comparison.
func (op Op) IsCompare() bool { return op >= Eq && op <= FLe }

// IsImage reports whether the operation takes ImageArgs.
func (op Op) IsImage() bool { return op >= Sample && op <= ImageAtomic }

// elementOps has the operation that each of PackedAdd to PackedSShr applies to both halves.
var elementOps = [...]Op{Add, Sub, Mul, UMin, UMax, SMin, SMax, Shl, UShr, SShr}

// IsPacked reports whether the operation works on two 16-bit integers.
func (op Op) IsPacked() bool { return op >= PackedAdd && op <= PackedSShr }

// FindPackedOp returns the operation that applies op to two 16-bit integers, if there is one.
func (op Op) FindPackedOp() (packed Op, ok bool) {
	i := slices.Index(elementOps[:], op)
	return PackedAdd + Op(i), i >= 0
}
