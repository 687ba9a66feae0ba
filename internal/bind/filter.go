package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) filter(filter *syntax.Filter, in enclosing) (*relation, error) {
	r, err := b.open(filter.Input, in)
	if err != nil {
		return nil, err
	}
	// Windows and generators are computed after the groups are filtered, so they would lose rows that they should see.
	k := r.unfilteredGroups()
	if k == nil || k.windows != nil || k.generators != nil {
		return b.filtered(r, filter.Condition, in)
	}
	s := k.scope("WHERE")
	s.before = [][]slot{r.slots}
	k.havingAt = filter.Condition
	k.having, err = b.condition(filter.Condition, s)
	return r, err
}

func (b *binder) having(having *syntax.Having, in enclosing) (*relation, error) {
	r, err := b.open(having.Input, in)
	if err != nil {
		return nil, err
	}
	k := r.unfilteredGroups()
	if k == nil {
		return b.filtered(r, having.Condition, in)
	}
	k.havingAt = having.Condition
	k.having, err = b.havingCondition(having.Condition, k)
	return r, err
}

// unfilteredGroups returns the open aggregation to which a condition over r can add calls, or nil.
func (r *relation) unfilteredGroups() *selection {
	if k := r.selection; k != nil && k.groups != nil && k.having == nil {
		return k
	}
	return nil
}

func (b *binder) filtered(r *relation, written syntax.Expr, in enclosing) (*relation, error) {
	if err := b.close(r); err != nil {
		return nil, err
	}
	condition, err := b.condition(written, r.scopeWithDropped("WHERE", in))
	if err != nil {
		return nil, err
	}
	b.supply(r)
	return r.over(&logical.Filter{Input: r.node, Condition: condition}), nil
}

// havingCondition reads a name first as a column of the input, and only then as an alias.
func (b *binder) havingCondition(having syntax.Expr, k *selection) (logical.Expr, error) {
	for _, item := range k.items {
		if k.windows == nil {
			break
		} else if alias := k.aliasIn(item.value); alias != nil && alias != item.column {
			c := diag.LateralAliasWithWindowAndHaving.With(alias.Name)
			return nil, b.raise(item.at, c, "a select list with a window function and a HAVING cannot use its own alias %s", alias.Name)
		}
	}
	s := b.groupedScope("HAVING", k, k.input.slots, k.output())
	s.lendsAggregates = true
	value, err := b.wholeExpr(having, s)
	if err != nil {
		return nil, err
	}
	for _, column := range columnsUsed(value) {
		if k.reaches(column, k.isLate) {
			c := unresolvedColumn([]string{column.Name}, slotNames(k.input.slots))
			return nil, b.raise(having, c, "HAVING cannot use a window function or a generator")
		}
	}
	if value.DataType().Kind == types.KindBool {
		return value, nil
	}
	// Unlike WHERE, HAVING takes whatever can be cast to a boolean.
	value, err = expr.Cast(value, types.Bool, b.pos(having), b.settings)
	return value, b.locate(having, err)
}
