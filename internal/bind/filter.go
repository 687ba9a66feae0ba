package bind

import (
	"slices"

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

// havingCondition reads a name first as a grouped column, and only then as an alias.
func (b *binder) havingCondition(having syntax.Expr, k *selection) (logical.Expr, error) {
	inKeys, areKeys := logical.ColumnSet{}, logical.ColumnSet{}
	for _, key := range k.groups.keys {
		inKeys.Add(columnsUsed(key.Expr)...)
		if column, ok := key.Expr.(*logical.Column); ok {
			areKeys.Add(column)
		}
	}
	// With GROUP BY a + 1, the a of HAVING is the column only where that is valid.
	condition, err := b.havingOver(having, inKeys, k)
	if err == nil && len(inKeys) > len(areKeys) {
		trial := b.newRegrouper(k)
		if trial.rewrite(condition, having); trial.err != nil {
			condition, err = b.havingOver(having, areKeys, k)
		}
	}
	if err == nil && k.reaches(condition, k.isLate) {
		return nil, b.errorf(having, "HAVING cannot use a window function or a generator")
	}
	return condition, err
}

func (b *binder) havingOver(having syntax.Expr, grouped logical.ColumnSet, k *selection) (logical.Expr, error) {
	first := slices.DeleteFunc(slices.Clone(k.input.slots), func(s slot) bool { return !grouped[s.column] })
	s := k.scope("HAVING")
	s.before, s.lendsAggregates = [][]slot{first, k.output()}, true
	// Unlike WHERE, HAVING takes whatever can be cast to a boolean.
	value, err := b.expr(having, s)
	if err != nil || value.DataType().Kind == types.KindBool {
		return value, err
	}
	value, err = expr.Cast(value, types.Bool, b.pos(having), b.settings)
	return value, b.locate(having, err)
}
