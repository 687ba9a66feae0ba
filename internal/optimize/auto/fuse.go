package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// fuser makes one plan of two that read the same tables in the same way.
// The result has all the columns of the first plan, and names gives those of the second.
type fuser struct {
	names map[*logical.Column]logical.Expr
	// exact refuses plans whose filters differ.
	exact bool
}

// fused has the rows of two plans. Those of each are the ones that meet its condition, which is nil for all.
type fused struct {
	plan          logical.Node
	first, second logical.Expr
}

func (f fused) differs() bool { return f.first != nil || f.second != nil }

func (u fuser) rename(e logical.Expr) logical.Expr { return logical.Substitute(e, u.names) }

func (u fuser) renamed(n logical.Node) logical.Node { return logical.MapExprs(n, u.rename) }

func (u fuser) fuse(a, b logical.Node) (fused, bool) {
	if !allDeterministic(a) || !allDeterministic(b) {
		return fused{}, false
	}
	x, xProjects := a.(*logical.Project)
	y, yProjects := b.(*logical.Project)
	_, xFilters := a.(*logical.Filter)
	_, yFilters := b.(*logical.Filter)
	switch {
	case xProjects && !yProjects:
		return u.projections(x, &logical.Project{Input: b, Items: logical.PassThrough(b.Output())})
	case yProjects && !xProjects:
		return u.projections(&logical.Project{Input: a, Items: logical.PassThrough(a.Output())}, y)
	case xProjects:
		return u.projections(x, y)
	case xFilters || yFilters:
		return u.filters(a, b)
	}
	switch a := a.(type) {
	case *logical.Scan:
		return whenAlike(a, b, u.scans)
	case *logical.Join:
		return whenAlike(a, b, u.joins)
	case *logical.Aggregate:
		return whenAlike(a, b, u.aggregates)
	case *logical.Window:
		return whenAlike(a, b, u.windows)
	case *logical.Union:
		return whenAlike(a, b, u.unions)
	}
	return fused{}, false
}

func whenAlike[N logical.Node](a N, b logical.Node, fuse func(a, b N) (fused, bool)) (fused, bool) {
	if other, ok := b.(N); ok {
		return fuse(a, other)
	}
	return fused{}, false
}

func (u fuser) scans(a, b *logical.Scan) (fused, bool) {
	if !a.SameTable(b) {
		return fused{}, false
	}
	for i, column := range b.Columns {
		u.names[column] = a.Columns[i]
	}
	return fused{plan: a.Unskipped()}, true
}

// inputs fuses the inputs of two nodes. It refuses if either node could fail on rows that belong only to the other.
func (u fuser) inputs(a, b logical.Node, position int) (fused, bool) {
	f, ok := u.fuse(logical.Inputs(a)[position], logical.Inputs(b)[position])
	risky := f.first != nil && slices.ContainsFunc(logical.Exprs(a), mayRaise) || f.second != nil && slices.ContainsFunc(logical.Exprs(b), mayRaise)
	return f, ok && !risky
}

func (u fuser) projections(a, b *logical.Project) (fused, bool) {
	f, ok := u.inputs(a, b, 0)
	if !ok {
		return f, false
	}
	items := slices.Clone(a.Items)
	for _, item := range u.renamed(b).(*logical.Project).Items {
		u.names[item.Column] = include(&items, item.Expr, item.Column)
	}
	carried := map[*logical.Column]logical.Expr{}
	for _, column := range logical.ColumnsIn(f.first, f.second) {
		carried[column] = include(&items, column, column)
	}
	return fused{&logical.Project{Input: f.plan, Items: items}, logical.Substitute(f.first, carried), logical.Substitute(f.second, carried)}, true
}

// include returns the column of the item that computes e. If there is none it adds one, named like another column.
func include(items *[]logical.Item, e logical.Expr, like *logical.Column) *logical.Column {
	if i := slices.IndexFunc(*items, func(item logical.Item) bool { return logical.SameExpr(item.Expr, e) }); i >= 0 {
		return (*items)[i].Column
	}
	column, passes := e.(*logical.Column)
	if !passes {
		column = like.Fresh()
	}
	*items = append(*items, logical.Item{Column: column, Expr: e})
	return column
}

