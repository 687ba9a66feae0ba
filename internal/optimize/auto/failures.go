package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// CanFailMidway reports whether a plan could yield some rows and then fail on a value that Spark's plan never computes.
// Its rows must then be held back, so that Spark's plan can still run in its place.
func CanFailMidway(root logical.Node) bool {
	// The last projections see the same rows in any plan.
	if project, ok := root.(*logical.Project); ok {
		return CanFailMidway(project.Input)
	}
	if !streamsFromChoice(root) {
		return false
	}
	found := false
	logical.Visit(root, func(n logical.Node) { found = found || canFail(n) })
	return found
}

// streamsFromChoice reports whether n yields rows while a step that could be done in another way is still running.
func streamsFromChoice(n logical.Node) bool {
	switch n.(type) {
	case *logical.Aggregate, *logical.Sort, *logical.Window:
		return false
	case *logical.Join, *logical.Shared:
		return true
	case *logical.Union, *logical.Recursion:
		return slices.ContainsFunc(logical.Inputs(n), hasChoices) || readsShared(n)
	}
	return slices.ContainsFunc(logical.Inputs(n), streamsFromChoice)
}

func readsShared(n logical.Node) bool {
	_, shared := n.(*logical.Shared)
	return shared || slices.ContainsFunc(logical.Inputs(n), readsShared)
}

func canFail(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Join:
		if n.Type == joinselect.LeftSingle {
			return true
		}
	case *logical.Aggregate:
		if slices.ContainsFunc(n.Calls, callCanFail) {
			return true
		}
	case *logical.Window:
		if slices.ContainsFunc(n.Calls, func(call logical.WindowCall) bool { return callCanFail(call.AggregateCall) }) {
			return true
		}
	}
	return slices.ContainsFunc(logical.Exprs(n), expr.CanFail)
}

func callCanFail(call logical.AggregateCall) bool {
	if call.Is(logical.Totals) {
		return !call.Column.Type.IsFloating()
	}
	return !call.Is(logical.Safe)
}
