package opaque

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Blanked returns the plan with NULL for each value that depends on an unknown function. It has the same rows, and the same values in
// all other columns. The error is an Error if the rows themselves depend on one.
func (r *Reach) Blanked(root logical.Node) (logical.Node, error) {
	if function := r.Rows(root); function != "" {
		return nil, Error{function}
	}
	return logical.RewriteUp(root, r.blank), nil
}

// CheckRunnable returns an Error if a plan would call an unknown function.
func CheckRunnable(root logical.Node) error {
	r := ReachIn(root)
	function := r.Rows(root)
	logical.Visit(root, func(n logical.Node) {
		function = cmp.Or(function, r.Value(logical.Exprs(n)...), r.Columns(n.Output()...))
	})
	if function != "" {
		return Error{function}
	}
	return nil
}

func (r *Reach) blank(n logical.Node) logical.Node {
	rest := n
	switch n := n.(type) {
	case *logical.Aggregate:
		if slices.ContainsFunc(n.Calls, r.isUnknown) {
			kept := &logical.Aggregate{Input: n.Input, Keys: n.Keys, Calls: slices.DeleteFunc(slices.Clone(n.Calls), r.isUnknown)}
			if rest = kept; len(kept.Output()) == 0 {
				rest = &logical.OneRow{}
			}
		}
	case *logical.Window:
		isUnknown := func(call logical.WindowCall) bool { return r.isUnknown(call.AggregateCall) }
		if calls := slices.DeleteFunc(slices.Clone(n.Calls), isUnknown); len(calls) == 0 {
			rest = n.Input
		} else if len(calls) < len(n.Calls) {
			rest = logical.Edited(n, func(w *logical.Window) { w.Calls = calls })
		}
	}
	if rest == n {
		return logical.MapExprs(n, r.blankValue)
	}
	items := logical.PassThrough(n.Output())
	for i, item := range items {
		if r.columns[item.Column] != "" && !logical.Yields(rest, item.Column) {
			items[i].Expr = logical.Null(item.Column.Type)
		}
	}
	return &logical.Project{Input: rest, Items: items}
}

func (r *Reach) isUnknown(call logical.AggregateCall) bool { return r.columns[call.Column] != "" }

// blankValue leaves a column as it is, since that is blanked where it is computed.
func (r *Reach) blankValue(e logical.Expr) logical.Expr {
	if _, isColumn := e.(*logical.Column); isColumn || r.Value(e) == "" {
		return e
	}
	return logical.Null(e.DataType())
}
