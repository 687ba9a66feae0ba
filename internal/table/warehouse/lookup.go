package warehouse

import (
	"context"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Lookup implements catalog.Catalog.
func (w *Warehouse) Lookup(ctx context.Context, name catalog.Identifier, from catalog.Viewpoint) (table *catalog.Table, err error) {
	if name = from.Qualify(name); name == nil || !IsValidName(name[0]) || !IsValidName(name[1]) {
		return nil, nil
	}
	var edition storage.Edition
	err = w.Read(ctx, func(c Contents) error {
		table, err = c.Table(name)
		edition = w.Store().Edition()
		return err
	})
	if table == nil || table.Kind == catalog.KindView {
		return table, err
	}
	readable := *table
	if readable.Source == nil && table.KeepsLog() {
		readable.Source = w.SourceOf(table)
	} else if readable.Source == nil {
		readable.Source = tableSource{w, sighting{table, edition}}
	}
	return &readable, err
}

// Names implements catalog.Catalog. Those outside the current database are qualified.
func (w *Warehouse) Names(ctx context.Context, from catalog.Viewpoint) (names []catalog.Identifier) {
	_ = w.Read(ctx, func(c Contents) error {
		databases, _ := c.Databases()
		for _, database := range databases {
			tables, _ := c.Tables(database)
			for _, table := range tables {
				name := catalog.Identifier{database, table}
				if database == from.Fold(from.Database)[0] {
					name = name[1:]
				}
				names = append(names, name)
			}
		}
		return nil
	})
	return names
}
