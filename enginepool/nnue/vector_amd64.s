#include "go_asm.h"
#include "textflag.h"

// The wide layer is 8 vectors of 16 words, and the narrow one is 4. Y15 stays zero.

#define KEEP_POSITIVE(reg, offset) \
	VPMAXSW Y15, reg, reg; \
	VMOVDQU reg, offset(SP)

#define ADD_DENSE(offset, sum) \
	VPMADDWD offset(DX), Y8, Y9; \
	VPADDD   Y9, sum, sum

// Packing interleaves the halves of its sources, and the permutation undoes that.
#define PACK(low, high, to) \
	VPSRAD    $const_weightBits, low, low; \
	VPSRAD    $const_weightBits, high, high; \
	VPACKSSDW high, low, to; \
	VPERMQ    $0xd8, to, to

#define ADD_MOVE_ROW(offset) \
	MOVWLZX offset(SI), DX; \
	SHLQ    $7, DX; \
	VPADDW  head_moves(BX)(DX*1), Y4, Y4; \
	VPADDW  (head_moves+32)(BX)(DX*1), Y5, Y5; \
	VPADDW  (head_moves+64)(BX)(DX*1), Y6, Y6; \
	VPADDW  (head_moves+96)(BX)(DX*1), Y7, Y7

#define ADD_OUTPUTS(narrow, offset) \
	VPMAXSW  Y15, narrow, Y10; \
	VPMADDWD (head_output+offset)(BX), Y10, Y11; \
	VPMADDWD (head_output+offset+128)(BX), Y10, Y10; \
	VPADDD   Y11, Y8, Y8; \
	VPADDD   Y10, Y9, Y9

// TWO_OUTPUTS leaves parts of their sums in alternate lanes.
#define TWO_OUTPUTS(offset, to) \
	VPXOR      Y8, Y8, Y8; \
	VPXOR      Y9, Y9, Y9; \
	ADD_OUTPUTS(Y4, offset); \
	ADD_OUTPUTS(Y5, offset+32); \
	ADD_OUTPUTS(Y6, offset+64); \
	ADD_OUTPUTS(Y7, offset+96); \
	VPUNPCKLDQ Y9, Y8, Y10; \
	VPUNPCKHDQ Y9, Y8, Y11; \
	VPADDD     Y11, Y10, to

#define ADD_DIRECT(offset) \
	VMOVDQU  (head_direct+offset)(BX)(R8*1), Y9; \
	VPADDW   (head_direct+offset)(BX)(R9*1), Y9, Y9; \
	VPMADDWD offset(SP), Y9, Y9; \
	VPADDD   Y9, Y8, Y8

// func evaluateAVX2(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
TEXT ·evaluateAVX2(SB), NOSPLIT, $256-88
	MOVQ  n+0(FP), AX
	ADDQ  $Net_position, AX
	MOVQ  h+8(FP), BX
	MOVQ  position_base+16(FP), SI
	MOVQ  position_len+24(FP), CX
	VZEROALL

row:
	MOVWLZX (SI), DX
	SHLQ    $8, DX
	ADDQ    AX, DX
	VPADDW  0(DX), Y0, Y0
	VPADDW  32(DX), Y1, Y1
	VPADDW  64(DX), Y2, Y2
	VPADDW  96(DX), Y3, Y3
	VPADDW  128(DX), Y4, Y4
	VPADDW  160(DX), Y5, Y5
	VPADDW  192(DX), Y6, Y6
	VPADDW  224(DX), Y7, Y7
	ADDQ    $2, SI
	DECQ    CX
	JNZ     row

	KEEP_POSITIVE(Y0, 0)
	KEEP_POSITIVE(Y1, 32)
	KEEP_POSITIVE(Y2, 64)
	KEEP_POSITIVE(Y3, 96)
	KEEP_POSITIVE(Y4, 128)
	KEEP_POSITIVE(Y5, 160)
	KEEP_POSITIVE(Y6, 192)
	KEEP_POSITIVE(Y7, 224)

	VZEROALL
	LEAQ head_dense(BX), DX
	XORQ CX, CX

pair:
	VPBROADCASTD (SP)(CX*4), Y8
	ADD_DENSE(0, Y0)
	ADD_DENSE(32, Y1)
	ADD_DENSE(64, Y2)
	ADD_DENSE(96, Y3)
	ADD_DENSE(128, Y4)
	ADD_DENSE(160, Y5)
	ADD_DENSE(192, Y6)
	ADD_DENSE(224, Y7)
	ADDQ $256, DX
	INCQ CX
	CMPQ CX, $(const_Wide/2)
	JNE  pair

	PACK(Y0, Y1, Y0)
	PACK(Y2, Y3, Y1)
	PACK(Y4, Y5, Y2)
	PACK(Y6, Y7, Y3)
	MOVQ moves_base+40(FP), SI
	MOVQ moves_len+48(FP), CX
	MOVQ scores_base+64(FP), DI

