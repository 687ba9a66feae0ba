package staged

import (
	"cmp"
	"math"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// These describe Parquet as Spark writes it: Snappy, and a dictionary for as long as that fits a page.
const (
	dictionaryBytes = 1 << 20
	// textShare is what Snappy leaves of ordinary text.
	textShare = 0.45
	// matchBytes is what Snappy spends on the zeros of a small number.
	matchBytes = 1.5
	// usualLength stands for the unknown length of a string, and usualSpan for the unknown range of a number.
	usualLength, usualSpan = 20, 1 << 24
	// usualElements stands for the length of an array or a map.
	usualElements = 4
	// footerBytes are in each file, and footerColumnBytes more for each column.
	footerBytes, footerColumnBytes = 250, 200
)

func isText(format string) bool {
	return format == "csv" || format == "tsv" || isJSON(format)
}

func isJSON(format string) bool { return format == "json" || format == "jsonl" || format == "ndjson" }

func fileOverhead(format string, columns int) int64 {
	if isText(format) {
		return 0
	}
	return int64(footerBytes + footerColumnBytes*columns)
}

// storedBytes guesses what a column adds to each stored row.
func (g *guesser) storedBytes(c column, format string) float64 {
	const usualDigits, jsonPunctuation = 8, 5
	if isText(format) {
		bytes := 1 + float64(usualDigits)
		if c.Type.Layout() == types.LayoutBytes || len(c.Type.Fields) > 0 {
			bytes = 1 + c.length()
		}
		if isJSON(format) {
			bytes += float64(len(c.Name) + jsonPunctuation)
		}
		return bytes
	}
	if c.from == nil {
		return c.parquetBytes()
	}
	return c.parquetBytes() * g.correction(c.from).of(c)
}

func (c column) length() float64 { return float64(cmp.Or(c.Length, usualLength)) }

// parquetBytes goes by the column's statistics alone.
func (c column) parquetBytes() float64 {
	plain, packed := 8.0, 8.0
	switch t := c.Type; {
	case len(t.Fields) > 0:
		var sum float64
		for _, field := range t.Fields {
			sum += column{Field: field, Statistics: catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, rows: c.rows}.parquetBytes()
		}
		if t.Kind != types.KindStruct {
			sum *= usualElements
		}
		return sum
	case t.Kind == types.KindBool:
		return 1.0 / 8
	case t.Layout() == types.LayoutBytes:
		plain, packed = 4+c.length(), matchBytes+textShare*c.length()
	case t.Layout() != types.LayoutFloat || t.Kind == types.KindFloat32:
		span := float64(usualSpan)
		if !c.Min.Null && !c.Max.Null && t.Layout() == types.LayoutInt {
			span = float64(c.Max.Int) - float64(c.Min.Int) + 1
		} else if t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ || t.IsWide() {
			span *= usualSpan
		}
		if t.Kind <= types.KindInt32 || t.Kind == types.KindDate || t.Kind == types.KindFloat32 {
			plain = 4
		}
		packed = min(plain, matchBytes+math.Log2(span)/8)
	}
	present := max(0, 1-float64(c.Nulls)/c.rows)
	if distinct := float64(c.Distinct); distinct > 0 && distinct*plain <= dictionaryBytes {
		return min(present*packed, present*math.Ceil(math.Log2(distinct))/8+distinct*packed/c.rows)
	}
	return present * packed
}

// correction scales parquetBytes so that the columns of a table add up to its real size.
// The columns without statistics take the blame first.
type correction struct{ described, undescribed float64 }

func (k correction) of(c column) float64 {
	if c.isDescribed() {
		return k.described
	}
	return k.undescribed
}

func (c column) isDescribed() bool {
	return c.Distinct > 0 && (c.Type.Layout() != types.LayoutBytes || c.Length > 0)
}

func (g *guesser) correction(table catalog.Snapshot) correction {
	// A source may be text, or mostly footers, and so be far larger than the same values in Parquet.
	const least, most, mostUndescribed = 0.1, 1.5, 10
	k, known := g.corrections[table]
	if known {
		return k
	}
	k = correction{1, 1}
	fields := table.Schema()
	if unreachable, ok := table.(*catalog.Unreachable); ok {
		fields = fields[:len(fields)-unreachable.PartitionedBy]
	}
	if rows, err := table.Rows(g.ctx); err == nil && rows > 0 {
		var described, undescribed float64
		for i, field := range fields {
			s, _ := table.Statistics(g.ctx, i) // a failure leaves the column undescribed
			if c := (column{Field: field, Statistics: s, rows: float64(rows)}); c.isDescribed() {
				described += c.parquetBytes()
			} else {
				undescribed += c.parquetBytes()
			}
		}
		real := float64(table.Bytes()-fileOverhead("parquet", len(fields))) / float64(rows)
		if undescribed > 0 {
			k.undescribed = min(max((real-described)/undescribed, least), mostUndescribed)
		}
		if described > 0 {
			k.described = min(max((real-undescribed*k.undescribed)/described, least), most)
		}
	}
	g.corrections[table] = k
	return k
}
