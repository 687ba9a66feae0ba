package dates

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// dateAndTime makes a timestamp of a date, a time of day and perhaps a zone.
const dateAndTime = "date_and_time"

// timestampMakers lists the make_timestamp family.
func timestampMakers() []expr.Scalar {
	list := []expr.Scalar{{Name: dateAndTime, Kernel: expr.Ints(joinDateAndTime)}}
	for _, maker := range []struct {
		name, zone, summary string
		counts              []int
	}{
		{"make_timestamp", "[, zone]", "A timestamp. It also takes (date[, time[, zone]]).", []int{1, 2, 3, 6, 7}},
		{"make_timestamp_ltz", "[, zone]", "A timestamp, whatever spark.sql.timestampType is. It also takes (date, time[, zone]).", []int{2, 3, 6, 7}},
		{"make_timestamp_ntz", "", "A timestamp without a zone. It also takes (date, time).", []int{2, 6}},
	} {
		usage, resolve := maker.name+"(year, month, day, hour, minute, second"+maker.zone+")", makesTimestamp(maker.counts)
		list = append(list,
			expr.Scalar{Usage: usage, Summary: maker.summary, Resolve: resolve, Kernel: expr.Ints(makeTimestamp), Traits: logical.NullIfLax},
			expr.Scalar{Usage: "try_" + usage, Summary: maker.name + ", or NULL for a field out of range.", Resolve: resolve,
				Kernel: expr.Lax(expr.Ints(makeTimestamp)), Traits: logical.MayBeNull})
	}
	return list
}

func makesTimestamp(counts []int) expr.Resolver {
	return func(r *expr.Request) logical.Expr {
		if !slices.Contains(counts, len(r.Args)) {
			expected := make([]string, len(counts))
			for i, n := range counts {
				expected[i] = strconv.Itoa(n)
			}
			return r.WrongCount("[" + strings.Join(expected, ", ") + "]")
		}
		result := timestampType(r)
		if len(r.Args) >= 6 {
			return expr.Returns(result, param.Int, param.Int, param.Int, param.Int, param.Int, secondsParam(), param.String.Maybe())(r)
		}
		if !strings.HasSuffix(r.Written, "_ntz") {
			result = types.Timestamp // in this form Spark pays no heed to spark.sql.timestampType
		}
		r.Takes(param.Strictly(&types.Date), timeParam().Or(logical.Int(types.Time(0), 0)), param.Strictly(&types.String).Maybe())
		return r.CallOf(r.Builtin(dateAndTime), result, r.Args...)
	}
}

// timestampType returns the result of a function that makes a TIMESTAMP, unless the end of its name says which.
func timestampType(r *expr.Request) types.Type {
	return types.TimestampOf(strings.HasSuffix(r.Written, "_ntz") || r.Settings.ZonelessTimestamps && !strings.HasSuffix(r.Written, "_ltz"))
}

func makeTimestamp(r *expr.Row) (int64, error) {
	days, err := makeDate(r)
	if err != nil {
		return 0, err
	}
	if micros := r.Int(5); micros > datetime.Minute && micros < datetime.Minute+datetime.Second {
		return 0, r.Invalid(diag.InvalidFractionOfSecond.With(r.Shown(5)), "a leap second has no fraction, but it is %s", r.Shown(5))
	}
	if uint64(r.Int(3)) > 23 || uint64(r.Int(4)) > 59 || uint64(r.Int(5)) > datetime.Minute {
		return 0, fieldOutOfRange(r)
	}
	return timestampAt(r, days, int64(clock(r, 3).Lo), 6)
}

func joinDateAndTime(r *expr.Row) (int64, error) { return timestampAt(r, r.Int(0), r.Local(1), 2) }

// timestampAt reads a date and a clock in the zone that an argument names, if the call has it.
func timestampAt(r *expr.Row, days, clock int64, zoneArg int) (int64, error) {
	local, fits := datetime.Join(days, clock)
	if !fits {
		return 0, r.Overflow(diag.DatetimeOverflow.With(r.ShownCall()))
	}
	if len(r.Vectors) <= zoneArg {
		return datetime.FromLocal(local, r.ZoneOf(r.Type)), nil
	}
	zone, err := namedZone(r, zoneArg)
	if r.Type.Kind == types.KindTimestampNTZ {
		return local, err
	}
	return datetime.FromLocal(local, zone), err
}
