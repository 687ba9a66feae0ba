package expr

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// limits bounds the time and the memory of one program's calls.
type limits struct {
	ctx context.Context
	// value is the most bytes that a call may make for one row, and batch the most that all may make for several.
	value, batch int64
	// left is what the running call may still make, and rest what is kept for those after it.
	left, rest int64
	// constants is what the results that are kept from batch to batch take.
	constants int64
}

const (
	// usualValue is the largest value where the budget is not known.
	usualValue = 64 << 20
	// leastValue and mostValue bound the largest value. The latter also keeps offsets within 32 bits.
	leastValue, mostValue = 1 << 20, 256 << 20
	// valuesPerRow is how many of the largest values the calls for one row may make between them.
	valuesPerRow = 2
	// rowsPerPoll is how many rows a function computes before it looks for a cancellation.
	rowsPerPoll = 64
)

func newLimits(s *conf.Settings) *limits {
	l := &limits{ctx: s.Context, value: usualValue}
	if l.ctx == nil {
		l.ctx = context.Background()
	}
	if s.Budget > 0 {
		l.value = max(leastValue, min(s.Budget/2, mostValue))
	}
	l.batch = max(leastValue, l.value/4/max(2, s.Workers))
	return l
}

// beginRun renews the allowance for a batch.
func (l *limits) beginRun(rows int) {
	if l.left, l.rest = 0, l.batch; rows == 1 {
		l.rest = valuesPerRow * l.value
	}
}

// beginCall gives the next call its share of the allowance.
func (l *limits) beginCall() {
	all := l.left + l.rest
	l.left = min(all, l.value)
	l.rest = all - l.left
}

// take counts bytes as made, and reports whether they were allowed.
func (l *limits) take(bytes int64) bool {
	l.left -= bytes
	return l.left >= 0
}

// cancelled tells a long loop to stop. What it then returns is never used, as the program looks again.
func (l *limits) cancelled() bool { return l.ctx.Err() != nil }

// sizeError says that results are too large. For fewer rows at a time they may not be.
type sizeError struct{ error }

func (e sizeError) Unwrap() error { return e.error }

func isSizeError(err error) bool { return errors.As(err, &sizeError{}) }

// afford fails if the call may not make so many more bytes.
func (s *site) afford(bytes int64) error {
	if bytes > s.limits.left {
		return s.tooLarge()
	}
	return nil
}

// spend is afford, and counts the bytes as made.
func (s *site) spend(bytes int64) error {
	if !s.limits.take(bytes) {
		return s.tooLarge()
	}
	return nil
}

func (s *site) tooLarge() error { return s.limits.tooLarge("the result of "+s.Name, s.Type, s.Pos) }

// tooLarge is an error even for the try_ functions, since Spark has a value.
func (l *limits) tooLarge(what string, t types.Type, pos diag.Pos) error {
	class, size := "EXCEED_LIMIT_LENGTH", l.value>>20
	if t.Layout() == types.LayoutList {
		class = "COLLECTION_SIZE_LIMIT_EXCEEDED"
	}
	return sizeError{classError(pos, class, "%s is too large: a value may take %d MiB, and all that functions make for a row %d MiB; "+
		"the limit for a value is a quarter of --memory, up to %d MiB", what, size, valuesPerRow*size, mostValue>>20)}
}

// The bytes that a row takes in a vector, apart from its text and its elements.
const wordBytes, stringBytes = 8, 16

// bytesOf returns about how much memory a copy of some rows of v takes.
func bytesOf(v *vector.Vector, from, to int) int64 {
	if isWord(v.Type) {
		return wordBytes * int64(to-from)
	}
	return int64(max(stringBytes, wordBytes*len(v.Children))*(to-from)) + v.Payload(from, to)
}

// spendOnRows spends the bytes of a copy of some rows of v, among which one may come many times.
func (s *site) spendOnRows(v *vector.Vector, rows []int32) error {
	if isWord(v.Type) {
		return s.spend(wordBytes * int64(len(rows)))
	}
	for _, row := range rows {
		if err := s.spend(bytesOf(v, int(row), int(row)+1)); err != nil {
			return err
		}
	}
	return nil
}
