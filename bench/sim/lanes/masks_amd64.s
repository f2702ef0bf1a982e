//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "vector_amd64.h"

#define FALLBACK(portable) CMPB ·isVectorized(SB), $0; JNE 2(PC); JMP portable(SB)

#define FILL VMOVDQA Y12, Y0

// func fill(dst *Array, value uint32, mask uint64)
TEXT ·fill(SB), NOSPLIT, $0-24
	FALLBACK(·portableFill)
	MOVQ         dst+0(FP), DI
	MOVL         value+8(FP), AX
	MOVQ         mask+16(FP), DX
	VMOVD        AX, X12
	VPBROADCASTD X12, Y12
	LOOP(FILL)
	VZEROUPPER
	RET

#define SELECT EXPAND(CX, Y1); SHRQ $8, CX; VMOVDQU A, Y0; VBLENDVPS Y1, B, Y0, Y0

// func selectLanes(dst, ifClear, ifSet *Array, condition, mask uint64)
TEXT ·selectLanes(SB), NOSPLIT, $0-40
	FALLBACK(·portableSelect)
	MOVQ dst+0(FP), DI
	MOVQ ifClear+8(FP), SI
	MOVQ ifSet+16(FP), BX
	MOVQ condition+24(FP), CX
	MOVQ mask+32(FP), DX
	EXPANSIONS
	LOOP(SELECT)
	VZEROUPPER
	RET

// FOUR loads the words at four offsets. It is faster than the gather instruction on many processors.
#define FOUR(offsets, x) \
	VMOVQ offsets, R8; VPEXTRQ $1, offsets, R9; \
	MOVL R8, R10; SHRQ $32, R8; VMOVD (BX)(R10*1), x; VPINSRD $1, (BX)(R8*1), x, x; \
	MOVL R9, R10; SHRQ $32, R9; VPINSRD $2, (BX)(R10*1), x, x; VPINSRD $3, (BX)(R9*1), x, x

// func gather(dst *Array, data []byte, offsets *Array, mask uint64)
TEXT ·gather(SB), NOSPLIT, $0-48
	FALLBACK(·portableGather)
	MOVQ         dst+0(FP), DI
	MOVQ         data_base+8(FP), BX
	MOVQ         data_len+16(FP), CX
	MOVQ         offsets+32(FP), SI
	MOVQ         mask+40(FP), DX
	SUBL         $4, CX
	VMOVD        CX, X12
	VPBROADCASTD X12, Y12
	SUBL         $28, CX
	EXPANSIONS
	XORL         AX, AX

eight:
	// Look for 8 equal or consecutive offsets, the first at most CX.
	TESTB        DX, DX
	JEQ          next
	VMOVDQU      A, Y2
	MOVL         A, R8
	CMPL         R8, CX
	JHI          scattered
	VPBROADCASTD A, Y1
	VPSUBD       Y1, Y2, Y1
	VPTEST       Y1, Y1
	JNE          unequal
	VPBROADCASTD (BX)(R8*1), Y0
	JMP          store

unequal:
	VPXOR   K(constantTable_LaneByteOffsets), Y1, Y1
	VPTEST  Y1, Y1
	JNE     scattered
	VMOVDQU (BX)(R8*1), Y0
	JMP     store

scattered:
	// Y12 holds the last valid offset.
	VPMINUD  Y12, Y2, Y1
	VPCMPEQD Y2, Y1, Y3
	VEXTRACTI128 $1, Y1, X2
	FOUR(X1, X0)
	FOUR(X2, X4)
	VINSERTI128 $1, X4, Y0, Y0
	VPAND    Y3, Y0, Y0

store:
	CMPB DX, $0xff
	JEQ  full
	STORE((DI)(AX*1))
	JMP  next

full:
	VMOVDQU Y0, (DI)(AX*1)

next:
	ADDL $32, AX
	SHRQ $8, DX
	JNE  eight
	VZEROUPPER
	RET

// ROW loads the 16 bytes of lanes i and i+4, whose offsets lie on the stack.
#define ROW(i, x, y) MOVL (4*i)(SP), R8; MOVL (4*i+16)(SP), R9; VMOVDQU (BX)(R8*1), x; VINSERTI128 $1, (BX)(R9*1), y, y

// COLUMN stores Y0 to the lanes in Y3 of one array.
#define COLUMN(i) VMOVDQU (256*i)(DI)(AX*1), Y2; VBLENDVPS Y3, Y0, Y2, Y0; VMOVDQU Y0, (256*i)(DI)(AX*1)

