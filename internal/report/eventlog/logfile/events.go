package logfile

import (
	"cmp"
	"context"
	"fmt"
)

const (
	pieceBytes = 256 << 10
	// piecesAhead is how far decoding may run ahead of the visitor.
	piecesAhead = 8
)

// Events passes each event's JSON line, which is valid until visit returns, with its "Event" name. want is asked first, so that
// long lines of no interest are never held. Both are called on the caller's goroutine, while another decodes.
//
// damage is not nil if the log is damaged or cut short, as is one that Spark has closed and that lacks the application's end.
// Every event that could be read was delivered. It is a clause, such as "the log is cut short after line 12", without the log's name.
func (l Log) Events(ctx context.Context, want func(event string) bool, visit func(event string, line []byte) error) (damage, err error) {
	s := &splitter{want: want, visit: visit}
	pieces := newRelay()
	expected := int64(1)
	for i, p := range l.parts {
		if s.harm.subject, s.harm.cut = "the log", false; p.path() != l.Name {
			s.harm.subject = p.base()
		}
		if i > 0 || !l.Compacted {
			s.harm.missing(expected, p.number-1)
		}
		expected = p.number + 1
		if err := pieces.run(ctx, p, s); err != nil {
			return nil, err
		}
		if err := s.endPart(); err != nil {
			return nil, err
		}
	}
	switch {
	case s.events == 0 && s.harm.err() == nil:
		s.harm.add("the log is empty")
	case s.events > 0 && !s.ended && !l.InProgress && !s.harm.cut:
		s.harm.add("the log is cut short before the application's end")
	}
	if s.events == 0 && l.alone {
		return nil, fmt.Errorf("%s holds no event of Spark: %w", l.Name, s.harm.err())
	}
	return s.harm.err(), nil
}

// piece is text, and the gap that follows it if there is one.
type piece struct {
	text []byte
	gap  error
}

// relay carries text from the goroutine that decodes to the one that visits.
type relay struct{ free chan []byte }

func newRelay() relay {
	r := relay{free: make(chan []byte, piecesAhead)}
	for range piecesAhead {
		r.free <- nil
	}
	return r
}

func (r relay) run(ctx context.Context, p part, out sink) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	from := &sender{ctx: ctx, free: r.free, full: make(chan piece, piecesAhead), filling: <-r.free}
	var decodeErr, visitErr error
	go func() {
		defer close(from.full)
		decodeErr = p.decodeWhole(ctx, from)
		from.full <- piece{text: from.filling}
	}()
	for next := range from.full {
		if visitErr = cmp.Or(visitErr, ctx.Err()); visitErr == nil {
			visitErr = next.deliver(out)
		}
		if visitErr != nil {
			cancel()
		}
		r.free <- next.text[:0]
	}
	return cmp.Or(visitErr, decodeErr)
}

func (p piece) deliver(out sink) error {
	if err := out.text(p.text); err != nil || p.gap == nil {
		return err
	}
	return out.gap(p.gap)
}

// sender is the decoder's end of a relay. It never waits for long, since the other end frees each piece even after an error.
type sender struct {
	ctx     context.Context
	free    <-chan []byte
	full    chan piece
	filling []byte
}

func (s *sender) text(p []byte) error {
	for len(s.filling)+len(p) >= pieceBytes {
		room := pieceBytes - len(s.filling)
		s.filling, p = append(s.filling, p[:room]...), p[room:]
		if err := s.gap(nil); err != nil {
			return err
		}
	}
	s.filling = append(s.filling, p...)
	return nil
}

func (s *sender) gap(cause error) error {
	s.full <- piece{text: s.filling, gap: cause}
	s.filling = <-s.free
	return s.ctx.Err()
}