move:
	VMOVDQA Y0, Y4
	VMOVDQA Y1, Y5
	VMOVDQA Y2, Y6
	VMOVDQA Y3, Y7
	ADD_MOVE_ROW(0)
	ADD_MOVE_ROW(2)
	ADD_MOVE_ROW(4)
	ADD_MOVE_ROW(6)
	ADD_MOVE_ROW(8)
	TWO_OUTPUTS(256, Y13)
	ADD_MOVE_ROW(10)
	ADD_MOVE_ROW(12)
	ADD_MOVE_ROW(14)
	TWO_OUTPUTS(0, Y12)
	VPUNPCKLQDQ  Y13, Y12, Y4
	VPUNPCKHQDQ  Y13, Y12, Y5
	VPADDD       Y5, Y4, Y4
	VEXTRACTI128 $1, Y4, X5
	VPADDD       X5, X4, X4

	MOVWLZX (SI), R8
	MOVWLZX 2(SI), R9
	SHLQ    $8, R8
	SHLQ    $8, R9
	VPXOR   Y8, Y8, Y8
	ADD_DIRECT(0)
	ADD_DIRECT(32)
	ADD_DIRECT(64)
	ADD_DIRECT(96)
	ADD_DIRECT(128)
	ADD_DIRECT(160)
	ADD_DIRECT(192)
	ADD_DIRECT(224)
	VEXTRACTI128 $1, Y8, X9
	VPADDD       X9, X8, X8
	VPSHUFD      $0x4e, X8, X9
	VPADDD       X9, X8, X8
	VPSHUFD      $0xb1, X8, X9
	VPADDD       X9, X8, X8
	VPSRAD       $const_weightBits, X8, X8
	VPMULLD      head_gain(BX), X8, X8

	VPADDD  head_bias(BX), X4, X4
	VPADDD  X8, X4, X4
	VMOVDQU X4, (DI)
	ADDQ    $16, SI
	ADDQ    $16, DI
	DECQ    CX
	JNZ     move

	VZEROUPPER
	RET

// MERIT leaves the merit of the move in X0 in all lanes of X1.
#define MERIT \
	VPSRAD  $8, X0, X1; \
	VPMULLD X8, X1, X1; \
	VPSHUFD $0xff, X1, X2; \
	VPSHUFD $0xaa, X1, X1; \
	VPSUBD  X2, X1, X1

// func estimateAVX2(scores []score, estimates []Estimate, c *calibration, conversion *[3]score)
TEXT ·estimateAVX2(SB), NOSPLIT, $0-64
	MOVQ         scores_base+0(FP), SI
	MOVQ         scores_len+8(FP), CX
	MOVQ         estimates_base+24(FP), DI
	MOVQ         c+48(FP), AX
	MOVQ         conversion+56(FP), BX
	VPBROADCASTQ calibration_policy(AX), X8
	VPBROADCASTD calibration_from(AX), X9
	VMOVDQU      (BX), X10
	VMOVDQU      16(BX), X11
	VMOVDQU      32(BX), X12
	VPXOR        X15, X15, X15
	VPCMPEQD     X14, X14, X14
	VPSLLD       $31, X14, X7
	VPSRLD       $31, X14, X14
	VPSLLD       $const_rampBits, X14, X14
	SHLQ         $4, CX
	XORQ         DX, DX

best:
	VMOVDQU (SI)(DX*1), X0
	MERIT
	VPMAXSD X1, X7, X7
	ADDQ    $16, DX
	CMPQ    DX, CX
	JNE     best
	XORQ    DX, DX

move:
	VMOVDQU  (SI)(DX*1), X0
	MERIT
	VPSUBD   X1, X7, X1
	VPBLENDD $4, X1, X0, X0
	VPADDD   calibration_lift(AX), X0, X0
	VPMAXSD  X15, X0, X0
	VPMINSD  X10, X0, X0

	VPSHUFD  $0, X0, X1
	VPSRAD   $(const_outputBits-4), X1, X1
	VPSUBD   X9, X1, X1
	VPMAXSD  X15, X1, X1
	VPMINSD  X14, X1, X1
	VPSLLD   $(const_rampBits-4), X11, X2
	VPBLENDD $4, X1, X2, X1
	VPMULLD  X1, X0, X0
	VPSRAD   $const_rampBits, X0, X0
	VPSLLD   $(23-const_outputBits), X0, X0
	VPADDD   X12, X0, X0
	VMOVDQU  X0, (DI)(DX*1)
	ADDQ     $16, DX
	CMPQ     DX, CX
	JNE      move
	RET
