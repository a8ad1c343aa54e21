#include "go_asm.h"
#include "textflag.h"

// The wide layer is 4 vectors of 32 words, in Z16 to Z19, and the narrow one is 2. Z15 stays zero.
// The output weights stay in Z24 to Z31.

#define KEEP_POSITIVE(from, to, offset) \
	VPMAXSW   Z15, from, to; \
	VMOVDQU64 to, offset(SP)

#define ADD_DENSE(pair, a, b, c, d) \
	VPBROADCASTD (4*pair)(SP)(CX*4), Z8; \
	VPDPWSSD     (256*pair)(DX), Z8, a; \
	VPDPWSSD     (256*pair+64)(DX), Z8, b; \
	VPDPWSSD     (256*pair+128)(DX), Z8, c; \
	VPDPWSSD     (256*pair+192)(DX), Z8, d

#define NARROW(even, odd, to) \
	VPADDD   odd, even, even; \
	VPSRAD   $const_weightBits, even, even; \
	VPMOVSDW even, to

#define ADD_MOVE_ROW(offset, low, high) \
	MOVWLZX offset(SI), DX; \
	SHLQ    $7, DX; \
	VPADDW  head_moves(BX)(DX*1), low, Z4; \
	VPADDW  (head_moves+64)(BX)(DX*1), high, Z5

// TWO_OUTPUTS leaves parts of their sums in alternate lanes.
#define TWO_OUTPUTS(a, b, c, d, to) \
	VPMAXSW    Z15, Z4, Z6; \
	VPMAXSW    Z15, Z5, Z7; \
	VPMADDWD   a, Z6, Z8; \
	VPMADDWD   c, Z6, Z9; \
	VPDPWSSD   b, Z7, Z8; \
	VPDPWSSD   d, Z7, Z9; \
	VPUNPCKLDQ Z9, Z8, Z10; \
	VPUNPCKHDQ Z9, Z8, Z11; \
	VPADDD     Z11, Z10, to

#define ADD_DIRECT(offset, wide) \
	VMOVDQU64 (head_direct+offset)(BX)(R8*1), Z9; \
	VPADDW    (head_direct+offset)(BX)(R9*1), Z9, Z9; \
	VPDPWSSD  wide, Z9, Z8

// FOLD adds the four quarters of a vector up in its lowest.
#define FOLD(z, y, x) \
	VEXTRACTI64X4 $1, z, Y9; \
	VPADDD        Y9, y, y; \
	VEXTRACTI128  $1, y, X9; \
	VPADDD        X9, x, x

// func evaluateAVX512(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
TEXT ·evaluateAVX512(SB), NOSPLIT, $256-88
	MOVQ n+0(FP), AX
	ADDQ $Net_position, AX
	MOVQ h+8(FP), BX
	MOVQ position_base+16(FP), SI
	MOVQ position_len+24(FP), CX
	VZEROALL

row:
	MOVWLZX (SI), DX
	SHLQ    $8, DX
	ADDQ    AX, DX
	VPADDW  0(DX), Z10, Z10
	VPADDW  64(DX), Z11, Z11
	VPADDW  128(DX), Z12, Z12
	VPADDW  192(DX), Z13, Z13
	ADDQ    $2, SI
	DECQ    CX
	JNZ     row

	KEEP_POSITIVE(Z10, Z16, 0)
	KEEP_POSITIVE(Z11, Z17, 64)
	KEEP_POSITIVE(Z12, Z18, 128)
	KEEP_POSITIVE(Z13, Z19, 192)
	LEAQ head_dense(BX), DX

pairs:
	// Two sets of sums, so that no product waits for the one before.
	ADD_DENSE(0, Z0, Z1, Z2, Z3)
	ADD_DENSE(1, Z4, Z5, Z6, Z7)
	ADDQ $512, DX
	ADDQ $2, CX
	CMPQ CX, $(const_Wide/2)
	JNE  pairs

	NARROW(Z0, Z4, Y0)
	NARROW(Z1, Z5, Y1)
	NARROW(Z2, Z6, Y2)
	NARROW(Z3, Z7, Y3)
	VINSERTI64X4 $1, Y1, Z0, Z0
	VINSERTI64X4 $1, Y3, Z2, Z1
	VMOVDQU64    head_output(BX), Z24
	VMOVDQU64    (head_output+64)(BX), Z25
	VMOVDQU64    (head_output+128)(BX), Z26
	VMOVDQU64    (head_output+192)(BX), Z27
	VMOVDQU64    (head_output+256)(BX), Z28
	VMOVDQU64    (head_output+320)(BX), Z29
	VMOVDQU64    (head_output+384)(BX), Z30
	VMOVDQU64    (head_output+448)(BX), Z31
	MOVQ         moves_base+40(FP), SI
	MOVQ         moves_len+48(FP), CX
	MOVQ         scores_base+64(FP), DI

move:
	ADD_MOVE_ROW(0, Z0, Z1)
	ADD_MOVE_ROW(2, Z4, Z5)
	ADD_MOVE_ROW(4, Z4, Z5)
	ADD_MOVE_ROW(6, Z4, Z5)
	ADD_MOVE_ROW(8, Z4, Z5)
	TWO_OUTPUTS(Z28, Z29, Z30, Z31, Z13)
	ADD_MOVE_ROW(10, Z4, Z5)
	ADD_MOVE_ROW(12, Z4, Z5)
	ADD_MOVE_ROW(14, Z4, Z5)
	TWO_OUTPUTS(Z24, Z25, Z26, Z27, Z12)
	VPUNPCKLQDQ Z13, Z12, Z4
	VPUNPCKHQDQ Z13, Z12, Z5
	VPADDD      Z5, Z4, Z4
	FOLD(Z4, Y4, X4)

	MOVWLZX (SI), R8
	MOVWLZX 2(SI), R9
	SHLQ    $8, R8
	SHLQ    $8, R9
	VPXOR   X8, X8, X8
	ADD_DIRECT(0, Z16)
	ADD_DIRECT(64, Z17)
	ADD_DIRECT(128, Z18)
	ADD_DIRECT(192, Z19)
	FOLD(Z8, Y8, X8)
	VPSHUFD $0x4e, X8, X9
	VPADDD  X9, X8, X8
	VPSHUFD $0xb1, X8, X9
	VPADDD  X9, X8, X8
	VPSRAD  $const_weightBits, X8, X8
	VPMULLD head_gain(BX), X8, X8

	VPADDD  head_bias(BX), X4, X4
	VPADDD  X8, X4, X4
	VMOVDQU X4, (DI)
	ADDQ    $16, SI
	ADDQ    $16, DI
	DECQ    CX
	JNZ     move

	VZEROUPPER
	RET
