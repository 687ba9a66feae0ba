// Package scanfilter turns a condition into a scan's filter, with all by which a table can skip what it need not read.
package scanfilter

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// New returns the filter of a deterministic condition on some of a table's columns.
func New(condition logical.Expr, table []*logical.Column, settings *conf.Settings) reading.Filter {
	used := logical.ColumnsIn(condition)
	filter := reading.Filter{New: func() (reading.Predicate, error) { return expr.CompilePredicate(condition, used, settings) }}
	for _, column := range used {
		position := slices.Index(table, column)
		filter.Columns = append(filter.Columns, position)
		if bound, ok := boundOn(column, condition); ok {
			bound.Column = position
			filter.Bounds = append(filter.Bounds, bound)
		}
	}
	positions, lists := filter.Columns, sync.OnceValue(func() map[*logical.Call]*reading.Sought { return listsIn(condition) })
	filter.Admits = func(file reading.Contents) bool {
		return judge{&remembered{Contents: file}, used, positions, lists()}.admits(condition)
	}
	return filter
}

// remembered asks a file for each range once, since a log may have to parse it and a condition may name a column often.
type remembered struct {
	reading.Contents
	columns []int
	ranges  []reading.Range
}

func (r *remembered) Range(column int) reading.Range {
	at := slices.Index(r.columns, column)
	if at < 0 {
		at, r.columns, r.ranges = len(r.columns), append(r.columns, column), append(r.ranges, r.Contents.Range(column))
	}
	return r.ranges[at]
}
