#include "go_asm.h"
#include "textflag.h"

// The wide layer is 8 vectors of 16 words, and the narrow one is 2.

#define KEEP_POSITIVE(reg, offset) \
	VPMAXSW Y15, reg, reg; \
	VMOVDQU reg, offset(SP)

#define ADD_MOVE_ROW(offset) \
	MOVWLZX offset(SI), DX; \
	SHLQ    $6, DX; \
	VPADDW  head_moves(BX)(DX*1), Y2, Y2; \
	VPADDW  (head_moves+32)(BX)(DX*1), Y3, Y3

// func evaluateAVX2(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
TEXT ·evaluateAVX2(SB), NOSPLIT, $256-88
	MOVQ  n+0(FP), AX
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

	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	LEAQ  head_dense(BX), DX
	XORQ  CX, CX

pair:
	VPBROADCASTD (SP)(CX*4), Y4
	VPMADDWD     0(DX), Y4, Y5
	VPMADDWD     32(DX), Y4, Y6
	VPMADDWD     64(DX), Y4, Y7
	VPMADDWD     96(DX), Y4, Y8
	VPADDD       Y5, Y0, Y0
	VPADDD       Y6, Y1, Y1
	VPADDD       Y7, Y2, Y2
	VPADDD       Y8, Y3, Y3
	ADDQ         $128, DX
	INCQ         CX
	CMPQ         CX, $(const_Wide/2)
	JNE          pair

	VPSRAD    $const_weightBits, Y0, Y0
	VPSRAD    $const_weightBits, Y1, Y1
	VPSRAD    $const_weightBits, Y2, Y2
	VPSRAD    $const_weightBits, Y3, Y3
	VPACKSSDW Y1, Y0, Y0
	VPACKSSDW Y3, Y2, Y1

	// Packing interleaves the halves of its sources.
	VPERMQ $0xd8, Y0, Y0
	VPERMQ $0xd8, Y1, Y1

	VMOVDQU head_output(BX), Y8
	VMOVDQU (head_output+32)(BX), Y9
	VMOVDQU (head_output+64)(BX), Y10
	VMOVDQU (head_output+96)(BX), Y11
	VMOVQ   head_bias(BX), X12
	MOVQ    moves_base+40(FP), SI
	MOVQ    moves_len+48(FP), CX
	MOVQ    scores_base+64(FP), DI

move:
	VMOVDQA Y0, Y2
	VMOVDQA Y1, Y3
	ADD_MOVE_ROW(0)
	ADD_MOVE_ROW(2)
	ADD_MOVE_ROW(4)
	ADD_MOVE_ROW(6)
	ADD_MOVE_ROW(8)
	ADD_MOVE_ROW(10)
	ADD_MOVE_ROW(12)
	ADD_MOVE_ROW(14)
	VPMAXSW      Y15, Y2, Y2
	VPMAXSW      Y15, Y3, Y3
	VPMADDWD     Y8, Y2, Y4
	VPMADDWD     Y9, Y3, Y5
	VPMADDWD     Y10, Y2, Y6
	VPMADDWD     Y11, Y3, Y7
	VPADDD       Y5, Y4, Y4
	VPADDD       Y7, Y6, Y6
	VPUNPCKLDQ   Y6, Y4, Y5
	VPUNPCKHDQ   Y6, Y4, Y7
	VPADDD       Y7, Y5, Y4
	VEXTRACTI128 $1, Y4, X5
	VPADDD       X5, X4, X4
	VPSHUFD      $0x4e, X4, X5
	VPADDD       X12, X4, X4
	VPADDD       X5, X4, X4
	VMOVQ        X4, (DI)
	ADDQ         $16, SI
	ADDQ         $8, DI
	DECQ         CX
	JNZ          move

	VZEROUPPER
	RET
