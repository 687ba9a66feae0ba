package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/lake"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// creation is a CREATE TABLE on its way into the warehouse.
type creation struct {
	*Statement
	tree *syntax.CreateTable
	// name is nil for delta.`path`, which no warehouse keeps.
	name catalog.Identifier
	kind catalog.Kind
	// format may be empty for plain files, and location is absolute.
	format, location string
	guessed          bool
	// fills says that the statement moves files into an external table's location, which must have none.
	fills bool
	// old is the table that was found to be replaced, or nil.
	old *catalog.Table
}

func (st *Statement) createTable(ctx context.Context, tree *syntax.CreateTable) error {
	c, err := st.newCreation(ctx, tree)
	switch {
	case c == nil || err != nil:
	case c.format == catalog.Delta:
		err = c.deltaTable(ctx)
	case c.format == catalog.Iceberg:
		err = c.icebergTable(ctx)
	case tree.Query != nil:
		err = c.fromQuery(ctx)
	default:
		err = c.withoutRows(ctx)
	}
	return diag.Place(tree.Pos(), err)
}

// newCreation finds the table's name and place, and what would stop it before any query runs.
// It returns nil if there is nothing to make.
func (st *Statement) newCreation(ctx context.Context, tree *syntax.CreateTable) (c *creation, err error) {
	c = &creation{Statement: st, tree: tree}
	if isPath, err := st.namesLoggedPath(ctx, tree.Name); err != nil {
		return nil, err
	} else if isPath {
		return c, c.placeAtPath(ctx)
	}
	if c.name, err = st.newName(tree.Name); err != nil {
		return nil, err
	}
	var database *catalog.Database
	needed := false
	err = st.warehouse().Read(ctx, func(contents warehouse.Contents) (err error) {
		if database, err = st.database(contents, c.name[0], tree.Name.Pos()); err == nil {
			c.old, needed, err = c.displaced(contents)
		}
		return err
	})
	if !needed || err != nil {
		return nil, err
	}
	where, err := bind.TableStorage(st.Env(ctx), tree)
	if err == nil && (where.Format != "" || tree.Query != nil) {
		_, err = warehouse.TableFormat(cmp.Or(where.Format, st.settings.DefaultFormat))
	}
	if err != nil {
		return nil, err
	}
	if c.location = database.FolderFor(c.name[1]); where.Location != "" {
		c.kind = catalog.KindExternal
		if c.location, c.guessed, err = st.locate(ctx, database.Location, where.Location); err != nil {
			return nil, err
		}
	}
	if c.format, err = c.formatOf(ctx, where); err != nil {
		return nil, err
	}
	if c.old != nil && c.old.Format == catalog.Delta {
		return c, c.placeOverOld(where)
	}
	c.fills = tree.Query != nil && !lake.IsFormat(c.format)
	return c, cmp.Or(checkExternalProperty(c.kind, tree.Properties), c.checkRoom(ctx, c.old))
}

// formatOf returns the format that the statement names, or else that of a log which it copies or finds, or the default if that keeps one.
func (c creation) formatOf(ctx context.Context, where catalog.Storage) (format string, err error) {
	switch {
	case where.Format != "":
		return where.Format, nil
	case c.tree.Like != nil:
		model, err := bind.Table(c.Env(ctx), c.tree.Like)
		if err != nil || model.IsLastingTable() && !model.KeepsLog() && model.Name != nil {
			return "", err
		} else if model.IsLastingTable() && model.KeepsLog() {
			return model.Format, nil
		}
	case c.kind == catalog.KindExternal && c.tree.Query == nil:
		format, err = lake.FormatAt(ctx, c.warehouse().Store(), c.location)
	}
	if format == "" && lake.IsFormat(c.settings.DefaultFormat) {
		format = c.settings.DefaultFormat
	}
	return format, err
}

// checkRoom refuses to mix a query's rows, or those of a managed table, with files that are there already.
func (c creation) checkRoom(ctx context.Context, old *catalog.Table) error {
	if c.kind == catalog.KindManaged && warehouse.Frees(old, c.location) {
		return nil
	} else if c.kind == catalog.KindManaged {
		return c.warehouse().CheckVacant(ctx, c.name, c.location)
	} else if !c.fills {
		return nil
	}
	found, err := c.warehouse().Store().OccupancyOf(ctx, c.location)
	if found == storage.Occupied && c.format == catalog.Delta {
		return c.locationNotEmpty()
	} else if found == storage.Occupied {
		return fmt.Errorf("CREATE TABLE AS needs an empty LOCATION, and %s is not: to replace its rows, create the table and then INSERT OVERWRITE", c.location)
	}
	return err
}

