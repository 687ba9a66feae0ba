package textual

import (
	"strconv"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Writer spells the values that have no parts, as all three formats do.
type Writer struct {
	binary                        conf.BinaryStyle
	zone                          *time.Location
	date, timestamp, timestampNTZ *spell.Pattern
}

// NewWriter reads the options for dates and times.
func NewWriter(o *Options) Writer {
	pattern := func(option, usual string, policy conf.Policy) *spell.Pattern {
		text := o.Text(option, usual)
		p, err := spell.PatternWriter(policy)(text)
		if err != nil {
			o.Fail(spell.PatternFault(text), "the option %s: %v", option, err)
		}
		return p
	}
	w := Writer{
		binary: o.binary, zone: o.zone(),
		timestamp: pattern("timestampFormat", isoClock+"XXX", o.Mode.TimeParser), timestampNTZ: pattern("timestampNTZFormat", isoClock, conf.Corrected),
	}
	if _, given := o.Lookup("dateFormat"); given {
		w.date = pattern("dateFormat", isoDate, o.Mode.TimeParser)
	}
	return w
}

// Append appends a row that is not NULL.
func (w *Writer) Append(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case isMoment(kind):
		return w.AppendMoment(dst, kind, v.Ints[row])
	case kind == types.KindDecimal:
		return spell.AppendJavaDecimal(dst, v.Decimal(row), v.Type.Scale)
	case kind == types.KindBinary:
		return textvalue.AppendBinary(dst, vector.ViewBytes(v.StringAt(row)), w.binary)
	case kind == types.KindVariant:
		return spell.AppendVariant(dst, variant.Open(v.StringAt(row)), w.zone)
	case kind == types.KindTime:
		return AppendStored(dst, v, row)
	}
	return spell.AppendCast(dst, v, row, w.zone)
}

// AppendMoment is Append for the days of a date, or the microseconds of a timestamp.
func (w *Writer) AppendMoment(dst []byte, kind types.Kind, n int64) []byte {
	switch {
	case kind == types.KindTimestamp:
		return w.timestamp.Append(dst, n, w.zone)
	case kind == types.KindTimestampNTZ:
		return w.timestampNTZ.Append(dst, n, time.UTC)
	case w.date != nil:
		return w.date.Append(dst, n*datetime.Day, time.UTC)
	}
	return spell.AppendDate(dst, n)
}

// AppendStored appends a row as Java prints what Spark stores: a date is its number of days, and a struct is in [].
// Spark spells the keys of maps and the attributes of XML in this way. The type must not hold one that HasNoSpelling.
func AppendStored(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row), kind == types.KindCalendar:
	case kind == types.KindDecimal:
		return spell.AppendJavaDecimal(dst, v.Decimal(row), v.Type.Scale)
	case kind == types.KindStruct:
		dst = append(dst, '[')
		for _, field := range v.Children {
			dst = append(AppendStored(dst, field, row), ',')
		}
		return CloseList(dst, ']')
	case kind == types.KindArray:
		dst = append(dst, '[')
		for at := v.Offsets[row]; at < v.Offsets[row+1]; at++ {
			dst = append(AppendStored(dst, v.Children[0], int(at)), ',')
		}
		return CloseList(dst, ']')
	case kind != types.KindBool && v.Type.Layout() == types.LayoutInt:
		return strconv.AppendInt(dst, v.Ints[row], 10)
	}
	return spell.AppendCast(dst, v, row, time.UTC)
}

// HasNoSpelling reports whether Java may print a value of t as its address.
func HasNoSpelling(t types.Type) bool { return t.Kind == types.KindBinary || t.Kind == types.KindMap }

// HasKeysWithoutSpelling reports whether t is a map whose keys hold such a type.
func HasKeysWithoutSpelling(t types.Type) bool {
	return t.Kind == types.KindMap && t.Fields[0].Type.Holds(HasNoSpelling)
}

// CloseList puts a bracket in place of the comma after the last item, if there is one.
func CloseList(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}