func (u fuser) filters(a, b logical.Node) (fused, bool) {
	x, y := asFilter(a), asFilter(b)
	f, ok := u.inputs(x, y, 0)
	if !ok {
		return f, false
	}
	common, first, second := compareConditions(x.Condition, u.rename(y.Condition))
	if first == nil && second == nil {
		f.plan = filter(f.plan, common)
		return f, true
	}
	f.first, f.second = logical.AllOf(f.first, first), logical.AllOf(f.second, second)
	if first != nil && second != nil {
		common = logical.AllOf(common, logical.AnyOf(f.first, f.second))
	}
	f.plan = filter(f.plan, common)
	return f, !u.exact
}

func asFilter(n logical.Node) *logical.Filter {
	if f, ok := n.(*logical.Filter); ok {
		return f
	}
	return &logical.Filter{Input: n}
}

// compareConditions returns the terms that two conditions have in common, and the others of each.
func compareConditions(a, b logical.Expr) (common, onlyA, onlyB logical.Expr) {
	others := logical.Conjuncts(b)
	for _, term := range logical.Conjuncts(a) {
		if i := slices.IndexFunc(others, func(other logical.Expr) bool { return sameTerm(term, other) }); i >= 0 {
			common, others = logical.AllOf(common, term), slices.Delete(others, i, i+1)
		} else {
			onlyA = logical.AllOf(onlyA, term)
		}
	}
	return common, onlyA, logical.AllOf(others...)
}

func sameTerm(a, b logical.Expr) bool {
	if call, ok := equality(a); ok && logical.SameExpr(logical.Test(call.Op, call.Args[1], call.Args[0]), b) {
		return true
	}
	return logical.SameExpr(a, b)
}

func (u fuser) joins(a, b *logical.Join) (fused, bool) {
	if a.Type != b.Type || !startsRegion(a) || !startsRegion(b) {
		return fused{}, false
	}
	left, leftOK := u.inputs(a, b, 0)
	if !leftOK {
		return left, false
	}
	right, rightOK := u.inputs(a, b, 1)
	if !rightOK {
		return right, false
	}
	_, first, second := compareConditions(a.Condition, u.rename(b.Condition))
	inner := a.Type == joinselect.Inner || a.Type == joinselect.Cross
	// More rows on the optional side would change which rows of the other have a match.
	optional := right
	if a.Type == joinselect.RightOuter {
		optional = left
	}
	if first != nil || second != nil || !inner && optional.differs() {
		return fused{}, false
	}
	if a.Exists != nil {
		u.names[b.Exists] = a.Exists
	}
	join := logical.Edited(a, func(j *logical.Join) { j.Left, j.Right = left.plan, right.plan })
	return fused{join, logical.AllOf(left.first, right.first), logical.AllOf(left.second, right.second)}, true
}

func (u fuser) aggregates(a, b *logical.Aggregate) (fused, bool) {
	f, ok := u.inputs(a, b, 0)
	if !ok {
		return f, false
	}
	b = u.renamed(b).(*logical.Aggregate)
	both := &logical.Aggregate{Input: f.plan, Keys: slices.Clone(a.Keys)}
	var used []*logical.Column
	for _, key := range b.Keys {
		column := include(&both.Keys, key.Expr, key.Column)
		u.names[key.Column], used = column, append(used, column)
	}
	if len(both.Keys) > len(a.Keys) || len(logical.NewColumnSet(used)) < len(a.Keys) {
		return f, false
	}
	first, firstMask := splitAtKeys(f.first, a.Keys)
	second, secondMask := splitAtKeys(f.second, a.Keys)
	for _, call := range a.Calls {
		call.Filter = logical.AllOf(firstMask, call.Filter)
		both.Calls = append(both.Calls, call)
	}
	for _, call := range b.Calls {
		call.Filter = logical.AllOf(secondMask, call.Filter)
		u.names[call.Column] = includeCall(both, call)
	}
	return fused{both, logical.AllOf(first, hasRows(both, firstMask)), logical.AllOf(second, hasRows(both, secondMask))}, true
}

// splitAtKeys splits a condition on an aggregate's input into one on its groups, and the rest.
func splitAtKeys(condition logical.Expr, keys []logical.Item) (groups, rows logical.Expr) {
	names := map[*logical.Column]logical.Expr{}
	for _, key := range keys {
		if column, ok := key.Expr.(*logical.Column); ok && !column.Type.IsFloating() {
			names[column] = key.Column
		}
	}
	for _, term := range logical.Conjuncts(condition) {
		if len(keys) == 0 || logical.Uses(term, func(c *logical.Column) bool { return names[c] == nil }) {
			rows = logical.AllOf(rows, term)
		} else {
			groups = logical.AllOf(groups, logical.Substitute(term, names))
		}
	}
	return groups, rows
}

