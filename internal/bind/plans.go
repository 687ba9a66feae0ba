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

// project leaves out a projection that would change nothing.
func project(input logical.Node, items []logical.Item) logical.Node {
	same := func(item logical.Item, column *logical.Column) bool {
		return item.Column == column && item.Expr == column
	}
	if slices.EqualFunc(items, input.Output(), same) {
		return input
	}
	return &logical.Project{Input: input, Items: items}
}

// extension collects expressions to be computed beside a node's columns.
type extension struct {
	items []logical.Item
	known logical.Lookalikes
}

// add returns the column that will hold e.
func (x *extension) add(name string, e logical.Expr) *logical.Column {
	if column, ok := e.(*logical.Column); ok {
		return column
	}
	same := func(i int) bool { return logical.SameExpr(x.items[i].Expr, e) && expr.Deterministic(e) }
	if i := x.known.Place(len(x.items), same, e); i < len(x.items) {
		return x.items[i].Column
	}
	column := logical.NewColumn(name, e.DataType())
	x.items = append(x.items, logical.Item{Column: column, Expr: e})
	return column
}

func (x *extension) over(input logical.Node) logical.Node {
	if len(x.items) == 0 {
		return input
	}
	return &logical.Project{Input: input, Items: append(logical.PassThrough(input.Output()), x.items...)}
}

func (b *binder) distinct(node *syntax.Distinct, in enclosing) (*relation, error) {
	r, err := b.rows(node.Input, in)
	if err != nil {
		return nil, err
	}
	return &relation{node: distinct(r.node), slots: r.slots}, b.checkComparable(node, "DISTINCT", r.slots)
}

// distinct removes duplicate rows.
func distinct(input logical.Node) logical.Node {
	output := input.Output()
	return project(&logical.Aggregate{Input: input, Keys: logical.PassThrough(unique(output))}, logical.PassThrough(output))
}

func unique(columns []*logical.Column) []*logical.Column {
	seen := logical.ColumnSet{}
	return slices.DeleteFunc(slices.Clone(columns), func(column *logical.Column) bool {
		defer seen.Add(column)
		return seen[column]
	})
}

// checkComparable refuses the columns that an operation cannot test for equality.
func (b *binder) checkComparable(at placed, operation string, slots []slot) error {
	for _, s := range slots {
		if s.column.Type.HasVariant() {
			c := diag.SetOperationOnVariantType.With(s.name, s.column.Type)
			return b.raise(at, c, "%s on the column %s is not supported, because its type %s has a variant", operation, s.name, s.column.Type)
		} else if expr.HasMap(s.column.Type) {
			c := diag.SetOperationOnMapType.With(s.name, s.column.Type)
			return b.raise(at, c, "%s on the column %s is not supported, because its type %s has a map", operation, s.name, s.column.Type)
		}
	}
	return nil
}

// converted casts a node's columns to the given types.
func (b *binder) converted(input logical.Node, to []types.Type, at placed) logical.Node {
	items := logical.PassThrough(input.Output())
	for i, item := range items {
		if !item.Column.Type.Equal(to[i]) {
			items[i] = logical.Item{Column: logical.NewColumn(item.Column.Name, to[i]), Expr: b.coerce(at, item.Column, to[i])}
		}
	}
	return project(input, items)
}

// renamed gives a relation's visible columns new names, one for each.
func renamed(r *relation, names []string) *relation {
	items := make([]logical.Item, len(names))
	for i, s := range visible(r.slots) {
		items[i] = logical.Item{Column: logical.NewAlias(names[i], s.column), Expr: s.column}
	}
	return relationOf(&logical.Project{Input: r.node, Items: items})
}

// replaceColumns puts other columns in place of some of a node's output. It copies the nodes down to those that define them.
func replaceColumns(node logical.Node, replacements map[*logical.Column]*logical.Column) logical.Node {
	isReplaced := func(column *logical.Column) bool { return replacements[column] != nil }
	join, isJoin := node.(*logical.Join)
	// Listing the columns at each join of a chain would take quadratic time.
	if len(replacements) == 0 || !isJoin && !slices.ContainsFunc(node.Output(), isReplaced) {
		return node
	}
	replace := func(column *logical.Column) *logical.Column { return cmp.Or(replacements[column], column) }
	node = logical.MapInputs(node, func(input logical.Node) logical.Node {
		if isJoin && join.Lateral && input == join.Right {
			input = mapOuters(input, replace)
		}
		return replaceColumns(input, replacements)
	})
	node = logical.MapExprs(node, func(e logical.Expr) logical.Expr { return mapColumns(e, replace) })
	return logical.MapDefinitions(node, replace)
}

// mapColumns applies f to the columns of its own query that e uses, inside its subqueries too.
func mapColumns(e logical.Expr, f func(*logical.Column) *logical.Column) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		switch part := part.(type) {
		case *logical.Column:
			return f(part)
		case *logical.Subquery:
			return mapCorrelation(part, f)
		}
		return part
	})
}

func mapCorrelation(subquery *logical.Subquery, f func(*logical.Column) *logical.Column) *logical.Subquery {
	if subquery.Parameters != nil { // it has the query's columns among its operands
		return subquery
	}
	plan := mapOuters(subquery.Plan, f)
	if plan == subquery.Plan {
		return subquery
	}
	changed := *subquery
	changed.Plan = plan
	return &changed
}

// columnsUsed lists the columns that mapColumns would visit.
func columnsUsed(e logical.Expr) []*logical.Column {
	var columns []*logical.Column
	mapColumns(e, func(column *logical.Column) *logical.Column {
		columns = append(columns, column)
		return column
	})
	return columns
}

// mapOuters applies f to the columns that a subquery's plan takes from the query around it.
func mapOuters(plan logical.Node, f func(*logical.Column) *logical.Column) logical.Node {
	// The right side of a lateral join is a level further in.
	join, isJoin := plan.(*logical.Join)
	plan = logical.MapInputs(plan, func(input logical.Node) logical.Node {
		if isJoin && join.Lateral && input == join.Right {
			return input
		}
		return mapOuters(input, f)
	})
	return logical.MapExprs(plan, func(e logical.Expr) logical.Expr {
		return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
			if outer, ok := part.(*logical.Outer); ok {
				if column := f(outer.Column); column != outer.Column {
					return &logical.Outer{Column: column}
				}
			}
			return part
		})
	})
}

func isCorrelated(plan logical.Node) bool {
	correlated := false
	mapOuters(plan, func(column *logical.Column) *logical.Column {
		correlated = true
		return column
	})
	return correlated
}

// asOwn rewrites an expression over an enclosing query's columns as that query would write it.
func asOwn(e logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if outer, ok := part.(*logical.Outer); ok {
			return outer.Column
		}
		return part
	})
}
