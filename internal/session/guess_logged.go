package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/staged"
)

// loggedTarget is a write to a Delta table, with what a dry run needs to guess at its rows.
type loggedTarget struct {
	catalog.Target
	table *catalog.Table
	// before is the version that the write builds on, or nil. Nothing is guessed of one that edits.
	before catalog.Snapshot
	edits  bool
	// guessed is set if the write was made with no rows, in place of these.
	guessed *catalog.Unreachable
}

// guessLogged is guessInstead for a Delta table.
func (st *Statement) guessLogged(ctx context.Context, write *logical.Write, target *loggedTarget) error {
	if err := commitNoRows(ctx, target, write.Request); err != nil {
		return diag.Place(write.Pos, err)
	}
	target.guessed = st.guessRows(ctx, write, target.table, staged.Layout{Columns: write.Request.Fields, Format: "parquet"})
	return nil
}

// reviseGuess follows a write to a Delta table. Its old files stay, so no deletion tells the overlay what has become of the rows.
func (st *Statement) reviseGuess(ctx context.Context, target *loggedTarget, mode catalog.WriteMode) {
	store, folder, rows := st.session.store, target.table.Location, target.guessed
	if !store.IsOverlay() || rows == nil && mode != catalog.Overwrite {
		return
	}
	if mode != catalog.Overwrite {
		earlier := store.Imagined(folder)
		if earlier == nil {
			earlier, _ = outline(ctx, target.table, target.before)
		}
		if earlier != nil && mode == catalog.Append {
			rows = earlier.With(rows, mode, nil)
		} else if earlier != nil && earlier.FileBytes > rows.FileBytes { // which partitions go is not known
			rows = earlier
		}
	}
	store.Imagine(folder, rows)
}

func commitNoRows(ctx context.Context, target catalog.Target, request catalog.Write) error {
	writer, err := target.Begin(ctx, request)
	if err != nil {
		return err
	}
	defer writer.Abort()
	return writer.Commit()
}
