#include "textflag.h"

// MARK adds the marks of the 16 bytes at an offset to AX.
#define MARK(offset) \
	MOVOU    offset(SI), X3 \
	MOVO     X3, X4         \
	MOVO     X3, X5         \
	PCMPEQB  X0, X3         \
	PCMPEQB  X1, X4         \
	PCMPEQB  X2, X5         \
	POR      X4, X3         \
	POR      X5, X3         \
	PMOVMSKB X3, BX         \
	SHLQ     $offset, BX    \
	ORQ      BX, AX

// func mark(block *[blockBytes]byte, s *sought) uint64
TEXT ·mark(SB), NOSPLIT, $0-24
	MOVQ       block+0(FP), SI
	MOVQ       s+8(FP), DI
	MOVQ       (DI), X0
	MOVQ       8(DI), X1
	MOVQ       16(DI), X2
	PUNPCKLQDQ X0, X0
	PUNPCKLQDQ X1, X1
	PUNPCKLQDQ X2, X2
	XORL       AX, AX
	MARK(0)
	MARK(16)
	MARK(32)
	MARK(48)
	MOVQ       AX, ret+16(FP)
	RET
