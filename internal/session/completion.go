package session

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// Completion lists the names that someone may be typing. It leaves out whatever it cannot read.
type Completion struct{ Session *Session }

// Database returns the current one.
func (c Completion) Database() string { return c.Session.Settings().Database }

// Names lists what may follow a qualifier and its dot, or with none what may stand alone: databases, tables, views,
// functions and variables.
func (c Completion) Names(ctx context.Context, qualifier []string) (names []string) {
	st := c.Session.emptyStatement()
	from := st.Viewpoint()
	switch database := from.WithoutCatalog(qualifier...); {
	case len(database) == 0:
		names = slices.Concat(c.Tables(ctx), c.databases(ctx), c.Session.Functions(), routines{st}.Names(ctx, from.Fold(from.Database)[0]))
		for name := range st.variables {
			names = append(names, name)
		}
		return append(names, catalog.SessionCatalog)
	case database.Equal(catalog.Identifier{catalog.SessionCatalog}):
		return c.databases(ctx)
	case len(database) == 1:
		return append(c.tablesIn(ctx, database[0]), c.stored(ctx, database[0], warehouse.Contents.Functions)...)
	}
	return nil
}

// Tables lists the tables and views that need no qualifier.
func (c Completion) Tables(ctx context.Context) []string {
	names := c.tablesIn(ctx, c.Session.emptyStatement().Viewpoint().Fold(c.Database())[0])
	for _, t := range c.Session.tables.Tables() {
		if len(t.Name) == 1 {
			names = append(names, t.Name[0])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c Completion) tablesIn(ctx context.Context, database string) []string {
	names := c.stored(ctx, database, warehouse.Contents.Tables)
	for _, t := range c.Session.tables.TablesIn(database) {
		names = append(names, t.Name[1])
	}
	return names
}

func (c Completion) stored(ctx context.Context, database string, list func(warehouse.Contents, string) ([]string, error)) (names []string) {
	if warehouse.IsValidName(database) {
		_ = c.Session.warehouse.Read(ctx, func(contents warehouse.Contents) (err error) {
			names, err = list(contents, database)
			return err
		})
	}
	return names
}

func (c Completion) databases(ctx context.Context) (names []string) {
	_ = c.Session.warehouse.Read(ctx, func(contents warehouse.Contents) (err error) {
		names, err = contents.Databases()
		return err
	})
	for _, t := range c.Session.tables.Tables() {
		if len(t.Name) == 2 {
			names = append(names, t.Name[0])
		}
	}
	return names
}

// Columns lists those of a table or view. It takes no name for a path.
func (c Completion) Columns(ctx context.Context, table []string) (names []string) {
	for st := range c.Session.Statements("EXPLAIN TABLE " + catalog.Identifier(table).String()) {
		_ = st.guard(ctx, func() error {
			t, err := st.catalogs().Lookup(ctx, table, st.Viewpoint())
			if t == nil {
				return err
			}
			query, err := st.bind(ctx, st.Tree())
			if err == nil {
				names = query.Names
			}
			return err
		})
	}
	return names
}