// SPLAT stores word i of the row at R8 to 64 lanes of one array.
#define SPLAT(i) \
	VPBROADCASTD (4*i)(BX)(R8*1), Y0; \
	VMOVDQU Y0, (256*i)(DI); VMOVDQU Y0, (256*i+32)(DI); VMOVDQU Y0, (256*i+64)(DI); VMOVDQU Y0, (256*i+96)(DI); \
	VMOVDQU Y0, (256*i+128)(DI); VMOVDQU Y0, (256*i+160)(DI); VMOVDQU Y0, (256*i+192)(DI); VMOVDQU Y0, (256*i+224)(DI)
#define DIFFERS(at) VPXOR at(SI), Y1, Y2; VPOR Y2, Y0, Y0

// func gatherRows(dst []Array, data []byte, offsets *Array, mask uint64) (missed uint64)
// It loads 16 bytes for each lane and transposes them, and returns the lanes that are within 16 bytes of the end.
TEXT ·gatherRows(SB), NOSPLIT, $32-72
	MOVQ         mask+56(FP), DX
	MOVQ         DX, R12
	CMPB         ·isVectorized(SB), $0
	JEQ          portable
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), R11
	MOVQ         data_base+24(FP), BX
	MOVQ         data_len+32(FP), CX
	MOVQ         offsets+48(FP), SI
	SUBL         $16, CX
	VMOVD        CX, X12
	VPBROADCASTD X12, Y12
	XORL         AX, AX
	EXPANSIONS

	// Look for a full wave that reads one row.
	MOVL         (SI), R8
	CMPL         R8, 252(SI)
	JNE          eight
	CMPL         R8, CX
	JHI          eight
	CMPQ         DX, $-1
	JNE          eight
	VPBROADCASTD (SI), Y1
	VPXOR        (SI), Y1, Y0
	DIFFERS(32); DIFFERS(64); DIFFERS(96); DIFFERS(128); DIFFERS(160); DIFFERS(192); DIFFERS(224)
	VPTEST       Y0, Y0
	JNE          eight
	XORL         R12, R12
	SPLAT(0)
	SPLAT(1)
	CMPL         R11, $3
	JLT          done
	SPLAT(2)
	JEQ          done
	SPLAT(3)
	JMP          done

eight:
	TESTB       DX, DX
	JEQ         next
	VPMINUD     A, Y12, Y1
	VMOVDQU     Y1, (SP)
	VPCMPEQD    A, Y1, Y3
	EXPAND(DX, Y1)
	VPAND       Y1, Y3, Y3
	VMOVMSKPS   Y3, R8
	MOVL        AX, CX
	SHRL        $2, CX
	SHLQ        CX, R8
	XORQ        R8, R12
	ROW(0, X4, Y4)
	ROW(1, X5, Y5)
	ROW(2, X6, Y6)
	ROW(3, X7, Y7)
	VPUNPCKLDQ  Y5, Y4, Y8
	VPUNPCKLDQ  Y7, Y6, Y9
	VPUNPCKLQDQ Y9, Y8, Y0
	COLUMN(0)
	VPUNPCKHQDQ Y9, Y8, Y0
	COLUMN(1)
	CMPL        R11, $3
	JLT         next
	VPUNPCKHDQ  Y5, Y4, Y8
	VPUNPCKHDQ  Y7, Y6, Y9
	VPUNPCKLQDQ Y9, Y8, Y0
	COLUMN(2)
	JEQ         next
	VPUNPCKHQDQ Y9, Y8, Y0
	COLUMN(3)

next:
	ADDL $32, AX
	SHRQ $8, DX
	JNE  eight

done:
	VZEROUPPER

portable:
	MOVQ R12, missed+64(FP)
	RET

// PUT_TWO stores the words of two neighbouring lanes.
#define PUT_TWO(at) \
	MOVQ at(SI)(AX*1), R8; MOVQ at(BX)(AX*1), R9; MOVL R8, R10; MOVL R9, (DI)(R10*1); \
	SHRQ $32, R8; SHRQ $32, R9; MOVL R9, (DI)(R8*1)

// func scatter(data []byte, offsets, values *Array, mask uint64)
TEXT ·scatter(SB), NOSPLIT, $0-48
	FALLBACK(·portableScatter)
	MOVQ data_base+0(FP), DI
	MOVQ data_len+8(FP), CX
	MOVQ offsets+24(FP), SI
	MOVQ values+32(FP), BX
	MOVQ mask+40(FP), DX
	SUBL $4, CX
	LEAL -28(CX), R11
	XORL AX, AX

