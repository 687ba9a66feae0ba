// Package staged guesses at the table that a write would leave, for a dry run that cannot make the rows.
package staged

import (
	"context"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// caveat is that of a staged table's sizes.
const caveat = "an estimate, as the script stages the table"

// Layout is how rows are stored.
type Layout struct {
	// Columns has one for each that the rows have. The last PartitionedBy of them name folders, and are not in the files.
	Columns       []types.Field
	PartitionedBy int
	Format        string
}

type guesser struct {
	ctx      context.Context
	settings *conf.Settings
	*auto.Estimator
	// corrections holds what correction has found for each table.
	corrections map[catalog.Snapshot]correction
}

// Table guesses at the rows of a plan, as stored.
func Table(ctx context.Context, rows logical.Node, layout Layout, settings *conf.Settings) *catalog.Unreachable {
	g := &guesser{ctx, settings, auto.NewGuesser(ctx), map[catalog.Snapshot]correction{}}
	count, columns := g.Rows(rows), rows.Output()
	if values, ok := rows.(*logical.Values); ok {
		count = float64(len(values.Rows)) // the estimate is never 0
	}
	t := &catalog.Unreachable{
		Columns: layout.Columns, PartitionedBy: layout.PartitionedBy, Caveat: caveat,
		Guess: &catalog.Guess{Rows: whole(count), Columns: map[string]catalog.Statistics{}},
	}
	stored := columns[:len(columns)-layout.PartitionedBy]
	var rowBytes float64
	for i, column := range columns {
		described := g.describe(rows, column)
		t.Guess.Columns[layout.Columns[i].Name] = described.Statistics
		if i < len(stored) {
			rowBytes += g.storedBytes(described, layout.Format)
		}
	}
	files := 1
	if layout.PartitionedBy > 0 {
		t.Parts = g.parts(rows, columns[len(stored):], whole(count*rowBytes))
		files = len(t.Parts)
	}
	overhead := fileOverhead(layout.Format, len(stored))
	for i := range t.Parts {
		t.Parts[i].Bytes += overhead
	}
	t.FileBytes = whole(count*rowBytes) + int64(files)*overhead
	return t
}

func whole(n float64) int64 { return int64(min(math.Round(n), 1<<62)) }

// column is what is guessed of the values of one.
type column struct {
	types.Field
	catalog.Statistics
	rows float64
	// from is the table whose values these are, or nil if they are computed.
	from catalog.Snapshot
}

func (g *guesser) describe(n logical.Node, c *logical.Column) column {
	d := column{Field: types.Field{Name: c.Name, Type: c.Type}, rows: g.Rows(n)}
	d.Min, d.Max = types.NullValue, types.NullValue
	switch at, defined := origin(n, c); e := defined.(type) {
	case *logical.Column:
		if scan, ok := at.(*logical.Scan); ok {
			if s, err := scan.Table.Statistics(g.ctx, slices.Index(scan.Columns, e)); err == nil {
				d.Statistics, d.from = s, scan.Table
			}
		}
	case *logical.Literal:
		d.Length = int64(len(e.Value.Str))
	}
	values := g.Values(n, c)
	d.Nulls, d.Distinct, d.Sorted = whole(values.NullShare*d.rows), whole(values.Distinct), false
	if values.Guessed && values.Distinct > d.rows/2 {
		d.Distinct = 0
	}
	return d
}

// origin follows a column down to the node that reads or computes it, and returns what it is there.
func origin(n logical.Node, c *logical.Column) (logical.Node, logical.Expr) {
	for {
		input, e := below(n, c)
		next, passed := e.(*logical.Column)
		if input == nil || !passed {
			return n, e
		}
		n, c = input, next
	}
}

// below returns the input that a node's column comes from, and what it is over that input. There is none if the node makes the column itself.
func below(n logical.Node, c *logical.Column) (logical.Node, logical.Expr) {
	switch n := n.(type) {
	case *logical.Project:
		return n.Input, logical.ItemFor(n.Items, c)
	case *logical.Aggregate:
		if key := logical.ItemFor(n.Keys, c); key != nil {
			return n.Input, key
		}
	case *logical.Union:
		return n.Inputs[0], n.Inputs[0].Output()[slices.Index(n.Columns, c)]
	}
	for _, input := range logical.Inputs(n) {
		if logical.Yields(input, c) {
			return input, c
		}
	}
	return nil, c
}
