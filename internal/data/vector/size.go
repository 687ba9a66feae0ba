package vector

import (
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// BatchBytes bounds the Payload of the rows that are copied or made at once, unless one row alone has more.
const BatchBytes = 1 << 20

const (
	stringHeaderBytes = 16
	// shortString is the length up to which a dictionary's longest entry stands for all, which saves a look at each row.
	shortString = 256
)

// Bytes returns about how much memory a flat copy of v takes.
func (v *Vector) Bytes() int64 {
	bytes := v.fixedBytes() * int64(v.Len)
	switch {
	case v.Type.Layout() == types.LayoutStruct:
		bytes = int64(len(v.Nulls))
		for _, child := range v.Children {
			bytes += child.Bytes()
		}
	case v.Type.Layout() == types.LayoutList:
		bytes += v.payload(0, v.Len, false)
	case v.Type.Layout() == types.LayoutBytes && !v.hasSmallDict():
		bytes += lengthOf(v.Strings())
	}
	return bytes
}

// fixedBytes returns what each row takes beside its Payload.
func (v *Vector) fixedBytes() (bytes int64) {
	switch v.Type.Layout() {
	case types.LayoutBytes:
		bytes = stringHeaderBytes
	case types.LayoutList:
		bytes = 4
	case types.LayoutStruct:
		for _, child := range v.Children {
			bytes += child.fixedBytes()
		}
	default:
		if bytes = 8; v.High != nil {
			bytes = 16
		}
	}
	if v.Nulls != nil {
		bytes++
	}
	return bytes
}

// Payload returns what the strings and list elements of some rows take once each row has its own.
// It may overstate short strings in a dictionary.
func (v *Vector) Payload(from, to int) int64 { return v.payload(from, to, true) }

func (v *Vector) payload(from, to int, roughly bool) (bytes int64) {
	switch layout := v.Type.Layout(); {
	case layout <= types.LayoutFloat || from == to:
	case v.Const && to-from > 1:
		return v.payload(from, from+1, roughly) * int64(to-from)
	case v.Dict != nil && roughly && v.Dict.longestEntry() <= shortString:
		return v.Dict.longestEntry() * int64(to-from)
	case v.Dict != nil:
		for _, code := range v.Codes[from:to] {
			bytes += int64(len(v.Dict.strs[code]))
		}
	case layout == types.LayoutBytes:
		return lengthOf(v.strs[from:to])
	case layout == types.LayoutStruct:
		for _, child := range v.Children {
			bytes += child.payload(from, to, roughly)
		}
	case v.Spans != nil:
		for _, span := range v.Spans[from:to] {
			bytes += v.elementBytes(span, roughly)
		}
	default:
		return v.elementBytes(Span{v.Offsets[from], v.Offsets[to]}, roughly)
	}
	return bytes
}

func (v *Vector) elementBytes(span Span, roughly bool) (bytes int64) {
	for _, child := range v.Children {
		bytes += child.fixedBytes()*int64(span.To-span.From) + child.payload(int(span.From), int(span.To), roughly)
	}
	return bytes
}

func lengthOf(strs []string) (bytes int64) {
	for _, s := range strs {
		bytes += int64(len(s))
	}
	return bytes
}

// longestEntry returns the length of a dictionary's longest string. Goroutines that share it may call this.
func (v *Vector) longestEntry() int64 {
	if known := atomic.LoadInt64(&v.longest); known > 0 {
		return known - 1
	}
	var longest int64
	for _, s := range v.strs {
		longest = max(longest, int64(len(s)))
	}
	atomic.StoreInt64(&v.longest, longest+1)
	return longest
}

// Fit returns how many of the rows from from up to to, at least one, can be taken with a Payload within limit.
// It may leave some that would fit, and its time grows only with those that it takes.
func Fit(cols []*Vector, from, to int, limit int64) int {
	taken := 0
	for from+taken < to {
		more := min(taken+1, to-from-taken)
		for _, col := range cols {
			if col.Type.Layout() > types.LayoutFloat {
				limit -= col.Payload(from+taken, from+taken+more)
			}
		}
		if limit < 0 {
			return max(taken, 1)
		}
		taken += more
	}
	return taken
}

// Payload returns the Payload of all the rows.
func (b *Batch) Payload() (bytes int64) {
	for _, col := range b.Cols {
		bytes += col.Payload(0, b.Len)
	}
	return bytes
}

// EachWithin passes b to visit whole, or else in views that are one row or have a Payload within limit.
func (b *Batch) EachWithin(limit int64, visit func(*Batch) error) error {
	if b.Payload() <= limit {
		return visit(b)
	}
	view := NewBatch(b.Types())
	for from := 0; from < b.Len; from += view.Len {
		view.Slice(b, from, from+Fit(b.Cols, from, b.Len, limit))
		if err := visit(view); err != nil {
			return err
		}
	}
	return nil
}
