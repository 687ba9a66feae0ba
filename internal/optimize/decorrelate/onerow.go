package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// oneRowValue returns the expression that a scalar subquery without FROM computes, and otherwise nil.
func oneRowValue(s *logical.Subquery) logical.Expr {
	if s.Kind != logical.ScalarSubquery {
		return nil
	}
	value, source := firstColumn(s.Plan)
	if _, ok := source.(*logical.OneRow); !ok {
		return nil
	}
	return value
}

// firstColumn returns the node under n's projections, and n's first column in terms of that node.
func firstColumn(n logical.Node) (logical.Expr, logical.Node) {
	var value logical.Expr = n.Output()[0]
	for {
		project, ok := n.(*logical.Project)
		if !ok {
			return value, n
		}
		definitions := make(map[*logical.Column]logical.Expr, len(project.Items))
		for _, item := range project.Items {
			definitions[item.Column] = item.Expr
		}
		value, n = logical.Substitute(value, definitions), project.Input
	}
}

// underProjections returns the node under n's projections. Unlike firstColumn, it takes a node without columns.
func underProjections(n logical.Node) logical.Node {
	if project, ok := n.(*logical.Project); ok {
		return underProjections(project.Input)
	}
	return n
}

// inlineOneRowLateral computes a lateral subquery without FROM straight from the left rows.
// It returns nil for any other.
func inlineOneRowLateral(j *logical.Join) logical.Node {
	inner := j.Type == joinselect.Inner || j.Type == joinselect.Cross
	if j.Condition != nil || !inner && j.Type != joinselect.LeftOuter {
		return nil
	}
	left := j.Left.Output()
	var rebase func(n logical.Node) logical.Node
	rebase = func(n logical.Node) logical.Node {
		switch step := n.(type) {
		case *logical.OneRow:
			return j.Left
		case *logical.Project:
			n = &logical.Project{Input: step.Input, Items: slices.Concat(logical.PassThrough(left), step.Items)}
		case *logical.Generate:
			if !inner && !step.Outer {
				return nil
			}
		default:
			return nil
		}
		input := rebase(logical.Inputs(n)[0])
		if input == nil {
			return nil
		}
		return logical.MapExprs(logical.WithInput(n, input), func(e logical.Expr) logical.Expr { return resolveOuters(e, left) })
	}
	return rebase(j.Right)
}

// yieldsOneRow reports whether a subquery's plan has at most one row for each outer row.
func yieldsOneRow(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.OneRow:
		return true
	case *logical.Values:
		return len(n.Rows) <= 1
	case *logical.Limit:
		return n.Count == 0 || n.Count == 1 || yieldsOneRow(n.Input)
	case *logical.Aggregate:
		return len(n.Keys) == 0 || len(n.Calls) > 0 && groupsAreFixed(n) || yieldsOneRow(n.Input)
	case *logical.Project, *logical.Filter, *logical.Sample, *logical.Sort, *logical.Repartition, *logical.Window, *logical.Hinted:
		return yieldsOneRow(logical.Inputs(n)[0])
	case *logical.Join:
		return n.Type != joinselect.FullOuter && yieldsOneRow(n.Left) && yieldsOneRow(n.Right)
	}
	return false
}

// groupsAreFixed reports whether the outer row determines every key of a.
func groupsAreFixed(a *logical.Aggregate) bool {
	fixed := fixedColumns(a.Input)
	return !slices.ContainsFunc(a.Keys, func(key logical.Item) bool {
		return len(without(logical.ColumnsIn(key.Expr), fixed)) > 0 || !expr.Deterministic(key.Expr)
	})
}

// fixedColumns lists columns of n that filters equate to constants or outer values.
func fixedColumns(n logical.Node) []*logical.Column {
	switch n := n.(type) {
	case *logical.Filter:
		fixed := fixedColumns(n.Input)
		for _, condition := range logical.Conjuncts(n.Condition) {
			if column, _ := equatedColumn(condition); column != nil && expr.Deterministic(condition) {
				fixed = append(fixed, column)
			}
		}
		return fixed
	case *logical.Project, *logical.Sample, *logical.Repartition:
		return fixedColumns(logical.Inputs(n)[0])
	case *logical.Join:
		if n.Type == joinselect.Inner || n.Type == joinselect.Cross {
			return slices.Concat(fixedColumns(n.Left), fixedColumns(n.Right))
		}
	}
	return nil
}
