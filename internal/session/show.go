package session

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (st *Statement) show(ctx context.Context, tree *syntax.Show) (*Result, error) {
	switch tree.Kind {
	case syntax.ShowTables, syntax.ShowViews, syntax.ShowTableExtended:
		return st.showTables(ctx, tree)
	case syntax.ShowDatabases:
		return st.showDatabases(ctx, tree)
	case syntax.ShowCatalogs:
		return st.lines("catalog", matching([]string{catalog.SessionCatalog}, tree.Pattern)), nil
	case syntax.ShowCurrentNamespace:
		return st.listing([]string{"catalog", "namespace"}, [][]string{{catalog.SessionCatalog, st.settings.Database}}), nil
	}
	return st.showOfTable(ctx, tree)
}

// namePattern reads the pattern of a SHOW: regular expressions with | between them, in which * is any text.
// As in Spark, one that is not valid matches nothing.
func namePattern(pattern string) *regexp.Regexp {
	const nothing = `[^\x00-\x{10FFFF}]`
	valid := []string{nothing}
	for part := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSpace(pattern), "*", ".*"), "|") {
		if _, err := regexp.Compile(part); err == nil {
			valid = append(valid, "(?:"+part+")")
		}
	}
	whole, err := regexp.Compile("(?is)^(?:" + strings.Join(valid, "|") + ")$")
	if err != nil {
		return regexp.MustCompile(nothing)
	}
	return whole
}

func matching(names []string, pattern string) []string {
	wanted := namePattern(pattern)
	return slices.DeleteFunc(names, func(name string) bool { return !wanted.MatchString(name) })
}

// namesCatalog reports whether what stands for a database is only the catalog.
func namesCatalog(name *syntax.Name) bool {
	return name != nil && catalog.Identifier(name.Parts).Equal(catalog.Identifier{catalog.SessionCatalog})
}

func (st *Statement) showDatabases(ctx context.Context, tree *syntax.Show) (*Result, error) {
	var names []string
	err := st.warehouse().Read(ctx, func(c warehouse.Contents) (err error) {
		if tree.Database != nil && !namesCatalog(tree.Database) { // no database is inside another
			name, err := st.databaseName(tree.Database)
			if err == nil {
				_, err = st.database(c, name, tree.Database.Pos())
			}
			return err
		}
		names, err = c.Databases()
		names = append(names, slices.DeleteFunc(st.session.tables.Databases(), func(name string) bool { return name == catalog.GlobalDatabase })...)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	return st.lines("namespace", matching(slices.Compact(names), tree.Pattern)), nil
}

// tablesIn lists, in order, the tables and views of a database whose names match, with the given ones that stand in for them.
func (st *Statement) tablesIn(ctx context.Context, database *syntax.Name, tree syntax.Statement, pattern string) (tables []*catalog.Table, err error) {
	name, err := st.databaseName(database)
	if err != nil {
		return nil, err
	}
	wanted, given := namePattern(pattern), map[catalog.Key]bool{}
	for _, t := range st.session.tables.TablesIn(name) {
		if wanted.MatchString(t.Name[1]) {
			tables, given[t.Name.Key()] = append(tables, t), true
		}
	}
	if name == catalog.GlobalDatabase {
		return tables, nil
	}
	err = st.warehouse().Read(ctx, func(c warehouse.Contents) error {
		if _, err := st.database(c, name, tree.Pos()); err != nil || !warehouse.IsValidName(name) {
			return err
		}
		names, err := c.Tables(name)
		for _, last := range matching(names, pattern) {
			if id := (catalog.Identifier{name, last}); !given[id.Key()] {
				t, err := c.Table(id)
				if err != nil {
					return err
				}
				tables = append(tables, t)
			}
		}
		return err
	})
	slices.SortFunc(tables, func(a, b *catalog.Table) int { return strings.Compare(a.Name[1], b.Name[1]) })
	return tables, err
}

func (st *Statement) showTables(ctx context.Context, tree *syntax.Show) (*Result, error) {
	database := tree.Database
	if namesCatalog(database) {
		database = nil
	}
	tables, err := st.tablesIn(ctx, database, tree, tree.Pattern)
	if err != nil {
		return nil, err
	}
	wanted := namePattern(tree.Pattern)
	for _, t := range st.session.tables.Tables() {
		if len(t.Name) == 1 && wanted.MatchString(t.Name[0]) {
			tables = append(tables, t)
		}
	}
	fields := append(stringFields("namespace", "tableName"), types.Field{Name: "isTemporary", Type: types.Bool, NotNull: true})
	var rows [][]types.Value
	for _, t := range tables {
		namespace, temporary := strings.Join(t.Name[:len(t.Name)-1], "."), t.Temporary && (!t.Given || len(t.Name) == 1)
		if tree.Kind != syntax.ShowViews || temporary || t.Kind == catalog.KindView {
			rows = append(rows, []types.Value{{Str: namespace}, {Str: t.Name.Last()}, types.BoolValue(temporary)})
		}
	}
	switch tree.Kind {
	case syntax.ShowViews:
		fields[1].Name = "viewName"
	case syntax.ShowTableExtended:
		fields = append(fields, stringFields("information")...)
		if tables == nil && tree.Partition != nil {
			_, err = st.table(ctx, &syntax.Name{Place: tree.Place, Parts: []string{tree.Pattern}})
		}
		for i := 0; i < len(tables) && err == nil; i++ {
			var text string
			text, err = st.information(ctx, tables[i], tree)
			rows[i] = append(rows[i], types.Value{Str: text})
		}
	}
	if err != nil {
		return nil, err
	}
	return st.values(fields, rows), nil
}

func (st *Statement) information(ctx context.Context, table *catalog.Table, tree *syntax.Show) (string, error) {
	t, err := st.described(ctx, table, &syntax.Name{Place: tree.Place, Parts: table.Name})
	if err != nil {
		return "", err
	}
	partition, err := st.namedPartition(ctx, t.Table, tree.Partition)
	return t.Information(partition), err
}
