package expr

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// IsSpan reports whether t is any of the three kinds of interval.
func IsSpan(t types.Type) bool { return coerce.IsInterval(t) || t.Kind == types.KindCalendar }

// Calendar is an interval of any kind.
type Calendar struct{ Months, Days, Micros int64 }

// Negated returns -c.
func (c Calendar) Negated() Calendar { return Calendar{-c.Months, -c.Days, -c.Micros} }

// Calendar reads an interval argument of any kind.
func (r *Row) Calendar(i int) Calendar {
	switch v := r.Vectors[i]; v.Type.Kind {
	case types.KindYearMonth:
		return Calendar{Months: r.Int(i)}
	case types.KindDayTime:
		return Calendar{Days: r.Int(i) / datetime.Day, Micros: r.Int(i) % datetime.Day}
	default:
		return Calendar{v.Children[0].Ints[r.At], v.Children[1].Ints[r.At], v.Children[2].Ints[r.At]}
	}
}

// CalendarValue returns c as a result, if its months and days fit.
func (r *Row) CalendarValue(c Calendar) (types.Value, error) {
	if c.Months != Wrap(c.Months, 32) || c.Days != Wrap(c.Days, 32) {
		return types.NullValue, r.Invalid(diag.ArithmeticOverflow.With("overflow", ""), "%s overflows an interval", r.ShownCall())
	}
	return types.Value{Items: []types.Value{types.IntValue(c.Months), types.IntValue(c.Days), types.IntValue(c.Micros)}}, nil
}

func parseCalendar(r *Row) (types.Value, error) {
	months, days, micros, ok := spell.ParseCalendar(r.Str(0))
	if !ok {
		return types.NullValue, ErrNull
	}
	return r.CalendarValue(Calendar{months, days, micros})
}

// Local returns a date or timestamp argument as a local time, and a time of day as one on the first day of 1970.
func (r *Row) Local(i int) int64 {
	switch r.Vectors[i].Type.Kind {
	case types.KindDate:
		return r.Int(i) * datetime.Day
	case types.KindTime:
		return r.Int(i) / datetime.NanosPerMicro
	case types.KindTimestamp:
		return datetime.ToLocal(r.Int(i), r.Zone)
	}
	return r.Int(i)
}
