package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// imaginable is the Source of a folder in a dry run. If rows that were only guessed at belong there, they stand for all its files.
type imaginable struct {
	table *catalog.Table
	store *storage.Store
}

// allowForGuesses returns the table, or in a dry run a copy that has the rows that were guessed at.
func (s *Session) allowForGuesses(t *catalog.Table) *catalog.Table {
	if t == nil || t.Source == nil || !s.store.IsOverlay() {
		return t
	}
	copied := *t
	copied.Source = imaginable{t, s.store}
	return &copied
}

// withoutGuesses undoes allowForGuesses.
func withoutGuesses(t *catalog.Table) *catalog.Table {
	if source, ok := t.Source.(imaginable); ok {
		return source.table
	}
	return t
}

func (s imaginable) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	t, imagined := s.table, s.store.Imagined(s.table.Location)
	if imagined == nil {
		return t.Source.Open(ctx, settings)
	}
	rows := imagined.PartitionedAs(t.PartitionColumns)
	if rows.Name, rows.Bucketing, rows.Analysis = nameOrPath(t), t.Buckets, t.Analysis; t.Columns != nil {
		rows.Columns = t.Columns
	}
	if t.KeepsLog() {
		version, err := t.Source.Open(ctx, settings)
		if err != nil {
			return nil, err
		} else if rows.Log, _ = version.(catalog.Editable); rows.Log != nil {
			rows.Columns = rows.Log.Definition().Columns
		}
	}
	if err := s.addRealPartitions(ctx, rows, settings); err != nil {
		return nil, err
	}
	if t.Analysis != nil && t.Analysis != imagined.Analysis { // whatever has measured the table since found only its real files
		rows.Analysis = new(*t.Analysis)
		rows.Analysis.Bytes = rows.FileBytes
	}
	return rows.Open(ctx, settings)
}

// addRealPartitions adds those that the table has been told of since the guess.
func (s imaginable) addRealPartitions(ctx context.Context, rows *catalog.Unreachable, settings *conf.Settings) error {
	if len(s.table.Partitions) == 0 {
		return nil
	}
	files, err := s.table.Source.Open(ctx, settings)
	if err != nil {
		return err
	}
	made, err := partsOf(ctx, files)
	guessed := catalog.MergeParts(slices.Clone(rows.Parts))
	made = slices.DeleteFunc(made, func(p catalog.Part) bool {
		_, found := slices.BinarySearchFunc(guessed, p, catalog.CompareParts)
		return found
	})
	rows.Parts, rows.FileBytes = append(guessed, made...), catalog.AddSizes(rows.FileBytes, catalog.BytesOf(made))
	return err
}

// guessingCatalog is a warehouse in a dry run.
type guessingCatalog struct {
	catalog.Catalog
	session *Session
}

func (c guessingCatalog) Lookup(ctx context.Context, name catalog.Identifier, from catalog.Viewpoint) (t *catalog.Table, err error) {
	if stored, adopted := c.session.adopted[name.Key()]; adopted {
		t, err = c.Catalog.Lookup(ctx, stored, from)
	}
	if t == nil && err == nil {
		t, err = c.Catalog.Lookup(ctx, name, from)
	}
	if c.session.isGuessed(t) {
		t = c.session.allowForGuesses(t)
	}
	return t, err
}

// isGuessed reports whether a lasting table, which may be nil, has rows that were only guessed at.
func (s *Session) isGuessed(t *catalog.Table) bool {
	return t != nil && t.IsLastingTable() && s.store.Imagined(t.Location) != nil
}
