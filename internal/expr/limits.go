package expr

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Limits bounds the time and the memory of one program's calls.
type Limits struct {
	Context context.Context
	// Value is the most bytes that a call may make for one row, and batch the most that all may make for several.
	Value, batch int64
	// Left is what the running call may still make, and rest what is kept for those after it.
	Left, rest int64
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

func newLimits(s *conf.Settings) *Limits {
	l := &Limits{Context: s.Context, Value: usualValue}
	if l.Context == nil {
		l.Context = context.Background()
	}
	if s.Budget > 0 {
		l.Value = max(leastValue, min(s.Budget/2, mostValue))
	}
	l.batch = max(leastValue, l.Value/4/max(2, s.Workers))
	return l
}

// beginRun renews the allowance for a batch.
func (l *Limits) beginRun(rows int) {
	if l.Left, l.rest = 0, l.batch; rows == 1 {
		l.rest = valuesPerRow * l.Value
	}
}

// beginCall gives the next call its share of the allowance.
func (l *Limits) beginCall() {
	all := l.Left + l.rest
	l.Left = min(all, l.Value)
	l.rest = all - l.Left
}

// Take counts bytes as made, and reports whether they were allowed.
func (l *Limits) Take(bytes int64) bool {
	l.Left -= bytes
	return l.Left >= 0
}

// Cancelled tells a long loop to stop. What it then returns is never used, as the program looks again.
func (l *Limits) Cancelled() bool { return l.Context.Err() != nil }

// sizeError says that results are too large. For fewer rows at a time they may not be.
type sizeError struct{ error }

func (e sizeError) Unwrap() error { return e.error }

// IsSizeError reports whether err might not happen for fewer rows at a time.
func IsSizeError(err error) bool { return errors.As(err, &sizeError{}) }

// Afford fails if the call may not make so many more bytes.
func (s *Site) Afford(bytes int64) error {
	if bytes > s.Limits.Left {
		return s.TooLarge()
	}
	return nil
}

// Spend is Afford, and counts the bytes as made.
func (s *Site) Spend(bytes int64) error {
	if !s.Limits.Take(bytes) {
		return s.TooLarge()
	}
	return nil
}

// TooLarge returns the error for a call that has spent its allowance.
func (s *Site) TooLarge() error { return s.Limits.tooLarge("the result of "+s.Name, s.Type, s.Pos) }

// tooLarge is an error even for the try_ functions, since Spark has a value.
func (l *Limits) tooLarge(what string, t types.Type, pos diag.Pos) error {
	c, size := diag.ExceedLimitLength.With(l.Value), l.Value>>20
	if t.Layout() == types.LayoutList {
		c = diag.CollectionSizeLimitExceeded.With("", l.Value/WordBytes)
	}
	return sizeError{c.At(pos, "%s is too large: a value may take %d MiB, and all that functions make for a row %d MiB; "+
		"the limit for a value is a quarter of --memory, up to %d MiB", what, size, valuesPerRow*size, mostValue>>20)}
}

// WordBytes and stringBytes are what a row takes in a vector, apart from its text and its elements.
const WordBytes, stringBytes = 8, 16

// BytesOf returns about how much memory a copy of some rows of v takes.
func BytesOf(v *vector.Vector, from, to int) int64 {
	if isWord(v.Type) {
		return WordBytes * int64(to-from)
	}
	return int64(max(stringBytes, WordBytes*len(v.Children))*(to-from)) + v.Payload(from, to)
}

// SpendOnRows spends the bytes of a copy of some rows of v, among which one may come many times.
func (s *Site) SpendOnRows(v *vector.Vector, rows []int32) error {
	if isWord(v.Type) {
		return s.Spend(WordBytes * int64(len(rows)))
	}
	for _, row := range rows {
		if err := s.Spend(BytesOf(v, int(row), int(row)+1)); err != nil {
			return err
		}
	}
	return nil
}

// Sort puts ascending rows in the order of compare, with equal ones as they were. It gives up if cancelled.
func (l *Limits) Sort(rows []int32, compare func(a, b int) int) {
	const comparisonsPerPoll = 1 << 12
	count, stopped := 0, false
	slices.SortFunc(rows, func(a, b int32) int {
		if count++; count%comparisonsPerPoll == 0 {
			stopped = l.Cancelled()
		}
		if stopped {
			return 0
		}
		return cmp.Or(compare(int(a), int(b)), int(a-b))
	})
}
