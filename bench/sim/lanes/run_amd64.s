//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "vector_amd64.h"

// KERNEL_CONSTANTS loads the canonical NaN into Y13, where every kernel expects it.
#define KERNEL_CONSTANTS VMOVDQU K(constantTable_NaN), Y13

// func run(op Op, dst, a, b, c *Array, mask uint64)
TEXT ·run(SB), NOSPLIT|NOFRAME, $0-48
	MOVBLZX op+0(FP), AX
	CMPB    ·isVectorized(SB), $0
	JEQ     portable
	CMPL    AX, $const_opCount
	JAE     portable
	MOVQ    dst+8(FP), DI
	MOVQ    a+16(FP), SI
	MOVQ    b+24(FP), BX
	MOVQ    c+32(FP), CX
	MOVQ    mask+40(FP), DX
	LEAQ    kernels<>(SB), R8
	MOVQ    (R8)(AX*8), R8
	KERNEL_CONSTANTS
	CALL    R8
	VZEROUPPER
	RET

portable:
	JMP ·portableRun(SB)

// SLOT points a register at an operand array. R9 is the shared file, less 1.
#define SLOT(field, register) \
	MOVL    field(R10), register; \
	MOVQ    R8, AX; \
	TESTL   $1, register; \
	CMOVQNE R9, AX; \
	ADDQ    AX, register

// func runSequence(ops []sequenceOp, private, shared *Array, mask uint64)
TEXT ·runSequence(SB), NOSPLIT|NOFRAME, $0-48
	MOVQ ops_base+0(FP), R10
	MOVQ ops_len+8(FP), R11
	MOVQ private+24(FP), R8
	MOVQ shared+32(FP), R9
	DECQ R9
	MOVQ mask+40(FP), R12
	LEAQ kernels<>(SB), R13
	KERNEL_CONSTANTS

next:
	SLOT(sequenceOp_dst, DI)
	SLOT(sequenceOp_a, SI)
	SLOT(sequenceOp_b, BX)
	SLOT(sequenceOp_c, CX)
	MOVBLZX sequenceOp_op(R10), AX
	MOVQ    R12, DX
	MOVQ    (R13)(AX*8), AX
	CALL    AX
	ADDQ    $sequenceOp__size, R10
	DECQ    R11
	JNE     next
	VZEROUPPER
	RET

// SOURCE points a register at a source's lanes, by way of BROADCAST if they are not an array.
#define SOURCE(operand, register, broadcast, done) \
	MOVL (operand+Operand_value)(R10), register; \
	ADDQ R12, register; \
	CMPB (operand+Operand_kind)(R10), $const_scalarOperand; \
	JCC  broadcast; \
done:

#define BROADCAST(operand, register, buffer, broadcast, done) \
broadcast: \
	LEAQ         (operand+Operand_value)(R10), AX; \
	CMOVQHI      AX, register; \
	VPBROADCASTD (register), Y0; \
	LEAQ         buffer(R9), register; \
	VMOVDQA      Y0, (register); \
	VMOVDQA      Y0, 32(register); \
	JMP          done

// FLAG leaves the operation's flag in AX, with lane 0 in bit 0.
#define FLAG \
	MOVWLZX (operation_control+LaneControl_FlagBit)(R10), CX; \
	MOVL    CX, AX; \
	SHRL    $5, AX; \
	MOVL    (R12)(AX*4), AX; \
	SHRL    CX, AX

// func runRoutine(operations []operation, file []uint32, mask uint32)
TEXT ·runRoutine(SB), NOSPLIT, $0-52
	CMPB ·isVectorized(SB), $0
	JEQ  portable
	JMP  ·runVectorRoutine(SB)

portable:
	JMP ·portableRunRoutine(SB)

// func runVectorRoutine(operations []operation, file []uint32, mask uint32)
TEXT ·runVectorRoutine(SB), NOSPLIT, $320-52
	MOVQ operations_base+0(FP), R10
	MOVQ operations_len+8(FP), R11
	MOVQ file_base+24(FP), R12
	LEAQ pairs<>(SB), R13
	LEAQ 63(SP), R9
	ANDQ $-64, R9
	KERNEL_CONSTANTS

