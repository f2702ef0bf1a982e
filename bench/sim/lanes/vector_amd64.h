// K names a vector of the constant table.
#define K(field) ·constants+field(SB)

// EXPAND turns the low 8 bits of a mask register into a vector, by the table at R14. It changes R15.
#define EXPAND(mask, y) MOVBLZX mask, R15; VPMOVSXBD (R14)(R15*8), y
#define EXPANSIONS LEAQ ·maskExpansions(SB), R14

// STORE writes the lanes of Y0 that the low byte of DX has.
#define STORE(address) EXPAND(DX, Y1); VMOVDQU address, Y2; VBLENDVPS Y1, Y0, Y2, Y0; VMOVDQU Y0, address

#define EIGHT(BODY) BODY; VMOVDQU Y0, (DI)(AX*1); ADDQ $32, AX

// LOOP runs BODY on 8 lanes at a time until the mask in DX is used up. BODY leaves
// the lanes at byte offset AX in Y0, to be stored to the array at DI. It may change Y0 to Y11.
#define LOOP(BODY) \
	XORL AX, AX; \
	CMPL DX, $-1; \
	JNE  short; \
long: \
	EIGHT(BODY); EIGHT(BODY); EIGHT(BODY); EIGHT(BODY); \
	SHRQ $32, DX; \
	JEQ  done; \
	CMPL DX, $-1; \
	JEQ  long; \
short: \
	CMPB DX, $0xff; \
	JNE  rest; \
full: \
	EIGHT(BODY); \
	SHRQ $8, DX; \
	CMPB DX, $0xff; \
	JEQ  full; \
rest: \
	TESTQ DX, DX; \
	JEQ   done; \
	EXPANSIONS; \
partial: \
	BODY; \
	STORE((DI)(AX*1)); \
	ADDQ $32, AX; \
	SHRQ $8, DX; \
	JNE  partial; \
done:

// The lanes of the operands.
#define A (SI)(AX*1)
#define B (BX)(AX*1)
#define C (CX)(AX*1)

// Predicates of VCMPPS.
#define IS_EQUAL $0x00
#define IS_LESS $0x11
#define IS_UNEQUAL $0x0c
#define IS_UNORDERED $0x03
#define IS_ORDERED $0x07
#define IS_AT_LEAST $0x1d
#define IS_NOT_AT_LEAST $0x19
#define IS_GREATER $0x1e
