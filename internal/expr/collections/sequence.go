package collections

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/dates"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveSequence(r *expr.Request) logical.Expr {
	ends := r.Args
	if len(ends) == 3 && expr.IsSpan(r.TypeOf(2)) {
		ends = ends[:2]
	}
	t := r.Unify(ends)
	ofIntegers, ofTimes := t.IsIntegral() && len(ends) == len(r.Args), coerce.IsDatetime(t) && len(ends) == 2
	if !ofIntegers && !ofTimes {
		return r.Mismatch(diag.SequenceWrongInputTypes.With(r.ShownCall(), r.Written, "", "", ""), "it takes integers, or dates or timestamps and an interval, but not %s", expr.ListTypes(logical.TypesOf(r.Args)))
	}
	return r.Call(types.Array(t))
}

func sequence(r *expr.Row, l *expr.ListBuilder) error {
	first, last := r.Int(0), r.Int(1)
	if !r.Vectors[0].Type.IsIntegral() {
		return timeSequence(r, l)
	}
	step := int64(cmp.Or(cmp.Compare(last, first), 1))
	if len(r.Vectors) == 3 {
		step = r.Int(2)
	}
	count, err := stepsBetween(r, first, last, step)
	for i := range count {
		l.AddValue(0, types.IntValue(first+i*step))
	}
	return err
}

// stepsBetween counts the values from first to last.
func stepsBetween(r *expr.Row, first, last, step int64) (int64, error) {
	if first == last {
		return 1, nil
	}
	if cmp.Compare(last, first) != cmp.Compare(step, 0) {
		return 0, r.Fail(diag.IllegalSequenceBoundaries.With(), "the step of %s does not lead to its end", r.ShownCall())
	}
	steps := uint64(max(first, last)-min(first, last)) / uint64(max(step, -step))
	if err := r.AffordElements(steps, expr.WordBytes); err != nil {
		return 0, err
	}
	return int64(steps) + 1, nil
}

func timeSequence(r *expr.Row, l *expr.ListBuilder) error {
	t := r.Vectors[0].Type
	first, last, zone := r.Int(0), r.Int(1), r.ZoneOf(t)
	if t.Kind == types.KindDate {
		first, last, zone = r.Local(0), r.Local(1), r.ZoneOf(types.TimestampNTZ)
	}
	step := expr.Calendar{Days: int64(cmp.Or(cmp.Compare(last, first), 1))}
	if len(r.Vectors) == 3 {
		step = r.Calendar(2)
	}
	if t.Kind == types.KindDate && step.Months == 0 && step.Days == 0 {
		return r.Fail(diag.IllegalSequenceBoundaries.With(), "the step between dates must be at least a day, but it is %s", r.Shown(2))
	}
	// The shortest month and day make this no fewer than there are.
	most, err := stepsBetween(r, first, last, (28*step.Months+step.Days)*23*datetime.Hour+step.Micros)
	for i := range most {
		if r.StoppedAt(int(i)) {
			break
		}
		at, err := dates.MoveTimestamp(r, first, expr.Calendar{Months: i * step.Months, Days: i * step.Days, Micros: i * step.Micros}, zone)
		if err != nil || cmp.Compare(at, last)*cmp.Compare(last, first) > 0 {
			return err
		}
		if t.Kind == types.KindDate {
			at = datetime.FloorDiv(at, datetime.Day)
		}
		l.AddValue(0, types.IntValue(at))
	}
	return err
}