next:
	MOVBLZX (operation_control+LaneControl_FirstLane)(R10), CX
	MOVL    mask+48(FP), DX
	SHRL    CX, DX
	ANDL    (operation_control+LaneControl_LaneMask)(R10), DX
	ORL     (operation_control+LaneControl_ForcedMask)(R10), DX
	JEQ     advance
	SOURCE(operation_a, SI, broadcastA, haveA)
	TESTB   $(const_IfSet|const_IfClear|const_FlagIsA), (operation_control+LaneControl_FlagMode)(R10)
	JNE     readFlag

flagRead:
	SOURCE(operation_b, BX, broadcastB, haveB)
	SOURCE(operation_c, CX, broadcastC, haveC)
	MOVBLZX operation_op(R10), AX
	MOVQ    (R13)(AX*8), DI
	MOVBLZX operation_laneSpan(R10), R8

	// The second vector is skipped if it has no active lane.
	MOVL    R8, AX
	SHRL    $1, AX
	TESTL   $0xff00, DX
	CMOVLNE R8, AX
	CMPL    R8, $const_spanTwoVectors
	CMOVLEQ AX, R8
	CALL    DI
	MOVL    (operation_dst+Operand_value)(R10), DI
	CMPL    DX, $0xffff
	JNE     some
	VMOVDQU Y12, (R12)(DI*1)
	VMOVDQU Y0, 32(R12)(DI*1)

stored:
	TESTB $const_SetsFlag, (operation_control+LaneControl_FlagMode)(R10)
	JNE   setFlag

advance:
	ADDQ $operation__size, R10
	DECQ R11
	JNE  next
	VZEROUPPER
	RET

some:
	CMPL         R8, $const_spanOneVector
	JCS          word
	EXPANSIONS
	EXPAND(DX, Y2)
	VMOVDQU      (R12)(DI*1), Y3
	VBLENDVPS    Y2, Y12, Y3, Y3
	VMOVDQU      Y3, (R12)(DI*1)
	JEQ          stored
	MOVBLZX      DH, AX
	EXPAND(AX, Y2)
	VMOVDQU      32(R12)(DI*1), Y3
	VBLENDVPS    Y2, Y0, Y3, Y3
	VMOVDQU      Y3, 32(R12)(DI*1)
	JMP          stored

word:
	TESTL DX, DX
	JEQ   advance
	VMOVD X12, (R12)(DI*1)
	JMP   stored

	BROADCAST(operation_a, SI, 0, broadcastA, haveA)
	BROADCAST(operation_b, BX, 64, broadcastB, haveB)
	BROADCAST(operation_c, CX, 128, broadcastC, haveC)

readFlag:
	FLAG
	TESTB $const_IfSet, (operation_control+LaneControl_FlagMode)(R10)
	JNE   predicate
	TESTB $const_IfClear, (operation_control+LaneControl_FlagMode)(R10)
	JEQ   flagLanes
	NOTL  AX

predicate:
	ANDL AX, DX
	JMP  flagRead

flagLanes:
	MOVQ    R9, SI
	EXPANSIONS
	EXPAND(AX, Y0)
	SHRL    $8, AX
	EXPAND(AX, Y1)
	VMOVDQA Y0, (SI)
	VMOVDQA Y1, 32(SI)
	JMP     flagRead

setFlag:
	VMOVMSKPS Y12, SI
	VMOVMSKPS Y0, BX
	SHLL      $8, BX
	ORL       BX, SI
	FLAG
	XORL      SI, AX
	ANDL      DX, AX
	SHLL      CX, AX
	SHRL      $5, CX
	XORL      AX, (R12)(CX*4)
	JMP       advance