func includeCall(a *logical.Aggregate, call logical.AggregateCall) *logical.Column {
	if i := slices.IndexFunc(a.Calls, func(other logical.AggregateCall) bool { return sameCall(call, other) }); i >= 0 {
		return a.Calls[i].Column
	}
	call.Column = call.Column.Fresh()
	a.Calls = append(a.Calls, call)
	return call.Column
}

// hasRows returns the condition that a group of a has rows that meet mask.
func hasRows(a *logical.Aggregate, mask logical.Expr) logical.Expr {
	if mask == nil || len(a.Keys) == 0 {
		return nil
	}
	count := includeCall(a, logical.AggregateCall{Function: builtin.Registry().Function(logical.Count), Column: logical.NewColumn("rows", types.Int64), Filter: mask})
	return logical.Test(logical.Greater, count, logical.Int(types.Int64, 0))
}

func (u fuser) windows(a, b *logical.Window) (fused, bool) {
	f, ok := u.inputs(a, b, 0)
	if !ok || f.differs() {
		return f, false
	}
	b = u.renamed(b).(*logical.Window)
	sameOrder := slices.EqualFunc(a.OrderBy, b.OrderBy, func(x, y logical.SortKey) bool {
		return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst && logical.SameExpr(x.Expr, y.Expr)
	})
	if !sameOrder || !slices.EqualFunc(a.PartitionBy, b.PartitionBy, logical.SameExpr) {
		return f, false
	}
	both := logical.Edited(a, func(w *logical.Window) { w.Input, w.Calls = f.plan, slices.Clone(w.Calls) })
	for _, call := range b.Calls {
		i := slices.IndexFunc(both.Calls, func(other logical.WindowCall) bool {
			return call.Frame == other.Frame && sameCall(call.AggregateCall, other.AggregateCall)
		})
		if i < 0 {
			i, both.Calls = len(both.Calls), append(both.Calls, call)
			both.Calls[i].Column = call.Column.Fresh()
		}
		u.names[call.Column] = both.Calls[i].Column
	}
	return fused{plan: both}, true
}

// unions fuses the inputs in pairs. Where their filters differ, a flag says whose each row is.
func (u fuser) unions(a, b *logical.Union) (fused, bool) {
	if len(a.Inputs) != len(b.Inputs) {
		return fused{}, false
	}
	both := &logical.Union{}
	var branches []fused
	for i := range a.Inputs {
		f, ok := u.inputs(a, b, i)
		if !ok {
			return f, false
		}
		branches = append(branches, f)
	}
	// values has, for each column, its expression in each branch.
	var values [][]logical.Expr
	column := func(like *logical.Column, inBranch func(int) logical.Expr) *logical.Column {
		exprs := make([]logical.Expr, len(branches))
		for i := range exprs {
			exprs[i] = inBranch(i)
		}
		i := slices.IndexFunc(values, func(other []logical.Expr) bool { return slices.EqualFunc(exprs, other, logical.SameExpr) })
		if i < 0 || len(values) < len(a.Columns) {
			i, values, both.Columns = len(values), append(values, exprs), append(both.Columns, like)
		}
		return both.Columns[i]
	}
	for position, own := range a.Columns {
		column(own, func(i int) logical.Expr { return a.Inputs[i].Output()[position] })
	}
	for position, own := range b.Columns {
		u.names[own] = column(own.Fresh(), func(i int) logical.Expr { return u.rename(b.Inputs[i].Output()[position]) })
	}
	result := fused{plan: both}
	if slices.ContainsFunc(branches, fused.differs) {
		result.first = column(logical.NewColumn("first", types.Bool), func(i int) logical.Expr { return orTrue(branches[i].first) })
		result.second = column(logical.NewColumn("second", types.Bool), func(i int) logical.Expr { return orTrue(branches[i].second) })
	}
	for i, branch := range branches {
		project := &logical.Project{Input: branch.plan}
		for position, own := range both.Columns {
			project.Items = append(project.Items, logical.Item{Column: own.Fresh(), Expr: values[position][i]})
		}
		both.Inputs = append(both.Inputs, project)
	}
	return result, true
}

func orTrue(condition logical.Expr) logical.Expr {
	if condition == nil {
		return logical.Bool(true)
	}
	return condition
}
