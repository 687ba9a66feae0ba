package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/environment"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/report/describe"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (st *Statement) describe(ctx context.Context, tree *syntax.Describe) (*Result, error) {
	fields := append(stringFields("col_name", "data_type"), types.Field{Name: "comment", Type: types.String})
	if tree.Query != nil {
		query, err := bind.Query(st.Env(ctx), tree.Query)
		if err != nil {
			return nil, err
		}
		return st.values(fields, describe.Columns(derive.Fields(query, st.Settings()))), nil
	}
	t, err := st.describedTable(ctx, tree.Table)
	if err != nil {
		return nil, err
	}
	if tree.Column != nil {
		return st.describeColumn(t, tree)
	}
	if tree.Partition != nil && !t.IsLastingTable() && !t.Given {
		c := diag.ForbiddenOperation.With("DESC PARTITION", "VIEW", t.Name.Last())
		return nil, c.At(tree.Partition.Pos(), "%s is a view, which has no partitions", tree.Table)
	}
	partition, err := st.namedPartition(ctx, t.Table, tree.Partition)
	if err != nil {
		return nil, err
	} else if tree.JSON {
		return st.lines("json_metadata", []string{t.JSON(partition)}), nil
	}
	return st.values(fields, t.Rows(tree.Extended, partition)), nil
}

// describedTable is described for a name, which may be a format and a path.
func (st *Statement) describedTable(ctx context.Context, name *syntax.Name) (describe.Table, error) {
	t, err := bind.Table(st.Env(ctx), name)
	if err != nil {
		return describe.Table{}, err
	}
	return st.described(ctx, t, name)
}

// described completes a description with what only a view's query or a table's files tell.
func (st *Statement) described(ctx context.Context, t *catalog.Table, at *syntax.Name) (_ describe.Table, err error) {
	switch {
	case t.Fault != nil:
		err = t.Fault
	case t.Kind == catalog.KindView:
		t, err = bind.EvolvedView(st.Env(ctx), t, at)
	case t.ID == "" || t.KeepsLog():
		opened, err := st.asOpened(ctx, *t, at)
		return opened, diag.Place(at.Pos(), err)
	}
	return describe.Of(t, st.Settings()), diag.Place(at.Pos(), err)
}

// asOpened describes a table whose columns no warehouse has.
func (st *Statement) asOpened(ctx context.Context, t catalog.Table, at *syntax.Name) (describe.Table, error) {
	if t.Source == nil { // as a database's listing gives it
		t.Source = st.warehouse().SourceOf(&t)
	}
	rows, err := t.Source.Open(ctx, st.Settings())
	if err != nil {
		return describe.Table{}, err
	}
	declared := t.Columns
	t.Columns = slices.Clone(rows.Schema())
	for _, field := range declared {
		if i := st.columnIndex(t.Columns, field.Name); i >= 0 && t.Given {
			t.Columns[i].Type = field.Type
		}
	}
	if t.Name == nil {
		t.Name, t.Temporary, t.Given = at.Parts, true, true
	}
	var logged catalog.Definition
	switch rows := rows.(type) {
	case *source.Table:
		t.Format, t.PartitionColumns = rows.Layout()
		t.Location = storage.Absolute(t.Location)
	case catalog.Logged:
		logged = rows.Definition()
		t.Columns, t.Properties, t.Comment = logged.Columns, logged.Properties, cmp.Or(t.Comment, logged.Comment)
		t.Format, t.Location = rows.Version().Format, storage.Absolute(t.Location)
	}
	if version, ok := rows.(*delta.Snapshot); ok {
		t.Properties = version.ShownProperties()
	}
	return describe.Of(&t, st.Settings()).PartitionedBy(logged.PartitionBy), nil
}

// columnIndex returns where the column of a name is, or -1.
func (st *Statement) columnIndex(fields []types.Field, name string) int {
	return slices.IndexFunc(fields, func(f types.Field) bool {
		return f.Name == name || !st.settings.CaseSensitive && strings.EqualFold(f.Name, name)
	})
}

func (st *Statement) columnOf(t *catalog.Table, name string, pos diag.Pos) (types.Field, error) {
	i := st.columnIndex(t.Columns, name)
	if i < 0 {
		c := diag.ColumnNotFound.With(name, "spark.sql.caseSensitive")
		return types.Field{}, c.At(pos, "%s has no column %s%s", t.Name, name, diag.Suggest(name, types.Names(t.Columns)))
	}
	return t.Columns[i], nil
}

func (st *Statement) describeColumn(t describe.Table, tree *syntax.Describe) (*Result, error) {
	parts := tree.Column.Parts
	if qualifier, full := catalog.Identifier(parts[:len(parts)-1]), t.Name.InCatalog(); len(qualifier) <= len(full) && qualifier.Equal(full[len(full)-len(qualifier):]) {
		parts = parts[len(qualifier):]
	}
	field, err := st.columnOf(t.Table, parts[0], tree.Column.Pos())
	if err != nil {
		return nil, err
	} else if len(parts) > 1 {
		return nil, diag.At(tree.Column.Pos(), "DESCRIBE takes a whole column, and not the field %s", tree.Column)
	}
	return st.listing([]string{"info_name", "info_value"}, t.Column(field, tree.Extended)), nil
}

func (st *Statement) describeDatabase(ctx context.Context, tree *syntax.DescribeDatabase) (*Result, error) {
	name, err := st.databaseName(tree.Name)
	if err != nil {
		return nil, err
	}
	var d *catalog.Database
	err = st.warehouse().Read(ctx, func(c warehouse.Contents) error {
		d, err = st.database(c, name, tree.Name.Pos())
		return err
	})
	if err != nil {
		return nil, err
	}
	rows := [][]string{
		{"Catalog Name", catalog.SessionCatalog}, {"Namespace Name", d.Name}, {"Comment", d.Comment},
		{"Location", describe.Location(d.Location)}, {"Owner", cmp.Or(d.Owner, environment.User())},
	}
	if tree.Extended {
		var pairs []string
		for _, e := range describe.Entries(d.Properties, st.Settings()) {
			pairs = append(pairs, "("+e.Key+","+e.Value+")")
		}
		if rows = append(rows, []string{"Properties", ""}); pairs != nil {
			rows[len(rows)-1][1] = "(" + strings.Join(pairs, ", ") + ")"
		}
	}
	return st.listing([]string{"info_name", "info_value"}, rows), nil
}