// KERNEL defines the loop of one operation and enters it in the table that run jumps through.
// Its pair, for routines, leaves 8 lanes in Y12 and, if R8 asks for them, 8 more in Y0.
// The kernels must come in the order of the operations.
#define KERNEL(op, name, pair, BODY) \
	DATA kernels<>+(8*op)(SB)/8, $name<>(SB); \
	DATA pairs<>+(8*op)(SB)/8, $pair<>(SB); \
	TEXT pair<>(SB), NOSPLIT|NOFRAME, $0; \
	XORL AX, AX; BODY; VMOVDQA Y0, Y12; \
	CMPL R8, $const_spanTwoVectors; JEQ 2(PC); RET; \
	MOVL $32, AX; BODY; RET; \
	TEXT name<>(SB), NOSPLIT|NOFRAME, $0; \
	LOOP(BODY); RET

// Integers.

#define LOAD VMOVDQU A, Y0
#define THEN(OP, operand) OP operand, Y0, Y0
#define BINARY(OP) LOAD; THEN(OP, B)
#define COUNT(operand, y) VMOVDQU operand, y; VPAND K(constantTable_Low5), y, y
#define SHIFT(OP) LOAD; COUNT(B, Y1); THEN(OP, Y1)
#define ONES VPCMPEQD Y1, Y1, Y1
#define MUL_HIGH(OP) \
	LOAD; VMOVDQU B, Y1; VPSRLQ $32, Y0, Y2; VPSRLQ $32, Y1, Y3; \
	OP Y1, Y0, Y0; OP Y3, Y2, Y2; VPSRLQ $32, Y0, Y0; VPBLENDD $0xaa, Y2, Y0, Y0
#define MAD24(WIDEN) \
	LOAD; VMOVDQU B, Y1; VPSLLD $8, Y0, Y0; VPSLLD $8, Y1, Y1; WIDEN $8, Y0, Y0; WIDEN $8, Y1, Y1; \
	THEN(VPMULLD, Y1); THEN(VPADDD, C)
#define EXTRACT(RIGHT) \
	SHIFT(RIGHT); COUNT(C, Y1); VMOVDQU K(constantTable_ThirtyTwo), Y2; VPSUBD Y1, Y2, Y1; \
	THEN(VPSLLVD, Y1); THEN(RIGHT, Y1)
#define FUNNEL \
	LOAD; COUNT(C, Y1); VMOVDQU K(constantTable_ThirtyTwo), Y2; VPSUBD Y1, Y2, Y2; THEN(VPSLLVD, Y2); \
	VMOVDQU B, Y2; VPSRLVD Y1, Y2, Y2; THEN(VPOR, Y2)
#define BLEND LOAD; VPANDN C, Y0, Y1; THEN(VPAND, B); THEN(VPOR, Y1)

