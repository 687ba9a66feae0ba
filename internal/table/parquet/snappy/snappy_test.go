package snappy

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"
)

// randomBlock writes elements of every kind directly, as no one encoder yields them all.
func randomBlock(r *rand.Rand) (plain, block []byte) {
	wordLike := r.IntN(2) == 0
	for size := r.IntN(1 << (4 + r.IntN(14))); len(plain) < size; {
		length := 1 + r.IntN([]int{4, 4, 20, 70, 400}[r.IntN(5)])
		if wordLike && r.IntN(50) > 0 {
			length = 1 + r.IntN(4)
		}
		if wordLike || len(plain) == 0 || r.IntN(4) == 0 {
			if length <= 60 {
				block = append(block, byte(length-1)<<2)
			} else {
				block = binary.LittleEndian.AppendUint16(append(block, 61<<2), uint16(length-1))
			}
			for range length {
				plain = append(plain, byte(r.Uint32()))
			}
			block = append(block, plain[len(plain)-length:]...)
		}
		offset := 1 + r.IntN(min(len(plain), []int{9, 20, 2000, 70000}[r.IntN(4)]))
		if length = 8 - length; !wordLike || length < 1 || r.IntN(20) == 0 {
			length = 1 + r.IntN([]int{12, 64}[r.IntN(2)])
		}
		switch {
		case offset > 0xffff || r.IntN(100) == 0:
			block = binary.LittleEndian.AppendUint32(append(block, byte(length-1)<<2|3), uint32(offset))
		case offset < 2048 && length >= 4 && length < 12:
			block = append(block, byte(offset>>8)<<5|byte(length-4)<<2|1, byte(offset))
		default:
			block = binary.LittleEndian.AppendUint16(append(block, byte(length-1)<<2|2), uint16(offset))
		}
		for range length {
			plain = append(plain, plain[len(plain)-offset])
		}
	}
	return plain, append(binary.AppendUvarint(nil, uint64(len(plain))), block...)
}

// decodeFenced fails if Decode writes outside its buffer.
func decodeFenced(t *testing.T, size int, block []byte) ([]byte, error) {
	fence := bytes.Repeat([]byte{0xa5}, 128)
	buffer := bytes.Join([][]byte{fence, make([]byte, size), fence}, nil)
	dst := buffer[len(fence):][:size:size]
	err := Decode(dst, block)
	if !bytes.HasPrefix(buffer, fence) || !bytes.HasSuffix(buffer, fence) {
		t.Fatal("wrote outside the buffer")
	}
	return dst, err
}

func TestAgreesWithTheLibrary(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		plain, block := randomBlock(r)
		if got, err := decodeFenced(t, len(plain), block); err != nil || !bytes.Equal(got, plain) {
			t.Fatalf("seed %d: wrong bytes, or the error %v", seed, err)
		}
		for range 8 {
			damaged := bytes.Clone(block[:len(block)-r.IntN(2)*r.IntN(len(block))])
			damaged[r.IntN(len(damaged))] ^= byte(r.Uint32())
			if size, err := s2.DecodedLen(damaged); err != nil || size != len(plain) {
				continue
			}
			want, wantErr := s2.Decode(nil, damaged)
			if got, err := decodeFenced(t, len(plain), damaged); (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
				t.Fatalf("seed %d: a damaged block gave %v, and the library %v", seed, err, wantErr)
			}
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	var prices, text []byte
	words := bytes.Fields([]byte("oak ash elm birch cedar mortise tenon dovetail chisel plane saw gauge mallet square rasp clamp"))
	for len(prices) < 1<<20 {
		prices = binary.LittleEndian.AppendUint64(prices, r.Uint64N(200000))
		text = append(append(text, words[r.IntN(len(words))]...), ' ')
	}
	for name, plain := range map[string][]byte{"numbers": prices, "text": text} {
		block, dst := s2.EncodeSnappy(nil, plain), make([]byte, len(plain))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(plain)))
			for b.Loop() {
				if err := Decode(dst, block); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
