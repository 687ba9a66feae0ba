package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// maxConstraints bounds inference, which grows with the square of a chain of equalities. Knowing less is always safe.
const maxConstraints = 150

// constraintsOf returns predicates that hold for every row of n. The set is read-only.
func (o *optimizer) constraintsOf(n logical.Node) *predicateSet {
	set := o.constraints[n]
	if set == nil {
		set = o.newSet()
		if stated := o.statedConstraints(n); len(stated) > 0 && !o.stopped() {
			set.add(keeping(o.closure(stated), func(e logical.Expr) bool { return o.constrains(e, n) })...)
		}
		o.constraints[n] = set
	}
	return set
}

func (o *optimizer) constrains(e logical.Expr, n logical.Node) bool {
	return logical.UsesColumns(e) && logical.Evaluable(e, n) && o.deterministic(e)
}

// statedConstraints lists what n and its inputs say outright. It may use columns that n does not yield.
func (o *optimizer) statedConstraints(n logical.Node) []logical.Expr {
	switch n := n.(type) {
	case *logical.Filter:
		stated := keeping(logical.Conjuncts(n.Condition), func(e logical.Expr) bool { return !hasCorrelation(e) })
		return slices.Concat(o.constraintsOf(n.Input).list, stated)
	case *logical.Project:
		return o.aliasConstraints(n.Input, n.Items)
	case *logical.Aggregate:
		return o.aliasConstraints(n.Input, n.Keys)
	case *logical.Join:
		var stated []logical.Expr
		if !derive.PadsWithNulls(n.Type, joinselect.Left) {
			stated = append(stated, o.constraintsOf(n.Left).list...)
		}
		if n.YieldsRight() && !derive.PadsWithNulls(n.Type, joinselect.Right) {
			stated = append(stated, o.constraintsOf(n.Right).list...)
		}
		if innerLike(n.Type) || n.Type == joinselect.LeftSemi {
			stated = append(stated, logical.Conjuncts(n.Condition)...)
		}
		return stated
	case *logical.Union:
		return o.unionConstraints(n)
	case *logical.Sample, *logical.Sort, *logical.Repartition, *logical.Limit, *logical.Window, *logical.Generate, *logical.Hinted:
		return o.constraintsOf(logical.Inputs(n)[0]).list
	}
	return nil
}

// aliasConstraints restates the input's constraints for the columns that items give to its expressions.
func (o *optimizer) aliasConstraints(input logical.Node, items []logical.Item) []logical.Expr {
	stated := slices.Clone(o.constraintsOf(input).list)
	for _, item := range items {
		if _, constant := item.Expr.(*logical.Literal); constant || passesThrough(item) || !o.deterministic(item.Expr) {
			continue
		}
		for _, constraint := range stated {
			if restated := replace(constraint, item.Expr, item.Column); restated != constraint && len(stated) < maxConstraints {
				stated = append(stated, restated)
			}
		}
	}
	return stated
}

func replace(e, old, replacement logical.Expr) logical.Expr {
	same := func(part logical.Expr) bool { return logical.SameExpr(part, old) }
	if !logical.ContainsExpr(e, same) {
		return e
	}
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if same(part) {
			return replacement
		}
		return part
	})
}

// unionConstraints keeps what all inputs have in common, and for a column that each constrains, the OR of those.
func (o *optimizer) unionConstraints(union *logical.Union) []logical.Expr {
	var common *predicateSet
	for _, input := range union.Inputs {
		own, output := o.newSet(), input.Output()
		for _, constraint := range o.constraintsOf(input).list {
			own.add(inlineByPosition(constraint, output, union.Columns))
		}
		if common == nil {
			common = own
			continue
		}
		shared, onlyBefore := partition(common.list, own.has)
		_, onlyOwn := partition(own.list, common.has)
		for _, column := range union.Columns {
			if a, b := about(column, onlyBefore), about(column, onlyOwn); a != nil && b != nil {
				shared = append(shared, logical.AnyOf(a, b))
			}
		}
		common = o.newSet(shared)
	}
	return common.list
}

