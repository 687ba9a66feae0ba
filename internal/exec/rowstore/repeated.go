package rowstore

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Repeats reports whether v is a shared list whose rows overlap so much that a pile keeps it shared.
func Repeats(v *vector.Vector) bool {
	const leastRepeats = 4
	if v.Spans == nil {
		return false
	}
	var elements int64
	for _, span := range v.Spans {
		elements += int64(span.To - span.From)
	}
	cover := coverOf(v)
	return elements > leastRepeats*int64(cover.To-cover.From)
}

// coverOf returns the least span that holds every element of a list.
func coverOf(v *vector.Vector) vector.Span {
	cover := vector.Span{From: math.MaxInt32}
	for row := range v.Len {
		if span := v.Span(row); span.From < span.To {
			cover = vector.Span{From: min(cover.From, span.From), To: max(cover.To, span.To)}
		}
	}
	return vector.Span{From: min(cover.From, cover.To), To: cover.To}
}

// joinShared returns the rows of all the parts as one shared list, with a copy of each part's cover.
func joinShared(t types.Type, parts []*vector.Vector, rows int) *vector.Vector {
	elements, view := vector.NewBatch(types.Of(t.Fields)), vector.NewBatch(types.Of(t.Fields))
	all, at := vector.New(t), 0
	spans := all.ResetShared(rows, elements.Cols...)
	for _, part := range parts {
		cover := coverOf(part)
		shift := int32(elements.Len) - cover.From
		view.Slice(&vector.Batch{Cols: part.Children}, int(cover.From), int(cover.To))
		elements.Append(view)
		for row := range part.Len {
			if span := part.Span(row); span.From < span.To {
				spans[at+row] = vector.Span{From: span.From + shift, To: span.To + shift}
			}
		}
		if part.Nulls != nil {
			copy(all.EnsureNulls()[at:], part.Nulls)
		}
		at += part.Len
	}
	return all
}

// addRepeated gives b a chunk of its own, in which the lists that repeat stay shared.
func (p *Pile) addRepeated(b *vector.Batch) (bytes int64) {
	const spanBytes = 8
	chunk := &vector.Batch{Len: b.Len, Cols: make([]*vector.Vector, len(b.Cols))}
	for i, src := range b.Cols {
		if !Repeats(src) {
			chunk.Cols[i] = src.Clone()
			bytes += src.Bytes()
			continue
		}
		chunk.Cols[i] = joinShared(src.Type, b.Cols[i:i+1], b.Len)
		bytes += spanBytes*int64(b.Len) + (&vector.Batch{Cols: chunk.Cols[i].Children}).Bytes()
	}
	p.Chunks, p.room = append(p.Chunks, chunk), 0
	return bytes
}
