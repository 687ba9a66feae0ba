package catalog

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Write describes the rows that a Target is about to get.
type Write struct {
	Fields []types.Field
	Mode   WriteMode
	// OrderVaries says that another run might give the rows in another order.
	OrderVaries bool
	// Workers and Memory are what the run has to share with the writer. Zero means one worker, and nil no limit.
	Workers int
	Memory  *memory.Budget
}

// Target is a table or a folder that takes rows. Naming one changes nothing.
type Target interface {
	Begin(ctx context.Context, write Write) (Writer, error)
}

// Writer takes the rows of one write, from one goroutine. The write commits or leaves no trace.
type Writer interface {
	// Write keeps no part of b.
	Write(b *vector.Batch) error
	// Commit shows all the rows to readers, who have seen none of them.
	Commit() error
	// Abort drops the rows. It does nothing after a Commit that succeeded, so it can be deferred.
	Abort()
}

// Owner is the Source of a table that holds its rows itself.
type Owner interface {
	Source
	// Drop frees the rows. Snapshots stay readable.
	Drop()
}
