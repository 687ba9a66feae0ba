#include "textflag.h"

// SI reads and DI writes. R8 is the start of dst, R9 and R10 are the limits of SI and DI, and R11 is the table of tags.
#define ENTER \
	MOVQ dst+0(FP), R8       \
	MOVQ src+8(FP), SI       \
	MOVQ dstLimit+16(FP), R10 \
	MOVQ srcLimit+24(FP), R9 \
	MOVQ at+32(FP), AX       \
	MOVQ tags+40(FP), R11    \
	ADDQ R8, R10             \
	ADDQ SI, R9              \
	ADDQ 0(AX), SI           \
	MOVQ 8(AX), DI           \
	ADDQ R8, DI

#define LEAVE_LOOP \
	MOVQ at+32(FP), AX \
	SUBQ src+8(FP), SI \
	SUBQ R8, DI        \
	MOVQ SI, 0(AX)     \
	MOVQ DI, 8(AX)

// In this order it is right for a source that lies 16 bytes or more behind.
#define MOVE_64(from) \
	MOVOU 0(from), X0  \
	MOVOU X0, 0(DI)    \
	MOVOU 16(from), X0 \
	MOVOU X0, 16(DI)   \
	MOVOU 32(from), X0 \
	MOVOU X0, 32(DI)   \
	MOVOU 48(from), X0 \
	MOVOU X0, 48(DI)

// func textLoop(dst, src *byte, dstLimit, srcLimit int, at *cursor, tags *[256]tag)
TEXT ·textLoop(SB), NOSPLIT, $0-48
	ENTER
	MOVBLZX (SI), AX
	PCALIGN $32

element:
	// The next tag is loaded for both kinds at once, as each load waits for the one before.
	MOVL    AX, BX
	SHRL    $2, BX
	MOVL    AX, CX
	ANDL    $3, CX
	MOVBLZX 2(SI)(BX*1), R12
	MOVBLZX 1(SI)(CX*1), R13

	MOVWLZX 4(R11)(AX*8), DX  // length
	MOVWLZX 1(SI), R14
	ANDL    0(R11)(AX*8), R14 // the upper half is zero already
	MOVWLZX 2(R11)(AX*8), AX
	ORL     AX, R14           // offset
	MOVQ    DI, R15
	SUBQ    R14, R15
	CMPQ    R15, R8
	JCS     done
	INCQ    SI
	INCL    BX
	TESTL   CX, CX
	CMOVLEQ R12, R13
	CMOVLEQ BX, CX
	CMOVQEQ SI, R15
	CMOVLEQ DX, R14           // a literal never overlaps
	CMPL    DX, $16
	JHI     long
	CMPL    R14, DX
	JCS     back
	MOVOU   (R15), X0
	MOVOU   X0, (DI)

moved:
	MOVL R13, AX
	ADDQ CX, SI
	ADDQ DX, DI
	CMPQ SI, R9
	JCC  done
	CMPQ DI, R10
	JCS  element

done:
	LEAVE_LOOP
	RET

long:
	CMPL DX, $64
	JHI  back
	CMPL R14, $16
	JCS  back
	MOVE_64(R15)
	JMP  moved

back:
	DECQ SI
	JMP  done

// func wordLoop(dst, src *byte, dstLimit, srcLimit int, at *cursor, tags *[256]tag)
TEXT ·wordLoop(SB), NOSPLIT, $0-48
	ENTER
	MOVQ    16(AX), R15
	PCALIGN $32

pair:
	// A literal of one to four bytes and the copy after it fit in one load.
	MOVQ    (SI), AX
	TESTB   $0xf3, AX
	JNE     single
	LEAL    16(AX)(AX*1), CX
	SHRXQ   CX, AX, BX         // the copy
	MOVBLZX AX, R12
	SHRL    $2, R12            // the literal's length, less one
	MOVBLZX BX, R13
	SHRL    $8, BX
	MOVWLZX 0(R11)(R13*8), DX
	ANDL    DX, BX
	MOVWLZX 2(R11)(R13*8), DX
	ORL     DX, BX             // offset, which is zero for all but the two usual copies
	SHRQ    $8, AX
	CMPL    BX, $8
	JCS     literalAlone
	MOVQ    DI, R14
	SUBQ    BX, R14
	CMPQ    R14, R8
	JCS     literalAlone

	MOVWLZX 4(R11)(R13*8), DX
	ANDL    $3, R13
	LEAQ    3(SI)(R12*1), SI
	ADDQ    R13, SI

	// The low bytes come from the literal, and the others from the word at the offset.
	MOVQ  (R14), R13
	SUBL  $8, CX
	XORQ  R13, AX
	BZHIQ CX, AX, AX
	XORQ  R13, AX
	MOVQ  AX, (DI)
	ADDQ  $8, DI
	ADDQ  R12, DX
	SUBQ  $7, DX             // the bytes left to copy
	JNE   uneven

next:
	CMPQ SI, R9
	JCC  done
	CMPQ DI, R10
	JCS  pair

done:
	LEAVE_LOOP
	MOVQ R15, 16(AX)
	RET

uneven:
	LEAQ 8(R14), R14
	JGT  copy

advance:
	INCQ R15
	ADDQ DX, DI
	JMP  next

literalAlone:
	MOVQ AX, (DI)
	LEAQ 2(SI)(R12*1), SI
	LEAQ 1(R12), DX
	JMP  advance

single:
	MOVBLZX AX, R13
	MOVWLZX 4(R11)(R13*8), DX
	CMPL    DX, $64
	JHI     done
	MOVL    AX, CX
	ANDL    $3, CX
	JEQ     longerLiteral
	SHRL    $8, AX
	MOVWLZX 0(R11)(R13*8), BX
	ANDL    AX, BX
	MOVWLZX 2(R11)(R13*8), AX
	ORL     AX, BX
	CMPL    BX, $8
	JCS     done
	MOVQ    DI, R14
	SUBQ    BX, R14
	CMPQ    R14, R8
	JCS     done
	LEAQ    1(SI)(CX*1), SI

copy:
	// DX bytes come from R14, which is BX bytes behind.
	CMPL       BX, $8
	JNE        byWords
	MOVQ       (R14), X0
	PUNPCKLQDQ X0, X0
	MOVOU      X0, 0(DI)
	MOVOU      X0, 16(DI)
	MOVOU      X0, 32(DI)
	MOVOU      X0, 48(DI)
	JMP        advance

byWords:
	XORL CX, CX

word:
	MOVQ (R14)(CX*1), AX
	MOVQ AX, (DI)(CX*1)
	ADDL $8, CX
	CMPL CX, DX
	JCS  word
	JMP  advance

longerLiteral:
	INCQ SI
	MOVE_64(SI)
	ADDQ DX, SI
	JMP  advance
