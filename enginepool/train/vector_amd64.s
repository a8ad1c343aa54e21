#include "go_asm.h"
#include "textflag.h"

// A block is 8 vectors of 8 floats.

#define EACH_VECTOR(do) \
	do(0, Y0); do(32, Y1); do(64, Y2); do(96, Y3); do(128, Y4); do(160, Y5); do(192, Y6); do(224, Y7)

#define LOAD(offset, reg) VMOVUPS offset(AX), reg
#define STORE(offset, reg) VMOVUPS reg, offset(AX)
#define ADD_ROW(offset, reg) VFMADD231PS offset(DX), Y8, reg

#define ADD_TO_ROW(offset, reg) \
	VMOVUPS     offset(DX), Y9; \
	VFMADD231PS reg, Y8, Y9; \
	VMOVUPS     Y9, offset(DX)

#define KEEP(offset, reg) \
	VCMPPS  $1, offset(CX), Y8, reg; \
	VANDPS  offset(BX), reg, reg; \
	VMOVUPS reg, offset(AX)

// NEXT_ROW points DX at the next of the CX rows at SI in the table at BX, or leaves the loop.
#define NEXT_ROW \
	DECQ    CX; \
	JS      done; \
	MOVWLZX (SI), DX; \
	ADDQ    $2, SI; \
	SHLQ    $8, DX; \
	ADDQ    BX, DX

// func gatherAVX2(sum *block, table []block, rows []row, scales []float32)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-80
	MOVQ sum+0(FP), AX
	MOVQ table_base+8(FP), BX
	MOVQ rows_base+32(FP), SI
	MOVQ rows_len+40(FP), CX
	MOVQ scales_base+56(FP), DI
	EACH_VECTOR(LOAD)

row:
	NEXT_ROW
	VBROADCASTSS (DI), Y8
	ADDQ         $4, DI
	EACH_VECTOR(ADD_ROW)
	JMP          row

done:
	EACH_VECTOR(STORE)
	VZEROUPPER
	RET

// func scatterAVX2(table []block, rows []row, scales []float32, term *block)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-80
	MOVQ table_base+0(FP), BX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), CX
	MOVQ scales_base+48(FP), DI
	MOVQ term+72(FP), AX
	EACH_VECTOR(LOAD)

row:
	NEXT_ROW
	VBROADCASTSS (DI), Y8
	ADDQ         $4, DI
	EACH_VECTOR(ADD_TO_ROW)
	JMP          row

done:
	VZEROUPPER
	RET

// func dotsAVX2(products []float32, table []block, rows []row, with *block)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-80
	MOVQ products_base+0(FP), DI
	MOVQ table_base+24(FP), BX
	MOVQ rows_base+48(FP), SI
	MOVQ rows_len+56(FP), CX
	MOVQ with+72(FP), AX
	EACH_VECTOR(LOAD)

row:
	NEXT_ROW
	VMULPS       0(DX), Y0, Y8
	VMULPS       32(DX), Y1, Y9
	VFMADD231PS  64(DX), Y2, Y8
	VFMADD231PS  96(DX), Y3, Y9
	VFMADD231PS  128(DX), Y4, Y8
	VFMADD231PS  160(DX), Y5, Y9
	VFMADD231PS  192(DX), Y6, Y8
	VFMADD231PS  224(DX), Y7, Y9
	VADDPS       Y9, Y8, Y8
	VEXTRACTF128 $1, Y8, X9
	VADDPS       X9, X8, X8
	VMOVHLPS     X8, X8, X9
	VADDPS       X9, X8, X8
	VMOVSHDUP    X8, X9
	VADDSS       X9, X8, X8
	VMOVSS       X8, (DI)
	ADDQ         $4, DI
	JMP          row

done:
	VZEROUPPER
	RET

// func keepWhereAVX2(to, values, levels *block)
TEXT ·keepWhereAVX2(SB), NOSPLIT, $0-24
	MOVQ   to+0(FP), AX
	MOVQ   values+8(FP), BX
	MOVQ   levels+16(FP), CX
	VXORPS Y8, Y8, Y8
	EACH_VECTOR(KEEP)
	VZEROUPPER
	RET

// func blendAVX2(sum, term []block, keep, add float32)
TEXT ·blendAVX2(SB), NOSPLIT, $0-56
	MOVQ         sum_base+0(FP), AX
	MOVQ         sum_len+8(FP), CX
	MOVQ         term_base+24(FP), BX
	VBROADCASTSS keep+48(FP), Y1
	VBROADCASTSS add+52(FP), Y2
	SHLQ         $8, CX

vector:
	SUBQ        $32, CX
	JS          done
	VMULPS      (AX)(CX*1), Y1, Y0
	VFMADD231PS (BX)(CX*1), Y2, Y0
	VMOVUPS     Y0, (AX)(CX*1)
	JMP         vector

done:
	VZEROUPPER
	RET

// func adamAVX2(weights, slopes, squares, gradient []block, s *adamStep)
TEXT ·adamAVX2(SB), NOSPLIT, $0-104
	MOVQ         weights_base+0(FP), AX
	MOVQ         weights_len+8(FP), R8
	MOVQ         slopes_base+24(FP), BX
	MOVQ         squares_base+48(FP), SI
	MOVQ         gradient_base+72(FP), DI
	MOVQ         s+96(FP), DX
	VBROADCASTSS adamStep_keepSlope(DX), Y7
	VBROADCASTSS adamStep_addSlope(DX), Y8
	VBROADCASTSS adamStep_keepSquare(DX), Y9
	VBROADCASTSS adamStep_addSquare(DX), Y10
	VBROADCASTSS adamStep_floor(DX), Y11
	VBROADCASTSS adamStep_epsilon(DX), Y12
	VBROADCASTSS adamStep_keepWeight(DX), Y13
	VBROADCASTSS adamStep_rate(DX), Y14
	SHLQ         $8, R8
	XORQ         CX, CX

vector:
	CMPQ         CX, R8
	JEQ          done
	VADDPS       (DI)(CX*1), Y11, Y0
	VMULPS       (BX)(CX*1), Y7, Y1
	VFMADD231PS  Y0, Y8, Y1
	VMOVUPS      Y1, (BX)(CX*1)
	VMULPS       Y0, Y0, Y0
	VMULPS       (SI)(CX*1), Y9, Y2
	VFMADD231PS  Y0, Y10, Y2
	VMOVUPS      Y2, (SI)(CX*1)
	VSQRTPS      Y2, Y2
	VADDPS       Y12, Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VMULPS       (AX)(CX*1), Y13, Y3
	VFNMADD231PS Y1, Y14, Y3
	VMOVUPS      Y3, (AX)(CX*1)
	ADDQ         $32, CX
	JMP          vector

done:
	VZEROUPPER
	RET
