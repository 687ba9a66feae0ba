package auto

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// tableFacts asks tables for statistics and samples.
type tableFacts struct {
	ctx     context.Context
	columns map[tableColumn]distribution
	// starts holds, for the columns that were sampled, whether each row differs from the one before.
	starts map[tableColumn][]bool
}

type tableColumn struct {
	table    catalog.Snapshot
	position int
}

func newTableFacts(ctx context.Context) tableFacts {
	return tableFacts{ctx: ctx, columns: map[tableColumn]distribution{}, starts: map[tableColumn][]bool{}}
}

const (
	// guessedRowBytes turns the size of a table that cannot count its rows into rows.
	guessedRowBytes = 50
	// sampleRows is how many rows a sample reads, from the start of the table.
	sampleRows = 2048
	// A filter is tried on a sample only if the table is at most this large, since a page is decompressed whole.
	mostSampledBytes = 1 << 20
	// More than fewValues integers are taken to fill their range, if it is at most denseSpan times their number.
	fewValues, denseSpan = 1000, 50
	// A key of a table with fewer rows is not sampled, since a wrong guess costs little.
	leastSampledKeyRows = 2_000_000
)

func (t tableFacts) rows(table catalog.Snapshot) float64 {
	rows, err := table.Rows(t.ctx)
	if err != nil {
		return float64(table.Bytes()) / guessedRowBytes
	}
	return float64(rows)
}

func (t tableFacts) column(table catalog.Snapshot, position int) distribution {
	s, known := t.columns[tableColumn{table, position}]
	if !known {
		s = t.describe(table, position)
		t.columns[tableColumn{table, position}] = s
	}
	return s
}

func (t tableFacts) describe(table catalog.Snapshot, position int) distribution {
	rows := clampRows(t.rows(table))
	s := uniqueValues(nil, rows)
	stats, err := table.Statistics(t.ctx, position)
	if err != nil {
		return s
	}
	columnType := table.Schema()[position].Type
	low, hasLow := magnitude(columnType, stats.Min)
	high, hasHigh := magnitude(columnType, stats.Max)
	s.low, s.high, s.ranged = low, high, hasLow && hasHigh
	s.nullShare, s.sorted = min(1, float64(stats.Nulls)/rows), stats.Sorted
	if stats.Distinct > 0 {
		s.distinct, s.guessed = min(rows, float64(stats.Distinct)), false
	}
	// A count from parts of the table is too low where equal keys are stored together.
	if span := high - low + 1; s.ranged && !stats.Whole && columnType.IsIntegral() && s.distinct > fewValues && span < denseSpan*s.distinct {
		s.distinct = min(rows, span)
	}
	// The range of a sparse key says too little of how often a value repeats.
	if s.sorted && s.ranged && rows >= leastSampledKeyRows && s.distinct > rows/2 {
		s.distinct = clampRows(min(s.distinct, rows*t.runsPerRow(table, position)))
	}
	s.domain, s.step = s.distinct, (high-low)/max(1, s.distinct-1)
	return s
}

// runsPerRow returns the share of a table's first rows that differ from the row before in one of some columns.
func (t tableFacts) runsPerRow(table catalog.Snapshot, positions ...int) float64 {
	starts := slices.Clone(t.runStarts(table, positions[0]))
	for _, position := range positions[1:] {
		for row, differs := range t.runStarts(table, position) {
			if row < len(starts) && differs {
				starts[row] = true
			}
		}
	}
	rows := len(starts)
	if rows == 0 {
		return 1
	}
	return float64(len(slices.DeleteFunc(starts, func(differs bool) bool { return !differs }))) / float64(rows)
}

func (t tableFacts) runStarts(table catalog.Snapshot, position int) []bool {
	starts, known := t.starts[tableColumn{table, position}]
	if !known {
		t.sample(table, []int{position}, func(b *vector.Batch) {
			for row := range b.Len {
				starts = append(starts, row == 0 || !b.Cols[0].Value(row).Identical(b.Cols[0].Value(row-1)))
			}
		})
		t.starts[tableColumn{table, position}] = starts
	}
	return starts
}

// countShare returns the share of a small table's first rows that meet a condition.
func (t tableFacts) countShare(scan *logical.Scan, condition logical.Expr) (share float64, ok bool) {
	if _, stub := definitionOf(scan); stub || scan.Table.Bytes() > mostSampledBytes || logical.HasSubquery(condition) {
		return 0, false
	}
	columns := logical.ColumnsIn(condition)
	positions := make([]int, len(columns))
	for i, column := range columns {
		positions[i] = slices.Index(scan.Columns, column)
	}
	settings := conf.Default()
	predicate, err := expr.CompilePredicate(condition, columns, &settings)
	if err != nil {
		return 0, false
	}
	t.sample(scan.Table, positions, func(b *vector.Batch) {
		passed, err := predicate.Select(b)
		share, ok = (float64(len(passed))+0.5)/(float64(b.Len)+0.5), err == nil
	})
	return share, ok
}

var errSampled = errors.New("the sample is complete")

// sample shows visit the first batch of a table, if there is one and it can be read.
func (t tableFacts) sample(table catalog.Snapshot, columns []int, visit func(*vector.Batch)) {
	scan, err := table.Scan(t.ctx, reading.Request{Columns: columns, BatchRows: sampleRows, Workers: 1, Sample: true})
	if err != nil {
		return
	}
	defer func() { _ = scan.Close() }()
	reader, err := scan.NewReader()
	if err != nil {
		return
	}
	if _, ok, err := reader.Next(); ok && err == nil {
		_ = reader.Read(func(b *vector.Batch) error { visit(b); return errSampled })
	}
}
