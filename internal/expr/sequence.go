package expr

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveSequence(r *Request) logical.Expr {
	ends := r.args
	if len(ends) == 3 && isSpan(r.typeOf(2)) {
		ends = ends[:2]
	}
	t := r.unify(ends)
	ofIntegers, ofTimes := t.IsIntegral() && len(ends) == len(r.args), coerce.IsDatetime(t) && len(ends) == 2
	if !ofIntegers && !ofTimes {
		return r.mismatch("SEQUENCE_WRONG_INPUT_TYPES", "it takes integers, or dates or timestamps and an interval, but not %s", listTypes(logical.TypesOf(r.args)))
	}
	return r.call(types.Array(t))
}

func sequence(r *row, l *listBuilder) error {
	first, last := r.int(0), r.int(1)
	if !r.args[0].Type.IsIntegral() {
		return timeSequence(r, l)
	}
	step := int64(cmp.Or(cmp.Compare(last, first), 1))
	if len(r.args) == 3 {
		step = r.int(2)
	}
	count, err := r.stepsBetween(first, last, step)
	for i := range count {
		l.addValue(0, types.IntValue(first+i*step))
	}
	return err
}

// stepsBetween counts the values from first to last.
func (r *row) stepsBetween(first, last, step int64) (int64, error) {
	if first == last {
		return 1, nil
	}
	if cmp.Compare(last, first) != cmp.Compare(step, 0) {
		return 0, r.fail("ILLEGAL_SEQUENCE_BOUNDARIES", "the step of %s does not lead to its end", r.shownCall())
	}
	steps := uint64(max(first, last)-min(first, last)) / uint64(max(step, -step))
	if err := r.affordElements(steps, wordBytes); err != nil {
		return 0, err
	}
	return int64(steps) + 1, nil
}

func timeSequence(r *row, l *listBuilder) error {
	t := r.args[0].Type
	first, last, zone := r.int(0), r.int(1), r.zoneOf(t)
	if t.Kind == types.KindDate {
		first, last, zone = r.local(0), r.local(1), r.zoneOf(types.TimestampNTZ)
	}
	step := calendar{days: int64(cmp.Or(cmp.Compare(last, first), 1))}
	if len(r.args) == 3 {
		step = r.calendar(2)
	}
	// The shortest month and day make this no fewer than there are.
	most, err := r.stepsBetween(first, last, (28*step.months+step.days)*23*datetime.Hour+step.micros)
	for i := range most {
		if r.stoppedAt(int(i)) {
			break
		}
		at, err := r.moveTimestamp(first, calendar{i * step.months, i * step.days, i * step.micros}, zone)
		if err != nil || cmp.Compare(at, last)*cmp.Compare(last, first) > 0 {
			return err
		}
		if t.Kind == types.KindDate {
			at = datetime.FloorDiv(at, datetime.Day)
		}
		l.addValue(0, types.IntValue(at))
	}
	return err
}
