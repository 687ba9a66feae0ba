package logfile

import (
	"bufio"
	"errors"
	"io"
)

// spareBytes may be tried in vain, beyond a few times the file's own size, before the search for a sound block is given up.
const spareBytes = 64 << 20

// source lets a codec look ahead, so that after a damaged block it can search again from that block's start.
type source struct {
	reader *bufio.Reader
	// passed bytes are behind, and wasted ones were decoded in vain.
	passed, wasted int64
	// end is why there are no more bytes, once that is known.
	end error
}

func newSource(reader *bufio.Reader) *source { return &source{reader: reader} }

// peek returns the next n bytes, or as many as there are or as the buffer holds.
func (s *source) peek(n int) []byte {
	if s.end != nil {
		n = min(n, s.reader.Buffered())
	}
	ahead, err := s.reader.Peek(min(n, s.reader.Size()))
	if err != nil {
		s.end = err
	}
	return ahead
}

// skip passes bytes that peek has returned.
func (s *source) skip(n int) {
	skipped, _ := s.reader.Discard(n)
	s.passed += int64(skipped)
}

func (s *source) hopeless() bool { return s.wasted > spareBytes+4*s.passed }

// damage says what is wrong with the stream under a source that has ended.
func (s *source) damage() error {
	switch {
	case s.end == nil || errors.Is(s.end, io.EOF):
		return nil
	case errors.Is(s.end, io.ErrUnexpectedEOF):
		return errCut
	}
	return errDamaged
}
