#include "go_asm.h"
#include "textflag.h"

// The wide layer is 16 vectors of 8 halfwords, and the narrow one is 8.

// Go's assembler lacks these instructions. They take the numbers of vector registers, with the destination last.
#define SMAX(n, m, d)        WORD $(0x4e606400 | (m)<<16 | (n)<<5 | (d))
#define SMLAL(n, m, d)       WORD $(0x0e608000 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2(n, m, d)      WORD $(0x4e608000 | (m)<<16 | (n)<<5 | (d))
#define MLA(n, m, d)         WORD $(0x4ea09400 | (m)<<16 | (n)<<5 | (d))
#define SSHR(shift, n, d)    WORD $(0x4f000400 | (64-shift)<<16 | (n)<<5 | (d))
#define SQSHRN(shift, n, d)  WORD $(0x0f009400 | (32-shift)<<16 | (n)<<5 | (d))
#define SQSHRN2(shift, n, d) WORD $(0x4f009400 | (32-shift)<<16 | (n)<<5 | (d))

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16; \
	VMOVI $0, b.B16; \
	VMOVI $0, c.B16; \
	VMOVI $0, d.B16

#define CLEAR_SIXTEEN \
	CLEAR(V0, V1, V2, V3); \
	CLEAR(V4, V5, V6, V7); \
	CLEAR(V8, V9, V10, V11); \
	CLEAR(V12, V13, V14, V15)

// ADD_NEXT adds the next four vectors at R4.
#define ADD_NEXT(a, b, c, d) \
	VLD1.P 64(R4), [V16.H8, V17.H8, V18.H8, V19.H8]; \
	VADD   V16.H8, a.H8, a.H8; \
	VADD   V17.H8, b.H8, b.H8; \
	VADD   V18.H8, c.H8, c.H8; \
	VADD   V19.H8, d.H8, d.H8

// KEEP_POSITIVE takes four vectors.
#define KEEP_POSITIVE(from, zero, to) \
	SMAX(from, zero, to); \
	SMAX(from+1, zero, to+1); \
	SMAX(from+2, zero, to+2); \
	SMAX(from+3, zero, to+3)

// ADD_DENSE adds what the wide units in V16 and V17 give to eight narrow ones. Loading takes the pairs of weights apart.
#define ADD_DENSE(sum) \
	VLD2.P 32(R4), [V18.H8, V19.H8]; \
	SMLAL(18, 16, sum); \
	SMLAL2(18, 16, sum+1); \
	SMLAL(19, 17, sum); \
	SMLAL2(19, 17, sum+1)

#define PACK(from, to) \
	SQSHRN(const_weightBits, from, to); \
	SQSHRN2(const_weightBits, from+1, to)

#define ADD_MOVE_ROW(offset) \
	MOVHU offset(R2), R4; \
	ADD   R4<<7, R7, R4; \
	ADD_NEXT(V0, V1, V2, V3); \
	ADD_NEXT(V4, V5, V6, V7)

#define ADD_PRODUCTS(a, b, sum) \
	SMLAL(a, b, sum); \
	SMLAL2(a, b, sum); \
	SMLAL(a+1, b+1, sum); \
	SMLAL2(a+1, b+1, sum)

#define ADD_OUTPUT_PART(activations, sum) \
	VLD1.P 32(R4), [V12.H8, V13.H8]; \
	ADD_PRODUCTS(activations, 12, sum)

#define ADD_OUTPUT(sum) \
	ADD_OUTPUT_PART(16, sum); \
	ADD_OUTPUT_PART(18, sum); \
	ADD_OUTPUT_PART(20, sum); \
	ADD_OUTPUT_PART(22, sum)

// TWO_OUTPUTS leaves the parts of output k in the lanes of vector 8+k.
#define TWO_OUTPUTS(first) \
	KEEP_POSITIVE(0, 15, 16); \
	KEEP_POSITIVE(4, 15, 20); \
	ADD $(first*const_Narrow*2), R9, R4; \
	ADD_OUTPUT(8+first); \
	ADD_OUTPUT(9+first)

#define ADD_DIRECT \
	VLD1.P 64(R11), [V0.H8, V1.H8, V2.H8, V3.H8]; \
	ADD_NEXT(V0, V1, V2, V3); \
	VLD1.P 64(R12), [V4.H8, V5.H8, V6.H8, V7.H8]; \
	ADD_PRODUCTS(0, 4, 14); \
	ADD_PRODUCTS(2, 6, 14)

