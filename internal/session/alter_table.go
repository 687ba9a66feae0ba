package session

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// tableEdit changes a copy of a table's present description, and its files. It runs under the warehouse's lock,
// so whatever binds an expression or lists many folders comes before it.
type tableEdit func(*warehouse.Change, *catalog.Table) error

// alteration is a statement that changes a table, which it has looked up.
type alteration struct {
	*Statement
	tree *syntax.AlterTable
	seen *catalog.Table
}

func (st *Statement) alterTable(ctx context.Context, tree *syntax.AlterTable) error {
	t, err := st.tableOrLoggedPath(ctx, tree.Name)
	if err != nil {
		return err
	} else if t.IsLastingTable() && t.KeepsLog() {
		return diag.Place(tree.Pos(), alteration{st, tree, t}.alterLogged(ctx))
	}
	if _, repairs := tree.Action.(*syntax.Repair); repairs && t.Given {
		return nil // its partitions are found each time that it is read
	} else if t.Given {
		return cannotChangeGiven(tree.Name)
	} else if !t.IsLastingTable() {
		return diag.ExpectTableNotView.With(tree.Operation, fullName(t)).At(tree.Name.Pos(), "%s is a view, and %s needs a table", tree.Name, tree.Operation)
	}
	edit, err := alteration{st, tree, t}.edit(ctx)
	if err == nil {
		err = st.editTable(ctx, t, edit)
	}
	if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	switch tree.Action.(type) {
	case *syntax.Truncate, *syntax.AddPartitions, *syntax.DropPartitions, *syntax.SetLocation:
		st.restoreSize(ctx, t.Name)
	case *syntax.AddColumns:
		st.session.cache.forget(t)
	case *syntax.SetComment, *syntax.ClusterBy, *syntax.SetCollation:
		st.session.cache.outlast(t)
	}
	return nil
}

func (st *Statement) editTable(ctx context.Context, seen *catalog.Table, edit tableEdit) error {
	return st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		now, err := c.Current(seen)
		if err != nil {
			return err
		}
		edited := *now
		if err := edit(c, &edited); err != nil {
			return err
		}
		c.PutTable(edited)
		return nil
	})
}

func (a alteration) edit(ctx context.Context) (tableEdit, error) {
	switch action := a.tree.Action.(type) {
	case *syntax.Truncate:
		return a.truncate(ctx, action)
	case *syntax.Repair:
		return a.repair(ctx, action)
	case *syntax.AddPartitions:
		return a.addPartitions(ctx, action)
	case *syntax.DropPartitions:
		return a.dropPartitions(ctx, action)
	case *syntax.RenamePartition:
		return a.renamePartition(ctx, action)
	case *syntax.SetLocation:
		return a.setLocation(ctx, action)
	case *syntax.AddColumns:
		return a.addColumns(ctx, action)
	case *syntax.AlterColumn:
		return a.alterColumn(ctx, action)
	case *syntax.SetSerde:
		return a.setSerde(ctx, action)
	case *syntax.SetComment:
		return propertiesEdit([]syntax.Option{{Key: catalog.CommentProperty, Value: action.Text}}, nil), nil
	case *syntax.ClusterBy:
		columns, err := bind.Clustering(a.Env(ctx), a.seen, action.Columns)
		return propertiesEdit([]syntax.Option{{Key: catalog.ClusteringProperty, Value: columns}}, nil), err
	case *syntax.SetCollation:
		return func(_ *warehouse.Change, t *catalog.Table) error {
			t.Collation = action.Collation
			return nil
		}, nil
	case *syntax.NeedsOtherCatalog:
		return nil, a.refuse(ctx, action)
	}
	return nil, fmt.Errorf("%s is not supported", a.tree.Operation)
}

func (a alteration) refuse(ctx context.Context, action *syntax.NeedsOtherCatalog) error {
	if action.Column != nil {
		if _, _, err := bind.FindColumn(a.Env(ctx), a.seen, action.Column); err != nil {
			return err
		}
	}
	return diag.UnsupportedTableOperation.With(fullName(a.seen), action.Feature).Errorf(
		"a table of files does not support %s, here or in Spark: make another with CREATE TABLE AS", action.Feature)
}

func (a alteration) setLocation(ctx context.Context, set *syntax.SetLocation) (tableEdit, error) {
	if set.Partition != nil {
		return a.setPartitionLocation(ctx, set)
	}
	var database *catalog.Database
	err := a.warehouse().Read(ctx, func(c warehouse.Contents) (err error) {
		database, err = a.database(c, a.seen.Name[0], a.tree.Pos())
		return err
	})
	if err != nil {
		return nil, err
	}
	location, guessed, err := a.locate(ctx, database.Location, set.Location)
	return func(c *warehouse.Change, t *catalog.Table) error {
		// The partitions stay where they are, and so does the doubt about their folders.
		stays := t.LocationGuessed && len(t.Partitions) > 0 && location != t.Location
		t.Analysis, t.LocationGuessed = nil, guessed || stays
		return c.SetLocation(ctx, t, location)
	}, err
}

// setSerde changes a table's OPTIONS, which are what Hive calls its SerDe's properties.
func (a alteration) setSerde(ctx context.Context, set *syntax.SetSerde) (tableEdit, error) {
	switch {
	case set.Partition != nil:
		return nil, fmt.Errorf("a SerDe or its properties for one partition are not supported")
	case set.Serde != "" && !a.seen.Hive:
		return nil, diag.SerdeOfDatasourceTable.With(fullName(a.seen)).Errorf("%s was made with USING, so it has no SerDe", a.tree.Name)
	case set.Serde != "" && set.Serde != bind.ParquetSerde:
		return nil, fmt.Errorf("the SerDe %s is not supported: of Hive's formats only Parquet is", set.Serde)
	}
	return func(_ *warehouse.Change, t *catalog.Table) error {
		t.Options = editable(t.Options)
		for _, option := range set.Options {
			if strings.EqualFold(option.Key, "path") {
				return diag.At(option.Pos(), "a table's path is changed with SET LOCATION")
			} else if err := bind.CheckTableOption(option); err != nil {
				return err
			}
			maps.DeleteFunc(t.Options, func(key, _ string) bool { return strings.EqualFold(key, option.Key) })
			t.Options[option.Key] = option.Value
		}
		return a.warehouse().CheckStorage(ctx, t, a.Settings())
	}, nil
}

// editable returns a copy of a map that may be nil.
func editable(entries map[string]string) map[string]string { return maps.Collect(maps.All(entries)) }

// fullName spells the name of a table or a view as Spark's errors do.
func fullName(t *catalog.Table) diag.Parts {
	if t.Temporary {
		return diag.Parts(t.Name)
	}
	return diag.Parts(t.Name.InCatalog())
}

func cannotChangeGiven(name *syntax.Name) error {
	return diag.At(name.Pos(), "%s %w: make a copy with CREATE TABLE AS", name, catalog.ErrGiven)
}
