package sorting

import (
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
)

const (
	radixBits = 10
	// insertionRows is the size up to which a span is sorted by insertion.
	insertionRows = 32
	// parallelRows is the size from which a span is worth splitting among workers.
	parallelRows = 16 << 10
)

// radix sorts the rows of a batch, most significant bits first. An entry is a digit above a row number.
type radix struct {
	cols             []*vector.Vector
	order            vector.Order
	digits           []digit
	rowBits          uint
	entries, scratch []uint64
}

// span is some entries that tie on the digits before the given one, and on depth bytes of it if it is text.
type span struct {
	from, to     int
	digit, depth int
	// filled says that the entries hold their digit, and that digit and depth tell where ties go on.
	filled bool
}

func newRadix(b *vector.Batch, order vector.Order) *radix {
	r := &radix{cols: b.Cols, order: order, rowBits: uint(bits.Len(uint(b.Len))), entries: memory.Make[uint64](b.Len)}
	for i := range r.entries {
		r.entries[i] = uint64(i)
	}
	if b.Len > 1 {
		r.digits, r.scratch = digitsOf(b, order, 64-r.rowBits), memory.Make[uint64](b.Len)
	}
	return r
}

// Sort returns the rows of b in order.
func Sort(b *vector.Batch, o vector.Order) []int32 {
	r := newRadix(b, o)
	r.finish([]span{{to: b.Len}})
	return r.rows()
}

// sortInParallel is Sort on all workers.
func sortInParallel(q *exec.Query, b *vector.Batch, o vector.Order) ([]int32, error) {
	if b.Len < parallelRows {
		return Sort(b, o), nil
	}
	r, share := newRadix(b, o), max(parallelRows, b.Len/(4*q.Workers))
	for spans := []span{{to: b.Len}}; len(spans) > 0; {
		tasks := bundle(spans, parallelRows)
		left := make([][]span, len(tasks))
		err := q.Share(len(tasks), func(_, task int) error {
			for _, s := range tasks[task] {
				if s.to-s.from > share {
					left[task] = r.step(s, left[task])
				} else {
					r.finish([]span{s})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		spans = slices.Concat(left...)
	}
	return r.rows(), nil
}

// bundle cuts spans into lists of about the given number of rows.
func bundle(spans []span, rows int) (bundles [][]span) {
	first, size := 0, 0
	for i, s := range spans {
		if size += s.to - s.from; size >= rows || i == len(spans)-1 {
			bundles, first, size = append(bundles, spans[first:i+1]), i+1, 0
		}
	}
	return bundles
}

func (r *radix) rows() []int32 {
	rows, rowMask := memory.Make[int32](len(r.entries)), uint64(1)<<r.rowBits-1
	for i, entry := range r.entries {
		rows[i] = int32(entry & rowMask)
	}
	return rows
}

func (r *radix) finish(stack []span) {
	for len(stack) > 0 {
		last := len(stack) - 1
		stack = r.step(stack[last], stack[:last])
	}
}

// step orders a span a little further, and appends to pending the parts of it that are still unordered.
func (r *radix) step(s span, pending []span) []span {
	if !s.filled && !r.fill(&s) {
		return pending
	}
	entries := r.entries[s.from:s.to]
	if len(entries) <= insertionRows {
		insertionSort(entries)
		return r.appendTies(s, pending)
	}
	if slices.IsSorted(entries) {
		return r.appendTies(s, pending)
	}
	return r.distribute(s, pending)
}

// fill loads the next digit. It reports false if the span needs no more work.
func (r *radix) fill(s *span) bool {
	entries := r.entries[s.from:s.to]
	for ; s.digit < len(r.digits); s.digit, s.depth = s.digit+1, 0 {
		switch d := &r.digits[s.digit]; {
		case d.nested:
			r.sortByComparing(entries, r.order[d.key:])
			return false
		case d.text == nil:
			d.fill(entries, r.rowBits)
			s.digit, s.filled = s.digit+1, true
		default:
			s.depth, s.filled = d.text.fill(entries, r.rowBits, s.depth)
		}
		if s.filled {
			return true
		}
	}
	return false
}

func (r *radix) sortByComparing(entries []uint64, order vector.Order) {
	rowMask := uint64(1)<<r.rowBits - 1
	slices.SortFunc(entries, func(a, b uint64) int {
		i, j := int(a&rowMask), int(b&rowMask)
		if by := order.Compare(r.cols, i, r.cols, j); by != 0 {
			return by
		}
		return i - j
	})
}

// distribute groups the entries by the highest bits in which they differ, keeping their order within a group.
func (r *radix) distribute(s span, pending []span) []span {
	entries, scratch := r.entries[s.from:s.to], r.scratch[s.from:s.to]
	var differences uint64
	for _, entry := range entries {
		differences |= entry ^ entries[0]
	}
	top := uint(bits.Len64(differences))
	width := min(radixBits, uint(bits.Len(uint(len(entries))))-1, top-r.rowBits)
	shift, mask := (top-width)%64, uint64(1)<<width-1

	var ends [1 << radixBits]int32
	for _, entry := range entries {
		ends[entry>>shift&mask%(1<<radixBits)]++
	}
	var total int32
	for i, count := range ends[:mask+1] {
		ends[i], total = total, total+count
	}
	for _, entry := range entries {
		end := &ends[entry>>shift&mask%(1<<radixBits)]
		scratch[*end] = entry
		*end++
	}
	copy(entries, scratch)

	// Neighbouring small groups are finished by one insertion sort, in which no entry moves far.
	small, part := s, s
	small.to, part.to = s.from, s.from
	for _, end := range ends[:mask+1] {
		part.from, part.to = part.to, s.from+int(end)
		if part.to-part.from <= insertionRows {
			small.to = part.to
			continue
		}
		insertionSort(r.entries[small.from:small.to])
		pending = append(r.appendTies(small, pending), part)
		small.from, small.to = part.to, part.to
	}
	insertionSort(r.entries[small.from:small.to])
	return r.appendTies(small, pending)
}

func insertionSort(entries []uint64) {
	for i := 1; i < len(entries); i++ {
		entry, at := entries[i], i
		for ; at > 0 && entries[at-1] > entry; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = entry
	}
}

// appendTies appends the runs of equal digits in a sorted span.
func (r *radix) appendTies(s span, pending []span) []span {
	if s.digit == len(r.digits) {
		return pending
	}
	entries, rowBits := r.entries[:s.to], r.rowBits%64
	for from := s.from; from < len(entries); {
		to := from + 1
		for to < len(entries) && (entries[to]^entries[from])>>rowBits == 0 {
			to++
		}
		if to-from > 1 {
			pending = append(pending, span{from: from, to: to, digit: s.digit, depth: s.depth})
		}
		from = to
	}
	return pending
}