KERNEL(const_Move, move, movePair, LOAD)
KERNEL(const_Not, not, notPair, LOAD; ONES; THEN(VPXOR, Y1))
KERNEL(const_And, and, andPair, BINARY(VPAND))
KERNEL(const_Or, or, orPair, BINARY(VPOR))
KERNEL(const_Xor, xor, xorPair, BINARY(VPXOR))
KERNEL(const_Add, add, addPair, BINARY(VPADDD))
KERNEL(const_Sub, sub, subPair, BINARY(VPSUBD))
KERNEL(const_Mul, mul, mulPair, BINARY(VPMULLD))
KERNEL(const_MulHighS, mulHighS, mulHighSPair, MUL_HIGH(VPMULDQ))
KERNEL(const_MulHighU, mulHighU, mulHighUPair, MUL_HIGH(VPMULUDQ))
KERNEL(const_Shl, shl, shlPair, SHIFT(VPSLLVD))
KERNEL(const_ShrS, shrS, shrSPair, SHIFT(VPSRAVD))
KERNEL(const_ShrU, shrU, shrUPair, SHIFT(VPSRLVD))
KERNEL(const_MinS, minS, minSPair, BINARY(VPMINSD))
KERNEL(const_MinU, minU, minUPair, BINARY(VPMINUD))
KERNEL(const_MaxS, maxS, maxSPair, BINARY(VPMAXSD))
KERNEL(const_MaxU, maxU, maxUPair, BINARY(VPMAXUD))
KERNEL(const_Mad, mad, madPair, BINARY(VPMULLD); THEN(VPADDD, C))
KERNEL(const_Mad24S, mad24S, mad24SPair, MAD24(VPSRAD))
KERNEL(const_Mad24U, mad24U, mad24UPair, MAD24(VPSRLD))
KERNEL(const_Add3, add3, add3Pair, BINARY(VPADDD); THEN(VPADDD, C))
KERNEL(const_Or3, or3, or3Pair, BINARY(VPOR); THEN(VPOR, C))
KERNEL(const_AndOr, andOr, andOrPair, BINARY(VPAND); THEN(VPOR, C))
KERNEL(const_ShlAdd, shlAdd, shlAddPair, SHIFT(VPSLLVD); THEN(VPADDD, C))
KERNEL(const_ShlOr, shlOr, shlOrPair, SHIFT(VPSLLVD); THEN(VPOR, C))
KERNEL(const_AddShl, addShl, addShlPair, BINARY(VPADDD); COUNT(C, Y1); THEN(VPSLLVD, Y1))
KERNEL(const_Blend, blend, blendPair, BLEND)
KERNEL(const_ExtractU, extractU, extractUPair, EXTRACT(VPSRLVD))
KERNEL(const_ExtractS, extractS, extractSPair, EXTRACT(VPSRAVD))
KERNEL(const_Funnel, funnel, funnelPair, FUNNEL)

// Floats.

#define CANONICAL VCMPPS IS_UNORDERED, Y0, Y0, Y1; VBLENDVPS Y1, Y13, Y0, Y0
#define FLOAT(OP) BINARY(OP); CANONICAL
#define FMA LOAD; VMOVDQU B, Y1; VFMADD213PS C, Y1, Y0; CANONICAL
#define ROUND(mode) VROUNDPS $(8+mode), A, Y0; CANONICAL
#define ZERO VPXOR Y1, Y1, Y1
#define RCP VMOVDQU K(constantTable_OneF), Y0; THEN(VDIVPS, A); CANONICAL
#define SQRT VSQRTPS A, Y0; CANONICAL
#define FRACT LOAD; VROUNDPS $9, Y0, Y1; THEN(VSUBPS, Y1); VMOVDQU K(constantTable_BelowOneF), Y1; VMINPS Y0, Y1, Y0; CANONICAL

// EXTREME replaces a NaN by the other operand. Merging both orders settles the sign of a zero.
#define EXTREME(OP, MERGE) \
	LOAD; VMOVDQU B, Y2; \
	VCMPPS IS_UNORDERED, Y0, Y0, Y1; VBLENDVPS Y1, Y2, Y0, Y0; \
	VCMPPS IS_UNORDERED, Y2, Y2, Y1; VBLENDVPS Y1, Y0, Y2, Y2; \
	OP Y0, Y2, Y1; OP Y2, Y0, Y0; THEN(MERGE, Y1); CANONICAL

KERNEL(const_AddF, addF, addFPair, FLOAT(VADDPS))
KERNEL(const_SubF, subF, subFPair, FLOAT(VSUBPS))
KERNEL(const_MulF, mulF, mulFPair, FLOAT(VMULPS))
KERNEL(const_DivF, divF, divFPair, FLOAT(VDIVPS))
KERNEL(const_FmaF, fmaF, fmaFPair, FMA)
KERNEL(const_MinF, minF, minFPair, EXTREME(VMINPS, VPOR))
KERNEL(const_MaxF, maxF, maxFPair, EXTREME(VMAXPS, VPAND))
KERNEL(const_SaturateF, saturateF, saturateFPair, LOAD; ZERO; THEN(VMAXPS, Y1); THEN(VMINPS, K(constantTable_OneF)))
KERNEL(const_RcpF, rcpF, rcpFPair, RCP)
KERNEL(const_SqrtF, sqrtF, sqrtFPair, SQRT)
KERNEL(const_FloorF, floorF, floorFPair, ROUND(1))
KERNEL(const_CeilF, ceilF, ceilFPair, ROUND(2))
KERNEL(const_TruncF, truncF, truncFPair, ROUND(3))
KERNEL(const_RoundEvenF, roundEvenF, roundEvenFPair, ROUND(0))
KERNEL(const_FractF, fractF, fractFPair, FRACT)

