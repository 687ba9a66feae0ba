#include "textflag.h"

// The tests write dst a byte or more at a time: DI is the next byte, CX the end, and SI the next values.
#define BEGIN_TEST \
	MOVQ dst_base+0(FP), DI; \
	MOVQ dst_len+8(FP), CX;  \
	LEAQ (DI)(CX*8), CX

#define BEGIN_ARITHMETIC \
	BEGIN_TEST;             \
	MOVQ  a_base+24(FP), SI; \
	MOVQ  b_base+48(FP), DX; \
	VPXOR X8, X8, X8;        \
	VPXOR X6, X6, X6;        \
	VPXOR X7, X7, X7

#define NEXT(read, written) \
	ADDQ $read, SI;    \
	ADDQ $written, DI; \
	CMPQ DI, CX;       \
	JB   loop;         \
	VZEROUPPER

// SIGNS leaves the signs of the four words in Y2 and the four in Y3 in AL.
#define SIGNS \
	VMOVMSKPD Y2, AX; \
	VMOVMSKPD Y3, BX; \
	SHLL      $4, BX; \
	ORL       BX, AX

// AVX2 compares only signed words, so both sides have their top bit flipped.
TEXT ·withinAVX2(SB), NOSPLIT, $0-64
	BEGIN_TEST
	MOVQ         values_base+24(FP), SI
	VPCMPEQQ     Y2, Y2, Y2
	VPSLLQ       $63, Y2, Y2
	VPBROADCASTQ low+48(FP), Y0
	VPBROADCASTQ span+56(FP), Y1
	VPXOR        Y2, Y0, Y0
	VPXOR        Y2, Y1, Y1

loop:
	VMOVDQU  (SI), Y2
	VMOVDQU  32(SI), Y3
	VPSUBQ   Y0, Y2, Y2
	VPSUBQ   Y0, Y3, Y3
	VPCMPGTQ Y1, Y2, Y2
	VPCMPGTQ Y1, Y3, Y3
	SIGNS
	NOTL     AX
	MOVB     AX, (DI)
	NEXT(64, 1)
	RET

// COMPARE applies an instruction to b at DX and a at SI.
#define COMPARE(instruction) \
	VMOVDQU     (DX), Y2;       \
	VMOVDQU     32(DX), Y3;     \
	instruction (SI), Y2, Y2;   \
	instruction 32(SI), Y3, Y3; \
	SIGNS;                      \
	MOVB        AX, (DI);       \
	ADDQ        $64, DX

TEXT ·lessAVX2(SB), NOSPLIT, $0-72
	BEGIN_TEST
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX

loop:
	COMPARE(VPCMPGTQ)
	NEXT(64, 1)
	RET

TEXT ·equalAVX2(SB), NOSPLIT, $0-72
	BEGIN_TEST
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX

loop:
	COMPARE(VPCMPEQQ)
	NEXT(64, 1)
	RET

TEXT ·packAVX2(SB), NOSPLIT, $0-48
	BEGIN_TEST
	MOVQ flags_base+24(FP), SI

loop:
	VMOVDQU   (SI), Y2
	VPSLLW    $7, Y2, Y2
	VPMOVMSKB Y2, AX
	MOVL      AX, (DI)
	NEXT(32, 4)
	RET

// PICK_BITS writes, for each of eight codes in Y2, its bit of the matching 32-bit word in Y4. Y1 holds 31s.
#define PICK_BITS \
	VPANDN    Y1, Y2, Y2; \
	VPSLLVD   Y2, Y4, Y4; \
	VMOVMSKPS Y4, AX;     \
	MOVB      AX, (DI)

TEXT ·lookupSmallAVX2(SB), NOSPLIT, $0-56
	BEGIN_TEST
	MOVQ     codes_base+24(FP), SI
	MOVQ     set+48(FP), DX
	VMOVDQU  (DX), Y0
	VPCMPEQD Y1, Y1, Y1
	VPSRLD   $27, Y1, Y1

loop:
	VMOVDQU (SI), Y2
	VPSRLD  $5, Y2, Y3
	VPERMD  Y0, Y3, Y4
	PICK_BITS
	NEXT(32, 1)
	RET

TEXT ·lookupAVX2(SB), NOSPLIT, $0-72
	BEGIN_TEST
	MOVQ     codes_base+24(FP), SI
	MOVQ     set_base+48(FP), DX
	VPCMPEQD Y1, Y1, Y1
	VPSRLD   $27, Y1, Y1

loop:
	VMOVDQU    (SI), Y2
	VPSRLD     $5, Y2, Y3
	VPCMPEQD   Y5, Y5, Y5
	VPXOR      Y4, Y4, Y4
	VPGATHERDD Y5, (DX)(Y3*4), Y4
	PICK_BITS
	NEXT(32, 1)
	RET

// POSITIONS_OF_BYTE stores eight positions for the low byte of AX, and moves DI past those that count.
#define POSITIONS_OF_BYTE \
	MOVBLZX   AX, BX;         \
	VPMOVZXBD (DX)(BX*8), Y2; \
	VPADDD    Y0, Y2, Y2;     \
	VMOVDQU   Y2, (DI);       \
	POPCNTL   BX, BX;         \
	LEAQ      (DI)(BX*4), DI; \
	VPADDD    Y1, Y0, Y0;     \
	SHRQ      $8, AX

