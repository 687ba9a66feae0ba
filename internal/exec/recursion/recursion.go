// Package recursion computes WITH RECURSIVE: it runs a query on its own last result until that is empty.
package recursion

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/tablescan"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// Runner optimises and runs a plan. It calls emit from one goroutine at a time.
type Runner func(ctx context.Context, plan logical.Node, emit func(*vector.Batch) error) error

// Table is the rows of a recursive query. They are computed while it is scanned, so a LIMIT can end an endless one.
type Table struct {
	// MemoryTable has the schema and no rows. Step scans it for the rows of the level before.
	*catalog.MemoryTable
	Anchor, Step logical.Node
	// The query fails once it has more than MaxLevels levels, or MaxRows rows.
	MaxLevels, MaxRows int
	Run                Runner
	// Space holds a level's rows while the next is computed.
	Space *scratch.Space
	Pos   diag.Pos
	// Previews is set for a report: the plans of the anchor and of the first step.
	Previews []*physical.Plan
}

// Bytes implements catalog.Snapshot. Spark has no size for a recursive query, and so never broadcasts one unasked.
func (t *Table) Bytes() int64 { return math.MaxInt64 }

// OrderVaries implements catalog.Computed.
func (t *Table) OrderVaries() bool { return derive.OrderVaries(t.Anchor) || derive.OrderVaries(t.Step) }

// Scan implements catalog.Snapshot, with one split.
func (t *Table) Scan(ctx context.Context, request tablescan.Request) (tablescan.Scan, error) {
	return &scan{table: t, ctx: ctx, request: request}, nil
}

// scan is its own reader, since only the first to ask gets the split.
type scan struct {
	table   *Table
	ctx     context.Context
	request tablescan.Request
	claimed atomic.Bool
}

func (s *scan) NewReader() (tablescan.Reader, error) { return s, nil }
func (s *scan) Progress() float64                    { return 0 }
func (s *scan) Close() error                         { return nil }
func (s *scan) Next() (int, bool, error)             { return 0, !s.claimed.Swap(true), nil }

func (s *scan) Read(emit func(*vector.Batch) error) error {
	sieve, err := tablescan.NewSieve(s.table.Fields, s.request)
	if err != nil {
		return err
	}
	var picked vector.Batch
	return s.table.eachLevel(s.ctx, func(level *scratch.Table, _ int) error {
		return level.Each(func(b *vector.Batch) error {
			picked.Pick(b, s.request.Needed())
			return picked.Each(s.request.BatchRows, func(part *vector.Batch) error { return sieve.Pass(part, emit) })
		})
	})
}

func (t *Table) eachLevel(ctx context.Context, visit func(level *scratch.Table, rows int) error) error {
	plan, total, last := t.Anchor, 0, scratch.Empty(t.Fields)
	defer func() { last.Drop() }()
	for level := 1; ; level++ {
		before := total
		found, err := t.Space.Fill(t.Fields, func(keep func(*vector.Batch) error) error {
			return t.Run(ctx, plan, func(b *vector.Batch) error {
				if total += b.Len; total >= t.MaxRows {
					return diag.RecursionRowLimitExceeded.With(t.MaxRows).At(t.Pos, "the recursive query has reached %d rows; a LIMIT or spark.sql.cteRecursionRowLimit allows more", t.MaxRows)
				}
				return keep(b)
			})
		})
		if err != nil || total == before {
			return err
		}
		last.Drop()
		if last = found; level > t.MaxLevels {
			return diag.RecursionLevelLimitExceeded.With(t.MaxLevels).At(t.Pos, "the recursion goes on after %d levels; MAX RECURSION LEVEL allows more", t.MaxLevels)
		}
		if err := visit(found, total-before); err != nil {
			return err
		}
		plan = t.stepOver(found)
	}
}

func (t *Table) stepOver(rows catalog.Snapshot) logical.Node {
	return logical.RewriteUp(t.Step, func(n logical.Node) logical.Node {
		if scan, ok := n.(*logical.Scan); ok && scan.Table == catalog.Snapshot(t.MemoryTable) {
			return logical.Edited(scan, func(scan *logical.Scan) { scan.Table = rows })
		}
		return n
	})
}