// func evaluateNEON(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
TEXT ·evaluateNEON(SB), NOSPLIT, $256-88
	MOVD n+0(FP), R0
	ADD  $Net_position, R0
	MOVD h+8(FP), R1
	MOVD position_base+16(FP), R2
	MOVD position_len+24(FP), R3
	MOVD $wide-256(SP), R6
	CLEAR_SIXTEEN

row:
	MOVHU.P 2(R2), R4
	ADD     R4<<8, R0, R4
	ADD_NEXT(V0, V1, V2, V3)
	ADD_NEXT(V4, V5, V6, V7)
	ADD_NEXT(V8, V9, V10, V11)
	ADD_NEXT(V12, V13, V14, V15)
	SUB     $1, R3
	CBNZ    R3, row

	VMOVI  $0, V16.B16
	KEEP_POSITIVE(0, 16, 0)
	KEEP_POSITIVE(4, 16, 4)
	KEEP_POSITIVE(8, 16, 8)
	KEEP_POSITIVE(12, 16, 12)
	MOVD   R6, R4
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R4)
	VST1.P [V4.H8, V5.H8, V6.H8, V7.H8], 64(R4)
	VST1.P [V8.H8, V9.H8, V10.H8, V11.H8], 64(R4)
	VST1.P [V12.H8, V13.H8, V14.H8, V15.H8], 64(R4)

	CLEAR_SIXTEEN
	ADD  $head_dense, R1, R4
	MOVD R6, R2
	MOVD $(const_Wide/2), R3

pair:
	VLD2R.P 4(R2), [V16.H8, V17.H8]
	ADD_DENSE(0)
	ADD_DENSE(2)
	ADD_DENSE(4)
	ADD_DENSE(6)
	ADD_DENSE(8)
	ADD_DENSE(10)
	ADD_DENSE(12)
	ADD_DENSE(14)
	SUB     $1, R3
	CBNZ    R3, pair

	PACK(0, 24)
	PACK(2, 25)
	PACK(4, 26)
	PACK(6, 27)
	PACK(8, 28)
	PACK(10, 29)
	PACK(12, 30)
	PACK(14, 31)
	MOVD moves_base+40(FP), R2
	MOVD moves_len+48(FP), R3
	MOVD scores_base+64(FP), R5
	ADD  $head_moves, R1, R7
	ADD  $head_direct, R1, R8
	ADD  $head_output, R1, R9
	ADD  $head_gain, R1, R10

move:
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)
	MOVHU (R2), R11
	MOVHU 2(R2), R4
	ADD   R11<<8, R8, R11
	ADD   R4<<8, R8, R4
	MOVD  R6, R12
	ADD_DIRECT
	ADD_DIRECT
	ADD_DIRECT
	ADD_DIRECT

	VMOV V24.B16, V0.B16
	VMOV V25.B16, V1.B16
	VMOV V26.B16, V2.B16
	VMOV V27.B16, V3.B16
	VMOV V28.B16, V4.B16
	VMOV V29.B16, V5.B16
	VMOV V30.B16, V6.B16
	VMOV V31.B16, V7.B16
	ADD_MOVE_ROW(0)
	ADD_MOVE_ROW(2)
	ADD_MOVE_ROW(4)
	ADD_MOVE_ROW(6)
	ADD_MOVE_ROW(8)
	TWO_OUTPUTS(const_PolicyOutput)
	ADD_MOVE_ROW(10)
	ADD_MOVE_ROW(12)
	ADD_MOVE_ROW(14)
	TWO_OUTPUTS(const_ProofOutput)

	VADDP  V9.S4, V8.S4, V8.S4
	VADDP  V11.S4, V10.S4, V10.S4
	VADDP  V10.S4, V8.S4, V8.S4
	VADDP  V14.S4, V14.S4, V14.S4
	VADDP  V14.S4, V14.S4, V14.S4
	SSHR(const_weightBits, 14, 14)
	VLD1   (R10), [V16.S4, V17.S4] // the gain, and the bias that follows it
	VADD   V17.S4, V8.S4, V8.S4
	MLA(14, 16, 8)
	VST1.P [V8.S4], 16(R5)
	ADD    $16, R2
	SUB    $1, R3
	CBNZ   R3, move
	RET
