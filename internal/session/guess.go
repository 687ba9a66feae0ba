package session

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// canRun reports whether a plan's tables have rows here, and its joins seem small enough to run only for a report.
func canRun(ctx context.Context, root physical.Node) bool {
	sizes, can := auto.NewEstimator(ctx), true
	physical.Visit(root, func(n physical.Node) {
		switch n := n.(type) {
		case *physical.Scan:
			_, unreachable := n.Table().(*catalog.Unreachable)
			can = can && !unreachable
		case *physical.Join:
			join := n.LogicalJoin()
			pairs := sizes.Rows(join)
			if len(n.Keys) == 0 {
				pairs = sizes.Rows(join.Left) * sizes.Rows(join.Right)
			}
			can = can && pairs <= advise.MostProducedPairs
		}
	})
	return can
}

// guessInstead stands in for the run of a plan that a dry run cannot afford. A write is made with no rows,
// so that it has all its other effects, and the overlay is told how large they might have been.
func (st *Statement) guessInstead(ctx context.Context, plan *physical.Plan) error {
	write, ok := plan.Optimized.Root.(*logical.Write)
	if !ok {
		return catalog.ErrNoRows
	}
	var name, folder string
	afterCommit := func(done func()) { done() }
	switch target := write.Target.(type) {
	case warehouse.Target:
		name, folder, afterCommit = cmp.Or(target.Table.Name.String(), target.Table.Location), target.Table.Location, target.AfterCommit
	case sink.Directory:
		name, folder = target.Path, target.Path
	default:
		return catalog.ErrNoRows
	}
	writer, err := write.Target.Begin(ctx, write.Request)
	if err == nil {
		defer writer.Abort()
		err = writer.Commit()
	}
	if err != nil {
		return diag.Place(write.Pos, err)
	}
	size := guessedBytes(ctx, write.Input)
	st.noteGuess(name, size)
	afterCommit(func() {
		if earlier := st.session.store.Imagined(folder); earlier != nil {
			size = addSizes(size, earlier.Size)
		}
		st.session.store.Imagine(folder, &catalog.Unreachable{Fields: types.Plain(write.Request.Fields), Size: size})
	})
	return nil
}

func (st *Statement) noteGuess(name string, size int64) {
	st.NoteHere(fmt.Sprintf("the rows for %s are out of reach or too many to make, so later statements take them for %s", name, bytesize.Format(size)))
}

func guessedBytes(ctx context.Context, rows logical.Node) int64 {
	return int64(min(auto.NewEstimator(ctx).Bytes(rows), 1<<62))
}

func addSizes(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// imaginable is the Source of a folder in a dry run. If rows that were only guessed at belong there, it has just a size.
type imaginable struct {
	catalog.Source
	store   *storage.Store
	folder  string
	columns []types.Field
}

// allowForGuesses returns the table, or in a dry run a copy whose size counts the rows that were guessed at.
func (s *Session) allowForGuesses(t *catalog.Table) *catalog.Table {
	if t == nil || t.Source == nil || !s.store.IsOverlay() {
		return t
	}
	copied := *t
	copied.Source = imaginable{t.Source, s.store, t.Location, t.Columns}
	return &copied
}

func (s imaginable) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	imagined := s.store.Imagined(s.folder)
	if imagined == nil {
		return s.Source.Open(ctx, settings)
	}
	rows := *imagined
	if s.columns != nil {
		rows.Fields = types.Plain(s.columns)
	}
	if made, err := s.Source.Open(ctx, settings); err == nil { // an empty folder may fail to open
		rows.Size = addSizes(rows.Size, made.Bytes())
	}
	return &rows, nil
}

// guessingCatalog is a warehouse in a dry run.
type guessingCatalog struct {
	catalog.Catalog
	session *Session
}

func (c guessingCatalog) Lookup(ctx context.Context, name catalog.Identifier, from catalog.Viewpoint) (*catalog.Table, error) {
	t, err := c.Catalog.Lookup(ctx, name, from)
	if t != nil && t.Source != nil && c.session.store.Imagined(t.Location) != nil {
		t = c.session.allowForGuesses(t)
	}
	return t, err
}
