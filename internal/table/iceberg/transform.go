package iceberg

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/twmb/murmur3"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// The transforms. Any other says nothing of a file's rows.
const (
	identityTransform = "identity"
	bucketTransform   = "bucket"
	truncateTransform = "truncate"
	yearTransform     = "year"
	monthTransform    = "month"
	dayTransform      = "day"
	hourTransform     = "hour"
	voidTransform     = "void"
)

const (
	microsPerHour = 3_600_000_000
	microsPerDay  = 24 * microsPerHour
	// farthestDay is beyond any sound date, and still fits in microseconds.
	farthestDay = 100_000_000
)

// transform makes a partition value of a column's.
type transform struct {
	name string
	// size is the number of buckets, or the width to truncate to. It is positive for those two.
	size int64
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *transform) UnmarshalText(text []byte) error {
	name, rest, _ := strings.Cut(strings.ToLower(string(text)), "[")
	size, err := strconv.ParseInt(strings.TrimSuffix(rest, "]"), 10, 32)
	switch takesSize := name == bucketTransform || name == truncateTransform; {
	case takesSize && err == nil && size > 0, !takesSize && rest == "":
		*t = transform{name, size}
	default:
		*t = transform{name: fmt.Sprintf("`%s`", text)}
	}
	return nil
}

func (t transform) spell(column string) string {
	switch t.name {
	case identityTransform:
		return column
	case bucketTransform, truncateTransform:
		return fmt.Sprintf("%s(%d, %s)", t.name, t.size, column)
	case yearTransform, monthTransform, dayTransform, hourTransform:
		return fmt.Sprintf("%ss(%s)", t.name, column)
	}
	return fmt.Sprintf("%s(%s)", t.name, column)
}

// preimage bounds the values of a column that are transformed to v.
func (t transform) preimage(v partitionValue, column *field) reading.Range {
	r := reading.UnknownRange
	switch t.name {
	case bucketTransform:
	case truncateTransform:
		if !v.Null && v.fits(column.Type) && !column.isUUID {
			r.Min, r.Max = t.untruncated(v.Value, column.Type)
		}
	case yearTransform, monthTransform, dayTransform, hourTransform:
		if !v.Null && v.fits(types.Int32) && v.Int == int64(int32(v.Int)) {
			r.Min, r.Max = t.period(v.Int, column.Type)
		}
	default:
		return r
	}
	r.OnlyNulls, r.NoNulls = v.Null, !v.Null
	return r
}

func (t transform) untruncated(v types.Value, of types.Type) (low, high types.Value) {
	// A value that was truncated to below the least of its type has wrapped around to the top.
	wrapped := func(most int64) bool { return v.Int <= most && v.Int > most-(t.size-1) }
	switch {
	case of.Kind == types.KindString && int64(utf8.RuneCountInString(v.Str)) < t.size, of.Kind == types.KindBinary && int64(len(v.Str)) < t.size:
		return v, v
	case of.Kind == types.KindString:
		return v, types.Value{Str: v.Str + aboveUTF8}
	case of.Kind == types.KindBinary:
		return v, abovePrefix(v.Str)
	case of.Kind == types.KindDecimal, of.IsIntegral() && !wrapped(math.MaxInt32) && !wrapped(math.MaxInt64):
		return v, types.DecimalValue(v.Decimal().Add(types.Widen(t.size - 1)))
	}
	return types.NullValue, types.NullValue
}

// abovePrefix returns bytes that sort after all those with a prefix, or NULL if there are none.
func abovePrefix(prefix string) types.Value {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] != 0xff {
			return types.Value{Str: prefix[:i] + string([]byte{prefix[i] + 1})}
		}
	}
	return types.NullValue
}

// period returns the first and last dates or times of the nth year, month, day or hour from 1970.
func (t transform) period(n int64, of types.Type) (low, high types.Value) {
	first := n
	if n <= 0 {
		first-- // early writers rounded times before 1970 up
	}
	start, ok := t.startOf(first)
	end, endOK := t.startOf(n + 1)
	switch {
	case !ok || !endOK:
	case of.Kind == types.KindDate:
		return types.IntValue(datetime.FloorDiv(start, microsPerDay)), types.IntValue(datetime.FloorDiv(end-1, microsPerDay))
	case of.Kind == types.KindTimestamp || of.Kind == types.KindTimestampNTZ:
		return types.IntValue(start), types.IntValue(end - 1)
	}
	return types.NullValue, types.NullValue
}

func (t transform) startOf(n int64) (micros int64, ok bool) {
	days := n
	switch t.name {
	case hourTransform:
		return n * microsPerHour, true
	case monthTransform:
		days = datetime.Days(1970+datetime.FloorDiv(n, 12), 1+datetime.FloorMod(n, 12), 1)
	case yearTransform:
		days = datetime.Days(1970+n, 1, 1)
	}
	return days * microsPerDay, days > -farthestDay && days < farthestDay
}

// bucketHash returns the hash of a value that is not NULL, if its type has one.
func bucketHash(column *field, v types.Value) (hash uint32, ok bool) {
	switch t := column.Type; {
	case column.isUUID:
		id, err := uuid.Parse(v.Str)
		return murmur3.Sum32(id[:]), err == nil
	case t.Layout() == types.LayoutBytes:
		return murmur3.StringSum32(v.Str), true
	case t.IsWide():
		return murmur3.Sum32(shortestBytes(v.Decimal())), true
	case t.Kind == types.KindDecimal:
		return murmur3.Sum32(shortestBytes(types.Widen(v.Int))), true
	case t.Layout() == types.LayoutInt && t.Kind != types.KindBool:
		return murmur3.Sum32(binary.LittleEndian.AppendUint64(nil, uint64(v.Int))), true
	}
	return 0, false
}

// shortestBytes spells a number in big-endian two's complement.
func shortestBytes(n types.Int128) []byte {
	data := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(n.Hi)), n.Lo)
	for len(data) > 1 && int8(data[0]) == int8(data[1])>>7 {
		data = data[1:]
	}
	return data
}
