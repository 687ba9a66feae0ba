package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// adoptTargets moves into a dry run's warehouse the tables of a catalog file that the statement changes, or copies the layout of.
// Statements then treat them as any other.
func (st *Statement) adoptTargets(ctx context.Context) error {
	for _, t := range st.targets(ctx) {
		if rows, ok := t.Source.(*catalog.Unreachable); ok && t.Given {
			if err := st.adopt(ctx, t, rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// targets leaves a name that is wrong for the statement to report.
func (st *Statement) targets(ctx context.Context) (tables []*catalog.Table) {
	var names []*syntax.Name
	switch tree := st.Tree().(type) {
	case *syntax.AlterTable:
		names = append(names, tree.Name)
	case *syntax.RenameTable:
		names = append(names, tree.Name)
	case *syntax.SetProperties:
		names = append(names, tree.Name)
	case *syntax.CreateTable:
		if names = append(names, tree.Like); tree.Replace {
			names = append(names, tree.Name)
		}
	case *syntax.Analyze:
		if names = append(names, tree.Table); tree.Table == nil {
			tables, _ = st.tablesIn(ctx, tree.Database, tree, "*")
		}
	}
	for _, branch := range syntax.InsertsIn(st.Tree()) {
		if insert, ok := branch.(*syntax.Insert); ok {
			names = append(names, insert.Table)
		}
	}
	for _, name := range names {
		if name == nil {
			continue
		}
		if t, _ := st.findTable(ctx, name); t != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

// adopt leaves a table as it is if no warehouse could have its name.
func (st *Statement) adopt(ctx context.Context, given *catalog.Table, rows *catalog.Unreachable) error {
	s, name := st.session, st.Viewpoint().Fold(given.Name...)
	if len(name) == 1 {
		name = catalog.Identifier{catalog.DefaultDatabase, name[0]}
	}
	if !warehouse.IsValidName(name[0]) || !warehouse.IsValidName(name[1]) {
		return nil
	}
	t := catalog.Table{Name: name, Columns: rows.Columns, PartitionColumns: rows.PartitionedBy, Storage: catalog.Storage{Format: "parquet"}}
	t.Buckets, t.Analysis, t.Created = rows.Bucketing, rows.Analysis, st.settings.Now
	err := st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		database, err := st.databaseToFill(c, name[0], st.Tree().Pos())
		if err != nil {
			return err
		}
		t.Location = database.FolderFor(name[1])
		c.Files.Delete(t.Location) // the given table hides any stored one
		c.Files.MakeFolder(t.Location)
		c.PutTable(t)
		return nil
	})
	if err != nil {
		return err
	}
	if rows.Analysis != nil && rows.Analysis.Rows != nil { // a write discards what Spark knows, which still serves for a guess
		rows = new(*rows)
		rows.Guess = rows.AsGuess()
	}
	s.store.Imagine(t.Location, rows)
	s.tables.Remove(given)
	st.recacheAs(ctx, given, name)
	s.adopted[given.Name.Key()] = name
	if given.Alias != nil {
		s.adopted[given.Alias.Key()] = name
	}
	return nil
}