eight:
	// Whole groups of 8 consecutive words go in one store.
	CMPB         DX, $0xff
	JNE          each
	MOVL         A, R8
	CMPL         R8, R11
	JHI          each
	VPBROADCASTD A, Y1
	VPADDD       K(constantTable_LaneByteOffsets), Y1, Y1
	VPXOR        A, Y1, Y1
	VPTEST       Y1, Y1
	JNE          apart
	VMOVDQU      B, Y0
	VMOVDQU      Y0, (DI)(R8*1)
	ADDL         $32, AX
	SHRQ         $8, DX
	JMP          eight

apart:
	// Other whole groups need only one check of their range.
	VMOVD        CX, X2
	VPBROADCASTD X2, Y2
	VPMAXUD      A, Y2, Y1
	VPXOR        Y2, Y1, Y1
	VPTEST       Y1, Y1
	JNE          each
	PUT_TWO(0)
	PUT_TWO(8)
	PUT_TWO(16)
	PUT_TWO(24)
	ADDL         $32, AX
	SHRQ         $8, DX
	JMP          eight

each:
	TESTQ DX, DX
	JEQ   done
	ADDQ  AX, SI
	ADDQ  AX, BX

lane:
	TZCNTQ DX, R9
	MOVL   (SI)(R9*4), R8
	CMPL   R8, CX
	JHI    dropped
	MOVL   (BX)(R9*4), R9
	MOVL   R9, (DI)(R8*1)

dropped:
	LEAQ -1(DX), R9
	ANDQ R9, DX
	JNE  lane

done:
	VZEROUPPER
	RET

// PUT_LOW and PUT_HIGH store a half of a vector at the offset of lane i.
#define PUT_LOW(i, x) MOVL (4*i)(SI)(AX*1), R8; VMOVDQU x, (DI)(R8*1)
#define PUT_HIGH(i, y) MOVL (4*i)(SI)(AX*1), R8; VEXTRACTI128 $1, y, (DI)(R8*1)

// func scatterRows(data []byte, offsets *Array, values *[4]Array, count int) bool
// It rejects rows that are out of range or could overlap in part, where the order of the words would matter.
TEXT ·scatterRows(SB), NOSPLIT, $0-49
	MOVQ         data_base+0(FP), DI
	MOVQ         data_len+8(FP), CX
	MOVQ         offsets+24(FP), SI
	MOVQ         values+32(FP), BX
	MOVQ         count+40(FP), DX
	SHLL         $2, DX
	SUBL         $16, CX
	VMOVD        CX, X12
	VPBROADCASTD X12, Y12
	VPBROADCASTD (SI), Y1
	VMOVDQA      Y12, Y2
	VPXOR        Y3, Y3, Y3
	XORL         AX, AX

check:
	VPMAXUD A, Y2, Y2
	VPXOR   A, Y1, Y0
	VPOR    Y0, Y3, Y3
	ADDL    $32, AX
	CMPL    AX, DX
	JNE     check
	VPXOR   Y12, Y2, Y2
	VPSLLD  $28, Y3, Y3
	VPOR    Y2, Y3, Y3
	VPTEST  Y3, Y3
	SETEQ   ret+48(FP)
	JNE     done
	XORL    AX, AX

eight:
	VMOVDQU     B, Y0
	VMOVDQU     512(BX)(AX*1), Y2
	VPUNPCKHDQ  256(BX)(AX*1), Y0, Y1
	VPUNPCKLDQ  256(BX)(AX*1), Y0, Y0
	VPUNPCKHDQ  768(BX)(AX*1), Y2, Y3
	VPUNPCKLDQ  768(BX)(AX*1), Y2, Y2
	VPUNPCKLQDQ Y2, Y0, Y4
	VPUNPCKHQDQ Y2, Y0, Y5
	VPUNPCKLQDQ Y3, Y1, Y6
	VPUNPCKHQDQ Y3, Y1, Y7
	PUT_LOW(0, X4)
	PUT_LOW(1, X5)
	PUT_LOW(2, X6)
	PUT_LOW(3, X7)
	PUT_HIGH(4, Y4)
	PUT_HIGH(5, Y5)
	PUT_HIGH(6, Y6)
	PUT_HIGH(7, Y7)
	ADDL        $32, AX
	CMPL        AX, DX
	JNE         eight

done:
	VZEROUPPER
	RET

// LANE_BITS runs TEST, which leaves its outcome for 8 lanes in y, over the mask in DX, and collects the bits in DI.
#define LANE_BITS(TEST) \
	XORL AX, AX; XORL CX, CX; XORL DI, DI; \
	CMPQ DX, $0xffff; JLS eight; \
	VMOVDQU K(constantTable_PackOrder), Y7; \
