package optimize

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// faultIn describes a way in which a plan is malformed, or returns "".
func faultIn(root logical.Node) (fault string) {
	logical.Visit(root, func(n logical.Node) {
		for _, e := range logical.Exprs(n) {
			if !logical.Evaluable(e, logical.Inputs(n)...) {
				fault = fmt.Sprintf("a %T uses a column that its inputs lack in %s", n, expr.Format(e))
			}
			if logical.ContainsExpr(e, comparesUnlikeTypes) {
				fault = "unlike types are compared in " + expr.Format(e)
			}
		}
		if !isWellTyped(n) {
			fault = fmt.Sprintf("a %T has a value of the wrong type", n)
		}
		if j, ok := n.(*logical.Join); ok && slices.ContainsFunc(j.Left.Output(), func(c *logical.Column) bool { return logical.Yields(j.Right, c) }) {
			fault = "the sides of a join share a column"
		}
	})
	return fault
}

func comparesUnlikeTypes(e logical.Expr) bool {
	call, ok := e.(*logical.Call)
	return ok && (isComparison(call.Op) || call.Op == logical.In) &&
		!all(call.Args, func(arg logical.Expr) bool { return arg.DataType().SameShape(call.Args[0].DataType()) })
}

func isWellTyped(n logical.Node) bool {
	fits := func(item logical.Item) bool { return item.Column.Type.SameShape(item.Expr.DataType()) }
	switch n := n.(type) {
	case *logical.Project:
		return all(n.Items, fits)
	case *logical.Aggregate:
		return all(n.Keys, fits)
	case *logical.Filter:
		return n.Condition.DataType().Kind == types.KindBool
	case *logical.Union:
		return all(n.Inputs, func(input logical.Node) bool {
			return slices.EqualFunc(logical.TypesOf(input.Output()), logical.TypesOf(n.Columns), types.Type.Equal)
		})
	}
	return true
}
