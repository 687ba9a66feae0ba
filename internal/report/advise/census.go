package advise

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/shufflesize"
)

// census is a plan that groups both sides of a join together by its keys. One row for each key tells
// all that advice needs, the size of the join's output included, and no pair of rows is ever made.
type census struct {
	join *physical.Join
	plan logical.Node
	// The plan's first columns are the keys. The other fields are positions of columns, or absent.
	sides [2]censusSide
	// poison counts the rows of a NOT IN's subquery that are NULL throughout.
	poison int
}

type censusSide struct {
	rows, varyingBytes int
	fixedRowBytes      int64
	// least and greatest hold, for each key that is a risky cast, the extremes of the values that were cast.
	least, greatest []int
}

const absent = -1

type censusBuilder struct {
	settings *conf.Settings
	items    [2][]logical.Item
	union    logical.Union
	grouped  logical.Aggregate
	err      error
}

func newCensus(join *physical.Join, settings *conf.Settings) (*census, error) {
	c, b := &census{join: join, poison: absent}, &censusBuilder{settings: settings}
	for _, key := range join.Keys {
		column := b.column(key.Left, key.Right)
		b.grouped.Keys = append(b.grouped.Keys, logical.Item{Column: column, Expr: column})
	}
	for i, side := range bothSides {
		input, s := onSide(side, join.LogicalJoin().Left, join.LogicalJoin().Right), &c.sides[i]
		fixed, varying := shufflesize.RowBytes(input.Output())
		s.fixedRowBytes, s.rows, s.varyingBytes = fixed, b.total(logical.Sum, i, logical.Int(types.Int64, 1)), b.total(logical.Sum, i, varying)
		for _, key := range join.Keys {
			e := onSide(side, key.Left, key.Right)
			var original logical.Expr
			if mayMerge(e) {
				original = uncast(e)
			}
			s.least, s.greatest = append(s.least, b.total(logical.Min, i, original)), append(s.greatest, b.total(logical.Max, i, original))
		}
	}
	if allNull := poisonTest(join); allNull != nil {
		c.poison = b.total(logical.Sum, 1, b.call("case", allNull, logical.Int(types.Int64, 1), logical.Int(types.Int64, 0)))
	}
	for i, input := range logical.Inputs(join.Logical()) {
		b.union.Inputs = append(b.union.Inputs, &logical.Project{Input: input, Items: b.items[i]})
	}
	b.grouped.Input, c.plan = &b.union, &b.grouped
	return c, b.err
}

// column adds a column to the union of the two sides.
func (b *censusBuilder) column(left, right logical.Expr) *logical.Column {
	column := logical.NewColumn("census", left.DataType())
	for i, e := range []logical.Expr{left, right} {
		b.items[i] = append(b.items[i], logical.Item{Column: column.Fresh(), Expr: e})
	}
	b.union.Columns = append(b.union.Columns, column)
	return column
}

// total aggregates an expression of one side, if it is not nil, and returns the result's position.
func (b *censusBuilder) total(op logical.Op, side int, e logical.Expr) int {
	if e == nil {
		return absent
	}
	values := [2]logical.Expr{logical.Null(e.DataType()), logical.Null(e.DataType())}
	if op == logical.Sum {
		values[1-side] = logical.Int(types.Int64, 0)
	}
	values[side] = e
	column := b.column(values[0], values[1])
	b.grouped.Calls = append(b.grouped.Calls, logical.AggregateCall{Function: builtin.Registry().Function(op), Column: column.Fresh(), Args: []logical.Expr{column}})
	return len(b.grouped.Keys) + len(b.grouped.Calls) - 1
}

func (b *censusBuilder) call(name string, args ...logical.Expr) logical.Expr {
	e, err := builtin.Registry().Resolve(name, args, 0, b.settings)
	if err != nil {
		b.err = errors.Join(b.err, err)
		return logical.Null(types.Null)
	}
	return e
}
