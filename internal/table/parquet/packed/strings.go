package packed

import (
	"encoding/binary"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Strings reads PLAIN byte arrays as views of the data. It moves back and forth as Runs does.
type Strings struct {
	data       []byte
	next, mark place
	marked     bool
}

// place is where in the data the string at index has its length.
type place struct{ index, offset int }

// Reset starts on data.
func (s *Strings) Reset(data []byte) { *s = Strings{data: data} }

// Forget says that what lies before the next read will not be read again.
func (s *Strings) Forget() { s.marked = false }

func (s *Strings) seek(index int) bool {
	if index < s.next.index {
		if s.next = s.mark; index < s.next.index {
			s.next = place{}
		}
	}
	data, offset := s.data, s.next.offset
	for range index - s.next.index {
		if offset+4 > len(data) {
			return false
		}
		offset += 4 + int(binary.LittleEndian.Uint32(data[offset:offset+4]))
	}
	if s.next = (place{index, offset}); !s.marked {
		s.mark, s.marked = s.next, true
	}
	return true
}

// Read fills dst with the strings from index from onwards.
func (s *Strings) Read(dst []string, from int) error {
	if !s.seek(from) {
		return ErrShort
	}
	data, offset := s.data, s.next.offset
	for i := range dst {
		start := offset + 4
		if start > len(data) {
			return ErrShort
		}
		if offset = start + int(binary.LittleEndian.Uint32(data[offset:start])); offset > len(data) {
			return ErrShort
		}
		dst[i] = vector.View(data[start:offset])
	}
	s.next = place{from + len(dst), offset}
	return nil
}

// Pick sets dst[i] to the string at index indexes[i]+shift. The indexes must not descend, and there must be one.
func (s *Strings) Pick(dst []string, indexes []int32, shift int) error {
	if !s.seek(int(indexes[0]) + shift) {
		return ErrShort
	}
	data, at := s.data, s.next
	var start int
	for i, index := range indexes {
		for ; at.index <= int(index)+shift; at.index++ {
			if start = at.offset + 4; start > len(data) {
				return ErrShort
			}
			at.offset = start + int(binary.LittleEndian.Uint32(data[at.offset:start]))
		}
		if at.offset > len(data) {
			return ErrShort
		}
		dst[i] = vector.View(data[start:at.offset])
	}
	// Stopping on the last string lets the next call start with it.
	s.next = place{at.index - 1, start - 4}
	return nil
}
