#include "textflag.h"

#define ADD_SCALED(offset, reg) \
	VMOVUPS     offset(DI), reg; \
	VFMADD231PS offset(SI), Y0, reg; \
	VMOVUPS     reg, offset(DI)

// func addScaledAVX2(sum, term []float32, scale float32)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-52
	MOVQ         sum_base+0(FP), DI
	MOVQ         sum_len+8(FP), CX
	MOVQ         term_base+24(FP), SI
	VBROADCASTSS scale+48(FP), Y0

block:
	ADD_SCALED(0, Y1)
	ADD_SCALED(32, Y2)
	ADD_SCALED(64, Y3)
	ADD_SCALED(96, Y4)
	ADDQ $128, SI
	ADDQ $128, DI
	SUBQ $32, CX
	JNZ  block

	VZEROUPPER
	RET

// func dotAVX2(a, b *[narrow]float32) float32
TEXT ·dotAVX2(SB), NOSPLIT, $0-20
	MOVQ         a+0(FP), SI
	MOVQ         b+8(FP), DI
	VMOVUPS      0(SI), Y0
	VMOVUPS      32(SI), Y1
	VMOVUPS      64(SI), Y2
	VMOVUPS      96(SI), Y3
	VMULPS       0(DI), Y0, Y0
	VMULPS       32(DI), Y1, Y1
	VFMADD231PS  64(DI), Y2, Y0
	VFMADD231PS  96(DI), Y3, Y1
	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VMOVSS       X0, ret+16(FP)
	VZEROUPPER
	RET
