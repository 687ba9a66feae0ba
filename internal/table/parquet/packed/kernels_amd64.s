#include "textflag.h"
#include "go_asm.h"

// KEEP_EIGHT takes in Y1 the words of the set for the eight codes in Y0, and appends their rows that pass to DI.
#define KEEP_EIGHT \
	VPANDN    Y14, Y0, Y0; \
	VPSLLVD   Y0, Y1, Y1; \
	VMOVMSKPS Y1, BX; \
	VPMOVZXBD (R9)(BX*8), Y2; \
	VPERMD    (SI)(AX*4), Y2, Y2; \
	VMOVDQU   Y2, (DI)(R10*4); \
	POPCNTL   BX, BX; \
	ADDQ      BX, R10; \
	ADDQ      $8, AX; \
	CMPQ      AX, CX

// func keepAVX2(rows []int32, dst, codes *int32, set CodeSet) int
TEXT ·keepAVX2(SB), NOSPLIT, $0-72
	MOVQ     rows_base+0(FP), SI
	MOVQ     rows_len+8(FP), CX
	MOVQ     dst+24(FP), DI
	MOVQ     codes+32(FP), DX
	MOVQ     set_base+40(FP), R8
	LEAQ     ·packing(SB), R9
	XORL     AX, AX
	XORL     R10, R10
	VPCMPEQD Y14, Y14, Y14
	VPSRLD   $27, Y14, Y14                    // 31
	CMPQ     set_len+48(FP), $const_smallSetWords
	JA       large
	VMOVDQU  (R8), Y13

small:
	VMOVDQU (DX)(AX*4), Y0
	VPSRLD  $5, Y0, Y1
	VPERMD  Y13, Y1, Y1
	KEEP_EIGHT
	JB      small
	JMP     done

large:
	VMOVDQU    (DX)(AX*4), Y0
	VPSRLD     $5, Y0, Y2
	VPCMPEQD   Y3, Y3, Y3
	VPXOR      Y1, Y1, Y1
	VPGATHERDD Y3, (R8)(Y2*4), Y1
	KEEP_EIGHT
	JB         large

done:
	VZEROUPPER
	MOVQ R10, ret+64(FP)
	RET

// func widenAVX2(dst []int64, src *int32)
TEXT ·widenAVX2(SB), NOSPLIT, $0-32
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src+24(FP), SI
	XORL AX, AX

loop:
	VPMOVSXDQ (SI)(AX*4), Y0
	VPMOVSXDQ 16(SI)(AX*4), Y1
	VMOVDQU   Y0, (DI)(AX*8)
	VMOVDQU   Y1, 32(DI)(AX*8)
	ADDQ      $8, AX
	CMPQ      AX, CX
	JB        loop
	VZEROUPPER
	RET

// The gathers use plain loads, two indexes at a time: on many processors the gather instruction is slower.
#define GATHER_TWO(at, move, size) \
	MOVQ (4*at)(DX), AX; \
	MOVL AX, BX; \
	SHRQ $32, AX; \
	move (SI)(BX*size), BX; \
	move (SI)(AX*size), AX; \
	move BX, (size*at)(DI); \
	move AX, (size*at+size)(DI)

#define GATHER_EIGHT(move, size) \
	GATHER_TWO(0, move, size); \
	GATHER_TWO(2, move, size); \
	GATHER_TWO(4, move, size); \
	GATHER_TWO(6, move, size); \
	ADDQ $32, DX; \
	ADDQ $(8*size), DI; \
	SUBQ $8, CX

// func gather64Unrolled(dst []int64, src *int64, indexes *int32, shift int)
TEXT ·gather64Unrolled(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src+24(FP), SI
	MOVQ indexes+32(FP), DX
	MOVQ shift+40(FP), AX
	LEAQ (SI)(AX*8), SI

loop:
	GATHER_EIGHT(MOVQ, 8)
	JA loop
	RET

// func gather32Unrolled(dst []int32, src, indexes *int32, shift int)
TEXT ·gather32Unrolled(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src+24(FP), SI
	MOVQ indexes+32(FP), DX
	MOVQ shift+40(FP), AX
	LEAQ (SI)(AX*4), SI

loop:
	GATHER_EIGHT(MOVL, 4)
	JA loop
	RET

// func greatestAVX2(codes []int32) uint32
TEXT ·greatestAVX2(SB), NOSPLIT, $0-28
	MOVQ  codes_base+0(FP), SI
	MOVQ  codes_len+8(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1

loop:
	VPMAXUD      (SI), Y0, Y0
	VPMAXUD      32(SI), Y1, Y1
	ADDQ         $64, SI
	SUBQ         $16, CX
	JA           loop
	VPMAXUD      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMAXUD      X1, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+24(FP)
	RET
