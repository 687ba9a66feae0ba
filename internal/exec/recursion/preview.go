package recursion

import (
	"context"
	"errors"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/tablescan"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// ErrSkipped is returned by the Runner of a preview for a level that is not worth running.
var ErrSkipped = errors.New("the level was not run")

const mostPreviewLevels = 1000

// FirstStep returns the step over a level that has the anchor's estimated size, as Spark plans it for the first time.
// The rows of that level, which only advice asks for, are those of the largest that run reaches.
func (t *Table) FirstStep(bytes, rows int64, run Runner) logical.Node {
	whole := *t
	// The settings may leave a query that a LIMIT ends without any bound.
	whole.Run, whole.MaxLevels, whole.MaxRows = run, min(t.MaxLevels, mostPreviewLevels), min(t.MaxRows, conf.DefaultRecursionRows)
	return t.stepOver(&largestLevel{MemoryTable: t.MemoryTable, whole: &whole, bytes: bytes, rows: rows})
}

type largestLevel struct {
	*catalog.MemoryTable
	whole       *Table
	bytes, rows int64

	once  sync.Once
	found *scratch.Table
	err   error
}

func (l *largestLevel) Bytes() int64                        { return l.bytes }
func (l *largestLevel) Rows(context.Context) (int64, error) { return l.rows, nil }

func (l *largestLevel) Scan(ctx context.Context, request tablescan.Request) (tablescan.Scan, error) {
	l.once.Do(func() { l.err = l.find(ctx) })
	if l.err != nil {
		return nil, l.err
	}
	return l.found.Scan(ctx, request)
}

// find passes over the last level unless it is the only one, as the query's condition for ending usually drops its rows.
func (l *largestLevel) find(ctx context.Context) error {
	l.found = scratch.Empty(l.Fields)
	var last *scratch.Table
	lastRows, mostRows := 0, 0
	consider := func() {
		if lastRows > mostRows {
			l.found, mostRows = last, lastRows
		}
	}
	err := l.whole.eachLevel(ctx, func(level *scratch.Table, rows int) error {
		consider()
		last, lastRows = level, rows
		return nil
	})
	if err != nil || mostRows == 0 {
		consider()
	}
	skipped := errors.Is(err, ErrSkipped)
	if last == nil && skipped {
		return diag.At(l.whole.Pos, "the anchor of its recursive query is too large to run")
	}
	// A LIMIT may end the query before the level that fails or passes one of Spark's limits.
	if _, placed := errors.AsType[*diag.Error](err); last != nil && placed || skipped {
		return nil
	}
	return err
}

// IsLevel reports whether a table stands for the level before, in the plan of a step.
func IsLevel(table catalog.Snapshot) bool {
	_, ok := table.(*largestLevel)
	return ok
}

// At returns the recursive query that a node scans, or nil.
func At(n logical.Node) *Table {
	if scan, ok := n.(*logical.Scan); ok {
		table, _ := scan.Table.(*Table)
		return table
	}
	return nil
}

// Previews returns the plans of the recursive query that a node scans, if it scans one.
func Previews(n physical.Node) []*physical.Plan {
	if scan, ok := n.(*physical.Scan); ok && At(scan.Source) != nil {
		return At(scan.Source).Previews
	}
	return nil
}

// Visit calls visit on every node in the order of a report: a node, its inputs or its previews, and then its subqueries.
func Visit(n physical.Node, visit func(physical.Node)) {
	physical.Visit(n, func(n physical.Node) {
		visit(n)
		for _, plan := range Previews(n) {
			Visit(plan.Root, visit)
		}
	})
}
