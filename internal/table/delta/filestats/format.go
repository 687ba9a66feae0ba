package filestats

import (
	"encoding/json"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
)

// Format returns a file's statistics as JSON. It leaves out a bound that cannot be spelled so that every reader is safe with it.
func (c Columns) Format(file encode.Summary) string {
	text := strconv.AppendInt([]byte(`{"numRecords":`), file.Rows, 10)
	text = appendObject(append(text, `,"minValues":`...), c.columns, func(of column) []byte { return c.bound(of.Type, file.Leaves[of.leaf].Min, false) })
	text = appendObject(append(text, `,"maxValues":`...), c.columns, func(of column) []byte { return c.bound(of.Type, file.Leaves[of.leaf].Max, true) })
	text = appendObject(append(text, `,"nullCount":`...), c.columns, func(of column) []byte {
		if len(of.Type.Fields) > 0 {
			return nil // The leaves of a list count its elements.
		}
		return strconv.AppendInt(nil, file.Leaves[of.leaf].Nulls, 10)
	})
	return string(append(text, '}'))
}

// appendObject leaves out the columns whose value is nil.
func appendObject(text []byte, columns []column, valueOf func(column) []byte) []byte {
	text = append(text, '{')
	start := len(text)
	for _, c := range columns {
		var value []byte
		if c.children == nil {
			value = valueOf(c)
		} else if object := appendObject(nil, c.children, valueOf); len(object) > len("{}") {
			value = object
		}
		if value == nil {
			continue
		}
		if len(text) > start {
			text = append(text, ',')
		}
		text = append(append(append(text, quote(c.Name)...), ':'), value...)
	}
	return append(text, '}')
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return quoted
}

func (c Columns) bound(t types.Type, value types.Value, upper bool) []byte {
	const daySeconds = 24 * 60 * 60
	switch {
	case value.Null || !hasBounds(t) || math.IsInf(value.Float, 0):
		return nil
	case t.IsIntegral():
		return strconv.AppendInt(nil, value.Int, 10)
	case t.IsFloating():
		// All the digits of a FLOAT, which still hold if its column is widened.
		return spell.AppendFloat(nil, value.Float, 64)
	case t.Kind == types.KindDecimal:
		return spell.AppendDecimal(nil, value.Decimal(), t.Scale)
	case t.Kind == types.KindString:
		return c.stringBound(value.Str, upper)
	case t.Kind == types.KindDate:
		return timeBound(time.Unix(value.Int*daySeconds, 0), time.DateOnly)
	}
	instant := time.UnixMicro(value.Int)
	if upper {
		instant = instant.Add(time.Millisecond - time.Microsecond)
	}
	if t.Kind == types.KindTimestamp {
		return timeBound(instant, "2006-01-02T15:04:05.000Z")
	}
	return timeBound(instant, "2006-01-02T15:04:05.000")
}

func timeBound(instant time.Time, layout string) []byte {
	if instant = instant.UTC(); instant.Year() < 1 || instant.Year() > 9999 {
		return nil
	}
	return quote(instant.Format(layout))
}

// stringBound cuts a long string short. An upper bound then ends in the last of all characters, in the place of a lesser one.
func (c Columns) stringBound(text string, upper bool) []byte {
	count := 0
	for at, next := range text {
		_, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case next == utf8.RuneError && size == 1, at >= encode.LongestBound:
			return nil
		case count >= c.prefix && !upper:
			return quote(text[:at])
		case count >= c.prefix && next != utf8.MaxRune:
			return quote(text[:at] + string(utf8.MaxRune))
		}
		count++
	}
	if len(text) > encode.LongestBound {
		return nil
	}
	return quote(text)
}
