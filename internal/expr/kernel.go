package expr

import (
	"errors"
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// kernel makes out the results for n rows, at least one.
type kernel func(out *vector.Vector, args []*vector.Vector, n int) error

// builder makes the kernel for one call in one goroutine.
type builder func(*site) kernel

// site is a call that is being compiled.
type site struct {
	*logical.Call
	*compiler
	zone *time.Location
	// ansi is set if overflows and bad values are faults. trying turns every fault into NULL.
	ansi, trying bool
	takesNulls   bool
}

func (c *compiler) site(call *logical.Call) *site {
	mode := call.Mode.Or(c.settings)
	return &site{
		Call: call, compiler: c, zone: mode.Zone,
		ansi: mode.ANSI || call.Is(logical.Trying), trying: call.Is(logical.Trying), takesNulls: call.Is(logical.TakesNulls),
	}
}

func (s *site) typeOf(i int) types.Type { return s.Args[i].DataType() }

// zoneOf returns the zone in which values of a timestamp type are read.
func (s *site) zoneOf(t types.Type) *time.Location {
	if t.Kind == types.KindTimestampNTZ {
		return time.UTC
	}
	return s.zone
}

// errNull is how a function of one row says that its result is NULL.
var errNull = errors.New("NULL")

// fail returns a fault that is an error whatever the settings.
func (s *site) fail(class, format string, args ...any) error {
	if s.trying {
		return errNull
	}
	return classError(s.Pos, class, format, args...)
}

// invalid returns a fault that gives NULL with ANSI mode off.
func (s *site) invalid(class, format string, args ...any) error {
	if !s.ansi {
		return errNull
	}
	return s.fail(class, format, args...)
}

// begin resets out to n rows, which are NULL where any argument is.
func begin(out *vector.Vector, args []*vector.Vector, n int) {
	out.Reset(n)
	inheritNulls(out, args)
}

func inheritNulls(out *vector.Vector, args []*vector.Vector) {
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

// relabel is the kernel of a call that changes only the type.
func relabel(out *vector.Vector, args []*vector.Vector, n int) error {
	out.Slice(args[0], 0, n)
	return nil
}

// isWord reports whether t is stored as an integer or a float.
func isWord(t types.Type) bool { return t.Layout() <= types.LayoutFloat }

// row is one row of a call's arguments. Functions that are not worth a loop of their own are written for a row.
type row struct {
	*site
	args []*vector.Vector
	at   int
	// room is empty, and a place to build the result's text.
	room []byte
	parsedArguments
	searched searchedList
	parts    []stringRange
}

func (r *row) null(i int) bool            { return r.args[i].IsNull(r.at) }
func (r *row) int(i int) int64            { return r.args[i].Ints[r.at] }
func (r *row) float(i int) float64        { return r.args[i].Floats()[r.at] }
func (r *row) str(i int) string           { return r.args[i].StringAt(r.at) }
func (r *row) bytes(i int) []byte         { return vector.ViewBytes(r.str(i)) }
func (r *row) decimal(i int) types.Int128 { return r.args[i].Decimal(r.at) }
func (r *row) value(i int) types.Value    { return r.args[i].Value(r.at) }

func (r *row) anyNull() bool {
	for _, arg := range r.args {
		if arg.IsNull(r.at) {
			return true
		}
	}
	return false
}

// begin goes to the first row, and resets out to n rows. They are NULL where an argument is, unless the function takes NULLs.
func (r *row) begin(out *vector.Vector, args []*vector.Vector, n int) {
	r.args, r.at = args, 0
	if out.Reset(n); !r.takesNulls {
		inheritNulls(out, args)
	}
}

// stopped reports, every few rows, whether the statement has been cancelled.
func (r *row) stopped() bool { return uint(r.at)%rowsPerPoll == rowsPerPoll-1 && r.cancelled() }

// stoppedAt is stopped for a step of a loop within a row.
func (r *row) stoppedAt(step int) bool {
	return uint(step)%rowsPerPoll == rowsPerPoll-1 && r.cancelled()
}

// cancelled is kept out of line so that its callers are small enough to be inlined.
//
//go:noinline
func (r *row) cancelled() bool { return r.limits.cancelled() }

// reserve makes room for so many more bytes of a result's text, if the call may make them.
func (r *row) reserve(text []byte, bytes int64) ([]byte, error) {
	if err := r.afford(int64(len(text)) + bytes); err != nil {
		return nil, err
	}
	return slices.Grow(text, int(bytes)), nil
}

// overruns reports whether a result that is being built is too long already.
func (r *row) overruns(text []byte) bool { return int64(len(text)) > r.limits.left }

// shown spells an argument for a message.
func (r *row) shown(i int) string {
	if r.trying {
		return ""
	}
	return shorten(spell.Literal(r.args[i].Type, r.value(i)))
}

// eachRow returns a kernel that computes f for each row and stores the result.
// Rows with a NULL argument are NULL without a call, unless the function takes NULLs.
func eachRow[T any](f func(*row) (T, error), store func(out *vector.Vector, r *row, result T)) builder {
	return func(s *site) kernel {
		r := &row{site: s}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			for r.begin(out, args, n); r.at < n && !r.stopped(); r.at++ {
				if out.IsNull(r.at) {
					continue
				}
				if result, err := f(r); err == nil {
					store(out, r, result)
				} else if errors.Is(err, errNull) {
					out.SetNull(r.at)
				} else {
					return err
				}
			}
			return s.limits.ctx.Err()
		}
	}
}

func ints(f func(*row) (int64, error)) builder {
	return eachRow(f, func(out *vector.Vector, r *row, n int64) { out.Ints[r.at] = n })
}

func bools(f func(*row) (bool, error)) builder {
	return eachRow(f, func(out *vector.Vector, r *row, b bool) { out.Ints[r.at] = types.BoolValue(b).Int })
}

func floats(f func(*row) (float64, error)) builder {
	return eachRow(f, func(out *vector.Vector, r *row, x float64) {
		if out.Type.Kind == types.KindFloat32 {
			x = float64(float32(x))
		}
		out.Floats()[r.at] = x
	})
}

func decimals(f func(*row) (types.Int128, error)) builder {
	return eachRow(f, func(out *vector.Vector, r *row, n types.Int128) { out.SetDecimal(r.at, n) })
}

// strs is for a function whose result is a part of an argument.
func strs(f func(*row) (string, error)) builder {
	return eachRow(f, func(out *vector.Vector, r *row, s string) { out.Strings()[r.at] = s })
}

// newStrs is for a function that may allocate its result.
func newStrs(f func(*row) (string, error)) builder {
	return strs(func(r *row) (string, error) {
		s, err := f(r)
		if err != nil {
			return "", err
		}
		return s, r.spend(int64(len(s)))
	})
}

// longestCopied is the length beyond which a result keeps the room that it was built in.
const longestCopied = 1 << 20

// texts is for a function that appends its result to the row's room.
// One whose result may be many times as long as its arguments must reserve that first.
func texts(f func(*row) ([]byte, error)) builder {
	return func(s *site) kernel {
		r := &row{site: s}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			r.begin(out, args, n)
			results := out.Strings()
			for ; r.at < n && !r.stopped(); r.at++ {
				if results[r.at] = ""; out.IsNull(r.at) {
					continue
				}
				text, err := f(r)
				if err == nil && !s.limits.take(int64(len(text))) {
					return s.tooLarge()
				}
				switch {
				case err == nil && len(text) > longestCopied:
					results[r.at], r.room = vector.View(text), nil
				case err == nil:
					results[r.at], r.room = out.Keep(vector.View(text)), text[:0]
				case errors.Is(err, errNull):
					out.SetNull(r.at)
				default:
					return err
				}
			}
			return s.limits.ctx.Err()
		}
	}
}

