package csv

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMarks(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []byte("\x00\x01\n\",-\x7f\x80\xac\xff")
	for range 1000 {
		random.Shuffle(len(alphabet), func(i, j int) { alphabet[i], alphabet[j] = alphabet[j], alphabet[i] })
		s := newSought(alphabet[0], alphabet[1], alphabet[2])
		var block [blockBytes]byte
		var want uint64
		for i := range block {
			if block[i] = alphabet[random.IntN(len(alphabet))]; slices.Contains(alphabet[:3], block[i]) {
				want |= 1 << i
			}
		}
		if fast, portable := mark(&block, &s), markPortable(&block, &s); fast != want || portable != want {
			t.Fatalf("%q in %q: got %x and %x, want %x", alphabet[:3], block, fast, portable, want)
		}
	}
}