// about returns the AND of the constraints that use the column and no other, or nil.
func about(column *logical.Column, constraints []logical.Expr) logical.Expr {
	return logical.AllOf(keeping(constraints, func(e logical.Expr) bool {
		return !logical.Uses(e, func(used *logical.Column) bool { return used != column })
	})...)
}

// closure adds one round of what follows from the constraints: each with a column swapped for its equal,
// and that the columns which they compare are not NULL.
func (o *optimizer) closure(stated []logical.Expr) []logical.Expr {
	set := o.newSet(stated)
	candidates := keeping(set.list, func(e logical.Expr) bool { return !isNotNullCheck(e) })
	for _, candidate := range candidates {
		for _, column := range notNullWhenTrue(candidate) {
			set.add(o.notNull(column))
		}
		if equality, ok := logical.AsCall(candidate, logical.Equal); ok {
			o.addSwapped(set, candidates, equality, equality.Args[0], equality.Args[1])
			o.addSwapped(set, candidates, equality, equality.Args[1], equality.Args[0])
		}
	}
	return set.list
}

// addSwapped restates each constraint on from for to, which is a column or a cast of one.
func (o *optimizer) addSwapped(set *predicateSet, constraints []logical.Expr, equality *logical.Call, from, to logical.Expr) {
	source := to
	if cast, ok := logical.AsCall(to, logical.Cast); ok && o.features.InferThroughCasts {
		source = cast.Args[0]
	}
	column, fromColumn := from.(*logical.Column)
	if _, toColumn := source.(*logical.Column); !fromColumn || !toColumn {
		return
	}
	// Equal structs may differ in the names of their fields.
	interchangeable := equalMeansSame(column.Type) && column.Type.Equal(to.DataType())
	for _, constraint := range constraints {
		if len(set.list) >= maxConstraints {
			return
		}
		if constraint == logical.Expr(equality) || !interchangeable && !onlyCompares(constraint) {
			continue
		}
		if swapped := replace(constraint, column, to); swapped != constraint {
			set.add(swapped)
		}
	}
}

// equalMeansSame reports whether no function can tell two equal values of t apart, as one can 0.0 and -0.0, or two spellings under a collation.
func equalMeansSame(t types.Type) bool {
	return !t.IsFloating() && t.Collation.IsBinary() && all(t.Fields, func(field types.Field) bool { return equalMeansSame(field.Type) })
}

// onlyCompares reports whether e does nothing with its columns but compare them.
func onlyCompares(e logical.Expr) bool {
	return !logical.ContainsExpr(e, func(part logical.Expr) bool {
		call, ok := part.(*logical.Call)
		return ok && !isComparison(call.Op) && !slices.Contains([]logical.Op{logical.And, logical.Or, logical.Not, logical.In, logical.IsNull}, call.Op)
	})
}

// notNull returns the same check for a column each time, which keeps it cheap to look up.
func (o *optimizer) notNull(column *logical.Column) logical.Expr {
	if o.nullChecks[column] == nil {
		o.nullChecks[column] = logical.Test(logical.IsNotNull, column)
	}
	return o.nullChecks[column]
}

// checkedColumn returns c if e is c IS NOT NULL, and otherwise nil.
func checkedColumn(e logical.Expr) *logical.Column {
	var column *logical.Column
	if call, ok := logical.AsCall(e, logical.IsNotNull); ok {
		column, _ = call.Args[0].(*logical.Column)
	}
	return column
}

func isNotNullCheck(e logical.Expr) bool { return checkedColumn(e) != nil }

// notNullWhenTrue lists columns that cannot be NULL when the predicate holds.
func notNullWhenTrue(predicate logical.Expr) []*logical.Column {
	if call, ok := logical.AsCall(predicate, logical.IsNotNull); ok {
		predicate = call.Args[0]
	}
	return appendNullSources(nil, predicate)
}

// appendNullSources appends the columns that make e NULL when they are.
func appendNullSources(columns []*logical.Column, e logical.Expr) []*logical.Column {
	switch e := e.(type) {
	case *logical.Column:
		return append(columns, e)
	case *logical.Call:
		// Spark does not know this of concat.
		if e.Op != logical.In && e.Op != logical.Concat && e.NullIntolerant() {
			for _, arg := range e.Args {
				columns = appendNullSources(columns, arg)
			}
		}
	}
	return columns
}
