package csv

import (
	"errors"
	"math/bits"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

var (
	errOpenQuote  = errors.New("a quote is never closed")
	errAfterQuote = errors.New("text follows a closing quote")
)

// splitter finds the fields of records. It looks at a block of text at a time, and then only at the bytes that matter.
type splitter struct {
	*dialect
	text string
	// next is where the next record starts.
	next int
	// marks has a bit for each separator, line end and quote that is still to be seen in the block at base.
	base   int
	marks  uint64
	sought sought
	// starts has, for each record, where each field starts and where one more would.
	starts []int32
}

func (s *splitter) reset(d *dialect, text string) {
	s.dialect, s.text, s.next, s.starts = d, text, 0, s.starts[:0]
	s.sought = newSought(d.separator[0], d.lineEnd, d.quoteMark())
	s.seek(0)
}

func (s *splitter) seek(to int) {
	if offset := to - s.base; offset > 0 && offset < blockBytes {
		s.marks &= ^uint64(0) << offset
		return
	}
	s.base, s.marks = to, s.markBlock(to)
}

func (s *splitter) markBlock(base int) uint64 {
	if base+blockBytes <= len(s.text) {
		return mark((*[blockBytes]byte)(vector.ViewBytes(s.text[base:])), &s.sought)
	}
	var last [blockBytes]byte
	filled := copy(last[:], s.text[min(base, len(s.text)):])
	return markPortable(&last, &s.sought) & (1<<filled - 1)
}

// split adds the next record to starts. It goes on to the record's end even if its quotes are wrong.
func (s *splitter) split() (err error) {
	text, starts, separator := s.text, append(s.starts, int32(s.next)), s.separator[0]
	marks, simple := s.marks, len(s.separator) == 1
	end := len(text)
	for {
		if marks == 0 {
			if s.base+blockBytes >= len(text) {
				break
			}
			s.base += blockBytes
			marks = s.markBlock(s.base)
			continue
		}
		at := s.base + bits.TrailingZeros64(marks)
		marks &= marks - 1
		if c := text[at]; c == separator && simple {
			starts = append(starts, int32(at+1))
		} else if c == s.lineEnd {
			end = at
			break
		} else {
			s.marks, s.starts = marks, starts
			if fault := s.stepOver(at); err == nil {
				err = fault
			}
			marks, starts = s.marks, s.starts
		}
	}
	s.marks, s.next = marks, end+1
	if end > int(starts[len(starts)-1]) && text[end-1] == '\r' {
		end--
	}
	s.starts = append(starts, int32(end+len(s.separator)))
	return err
}

// stepOver handles a quote, or the first byte of a long separator.
func (s *splitter) stepOver(at int) error {
	if s.text[at] == s.separator[0] {
		if strings.HasPrefix(s.text[at:], s.separator) {
			s.starts = append(s.starts, int32(at+len(s.separator)))
			s.seek(at + len(s.separator))
		}
		return nil
	}
	if !s.opensField(s.text, at) {
		return nil
	}
	closing := s.closingQuote(s.text, at)
	s.seek(closing + 1)
	if closing == len(s.text) {
		return errOpenQuote
	}
	for rest := s.text[closing+1:]; rest != "" && rest[0] != s.lineEnd && !strings.HasPrefix(rest, s.separator); rest = rest[1:] {
		if !isSpace(rest[0]) {
			return errAfterQuote
		}
	}
	return nil
}

// more moves past comments and reports whether a record is left.
func (s *splitter) more() bool {
	for s.next < len(s.text) && s.isComment(s.text[s.next:]) {
		s.next = indexFrom(s.text, s.next, s.lineEnd) + 1
		s.seek(s.next)
	}
	return s.next < len(s.text)
}

// field returns, quotes and all, the field that has the given index in starts.
func (s *splitter) field(index int) string {
	from, to := int(s.starts[index]), int(s.starts[index+1])-len(s.separator)
	if from >= to {
		return ""
	}
	return s.text[from:to]
}

// allBlank reports whether the fields from the given index in starts to the end of the last record hold only spaces.
func (s *splitter) allBlank(index int) bool {
	for ; index < len(s.starts)-1; index++ {
		if trimLeft(s.field(index)) != "" {
			return false
		}
	}
	return true
}
