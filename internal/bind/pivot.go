package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/expr/collections"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// pivot is a PIVOT clause while it is bound.
type pivot struct {
	// keys are the columns that the clause does not name, and pivots those after FOR.
	keys, pivots []*logical.Column
	// measures are the aggregate expressions, over the columns of calls.
	measures []named
	calls    []logical.AggregateCall
	// tests say of each listed value whether a row has it.
	tests []named
}

func (b *binder) pivot(clause *syntax.Pivot, in enclosing) (*relation, error) {
	input, err := b.relation(clause.Input, in)
	if err != nil {
		return nil, err
	}
	p := &pivot{}
	if p.pivots, err = b.inputColumns(clause.Columns, input); err != nil {
		return nil, err
	}
	for i, column := range p.pivots {
		if column.Type.HasVariant() {
			return nil, b.raise(clause.Columns[i], diag.IncomparablePivotColumn.With(column.Name), "cannot pivot on %s, of type %s", column.Name, column.Type)
		}
	}
	k := &selection{in: in, input: input}
	if p.measures, err = mapAll(clause.Aggregates, func(item syntax.SelectItem) (named, error) { return b.measure(item, k) }); err != nil {
		return nil, err
	}
	if p.tests, err = mapAll(clause.Values, func(item syntax.SelectItem) (named, error) { return b.pivotTest(item, p.pivots) }); err != nil {
		return nil, err
	}
	used := logical.NewColumnSet(p.pivots)
	for _, call := range k.aggregates {
		used.Add(logical.ColumnsIn(append(slices.Clone(call.Args), call.Filter)...)...)
	}
	kept := slices.DeleteFunc(visible(input.slots), func(s slot) bool { return used[s.column] })
	var sorted extension
	for i, s := range kept {
		if err := b.checkGroupable(clause, s.column); err != nil {
			return nil, err
		}
		kept[i].column = sorted.add(s.name, collections.WithSortedMaps(s.column))
	}
	p.keys, p.calls = slotColumns(kept), k.aggregates
	if err := b.spendExpressions(clause, len(p.tests)*len(p.calls)); err != nil {
		return nil, err
	}
	b.supply(input)
	node := sorted.over(input.node)
	if !slices.ContainsFunc(p.measures, func(m named) bool { return !isNumberOrBool(m.value.DataType()) }) {
		if node, err = b.aggregateByValue(p, node); err != nil {
			return nil, err
		}
	}
	r := relationOf(p.plan(node))
	copy(r.slots, kept)
	return r, nil
}

func isNumberOrBool(t types.Type) bool { return t.IsNumeric() || t.Kind == types.KindBool }

func (b *binder) inputColumns(names []*syntax.Name, input *relation) ([]*logical.Column, error) {
	return mapAll(names, func(name *syntax.Name) (*logical.Column, error) {
		value, err := b.name(name, enclosing{}.within("PIVOT", input.slots))
		column, ok := value.(*logical.Column)
		if err == nil && !ok {
			err = b.errorf(name, "a field in PIVOT or UNPIVOT is not supported; give it an alias in a subquery")
		}
		return column, err
	})
}

func (b *binder) measure(item syntax.SelectItem, k *selection) (named, error) {
	value, err := b.expr(item.Expr, k.scope("PIVOT"))
	if err != nil {
		return named{}, err
	}
	if k.groupings != nil {
		return named{}, b.misplacedGrouping(k.groupings[0].call)
	}
	if k.reaches(value, func(column *logical.Column) bool { return !k.isAggregated(column) }) {
		return named{}, b.raise(item.Expr, diag.InvalidPivotAggregate.With(), "a column in PIVOT must be inside an aggregate function")
	}
	if item.Aliases != nil {
		return named{name: item.Aliases[0].Name, value: value}, nil
	}
	return named{name: b.columnName(item.Expr), value: value}, nil
}

// pivotTest returns the condition that picks the rows of one listed value, under the value's name.
func (b *binder) pivotTest(item syntax.SelectItem, pivots []*logical.Column) (test named, err error) {
	value, err := b.constant(item.Expr, "a value of PIVOT")
	if err != nil {
		return test, err
	}
	var column logical.Expr = pivots[0]
	if len(pivots) > 1 {
		fields, _ := mapAll(pivots, func(c *logical.Column) (logical.Expr, error) { return c, nil })
		if column, err = b.apply(item.Expr, "struct", fields...); err != nil {
			return test, err
		}
	}
	wanted, err := expr.Cast(value, column.DataType(), b.pos(item.Expr), b.settings)
	if err != nil {
		return test, b.locate(item.Expr, err)
	}
	if test.value, err = b.apply(item.Expr, "<=>", column, wanted); err != nil {
		return test, err
	}
	if item.Aliases != nil {
		test.name = item.Aliases[0].Name
		return test, nil
	}
	text, err := expr.Fold(b.coerce(item.Expr, value, types.String), b.settings)
	test.name = pick(text.Null, "null", text.Str)
	return test, b.locate(item.Expr, err)
}

