// Package collated searches strings under a collation. It turns the text and the pattern into weights, which it searches as bytes,
// and takes only the matches that begin and end between characters.
package collated

import (
	"bytes"
	"context"
	"sort"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// BytesPerByte bounds the memory that a Searcher usually takes for each byte of a text.
const BytesPerByte = 32

// Pattern is the weights of what is searched for. One that has none matches nowhere.
type Pattern []byte

// Span is a part of the text, by the offsets of its bytes.
type Span struct{ From, To int }

// unit is a character, or several that a match may not divide.
type unit struct {
	from, to int32 // in the text
	weightAt int32
	// midCluster is set if a match may end before it, but not begin with it.
	midCluster bool
}

// weighed is a text as weights. A character that has none has no unit.
type weighed struct {
	weights []byte
	units   []unit
	// aligned says that each byte of the text has one of weight, and that there are no units.
	aligned bool
}

// Searcher holds one text at a time. It is for one goroutine. A long search gives up once its context is cancelled.
type Searcher struct {
	ctx context.Context
	weigher
	text, pattern weighed
	// written is what the pattern was made of.
	written []byte
}

// NewSearcher returns a searcher to which spaces at the end count, whatever c says.
func NewSearcher(ctx context.Context, c types.Collation) *Searcher {
	return &Searcher{ctx: ctx, weigher: newWeigher(c &^ types.TrimRight)}
}

// SetText chooses the text to search.
func (s *Searcher) SetText(text string) { s.weigh(&s.text, text) }

// Pattern weighs what is to be searched for. The result lasts until the next call.
func (s *Searcher) Pattern(written string) Pattern {
	if string(s.written) != written {
		s.written = append(s.written[:0], written...)
		s.weigh(&s.pattern, written)
	}
	return s.pattern.weights
}

// weightAt returns where the weights of the first unit at or after an offset begin.
func (w *weighed) weightAt(offset int) int {
	if w.aligned {
		return min(offset, len(w.weights))
	}
	return w.weightOf(sort.Search(len(w.units), func(i int) bool { return int(w.units[i].from) >= offset }))
}

func (w *weighed) weightOf(unit int) int {
	if unit == len(w.units) {
		return len(w.weights)
	}
	return int(w.units[unit].weightAt)
}

// unitAt returns the unit whose weights begin at a place, and whether there is one. The end counts as one.
func (w *weighed) unitAt(weight int) (int, bool) {
	i := sort.Search(len(w.units), func(i int) bool { return int(w.units[i].weightAt) >= weight })
	return i, w.weightOf(i) == weight
}

// span returns the text that has some of the weights, and whether it is made of whole units.
func (w *weighed) span(at, size int) (Span, bool) {
	if w.aligned {
		return Span{at, at + size}, true
	}
	first, begins := w.unitAt(at)
	next, ends := w.unitAt(at + size)
	if !begins || !ends || w.units[first].midCluster {
		return Span{}, false
	}
	return Span{int(w.units[first].from), int(w.units[next-1].to)}, true
}

const triesPerPoll = 256

// Next returns the first match that begins at or after an offset.
func (s *Searcher) Next(p Pattern, offset int) (Span, bool) {
	for at, tries := s.text.weightAt(offset), 1; len(p) > 0; at, tries = at+1, tries+1 {
		ahead := bytes.Index(s.text.weights[at:], p)
		if at += ahead; ahead < 0 || tries%triesPerPoll == 0 && s.ctx.Err() != nil {
			break
		}
		if match, whole := s.text.span(at, len(p)); whole {
			return match, true
		}
	}
	return Span{}, false
}

// Previous returns the last match that ends at or before an offset.
func (s *Searcher) Previous(p Pattern, offset int) (Span, bool) {
	for end, tries := s.text.weightAt(offset), 1; len(p) > 0; end, tries = end-1, tries+1 {
		at := bytes.LastIndex(s.text.weights[:end], p)
		if end = at + len(p); at < 0 || tries%triesPerPoll == 0 && s.ctx.Err() != nil {
			break
		}
		if match, whole := s.text.span(at, len(p)); whole && match.To <= offset {
			return match, true
		}
	}
	return Span{}, false
}

// From returns the end of a match that begins at an offset, and whether there is one.
func (s *Searcher) From(p Pattern, offset int) (int, bool) {
	at := s.text.weightAt(offset)
	if len(p) == 0 || !bytes.HasPrefix(s.text.weights[at:], p) {
		return 0, false
	}
	match, whole := s.text.span(at, len(p))
	return match.To, whole && match.From == offset
}

// Until returns the start of a match that ends at an offset, and whether there is one.
func (s *Searcher) Until(p Pattern, offset int) (int, bool) {
	end := s.text.weightAt(offset)
	if len(p) == 0 || !bytes.HasSuffix(s.text.weights[:end], p) {
		return 0, false
	}
	match, whole := s.text.span(end-len(p), len(p))
	return match.From, whole && match.To == offset
}
