package aggregates

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// queue holds the values of a moving frame that are not NULL, in order. Each result is a view of them,
// so that a frame costs only the rows by which it differs from the last.
type queue struct {
	*Sequence
	// joins says that the values are kept as one text, each followed by the delimiter.
	joins     bool
	delimiter string

	end int // of the frame
	// entries has one for each value, of which the first gone have left the frame.
	entries []queued
	gone    int
	bytes   int // of all the values
	values  *vector.Vector
	text    []byte

	rows  []int32
	spans []vector.Span
}

// queued is a value's position in the sequence, and the bytes of those before it.
type queued struct{ position, offset int }

const (
	queuedBytes = 24
	// queueCopies allows for buffers that double.
	queueCopies = 2
)

func (q *queue) Compute(frames []Frame, out *vector.Vector) error {
	if q.gone > 0 && 2*q.sizeOf(q.gone) >= q.sizeOf(len(q.entries)) {
		q.dropGone()
	}
	out.Reset(0)
	q.spans = q.spans[:0]
	for _, frame := range frames {
		if err := q.moveTo(frame); err != nil {
			return err
		}
		if !q.joins {
			q.spans = append(q.spans, vector.Span{From: int32(q.gone), To: int32(len(q.entries))})
		} else if q.gone == len(q.entries) {
			out.AppendValue(types.NullValue)
		} else {
			out.AppendValue(types.Value{Str: vector.View(q.text[q.offsetOf(q.gone) : q.bytes-len(q.delimiter)])})
		}
		if q.sizeOf(q.gone) > max(q.sizeOf(len(q.entries))/2, vector.BatchBytes) {
			break
		}
	}
	if !q.joins {
		copy(out.ResetShared(len(q.spans), q.values), q.spans)
	}
	return nil
}

func (q *queue) offsetOf(entry int) int {
	if entry == len(q.entries) {
		return q.bytes
	}
	return q.entries[entry].offset
}

// sizeOf returns the memory that the first n values take.
func (q *queue) sizeOf(n int) int { return q.offsetOf(n) + queuedBytes*n }

func (q *queue) moveTo(frame Frame) error {
	for q.gone < len(q.entries) && q.entries[q.gone].position < frame.Start {
		q.gone++
	}
	for q.end = max(q.end, frame.Start); q.end < frame.End; {
		args, err := q.Read(Frame{q.end, frame.End})
		if err != nil {
			return err
		}
		held := q.sizeOf(len(q.entries)) - q.sizeOf(q.gone)
		if err := q.frameTooLarge(queueCopies * int64(held+args.Len*len(q.delimiter))); err != nil {
			return err
		}
		q.push(args.Cols[0])
	}
	return nil
}

func (q *queue) push(col *vector.Vector) {
	q.rows = q.rows[:0]
	for row := range col.Len {
		if col.IsNull(row) {
			continue
		}
		q.entries = append(q.entries, queued{q.end + row, q.bytes})
		if q.joins {
			q.text = append(append(q.text, col.StringAt(row)...), q.delimiter...)
			q.bytes = len(q.text)
		} else {
			q.rows, q.bytes = append(q.rows, int32(row)), q.bytes+int(col.Payload(row, row+1))
		}
	}
	q.values.AppendRows(col, q.rows)
	q.end += col.Len
}

func (q *queue) dropGone() {
	offset := q.offsetOf(q.gone)
	if q.joins {
		q.text = slices.Clone(q.text[offset:])
	} else {
		q.values = cloneRows(q.values, q.gone, q.values.Len)
	}
	q.entries, q.gone, q.bytes = slices.Delete(q.entries, 0, q.gone), 0, q.bytes-offset
	for i := range q.entries {
		q.entries[i].offset -= offset
	}
}

func cloneRows(v *vector.Vector, from, to int) *vector.Vector {
	view := vector.New(v.Type)
	view.Slice(v, from, to)
	return view.Clone()
}

// sortedSet is the size up to which a frame's set is always in order. A larger one that only gains values
// takes them at its end, so that it shares all the others with the sets before it.
const sortedSet = 256

// sets follows collect_set. The last set is the end of members, from first on.
type sets struct {
	census  *census
	members *vector.Vector
	first   int
	ranks   []int32
	spans   []vector.Span
}

func newSets(s *Sequence, t types.Type, sort Sort) *sets {
	c := newCensus(s, t, sort, nil)
	c.gained = vector.New(t)
	return &sets{census: c, members: vector.New(t)}
}

func (s *sets) Compute(frames []Frame, out *vector.Vector) error {
	if s.first > 0 {
		s.members, s.first = cloneRows(s.members, s.first, s.members.Len), 0
	}
	s.spans = s.spans[:0]
	for bytes := int64(0); len(s.spans) < len(frames) && bytes < vector.BatchBytes; {
		if err := s.census.moveTo(frames[len(s.spans)]); err != nil {
			return err
		}
		had := s.members.Len
		s.update()
		bytes += 8*int64(s.members.Len-had) + s.members.Payload(had, s.members.Len)
		s.spans = append(s.spans, vector.Span{From: int32(s.first), To: int32(s.members.Len)})
	}
	copy(out.ResetShared(len(s.spans), s.members), s.spans)
	return nil
}

func (s *sets) update() {
	c := s.census
	if c.lost || c.gained.Len > 0 && s.members.Len-s.first < sortedSet {
		s.first, s.ranks = s.members.Len, c.counts.present(s.ranks[:0])
		s.members.AppendRows(c.values, s.ranks)
	} else {
		s.members.Append(c.gained)
	}
	c.gained.Reset(0)
	c.lost = false
}
