package expr

import (
	"errors"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Kernel makes out the results for n rows, at least one.
type Kernel func(out *vector.Vector, args []*vector.Vector, n int) error

// Builder makes the kernel for one call in one goroutine.
type Builder func(*Site) Kernel

// Site is a call that is being compiled.
type Site struct {
	*logical.Call
	*compiler
	Zone *time.Location
	// ANSI is set if overflows and bad values are faults. trying turns every fault into NULL.
	ANSI, trying bool
	takesNulls   bool
	// ElementOrder compares the elements or the keys of the first argument.
	ElementOrder *Ordering
}

func (c *compiler) site(call *logical.Call) *Site {
	mode := call.Mode.Or(c.Settings)
	s := &Site{
		Call: call, compiler: c, Zone: mode.Zone,
		ANSI: mode.ANSI || call.Is(logical.Trying), trying: call.Is(logical.Trying), takesNulls: call.Is(logical.TakesNulls),
	}
	if len(call.Args) > 0 {
		s.ElementOrder = elementOrdering(s.TypeOf(0))
	}
	return s
}

// TypeOf returns the type of an argument.
func (s *Site) TypeOf(i int) types.Type { return s.Args[i].DataType() }

// ZoneOf returns the zone in which values of a timestamp type are read.
func (s *Site) ZoneOf(t types.Type) *time.Location {
	if t.Kind == types.KindTimestampNTZ {
		return time.UTC
	}
	return s.Zone
}

// ErrNull is how a function of one row says that its result is NULL.
var ErrNull = errors.New("NULL")

// Fail returns a fault that is an error whatever the settings. Since it may give NULL for row after row,
// its arguments should cost nothing to make: a row's Shown values, and types by their address.
func (s *Site) Fail(c diag.Condition, format string, args ...any) error {
	if s.trying {
		return ErrNull
	}
	if column := s.Mode.Into; column != "" {
		c, format, args = diag.CastOverflowInTableInsert.With(s.TypeOf(0), s.Type, column), "for the column %s, "+format, append([]any{column}, args...)
		if s.Mode.Updates {
			c = diag.DeltaCastOverflow.With(s.TypeOf(0), s.Type, column)
		}
	}
	return c.At(s.Pos, format, args...)
}

// Invalid returns a fault that gives NULL with ANSI mode off.
func (s *Site) Invalid(c diag.Condition, format string, args ...any) error {
	if !s.ANSI {
		return ErrNull
	}
	return s.Fail(c, format, args...)
}

// Begin resets out to n rows, which are NULL where any argument is.
func Begin(out *vector.Vector, args []*vector.Vector, n int) {
	out.Reset(n)
	InheritNulls(out, args)
}

// InheritNulls makes out NULL wherever any of args is too.
func InheritNulls(out *vector.Vector, args []*vector.Vector) {
	for _, arg := range args {
		if out.Nulls == nil {
			out.Nulls = arg.Nulls
		} else if arg.Nulls != nil {
			nulls := out.EnsureNulls()
			for i, null := range arg.Nulls[:len(nulls)] {
				nulls[i] = nulls[i] || null
			}
		}
	}
}

// Relabel is the kernel of a call that changes only the type.
func Relabel(out *vector.Vector, args []*vector.Vector, n int) error {
	out.Slice(args[0], 0, n)
	return nil
}

// isWord reports whether t is stored as an integer or a float.
func isWord(t types.Type) bool { return t.Layout() <= types.LayoutFloat }

// The functions that make a loop over rows stay out of line. Go copies the closures of a function that it inlines,
// and inlines nothing into the copies, which makes get_json_object a tenth slower.

// eachRow returns a kernel that computes f for each row and stores the result.
// Rows with a NULL argument are NULL without a call, unless the function takes NULLs.
//
//go:noinline
func eachRow[T any](f func(*Row) (T, error), store func(out *vector.Vector, r *Row, result T)) Builder {
	return func(s *Site) Kernel {
		r := &Row{Site: s}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			for r.Begin(out, args, n); r.At < n && !r.stopped(); r.At++ {
				if out.IsNull(r.At) {
					continue
				}
				if result, err := f(r); err == nil {
					store(out, r, result)
				} else if errors.Is(err, ErrNull) {
					out.SetNull(r.At)
				} else {
					return err
				}
			}
			return s.Limits.Context.Err()
		}
	}
}

// Ints is for a function of a row whose result is stored as an integer.
//
//go:noinline
func Ints(f func(*Row) (int64, error)) Builder {
	return eachRow(f, func(out *vector.Vector, r *Row, n int64) { out.Ints[r.At] = n })
}

