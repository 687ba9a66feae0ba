package logical

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
)

// Write gives its input's rows to a table or a folder, and yields none. It is only ever the root of a plan.
type Write struct {
	Input  Node
	Target catalog.Target
	// Request has a field for each of the input's columns.
	Request catalog.Write
	// Pos is where an error points if the target refuses the write.
	Pos diag.Pos
}

// Output implements Node.
func (*Write) Output() []*Column { return nil }
