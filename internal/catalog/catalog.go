// Package catalog says what a table is to the planner, whatever stores it.
//
// A Catalog maps an Identifier to a Table, which describes it. A statement's Scope opens each description once,
// as a Snapshot. Rows enter a table through a Writer.
package catalog

import "context"

// Catalog maps identifiers to descriptions.
type Catalog interface {
	// Lookup takes a name as it is written, and returns nil if there is no such table or view.
	Lookup(ctx context.Context, name Identifier, from Viewpoint) (*Table, error)
	// Names lists the tables and views that are cheap to list, for suggestions.
	Names(ctx context.Context, from Viewpoint) []Identifier
}

// Chain is catalogs that are asked in order, so that a name in one hides it in those that follow.
type Chain []Catalog

// Lookup implements Catalog.
func (c Chain) Lookup(ctx context.Context, name Identifier, from Viewpoint) (*Table, error) {
	for _, link := range c {
		if table, err := link.Lookup(ctx, name, from); table != nil || err != nil {
			return table, err
		}
	}
	return nil, nil
}

// Names implements Catalog.
func (c Chain) Names(ctx context.Context, from Viewpoint) (names []Identifier) {
	for _, link := range c {
		names = append(names, link.Names(ctx, from)...)
	}
	return names
}
