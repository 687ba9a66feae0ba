package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// removeNoops drops projections that yield their input as it is, and windows with no calls.
func removeNoops(_ *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Project:
			same := func(item logical.Item, column *logical.Column) bool { return item.Column == column }
			if all(n.Items, passesThrough) && slices.EqualFunc(n.Items, n.Input.Output(), same) {
				return n.Input
			}
		case *logical.Window:
			if len(n.Calls) == 0 {
				return n.Input
			}
		}
		return n
	})
}