// Bools is Ints for a boolean.
//
//go:noinline
func Bools(f func(*Row) (bool, error)) Builder {
	return eachRow(f, func(out *vector.Vector, r *Row, b bool) { out.Ints[r.At] = types.BoolValue(b).Int })
}

// Floats is Ints for a FLOAT or a DOUBLE.
//
//go:noinline
func Floats(f func(*Row) (float64, error)) Builder {
	return eachRow(f, func(out *vector.Vector, r *Row, x float64) {
		if out.Type.Kind == types.KindFloat32 {
			x = float64(float32(x))
		}
		out.Floats()[r.At] = x
	})
}

// Decimals is Ints for a decimal of any precision.
//
//go:noinline
func Decimals(f func(*Row) (types.Int128, error)) Builder {
	return eachRow(f, func(out *vector.Vector, r *Row, n types.Int128) { out.SetDecimal(r.At, n) })
}

// Strs is for a function whose result is a part of an argument.
//
//go:noinline
func Strs(f func(*Row) (string, error)) Builder {
	return eachRow(f, func(out *vector.Vector, r *Row, s string) { out.Strings()[r.At] = s })
}

// NewStrs is for a function that may allocate its result.
//
//go:noinline
func NewStrs(f func(*Row) (string, error)) Builder {
	return Strs(func(r *Row) (string, error) {
		s, err := f(r)
		if err != nil {
			return "", err
		}
		return s, r.Spend(int64(len(s)))
	})
}

// LongestCopied is the length beyond which a result keeps the room that it was built in.
const LongestCopied = 1 << 20

// Texts is for a function that appends its result to the row's room.
// One whose result may be many times as long as its arguments must reserve that first.
//
//go:noinline
func Texts(f func(*Row) ([]byte, error)) Builder {
	return func(s *Site) Kernel {
		r := &Row{Site: s}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			r.Begin(out, args, n)
			results := out.Strings()
			for ; r.At < n && !r.stopped(); r.At++ {
				if results[r.At] = ""; out.IsNull(r.At) {
					continue
				}
				text, err := f(r)
				if err == nil && !s.Limits.Take(int64(len(text))) {
					return s.TooLarge()
				}
				switch {
				case err == nil && len(text) > LongestCopied:
					results[r.At], r.Room = vector.View(text), nil
				case err == nil:
					results[r.At], r.Room = out.Keep(vector.View(text)), text[:0]
				case errors.Is(err, ErrNull):
					out.SetNull(r.At)
				default:
					return err
				}
			}
			return s.Limits.Context.Err()
		}
	}
}

// Values is for a function with a result of any type. It is slow.
//
//go:noinline
func Values(f func(*Row) (types.Value, error)) Builder {
	return func(s *Site) Kernel {
		r := &Row{Site: s}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			out.Reset(0)
			for r.Vectors, r.At = args, 0; r.At < n && !r.stopped(); r.At++ {
				result, err := types.NullValue, ErrNull
				if s.takesNulls || !r.AnyNull() {
					result, err = f(r)
				}
				if errors.Is(err, ErrNull) {
					result = types.NullValue
				} else if err != nil {
					return err
				}
				out.AppendValue(result)
			}
			return s.Limits.Context.Err()
		}
	}
}

// MapInts is for a function of one integer that is safe on any value, so that it can ignore NULLs.
func MapInts(f func(int64) int64) Builder {
	return Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
		Begin(out, args, n)
		for i, x := range args[0].Ints {
			out.Ints[i] = f(x)
		}
		return nil
	})
}

// Always is for a kernel that has no state.
func Always(k Kernel) Builder { return func(*Site) Kernel { return k } }

// EachPasses is for a condition that is written for one row.
//
//go:noinline
func EachPasses(f func(*Row) (bool, error)) func(*Site) Condition {
	return func(s *Site) Condition {
		r, seen := &Row{Site: s}, 0
		return Condition{s.Args, func(yes, live mask.Mask, args []*vector.Vector) error {
			r.Vectors = args
			for r.At = range live.All() {
				if seen++; seen%rowsPerPoll == 0 && s.Limits.Cancelled() {
					break
				}
				passed, err := f(r)
				if err != nil {
					return err
				}
				yes.AddIf(r.At, passed)
			}
			return nil
		}}
	}
}

// Lax makes a kernel act as it does with ANSI mode off.
func Lax(build Builder) Builder {
	return func(s *Site) Kernel {
		s.ANSI = false
		return build(s)
	}
}

// WithState is for a function that keeps something from row to row. Each of its kernels starts with a zero S.
func WithState[S any](build func(*S) Builder) Builder {
	return func(s *Site) Kernel { return build(new(S))(s) }
}
