package snappy

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"golang.org/x/sys/cpu"
)

// A fault in the loops could otherwise hide behind the library, which is asked whenever they give up.
func TestLoopsTakeEverySoundBlock(t *testing.T) {
	if !cpu.X86.HasBMI2 {
		t.Skip("needs BMI2")
	}
	for seed := range uint64(200) {
		plain, block := randomBlock(rand.New(rand.NewPCG(seed, 1)))
		if _, header := binary.Uvarint(block); !decodeQuickly(make([]byte, len(plain)), block[header:]) {
			t.Fatalf("seed %d was left to the library", seed)
		}
	}
}