func (c creation) withoutRows(ctx context.Context) error {
	described, err := bind.NewTable(c.Env(ctx), c.tree)
	if err != nil {
		return err
	}
	if described.Location = c.location; c.kind == catalog.KindExternal {
		if err := c.warehouse().Survey(ctx, &described, c.Settings()); err != nil {
			return err
		}
	}
	t := c.placed(described)
	if t.Columns == nil {
		return diag.UnableToInferSchema.With(t.Format).Errorf("a table needs columns, a query or a location")
	}
	if err := c.check(ctx, t); err != nil {
		return err
	}
	err = c.giveName(ctx, t)
	if err == nil && t.PartitionColumns > 0 && c.warehouse().HasPartitionFolders(ctx, t) {
		c.warnAt(c.tree.Pos(), fmt.Sprintf("as in Spark, %s has no partitions, and so no rows, until MSCK REPAIR TABLE %[1]s adds those in its folder", c.tree.Name))
	}
	return err
}

// placed gives a new table its name, its format and its folder.
func (c creation) placed(t catalog.Table) *catalog.Table {
	t.Name, t.Kind, t.Location, t.Created = c.name, c.kind, c.location, c.settings.Now
	t.LocationGuessed = c.guessed
	t.Format = strings.TrimPrefix(cmp.Or(t.Format, c.settings.DefaultFormat), warehouse.FormatPackage)
	return &t
}

// check refuses a placed table that could not be read or written.
func (c creation) check(ctx context.Context, t *catalog.Table) error {
	if _, err := warehouse.TableFormat(t.Format); err != nil {
		return err
	}
	if err := expr.CheckTimeColumns(t.Columns, c.tree.Pos(), c.Settings()); err != nil {
		return err
	}
	return c.warehouse().CheckStorage(ctx, t, c.Settings())
}

// displaced returns the table that the new one replaces, if any, and whether there is anything to make.
func (c creation) displaced(contents warehouse.Contents) (old *catalog.Table, needed bool, err error) {
	switch old, err = c.lastingTable(contents, c.name); {
	case err != nil, old != nil && c.tree.IfNotExists:
		return nil, false, err
	case old != nil && (!c.tree.Replace || !old.IsLastingTable()):
		return nil, false, alreadyExists(c.name, c.tree.Name.Pos())
	case old == nil && c.tree.MustExist:
		return nil, false, c.nothingToReplace()
	}
	return old, true, nil
}

func (c creation) nothingToReplace() error {
	return diag.TableOrViewNotFound.With(diag.Parts(c.tree.Name.Parts)).At(c.tree.Name.Pos(), "there is no table %s to replace: write CREATE OR REPLACE TABLE", c.tree.Name)
}

// put adds the table and returns it, or returns nil if another statement has made it meanwhile and this one allows for that.
func (c creation) put(ctx context.Context, change *warehouse.Change, t *catalog.Table) (*catalog.Table, error) {
	old, needed, err := c.displaced(change.Contents)
	if !needed {
		return nil, err
	} else if old != nil && old.Format == catalog.Delta {
		return nil, fmt.Errorf("another statement made the Delta table %s while this one ran, and replacing it would lose its history: run this one again", c.name)
	}
	if _, err := c.databaseToFill(change, c.name[0], c.tree.Name.Pos()); err != nil {
		return nil, err
	}
	if err := c.checkRoom(ctx, old); err != nil {
		return nil, err
	}
	if err := change.CreateTable(ctx, *t, old); err != nil {
		return nil, err
	}
	return change.Table(c.name)
}

// checkExternalProperty refuses Hive's way to make a table external. Its user would count on DROP to keep the files.
func checkExternalProperty(kind catalog.Kind, properties []syntax.Option) error {
	for _, property := range properties {
		if property.Key == "EXTERNAL" && strings.EqualFold(property.Value, "true") != (kind == catalog.KindExternal) {
			return diag.At(property.Pos(), "the property EXTERNAL is not supported: a table is external if it was created with a LOCATION")
		}
	}
	return nil
}

// checkProvider refuses a format that no table can have.
func checkProvider(pos diag.Pos, format string) error {
	_, err := warehouse.TableFormat(format)
	return diag.Place(pos, err)
}
