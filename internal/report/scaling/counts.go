package scaling

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// eachCount shows visit the rows of each group.
func (s *Scaler) eachCount(input logical.Node, keys []logical.Item, visit func(rows int64)) {
	rows := logical.NewColumn("rows", types.Int64)
	groups := &logical.Aggregate{Input: input, Keys: keys, Calls: []logical.AggregateCall{{Function: builtin.Registry().Function(logical.Count), Column: rows}}}
	_ = s.run(&logical.Project{Input: groups, Items: logical.PassThrough([]*logical.Column{rows})}, func(b *vector.Batch) error {
		for _, n := range b.Cols[0].Ints[:b.Len] {
			visit(n)
		}
		return nil
	})
}

// count returns the rows that a node yields on the samples.
func (s *Scaler) count(n logical.Node) float64 {
	rows, known := s.counts[n]
	if !known {
		s.eachCount(n, nil, func(all int64) { rows = float64(all) })
		s.counts[n] = rows
	}
	return rows
}

// spread tells how a sample's rows fall on the values of some keys, of which once have a single row.
type spread struct{ rows, values, once float64 }

func (s spread) rowsPerValue() float64 { return s.rows / max(1, s.values) }

func (s *Scaler) spread(n logical.Node, keys []logical.Expr) (seen spread) {
	items := make([]logical.Item, len(keys))
	for i, key := range keys {
		items[i] = logical.Item{Column: logical.NewColumn("key", key.DataType()), Expr: key}
	}
	s.eachCount(n, items, func(rows int64) {
		if seen.rows, seen.values = seen.rows+float64(rows), seen.values+1; rows == 1 {
			seen.once++
		}
	})
	return seen
}