TEXT ·positionsAVX2(SB), NOSPLIT, $0-64
	MOVQ     dst_base+0(FP), DI
	MOVQ     words_base+24(FP), SI
	MOVQ     words_len+32(FP), CX
	MOVQ     table+48(FP), DX
	VPXOR    X0, X0, X0
	VPCMPEQD Y1, Y1, Y1
	VPSRLD   $31, Y1, Y1
	VPSLLD   $3, Y1, Y1

loop:
	MOVQ (SI), AX
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	POSITIONS_OF_BYTE
	ADDQ $8, SI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	SUBQ dst_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+56(FP)
	RET

// OPERAND loads four values and adds their magnitudes to a spread. Y8 is zero.
#define OPERAND(from, values, spread) \
	VMOVDQU  (from), values; \
	VPCMPGTQ values, Y8, Y4; \
	VPXOR    Y4, values, Y5; \
	VPSUBQ   Y4, Y5, Y5;     \
	VPOR     Y5, spread, spread

#define STORE \
	VMOVDQU Y2, (DI); \
	ADDQ    $32, SI;  \
	ADDQ    $32, DX;  \
	ADDQ    $32, DI;  \
	CMPQ    DI, CX;   \
	JB      loop

// FOLD leaves the OR of a register's four words in result.
#define FOLD(y, x, result) \
	VEXTRACTI128 $1, y, X2;    \
	VPOR         X2, x, x;     \
	VPSHUFD      $0x4e, x, X2; \
	VPOR         X2, x, x;     \
	VMOVQ        x, result

TEXT ·linearAVX2(SB), NOSPLIT, $0-104
	BEGIN_ARITHMETIC
	VPBROADCASTQ timesA+72(FP), Y0
	VPBROADCASTQ timesB+80(FP), Y1

loop:
	OPERAND(SI, Y2, Y6)
	OPERAND(DX, Y3, Y7)
	VPMULDQ Y0, Y2, Y2
	VPMULDQ Y1, Y3, Y3
	VPADDQ  Y3, Y2, Y2
	STORE
	FOLD(Y6, X6, AX)
	FOLD(Y7, X7, BX)
	VZEROUPPER
	MOVQ    AX, spreadA+88(FP)
	MOVQ    BX, spreadB+96(FP)
	RET

TEXT ·productAVX2(SB), NOSPLIT, $0-88
	BEGIN_ARITHMETIC

loop:
	OPERAND(SI, Y2, Y6)
	OPERAND(DX, Y3, Y7)
	VPMULDQ Y3, Y2, Y2
	STORE
	FOLD(Y6, X6, AX)
	FOLD(Y7, X7, BX)
	VZEROUPPER
	MOVQ    AX, spreadA+72(FP)
	MOVQ    BX, spreadB+80(FP)
	RET

// PROBE sets a bit of result for each of 32 places from AX+offset at which the part's first, middle and last bytes fit.
#define PROBE(offset, result) \
	VPCMPEQB  offset(AX), Y0, Y3;       \
	VPCMPEQB  offset(AX)(R9*1), Y1, Y4; \
	VPCMPEQB  offset(AX)(R8*1), Y2, Y5; \
	VPAND     Y4, Y3, Y3;               \
	VPAND     Y5, Y3, Y3;               \
	VPMOVMSKB Y3, result

// This reads up to 63 bytes past a string's end, so it passes a string that ends that close to the end of a page.
TEXT ·mayContainAVX2(SB), NOSPLIT, $0-64
	BEGIN_TEST
	MOVQ         strs_base+24(FP), SI
	MOVQ         part_base+48(FP), AX
	MOVQ         part_len+56(FP), R8
	DECQ         R8
	MOVQ         R8, R9
	SHRQ         $1, R9
	VPBROADCASTB (AX), Y0
	VPBROADCASTB (AX)(R9*1), Y1
	VPBROADCASTB (AX)(R8*1), Y2

loop:
	MOVL $64, R11

row:
	MOVQ (SI), AX
	MOVQ 8(SI), DX
	XORL R12, R12        // the places that fit
	LEAQ -1(AX)(DX*1), BX
	SUBQ R8, DX          // the places to try
	JLE  decided
	ANDL $4095, BX
	CMPL BX, $(4096-64)
	JAE  passed

block:
	PROBE(0, R12)
	PROBE(32, BX)
	SHLQ  $32, BX
	ORQ   BX, R12
	CMPQ  DX, $64
	JA    longer
	BZHIQ DX, R12, R12

decided:
	NEGQ R12             // sets the carry unless it is zero
	RCRQ $1, R10
	ADDQ $16, SI
	DECL R11
	JNZ  row
	MOVQ R10, (DI)
	NEXT(0, 8)
	RET

longer:
	ADDQ  $64, AX
	SUBQ  $64, DX
	TESTQ R12, R12
	JZ    block

passed:
	MOVL $1, R12
	JMP  decided
