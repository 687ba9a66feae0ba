package filestats

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
)

// lastYear is the last that every reader can parse.
const lastYear = 9999

// Format returns a file's statistics as JSON. If one bound cannot be spelled, the file gets none:
// some readers take a bound that is missing or NaN, beside others, to rule out every row.
func (c Columns) Format(file encode.Summary) string {
	whole := true
	bounds := func(upper bool) []byte {
		return appendObject(nil, c.columns, func(of column) []byte {
			value := file.Leaves[of.leaf].Min
			if upper {
				value = file.Leaves[of.leaf].Max
			}
			if value.Null || !hasBounds(of.Type) {
				return nil
			}
			text := c.bound(of.Type, value, upper)
			whole = whole && text != nil
			return text
		})
	}
	text := strconv.AppendInt([]byte(`{"numRecords":`), file.Rows, 10)
	if least, greatest := bounds(false), bounds(true); whole {
		text = fmt.Appendf(text, `,"minValues":%s,"maxValues":%s`, least, greatest)
	}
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

// bound returns nil for a value that not every reader could use.
func (c Columns) bound(t types.Type, value types.Value, upper bool) []byte {
	const daySeconds = 24 * 60 * 60
	switch {
	case math.IsNaN(value.Float):
		return nil
	case math.IsInf(value.Float, 0):
		return quote(string(spell.AppendFloat(nil, value.Float, 64)))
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
	instant, layout := time.UnixMicro(value.Int).UTC(), "2006-01-02T15:04:05.000"
	if roundedUp := instant.Add(time.Millisecond - time.Microsecond); upper && roundedUp.Year() <= lastYear {
		instant = roundedUp
	} else if upper {
		layout += "000" // for the last instant of all, which often stands for "no end"
	}
	if t.Kind == types.KindTimestamp {
		layout += "Z"
	}
	return timeBound(instant, layout)
}

func timeBound(instant time.Time, layout string) []byte {
	if instant = instant.UTC(); instant.Year() < 1 || instant.Year() > lastYear {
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