// Functions that package softfloat evaluates in float64, here step for step. Each turns Y0 into its result.

#define IN_DOUBLE(FUNCTION) \
	VCVTPS2PD 16(SI)(AX*1), Y0; FUNCTION; VCVTPD2PSY Y0, X11; \
	VCVTPS2PD A, Y0; FUNCTION; VCVTPD2PSY Y0, X0; \
	VINSERTF128 $1, X11, Y0, Y0; CANONICAL

// SERIES evaluates a series at Y1, into Y2.
#define TERM(s, i) VFMADD213PD ·constants+(s+32*i)(SB), Y1, Y2
#define SERIES(s) \
	VMOVDQU K(s), Y2; TERM(s, 1); TERM(s, 2); TERM(s, 3); TERM(s, 4); \
	TERM(s, 5); TERM(s, 6); TERM(s, 7); TERM(s, 8); TERM(s, 9)

#define RSQ VSQRTPD Y0, Y0; VMOVDQU K(constantTable_OneD), Y1; VDIVPD Y0, Y1, Y0
#define EXP2 \
	VMOVDQU K(constantTable_LimitD), Y1; VMINPD Y0, Y1, Y0; VMOVDQU K(constantTable_MinusLimitD), Y1; VMAXPD Y0, Y1, Y0; \
	VROUNDPD $8, Y0, Y3; VSUBPD Y3, Y0, Y1; SERIES(constantTable_Exp2); \
	VADDPD K(constantTable_Two52BiasD), Y3, Y3; VPSLLQ $52, Y3, Y3; VMULPD Y3, Y2, Y0
#define LOG2 \
	VMULPD K(constantTable_Sqrt2D), Y0, Y3; VPSRLQ $52, Y3, Y3; \
	VMOVDQU K(constantTable_TwiceBias), Y4; VPSUBQ Y3, Y4, Y4; VPSLLQ $52, Y4, Y4; THEN(VMULPD, Y4); \
	VPOR K(constantTable_Two52D), Y3, Y3; VSUBPD K(constantTable_Two52BiasD), Y3, Y3; \
	VADDPD K(constantTable_OneD), Y0, Y4; THEN(VSUBPD, K(constantTable_OneD)); THEN(VDIVPD, Y4); \
	VMULPD Y0, Y0, Y1; SERIES(constantTable_Log2); VFMADD213PD Y3, Y2, Y0
#define LOG2_EDGES \
	VMOVDQU A, Y2; ZERO; \
	VCMPPS IS_EQUAL, Y1, Y2, Y3; VBLENDVPS Y3, K(constantTable_MinusInfF), Y0, Y0; \
	VCMPPS IS_NOT_AT_LEAST, Y1, Y2, Y3; VBLENDVPS Y3, K(constantTable_NaN), Y0, Y0; \
	VCMPPS IS_EQUAL, K(constantTable_InfF), Y2, Y3; VBLENDVPS Y3, Y2, Y0, Y0

// TURN leaves the sign of the nearest fraction of a turn in Y3, and its size in Y0.
#define TURN VROUNDPD $8, Y0, Y1; THEN(VSUBPD, Y1); VPAND K(constantTable_SignD), Y0, Y3; THEN(VPXOR, Y3)
#define QUARTER_SINE VMULPD Y0, Y0, Y1; SERIES(constantTable_Sine); THEN(VMULPD, Y2)
#define SIN TURN; VMOVDQU K(constantTable_HalfD), Y1; VSUBPD Y0, Y1, Y1; THEN(VMINPD, Y1); THEN(VPOR, Y3); QUARTER_SINE
#define COS TURN; VMOVDQU K(constantTable_QuarterD), Y1; VSUBPD Y0, Y1, Y0; QUARTER_SINE