half: \
	TEST(0, Y0); TEST(32, Y1); TEST(64, Y2); TEST(96, Y3); \
	VPACKSSDW Y1, Y0, Y0; VPACKSSDW Y3, Y2, Y2; VPACKSSWB Y2, Y0, Y0; VPERMD Y0, Y7, Y0; \
	VPMOVMSKB Y0, R9; SHLQ CX, R9; ORQ R9, DI; ADDL $32, CX; ADDL $128, AX; SHRQ $32, DX; JNE half; \
	RET; \
eight: \
	TEST(0, Y0); VMOVMSKPS Y0, R9; SHLQ CX, R9; ORQ R9, DI; ADDL $8, CX; ADDL $32, AX; SHRQ $8, DX; JNE eight; \
	RET

#define GREATER(at, y) VPXOR at(SI)(AX*1), Y8, y; VPXOR at(BX)(AX*1), Y8, Y4; VPCMPGTD Y4, y, y
#define DELTA(at, y) VPADDD at(BX)(AX*1), Y8, y; VPCMPEQD at(SI)(AX*1), y, y
#define FLOATS(predicate, at, y) VMOVDQU at(SI)(AX*1), y; VCMPPS predicate, at(BX)(AX*1), y, y
#define EQUAL_F(at, y) FLOATS(IS_EQUAL, at, y)
#define GREATER_F(at, y) FLOATS(IS_GREATER, at, y)
#define AT_LEAST_F(at, y) FLOATS(IS_AT_LEAST, at, y)
#define UNEQUAL_F(at, y) FLOATS(IS_UNEQUAL, at, y)
#define ORDERED_F(at, y) FLOATS(IS_ORDERED, at, y)

// Y8 is the bias of both operands of greaterBits, and what deltaBits adds to b.
TEXT greaterBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(GREATER)

TEXT deltaBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(DELTA)

TEXT equalFloatBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(EQUAL_F)

TEXT greaterFloatBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(GREATER_F)

TEXT atLeastFloatBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(AT_LEAST_F)

TEXT unequalFloatBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(UNEQUAL_F)

TEXT orderedFloatBits<>(SB), NOSPLIT|NOFRAME, $0
	LANE_BITS(ORDERED_F)

TEXT noBits<>(SB), NOSPLIT|NOFRAME, $0
	XORL DI, DI
	RET

// The test for each relation, as compare numbers them.
#define TEST(index, name) DATA tests<>+(8*(index))(SB)/8, $name<>(SB)
TEST(0, noBits)
TEST(1, greaterBits)
TEST(2, deltaBits)
TEST(8, noBits)
TEST(9, greaterFloatBits)
TEST(10, equalFloatBits)
TEST(11, atLeastFloatBits)
TEST(12, greaterFloatBits)
TEST(13, unequalFloatBits)
TEST(14, atLeastFloatBits)
TEST(15, orderedFloatBits)
GLOBL tests<>(SB), RODATA|NOPTR, $128

// func compareVector(test int, bias uint32, a, b *Array, mask uint64) uint64
TEXT ·compareVector(SB), NOSPLIT, $0-48
	MOVQ         test+0(FP), AX
	MOVL         bias+8(FP), CX
	VMOVD        CX, X8
	VPBROADCASTD X8, Y8
	MOVQ         a+16(FP), SI
	MOVQ         b+24(FP), BX
	MOVQ         mask+32(FP), DX
	LEAQ         tests<>(SB), R8
	MOVQ         (R8)(AX*8), R8
	CALL         R8
	MOVQ         DI, ret+40(FP)
	VZEROUPPER
	RET

#define DELTA_DIFFERS(at, y) VPADDD at(BX), Y8, Y2; VPXOR at(SI), Y2, Y2; VPOR Y2, y, y

// func hasUniformDeltaUnmasked(a, b *Array, delta uint32) bool
TEXT ·hasUniformDeltaUnmasked(SB), NOSPLIT, $0-25
	MOVQ         a+0(FP), SI
	MOVQ         b+8(FP), BX
	MOVL         delta+16(FP), CX
	VMOVD        CX, X8
	VPBROADCASTD X8, Y8
	VPXOR        Y0, Y0, Y0
	VPXOR        Y1, Y1, Y1
	DELTA_DIFFERS(0, Y0); DELTA_DIFFERS(32, Y1); DELTA_DIFFERS(64, Y0); DELTA_DIFFERS(96, Y1)
	DELTA_DIFFERS(128, Y0); DELTA_DIFFERS(160, Y1); DELTA_DIFFERS(192, Y0); DELTA_DIFFERS(224, Y1)
	VPOR         Y1, Y0, Y0
	VPTEST       Y0, Y0
	SETEQ        ret+24(FP)
	VZEROUPPER
	RET
