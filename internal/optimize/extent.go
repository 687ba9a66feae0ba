package optimize

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// maxNodes bounds a plan in which rewrites have repeated subqueries that hold repeated subqueries.
const maxNodes = 100_000

// checkExtent refuses a plan that has outgrown maxNodes, before the level above it doubles it again.
func checkExtent(o *optimizer, root logical.Node) logical.Node {
	if derive.HasMoreNodes(root, maxNodes) {
		o.err = fmt.Errorf("the query has more than %d operators once its subqueries are written out", maxNodes)
	}
	return root
}
