#include "textflag.h"

// byteOfBit says which byte of a word holds each of its 32 bits.
DATA byteOfBit<>+0(SB)/8, $0x0000000000000000
DATA byteOfBit<>+8(SB)/8, $0x0101010101010101
DATA byteOfBit<>+16(SB)/8, $0x0202020202020202
DATA byteOfBit<>+24(SB)/8, $0x0303030303030303
GLOBL byteOfBit<>(SB), RODATA|NOPTR, $32

DATA eachBit<>+0(SB)/8, $0x8040201008040201
GLOBL eachBit<>(SB), RODATA|NOPTR, $8

// FIND_ROW moves R8, which points at a bitmap, to the byte of row R9, and leaves in R9 the bit.
#define FIND_ROW \
	MOVQ R9, AX; \
	SHRQ $3, AX; \
	ADDQ AX, R8; \
	ANDL $7, R9

// func markNullsAVX2(dst []bool, words *uint64, row int)
TEXT ·markNullsAVX2(SB), NOSPLIT, $0-40
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         words+24(FP), R8
	MOVQ         row+32(FP), R9
	FIND_ROW
	VMOVDQU      byteOfBit<>(SB), Y12
	VPBROADCASTQ eachBit<>(SB), Y13
	VPBROADCASTB eachBit<>(SB), Y14   // ones

loop:
	SHRXQ        R9, (R8), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPSHUFB      Y12, Y0, Y0
	VPANDN       Y13, Y0, Y0
	VPMINUB      Y14, Y0, Y0
	VMOVDQU      Y0, (DI)
	ADDQ         $4, R8
	ADDQ         $32, DI
	SUBQ         $32, CX
	JA           loop
	VZEROUPPER
	RET

// func spread32AVX2(dst []int32, src *int32, words *uint64, row int, null int32) (used int)
TEXT ·spread32AVX2(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src+24(FP), SI
	MOVQ         words+32(FP), R8
	MOVQ         row+40(FP), R9
	FIND_ROW
	MOVL         null+48(FP), AX
	VMOVD        AX, X14
	VPBROADCASTD X14, Y14
	LEAQ         ·spreading(SB), R10
	XORL         DX, DX

loop:
	SHRXL     R9, (R8), AX
	MOVBLZX   AL, AX
	VPMOVSXBD (R10)(AX*8), Y1
	VPERMD    (SI)(DX*4), Y1, Y0
	VBLENDVPS Y1, Y14, Y0, Y0
	VMOVDQU   Y0, (DI)
	POPCNTL   AX, AX
	ADDQ      AX, DX
	INCQ      R8
	ADDQ      $32, DI
	SUBQ      $8, CX
	JA        loop
	VZEROUPPER
	MOVQ      DX, used+56(FP)
	RET

// SPREAD_FOUR moves each value as two lanes. Y14 has 1 in the upper lanes, and a rank of -1 stays negative when doubled.
#define SPREAD_FOUR(at) \
	MOVL      AX, BX; \
	ANDL      $15, BX; \
	VPMOVSXBQ (R10)(BX*8), Y1; \
	VPSHUFD   $0xa0, Y1, Y1; \
	VPADDD    Y1, Y1, Y1; \
	VPOR      Y14, Y1, Y1; \
	VPERMD    (SI)(DX*8), Y1, Y0; \
	VPSRAD    $31, Y1, Y1; \
	VPANDN    Y0, Y1, Y0; \
	VMOVDQU   Y0, at(DI); \
	POPCNTL   BX, BX; \
	ADDQ      BX, DX

// func spread64AVX2(dst []int64, src *int64, words *uint64, row int) (used int)
TEXT ·spread64AVX2(SB), NOSPLIT, $0-56
	MOVQ     dst_base+0(FP), DI
	MOVQ     dst_len+8(FP), CX
	MOVQ     src+24(FP), SI
	MOVQ     words+32(FP), R8
	MOVQ     row+40(FP), R9
	FIND_ROW
	VPCMPEQD Y14, Y14, Y14
	VPSRLQ   $63, Y14, Y14
	VPSLLQ   $32, Y14, Y14
	LEAQ     ·spreading(SB), R10
	XORL     DX, DX

loop:
	SHRXL R9, (R8), AX
	SPREAD_FOUR(0)
	SHRL  $4, AX
	SPREAD_FOUR(32)
	INCQ  R8
	ADDQ  $64, DI
	SUBQ  $8, CX
	JA    loop
	VZEROUPPER
	MOVQ  DX, used+48(FP)
	RET