KERNEL(const_RsqF, rsqF, rsqFPair, IN_DOUBLE(RSQ))
KERNEL(const_Exp2F, exp2F, exp2FPair, IN_DOUBLE(EXP2))
KERNEL(const_Log2F, log2F, log2FPair, IN_DOUBLE(LOG2); LOG2_EDGES)
KERNEL(const_SinTurnsF, sinTurnsF, sinTurnsFPair, IN_DOUBLE(SIN))
KERNEL(const_CosTurnsF, cosTurnsF, cosTurnsFPair, IN_DOUBLE(COS))

// Conversions and halves.

#define FROM_SIGNED VCVTDQ2PS A, Y0
#define FROM_UNSIGNED \
	LOAD; VPSRLD $16, Y0, Y1; THEN(VPAND, K(constantTable_Low16)); VCVTDQ2PS Y0, Y0; VCVTDQ2PS Y1, Y1; \
	VFMADD231PS K(constantTable_Two16F), Y1, Y0
#define TO_SIGNED \
	LOAD; VCMPPS IS_AT_LEAST, K(constantTable_Two31F), Y0, Y1; VCMPPS IS_ORDERED, Y0, Y0, Y2; \
	VCVTTPS2DQ Y0, Y0; THEN(VPXOR, Y1); THEN(VPAND, Y2)
#define TO_UNSIGNED \
	LOAD; ZERO; THEN(VMAXPS, Y1); \
	VCMPPS IS_AT_LEAST, K(constantTable_Two31F), Y0, Y1; VCMPPS IS_AT_LEAST, K(constantTable_Two32F), Y0, Y2; \
	VPAND K(constantTable_Two31F), Y1, Y3; THEN(VSUBPS, Y3); VCVTTPS2DQ Y0, Y0; \
	VPSLLD $31, Y1, Y1; THEN(VPOR, Y1); THEN(VPOR, Y2)
#define FROM_HALF(operand, x, y) \
	VMOVDQU operand, y; VPAND K(constantTable_Low16), y, y; VEXTRACTI128 $1, y, X10; VPACKUSDW X10, x, x; VCVTPH2PS x, y
#define TO_HALF(mode) CANONICAL; VCVTPS2PH $mode, Y0, X0; VPMOVZXWD X0, Y0
#define HALF(OP) FROM_HALF(A, X0, Y0); FROM_HALF(B, X1, Y1); THEN(OP, Y1)

// ADD_TO_ODD adds Y2 to Y0. An inexact sum is truncated and made odd, so that it can be rounded again.
#define ADD_TO_ODD \
	VADDPS Y2, Y0, Y3; VSUBPS Y0, Y3, Y4; VSUBPS Y4, Y3, Y5; VSUBPS Y5, Y0, Y5; VSUBPS Y4, Y2, Y4; VADDPS Y4, Y5, Y4; \
	ZERO; VCMPPS IS_UNEQUAL, Y1, Y4, Y5; VPXOR Y3, Y4, Y4; VPAND Y5, Y4, Y4; VPSRAD $31, Y4, Y4; \
	VPADDD Y4, Y3, Y0; VPSRLD $31, Y5, Y5; THEN(VPOR, Y5)

KERNEL(const_SToF, sToF, sToFPair, FROM_SIGNED)
KERNEL(const_UToF, uToF, uToFPair, FROM_UNSIGNED)
KERNEL(const_FToS, fToS, fToSPair, TO_SIGNED)
KERNEL(const_FToU, fToU, fToUPair, TO_UNSIGNED)
KERNEL(const_HToF, hToF, hToFPair, FROM_HALF(A, X0, Y0); CANONICAL)
KERNEL(const_FToH, fToH, fToHPair, LOAD; TO_HALF(0))
KERNEL(const_FToHTowardZero, fToHTowardZero, fToHTowardZeroPair, LOAD; TO_HALF(3))
KERNEL(const_AddH, addH, addHPair, HALF(VADDPS); TO_HALF(0))
KERNEL(const_SubH, subH, subHPair, HALF(VSUBPS); TO_HALF(0))
KERNEL(const_MulH, mulH, mulHPair, HALF(VMULPS); TO_HALF(0))
KERNEL(const_FmaH, fmaH, fmaHPair, HALF(VMULPS); FROM_HALF(C, X2, Y2); ADD_TO_ODD; TO_HALF(0))