// aggregateByValue computes the measures for each group and value first, and leaves p to pick among those rows.
// Spark does so for numbers, which is why a count over no rows is NULL.
func (b *binder) aggregateByValue(p *pivot, input logical.Node) (logical.Node, error) {
	node := &logical.Aggregate{Input: input, Keys: logical.PassThrough(unique(slices.Concat(p.keys, p.pivots))), Calls: p.calls}
	p.calls = nil
	only := aggregates.Of(builtin.Registry().Function(logical.Max))
	for i, measure := range p.measures {
		call, err := only.Resolve(aggregates.Written{Args: []logical.Expr{measure.value}}, b.fold)
		if err != nil {
			return nil, err
		}
		p.calls, p.measures[i].value = append(p.calls, call), call.Column
	}
	return node, nil
}

func (p *pivot) plan(input logical.Node) logical.Node {
	aggregate := &logical.Aggregate{Input: input, Keys: logical.PassThrough(unique(p.keys))}
	items := logical.PassThrough(p.keys)
	for _, test := range p.tests {
		filtered := map[*logical.Column]logical.Expr{}
		for _, call := range p.calls {
			fresh := call.Column.Fresh()
			filtered[call.Column] = fresh
			call.Column, call.Filter = fresh, logical.AllOf(call.Filter, test.value)
			aggregate.Calls = append(aggregate.Calls, call)
		}
		for _, measure := range p.measures {
			name := pick(len(p.measures) == 1, test.name, test.name+"_"+measure.name)
			items = append(items, logical.Item{Column: logical.NewColumn(name, measure.value.DataType()), Expr: logical.Substitute(measure.value, filtered)})
		}
	}
	return &logical.Project{Input: aggregate, Items: items}
}

func (b *binder) unpivot(clause *syntax.Unpivot, in enclosing) (*relation, error) {
	input, err := b.relation(clause.Input, in)
	if err != nil {
		return nil, err
	}
	groups, err := mapAll(clause.Groups, func(group syntax.UnpivotGroup) ([]*logical.Column, error) {
		if len(group.Columns) != len(clause.Values) {
			return nil, b.raise(group.Columns[0], diag.UnpivotValueSizeMismatch.With(len(clause.Values)), "UNPIVOT makes %d values, but this lists %d", len(clause.Values), len(group.Columns))
		}
		return b.inputColumns(group.Columns, input)
	})
	if err != nil {
		return nil, err
	}
	values, err := b.unpivotValues(clause, groups)
	if err != nil {
		return nil, err
	}
	used := logical.NewColumnSet(groups...)
	kept := slices.DeleteFunc(visible(input.slots), func(s slot) bool { return used[s.column] })
	b.supply(input)
	expand := &logical.Expand{Of: "unpivoted rows", Input: input.node}
	var carried, present []logical.Expr
	for i, s := range kept {
		kept[i].column = s.column.Fresh()
		carried = append(carried, s.column)
	}
	slots := slices.Concat(kept, slotsOf("", append([]*logical.Column{logical.NewColumn(clause.Label.Name, types.String)}, values...)))
	expand.Columns = slotColumns(slots)
	for i, group := range clause.Groups {
		names, _ := mapAll(group.Columns, func(name *syntax.Name) (string, error) { return name.Last(), nil })
		row := append(slices.Clone(carried), expr.StringLiteral(cmp.Or(group.Label, strings.Join(names, "_"))))
		for j, column := range groups[i] {
			row = append(row, b.coerce(clause, column, values[j].Type))
		}
		expand.Projections = append(expand.Projections, row)
	}
	if clause.IncludeNulls {
		return &relation{node: expand, slots: slots}, nil
	}
	for _, value := range values {
		present = append(present, logical.Test(logical.IsNotNull, value))
	}
	return &relation{node: &logical.Filter{Input: expand, Condition: logical.AnyOf(present...)}, slots: slots}, nil
}

// unpivotValues returns the columns that take the groups' values.
func (b *binder) unpivotValues(clause *syntax.Unpivot, groups [][]*logical.Column) (values []*logical.Column, err error) {
	for i, name := range clause.Values {
		common := groups[0][i].Type
		for j, group := range groups {
			wider, ok := b.widen(common, group[i].Type)
			if !ok {
				c := diag.UnpivotValueDataTypeMismatch.With([]types.Type{common, group[i].Type})
				return nil, b.raise(clause.Groups[j].Columns[i], c, "this column is %s, but those before it are %s", group[i].Type, common)
			}
			common = wider
		}
		values = append(values, logical.NewColumn(name.Name, common))
	}
	return values, nil
}
