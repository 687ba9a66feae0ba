package csv

import "encoding/binary"

const (
	blockBytes = 64
	lowBits    = 0x0101010101010101
	sevenBits  = 0x7f7f7f7f7f7f7f7f
)

// sought is three bytes, each repeated to fill a word.
type sought [3]uint64

func newSought(a, b, c byte) sought {
	return sought{lowBits * uint64(a), lowBits * uint64(b), lowBits * uint64(c)}
}

// markPortable returns a bit for each byte of the block that is sought.
func markPortable(block *[blockBytes]byte, s *sought) (marks uint64) {
	for i := 0; i <= blockBytes-8; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:])
		found := ^(nonZero(word^s[0])&nonZero(word^s[1])&nonZero(word^s[2]) | sevenBits)
		// The product gathers the top bit of each byte into the top byte.
		marks = marks>>8 | found*0x0002040810204081&(0xff<<56)
	}
	return marks
}

// nonZero sets the top bit of each byte that is not zero.
func nonZero(word uint64) uint64 { return word&sevenBits + sevenBits | word }