// Comparisons.

#define INVERT ONES; THEN(VPXOR, Y1)
#define LESS_S VMOVDQU B, Y0; THEN(VPCMPGTD, A)
#define AT_LEAST_U BINARY(VPMAXUD); THEN(VPCMPEQD, A)
#define TEST_F(predicate) LOAD; VCMPPS predicate, B, Y0, Y0

KERNEL(const_IsEqual, isEqual, isEqualPair, BINARY(VPCMPEQD))
KERNEL(const_IsNotEqual, isNotEqual, isNotEqualPair, BINARY(VPCMPEQD); INVERT)
KERNEL(const_IsLessS, isLessS, isLessSPair, LESS_S)
KERNEL(const_IsAtLeastS, isAtLeastS, isAtLeastSPair, LESS_S; INVERT)
KERNEL(const_IsLessU, isLessU, isLessUPair, AT_LEAST_U; INVERT)
KERNEL(const_IsAtLeastU, isAtLeastU, isAtLeastUPair, AT_LEAST_U)
KERNEL(const_IsEqualF, isEqualF, isEqualFPair, TEST_F(IS_EQUAL))
KERNEL(const_IsNotEqualF, isNotEqualF, isNotEqualFPair, TEST_F(IS_EQUAL); INVERT)
KERNEL(const_IsLessF, isLessF, isLessFPair, TEST_F(IS_LESS))
KERNEL(const_IsAtLeastF, isAtLeastF, isAtLeastFPair, TEST_F(IS_AT_LEAST))

// NIBBLES looks up the low nibbles of what VALUE gives into Y0, and the high ones into Y1.
#define NIBBLES(field, VALUE) \
	VALUE; VPSRLD $4, Y0, Y1; THEN(VPAND, K(constantTable_Nibbles)); VPAND K(constantTable_Nibbles), Y1, Y1; \
	VMOVDQU K(field), Y2; VPSHUFB Y0, Y2, Y0; VPSHUFB Y1, Y2, Y1
#define POP_COUNT(VALUE) \
	NIBBLES(constantTable_NibbleBits, VALUE); THEN(VPADDB, Y1); THEN(VPMULLD, K(constantTable_ByteOnes)); VPSRLD $24, Y0, Y0
#define REVERSE \
	NIBBLES(constantTable_ReversedNibbles, LOAD); VPSLLD $4, Y0, Y0; THEN(VPOR, Y1); THEN(VPSHUFB, K(constantTable_ByteSwap))
#define SMEAR(n) VPSRLD $n, Y0, Y1; THEN(VPOR, Y1)
#define ABOVE_HIGHEST LOAD; SMEAR(1); SMEAR(2); SMEAR(4); SMEAR(8); SMEAR(16); INVERT
#define BELOW_LOWEST LOAD; VPSUBD K(constantTable_One), Y0, Y1; VPANDN Y1, Y0, Y0

KERNEL(const_PopCount, popCount, popCountPair, POP_COUNT(LOAD))
KERNEL(const_Reverse, reverse, reversePair, REVERSE)
KERNEL(const_LeadingZeros, leadingZeros, leadingZerosPair, POP_COUNT(ABOVE_HIGHEST))
KERNEL(const_TrailingZeros, trailingZeros, trailingZerosPair, POP_COUNT(BELOW_LOWEST))

GLOBL kernels<>(SB), RODATA|NOPTR, $(8*const_opCount)
GLOBL pairs<>(SB), RODATA|NOPTR, $(8*const_opCount)
