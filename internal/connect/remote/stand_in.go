package remote

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// standIn has a temporary view take the place of a table or a view that would outlast the session. It is given to the session
// under the lasting name, as -t dw.stores= is. The name is nil if it is in another catalog.
func (d *dryRun) standIn(ctx context.Context, st statement, name catalog.Identifier, ifNotExists bool, describe func(*catalog.Table) error) error {
	if name == nil {
		st.NoteNotCarriedOut(changesCluster)
		return nil
	}
	if ifNotExists && d.exists(ctx, st, name) {
		return ctx.Err()
	}
	t := &catalog.Table{Name: name, Alias: catalog.Identifier{strings.Join(name, ".")}, Temporary: true, Given: true}
	if err := d.claim(ctx, viewName(t)); err != nil {
		return err
	}
	if err := describe(t); err != nil {
		return err
	}
	d.standIns.Put(t)
	return nil
}

func (d *dryRun) exists(ctx context.Context, st statement, name catalog.Identifier) bool {
	if d.backend.session.Catalog().Find(name, st.Viewpoint()) != nil {
		return true
	}
	t, _ := newClusterCatalog(d.backend).Lookup(ctx, inFull(name[1], catalog.Viewpoint{Database: name[0]}), st.Viewpoint())
	return t != nil && !d.dropped[name.Key()]
}

func (d *dryRun) createTable(ctx context.Context, st statement, tree *syntax.CreateTable) error {
	return d.standIn(ctx, st, st.Viewpoint().Qualify(tree.Name.Parts), tree.IfNotExists, func(t *catalog.Table) error {
		switch {
		case tree.Query != nil:
			st.NoteHere("the table " + tree.Name.String() + " is not made, so later statements are planned with its query in its place")
			return d.viewAs(ctx, st, t, nil, st.queryTexts()[0])
		case tree.Like != nil:
			return d.viewAs(ctx, st, t, nil, "SELECT * FROM "+catalog.Identifier(tree.Like.Parts).String()+" LIMIT 0")
		}
		d.filesAs(t, tree.Schema, tree.Storage)
		return nil
	})
}

func (d *dryRun) filesAs(t *catalog.Table, schema []types.Field, storage syntax.Storage) {
	if t.Columns, t.Storage = types.Plain(schema), bind.Storage(storage); t.Location != "" {
		*t = *d.backend.session.WithFiles(*t)
	} else {
		*t = *d.backend.session.WithNoRows(*t)
	}
}

// viewAs defines a stand-in on the cluster, and completes its description from the session's copy.
func (d *dryRun) viewAs(ctx context.Context, st statement, t *catalog.Table, columns []syntax.Ident, query string) error {
	if err := d.defineView(ctx, st, viewName(t), columns, query); err != nil {
		return err
	}
	mirrored := d.backend.session.Catalog().Find(t.Alias, st.Viewpoint())
	d.backend.session.Catalog().Remove(mirrored)
	d.backend.noteView(t.Name, d.backend.under(mirrored.Name))
	t.Kind, t.Columns, t.View, t.Fault = catalog.KindView, mirrored.Columns, mirrored.View, mirrored.Fault
	return nil
}

func (d *dryRun) defineView(ctx context.Context, st statement, name string, columns []syntax.Ident, query string) error {
	head := "CREATE OR REPLACE TEMPORARY VIEW " + syntax.QuoteName(name)
	if columns != nil {
		names := make([]string, len(columns))
		for i, column := range columns {
			names[i] = syntax.QuoteName(column.Name)
		}
		head += " (" + strings.Join(names, ", ") + ")"
	}
	view, err := st.WithText(head + " AS " + query)
	if err != nil {
		return err
	}
	return view.Exec(ctx)
}
