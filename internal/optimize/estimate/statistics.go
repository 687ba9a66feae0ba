package estimate

import (
	"math/big"
	"strconv"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// statistic is what Spark believes of a column's values. Each part is nil if it is unknown, and none is changed in place.
type statistic struct {
	distinct, nulls *big.Int
	bounds          *interval
	// length is the average.
	length *int64
}

// interval holds the least and the greatest value. Spark compares those of all types as doubles.
type interval struct{ low, high float64 }

func (i *interval) contains(x float64) bool { return i != nil && i.low <= x && x <= i.high }

// statistics has an entry for each column of which anything is known.
type statistics map[*logical.Column]statistic

var zero, one = big.NewInt(0), big.NewInt(1)

func (s statistic) hasCounts() bool { return s.distinct != nil && s.nulls != nil }

// isText reports whether a type is one of those whose bounds Spark neither stores nor asks for.
func isText(t types.Type) bool { return t.Kind == types.KindString || t.Kind == types.KindBinary }

func asDouble(l *logical.Literal) float64 {
	switch l.Type.Kind {
	case types.KindFloat32:
		// Spark goes through the printed form, so 0.1 stays 0.1.
		x, _ := strconv.ParseFloat(strconv.FormatFloat(l.Value.Float, 'g', -1, 32), 64)
		return x
	case types.KindFloat64:
		return l.Value.Float
	case types.KindDecimal:
		return decimal.Float(l.Value.Decimal(), l.Type.Scale)
	}
	return float64(l.Value.Int)
}

func onlyNulls(t types.Type, rows *big.Int) statistic {
	return statistic{distinct: zero, nulls: rows, length: new(typeWidth(t))}
}

func constant(l *logical.Literal, rows *big.Int) statistic {
	if l.Value.Null {
		return onlyNulls(l.Type, rows)
	}
	x := asDouble(l)
	return statistic{distinct: one, nulls: zero, bounds: &interval{x, x}, length: new(typeWidth(l.Type))}
}

// through returns the statistics of the items that are a constant or a described column.
func (s statistics) through(items []logical.Item, rows *big.Int) statistics {
	result := statistics{}
	for _, item := range items {
		switch e := item.Expr.(type) {
		case *logical.Literal:
			result[item.Column] = constant(e, rows)
		case *logical.Column:
			if known, ok := s[e]; ok {
				result[item.Column] = known
			}
		}
	}
	return result
}

// thinned shrinks a column's counts in step with its rows. Those of narrowed, which is the column after a condition,
// stay only if they are down to 1. Otherwise Spark starts again from the counts before it.
func (s statistic) thinned(narrowed statistic, before, after *big.Int) statistic {
	if after.Cmp(before) >= 0 {
		return narrowed
	}
	thin := func(original, count *big.Int) *big.Int {
		if original == nil || count == nil || count.Cmp(one) <= 0 {
			return count
		}
		return divideUp(product(original, after), before)
	}
	narrowed.distinct, narrowed.nulls = thin(s.distinct, narrowed.distinct), thin(s.nulls, narrowed.nulls)
	return narrowed
}

// stringOverhead is what Spark adds to a string's average length.
const stringOverhead = 12

// width is RowWidth with the average lengths that are known.
func (s statistics) width(columns []*logical.Column) int64 {
	width := int64(rowOverhead)
	for _, column := range columns {
		switch length := s[column].length; {
		case length == nil:
			width += typeWidth(column.Type)
		case column.Type.Kind == types.KindString:
			width += *length + stringOverhead
		default:
			width += *length
		}
	}
	return width
}

// counted returns the size of so many rows. Its explanation is the caller's, followed by the rows and their width.
func counted(rows *big.Int, output []*logical.Column, columns statistics, format string, args ...any) Size {
	width := columns.width(output)
	size := Size{Bytes: atLeastOne(product(rows, big.NewInt(width))), Rows: rows, columns: columns}
	return size.because(format+"%v of %d bytes", append(args, rowCount{rows}, width)...)
}

func (s Size) from(input logical.Node) Size {
	s.From = input
	return s
}

// rowCount prints a number of rows.
type rowCount struct{ n *big.Int }

func (r rowCount) String() string {
	if r.n.Cmp(one) == 0 {
		return "one row"
	}
	return r.n.String() + " rows"
}
