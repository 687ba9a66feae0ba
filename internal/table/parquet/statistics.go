package parquet

import (
	"context"
	"math"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// sampledFiles is the most footers that are read for an estimate.
const sampledFiles = 64

// planning caches what the planner asks of a table.
type planning struct {
	// files are those that the estimates are for.
	files   []*file
	mutex   sync.Mutex
	columns map[int]catalog.Statistics
}

// sample returns the footers of some evenly spread files, and how many times larger than those the table is.
func (t *Table) sample(ctx context.Context) ([]*layout, float64, error) {
	all := t.planning.files
	files := all
	if len(files) > sampledFiles {
		files = make([]*file, sampledFiles)
		for i := range files {
			files[i] = all[i*(len(all)-1)/(sampledFiles-1)]
		}
	}
	layouts, err := t.loadAll(ctx, files)
	return layouts, float64(totalBytes(all)) / float64(max(1, totalBytes(files))), err
}

func totalBytes(files []*file) (bytes int64) {
	for _, f := range files {
		bytes += f.Size
	}
	return bytes
}

// Rows implements format.Table.
func (t *Table) Rows(ctx context.Context) (int64, error) {
	layouts, scale, err := t.sample(ctx)
	if err != nil {
		return 0, err
	}
	var rows int64
	for _, l := range layouts {
		rows += l.rows
	}
	return int64(float64(rows) * scale), nil
}

// Statistics implements format.Table.
func (t *Table) Statistics(ctx context.Context, column int) (catalog.Statistics, error) {
	t.planning.mutex.Lock()
	defer t.planning.mutex.Unlock()
	if known, ok := t.planning.columns[column]; ok {
		return known, nil
	}
	layouts, scale, err := t.sample(ctx)
	if err != nil {
		return catalog.Statistics{}, err
	}
	s := summary{of: t.schema[column].Type, low: types.NullValue, high: types.NullValue, ascending: true}
	for _, l := range layouts {
		// A column that cannot be read has no statistics; it is for a scan to say why.
		opened, err := t.openStored(l, column, nil)
		if flat, ok := opened.(*flatColumn); ok && err == nil {
			s.addFile(l, newBounds(flat.conversion, l))
		}
	}
	if t.planning.columns == nil {
		t.planning.columns = map[int]catalog.Statistics{}
	}
	t.planning.columns[column] = s.result(scale)
	return t.planning.columns[column], nil
}

// summary adds up the statistics of a column's chunks.
type summary struct {
	of            types.Type
	low, high     types.Value
	values, nulls int64
	chunks        int
	// unbounded says that a chunk has values and no extremes.
	unbounded bool
	// ascending says that no chunk starts below the end of the one before.
	ascending bool
	// These are over the chunks whose number of distinct values is known.
	counted                       int
	mostDistinct, distinct, among int64
}

func (s *summary) addFile(l *layout, b *bounds) {
	for group := range l.Groups {
		if c, err := l.chunk(group, b.leaf); err == nil && c.Values > 0 {
			s.addChunk(c, b)
		}
	}
}

func (s *summary) addChunk(c meta.Chunk, b *bounds) {
	nulls := min(max(0, c.Statistics.Nulls), c.Values)
	s.nulls, s.values = s.nulls+nulls, s.values+c.Values-nulls
	if nulls == c.Values {
		return
	}
	s.chunks++
	if distinct := chunkDistinct(c, b.leaf); distinct > 0 {
		s.counted, s.mostDistinct = s.counted+1, max(s.mostDistinct, distinct)
		s.distinct, s.among = s.distinct+distinct, s.among+c.Values-nulls
	}
	low, high := b.extremes(c.Statistics)
	s.unbounded = s.unbounded || low.Null || high.Null
	s.ascending = s.ascending && s.of.Compare(low, s.high) >= 0
	if s.low.Null || s.of.Compare(low, s.low) < 0 {
		s.low = low
	}
	if s.of.Compare(high, s.high) > 0 {
		s.high = high
	}
}

// chunkDistinct returns the writer's count of a chunk's distinct values, or a guess from the size of its dictionary, or 0.
func chunkDistinct(c meta.Chunk, stored *leaf) int64 {
	// A dictionary near this size has probably overflowed into plain pages.
	const headerBytes, overflowBytes = 14, 900 << 10
	if c.Statistics.Distinct > 0 || c.DictionaryBytes == 0 {
		return min(c.Statistics.Distinct, c.Values)
	}
	width := stored.width()
	if width == 0 {
		width = 4 + (len(c.Statistics.Min)+len(c.Statistics.Max))/2
	}
	// The codes hardly compress, so what compression saved was saved on the dictionary, up to a plausible ratio.
	plain := c.DictionaryBytes + min(max(0, c.PlainBytes-c.Pages.Size), c.DictionaryBytes)
	if plain > overflowBytes {
		return 0
	}
	return min(max(1, (plain-headerBytes)/int64(width)), c.Values)
}

func (s *summary) result(scale float64) catalog.Statistics {
	result := catalog.Statistics{Min: s.low, Max: s.high, Nulls: int64(float64(s.nulls) * scale)}
	if s.unbounded {
		result.Min, result.Max = types.NullValue, types.NullValue
	}
	result.Sorted = s.chunks > 1 && s.ascending && !s.unbounded && !s.low.Identical(s.high)
	most := float64(s.values) * scale
	countable := !result.Min.Null && s.of.Layout() == types.LayoutInt && s.low.Decimal().IsInt64() && s.high.Decimal().IsInt64()
	if countable {
		most = min(most, float64(s.high.Int)-float64(s.low.Int)+1)
	}
	switch {
	case s.counted > 0 && 2*s.counted >= s.chunks:
		result.Distinct = int64(min(most, s.extrapolate(scale, result.Sorted)))
	case countable:
		result.Distinct = int64(most)
	}
	return result
}

// extrapolate estimates the distinct values of the whole column from those of its chunks.
func (s *summary) extrapolate(scale float64, disjoint bool) float64 {
	all := float64(s.values) * scale
	distinct, draws := float64(s.distinct)/float64(s.counted), float64(s.among)/float64(s.counted)
	if disjoint {
		return all * distinct / draws
	}
	// Find the size of the pool from which that many random draws give that many distinct values.
	low, high := distinct, max(distinct, all)
	for range 40 {
		if pool := math.Sqrt(low * high); -pool*math.Expm1(-draws/pool) < distinct {
			low = pool
		} else {
			high = pool
		}
	}
	return max(float64(s.mostDistinct), -low*math.Expm1(-all/low))
}
