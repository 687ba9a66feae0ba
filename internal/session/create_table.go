package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// creation is a CREATE TABLE on its way into the warehouse.
type creation struct {
	*Statement
	tree *syntax.CreateTable
	name catalog.Identifier
	// folder is where a managed table goes.
	folder string
}

func (st *Statement) createTable(ctx context.Context, tree *syntax.CreateTable) (err error) {
	c, needed := creation{Statement: st, tree: tree}, false
	if c.name, err = st.newName(tree.Name); err != nil {
		return err
	}
	if err := checkProvider(tree.Pos(), tree.Format); err != nil {
		return err
	}
	err = st.warehouse().Read(ctx, func(contents warehouse.Contents) error {
		database, err := st.database(contents, c.name[0], tree.Name.Pos())
		if err == nil {
			c.folder = database.Location + "/" + c.name[1]
			_, needed, err = c.displaced(contents)
		}
		return err
	})
	if !needed || err != nil {
		return err
	}
	if tree.Query != nil {
		return c.fromQuery(ctx)
	}
	t, err := c.described(ctx)
	if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	return st.warehouse().Change(ctx, func(change *warehouse.Change) error {
		_, err := c.put(change, c.placed(t))
		return err
	})
}

func (c creation) described(ctx context.Context) (catalog.Table, error) {
	where := bind.Storage(c.tree.Storage)
	if where.Location == "" || c.tree.Schema != nil {
		return bind.NewTable(c.Env(ctx), c.tree)
	}
	rows, err := c.session.WithFiles(catalog.Table{Storage: where}).Source.Open(ctx, c.Settings())
	if err != nil {
		return catalog.Table{}, err
	}
	return catalog.Table{Columns: rows.Schema(), Storage: where}, nil
}

// placed gives a new table its name, its format and its folder.
func (c creation) placed(t catalog.Table) *catalog.Table {
	t.Name, t.Kind, t.Format, t.Created = c.name, catalog.KindManaged, cmp.Or(t.Format, "parquet"), c.settings.Now
	if t.Location != "" {
		t.Kind = catalog.KindExternal
	}
	t.Location = storage.Absolute(cmp.Or(t.Location, c.folder))
	return &t
}

// displaced returns the table that the new one replaces, if any, and whether there is anything to make.
func (c creation) displaced(contents warehouse.Contents) (old *catalog.Table, needed bool, err error) {
	switch old, err = c.lastingTable(contents, c.name); {
	case err != nil, old != nil && c.tree.IfNotExists:
		return nil, false, err
	case old != nil && (!c.tree.Replace || !old.IsLastingTable()):
		return nil, false, alreadyExists(c.name, c.tree.Name.Pos())
	}
	return old, true, nil
}

// put adds the table and returns it, or returns nil if another statement has made it meanwhile and this one allows for that.
func (c creation) put(change *warehouse.Change, t *catalog.Table) (*catalog.Table, error) {
	old, needed, err := c.displaced(change.Contents)
	if !needed {
		return nil, err
	}
	if _, err := c.databaseToFill(change, c.name[0], c.tree.Name.Pos()); err != nil {
		return nil, err
	}
	if old != nil {
		change.DropTable(old)
	}
	if t.Kind == catalog.KindManaged {
		change.Files.MakeFolder(t.Location)
	}
	change.PutTable(*t)
	return change.Table(c.name)
}

// plainProviders are the formats of USING and STORED AS whose tables are only their rows.
var plainProviders = []string{"", "parquet", "orc", "avro", "csv", "json", "xml", "text", "arrow", "hive", "textfile", "sequencefile", "rcfile"}

// checkProvider refuses a format that is unknown, or that has a log.
func checkProvider(pos diag.Pos, format string) error {
	switch name := strings.TrimPrefix(format, "org.apache.spark.sql."); {
	case slices.Contains(plainProviders, name):
		return nil
	case slices.Contains([]string{"delta", "iceberg", "hudi", "jdbc"}, name):
		return diag.At(pos, "a table USING %s is not supported", name)
	}
	return diag.DataSourceNotFound.With(format).At(pos, "there is no format named %s", format)
}
