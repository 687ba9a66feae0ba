#include "textflag.h"

DATA laneNumbers<>+0(SB)/8, $0x0706050403020100
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $8

#define BROADCAST(from, x, y) \
	VMOVD        from, x; \
	VPBROADCASTD x, y

// Eight numbers take as many bytes as each has bits, so every eight start at the same bit of a byte.
// PREPARE finds, for numbers of R8 bits from bit AX: in R9, the byte where the second four start; in Y13,
// the four bytes of its half that each lane needs; in Y14, each lane's shift; and in Y15, the mask.
#define PREPARE \
	LEAQ        (AX)(R8*4), R9; \
	SHRQ        $3, R9; \
	VPMOVZXBD   laneNumbers<>(SB), Y14; \
	BROADCAST(R8, X0, Y0); \
	VPMULLD     Y0, Y14, Y14; \
	BROADCAST(AX, X0, Y0); \
	VPADDD      Y0, Y14, Y14; \
	VPSRLD      $3, Y14, Y13; \
	VPSLLD      $3, Y13, Y0; \
	VPSUBD      Y0, Y14, Y14; \
	VPSHUFD     $0, Y13, Y0; \
	VPSUBD      Y0, Y13, Y13; \
	VPSLLD      $8, Y13, Y0; \
	VPOR        Y0, Y13, Y13; \
	VPSLLD      $16, Y13, Y0; \
	VPOR        Y0, Y13, Y13; \
	VPBROADCASTD laneNumbers<>(SB), Y0; \
	VPADDD      Y0, Y13, Y13; \
	MOVL        $-1, AX; \
	BZHIL       R8, AX, AX; \
	BROADCAST(AX, X15, Y15)

// UNPACK_EIGHT moves eight numbers from SI to DI, and advances both.
#define UNPACK_EIGHT \
	VMOVDQU     (SI), X0; \
	VINSERTI128 $1, (SI)(R9*1), Y0, Y0; \
	VPSHUFB     Y13, Y0, Y0; \
	VPSRLVD     Y14, Y0, Y0; \
	VPAND       Y15, Y0, Y0; \
	VMOVDQU     Y0, (DI); \
	ADDQ        R8, SI; \
	ADDQ        $32, DI

// func unpackAVX2(dst []int32, src *byte, bit, width int)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), DX
	LEAQ (DI)(DX*4), DX
	MOVQ src+24(FP), SI
	MOVQ bit+32(FP), AX
	MOVQ width+40(FP), R8
	PREPARE

loop:
	UNPACK_EIGHT
	CMPQ DI, DX
	JB   loop
	VZEROUPPER
	RET

// func expandRunsAVX2(dst []int32, data []byte, at, width int) (written, next int)
TEXT ·expandRunsAVX2(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), R10
	LEAQ -96(DI)(R10*4), R10    // where a run must end, since a repeated one is written 24 at a time
	MOVQ data_base+24(FP), SI
	MOVQ data_len+32(FP), R11
	ADDQ SI, R11
	ADDQ at+48(FP), SI
	MOVQ width+56(FP), R8
	XORL AX, AX
	PREPARE
	LEAQ 7(R8), R12
	ANDQ $~7, R12               // the bits of a repeated value
	MOVQ R12, R13
	SHRQ $3, R13                // and its bytes

run:
	CMPQ    SI, R11
	JAE     stop
	MOVBLZX (SI), AX
	LEAQ    1(SI), BX
	TESTB   AL, AL
	JPL     parsed
	MOVBLZX (BX), CX
	TESTB   CL, CL
	JMI     stop
	SHLL    $7, CX
	LEAL    -0x80(AX)(CX*1), AX
	INCQ    BX

parsed:
	SHRL  $1, AX
	JEQ   stop
	JCS   packed
	LEAQ  (DI)(AX*4), DX
	CMPQ  DX, R10
	JA    stop
	LEAQ  (BX)(R13*1), CX
	CMPQ  CX, R11
	JA    stop
	MOVQ  CX, SI
	BZHIL R12, (BX), AX
	BROADCAST(AX, X0, Y0)

repeat:
	VMOVDQU Y0, (DI)
	VMOVDQU Y0, 32(DI)
	VMOVDQU Y0, 64(DI)
	ADDQ    $96, DI
	CMPQ    DI, DX
	JB      repeat
	MOVQ    DX, DI
	JMP     run

packed:
	MOVQ  AX, DX
	SHLQ  $5, DX
	ADDQ  DI, DX
	CMPQ  DX, R10
	JA    stop
	IMULQ R8, AX
	ADDQ  BX, AX
	CMPQ  AX, R11
	JA    stop
	MOVQ  BX, SI

group:
	UNPACK_EIGHT
	CMPQ DI, DX
	JB   group
	JMP  run

stop:
	VZEROUPPER
	SUBQ dst_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, written+64(FP)
	SUBQ data_base+24(FP), SI
	MOVQ SI, next+72(FP)
	RET

// func fillAVX2(dst []int32, value int32)
TEXT ·fillAVX2(SB), NOSPLIT, $0-28
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVL value+24(FP), AX
	BROADCAST(AX, X0, Y0)

loop:
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	SUBQ    $8, CX
	JA      loop
	VZEROUPPER
	RET
