package bind

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// regrouper rewrites expressions over an aggregation's input as expressions over its output.
// It keeps the first error.
type regrouper struct {
	*binder
	groups       *groups
	selection    *selection
	input        logical.ColumnSet
	inSelectList bool
	// afterSelectList is set in ORDER BY and HAVING.
	afterSelectList bool
	err             error
}

func (b *binder) newRegrouper(k *selection) *regrouper {
	return &regrouper{binder: b, groups: k.groups, selection: k, input: logical.NewColumnSet(slotColumns(slices.Concat(k.input.slots, k.in.timeWindow.slots())))}
}

func (r *regrouper) rewrite(e logical.Expr, at placed) logical.Expr {
	if _, constant := e.(*logical.Literal); e == nil || constant {
		return e
	}
	if i := r.groups.keyOf(e); i >= 0 {
		return r.groups.keys[i].Column
	}
	if aggregated := r.asAggregate(e); aggregated != nil {
		return aggregated
	}
	switch part := e.(type) {
	case *logical.Column:
		if i := slices.IndexFunc(r.selection.groupings, func(c groupingCall) bool { return c.column == part }); i >= 0 {
			value, err := r.groupingValue(r.selection.groupings[i], r.groups)
			r.err = cmp.Or(r.err, err)
			return cmp.Or(value, e)
		}
		return r.column(part, at)
	case *logical.Subquery:
		if r.inSelectList && part.Kind == logical.ScalarSubquery && r.err == nil && part.Parameters == nil && isCorrelated(part.Plan) {
			r.err = r.raise(at, diag.UngroupedScalarSubquery.With("scalarsubquery()"), "this correlated subquery is neither in GROUP BY nor inside an aggregate function")
		}
		e = mapCorrelation(part, func(column *logical.Column) *logical.Column { return r.column(column, at) })
	}
	return logical.MapOperands(e, func(operand logical.Expr) logical.Expr { return r.rewrite(operand, at) })
}

func (r *regrouper) column(column *logical.Column, at placed) *logical.Column {
	if i := r.groups.keyOf(column); i >= 0 {
		return r.groups.keys[i].Column
	}
	if r.isInput(column) && r.err == nil {
		r.err = r.raise(at, r.ungrouped(column.Name), "%s is neither in GROUP BY nor inside an aggregate function", column.Name)
	}
	return column
}

func (r *regrouper) isInput(column *logical.Column) bool {
	return r.input[column] || r.files.columns[column]
}

// ungrouped is what Spark calls the use of a column that is not a key. After the select list it cannot see one at all.
func (r *regrouper) ungrouped(name string) diag.Condition {
	switch {
	case r.afterSelectList:
		return unresolvedColumn([]string{name}, diag.Nearest(name, slotNames(r.selection.output())))
	case r.groups.inferred && r.groups.keys == nil:
		return diag.UnresolvedAllInGroupBy.With()
	case r.groups.keys == nil && r.groups.sets == nil:
		return diag.MissingGroupBy.With()
	}
	return diag.MissingAggregation.With(name, "any_value("+name+")")
}

// regroup moves everything that follows an aggregation above it.
func (b *binder) regroup(k *selection) error {
	r := b.newRegrouper(k)
	for _, item := range k.items {
		r.item(item)
	}
	for _, w := range k.windows {
		w.mapExprs(func(e logical.Expr) logical.Expr { return r.rewrite(e, w.at) })
	}
	for _, generator := range k.generators {
		generator.node.Collection = r.rewrite(generator.node.Collection, generator.at)
	}
	r.afterSelectList = true
	k.arranged.mapKeys(r.rewrite)
	k.having = r.rewrite(k.having, k.havingAt)
	return r.err
}

func (r *regrouper) item(item *item) {
	if key, ok := r.groups.byAlias[item]; ok {
		item.value = r.groups.keys[key].Column
		return
	}
	repeats := item.value == item.column
	r.inSelectList = true
	item.value = r.rewrite(item.value, item.at)
	r.inSelectList = false
	if i := r.groups.keyOf(item.value); i >= 0 { // a constant that is a key is NULL in the sets without it
		item.value = r.groups.keys[i].Column
	}
	if !repeats {
		return
	}
	if column, ok := item.value.(*logical.Column); ok {
		item.column = column
	} else {
		item.column = item.column.Fresh()
	}
}

// groupingCall is grouping(key) or grouping_id(keys), and the column that stands for it until the keys are known.
type groupingCall struct {
	call   *syntax.Call
	args   []logical.Expr
	column *logical.Column
}

func (b *binder) grouping(call *syntax.Call, s *scope) (logical.Expr, error) {
	if s.selection == nil {
		return nil, b.misplacedGrouping(call)
	}
	result := types.Int64
	if call.Name == "grouping" {
		if result = types.Int8; len(call.Args) != 1 {
			return nil, b.raise(call, diag.WrongNumArgs.With(call.Name, 1, len(call.Args)), "grouping takes 1 argument, not %d", len(call.Args))
		}
	}
	arguments := s.within(call.Name, s.input)
	arguments.after = s.before
	args, err := b.exprs(call.Args, arguments)
	if err != nil {
		return nil, err
	}
	for i, arg := range args {
		// Spark knows an alias as a key only in ORDER BY, and only if GROUP BY has named it.
		if alias, ok := arg.(*logical.Column); ok && s.grouped != nil && s.grouped.first != nil {
			if _, named := s.selection.groups.byAlias[s.selection.pending[alias]]; named {
				args[i] = s.selection.expanded(arg)
			}
		}
	}
	column := logical.NewColumn(call.Name, result)
	s.selection.groupings = append(s.selection.groupings, groupingCall{call, args, column})
	return column, nil
}

func (g *groups) keyNames() []string {
	names := make([]string, len(g.keys))
	for i, key := range g.keys {
		names[i] = key.Column.Name
	}
	return names
}

func (b *binder) misplacedGrouping(call *syntax.Call) error {
	return b.raise(call, diag.UnsupportedGroupingExpression.With(), "%s can only follow GROUPING SETS, ROLLUP or CUBE", call.Name)
}

func (b *binder) groupingValue(c groupingCall, g *groups) (logical.Expr, error) {
	if g.sets == nil {
		return nil, b.misplacedGrouping(c.call)
	}
	if c.call.Name == "grouping_id" {
		if len(c.args) > 0 && !slices.EqualFunc(c.args, g.keys, func(arg logical.Expr, key logical.Item) bool { return g.sameValue(arg, key.Expr) }) {
			return nil, b.raise(c.call, diag.GroupingIDColumnMismatch.With(b.columnName(c.call), g.keyNames()), "grouping_id takes all the grouping keys in order, or none")
		}
		return g.id, nil
	}
	i := g.keyOf(c.args[0])
	if i < 0 {
		return nil, b.raise(c.call, diag.GroupingColumnMismatch.With(b.columnName(c.call), g.keyNames()), "the argument of grouping is not a grouping key")
	}
	shifted, err := b.apply(c.call, ">>", g.id, logical.Int(types.Int32, int64(len(g.keys)-1-i)))
	if err != nil {
		return nil, err
	}
	bit, err := b.apply(c.call, "&", shifted, logical.Int(types.Int64, 1))
	if err != nil {
		return nil, err
	}
	return expr.Coerce(bit, types.Int8, b.pos(c.call)), nil
}
