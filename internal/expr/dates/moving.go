package dates

import (
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
)

// MoveDate moves by months, and then by days.
func MoveDate(r *expr.Row, days int64, by expr.Calendar) (int64, error) {
	if by.Micros != 0 && r.ANSI {
		return 0, r.Fail(diag.IntervalWithTimeOnDate.With(), "cannot add hours, minutes or seconds to a date; cast it to a timestamp")
	}
	if by.Months != 0 {
		days = datetime.AddMonths(days, by.Months)
	}
	if days += by.Days + datetime.FloorDiv(by.Micros, datetime.Day); days != expr.Wrap(days, 32) {
		return 0, r.Overflow(diag.ArithmeticOverflow.With("overflow", ""))
	}
	return days, nil
}

// MoveTimestamp moves by months and days on the calendar, and then by exact time.
func MoveTimestamp(r *expr.Row, instant int64, by expr.Calendar, zone *time.Location) (int64, error) {
	fits := true
	if by.Months != 0 || by.Days != 0 {
		days, clock := datetime.Split(datetime.ToLocal(instant, zone))
		var local int64
		local, fits = datetime.Join(datetime.AddMonths(days, by.Months)+by.Days, clock)
		instant = datetime.FromLocalNear(local, instant, zone)
	}
	moved := types.Widen(instant).Add(types.Widen(by.Micros))
	if !fits || !moved.IsInt64() {
		return 0, r.Overflow(diag.DatetimeOverflow.With(r.ShownCall()))
	}
	return int64(moved.Lo), nil
}