// values is for a function with a result of any type. It is slow.
func values(f func(*row) (types.Value, error)) builder {
	return func(s *site) kernel {
		r := &row{site: s}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			out.Reset(0)
			for r.args, r.at = args, 0; r.at < n && !r.stopped(); r.at++ {
				result, err := types.NullValue, errNull
				if s.takesNulls || !r.anyNull() {
					result, err = f(r)
				}
				if errors.Is(err, errNull) {
					result = types.NullValue
				} else if err != nil {
					return err
				}
				out.AppendValue(result)
			}
			return s.limits.ctx.Err()
		}
	}
}

// mapInts is for a function of one integer that is safe on any value, so that it can ignore NULLs.
func mapInts(f func(int64) int64) builder {
	return always(func(out *vector.Vector, args []*vector.Vector, n int) error {
		begin(out, args, n)
		for i, x := range args[0].Ints {
			out.Ints[i] = f(x)
		}
		return nil
	})
}

// always is for a kernel that has no state.
func always(k kernel) builder { return func(*site) kernel { return k } }

// passes is for a condition that is written for one row.
func passes(f func(*row) (bool, error)) func(*site) condition {
	return func(s *site) condition {
		r, seen := &row{site: s}, 0
		return condition{s.Args, func(yes, live mask.Mask, args []*vector.Vector) error {
			r.args = args
			for r.at = range live.All() {
				if seen++; seen%rowsPerPoll == 0 && s.limits.cancelled() {
					break
				}
				passed, err := f(r)
				if err != nil {
					return err
				}
				yes.AddIf(r.at, passed)
			}
			return nil
		}}
	}
}
