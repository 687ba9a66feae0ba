package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Row is one row of a call's arguments. Functions that are not worth a loop of their own are written for a row.
type Row struct {
	*Site
	// Vectors holds the arguments for a batch, and At is the row.
	Vectors []*vector.Vector
	At      int
	// Room is empty, and a place to build the result's text.
	Room     []byte
	searched searchedList
	shown    []ShownArg
}

// Null reports whether argument i is NULL.
func (r *Row) Null(i int) bool { return r.Vectors[i].IsNull(r.At) }

// Int reads an argument that is stored as an integer.
func (r *Row) Int(i int) int64 { return r.Vectors[i].Ints[r.At] }

// Float reads a FLOAT or a DOUBLE.
func (r *Row) Float(i int) float64 { return r.Vectors[i].Floats()[r.At] }

// Str reads a string or a binary.
func (r *Row) Str(i int) string { return r.Vectors[i].StringAt(r.At) }

// Bytes is Str as bytes, which must not be changed.
func (r *Row) Bytes(i int) []byte { return vector.ViewBytes(r.Str(i)) }

// Decimal reads the digits of a decimal or an integer.
func (r *Row) Decimal(i int) types.Int128 { return r.Vectors[i].Decimal(r.At) }
func (r *Row) value(i int) types.Value    { return r.Vectors[i].Value(r.At) }

// AnyNull reports whether any argument is NULL.
func (r *Row) AnyNull() bool {
	for _, arg := range r.Vectors {
		if arg.IsNull(r.At) {
			return true
		}
	}
	return false
}

// Begin goes to the first row, and resets out to n rows. They are NULL where an argument is, unless the function takes NULLs.
func (r *Row) Begin(out *vector.Vector, args []*vector.Vector, n int) {
	r.Vectors, r.At = args, 0
	if out.Reset(n); !r.takesNulls {
		InheritNulls(out, args)
	}
}

// stopped reports, every few rows, whether the statement has been cancelled.
func (r *Row) stopped() bool { return uint(r.At)%rowsPerPoll == rowsPerPoll-1 && r.cancelled() }

// StoppedAt reports, every few steps of a loop within a row, whether the statement has been cancelled.
func (r *Row) StoppedAt(step int) bool {
	return uint(step)%rowsPerPoll == rowsPerPoll-1 && r.cancelled()
}

// cancelled is kept out of line so that its callers are small enough to be inlined.
//
//go:noinline
func (r *Row) cancelled() bool { return r.Limits.Cancelled() }

// Reserve makes room for so many more bytes of a result's text, if the call may make them.
func (r *Row) Reserve(text []byte, bytes int64) ([]byte, error) {
	if err := r.Afford(int64(len(text)) + bytes); err != nil {
		return nil, err
	}
	return slices.Grow(text, int(bytes)), nil
}

// Overruns reports whether a result that is being built is too long already.
func (r *Row) Overruns(text []byte) bool { return int64(len(text)) > r.Limits.Left }

// AppendRepeated appends s so many times, and leaves room for more bytes after that.
func (r *Row) AppendRepeated(text []byte, s string, times int64, more int) ([]byte, error) {
	size := max(times, 0) * int64(len(s))
	text, err := r.Reserve(text, size+int64(more))
	if err != nil || size == 0 {
		return text, err
	}
	repeats := text[len(text) : len(text)+int(size)]
	for done := copy(repeats, s); done < len(repeats); {
		done += copy(repeats[done:], repeats[:done])
	}
	return text[:len(text)+len(repeats)], nil
}
