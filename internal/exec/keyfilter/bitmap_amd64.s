#include "textflag.h"

// func selectAVX2(keys []int64, low int64, size uint32, words *uint32, rows *int32, setBits *[256][8]uint8) int
TEXT ·selectAVX2(SB), NOSPLIT, $0-72
	MOVQ         keys_base+0(FP), SI
	MOVQ         keys_len+8(FP), CX
	VPBROADCASTQ low+24(FP), Y0
	MOVL         size+32(FP), AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	MOVQ         words+40(FP), BX
	MOVQ         rows+48(FP), DI
	MOVQ         setBits+56(FP), R8
	XORQ         DX, DX              // rows found
	VPXOR        Y2, Y2, Y2          // the number of the first row in hand
	VPXOR        Y10, Y10, Y10
	VPCMPEQD     Y11, Y11, Y11
	VPSRLD       $27, Y11, Y4        // 31
	VPSRLD       $31, Y11, Y3
	VPSLLD       $3, Y3, Y3          // 8

loop:
	// Eight bit numbers, narrowed to 32 bits and held to size.
	VMOVDQU  (SI), Y5
	VMOVDQU  32(SI), Y6
	VPSUBQ   Y0, Y5, Y5
	VPSUBQ   Y0, Y6, Y6
	VSHUFPS  $0xdd, Y6, Y5, Y7
	VSHUFPS  $0x88, Y6, Y5, Y5
	VPCMPEQD Y10, Y7, Y7
	VPXOR    Y11, Y7, Y7
	VPOR     Y7, Y5, Y5
	VPMINUD  Y1, Y5, Y5
	VPERMQ   $0xd8, Y5, Y5

	// Each key's bit is moved to the top of its word.
	VPSRLD     $5, Y5, Y6
	VPCMPEQD   Y8, Y8, Y8
	VPXOR      Y7, Y7, Y7
	VPGATHERDD Y8, (BX)(Y6*4), Y7
	VPANDN     Y4, Y5, Y5
	VPSLLVD    Y5, Y7, Y7
	VMOVMSKPS  Y7, AX

	VPMOVZXBD (R8)(AX*8), Y9
	VPADDD    Y2, Y9, Y9
	VMOVDQU   Y9, (DI)(DX*4)
	POPCNTL   AX, AX
	ADDQ      AX, DX
	VPADDD    Y3, Y2, Y2
	ADDQ      $64, SI
	SUBQ      $8, CX
	JNZ       loop

	VZEROUPPER
	MOVQ DX, ret+64(FP)
	RET
