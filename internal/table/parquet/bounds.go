package parquet

import (
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// bounds reads a column's statistics and compares them with what its filters let through.
type bounds struct {
	*conversion
	limits []reading.Bound
	// trusted is false where the writer's order of values is unknown or wrong.
	trusted bool
	value   *vector.Vector
}

func newBounds(conv *conversion, l *layout) *bounds {
	return &bounds{conversion: conv, trusted: l.ordersRightly(conv.leaf), value: vector.New(conv.target)}
}

// ordersRightly reports whether a file's writer compared a column's values as SQL does.
func (l *layout) ordersRightly(stored *leaf) bool {
	by := func(writers ...string) bool {
		return slices.ContainsFunc(writers, func(writer string) bool { return strings.HasPrefix(l.CreatedBy, writer) })
	}
	switch declared := stored.index < len(l.Orders); {
	case stored.Type == meta.Int96, declared && l.Orders[stored.index] != meta.TypeOrder:
		return false
	case stored.Type == meta.Float || stored.Type == meta.Double:
		// Writers from before orders were declared let a NaN hide the values that were compared with it.
		return declared && !by("parquet-cpp version 1.3.")
	case stored.Type >= meta.ByteArray && stored.Meaning == meta.Decimal:
		// parquet-cpp compared these as unsigned bytes until Arrow 4.
		return declared && !by("parquet-cpp version", "parquet-cpp-arrow version 3.")
	default:
		return declared || stored.Type < meta.ByteArray && !stored.Unsigned
	}
}

// extremes returns the values that statistics give as the least and the greatest, or NULL where they give none.
// NaN is left out of both.
func (b *bounds) extremes(s meta.Statistics) (low, high types.Value) {
	if s.Min == nil && s.Max == nil && b.Type < meta.ByteArray && !b.Unsigned {
		s.Min, s.Max = s.SignedMin, s.SignedMax
	}
	low, high = b.parse(s.Min), b.parse(s.Max)
	if math.IsNaN(low.Float) || math.IsNaN(high.Float) || !low.Null && !high.Null && b.target.Compare(low, high) > 0 {
		return types.NullValue, types.NullValue
	}
	return low, high
}

// enclosing returns values between which all of a column's lie. In Spark's order, a NaN is above any maximum.
func (b *bounds) enclosing(s meta.Statistics) (low, high types.Value) {
	if low, high = b.extremes(s); b.target.IsFloating() {
		high = types.NullValue
	}
	return low, high
}

func (b *bounds) parse(plain []byte) types.Value {
	switch {
	case plain == nil || !b.trusted:
		return types.NullValue
	case b.target.Layout() == types.LayoutBytes && len(b.steps) == 0:
		return types.Value{Str: string(plain)}
	case b.Type == meta.ByteArray:
		plain = append([]byte{byte(len(plain)), byte(len(plain) >> 8), 0, 0}, plain...)
	case len(plain) != max(1, b.width()):
		return types.NullValue
	}
	if b.decode(b.value, plain, 1) != nil {
		return types.NullValue
	}
	return b.value.Value(0)
}

// exclude reports whether statistics of some rows show that none passes the filters.
func (b *bounds) exclude(s meta.Statistics, rows int64) bool {
	if s.KnowsNulls && s.Nulls == rows && b.most.definition > 0 {
		return len(s.Min)+len(s.Max)+len(s.SignedMin)+len(s.SignedMax) == 0 // or else they contradict each other
	}
	low, high := b.enclosing(s)
	return slices.ContainsFunc(b.limits, func(limit reading.Bound) bool {
		if b.target.Layout() == types.LayoutBytes && strings.HasPrefix(limit.Min.Str, high.Str) {
			return limit.Excludes(b.target, low, types.NullValue) // the maximum may have been cut short and not raised
		}
		return limit.Excludes(b.target, low, high)
	})
}

// within reports whether statistics say that every row is within a limit.
func (b *bounds) within(s meta.Statistics, limit reading.Bound) bool {
	if b.most.definition > 0 && (!s.KnowsNulls || s.Nulls > 0) {
		return false
	}
	low, high := b.enclosing(s)
	return (limit.Min.Null || !low.Null && b.target.Compare(low, limit.Min) >= 0) &&
		(limit.Max.Null || !high.Null && b.target.Compare(high, limit.Max) <= 0)
}

func isOpen(limit reading.Bound) bool { return limit.Min.Null && limit.Max.Null }

// excludedRows returns the ranges of rows that the chunk's page index rules out.
func (c *flatColumn) excludedRows() ([]window, error) {
	g := c.group
	hasRange := slices.ContainsFunc(c.bounds.limits, func(limit reading.Bound) bool { return !isOpen(limit) })
	if !hasRange || !g.holds(c.info.ColumnIndex) || !g.holds(c.info.OffsetIndex) {
		return nil, nil
	}
	columnIndex, offsetIndex := make([]byte, c.info.ColumnIndex.Size), make([]byte, c.info.OffsetIndex.Size)
	if err := readAt(g.handle, columnIndex, c.info.ColumnIndex.Offset); err != nil {
		return nil, err
	}
	if err := readAt(g.handle, offsetIndex, c.info.OffsetIndex.Offset); err != nil {
		return nil, err
	}
	pages, err := meta.ParsePageIndex(columnIndex, offsetIndex)
	if err != nil {
		return nil, err
	}
	var excluded []window
	end := c.info.Values
	for _, page := range slices.Backward(pages) {
		if page.FirstRow > end {
			return nil, errPageHeader
		}
		statistics := meta.Statistics{Min: page.Min, Max: page.Max}
		if page.AllNull {
			statistics = meta.Statistics{Nulls: page.Nulls, KnowsNulls: true}
		}
		if c.bounds.exclude(statistics, end-page.FirstRow) {
			excluded = append(excluded, window{int(page.FirstRow), int(end)})
		}
		end = page.FirstRow
	}
	return excluded, nil
}

// subtract returns the parts of whole that no excluded range covers, in order.
func subtract(whole window, excluded []window) []window {
	slices.SortFunc(excluded, func(a, b window) int { return a.from - b.from })
	var left []window
	for _, gap := range append(excluded, window{whole.to, whole.to}) {
		if end := min(gap.from, whole.to); end > whole.from {
			left = append(left, window{whole.from, end})
		}
		whole.from = max(whole.from, gap.to)
	}
	return left
}
