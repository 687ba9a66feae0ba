package staged

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// mostParts bounds the partitions that are listed, and the values that a range is taken to have.
const mostParts = 100_000

// parts spreads bytes over the partitions that some columns would make. It takes the columns to be independent,
// and leaves out the values of one that it cannot list.
func (g *guesser) parts(n logical.Node, keys []*logical.Column, bytes int64) []catalog.Part {
	parts := catalog.UnlistedParts(len(keys), bytes)
	for i, key := range keys {
		shares := g.spelled(g.candidates(n, key))
		if len(shares) == 0 || len(shares)*len(parts) > mostParts {
			continue
		}
		var split []catalog.Part
		texts := slices.Sorted(maps.Keys(shares))
		for _, p := range parts {
			for _, text := range texts {
				values := slices.Clone(p.Values)
				values[i] = text
				split = append(split, catalog.Part{Values: values, Bytes: catalog.Scale(p.Bytes, shares[text])})
			}
		}
		parts = split
	}
	return parts
}

// candidate is a value that a column may have, with a weight in proportion to its rows.
type candidate struct {
	value  types.Value
	weight float64
}

type candidates struct {
	of   types.Type
	list []candidate
}

// spelled returns each partition value's share of the rows.
func (g *guesser) spelled(c candidates) map[string]float64 {
	shares, total := map[string]float64{}, c.total()
	for _, each := range c.list {
		text := ""
		if !each.value.Null {
			text = string(spell.AppendCast(nil, vector.Of(c.of, each.value), 0, g.settings.Zone))
		}
		if each.weight > 0 {
			shares[cmp.Or(text, catalog.NullPartition)] += each.weight / total
		}
	}
	return shares
}

func (c candidates) total() (sum float64) {
	for _, each := range c.list {
		sum += each.weight
	}
	return sum
}

// candidates lists the values of a node's column, or none if they are not known.
func (g *guesser) candidates(n logical.Node, c *logical.Column) candidates {
	found := candidates{of: c.Type}
	switch n := n.(type) {
	case *logical.Scan:
		found.list = g.inTable(n.Table, slices.Index(n.Columns, c))
	case *logical.Range:
		if rows := derive.RangeRows(n); rows <= mostParts {
			for i := range rows {
				found.list = append(found.list, candidate{types.IntValue(n.Start + i*n.Step), 1})
			}
		}
	case *logical.Values:
		for _, row := range n.Rows {
			found.list = append(found.list, candidate{row[slices.Index(n.Columns, c)], 1})
		}
	case *logical.Union:
		for _, input := range n.Inputs {
			branch := g.candidates(input, input.Output()[slices.Index(n.Columns, c)])
			if branch.list == nil {
				return branch
			}
			rows, total := g.Rows(input), branch.total()
			for _, each := range branch.list {
				if each.weight > 0 { // a table of empty partitions has a total of 0
					found.list = append(found.list, candidate{each.value, rows * each.weight / total})
				}
			}
		}
	case *logical.Filter:
		found = g.candidates(n.Input, c)
		if own := derive.Implied(n.Condition, func(e logical.Expr) bool { return isFunctionOf(e, c) }); own != nil {
			passed := g.mapped(found, own, c)
			found.list = slices.Collect(func(yield func(candidate) bool) {
				for i, verdict := range passed.list {
					if !verdict.value.Null && verdict.value.Int != 0 && !yield(found.list[i]) {
						return
					}
				}
			})
		}
	default:
		if input, e := below(n, c); input != nil {
			return g.ofExpression(e, input)
		}
	}
	return found
}

func (g *guesser) ofExpression(e logical.Expr, input logical.Node) candidates {
	if literal, ok := e.(*logical.Literal); ok {
		return candidates{literal.Type, []candidate{{literal.Value, 1}}}
	}
	if used := logical.ColumnsIn(e); len(used) > 0 && isFunctionOf(e, used[0]) {
		return g.mapped(g.candidates(input, used[0]), e, used[0])
	}
	return candidates{}
}

func isFunctionOf(e logical.Expr, c *logical.Column) bool {
	return logical.UsesColumns(e) && expr.Deterministic(e) && !logical.HasSubquery(e) && !logical.Uses(e, func(other *logical.Column) bool { return other != c })
}

// mapped applies a function of a column to its candidates, and returns none if that fails.
func (g *guesser) mapped(from candidates, e logical.Expr, c *logical.Column) candidates {
	to := candidates{of: e.DataType()}
	evaluator, err := expr.Compile(e, []*logical.Column{c}, g.settings)
	if err != nil {
		return to
	}
	for some := range slices.Chunk(from.list, vector.BatchRows) {
		b := &vector.Batch{Cols: []*vector.Vector{vector.New(c.Type)}, Len: len(some)}
		for _, each := range some {
			b.Cols[0].AppendValue(each.value)
		}
		results, err := evaluator.Eval(b)
		if err != nil {
			return candidates{}
		}
		results = results.Clone()
		for row, each := range some {
			to.list = append(to.list, candidate{results.Value(row), each.weight})
		}
	}
	return to
}

// inTable goes by a table's partitions, or takes every date or integer in a column's range.
func (g *guesser) inTable(table catalog.Snapshot, position int) (list []candidate) {
	if unreachable, ok := table.(*catalog.Unreachable); ok {
		if values, shares := unreachable.PartitionValues(position); values != nil {
			for row, share := range shares {
				list = append(list, candidate{values.Value(row), share})
			}
			return list
		}
	}
	s, err := table.Statistics(g.ctx, position)
	t := table.Schema()[position].Type
	if err != nil || s.Min.Null || s.Max.Null || !t.IsIntegral() && t.Kind != types.KindDate {
		return nil
	}
	if span := float64(s.Max.Int) - float64(s.Min.Int) + 1; span <= mostParts && float64(s.Distinct) >= span/2 {
		for i := range int64(span) {
			list = append(list, candidate{types.IntValue(s.Min.Int + i), 1})
		}
	}
	return list
}
