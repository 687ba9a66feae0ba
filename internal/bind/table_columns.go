package bind

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// CheckColumns refuses two columns of one name in a table, two such fields in a struct, and what CheckCollations does.
func CheckColumns(fields []types.Field, settings *conf.Settings) error {
	return cmp.Or(checkNames(fields, settings), CheckCollations(fields, settings))
}

// CheckCollations refuses the collations that Spark does not store.
func CheckCollations(fields []types.Field, settings *conf.Settings) error {
	for _, field := range fields {
		if !settings.CollatedMapKeys && field.Type.Holds(func(t types.Type) bool { return t.Kind == types.KindMap && t.Fields[0].Type.HasCollation() }) {
			return diag.CollationsInMapKeys.With().Errorf("the column %s has a map whose keys have a collation, which needs %s", field.Name, conf.CollatedMapKeysKey)
		}
	}
	return checkDeterminateColumns(fields)
}

func checkNames(fields []types.Field, settings *conf.Settings) error {
	seen := map[string]bool{}
	for _, field := range fields {
		name := field.Name
		if !settings.CaseSensitive {
			name = strings.ToLower(name)
		}
		if seen[name] {
			return diag.ColumnAlreadyExists.With(name).Errorf("the table would have two columns named %s", field.Name)
		}
		seen[name] = true
		if err := checkNested(field.Type, settings); err != nil {
			return err
		}
	}
	return nil
}

func checkNested(t types.Type, settings *conf.Settings) error {
	if t.Kind == types.KindStruct {
		return checkNames(t.Fields, settings)
	}
	for _, part := range t.Fields {
		if err := checkNested(part.Type, settings); err != nil {
			return err
		}
	}
	return nil
}

// FindColumn returns the position of the table's column that a name starts with, and the name as the table spells it.
func FindColumn(env Env, table *catalog.Table, name *syntax.Name) (at int, spelled []string, err error) {
	b, fields := newBinder(env), table.Columns
	for i, part := range name.Parts {
		found := b.indexOf(types.Names(fields), part)
		if found < 0 {
			nearest := diag.Nearest(part, types.Names(fields))
			return 0, nil, b.raise(name, unresolvedColumn(name.Parts, nearest), "the table has no column %s%s", name, diag.Suggest(part, nearest))
		} else if i == 0 {
			at = found
		}
		spelled, fields = append(spelled, fields[found].Name), fields[found].Type.Fields
	}
	return at, spelled, nil
}

// Clustering returns the value of catalog.ClusteringProperty for the columns of CLUSTER BY.
func Clustering(env Env, table *catalog.Table, columns []*syntax.Name) (string, error) {
	paths, err := mapAll(columns, func(name *syntax.Name) ([]string, error) {
		_, spelled, err := FindColumn(env, table, name)
		return spelled, err
	})
	text, _ := json.Marshal(paths) // strings cannot fail
	return string(text), err
}

// listedColumns returns the positions of the columns that a clause of a new table names. role says what it makes them.
func (b *binder) listedColumns(create *syntax.CreateTable, fields []types.Field, listed []syntax.Ident, role string) (positions []int, err error) {
	names := types.Names(fields)
	for _, column := range listed {
		at := b.indexOf(names, column.Name)
		if at < 0 {
			c := diag.ColumnNotDefinedInTable.With(role, column.Name, diag.Parts(create.Name.Parts), names)
			return nil, b.raise(column, c, "the %s column %s is not a column of the table%s", role, column.Name, diag.Suggest(column.Name, names))
		} else if slices.Contains(positions, at) {
			return nil, b.raise(column, diag.ColumnAlreadyExists.With(column.Name), "the %s column %s is listed twice", role, column.Name)
		}
		positions = append(positions, at)
	}
	return positions, nil
}

// columnOrder lists a new table's columns with those of PARTITIONED BY last, as Spark stores them.
func (b *binder) columnOrder(create *syntax.CreateTable, fields []types.Field) (order []int, err error) {
	partitions, err := b.listedColumns(create, fields, create.PartitionedBy, "partition")
	for i := range fields {
		if !slices.Contains(partitions, i) {
			order = append(order, i)
		}
	}
	return append(order, partitions...), err
}

func (b *binder) buckets(create *syntax.CreateTable, table *catalog.Table) (buckets *catalog.Buckets, err error) {
	written := create.Buckets
	if most := b.settings.MostBuckets; written.Count < 1 || int64(written.Count) > most {
		return nil, b.raise(written, diag.InvalidBucketCount.With(most, written.Count), "a table has from 1 to %d buckets", most)
	}
	names := func(listed []syntax.Ident, role string) (names []string, err error) {
		positions, err := b.listedColumns(create, table.Columns, listed, role)
		for i, at := range positions {
			if at >= len(table.DataFields()) {
				return nil, b.errorf(listed[i], "the partition column %s cannot be a %s column too", listed[i].Name, role)
			}
			names = append(names, table.Columns[at].Name)
		}
		return names, err
	}
	buckets = &catalog.Buckets{Count: written.Count}
	if buckets.Columns, err = names(written.Columns, "bucket"); err == nil {
		buckets.SortedBy, err = names(written.SortedBy, "sort")
	}
	return buckets, err
}

func inOrder[T any](items []T, order []int) []T {
	picked := make([]T, len(order))
	for i, at := range order {
		picked[i] = items[at]
	}
	return picked
}
