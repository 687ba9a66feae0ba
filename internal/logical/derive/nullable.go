// Package derive works out what is certain about a plan's rows without reading any:
// which values can be NULL, how many rows there can be, and which columns are unique.
package derive

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Nullable reports whether e can be NULL for a row of the inputs. As in Spark, every column
// of a table can be, and filters are not taken into account.
func Nullable(e logical.Expr, s *conf.Settings, inputs ...logical.Node) bool {
	return NewNullability(s).Of(e, inputs...)
}

// Nullability is Nullable with a memory, without which a chain of projections that each use a column twice
// would double the work at every step.
type Nullability struct {
	settings *conf.Settings
	known    map[yieldedColumn]bool
}

type yieldedColumn struct {
	node   logical.Node
	column *logical.Column
}

// NewNullability returns one that knows nothing yet.
func NewNullability(s *conf.Settings) Nullability { return Nullability{s, map[yieldedColumn]bool{}} }

// Of is Nullable.
func (u Nullability) Of(e logical.Expr, inputs ...logical.Node) bool {
	return logical.Nullable(e, func(leaf logical.Expr) bool {
		if subquery, ok := leaf.(*logical.Subquery); ok {
			return subquery.Kind != logical.ExistsSubquery
		}
		if column, ok := leaf.(*logical.Column); ok {
			for _, input := range inputs {
				if logical.Yields(input, column) {
					return u.column(input, column)
				}
			}
		}
		return true
	}, u.settings)
}

// column takes a column that n yields.
func (u Nullability) column(n logical.Node, column *logical.Column) bool {
	nullable, known := u.known[yieldedColumn{n, column}]
	if !known {
		nullable = u.derive(n, column)
		u.known[yieldedColumn{n, column}] = nullable
	}
	return nullable
}

func (u Nullability) derive(n logical.Node, column *logical.Column) bool {
	switch n := n.(type) {
	case *logical.Scan:
		return true
	case *logical.Range:
		return false
	case *logical.Values:
		i := slices.Index(n.Columns, column)
		return len(n.Rows) == 0 || slices.ContainsFunc(n.Rows, func(row []types.Value) bool { return row[i].Null })
	case *logical.Project:
		return u.Of(logical.ItemFor(n.Items, column), n.Input)
	case *logical.Aggregate:
		if key := logical.ItemFor(n.Keys, column); key != nil {
			return u.Of(key, n.Input)
		}
		return !slices.ContainsFunc(n.Calls, func(call logical.AggregateCall) bool { return counts(call, column) })
	case *logical.Window:
		if slices.ContainsFunc(n.Calls, func(call logical.WindowCall) bool { return counts(call.AggregateCall, column) }) {
			return false
		}
	case *logical.Expand:
		i := slices.Index(n.Columns, column)
		return slices.ContainsFunc(n.Projections, func(row []logical.Expr) bool { return u.Of(row[i], n.Input) })
	case *logical.Union:
		i := slices.Index(n.Columns, column)
		return slices.ContainsFunc(n.Inputs, func(input logical.Node) bool { return u.column(input, input.Output()[i]) })
	case *logical.Join:
		return u.joined(n, column)
	}
	return u.Of(column, logical.Inputs(n)...)
}

// counts reports whether the call gives the column, and is a count or a rank.
func counts(call logical.AggregateCall, column *logical.Column) bool {
	return call.Column == column && slices.Contains([]string{"count", "row_number", "rank", "dense_rank"}, call.Name)
}

func (u Nullability) joined(j *logical.Join, column *logical.Column) bool {
	switch {
	case column == j.Exists:
		return false
	case j.YieldsRight() && logical.Yields(j.Right, column):
		return PadsWithNulls(j.Type, joinselect.Right) || u.column(j.Right, column)
	}
	return PadsWithNulls(j.Type, joinselect.Left) || u.column(j.Left, column)
}

// PadsWithNulls reports whether a join of type t fills the side's columns with NULL for rows without a match.
func PadsWithNulls(t joinselect.JoinType, side joinselect.Side) bool {
	if side == joinselect.Left {
		return t == joinselect.RightOuter || t == joinselect.FullOuter
	}
	return t == joinselect.LeftOuter || t == joinselect.LeftSingle || t == joinselect.FullOuter
}
